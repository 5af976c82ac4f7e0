"""Make the `state` that each viewer of a table may see. All game state leaves through here."""

import math

from msgspec import UNSET, Raw

from turnhall.hall.table import events, timers
from turnhall.hall.table.moves import may_abort, may_undo, seat_to_move
from turnhall.hall.table.room import Seats
from turnhall.hall.table.table import Table
from turnhall.protocol.messages import NO_MOVES, NOTHING, HeardChannel, State
from turnhall.rules.arrangements import NO_ARRANGEMENTS, TABLE, Arrangements
from turnhall.rules.drawing import drawing
from turnhall.rules.outcome import Seat

EVENTS_PER_STATE = 200


def shared_state(table: Table, now: float, stopped: bool) -> State:
    """The part of `state` that is the same for everyone. `stopped` shows no clock as running."""
    room, position = table.room, table.position
    shown = State(room.id, room.match, table.version, room.status, None, NOTHING, NO_MOVES)
    if position is None:
        return shown
    shown.ply, shown.outcome = position.ply, position.outcome
    if room.status == "playing":
        shown.active = position.active
    elif room.status == "countdown" and table.next_at < math.inf:
        shown.starts_in = round(max(0.0, table.next_at - now), 3)
    if position.gone:
        shown.out = sorted(set(position.gone))
        if table.game.rules.game.refereed and not position.outcome:
            shown.stand_ins = [seat for seat in shown.out if seat not in position.out] or UNSET
    if table.clocks:
        _show_clocks(shown, table, now, stopped)
    if (arranged := position.arranged) is not NO_ARRANGEMENTS:
        shown.timers = timers.countdowns(table, now) or UNSET
        shown.seat_names, shown.empty = arranged.names or UNSET, arranged.empty or UNSET
        shown.excused = arranged.excused or UNSET
    return shown


def address(shown: State, table: Table, seats: Seats, after: int, draws: bool = True) -> State:
    """Fill a shared state in for whoever has these seats, with the events since version `after`.

    It sets every field that is not shared, so one state can serve each viewer in turn.
    """
    room, position = table.room, table.position
    seat = seats[0] if seats else None
    if position is None:
        shown.seat = seat
        return shown
    shown.turn, shown.moves = None, NO_MOVES
    shown.can_abort = shown.can_take_back = shown.can_undo = shown.channels = UNSET
    if seat is not None:
        shown.turn = table.turns[seat]
        if (table.last_moves[seat] is None or room.parked) and may_abort(table, seats):
            shown.can_abort = "abort" not in room.without or bool(room.parked)
        has_moved = seat in position.undo_seats
        if len(seats) > 1:
            seat, has_moved = seat_to_move(position, seats), position.last_mover(seats) is not None
        if room.status == "playing" and seat not in position.gone:
            shown.moves = position.moves.get(seat, NO_MOVES)
            if position.undo_seats and position.rules.allows_takebacks:
                shown.can_take_back = UNSET if "takeback" in room.without else has_moved
        if position.undoable and may_undo(table, seats):
            shown.can_take_back = shown.can_undo = True
        if position.arranged.channels:
            shown.channels = _channels(position.arranged, seat) or UNSET
    views = position.views
    shown.seat, shown.view = seat, Raw(views[-1 if seat is None or len(views) == 1 else seat])
    shown.events = events.heard_by(table.events, seat, after, EVENTS_PER_STATE)
    if draws and table.game.draws:
        shown.board = drawing(position, seat, may_move=shown.moves is not NO_MOVES)
    return shown


def glimpse(table: Table, user: str | None, now: float, stopped: bool) -> State:
    """A `state` for someone who is not at the table, with no moves and no events.

    A seat's secrets stay behind a shared device's curtain, and a deal that its player has yet to
    see stays unseen, since looking binds them to the match.
    """
    room, position = table.room, table.position
    seats = room.held_by(user)
    if len(seats) > 1 or user in room.yet_to_look:
        seats = ()
    shown = address(shared_state(table, now, stopped), table, seats, table.version, draws=False)
    shown.moves = NO_MOVES
    if position and table.game.draws:
        shown.board = drawing(position, shown.seat, may_move=False)
    return shown


def _channels(arranged: Arrangements, seat: Seat) -> list[HeardChannel]:
    """A seat learns nothing of a channel that it has no part in, nor who else is in one."""
    mine = (HeardChannel(c.name, seat in c.hear, seat in c.speak) for c in arranged.channels)
    return [c for c in mine if c.can_hear or c.can_speak or c.name == TABLE]


def _show_clocks(shown: State, table: Table, now: float, stopped: bool) -> None:
    room, first_move_due = table.room, math.inf
    readings, running = [], []
    for seat, clock in enumerate(table.clocks or ()):
        left = clock.left
        if clock.since is not None:
            if clock.has_moved:
                left -= now - clock.since
                running.append(seat)
            else:
                first_move_due = min(first_move_due, clock.since + room.first_move_seconds[seat])
        # To the millisecond. `round` takes as long as all the rest of this.
        readings.append((left * 1000 + 0.5) // 1 / 1000 if left > 0 else 0.0)
    if room.timing.allowance < math.inf:
        shown.clocks, shown.running = readings, () if stopped else running
    if first_move_due < math.inf and not stopped:
        shown.first_move_in = round(max(0.0, first_move_due - now), 3)
