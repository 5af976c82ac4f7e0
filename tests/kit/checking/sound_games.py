"""Correct games in many styles, each of which tempts a checker into a false alarm."""

import random
from dataclasses import dataclass
from enum import Enum
from functools import cache
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct, field

from turnhall import Game, IllegalMove, OpenGame, Private, Secret, TeamPrivate
from turnhall.board import button, row

LINES = (0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)


class Heap(Struct, frozen=True):
    stones: Annotated[int, Meta(ge=1, le=40)] = 12
    misere: bool = False


class Nim(OpenGame[int]):
    seat_counts = (2, 3, 4)

    options: Heap = Heap()
    left: int = 0
    taken: list[int] = []

    def setup(self, ref):
        self.left = self.options.stones

    def moves(self, seat):
        return [count for count in (1, 2, 3) if count <= self.left]

    def play(self, seat, move, ref):
        self.left -= move
        self.taken.append(move)
        self.to_move = (seat + 1) % self.seats
        if self.left <= 0:
            self.declare_winner(self.to_move if self.options.misere else seat)


class Noughts(OpenGame[int]):
    cells: list[int | None] = field(default_factory=lambda: [None] * 9)

    def moves(self, seat):
        return [cell for cell, mark in enumerate(self.cells) if mark is None]

    def play(self, seat, move, ref):
        self.cells[move] = seat
        self.to_move = 1 - seat
        if any(all(self.cells[cell] == seat for cell in line) for line in LINES):
            self.declare_winner(seat)
        elif None not in self.cells:
            self.declare_draw()

    @staticmethod
    def draw_board(view, seat, moves):
        return row([button(str(mark), move=cell) for cell, mark in enumerate(view.cells)])


class Tricks(Game[int]):
    """Play a card and draw another. The highest card takes the trick."""

    seat_counts = (2, 3)

    deck: Secret[list[int]] = []
    hands: Private[list[list[int]]] = []
    table: list[int] = []
    won: list[int] = []
    notes: list[str] = []

    def setup(self, ref):
        self.deck = list(range(10, 28))
        ref.shuffle(self.deck)
        self.hands = [[self.deck.pop() for _ in range(3)] for _ in range(self.seats)]
        self.won = [0] * self.seats

    def active(self):
        return [len(self.table)]

    def moves(self, seat):
        return sorted(self.hands[seat])

    def play(self, seat, move, ref):
        self.hands[seat].remove(move)
        self.table.append(move)
        ref.announce({"seat": seat, "played": move})
        if self.deck:
            self.hands[seat].append(self.deck.pop())
            self.drew(seat, self.hands[seat][-1], ref)
        if len(self.table) == self.seats:
            self.won[self.table.index(max(self.table))] += 1
            self.table = []
        if not any(self.hands):
            self.declare_winner(self.won.index(max(self.won)))

    def drew(self, seat, card, ref):
        ref.whisper(seat, {"drew": card})

    def view(self, seat):
        rest = [hand for other, hand in enumerate(self.hands) if other != seat]
        return {
            "hand": [] if seat is None else self.hands[seat],
            "sizes": [len(hand) for hand in self.hands],
            "unseen": sorted(self.deck + [card for hand in rest for card in hand]),
            "table": self.table,
            "won": self.won,
            "notes": self.notes,
        }


class Bluff(Game[int | Literal["liar"]]):
    """Bid how many sixes there are. The dice are shown and rolled again in one move."""

    seat_counts = (2, 3)

    dice: Private[list[list[int]]] = []
    bid: int = 0
    turn: int = 0
    shown: list[list[int]] = []

    def setup(self, ref):
        self.roll([3] * self.seats, ref)

    def roll(self, counts, ref):
        self.dice = [ref.roll(count) for count in counts]

    def active(self):
        return [self.turn]

    def moves(self, seat):
        return [*range(self.bid + 1, 5), *["liar"] * bool(self.bid)]

    def play(self, seat, move, ref):
        self.turn = (seat + 1) % self.seats
        if move != "liar":
            self.bid = move
            return
        is_true = sum(hand.count(6) for hand in self.dice) >= self.bid
        loser = seat if is_true else (seat - 1) % self.seats
        ref.announce({"dice": self.dice, "loser": loser})
        self.shown, self.bid = self.dice, 0
        self.roll([len(hand) - (i == loser) for i, hand in enumerate(self.dice)], ref)
        if not self.dice[loser]:
            self.declare_places([1 + (i == loser) for i in range(self.seats)])

    def view(self, seat):
        dice = None if seat is None else self.dice[seat]
        counts = [len(hand) for hand in self.dice]
        return {"dice": dice, "counts": counts, "bid": self.bid, "shown": self.shown}


