"""Correct games with clues, typed answers and bags, each a small step away from a leak."""

from collections import Counter
from typing import Literal

from msgspec import Struct, field

from turnhall import Game, IllegalMove, Private, Secret

COLOURS = "red", "green", "blue", "gold", "black"
ANIMALS = "otter", "heron", "stoat", "raven", "adder", "newt"


class Turns(Game[int]):
    """Two seats take turns until the match is drawn."""

    turns: int = 0

    def active(self):
        return [self.turns % 2]

    def moves(self, seat):
        return [0, 1, 2]

    def play(self, seat, move, ref):
        self.turns += 1
        self.act(seat, move, ref)
        if self.turns == 6:
            self.declare_draw()

    def act(self, seat, move, ref):
        pass

    def view(self, seat):
        return self.turns


class Cups(Turns):
    """Nothing is ever written on the slate, which all can see."""

    cups: Private[list[list[int]]] = []
    slate: list[list[int] | dict[int, int] | str | int] = []

    def setup(self, ref):
        self.cups = [ref.roll(3) for _ in range(self.seats)]

    def view(self, seat):
        return {"cup": None if seat is None else self.cups[seat], "slate": self.slate}


class ShowsAChosenDie(Cups):
    def act(self, seat, move, ref):
        self.slate.append(self.cups[1 - seat][move])

    def time_out(self, seat, ref):
        self.play(seat, 0, ref)


class OpensACup(Cups):
    def act(self, seat, move, ref):
        self.slate = [list(self.cups[0])]

    def may_know(self, seat):
        return self.cups[0] if self.slate else None


class KeepsAnUnseenCopy(Cups):
    backup: list[list[int]] = []

    def act(self, seat, move, ref):
        self.backup = [list(cup) for cup in self.cups]

    def view(self, seat):
        is_shown = self.backup and seat is not None
        return super().view(seat) | {"backup": self.backup[seat] if is_shown else None}


class SaysWhoIsAhead(Cups):
    def act(self, seat, move, ref):
        if self.turns == 3:
            self.slate = [int(sum(self.cups[1]) > sum(self.cups[0]))]


class Treasure(Turns):
    """Each distance tells exactly where it is, but the players have asked."""

    place: Secret[int] = 0
    distances: list[int] = []

    def setup(self, ref):
        self.place = 3 + ref.below(50)

    def act(self, seat, move, ref):
        self.distances.append(self.place - move)
        ref.announce({"distance": self.place - move})

    def view(self, seat):
        return self.distances


class Pairs(Turns):
    """Every card that has been turned up is copied again with each move."""

    cards: Secret[list[str]] = []
    turned: list[int] = []
    faces: list[str] = []

    def setup(self, ref):
        self.cards = [*ANIMALS[:3]] * 2
        ref.shuffle(self.cards)

    def moves(self, seat):
        return [place for place in range(6) if place not in self.turned]

    def act(self, seat, move, ref):
        self.turned.append(move)
        self.faces = [self.cards[place] for place in self.turned]

    def view(self, seat):
        return self.faces


class Fleet(Turns):
    seas: Private[list[list[bool]]] = []
    shots: list[dict[int, bool]] = field(default_factory=lambda: [{}, {}])

    def setup(self, ref):
        self.seas = [[True, False, False, False] for _ in range(2)]
        for sea in self.seas:
            ref.shuffle(sea)

    def moves(self, seat):
        return [cell for cell in range(4) if cell not in self.shots[seat]]

    def act(self, seat, move, ref):
        self.shots[seat][move] = self.seas[1 - seat][move]
        ref.announce({"hit": self.shots[seat][move]})

    def view(self, seat):
        return self.shots


class Quest(Game[Literal["help", "harm"]]):
    """Only the number of harmful votes is told. The votes stay until the next quest."""

    seat_counts = (4,)

    votes: Private[dict[int, str]] = {}
    harms: list[int] = []

    def active(self):
        return [len(self.votes) % 4]

    def moves(self, seat):
        return ["help", "harm"]

    def play(self, seat, move, ref):
        self.votes = (self.votes if seat else {}) | {seat: move}
        if seat == 3:
            self.harms.append([*self.votes.values()].count("harm"))
        if len(self.harms) == 3:
            self.declare_draw()

    def view(self, seat):
        return self.harms


class HighestBid(Game[int]):
    """Only the winning bid is told."""

    seat_counts = (3,)

    bids: Private[dict[int, int]] = {}
    prices: list[int] = []

    def active(self):
        return [len(self.bids) % 3]

    def moves(self, seat):
        return list(range(8))

    def play(self, seat, move, ref):
        self.bids = (self.bids if seat else {}) | {seat: move}
        if seat == 2:
            self.prices.append(max(self.bids.values()))
        if len(self.prices) == 3:
            self.declare_draw()

    def view(self, seat):
        return self.prices


