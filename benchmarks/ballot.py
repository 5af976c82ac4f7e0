"""A game for 200: each holds a secret number, and all vote at once, round after round."""

from turnhall import Game, Private


class Ballot(Game[int]):
    seat_counts = range(2, 201)

    numbers: Private[list[int]] = []
    votes: Private[dict[int, int]] = {}
    tally: tuple[int, ...] = ()

    def setup(self, ref):
        self.numbers = [ref.below(10**9) for _ in range(self.seats)]

    def active(self):
        return [seat for seat in range(self.seats) if seat not in self.votes]

    def moves(self, seat):
        return [0, 1, 2]

    def play(self, seat, move, ref):
        self.votes[seat] = move
        if len(self.votes) == self.seats:
            cast = list(self.votes.values())
            self.tally, self.votes = tuple(map(cast.count, self.moves(seat))), {}

    def view(self, seat):
        number = None if seat is None else self.numbers[seat]
        return {"number": number, "vote": self.votes.get(seat), "tally": self.tally}
