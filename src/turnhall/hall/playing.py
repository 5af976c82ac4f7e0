"""What players do during a match: move, give up, claim, and agree to draws and takebacks."""

from collections.abc import Sequence

import msgspec

from turnhall.hall import commands
from turnhall.hall.play import Play
from turnhall.hall.presence import Presence, claim_after
from turnhall.hall.refusal import Refusal
from turnhall.hall.room import Room
from turnhall.hall.seating import has_begun
from turnhall.hall.table import Draft, Table
from turnhall.hall.user import User
from turnhall.rules.entry import Entry
from turnhall.rules.errors import IllegalMove
from turnhall.rules.outcome import Seat
from turnhall.rules.position import Position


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
        seats = _seats_in_play(draft, user)
        seat = seat_to_move(draft.running_play().position, seats)
        draft.enter(Entry("resign", seat) if has_begun(draft) else Entry("abort"))


def abort(draft: Draft, user: User, command: commands.Abort) -> None:
    _seats_in_play(draft, user)
    draft.require("abort")
    if not may_abort(draft.before, draft.room.seats_of(user.id)):
        raise Refusal("forbidden", "It is too late to abort. You can resign.")
    draft.enter(Entry("abort"))


def may_abort(table: Table, seats: Sequence[Seat]) -> bool:
    """Until the player's first move, or a realtime game's first tick."""
    play = table.play
    if table.is_binding:
        return False
    if play is None or play.last_moves[seats[0]] or not play.position.in_play(seats[0]):
        return False
    return not (table.game.tick_seconds and play.position.snapshot.length)


def claim(draft: Draft, user: User, command: commands.Claim) -> None:
    mine = _seats_in_play(draft, user)
    position = draft.running_play().position
    gone = [s for s in vanished(draft.room, position, draft.presence, draft.now) if s not in mine]
    if not gone:
        raise Refusal("forbidden", "Nobody has been away for long enough.")
    for seat in gone:
        if draft.room.in_match and draft.running_play().position.in_play(seat):
            draft.enter(Entry("abandon", seat))


def vanished(room: Room, position: Position, presence: Presence, now: float) -> list[Seat]:
    """The seats whose players have been away for long enough to be claimed against."""
    if not room.in_match:
        return []
    patience = claim_after(room.settings)
    return [
        seat
        for seat in _people_in_play(room, position)
        if now >= presence.last_seen(room.user_at(seat) or "") + patience
    ]


def draw(draft: Draft, user: User, command: commands.Draw) -> None:
    mine, position = _seats_in_play(draft, user), draft.running_play().position
    draft.require("draw")
    if not command.accept:
        draft.change(draw_offers=())
        return
    if any(draft.chair(seat).bot and position.in_play(seat) for seat in range(position.seats)):
        raise Refusal("forbidden", "Bots do not agree to draws.")
    if len(set(position.ask(lambda game: list(game.teams())))) < 2:
        raise Refusal("forbidden", "There is no other side to draw with.")
    agreed = tuple(dict.fromkeys((*draft.room.draw_offers, *mine)))
    if set(_people_in_play(draft.room, position)) <= set(agreed):
        draft.enter(Entry("draw"))
    else:
        draft.change(draw_offers=agreed)


def takeback(draft: Draft, user: User, command: commands.Takeback) -> None:
    """Bots always agree."""
    mine, position = _seats_in_play(draft, user), draft.running_play().position
    draft.require("takeback")
    if not command.accept:
        draft.change(takeback_offers=())
        return
    asked = draft.room.takeback_offers or (_last_to_move(position, mine),)
    agreed = tuple(dict.fromkeys((*asked, *mine)))
    if set(_people_in_play(draft.room, position)) <= set(agreed):
        draft.enter(Entry("takeback", agreed[0]))
    else:
        draft.change(takeback_offers=agreed)


def _last_to_move(position: Position, seats: list[Seat]) -> Seat:
    if not position.rules.allows_takebacks:
        raise Refusal("forbidden", "This game has no takebacks.")
    if (mover := position.last_mover(seats)) is not None:
        return mover
    raise Refusal("forbidden", "You have no move to take back. Chance is never undone.")


def _seats_in_play(draft: Draft, user: User) -> list[Seat]:
    held, position = draft.seats_held(user.id), draft.running_play().position
    seats = [seat for seat in held if position.in_play(seat)]
    if not seats:
        raise Refusal("forbidden", "You are out of this match.")
    return seats


def _people_in_play(room: Room, position: Position) -> list[Seat]:
    return [seat for seat in range(position.seats) if room.user_at(seat) and position.in_play(seat)]


def _is_resent(play: Play, seat: Seat, command: commands.Move) -> bool:
    try:
        sent = msgspec.json.encode(play.position.rules.read_move(command.move))
    except IllegalMove:
        return False
    return play.last_moves[seat] == (command.turn, sent)