class Auction(Game[int]):
    """Sealed bids, paid when all are in."""

    seat_counts = (3, 2)

    bids: Private[list[int | None]] = []
    coins: list[int] = []
    lots: list[int] = []

    def setup(self, ref):
        self.bids, self.coins = [None] * self.seats, [9] * self.seats

    def active(self):
        return [seat for seat, bid in enumerate(self.bids) if bid is None]

    def moves(self, seat):
        return list(range(min(self.coins[seat], 4) + 1))

    def play(self, seat, move, ref):
        self.bids[seat] = move
        if None not in self.bids:
            ref.announce({"bids": self.bids})
            self.coins = [coins - bid for coins, bid in zip(self.coins, self.bids, strict=True)]
            self.lots.append(self.bids.index(max(self.bids)))
            self.bids = [None] * self.seats
        if len(self.lots) == 3:
            self.declare_winner(max(self.lots, key=self.lots.count))

    def view(self, seat):
        bid = None if seat is None else self.bids[seat]
        return {"bid": bid, "waiting": self.active(), "coins": self.coins, "lots": self.lots}

    @classmethod
    def imagine(cls, view, seat, ref):
        seats = range(len(view["coins"]))
        bids = [None if other in view["waiting"] else ref.below(3) for other in seats]
        return cls(seats=len(seats), bids=bids, coins=view["coins"], lots=view["lots"])


class Signals(Game[str]):
    """Partners see each other's signals."""

    seat_counts = (4,)

    signals: TeamPrivate[dict[int, str]] = {}

    def teams(self):
        return [0, 1, 0, 1]

    def active(self):
        return [len(self.signals)]

    def moves(self, seat):
        return ["nod", "wink", "cough"]

    def play(self, seat, move, ref):
        self.signals[seat] = move
        ref.whisper((seat + 2) % 4, {"signal": move})
        if seat == 3:
            self.declare_winner(0 if self.signals[0] == self.signals[2] else 1)

    def view(self, seat):
        return {s: it for s, it in self.signals.items() if seat is not None and s % 2 == seat % 2}


class Piece(Struct):
    owner: int
    rank: Private[int]
    fought: bool = False


class Duel(Game[tuple[int, int]]):
    """A piece's rank is known to its owner, and to all once it has fought."""

    pieces: list[Piece] = []
    turn: int = 0

    def setup(self, ref):
        self.pieces = [Piece(i % 2, 1 + ref.below(9)) for i in range(8)]

    def active(self):
        return [self.turn]

    def moves(self, seat):
        owners = list(enumerate(piece.owner for piece in self.pieces))
        return [(a, b) for a, one in owners for b, other in owners if one == seat != other]

    def play(self, seat, move, ref):
        fighters = [self.pieces[place] for place in move]
        for piece in fighters:
            piece.fought = True
        ref.announce({"ranks": [piece.rank for piece in fighters]})
        del self.pieces[move[fighters[0].rank >= fighters[1].rank]]
        self.turn = 1 - seat
        if len({piece.owner for piece in self.pieces}) == 1:
            self.declare_winner(self.pieces[0].owner)

    def may_know(self, seat):
        return [piece.rank for piece in self.pieces if piece.fought]

    def view(self, seat):
        return [(p.owner, p.rank if p.fought or p.owner == seat else None) for p in self.pieces]


