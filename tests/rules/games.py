"""Small games that each use one part of the API, for any test to play."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from turnhall import Game, IllegalMove, Match, NoBots, OpenGame, Seat


def played(game, *moves, **settings):
    """A match in which these moves were made, each by the first active seat."""
    match = Match(game, **settings)
    for move in moves:
        match.play(match.active[0], move)
    return match


def next_in(game, seat):
    after = [*range(seat + 1, game.seats), *range(seat + 1)]
    return next(other for other in after if other not in game.out)


class HeapOptions(Struct, frozen=True):
    stones: Annotated[int, Meta(ge=1, le=99)] = 10


class Heap(OpenGame[int]):
    """Take one to three stones. Whoever takes the last one wins."""

    seat_counts = range(2, 7)

    options: HeapOptions = HeapOptions()
    stones: int = 0

    def setup(self, ref):
        self.stones = self.options.stones

    def moves(self, seat):
        return range(1, min(3, self.stones) + 1)

    def play(self, seat, move, ref):
        self.stones -= move
        self.to_move = next_in(self, seat)
        if not self.stones:
            self.declare_winner(seat)


class Human(Heap, NoBots):
    """Only people play it."""


class TeamHeap(Heap):
    """Partners sit opposite each other."""

    seat_counts = (4, 6)

    def teams(self):
        return [seat % (self.seats // 2) for seat in range(self.seats)]


class Pig(OpenGame[Literal["roll", "hold"]]):
    """Roll as often as you dare: a one loses the turn's points. The first to 20 wins."""

    seat_counts = (2, 3, 4)

    banked: list[int] = []
    at_risk: int = 0

    def setup(self, ref):
        self.banked = [0] * self.seats

    def moves(self, seat):
        return ["roll", "hold"]

    def play(self, seat, move, ref):
        if move == "hold":
            self.banked[seat] += self.at_risk
        else:
            [die] = ref.roll(1)
            ref.announce({"rolled": die})
            if die > 1:
                self.at_risk += die
                return
        self.at_risk, self.to_move = 0, next_in(self, seat)
        if self.banked[seat] >= 20:
            self.declare_winner(seat, scores=self.banked)


Hand = Literal["rock", "paper", "scissors"]
BEATS = {"rock": "scissors", "paper": "rock", "scissors": "paper"}


class Throws(Game[Hand]):
    """Rock, paper, scissors, both at once, until somebody has won twice."""

    hands: list[Hand | None] = []
    wins: list[int] = []

    def setup(self, ref):
        self.hands, self.wins = [None, None], [0, 0]

    def active(self):
        return [seat for seat, hand in enumerate(self.hands) if hand is None]

    def moves(self, seat):
        return list(BEATS)

    def play(self, seat, move, ref):
        self.hands[seat] = move
        if None in self.hands:
            return
        ref.announce({"hands": self.hands})
        for winner in (0, 1):
            self.wins[winner] += BEATS[self.hands[winner]] == self.hands[1 - winner]
        self.hands = [None, None]
        if 2 in self.wins:
            self.declare_winner(self.wins.index(2), scores=self.wins)

    def view(self, seat):
        hand = None if seat is None else self.hands[seat]
        return {"hand": hand, "waiting": self.active(), "wins": self.wins}

    @classmethod
    def imagine(cls, view, seat, ref):
        hands = [None if s in view["waiting"] else ref.choice(list(BEATS)) for s in (0, 1)]
        hands[seat] = view["hand"]
        return cls(hands=hands, wins=view["wins"])


class Bid(Struct, tag="bid"):
    count: int
    face: int


class Call(Struct, tag="call"):
    pass


class DiceView(Struct):
    mine: list[int]
    counts: list[int]
    bid: Bid | None
    bidder: Seat
    turn: Seat
    out: list[Seat]


