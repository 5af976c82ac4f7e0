"""Games with timers, deadlines, undos, channels, names and chairs, and no fault."""

from typing import Literal

from turnhall import DropIn, Game, OpenGame, Private, Secret


class Blitz(OpenGame[int]):
    """Take stones before your deadline. A breather follows each round, and a bell ends it all."""

    stones: int = 30
    is_resting: bool = False

    def setup(self, ref):
        ref.after(100 / 3, self.ring, label="Bell")
        self.ask(ref)

    def active(self):
        return [] if self.is_resting else [self.to_move]

    def moves(self, seat):
        return [1, 2]

    def play(self, seat, move, ref):
        self.stones -= move
        self.to_move = 1 - seat
        if self.stones <= 0:
            self.declare_winner(seat)
        elif seat == 1:
            self.is_resting = True
            ref.after(1, self.sweep)
            ref.after(1, self.resume)
        else:
            self.ask(ref)

    def ask(self, ref):
        ref.deadline(self.to_move, 10)

    def sweep(self, ref):
        assert self.is_resting

    def resume(self, ref):
        self.is_resting = False
        self.ask(ref)

    def ring(self, ref):
        self.declare_draw()

    def time_out(self, seat, ref):
        self.play(seat, 1, ref)


class Stalemate(OpenGame[int]):
    """No move changes anything. Only slow play ends it, as each move puts off the sooner timer."""

    def setup(self, ref):
        ref.after(10**6, self.end)
        ref.after(1, self.cough)

    def moves(self, seat):
        return [0]

    def play(self, seat, move, ref):
        pass

    def cough(self, ref):
        ref.after(1, self.cough)

    def end(self, ref):
        self.declare_draw()


class Rummy(Game[Literal["draw", "turn", "lay", "done"]]):
    """Drawing a card is for good. Turning your hand round, or laying a card down, can be undone."""

    to_move: int = 0
    pack: Secret[list[int]] = []
    hands: Private[list[list[int]]] = []
    laid: list[int] = []

    def setup(self, ref):
        self.pack = list(range(20))
        ref.shuffle(self.pack)
        self.hands = [[self.pack.pop() for _ in range(3)] for _ in range(self.seats)]

    def active(self):
        return [self.to_move]

    def moves(self, seat):
        return ["draw", "done", *(["turn", "lay"] if self.hands[seat] else [])]

    def play(self, seat, move, ref):
        hand = self.hands[seat]
        if move == "draw":
            self.draw(seat, ref)
        elif move == "done":
            self.to_move = 1 - seat
        else:
            ref.undoable()
            (self.laid if move == "lay" else hand).append(hand.pop(0))
        if not self.pack:
            self.declare_scores([len(hand) for hand in self.hands])

    def draw(self, seat, ref):
        self.hands[seat].append(self.pack.pop())

    def view(self, seat):
        return {"hand": None if seat is None else self.hands[seat], "laid": self.laid}


class DrawsByChance(Rummy):
    """`undoable` has no effect here."""

    def draw(self, seat, ref):
        ref.undoable()
        self.hands[seat].append(self.pack.pop(ref.below(len(self.pack))))


class BurnsACard(Rummy):
    """Nobody sees the card, so its undo is harmless."""

    burnt: Secret[list[int]] = []

    def draw(self, seat, ref):
        ref.undoable()
        self.burnt.append(self.pack.pop())


class ShowsTheTopCard(Rummy):
    """Everyone has seen the top card, and may take it. The next is turned up after their turn."""

    is_up: bool = True

    def play(self, seat, move, ref):
        super().play(seat, move, ref)
        self.is_up |= move == "done"

    def moves(self, seat):
        return super().moves(seat)[not self.is_up :]

    def draw(self, seat, ref):
        ref.undoable()
        super().draw(seat, ref)
        self.is_up = False

    def may_know(self, seat):
        return self.pack[-1:] if self.is_up else []

    def view(self, seat):
        return super().view(seat) | {"top": self.may_know(seat)}


class Coven(Game[Literal["sleep", "snore"]]):
    """Each night everyone has the same deadline. The witch mutters, and has a secret timer."""

    seat_counts = (4,)

    roles: Private[list[str]] = []
    awake: list[int] = []
    nights: int = 0

    def setup(self, ref):
        self.roles = ["witch", "seer", "cook", "smith"]
        ref.shuffle(self.roles)
        ref.channel("muttering", [self.witch])
        ref.after(1, self.dusk)

    @property
    def witch(self):
        return self.roles.index("witch")

    def dusk(self, ref):
        self.awake = list(range(self.seats))
        ref.after(3 + self.witch, self.whisper, self.witch)
        self.begin_night(ref)

    def begin_night(self, ref):
        for seat in self.awake:
            ref.deadline(seat, 20)

    def whisper(self, witch, ref):
        ref.whisper(witch, "brew")

    def active(self):
        return self.awake

    def moves(self, seat):
        return ["sleep", "snore"]

    def play(self, seat, move, ref):
        self.awake.remove(seat)
        ref.name_seat(seat, "Asleep")
        if not self.awake:
            self.nights += 1
            ref.after(5, self.dusk, label="Day")
        if self.nights == 4:
            self.declare_winner(self.witch)

    def time_out(self, seat, ref):
        self.play(seat, "sleep", ref)

    def view(self, seat):
        return {"role": None if seat is None else self.roles[seat], "awake": self.awake}


class Saloon(Game[Literal["swap", "pass"]], DropIn):
    """It never ends. Each player holds a card, which is shuffled back when they go."""

    seat_counts = (4,)

    pack: Secret[list[int]] = []
    cards: Private[dict[int, int]] = {}
    seated: list[int] = []

    def setup(self, ref):
        self.pack = list(range(10))
        ref.shuffle(self.pack)

    def join(self, seat, ref):
        self.seated.append(seat)
        self.cards[seat] = self.pack.pop()

    def leave(self, seat, ref):
        self.seated.remove(seat)
        self.pack.append(self.cards.pop(seat))
        ref.shuffle(self.pack)

    def active(self):
        return self.seated[:1] if len(self.seated) > 1 else []

    def moves(self, seat):
        return ["swap", "pass"]

    def play(self, seat, move, ref):
        if move == "swap":
            self.pack.insert(0, self.cards[seat])
            self.cards[seat] = self.pack.pop()
        self.seated.append(self.seated.pop(0))
        ref.deadline(self.seated[0], 30)

    def time_out(self, seat, ref):
        ref.forfeit(seat)

    def view(self, seat):
        return {"card": self.cards.get(seat), "seated": self.seated}


class ShufflesAtTheDoor(Saloon):
    """The leaver's card lies at the chair until a newcomer shuffles it back."""

    def join(self, seat, ref):
        if seat in self.cards:
            self.pack.append(self.cards.pop(seat))
            ref.shuffle(self.pack)
        super().join(seat, ref)

    def leave(self, seat, ref):
        self.seated.remove(seat)
