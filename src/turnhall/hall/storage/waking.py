"""Make a table from what was stored, under whatever rules are served today."""

from contextlib import suppress
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from turnhall.hall.catalogue import Catalogue, Offered
from turnhall.hall.storage.interface import Damaged, Loaded, StoredTable
from turnhall.hall.storage.parking import (
    GAME_GONE,
    RULES_AWAITED,
    RULES_CHANGED,
    recall,
    without_rules,
)
from turnhall.hall.storage.rebuilding import Rebuilder
from turnhall.hall.table.chat_log import NO_CHAT, ChatLog
from turnhall.hall.table.deadlines import reopen
from turnhall.hall.table.draft import Draft
from turnhall.hall.table.entries import events_of, read_clocks, snapshot_of
from turnhall.hall.table.events import chain_of
from turnhall.hall.table.room import Room
from turnhall.hall.table.table import Table
from turnhall.hall.table.writes import Opening, Rebuilt
from turnhall.protocol.settings import spelt_out
from turnhall.records.log import holds_its_state, pack, read_kept, read_seen
from turnhall.rules.errors import BadOptions, Disagreement
from turnhall.rules.migrations import carry_on, migrate
from turnhall.rules.position import Position, Snapshot
from turnhall.rules.rulebook import Rulebook


class Unreadable(Exception):
    """What is stored of a table is damaged, so that it cannot even be shown."""


class Woken(Struct):
    table: Table
    # For the operator: why it is parked, and the cure.
    fault: str | None = None
    # The revision that its state was stored at, if these rules change that or what it shows.
    changed_from: int | None = None
    rebuilt: Rebuilt | None = None
    is_news: bool = False

    @property
    def has_writes(self) -> bool:
        return bool(self.is_news or self.fault or self.rebuilt)

    def store(self, draft: Draft) -> None:
        """Store what waking has changed. A client that polls needs a new version to notice it."""
        draft.set(room=replace(draft.room))
        draft.shown = self.is_news
        if self.rebuilt:
            draft.writes.append(self.rebuilt)


def wake(games: Catalogue, stored: Loaded, now: float) -> Woken:
    """Raises `Unreadable`. A table that these rules cannot carry on comes back parked."""
    if isinstance(stored, Damaged):
        raise Unreadable(f"What is stored of it is damaged: {stored.why}")
    try:
        game = games.get(stored.game)
        if game is None:
            fault = f"The game {stored.game!r} is not being served. Serve it again."
            return _parked(stored, now, GAME_GONE, fault)
        if stored.is_ahead:
            fault = (
                "It has had newer rules than this node's, and no node runs them. Start one, or "
                "run `turnhall rollback` to go back to these rules."
            )
            return _parked(stored, now, RULES_AWAITED, fault)
        try:
            return _under(game, stored, now)
        except Disagreement as why:
            return _parked(stored, now, RULES_CHANGED, str(why))
    except Exception as error:
        raise Unreadable(f"What is stored of it is damaged: {error!r:.200}") from error


def _under(game: Offered, stored: StoredTable, now: float) -> Woken:
    """Wake a table under these rules. Raises `Disagreement`."""
    woken, quiet = Woken(_bare(game, stored, now)), stored.quiet_since
    table = _with_match(stored, stored.opening, woken) if stored.opening else woken.table
    room = _with_todays_options(game, _with_todays_chairs(game, stored.room), stored)
    if room.parked:
        # No time that it spent parked is charged to anyone.
        room, quiet, table = replace(room, parked=None), None, _stopped(table)
        if table.clocks and table.position and room.in_match:
            # Or the next waking would take them from the last entry, where one is running.
            room = replace(room, started_clocks=(table.position.length, pack(table.clocks)))
        if table.position and table.position.arranged.timers:
            room = replace(room, started_timers=(table.position.length, now))
            table = replace(table, timers_since=now)
    woken.is_news = room is not stored.room or woken.changed_from is not None
    woken.table = reopen(replace(table, room=room), quiet, now)
    return woken


def _bare(game: Offered, stored: StoredTable, changed_at: float) -> Table:
    """The table without its match."""
    version = max(stored.version, stored.log[-1].version if stored.log else 0)
    chat = ChatLog.of(stored.lines, stored.room.named) if stored.lines else NO_CHAT
    return Table(game, stored.room, version, changed_at, chat=chat)


def _with_match(stored: StoredTable, opening: Opening, woken: Woken) -> Table:
    """Add the match to a bare table, and note in `woken` what that took."""
    bare = woken.table
    if not (stored.log and holds_its_state(stored.log[-1])):
        try:
            return _rebuilt(stored, opening, woken)
        except Disagreement as why:
            if stored.room.in_match:
                raise Disagreement(
                    f"Only its log is stored, and these rules do not replay it. {why} "
                    "Serve the rules that played it, once, and then change them."
                ) from why
            return _recalled(bare, stored, opening)
    newest = stored.log[-1]
    seen, kept = read_seen(newest.seen or b""), read_kept(newest.kept or b"")
    try:
        position = carry_on(bare.game.rules, opening.seed, snapshot_of(stored.log), kept.revision)
    except Disagreement:
        if seen.outcome:
            return _recalled(bare, stored, opening)
        raise
    looks_the_same = (position.views, position.active) == (seen.views, seen.active)
    if seen.outcome and not looks_the_same:
        return _recalled(bare, stored, opening)
    if not (seen.outcome or (looks_the_same and position.state == kept.state)):
        woken.changed_from = kept.revision
    return _around(bare, position, stored)


