"""One hand, from the blinds to the showdown. It says aloud all that happens, as a dealer would."""

from collections.abc import Collection
from typing import Literal, TypeAlias

from msgspec import Struct

from turnhall import Private, Referee, Seat, Secret
from turnhall.games.holdem import ranking
from turnhall.games.holdem.betting import Betting
from turnhall.games.holdem.cards import Card, written
from turnhall.games.holdem.pots import Pot, pots, split
from turnhall.games.holdem.seating import Positions, clockwise
from turnhall.language import tr

# A number bets, or raises to that total.
Play: TypeAlias = Literal["fold", "check", "call"] | int

# By the number of cards on the board: what comes next, and how many cards that is.
STREETS = {0: (tr("Flop: {cards}"), 3), 3: (tr("Turn: {cards}"), 1), 4: (tr("River: {cards}"), 1)}


def say(ref: Referee, seat: Seat, text: str) -> None:
    ref.announce({"seat": seat, "text": text})


class Hand(Struct):
    positions: Positions
    betting: Betting
    deck: Secret[list[Card]]
    holes: Private[dict[Seat, list[Card]]] = {}
    board: list[Card] = []
    # The seats whose cards are face up, in the order in which they were shown.
    shown: list[Seat] = []
    won: dict[Seat, int] = {}
    is_over: bool = False

    def post_blinds(self, owing: Collection[Seat], ref: Referee) -> None:
        """Those `owing` post both blinds. Only the big one counts towards their bet."""
        betting, big = self.betting, self.betting.big_blind
        for seat in clockwise(betting.stakes, after=self.positions.small_blind - 1):
            before = betting.pot
            if seat == self.positions.big_blind:
                betting.post(seat, big)
            elif seat in owing:
                betting.post(seat, big, dead=big // 2)
            elif seat == self.positions.small_blind:
                betting.post(seat, big // 2)
            if posted := betting.pot - before:
                self._say_bet(ref, seat, tr("posts {chips:,}", chips=posted))
        # The price is a whole big blind, even if its player had too few chips to post one.
        betting.start_round(after=self.positions.big_blind, price=big)

    def deal_holes(self, ref: Referee) -> None:
        for seat in clockwise(self.betting.stakes, after=self.positions.button):
            self.holes[seat] = [self.deck.pop(), self.deck.pop()]
            ref.whisper(seat, tr("You are dealt {cards}", cards=written(self.holes[seat])))

    def deal_street(self, ref: Referee) -> None:
        street, count = STREETS[len(self.board)]
        self.board += [self.deck.pop() for _ in range(count)]
        ref.announce(street.format(cards=written(self.board)))
        self.betting.start_round(after=self.positions.button)

    def play(self, seat: Seat, move: Play, ref: Referee) -> None:
        betting = self.betting
        if isinstance(move, int):
            words = tr("raises to {chips:,}" if betting.price else "bets {chips:,}", chips=move)
            betting.raise_to(seat, move)
        elif move == "fold":
            words = tr("folds")
            betting.fold(seat)
        else:
            words = tr(
                "checks" if move == "check" else "calls {chips:,}", chips=betting.to_call(seat)
            )
            betting.check_or_call(seat)
        self._say_bet(ref, seat, words)

    def end_round(self, ref: Referee) -> None:
        for seat, chips in self.betting.end_round().items():
            say(ref, seat, tr("takes back {chips:,}, uncalled", chips=chips))

    def remove(self, seat: Seat) -> None:
        """Forget a player who has left, so that the next one in their chair gets nothing."""
        self.betting.remove(seat)
        del self.holes[seat]
        self.won.pop(seat, None)
        self.shown = [other for other in self.shown if other != seat]

    def turn_all_face_up(self, ref: Referee) -> None:
        for seat in self._order_of_showing():
            if seat not in self.shown:
                self._show(seat, ref)

    def show_down(self, ref: Referee) -> None:
        """Each player in turn shows a hand that could still win, and mucks one that is beaten.

        Those in a side pot go before those who are all in for less.
        """
        unasked = [seat for seat in self._order_of_showing() if seat not in self.shown]
        contested = [pot for pot in pots(self.betting) if len(pot.seats) > 1]
        for pot in reversed(contested):
            for seat in [seat for seat in unasked if seat in pot.seats]:
                unasked.remove(seat)
                rivals = [other for other in self.shown if other in pot.seats]
                if all(self.value(seat) >= self.value(rival) for rival in rivals):
                    self._show(seat, ref)
                else:
                    say(ref, seat, tr("mucks"))

    def award_pots(self, ref: Referee) -> None:
        made = pots(self.betting)
        for number, pot in reversed(list(enumerate(made))):
            source = tr("side pot {number}" if number else "the main pot", number=number)
            for seat, chips in split(pot.chips, self._winners(pot)).items():
                self.betting.stakes[seat].chips += chips
                self.won[seat] = self.won.get(seat, 0) + chips
                hand = ranking.name(self.value(seat)) if len(pot.seats) > 1 else None
                say(ref, seat, _wins(chips, source if len(made) > 1 else None, hand))
        self.is_over = True

    def value(self, seat: Seat) -> ranking.Value:
        return ranking.value(self.holes[seat] + self.board)

    def _winners(self, pot: Pot) -> list[Seat]:
        """Those with the best hand, from the left of the button."""
        if len(pot.seats) == 1:
            return pot.seats
        best = max(map(self.value, pot.seats))
        return [s for s in clockwise(pot.seats, self.positions.button) if self.value(s) == best]

    def _order_of_showing(self) -> list[Seat]:
        """From whoever bet or raised last in this round, or else from the left of the button."""
        raiser = self.betting.last_raiser
        return clockwise(self.betting.live, self.positions.button if raiser is None else raiser - 1)

    def _show(self, seat: Seat, ref: Referee) -> None:
        self.shown.append(seat)
        say(ref, seat, tr("shows {cards}", cards=written(self.holes[seat])))

    def _say_bet(self, ref: Referee, seat: Seat, words: str) -> None:
        say(
            ref,
            seat,
            words if self.betting.stakes[seat].chips else tr("{bets}, all in", bets=words),
        )


def _wins(chips: int, pot: str | None, hand: str | None) -> str:
    if pot and hand:
        return tr("wins {chips:,} from {pot} with {hand}", chips=chips, pot=pot, hand=hand)
    if hand:
        return tr("wins {chips:,} with {hand}", chips=chips, hand=hand)
    return tr("wins {chips:,} from {pot}" if pot else "wins {chips:,}", chips=chips, pot=pot)
