"""No-limit betting: whose turn it is, what they may do, and what each player has put in."""

from typing import Literal, TypeAlias

from msgspec import Struct

from turnhall import Seat
from turnhall.games.holdem.seating import clockwise

Action: TypeAlias = Literal["blind", "fold", "check", "call", "bet", "raise"]


class Stake(Struct):
    """One player's chips in a hand."""

    chips: int
    # Put in during this round, and during the whole hand.
    bet: int = 0
    paid: int = 0
    has_folded: bool = False
    raises: int = 0
    # Their last action in this round, and the price once they had made it.
    action: Action | None = None
    acted_at: int | None = None

    def put_in(self, chips: int) -> None:
        """Add to their bet, or go all in if they have too few."""
        chips = min(chips, self.chips)
        self.chips -= chips
        self.bet += chips
        self.paid += chips


class Betting(Struct):
    stakes: dict[Seat, Stake]
    big_blind: int
    # The bet that must be matched to stay in, and the least by which it can be raised.
    price: int = 0
    full_raise: int = 0
    last_raiser: Seat | None = None
    # Those who have yet to act in this round, in order.
    waiting: list[Seat] = []
    # Chips in the pot that are no part of anyone's bet.
    dead: int = 0
    # What each player who has left the table had paid.
    left_behind: list[int] = []

    @property
    def live(self) -> list[Seat]:
        """Those who can still win."""
        return [seat for seat, stake in self.stakes.items() if not stake.has_folded]

    @property
    def with_chips(self) -> list[Seat]:
        """Those who can still bet."""
        return [seat for seat in self.live if self.stakes[seat].chips]

    @property
    def pot(self) -> int:
        return self.dead + sum(self.left_behind) + sum(s.paid for s in self.stakes.values())

    @property
    def turn(self) -> Seat | None:
        """Who is to act. None once the round is over."""
        if not self.waiting:
            return None
        seat = self.waiting[0]
        return seat if len(self.with_chips) > 1 or self.to_call(seat) else None

    def to_call(self, seat: Seat) -> int:
        stake = self.stakes[seat]
        owed = min(self.price, self._most_against(seat)) - stake.bet
        return max(0, min(owed, stake.chips))

    def raises(self, seat: Seat) -> range:
        """The totals that this seat may bet or raise to."""
        stake = self.stakes[seat]
        all_in = stake.bet + stake.chips
        # Whoever has acted may raise again only if they now face a full raise. One short all-in
        # does not make that, but several may add up to it.
        is_open = stake.acted_at is None or self.price - stake.acted_at >= self.full_raise
        if not is_open or min(all_in, self._most_against(seat)) <= self.price:
            return range(0)
        return range(min(self.price + self.full_raise, all_in), all_in + 1)

    def post(self, seat: Seat, blind: int, dead: int = 0) -> None:
        """Put in a blind. It counts towards their bet, and the `dead` chips do not."""
        stake = self.stakes[seat]
        stake.put_in(blind)
        stake.action = "blind"
        dead = min(dead, stake.chips)
        stake.chips -= dead
        self.dead += dead

    def start_round(self, after: Seat, price: int = 0) -> None:
        self.price, self.full_raise, self.last_raiser = price, self.big_blind, None
        self.waiting = clockwise(self.with_chips, after)

    def fold(self, seat: Seat) -> None:
        self.stakes[seat].has_folded = True
        self._note(seat, "fold")

    def check_or_call(self, seat: Seat) -> None:
        owed = self.to_call(seat)
        self.stakes[seat].put_in(owed)
        self._note(seat, "call" if owed else "check")

    def raise_to(self, seat: Seat, total: int) -> None:
        stake = self.stakes[seat]
        stake.put_in(total - stake.bet)
        stake.raises += 1
        action: Action = "raise" if self.price else "bet"
        self.full_raise = max(self.full_raise, total - self.price)
        self.price, self.last_raiser = total, seat
        self.waiting = clockwise(self.with_chips, after=seat)
        self._note(seat, action)

    def remove(self, seat: Seat) -> None:
        """The player has left the table. What they paid stays in the pot, and their bet stands."""
        self.left_behind.append(self.stakes.pop(seat).paid)
        self.waiting = [other for other in self.waiting if other != seat]

    def end_round(self) -> dict[Seat, int]:
        """Gather in the bets. The part of one that nobody called goes back, and is returned."""
        called = sorted([*self.left_behind, *(s.paid for s in self.stakes.values())])[-2]
        uncalled = {seat: s.paid - called for seat, s in self.stakes.items() if s.paid > called}
        for seat, chips in uncalled.items():
            self.stakes[seat].chips += chips
            self.stakes[seat].paid -= chips
        for stake in self.stakes.values():
            stake.bet, stake.action, stake.acted_at = 0, None, None
        self.waiting = []
        return uncalled

    def _note(self, seat: Seat, action: Action) -> None:
        self.stakes[seat].action, self.stakes[seat].acted_at = action, self.price
        self.waiting = [other for other in self.waiting if other != seat]

    def _most_against(self, seat: Seat) -> int:
        """The biggest bet that any opponent could make in this round."""
        rivals = (self.stakes[other] for other in self.live if other != seat)
        return max((stake.bet + stake.chips for stake in rivals), default=0)
