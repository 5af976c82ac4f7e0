"""The table as one viewer sees it, with their own chair at the bottom."""

from collections.abc import Collection
from typing import Any

from turnhall import Seat
from turnhall.board import (
    Piece,
    button,
    card,
    column,
    faded,
    hand,
    heading,
    note,
    number_box,
    panel,
    ring,
    row,
    text,
    token,
)
from turnhall.games.holdem import ranking
from turnhall.games.holdem.cards import Card, face
from turnhall.games.holdem.view import Chair, Turn, View

STATUSES = {
    "waiting": "Next hand",
    "folded": "Folded",
    "mucked": "Mucked",
    "sitting_out": "Sitting out",
}


def draw(view: View, seat: Seat | None, moves: list[Any]) -> Piece:
    best = _winning_hand(view)
    seats = [*range(seat or 0, len(view.chairs)), *range(seat or 0)]
    chairs = [_chair(view, other, other == seat, best, moves) for other in seats]
    mine = None if seat is None else view.chairs[seat]
    controls = _controls(view, mine, moves) if mine else None
    return column(ring(chairs, middle=_middle(view, best)), controls)


def _winning_hand(view: View) -> Collection[Card]:
    """The five cards that won at a showdown. The view has no others of another player."""
    shown = [_face_up(chair) for chair in view.chairs if chair and chair.won]
    has_rival = sum(bool(c and c.status in ("playing", "mucked")) for c in view.chairs) > 1
    hands = [ranking.best_five(view.board + cards) for cards in shown if cards and has_rival]
    return max(hands, key=ranking.value, default=())


def _face_up(chair: Chair) -> list[Card]:
    return [held for held in chair.cards if held]


def _card(held: Card | None, best: Collection[Card]) -> Piece:
    return card(face(held), held[1], lit=held in best) if held else card(None)


def _middle(view: View, best: Collection[Card]) -> Piece:
    options = view.options
    if view.button is None:
        is_dealing = sum(bool(chair and chair.status == "waiting") for chair in view.chairs) > 1
        return text("Shuffling…" if is_dealing else "Waiting for another player")
    count = f"Hand {view.hand}" + (f" of {options.hands}" if options.hands else "")
    return column(
        heading(f"Pot {view.pot:,}"),
        len(view.pots) > 1 and note(_side_pots(view.pots)),
        hand(_card(held, best) for held in view.board) if view.board else None,
        text(ranking.name(ranking.value(list(best))).capitalize()) if best else note(count),
    )


def _side_pots(pots: list[int]) -> str:
    return f"Main {pots[0]:,} · Side {' + '.join(f'{chips:,}' for chips in pots[1:])}"


def _chair(
    view: View, seat: Seat, is_mine: bool, best: Collection[Card], moves: list[Any]
) -> Piece:
    chair = view.chairs[seat]
    if chair is None:
        return faded(panel(note("Free seat")))
    cards = [_card(held, best) for held in chair.cards]
    can_top_up = is_mine and "rebuy" in moves and chair.chips > 0
    chips = column(text(f"{chair.chips:,}"), can_top_up and button("Rebuy", move="rebuy"))
    dealer = seat == view.button and token(text="D", colour="yellow", label="Dealer")
    line = text if chair.status == "playing" and (chair.won or chair.bet) else note
    drawn = panel(
        row(hand(cards) if cards else None, chips),
        line(_doing(view, chair, is_mine)),
        dealer,
        seat=seat,
        lit=chair.won > 0,
    )
    is_in = chair.status == "playing" and (chair.won or not view.is_over)
    return drawn if is_in or (chair.status == "waiting" and view.button is None) else faded(drawn)


def _doing(view: View, chair: Chair, is_mine: bool) -> str:
    if view.is_over and chair.status == "folded":
        trend = "Up" if chair.winnings > 0 else "Down"
        return f"{trend} {abs(chair.winnings):,}" if chair.winnings else "Even"
    if chair.status != "playing":
        return STATUSES[chair.status]
    if view.is_over:
        return f"Wins {chair.won:,}" if chair.won else "Loses"
    if action := (chair.action if chair.chips else "all in"):
        return action.capitalize() + (f" {chair.bet:,}" if chair.bet else "")
    if is_mine and view.board:
        return ranking.value(view.board + _face_up(chair)).kind.name.replace("_", " ").capitalize()
    return ""


def _controls(view: View, mine: Chair, moves: list[Any]) -> Piece | None:
    if moves == ["sit_in"]:
        return button("Deal me in", move="sit_in", colour="green")
    if moves == ["rebuy"]:
        return button(f"Rebuy {view.options.stack:,} chips", move="rebuy", colour="green")
    if not (view.turn and mine.status == "playing" and mine.chips):
        return None
    # Out of turn they are greyed, so that they are already in their places when the turn comes.
    turn = view.turn if moves else Turn(view.turn.seat, to_call=0, limits=None)
    if turn.to_call:
        buttons = button("Fold", move="fold"), button(f"Call {turn.to_call:,}", move="call")
    else:
        buttons = button("Fold"), button("Check", move="check")
    price, pot = mine.bet + turn.to_call, view.pot + turn.to_call
    least, most = turn.limits or (1, 0)
    return number_box(
        "Raise to" if price else "Bet",
        range(least, most + 1),
        shortcuts={"½ pot": price + pot // 2, "Pot": price + pot, "All in": most},
        beside=buttons,
    )
