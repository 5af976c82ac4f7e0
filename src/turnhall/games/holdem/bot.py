"""Bots that weigh their chance of winning against the price of staying in.

Easy guesses its chance roughly, and calls too much. Medium knows its chance against any two cards,
and bets its good hands. Strong also reads each opponent's cards from their bets and their habits,
bluffs those who fold, and bets big against those who do not.
"""

from statistics import fmean
from time import perf_counter

from turnhall import Observation
from turnhall.bots import Bot
from turnhall.games.holdem import odds
from turnhall.games.holdem.rules import Move
from turnhall.games.holdem.view import Chair, View

DEALS = {"easy": 20, "medium": 120, "strong": 300}
# A bot rebuys when it has less than this share of a full stack.
SHORT = 0.4


class Spot:
    """A decision, as it looks from the seat that must make it."""

    def __init__(self, view: View) -> None:
        assert view.turn
        chairs = {seat: chair for seat, chair in enumerate(view.chairs) if chair}
        self.mine = chairs.pop(view.turn.seat)
        self.rivals = [chair for chair in chairs.values() if chair.status == "playing"]
        self.hole = [card for card in self.mine.cards if card]
        self.board, self.big_blind = view.board, view.options.big_blind
        self.to_call, self.limits = view.turn.to_call, view.turn.limits
        self.price = self.mine.bet + self.to_call
        # The pot after a call, less the part of any bet that this seat is too short to win.
        self.pot = view.pot + self.to_call - sum(max(0, r.bet - self.price) for r in self.rivals)

    @property
    def is_unopened(self) -> bool:
        return not self.board and self.price <= self.big_blind

    def call_if(self, equity: float) -> Move:
        """Check, or call if this share of the pot is worth the price, or else fold."""
        if not self.to_call:
            return "check"
        return "call" if equity * self.pot >= self.to_call else "fold"

    def bet(self, pots: float) -> Move:
        """Bet or raise by this many pots, or as near as is allowed."""
        if self.limits is None:
            return self.call_if(1)
        least, most = self.limits
        unit = self.big_blind // 2
        total = max(least, round((self.price + pots * self.pot) / unit) * unit)
        return most if total > 0.7 * most else total


class HoldemBot(Bot):
    pace = 1.0

    def choose(self, observation: Observation, seconds: float = 1.0) -> Move:
        view, moves = observation.view, observation.moves
        if view.turn is None or view.turn.seat != observation.seat:
            return "rebuy" if "rebuy" in moves else "sit_in"
        spot, until = Spot(view), perf_counter() + seconds / 2
        if "rebuy" in moves and spot.mine.chips < SHORT * view.options.stack:
            return "rebuy"
        if self.level == "easy":
            return self.loosely(spot, until)
        if spot.is_unopened:
            return self.open(spot)
        return self.shrewdly(spot, until) if self.level == "strong" else self.plainly(spot, until)

    def loosely(self, spot: Spot, until: float) -> Move:
        equity = self.equity(spot, [1.0] * len(spot.rivals), until)
        if _against_each(equity, spot) > 0.72 and self.random.random() < 0.4:
            return spot.bet(0.5)
        return spot.call_if(equity + 0.1)

    def open(self, spot: Spot) -> Move:
        """Before anyone has raised. The fewer opponents are left, the more hands are good."""
        playable = 1 / (1 + 0.7 * len(spot.rivals))
        rank = odds.starting_rank(spot.hole)
        if rank < playable:
            return spot.bet(0.8)
        is_cheap = spot.to_call < spot.big_blind and rank < 1.4 * playable
        return spot.call_if(1 if is_cheap else 0)

    def plainly(self, spot: Spot, until: float) -> Move:
        equity = self.equity(spot, [1.0] * len(spot.rivals), until)
        if _against_each(equity, spot) > (0.82 if spot.to_call else 0.65):
            return spot.bet(0.7)
        # Whoever bets has better than any two cards.
        return spot.call_if(equity - 0.12)

    def shrewdly(self, spot: Spot, until: float) -> Move:
        equity = self.equity(spot, [_range(rival, spot) for rival in spot.rivals], until)
        strength = _against_each(equity, spot)
        folding = fmean(map(_folding, spot.rivals))
        if folding < 0.1 and strength > 0.62:
            return spot.bet(8 if strength > 0.72 else 1.5)
        if strength > (0.72 if spot.to_call else 0.6):
            return spot.bet(self.random.choice((0.75, 1.1) if strength > 0.85 else (0.55, 0.75)))
        # A hand that can still improve makes a better bluff, and one that may win need not try.
        is_bluff = not spot.to_call and (len(spot.board) < 5 or strength < 0.3)
        if is_bluff and self.random.random() < 1.6 * folding ** len(spot.rivals) - 0.2:
            return spot.bet(0.55)
        # With more betting to come, a hand will not always get to the showdown.
        is_last_call = len(spot.board) == 5 or spot.limits is None
        return spot.call_if(equity if is_last_call else 0.85 * equity)

    def equity(self, spot: Spot, ranges: list[float], until: float) -> float:
        deals = DEALS[self.level]
        return odds.equity(spot.hole, spot.board, ranges, self.random, deals=deals, until=until)


def _against_each(equity: float, spot: Spot) -> float:
    """The chance against one opponent that would give this share against them all."""
    return float(equity ** (1 / len(spot.rivals)))


def _folding(rival: Chair) -> float:
    """How often they give up. A stranger is taken to be an ordinary player."""
    folds, calls, raises = (rival.habits.get(habit, 0) for habit in ("fold", "call", "raise"))
    return (folds + 1) / (folds + calls + raises / 2 + 3)


def _range(rival: Chair, spot: Spot) -> float:
    """The best share of all holes that their betting in this hand suggests."""
    raising = (rival.habits.get("raise", 0) + 1) / (sum(rival.habits.values()) + 4)
    # Each further raise says less than the first, and a big one says more than a small one.
    evidence = rival.raises**0.7
    if rival.action in ("bet", "raise") and spot.to_call > 0.4 * spot.pot:
        evidence += 0.5
    has_stayed = 1 - _folding(rival) / 2 if spot.board else 1
    return float(max(0.03, has_stayed * min(1, 1.2 * raising) ** evidence))
