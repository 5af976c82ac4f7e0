"""What players do during a match: move, resign and abort."""

from collections.abc import Sequence

import msgspec

from turnhall.hall.table import abandoning
from turnhall.hall.table.draft import Draft, no_seat
from turnhall.hall.table.starting import has_begun
from turnhall.hall.table.table import Table, brief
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


def play(table: Table, user: str, move: commands.Move, now: float) -> Position | None:
    """The position that a user's move leads to, or None if it is their last move sent again.

    Raises a `Refusal`, `IllegalMove` or `RulesError`.
    """
    room, position = table.room, table.position
    seats = room.held.get(user)
    if not seats:
        raise no_seat()
    if position is None:
        raise Refusal("not_your_turn", "The match has not started.")
    turn = table.turns[seats[0]]
    if move.turn != turn:
        if _is_resent(position, table.last_moves[seats[0]], move):
            return None
        raise Refusal("stale_turn", f"Your next move is turn {turn}, not {move.turn}.")
    if room.status != "playing":
        over = room.status == "over"
        raise Refusal(
            "not_your_turn", "The match is over." if over else "The match has not started."
        )
    seat = move.seat
    if seat is None:
        seat = seats[0] if len(seats) == 1 else seat_to_move(position, seats)
    elif seat not in seats:
        raise Refusal("forbidden", "That seat is not yours.")
    if seat not in position.active or seat in position.gone:
        raise Refusal("not_your_turn", "It is not your turn.")
    if table.move_bytes > MATCH_BYTES and len(move.move) > SMALL_MOVE_BYTES:
        raise Refusal(
            "forbidden",
            f"This match has stored {MATCH_BYTES >> 20} MB of moves, "
            f"so each further one can have up to {SMALL_MOVE_BYTES} bytes.",
        )
    return position.after(Entry("move", seat, move.move), table.waited(now))


def seat_to_move(position: Position, seats: Sequence[Seat]) -> Seat:
    """Of the seats that share a screen, the one that it should show."""
    playing = [seat for seat in seats if position.in_play(seat)] or seats
    return next((seat for seat in playing if seat in position.active), playing[0])


def resign(draft: Draft, user: User, command: commands.Resign) -> None:
    """Give up the match, or abort it if it has not begun. A second time changes nothing."""
    position = draft.table.position
    if not (position and set(draft.seats_held(user.id)) <= set(position.departed)):
        seats = draft.seats_in_play(user.id)
        seat = seat_to_move(draft.running(), seats)
        draft.enter(Entry("resign", seat) if has_begun(draft) else Entry("abort"))
        table = draft.before
        # It costs no points, so it is an abort by another name.
        if table.room.settings.rated and not (table.is_binding or table.last_moves[seat]):
            abandoning.note(draft, seat)


def abort(draft: Draft, user: User, command: commands.Abort) -> None:
    """End the match with no result."""
    draft.seats_in_play(user.id)
    if not draft.room.parked:
        draft.require("abort")
    if not may_abort(draft.before, draft.room.seats_of(user.id)):
        if draft.room.is_drop_in:
            raise Refusal("forbidden", "It is too late to abort. You can leave.")
        raise Refusal("forbidden", "It is too late to abort. You can resign.")
    draft.enter(Entry("abort"))
    abandoning.note(draft, draft.room.seats_of(user.id)[0])


def may_abort(table: Table, seats: Sequence[Seat]) -> bool:
    """Whether the player of these seats may abort.

    They may until their first move. With three seats or more, or in real time, until anyone's.
    A deal of secrets to three or more can be called off only by a private table's creator.
    """
    position = table.position
    if table.room.parked and table.room.in_match:
        return True
    if table.is_binding or table.room.is_drop_in or table.room.tournament:
        return False
    if position is None or table.last_moves[seats[0]] or not position.in_play(seats[0]):
        return False
    if position.length > 0 and (table.game.tick_seconds or position.seats > 2):
        return False
    is_host = table.room.user_at(seats[0]) == table.room.creator and not table.room.settings.public
    return is_host or not table.has_dealt_to_many


def may_undo(table: Table, seats: Sequence[Seat]) -> bool:
    """Whether the player of these seats may take the last move back with nobody's consent."""
    position = table.position
    if position is None or table.room.status != "playing":
        return False
    return any(position.can_undo(seat) and seat not in position.departed for seat in seats)


def _is_resent(position: Position, last: tuple[int, bytes] | None, move: commands.Move) -> bool:
    try:
        sent = msgspec.json.encode(position.rules.read_move(move.move))
    except IllegalMove:
        return False
    return last == (move.turn, brief(sent))
