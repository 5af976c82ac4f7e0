"""Games with no board of their own."""

from typing import Literal

from msgspec import Struct

from turnhall import Game, IllegalMove, OpenGame


class Bid(Struct, tag="bid"):
    lot: int
    coins: int


class Pass(Struct, tag="pass"):
    pass


class Lot(Struct):
    name: str
    price: int = 0
    owner: int | None = None


class Auction(OpenGame[Bid | Pass]):
    """Nested values, and hundreds of moves."""

    seat_counts = (3,)

    lots: list[Lot] = []
    scores: list[int] = []
    rules: dict[str, list[Literal["open", "sealed"]]] = {}

    def setup(self, ref):
        self.lots = [Lot("clock"), Lot("vase"), Lot("globe")]
        self.scores = [10, 20, 30]
        self.rules = {"first_round": ["open", "sealed"], "later": []}

    def moves(self, seat):
        return [Pass(), *(Bid(lot, coins) for lot in range(3) for coins in range(1, 101))]

    def play(self, seat, move, ref):
        if isinstance(move, Bid):
            self.lots[move.lot].price, self.lots[move.lot].owner = move.coins, seat
        self.to_move = (seat + 1) % self.seats


class Words(Game[str]):
    """Any text that has not been said is a move, so the moves cannot be listed."""

    lists_all_moves = False

    said: list[str] = []

    def active(self):
        return [len(self.said) % 2]

    def moves(self, seat):
        return [f"word{len(self.said)}"]

    def check(self, seat, move):
        if move in self.said:
            raise IllegalMove("That has been said.")

    def play(self, seat, move, ref):
        self.said.append(move)

    def view(self, seat):
        return {"said": self.said}
