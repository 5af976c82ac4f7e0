"""What players do during a match: move, resign and abort."""

from collections.abc import Sequence

import msgspec

from turnhall.hall.table.play import Play, brief
from turnhall.hall.table.seating import has_begun
from turnhall.hall.table.table import Draft, Table
from turnhall.protocol import commands
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.user import User
from turnhall.rules.entry import Entry
from turnhall.rules.errors import IllegalMove
from turnhall.rules.outcome import Seat
from turnhall.rules.position import Position

# Once a match's moves add up to this, it takes only small ones, so that it can still be finished.
MATCH_BYTES = 16 << 20
SMALL_MOVE_BYTES = 256


def move(draft: Draft, user: User, command: commands.Move) -> None:
    seats, play = draft.seats_held(user.id), draft.play
    if play is None:
        raise Refusal("not_your_turn", "The match has not started.")
    turn = play.turns[seats[0]]
    if command.turn != turn:
        if _is_resent(play, seats[0], command):
            return
        raise Refusal("stale_turn", f"Your next move is turn {turn}, not {command.turn}.")
    if draft.room.status != "playing":
        over = draft.room.status == "over"
        raise Refusal("not_your_turn", f"The match {'is over' if over else 'has not started'}.")
    seat = seat_to_move(play.position, seats) if command.seat is None else command.seat
    if seat not in seats:
        raise Refusal("forbidden", "That seat is not yours.")
    if seat not in play.position.active or seat in play.position.gone:
        raise Refusal("not_your_turn", "It is not your turn.")
    if play.move_bytes > MATCH_BYTES and len(command.move) > SMALL_MOVE_BYTES:
        raise Refusal(
            "forbidden",
            f"This match has stored {MATCH_BYTES >> 20} MB of moves, "
            f"so each further one can have up to {SMALL_MOVE_BYTES} bytes.",
        )
    draft.enter(Entry("move", seat, command.move), turn, draft.presence.lag.get(user.id, 0.0))


def seat_to_move(position: Position, seats: Sequence[Seat]) -> Seat:
    """Of the seats that share a screen, the one that it should show."""
    if len(seats) == 1:
        return seats[0]
    playing = [seat for seat in seats if position.in_play(seat)] or seats
    return next((seat for seat in playing if seat in position.active), playing[0])


def resign(draft: Draft, user: User, command: commands.Resign) -> None:
    is_retry = draft.play and set(draft.seats_held(user.id)) <= set(
        draft.play.position.snapshot.departed
    )
    if not is_retry:
        seats = draft.seats_in_play(user.id)
        seat = seat_to_move(draft.running_play().position, seats)
        draft.enter(Entry("resign", seat) if has_begun(draft) else Entry("abort"))


def abort(draft: Draft, user: User, command: commands.Abort) -> None:
    draft.seats_in_play(user.id)
    if not draft.room.parked:
        draft.require("abort")
    if not may_abort(draft.before, draft.room.seats_of(user.id)):
        raise Refusal("forbidden", "It is too late to abort. You can resign.")
    draft.enter(Entry("abort"))


def may_abort(table: Table, seats: Sequence[Seat]) -> bool:
    """Until the player's first move. With three seats or more, or in real time, until anyone's."""
    play = table.play
    if table.room.parked and table.room.in_match:
        return True
    if table.is_binding:
        return False
    if play is None or play.last_moves[seats[0]] or not play.position.in_play(seats[0]):
        return False
    is_under_way = play.position.snapshot.length > 0
    return not (is_under_way and (table.game.tick_seconds or play.position.seats > 2))


def _is_resent(play: Play, seat: Seat, command: commands.Move) -> bool:
    try:
        sent = msgspec.json.encode(play.position.rules.read_move(command.move))
    except IllegalMove:
        return False
    return play.last_moves[seat] == (command.turn, brief(sent))
