"""Draws and takebacks: one player asks, and the others agree or decline."""

from turnhall.hall.table.draft import Draft
from turnhall.hall.table.moves import may_undo
from turnhall.hall.table.room import Seats
from turnhall.protocol import commands
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.user import User
from turnhall.protocol.vocabulary import Declined, Proposal
from turnhall.rules.entry import Entry
from turnhall.rules.outcome import Seat
from turnhall.rules.position import Position


def draw(draft: Draft, user: User, command: commands.Draw) -> None:
    """Offer a draw, agree to one or decline it."""
    mine, position = draft.seats_in_play(user.id), draft.running()
    draft.require("draw")
    if not command.accept:
        _decline(draft, "draw", mine)
        return
    if not (draft.before.game.is_drawable or draft.room.draw_offers):
        raise Refusal("forbidden", f"{draft.before.game.title} has no draws.")
    if any(position.in_play(seat) and draft.chair(seat).bot for seat in range(position.seats)):
        raise Refusal("forbidden", "Bots do not agree to draws.")
    if len(set(position.ask(lambda game: list(game.teams())))) < 2:
        raise Refusal("forbidden", "There is no other side to draw with.")
    if _agree(draft, "draw", (draft.room.draw_offers or mine)[0], mine):
        draft.enter(Entry("draw"))


def takeback(draft: Draft, user: User, command: commands.Takeback) -> None:
    """Ask to undo a move, agree to that or decline it. Bots always agree.

    A move that the rules made undoable comes back at once.
    """
    held, position = draft.seats_held(user.id), draft.running()
    if command.turn is not None and command.turn != draft.table.turns[held[0]]:
        raise Refusal("stale_turn", "The match has moved on.")
    if command.accept and not draft.room.takeback_offers and may_undo(draft.table, held):
        seat, clocks = position.undo_seats[-1], draft.table.clocks
        if clocks and not clocks[seat].left_if_undone(draft.now):
            raise Refusal("forbidden", "It is too late to undo: your time would have run out.")
        draft.enter(Entry("takeback", seat))
        return
    mine = draft.seats_in_play(user.id)
    draft.require("takeback")
    if not command.accept:
        _decline(draft, "takeback", mine)
        return
    asked = draft.room.takeback_offers
    asker = asked[0] if asked else _last_to_move(position, mine)
    if _agree(draft, "takeback", asker, mine):
        draft.enter(Entry("takeback", asker))


def _agree(draft: Draft, proposal: Proposal, asker: Seat, seats: Seats) -> bool:
    """Add these seats to those that want it. Returns whether everyone does."""
    room = draft.room
    so_far = room.agreed_to(proposal)
    if not so_far:
        if (proposal, asker) in room.offered:
            raise Refusal(
                "forbidden",
                "You have already asked for a draw on this move."
                if proposal == "draw"
                else "You have already asked for a takeback on this move.",
            )
        draft.change(offered=(*room.offered, (proposal, asker)), declined=None)
    agreed = tuple(dict.fromkeys((asker, *so_far, *seats)))
    draft.change(**{f"{proposal}_offers": agreed})
    return set(room.people_in_play(draft.running())) <= set(agreed)


def _decline(draft: Draft, proposal: Proposal, seats: Seats) -> None:
    if agreed := draft.room.agreed_to(proposal):
        is_withdrawn = agreed[0] in seats
        declined = None if is_withdrawn else Declined(proposal, seats[0], agreed[0])
        draft.change(**{f"{proposal}_offers": ()}, declined=declined)


def _last_to_move(position: Position, seats: Seats) -> Seat:
    if not position.rules.allows_takebacks:
        raise Refusal("forbidden", "You have no move that this game lets you take back.")
    if (mover := position.last_mover(seats)) is not None:
        return mover
    raise Refusal("forbidden", "You have no move to take back. Chance is never undone.")