class BlindDice(Game[Bid | Call]):
    """Liar's Dice with two dice each. It has no `imagine`, so no bot can search it."""

    seat_counts = (2, 3, 4)

    cups: list[list[int]] = []
    bid: Bid | None = None
    bidder: Seat = 0
    turn: Seat = 0

    def setup(self, ref):
        self.shake([2] * self.seats, ref)

    def shake(self, counts, ref):
        self.cups, self.bid = [ref.roll(count) for count in counts], None
        for seat, cup in enumerate(self.cups):
            ref.whisper(seat, {"cup": cup})

    def active(self):
        return [self.turn]

    def moves(self, seat):
        least = (self.bid.count, self.bid.face) if self.bid else (0, 0)
        counts = range(1, sum(map(len, self.cups)) + 1)
        bids = [Bid(n, face) for n in counts for face in range(1, 7) if (n, face) > least]
        return [*bids, Call()] if self.bid else bids

    def play(self, seat, move, ref):
        if isinstance(move, Bid):
            self.bid, self.bidder = move, seat
        else:
            ref.announce({"cups": self.cups})
            found = sum(cup.count(self.bid.face) for cup in self.cups)
            loser = seat if found >= self.bid.count else self.bidder
            self.shake([len(cup) - (s == loser) for s, cup in enumerate(self.cups)], ref)
            if not self.cups[loser]:
                self.eliminate(loser)
        self.turn = next_in(self, seat)
        if len(self.out) == self.seats - 1:
            self.declare_winner(self.turn)

    def view(self, seat):
        mine = [] if seat is None else self.cups[seat]
        return DiceView(mine, [*map(len, self.cups)], self.bid, self.bidder, self.turn, self.out)


class LiarsDice(BlindDice):
    seat_counts = (2, 3, 4)

    @classmethod
    def imagine(cls, view, seat, ref):
        cups = [view.mine if s == seat else ref.roll(count) for s, count in enumerate(view.counts)]
        return cls(
            seats=len(cups),
            out=view.out,
            cups=cups,
            bid=view.bid,
            bidder=view.bidder,
            turn=view.turn,
        )


class Drift(OpenGame[Literal[-1, 0, 1]]):
    """Realtime: each tick moves you by your speed. Reach 5 first, and never fall below 0."""

    seat_counts = (2, 1, 3)
    tick_seconds = 0.05

    spots: list[int] = []
    speeds: list[int] = []

    def setup(self, ref):
        self.spots, self.speeds = [0] * self.seats, [0] * self.seats

    def active(self):
        return range(self.seats)

    def moves(self, seat):
        return [-1, 0, 1]

    def play(self, seat, move, ref):
        self.speeds[seat] = move

    def tick(self, ref):
        for seat in range(self.seats):
            if seat not in self.out:
                self.spots[seat] += self.speeds[seat]
            if self.spots[seat] < 0:
                self.eliminate(seat)
        if 5 in self.spots:
            self.declare_places([1 if spot == 5 else 2 for spot in self.spots])
        elif len(self.out) == self.seats:
            self.declare_places([2] * self.seats)


class Words(OpenGame[str]):
    """Type a word that starts with the last one's last letter. One that ends in x wins."""

    lists_all_moves = False

    letter: str = "a"

    def moves(self, seat):
        return [self.letter + "t", self.letter + "x"]

    def check(self, seat, move):
        if not move.startswith(self.letter):
            raise IllegalMove(f"Start with {self.letter}.")

    def play(self, seat, move, ref):
        self.letter, self.to_move = move[-1], 1 - seat
        if self.letter == "x":
            self.declare_winner(seat)


class Faulty(OpenGame[Literal["pass", "win", "raise", "loop"]]):
    """Rules that change the state and then fail, on request."""

    passes: int = 0

    def moves(self, seat):
        return ["pass", "win", "raise", "loop"]

    def play(self, seat, move, ref):
        self.passes, self.to_move = self.passes + 1, 1 - seat
        if move == "win":
            self.declare_winner(seat)
        if move == "raise":
            raise KeyError("the secret is swordfish")
        while move == "loop":
            pass


def scripted(*steps, seats=2, teams=None):
    """A match in which everyone is active, and move `n` runs `steps[n](game, ref)`."""

    class Scripted(OpenGame[int]):
        seat_counts = (seats,)

        pot: int = 5
        share: float = 0.0
        pair: tuple[int, int] = (0, 0)

        def active(self):
            return range(self.seats)

        def teams(self):
            return teams or range(self.seats)

        def moves(self, seat):
            return range(len(steps) or 1)

        def play(self, seat, move, ref):
            steps[move](self, ref)

    return Match(Scripted, seed=0)
