"""What one viewer may know. The only cards in it are the board, their own, and those shown."""

from typing import Literal, TypeAlias

from msgspec import Struct

from turnhall import Seat
from turnhall.games.holdem.betting import Action
from turnhall.games.holdem.cards import Card
from turnhall.games.holdem.hand import Hand
from turnhall.games.holdem.options import Options
from turnhall.games.holdem.pots import pots
from turnhall.games.holdem.seating import Player

Status: TypeAlias = Literal["waiting", "playing", "folded", "mucked", "sitting_out"]


class Chair(Struct):
    status: Status
    chips: int
    winnings: int
    habits: dict[str, int]
    # None for a card that is face down.
    cards: list[Card | None] = []
    bet: int = 0
    action: Action | None = None
    raises: int = 0
    won: int = 0


class Turn(Struct):
    seat: Seat
    to_call: int
    # The least and the most that they may bet or raise to.
    limits: tuple[int, int] | None


class View(Struct):
    options: Options
    hand: int
    chairs: list[Chair | None]
    button: Seat | None = None
    board: list[Card] = []
    # All the chips in the middle, and the pots made of those from earlier rounds.
    pot: int = 0
    pots: list[int] = []
    turn: Turn | None = None
    is_over: bool = False
    # The last hand has been played, and the players placed.
    is_final: bool = False


def view_of(
    viewer: Seat | None,
    options: Options,
    number: int,
    players: list[Player | None],
    hand: Hand | None,
) -> View:
    chairs = [_chair(viewer, seat, p, hand) if p else None for seat, p in enumerate(players)]
    if hand is None:
        return View(options, number, chairs)
    betting = hand.betting
    view = View(options, number, chairs, hand.positions.button, hand.board, betting.pot)
    view.is_over = hand.is_over
    if not hand.is_over:
        view.pots = [pot.chips for pot in pots(betting) if pot.chips]
    if (seat := betting.turn) is not None:
        totals = betting.raises(seat)
        view.turn = Turn(seat, betting.to_call(seat), (totals[0], totals[-1]) if totals else None)
    return view


def _chair(viewer: Seat | None, seat: Seat, player: Player, hand: Hand | None) -> Chair:
    status: Status = "sitting_out" if player.is_sitting_out else "waiting"
    chair = Chair(status, player.chips, player.winnings, player.habits)
    if hand is None or seat not in hand.holes:
        return chair
    stake = hand.betting.stakes[seat]
    chair.bet, chair.action, chair.raises = stake.bet, stake.action, stake.raises
    chair.won = hand.won.get(seat, 0)
    if not hand.is_over:
        chair.chips = stake.chips
    if stake.has_folded:
        chair.status = "folded"
    elif hand.is_over and not (seat in hand.shown or chair.won):
        chair.status = "mucked"
    else:
        chair.status, chair.cards = "playing", [None, None]
    if seat == viewer or seat in hand.shown:
        chair.cards = [*hand.holes[seat]]
    return chair