class Codebreaker(Game[tuple[int, int, int]]):
    """Clues are worked out from the secret, and there is no limit on guesses."""

    seat_counts = (1,)

    code: Secret[list[int]] = []
    clues: list[int] = []

    def setup(self, ref):
        self.code = ref.roll(3, 3)

    def active(self):
        return [0]

    def moves(self, seat):
        return [(a, b, c) for a in (1, 2, 3) for b in (1, 2, 3) for c in (1, 2, 3)]

    def play(self, seat, move, ref):
        self.clues.append(sum(a == b for a, b in zip(move, self.code, strict=True)))
        ref.announce({"right": self.clues[-1]})
        if self.clues[-1] == 3:
            self.declare_winner(0)

    def view(self, seat):
        return self.code if self.outcome else self.clues


class Spelling(Game[str]):
    """Typed letters, of which `moves` is a sample, are copied out of the secret word."""

    seat_counts = (1, 2)
    lists_all_moves = False

    word: Secret[str] = ""
    pattern: str = ""
    tried: str = ""

    def setup(self, ref):
        self.word = ref.choice(["otter", "heron", "newt", "stoat", "tern"])
        self.pattern = "_" * len(self.word)

    def active(self):
        return [len(self.tried) % self.seats]

    def moves(self, seat):
        return [letter for letter in "etaonrshw" if letter not in self.tried]

    def check(self, seat, move):
        if len(move) != 1 or move in self.tried:
            raise IllegalMove("Give one new letter.")

    def play(self, seat, move, ref):
        self.tried += move
        self.pattern = "".join(c if c in self.tried else "_" for c in self.word)
        ref.announce({"letter": move, "hit": move in self.word})
        if self.pattern == self.word:
            self.declare_winner(seat)

    def view(self, seat):
        return {"pattern": self.pattern, "tried": self.tried}


class Card(NamedTuple):
    rank: int
    suit: str


class Snap(Game[Literal["turn"]]):
    """Both top cards are shown in an event alone, and go straight under the winner's pile."""

    piles: Secret[list[list[Card]]] = []
    turns: int = 0

    def setup(self, ref):
        deck = [Card(rank, suit) for rank in range(5) for suit in "CD"]
        ref.shuffle(deck)
        self.piles = [deck[:5], deck[5:]]

    def active(self):
        return [self.turns % 2]

    def moves(self, seat):
        return ["turn"]

    def play(self, seat, move, ref):
        cards = [pile.pop(0) for pile in self.piles]
        ref.announce({"cards": cards})
        winner = cards.index(max(cards))
        self.piles[winner] += cards
        self.turns += 1
        if not all(self.piles) or self.turns == 20:
            self.declare_winner(winner)

    def view(self, seat):
        return [len(pile) for pile in self.piles]


class Role(Enum):
    WOLF = "wolf"
    SEER = "seer"
    SHEEP = "sheep"


@dataclass
class Villager:
    role: Private[Role]
    choice: Private[int | None] = None
    seen: Private[Role | None] = None


class Village(Game[int]):
    """All point at once by night. The wolf's choice is eaten, and the seer's is seen."""

    seat_counts = (4, 5)

    people: list[Villager] = []

    def setup(self, ref):
        roles = [Role.WOLF, Role.SEER, *[Role.SHEEP] * (self.seats - 2)]
        ref.shuffle(roles)
        self.people = [Villager(role) for role in roles]
        for seat, role in enumerate(roles):
            ref.whisper(seat, {"role": role})

    def active(self):
        return [s for s, p in enumerate(self.people) if p.choice is None and s not in self.out]

    def moves(self, seat):
        return [other for other in range(self.seats) if other not in (seat, *self.out)]

    def play(self, seat, move, ref):
        self.people[seat].choice = move
        if self.people[seat].role is Role.SEER:
            self.people[seat].seen = self.people[move].role
            ref.whisper(seat, {"saw": self.people[move].role})
        if self.active():
            return
        wolf = [person.role for person in self.people].index(Role.WOLF)
        self.eliminate(eaten := self.people[wolf].choice)
        ref.announce({"eaten": eaten, "role": self.people[eaten].role})
        for person in self.people:
            person.choice = None
        if len(self.out) == self.seats - 2:
            self.declare_winner(wolf)

    def may_know(self, seat):
        return [self.people[dead].role for dead in self.out]

    def view(self, seat):
        return {"me": None if seat is None else self.people[seat], "dead": self.may_know(seat)}