def _rebuilt(stored: StoredTable, opening: Opening, woken: Woken) -> Table:
    bare = woken.table
    rebuilder = Rebuilder(bare.game, opening, paired=stored.room.paired)
    for logged in stored.log:
        if logged.number:
            rebuilder.add(logged)
    woken.rebuilt = rebuilder.finish()
    table = replace(rebuilder.table, room=bare.room, version=bare.version, chat=bare.chat)
    return _as_started(replace(table, changed_at=bare.changed_at, timers_since=bare.changed_at))


def _around(bare: Table, position: Position, stored: StoredTable) -> Table:
    """Put a position on a table, with the rest of what the newest entry holds."""
    newest = stored.log[-1]
    kept = read_kept(newest.kept or b"")
    events, event_count, event_bytes = chain_of(reversed(events_of(stored.log)))
    table = replace(
        bare,
        position=position,
        clocks=read_clocks(newest.clocks) if newest.clocks else None,
        turns=kept.turns,
        last_moves=kept.last_moves,
        furthest=kept.furthest,
        move_bytes=kept.move_bytes,
        announced=kept.announced,
        events=events,
        event_count=event_count,
        event_bytes=event_bytes,
        timers_since=kept.timers_since or 0.0,
    )
    return _as_started(table)


def _as_started(table: Table) -> Table:
    """Take the clocks and timers from the room, where they have started since the last entry."""
    assert table.position is not None
    length, clocks, timers = (
        table.position.length,
        table.room.started_clocks,
        table.room.started_timers,
    )
    if clocks and clocks[0] == length:
        table = replace(table, clocks=read_clocks(clocks[1]))
    if timers and timers[0] == length:
        table = replace(table, timers_since=timers[1])
    return table


def _recalled(bare: Table, stored: StoredTable, opening: Opening) -> Table:
    """Put the match on a table as it was last seen, with no rules."""
    seed, seats = opening.seed, opening.settings.seats
    newest = stored.log[-1] if stored.log else None
    if newest is None or not holds_its_state(newest):
        length = newest.number if newest else 0
        blank = Snapshot(b"", length, length)
        position = recall(seed, blank, opening.revision, seats, [b"null"], (), stored.outcome)
        return bare.with_match(position, bare.version, opening.first_turn, None)
    seen, kept = read_seen(newest.seen or b""), read_kept(newest.kept or b"")
    snapshot = snapshot_of([newest])
    position = recall(seed, snapshot, kept.revision, seats, seen.views, kept.out, seen.outcome)
    return _around(bare, position, stored)


def _parked(stored: StoredTable, now: float, reason: str, fault: str) -> Woken:
    quiet = now if stored.quiet_since is None else min(now, stored.quiet_since)
    table = _bare(without_rules(stored.game), stored, quiet)
    if stored.opening:
        table = _stopped(_recalled(table, stored, stored.opening))
    table = replace(table, room=replace(stored.room, parked=reason))
    return Woken(table, fault, is_news=stored.room.parked != reason)


def _stopped(table: Table) -> Table:
    clocks = table.clocks and tuple(replace(clock, since=None) for clock in table.clocks)
    return replace(table, clocks=clocks)


def _with_todays_chairs(game: Offered, room: Room) -> Room:
    """Follow a change of `fewest_players`. A match keeps the kind of chairs that it began with."""
    fewest = game.rules.fewest_players
    if fewest == room.settings.fewest_players:
        return room
    if room.is_drop_in != game.rules.is_drop_in and (room.in_match or room.settings.rated):
        raise Disagreement(
            f"{game.name} is {'now' if fewest else 'no longer'} a DropIn game. "
            "Serve the old rules until this table has finished."
        )
    return replace(room, settings=replace(room.settings, fewest_players=fewest))


def _with_todays_options(game: Offered, room: Room, stored: StoredTable) -> Room:
    """A migration changes the options in the state, and the table's next match needs them too."""
    rules, settings = game.rules, room.settings
    try:
        if (migrated := _migrated_options(rules, stored)) is not None:
            settings = replace(settings, options=migrated)
        rules.read_options(settings.options)
        if not room.in_match:
            rules.read_seats(settings.seats)
    except BadOptions as error:
        raise Disagreement(
            f"The game no longer has its settings. {error} Allow them until the table closes, "
            "or leave it parked for its players to end."
        ) from None
    return room if settings == room.settings else replace(room, settings=settings)


def _migrated_options(rules: Rulebook, stored: StoredTable) -> dict[str, Any] | None:
    """The options in the state of the table's match, if today's rules have changed them."""
    if not (stored.opening and stored.log and holds_its_state(stored.log[-1])):
        return None
    kept, of_room = read_kept(stored.log[-1].kept or b""), None
    with suppress(BadOptions):
        of_room = rules.read_options(stored.room.settings.options)
    if of_room is not None and kept.revision >= rules.game.revision:
        return None
    try:
        state = rules.unpack(migrate(rules, kept.state, kept.revision))
    except Disagreement:
        return None
    options = getattr(state, "options", rules.default_options)
    return None if options == of_room else spelt_out(options)
