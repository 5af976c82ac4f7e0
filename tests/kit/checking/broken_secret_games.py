"""Games that each copy a secret, tell a typed one or show too much of a bag, on the marked line."""

from collections import Counter

from msgspec import Struct, field

from tests.kit.checking.sound_games import Tricks
from tests.kit.checking.sound_secret_games import (
    ANIMALS,
    Bag,
    BagAndHands,
    BagOfCounts,
    Cups,
    Quiz,
    Treasure,
    Turns,
)
from turnhall import IllegalMove, Private

WORDS = "none", "one", "two", "three", "four", "five", "six"


class CopiesTheCups(Cups):
    def act(self, seat, move, ref):
        self.slate = [list(cup) for cup in self.cups]  # leak


class CopiesOnceSorted(Cups):
    def act(self, seat, move, ref):
        if self.turns == 3:
            self.slate = [sorted(self.cups[0] + self.cups[1])]  # leak


class CopiesOnceCounted(Cups):
    def act(self, seat, move, ref):
        if self.turns == 2:
            self.slate = [[self.cups[seat].count(face) for face in range(1, 7)]]  # leak


class CopiesToACounter(Cups):
    def act(self, seat, move, ref):
        self.slate = [dict(Counter(self.cups[1]))]  # leak


class CopiesOneDieAfterOneMove(Cups):
    def act(self, seat, move, ref):
        if move == 1:
            self.slate.append(self.cups[seat][-1])  # leak


class CopiesInWords(Cups):
    def act(self, seat, move, ref):
        self.slate.append(f"{move} with {' '.join(WORDS[d] for d in self.cups[seat])}")  # leak


class CountsTheSixes(Cups):
    def act(self, seat, move, ref):
        self.slate = [cup.count(6) for cup in self.cups]  # leak


class CopiesOnATimer(Cups):
    def act(self, seat, move, ref):
        ref.after(0, self.note, seat)

    def note(self, seat, ref):
        self.slate = [list(self.cups[seat])]  # leak


class CopiesTheDealInWords(Cups):
    def setup(self, ref):
        super().setup(ref)
        self.slate = [WORDS[die] for die in self.cups[1]]  # leak


class CopiesForTheRival(Cups):
    notes: list[list[int]] = field(default_factory=lambda: [[], []])

    def act(self, seat, move, ref):
        self.notes[1 - seat] = list(self.cups[seat])  # leak

    def view(self, seat):
        return seat is not None and self.notes[seat]


class CopiesNowAndShowsLater(Cups):
    backup: list[int] = []

    def act(self, seat, move, ref):
        if self.turns == 1:
            self.backup = list(self.cups[0])  # leak

    def view(self, seat):
        return self.turns > 3 and self.backup


class CopiesWhatIsLeftInHand(Tricks):
    def drew(self, seat, card, ref):
        self.notes = [str(other) for other in sorted(self.hands[seat]) if other != card]  # leak


class CopiesTheNextCard(Tricks):
    def drew(self, seat, card, ref):
        self.notes = [f"Next: {card}" for card in self.deck[-1:]]  # leak


class CopiesWhileShuffling(Tricks):
    def drew(self, seat, card, ref):
        ref.shuffle(self.deck)
        self.notes = [str(self.hands[seat][0])]  # leak


class Player(Struct):
    pet: Private[str]
    badge: str = ""


class CopiesInsideARecord(Turns):
    players: list[Player] = []

    def setup(self, ref):
        self.players = [Player(ref.choice(ANIMALS[:2])) for _ in range(2)]

    def act(self, seat, move, ref):
        if self.turns == 4:
            self.players[seat].badge = self.players[seat].pet.title()  # leak

    def view(self, seat):
        return [player.badge for player in self.players]


class CopiesBesideAClue(Treasure):
    note: str = ""

    def act(self, seat, move, ref):
        super().act(seat, move, ref)
        self.note = f"at {self.place}"  # leak

    def view(self, seat):
        return self.distances, self.note


class WhispersBesideAClue(Cups):
    def act(self, seat, move, ref):
        self.slate.append(int(self.cups[seat][move] > 3))
        ref.whisper(1 - seat, self.cups[seat])  # leak


class AnnouncesAnAnswer(Quiz):
    def tell(self, seat, move, ref):
        ref.announce({"seat": seat, "text": move})  # leak


class WhispersAnInitial(Quiz):
    def tell(self, seat, move, ref):
        ref.whisper(1 - seat, f"It starts with {move[0]}")  # leak


class LogsAnAnswer(Quiz):
    def tell(self, seat, move, ref):
        self.log.append(f"Seat {seat}: {move}")  # leak


class LogsAnAnswerSpeltOut(Quiz):
    def tell(self, seat, move, ref):
        self.log = list(move)  # leak


class AnnouncesAnAnswerOnATimer(Quiz):
    def tell(self, seat, move, ref):
        ref.after(0, self.read_out, seat)

    def read_out(self, seat, ref):
        ref.announce(self.answers[seat])  # leak


class ShowsAnAnswer(Quiz):
    def view(self, seat):
        return self.answers  # leak


class AnnouncesAWordFromAList(Quiz):
    words = frozenset(ANIMALS)

    def check(self, seat, move):
        if move not in self.words:
            raise IllegalMove("Name an animal.")

    def tell(self, seat, move, ref):
        ref.announce(move)  # leak


class ShowsTheBagInOrder(Bag):
    def view(self, seat):
        return list(dict.fromkeys(self.bag))  # leak


class BagTellsTheHands(BagAndHands):
    def view(self, seat):
        return Counter(self.bag)  # leak


class BagTellsTheHandsDealt(BagAndHands):
    def setup(self, ref):
        super().setup(ref)
        self.hands = [[self.bag.pop()], [self.bag.pop()]]

    def act(self, seat, move, ref):
        if not self.turns:
            self.laid.append(self.bag.pop())

    def view(self, seat):
        return sorted(self.bag)  # leak


class CountsTellTheHands(BagOfCounts):
    hands: Private[dict[int, str]] = {}

    def act(self, seat, move, ref):
        self.hands[seat] = self.draw(ref)

    def view(self, seat):
        return self.bag  # leak


class ShowsABagOfChance(Bag):
    def setup(self, ref):
        self.bag = [ref.choice(ANIMALS) for _ in range(20)]
        self.act(0, 0, ref)

    def view(self, seat):
        return sorted(self.bag)  # leak