class Quiz(Game[str]):
    """Typed answers stay secret. All are told how long each is."""

    lists_all_moves = False

    answers: Private[list[str]] = field(default_factory=lambda: ["", ""])
    log: list[str] = []
    turns: int = 0

    def active(self):
        return [self.turns % 2]

    def moves(self, seat):
        return ["otter"]

    def check(self, seat, move):
        if not move.strip():
            raise IllegalMove("Type an answer.")

    def play(self, seat, move, ref):
        self.answers[seat] = move.strip().upper()
        self.turns += 1
        self.tell(seat, move, ref)
        if self.turns == 4:
            ref.announce(self.answers)
            self.declare_draw()

    def tell(self, seat, move, ref):
        ref.whisper(seat, f"You wrote {move}")
        ref.announce({"seat": seat, "text": f"writes {len(move)} letters"})

    def view(self, seat):
        return {"mine": None if seat is None else self.answers[seat], "log": self.log}


class GuessesAloud(Quiz):
    """The guess is public, and only its mark is secret."""

    def play(self, seat, move, ref):
        self.answers[seat] = "early" if move < "p" else "late"
        self.turns += 1
        ref.announce(move)
        if self.turns == 4:
            self.declare_draw()


class MarksEachLetter(Quiz):
    """The marks of one typed guess may tell the word from all the others."""

    word: Secret[str] = ""

    def setup(self, ref):
        self.word = ref.choice(ANIMALS[:5])

    def tell(self, seat, move, ref):
        self.log.append("".join(str(self.word.find(letter) + 1) for letter in "trean" + move))
        self.answers[seat] = ""


class Bag(Turns):
    """Every tile is drawn face up, so anyone can work out what is left."""

    bag: Secret[list[str]] = []
    laid: list[str] = []

    def setup(self, ref):
        self.bag = [*COLOURS] * 4
        ref.shuffle(self.bag)
        self.act(0, 0, ref)

    def act(self, seat, move, ref):
        self.laid.append(self.bag.pop())

    def view(self, seat):
        return {"laid": self.laid, "left": sorted(self.bag), "counts": Counter(self.bag)}


class BagOfMoves(Bag):
    def moves(self, seat):
        return sorted({COLOURS.index(tile) for tile in self.bag})


class BagKeptInView(Bag):
    left: list[str] = []

    def act(self, seat, move, ref):
        super().act(seat, move, ref)
        self.left = sorted(self.bag)
        ref.announce(self.left)

    def view(self, seat):
        return self.laid, self.left


class UnshuffledBag(BagKeptInView):
    def setup(self, ref):
        self.bag = [*COLOURS] * 2

    def act(self, seat, move, ref):
        self.laid.append(self.bag.pop(ref.below(len(self.bag))))
        self.left = sorted(self.bag)

    def view(self, seat):
        return self.laid, self.left, Counter(self.bag)


class BagFilledLater(Bag):
    def setup(self, ref):
        pass

    def act(self, seat, move, ref):
        if not self.bag:
            self.bag = [*COLOURS] * 2
            ref.shuffle(self.bag)
        super().act(seat, move, ref)


class BagAndMarket(Bag):
    """What is face up is only counted."""

    market: list[int] = []

    def setup(self, ref):
        self.bag = [*COLOURS] * 5
        ref.shuffle(self.bag)
        tiles = [self.bag.pop() for _ in range(6)]
        self.market = [tiles.count(colour) for colour in COLOURS]


class BagAndBids(Bag):
    bids: Private[dict[int, str]] = {}

    def act(self, seat, move, ref):
        super().act(seat, move, ref)
        if self.turns:
            self.bids[seat] = COLOURS[move]


class BagAndHands(Bag):
    """The hands start empty. A viewer is shown all that they have not seen, in one list."""

    hands: Private[list[list[str]]] = field(default_factory=lambda: [[], []])

    def act(self, seat, move, ref):
        (self.hands[seat] if self.turns else self.laid).append(self.bag.pop())

    def view(self, seat):
        held = [tile for other, hand in enumerate(self.hands) if other != seat for tile in hand]
        return {"laid": self.laid, "unseen": sorted(self.bag + held)}


class Tile(Struct, frozen=True, order=True):
    colour: str
    pips: int


class BagOfRecords(Turns):
    bag: Secret[list[Tile]] = []
    board: dict[int, Tile] = {}

    def setup(self, ref):
        self.bag = [Tile(colour, pips) for colour in COLOURS[:2] for pips in (1, 1, 2, 2)]
        ref.shuffle(self.bag)
        self.act(0, 0, ref)

    def act(self, seat, move, ref):
        self.board[self.turns] = self.bag.pop()

    def view(self, seat):
        return self.board, sorted(self.bag)


class BagOfCounts(Turns):
    bag: Secret[dict[str, int]] = {}
    laid: list[str] = []

    def setup(self, ref):
        self.bag = dict.fromkeys(COLOURS, 3)
        self.laid.append(self.draw(ref))

    def draw(self, ref):
        tile = ref.choice([*Counter(self.bag).elements()])
        self.bag[tile] -= 1
        return tile

    def act(self, seat, move, ref):
        self.laid.append(self.draw(ref))

    def view(self, seat):
        return self.laid, self.bag