class Purses(Game[int]):
    """Public rolls and public choices add to a purse that is kept behind a screen."""

    purses: Private[list[int]] = field(default_factory=lambda: [0, 0])
    turns: int = 0

    def active(self):
        return [self.turns % 2]

    def moves(self, seat):
        return [0, 1, 2, 3]

    def play(self, seat, move, ref):
        gain = move or ref.roll(1)[0]
        ref.announce({"gained": gain})
        self.purses[seat] += gain
        self.turns += 1
        if self.turns == 6:
            self.declare_winner(self.purses.index(max(self.purses)))

    def view(self, seat):
        return None if seat is None else self.purses[seat]


class Towers(OpenGame[tuple[int, int]]):
    """Random play never moves nine discs, and nothing limits the moves."""

    seat_counts = (1,)

    pegs: list[list[int]] = field(default_factory=lambda: [list(range(9, 0, -1)), [], []])
    moved: int = 0

    def moves(self, seat):
        tops = list(enumerate(peg[-1] if peg else 99 for peg in self.pegs))
        return [(a, b) for a, one in tops for b, other in tops if one < other]

    def play(self, seat, move, ref):
        self.pegs[move[1]].append(self.pegs[move[0]].pop())
        self.moved += 1
        if len(self.pegs[2]) == 9:
            self.declare_winner(0)


class Lock(OpenGame[int]):
    """Few states, but one slip starts it again."""

    seat_counts = (1,)

    right: int = 0
    presses: int = 0

    def moves(self, seat):
        return [0, 1, 2, 3]

    def play(self, seat, move, ref):
        self.presses += 1
        self.right = self.right + 1 if move == self.right % 4 else 0
        if self.right == 20:
            self.declare_winner(0)


class Relay(OpenGame[str]):
    """The clients hold the rules, so these never end it."""

    refereed = False

    def moves(self, seat):
        return ["go"]

    def play(self, seat, move, ref):
        self.to_move = 1 - seat


SQUARES = {}


@cache
def steps_from(left):
    return tuple(count for count in (1, 2, 3) if count <= left)


class Thrifty(Nim):
    """Caches, a generator seeded by the referee, prints and try-and-undo are all harmless."""

    def moves(self, seat):
        self.left += 1
        self.left -= 1
        return list({*steps_from(self.left)})

    def play(self, seat, move, ref):
        print("playing", move)
        noise = random.Random(ref.below(2**32)).randrange(9)
        ref.announce({"noise": SQUARES.setdefault(noise, noise**2)})
        super().play(seat, move, ref)


class Throws(Game[Literal["rock", "paper", "scissors"]]):
    """An empty word stands for no choice yet, and all may know who has chosen."""

    throws: Private[list[str]] = field(default_factory=lambda: ["", ""])
    rounds: int = 0

    def active(self):
        return [seat for seat, throw in enumerate(self.throws) if not throw]

    def moves(self, seat):
        return ["rock", "paper", "scissors"]

    def play(self, seat, move, ref):
        self.throws[seat] = move
        if all(self.throws):
            ref.announce(self.throws)
            self.throws, self.rounds = ["", ""], self.rounds + 1
        if self.rounds == 3:
            self.declare_draw()

    def view(self, seat):
        return [throw if other == seat else bool(throw) for other, throw in enumerate(self.throws)]


class Asking(Tricks):
    """A card that is asked for aloud goes from one hidden hand to another."""

    seat_counts = (2,)

    def moves(self, seat):
        return [card for card in range(10, 28) if card not in self.hands[seat]]

    def active(self):
        return [len(self.notes) % 2]

    def play(self, seat, move, ref):
        if found := move in self.hands[1 - seat]:
            self.hands[1 - seat].remove(move)
            self.hands[seat].append(move)
        ref.announce({"asked": move, "found": found})
        self.notes.append(f"Seat {seat} asked for the {move}.")
        if len(self.notes) == 12:
            self.declare_draw()


class Upstream(OpenGame[int]):
    """Random play drifts ever further from the end, but a player need not."""

    seat_counts = (1,)

    mile: int = 50

    def moves(self, seat):
        return [-1, 2, 3]

    def play(self, seat, move, ref):
        self.mile += move
        if self.mile == 0:
            self.declare_winner(0)
