"""An author's game, written against 0.1.0. It must go on working, so never edit it."""

from typing import Annotated

from msgspec import Meta, Struct

from turnhall import Game, Private, Referee, Seat, Secret
from turnhall.board import button, column, text


class Options(Struct, frozen=True):
    rounds: Annotated[int, Meta(ge=1, le=9)] = 4


class Wager(Game[int]):
    """Everyone plays a card at once. The highest wins a throw of two dice."""

    seat_counts = (3,)

    options: Options = Options()
    deck: Secret[list[int]] = []
    hands: Private[list[list[int]]] = []
    played: Private[list[int | None]] = []
    scores: list[int] = []

    def setup(self, ref: Referee) -> None:
        self.deck = list(range(30))
        ref.shuffle(self.deck)
        self.hands = [[self.deck.pop() for _ in range(self.options.rounds)] for _ in range(3)]
        self.played, self.scores = [None] * 3, [0] * 3

    def active(self) -> list[Seat]:
        return [seat for seat, card in enumerate(self.played) if card is None]

    def moves(self, seat: Seat) -> list[int]:
        return self.hands[seat]

    def play(self, seat: Seat, move: int, ref: Referee) -> None:
        self.hands[seat].remove(move)
        self.played[seat] = move
        ref.whisper(seat, {"played": move})
        if None in self.played:
            return
        winner, prize = self.played.index(max(self.played)), sum(ref.roll(2))
        ref.announce({"seat": winner, "prize": prize})
        self.scores[winner] += prize
        self.played = [None] * 3
        if not self.hands[0]:
            self.declare_winner(self.scores.index(max(self.scores)), scores=self.scores)

    def view(self, seat: Seat | None) -> dict[str, list[int]]:
        return {"hand": [] if seat is None else self.hands[seat], "scores": self.scores}

    @staticmethod
    def draw_board(view, seat, moves):
        return column(text(str(view["scores"])), [button(card, move=card) for card in moves])
