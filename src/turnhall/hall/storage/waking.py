"""Make a table from what was stored, under whatever rules are served today."""

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from turnhall.hall.catalogue import Catalogue, Offered
from turnhall.hall.storage.interface import Damaged, Loaded, StoredTable
from turnhall.hall.storage.parking import (
    GAME_GONE,
    RULES_AWAITED,
    RULES_CHANGED,
    Recalled,
    without_rules,
)
from turnhall.hall.storage.rebuilding import Rebuilder
from turnhall.hall.table.deadlines import reopen
from turnhall.hall.table.entries import events_of, read_clocks, snapshot_of
from turnhall.hall.table.play import Play
from turnhall.hall.table.room import Room
from turnhall.hall.table.table import Draft, Table
from turnhall.hall.table.writes import Opening, Rebuilt
from turnhall.records.log import holds_its_state, read_kept, read_seen
from turnhall.rules.errors import BadOptions, Disagreement
from turnhall.rules.migrations import carry_on
from turnhall.rules.position import Position, Snapshot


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
        draft.room, draft.shown = replace(draft.room), self.is_news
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
    room, quiet = stored.room, stored.quiet_since
    woken = Woken(Table(game, room, _version(stored), None, now))
    play = _play(game, stored, stored.opening, woken) if stored.opening else None
    room = _with_todays_options(game, room, play)
    if room.parked:
        # No time that it spent parked is charged to anyone.
        room, quiet, play = replace(room, parked=None), None, play and _stopped(play)
    woken.is_news = room is not stored.room or woken.changed_from is not None
    woken.table = reopen(replace(woken.table, room=room, play=play), quiet, now)
    return woken


def _play(game: Offered, stored: StoredTable, opening: Opening, woken: Woken) -> Play:
    """Notes in `woken` what it took."""
    if not (stored.log and holds_its_state(stored.log[-1])):
        try:
            return _rebuilt(game, stored, opening, woken)
        except Disagreement as why:
            if stored.room.in_match:
                raise Disagreement(
                    f"Only its log is stored, and these rules do not replay it. {why} "
                    "Serve the rules that played it, once, and then change them."
                ) from why
            return _recalled(stored, opening)
    newest = stored.log[-1]
    seen, kept = read_seen(newest.seen or b""), read_kept(newest.kept or b"")
    try:
        position = carry_on(game.rules, opening.seed, snapshot_of(stored.log), kept.revision)
    except Disagreement:
        if seen.outcome:
            return _recalled(stored, opening)
        raise
    if (position.snapshot.state, position.views, position.active) != (
        kept.state,
        seen.views,
        seen.active,
    ):
        if seen.outcome:
            return _recalled(stored, opening)
        woken.changed_from = kept.revision
    return _around(position, stored)


def _rebuilt(game: Offered, stored: StoredTable, opening: Opening, woken: Woken) -> Play:
    rebuilder = Rebuilder(game, opening, paired=stored.room.paired)
    for logged in stored.log:
        if logged.number:
            rebuilder.add(logged)
    woken.rebuilt = rebuilder.finish()
    return _with_started_clocks(rebuilder.play, stored.room)


def _around(position: Position, stored: StoredTable) -> Play:
    """The rest of what the newest entry holds, around a position."""
    newest = stored.log[-1]
    kept = read_kept(newest.kept or b"")
    clocks = read_clocks(newest.clocks) if newest.clocks else None
    counts = kept.furthest, kept.announced, kept.move_bytes
    play = Play(position, kept.turns, kept.last_moves, events_of(stored.log), clocks, *counts)
    return _with_started_clocks(play.trimmed(), stored.room)


def _with_started_clocks(play: Play, room: Room) -> Play:
    if room.started_clocks and room.started_clocks[0] == play.position.snapshot.length:
        return replace(play, clocks=read_clocks(room.started_clocks[1]))
    return play


def _recalled(stored: StoredTable, opening: Opening) -> Play:
    seats, newest = opening.settings.seats, stored.log[-1] if stored.log else None
    if newest is None or not holds_its_state(newest):
        length = newest.number if newest else 0
        blank = Snapshot(b"", length, length)
        position = Recalled(
            opening.seed, blank, opening.revision, seats, [b"null"], (), stored.outcome
        )
        return Play.start(position, opening.version, opening.first_turn, None)
    seen, kept = read_seen(newest.seen or b""), read_kept(newest.kept or b"")
    snapshot = snapshot_of([newest])
    position = Recalled(
        opening.seed, snapshot, kept.revision, seats, seen.views, kept.out, seen.outcome
    )
    return _around(position, stored)


def _parked(stored: StoredTable, now: float, reason: str, fault: str) -> Woken:
    play = _stopped(_recalled(stored, stored.opening)) if stored.opening else None
    room = replace(stored.room, parked=reason)
    quiet = now if stored.quiet_since is None else min(now, stored.quiet_since)
    table = Table(without_rules(stored.game), room, _version(stored), play, quiet)
    return Woken(table, fault, is_news=stored.room.parked != reason)


def _stopped(play: Play) -> Play:
    return replace(play, clocks=play.clocks and tuple(replace(c, since=None) for c in play.clocks))


def _with_todays_options(game: Offered, room: Room, play: Play | None) -> Room:
    """A migration mends the options in the state, and the table's next match needs them too."""
    settings = room.settings
    try:
        game.rules.read_options(settings.options)
        if not room.in_match:
            game.rules.read_seats(settings.seats)
    except BadOptions as error:
        if play is None or isinstance(play.position, Recalled):
            raise Disagreement(f"The game no longer has its settings. {error}") from None
        options = play.position.ask(lambda state: getattr(state, "options", {}))
        plain = msgspec.json.decode(msgspec.json.encode(options))
        return replace(room, settings=replace(settings, options=plain))
    return room


def _version(stored: StoredTable) -> int:
    return max(stored.version, stored.log[-1].version if stored.log else 0)
