"""Start a match once its chairs are ready, and put a finished one away."""

import secrets

from msgspec.structs import replace

from turnhall.hall.table import drop_in
from turnhall.hall.table.clocks import new_clocks
from turnhall.hall.table.colours import coloured
from turnhall.hall.table.draft import Draft
from turnhall.hall.table.entries import log_entry
from turnhall.hall.table.presence import Presence
from turnhall.hall.table.resizing import restore_seats
from turnhall.hall.table.room import Chair, Room
from turnhall.hall.table.teams import fixed_teams, rotated
from turnhall.hall.table.ticks import first_tick
from turnhall.hall.table.writes import Opening
from turnhall.protocol.settings import with_every_option
from turnhall.rules.match import SEED_BYTES
from turnhall.rules.position import Position

# How long a first move waits to be timed, for a player whose client cannot show its deadline.
ARRIVAL_SECONDS = 120


def open_up(draft: Draft) -> None:
    """A new table's first version."""
    draft.shown = True
    advance(draft)


def advance(draft: Draft) -> None:
    """Move the table on to the status that its chairs call for."""
    room = draft.room
    if room.in_match:
        return
    if can_start(room, draft.presence, draft.now):
        start_match(draft)
    elif draft.table.position is None:
        draft.change(status="choosing" if all(room.chairs) else "waiting")


def can_start(room: Room, presence: Presence, now: float) -> bool:
    fewest = room.settings.fewest_players
    if room.parked or not (fewest or all(room.chairs)):
        return False
    if room.tournament:
        return room.match is None and all(room.chairs)
    ready = [
        chair
        for chair in room.chairs
        if chair and _has_agreed(room, chair) and is_at_hand(room, chair, presence, now)
    ]
    if fewest:
        return len(ready) >= fewest and any(chair.user for chair in ready)
    return len(ready) == len(room.chairs)


def _has_agreed(room: Room, chair: Chair) -> bool:
    """Whether this chair's player is ready, or need not say so.

    With no colours to choose, sitting down is enough for a first match. Once the terms have
    changed, that holds only for a client that cannot be asked.
    """
    without = chair.without if room.terms else room.without
    return chair.ready or (room.match is None and "colours" in without)


def is_at_hand(room: Room, chair: Chair, presence: Presence, now: float) -> bool:
    """Whether this chair's player would know that a match had started, in time to play it."""
    if chair.user is None or room.settings.is_correspondence:
        return True
    return presence.is_here(chair.user.id, now)


def start_match(draft: Draft) -> None:
    """Begin with those who are seated, ready or not. Only a `DropIn` can have empty chairs."""
    room, game = draft.room, draft.before.game
    settings = with_every_option(game.rules, room.settings)
    chairs = [None if chair and chair.left else chair for chair in room.chairs]
    if draft.table.position:
        chairs = rotated(chairs, fixed_teams(game.rules, settings))
    elif room.paired and settings.is_correspondence and not room.tournament:
        # A standing seek shows its seats while it waits, so its players could have chosen them.
        chairs.sort(key=lambda _: secrets.randbits(63))
    chairs = coloured(chairs, draft.presence.cursors)
    seed, match = secrets.token_bytes(SEED_BYTES), _new_match_id()
    options = game.rules.read_options(settings.options)
    position = Position.start(game.rules, options, settings.seats, seed)
    away = [user for user in room.members() if user not in draft.presence.connections]
    draft.change(
        chairs=tuple(c and replace(c, ready=c.bot is not None, joined=None) for c in chairs),
        settings=settings,
        match=match,
        yet_to_look=tuple(sorted(away)) if draft.before.is_binding else (),
        status="countdown",
    )
    clocks = new_clocks(draft.room, game.tick_seconds)
    draft.table = draft.table.with_match(position, draft.version, room.next_turn, clocks, draft.now)
    draft.writes.append(
        Opening(
            match,
            room.id,
            settings,
            game.rules.game.revision,
            game.rules.has_open_record,
            seed,
            draft.players(),
            draft.wall,
            position.digest,
            draft.version,
            room.next_turn,
        )
    )
    draft.writes.append(log_entry(draft.table, draft.wall, None))
    if position.outcome:
        draft.end()
    elif room.is_drop_in:
        drop_in.deal_in_everyone(draft)
    if not draft.room.in_match:
        return
    if room.countdown:
        draft.set(next_at=draft.now + room.countdown)
    else:
        begin(draft)


def begin(draft: Draft) -> None:
    """End the countdown."""
    draft.change(status="playing")
    draft.set(next_at=first_tick(draft.now, draft.before.game.tick_seconds))
    unwarned = tuple(
        seat
        for seat, chair in enumerate(draft.room.chairs)
        if chair and "deadline" in chair.without
        if not draft.presence.has_come(draft.room.user_at(seat), draft.now)
    )
    if unwarned and draft.table.clocks:
        draft.set(awaited=tuple({*draft.table.awaited, *unwarned}))
        draft.set(awaited_until=draft.now + ARRIVAL_SECONDS)
    draft.run_clocks()
    draft.run_timers()


def look(user: str, draft: Draft) -> None:
    """A player has come to see their deal. It shows nowhere, so it is no new version."""
    others = tuple(other for other in draft.room.yet_to_look if other != user)
    draft.set(room=replace(draft.room, yet_to_look=others))


def has_begun(draft: Draft) -> bool:
    """A realtime match counts down again after a restart, and has begun all the same."""
    has_entries = draft.running().length > 0
    table = draft.before
    is_binding = table.is_binding or table.has_dealt_to_many or bool(draft.room.tournament)
    return draft.room.status == "playing" or has_entries or is_binding


def clear_match(draft: Draft) -> None:
    """Put the finished match away, so that no newcomer is shown a seat's secrets."""
    draft.table = draft.table.without_match()
    chairs = tuple(None if chair and chair.left else chair for chair in draft.room.chairs)
    draft.change(chairs=chairs, match=None, status="waiting")
    restore_seats(draft)


def _new_match_id() -> str:
    """63 random bits in hex. Whoever has a match's id can read it, so it must not be guessed."""
    return f"{secrets.randbits(63):016x}"
