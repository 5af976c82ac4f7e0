from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct, field

from turnhall import Game, Referee, Seat, Secret

Move: TypeAlias = Literal["turn"]
# A rank and a suit: "TH" is the ten of hearts.
Card: TypeAlias = str

RANKS = "23456789TJQKA"
DECK = tuple(rank + suit for suit in "CDHS" for rank in RANKS)
FACE_DOWN_IN_A_WAR = 3


class Options(Struct, frozen=True):
    tricks: Annotated[
        int,
        Meta(
            ge=0,
            le=1000,
            title="Tricks",
            description="Most cards wins after this many. With 0, play until one player has all.",
        ),
    ] = 50


class Battle(Struct):
    """What one player lays with one move. Only the first battle of a trick has no stake."""

    stake: Secret[list[Card]]
    card: Card


class Trick(Struct):
    """The cards laid in a trick, by seat, with None for one that is face down."""

    leader: Seat
    cards: list[list[Card | None]]
    winner: Seat | None = None


class View(Struct):
    piles: list[int]
    trick: Trick
    last_trick: Trick | None
    tricks_played: int


class War(Game[Move]):
    """Turn the higher card and take both.

    Each player gets half the deck, face down, and nobody may look. One player turns their top
    card and the other answers. The higher card takes the trick, aces high, and its owner leads
    the next. Won cards are shuffled and go under the winner's pile.

    Equal cards mean war: each player lays three cards face down and turns another, and the higher
    takes everything. If you are short of cards, you lay fewer and turn your last. If you have
    none to turn you lose, and if neither player has one the match is drawn.

    Take every card to win, or hold the most when the agreed number of tricks is up.
    """

    options: Options = Options()
    # By seat, with the top card first.
    piles: Secret[list[list[Card]]] = []
    middle: list[list[Battle]] = field(default_factory=lambda: [[], []])
    leader: Seat = 0
    last_trick: Trick | None = None
    tricks_played: int = 0

    def setup(self, ref: Referee) -> None:
        deck = list(DECK)
        ref.shuffle(deck)
        self.piles = [deck[0::2], deck[1::2]]

    def active(self) -> list[Seat]:
        has_led = len(self.middle[0]) != len(self.middle[1])
        return [1 - self.leader if has_led else self.leader]

    def moves(self, seat: Seat) -> list[Move]:
        return ["turn"]

    def play(self, seat: Seat, move: Move, ref: Referee) -> None:
        pile, at_war = self.piles[seat], bool(self.middle[seat])
        face_down = min(FACE_DOWN_IN_A_WAR, len(pile) - 1) if at_war else 0
        stake = [pile.pop(0) for _ in range(face_down)]
        card = pile.pop(0)
        self.middle[seat].append(Battle(stake, card))
        ref.announce({"type": "turned", "seat": seat, "card": card, "face_down": face_down})
        if seat != self.leader:
            self.compare(ref)

    def compare(self, ref: Referee) -> None:
        ranks = [RANKS.index(battles[-1].card[0]) for battles in self.middle]
        if ranks[0] != ranks[1]:
            self.take_trick(ranks.index(max(ranks)), ref)
        elif all(self.piles):
            ref.announce({"type": "war"})
        elif any(self.piles):
            self.take_trick(0 if self.piles[0] else 1, ref)
        else:
            self.declare_draw(reason="both out of cards")

    def take_trick(self, winner: Seat, ref: Referee) -> None:
        battles = self.middle[0] + self.middle[1]
        won = [card for battle in battles for card in (*battle.stake, battle.card)]
        # Picked up in a fixed order, the same cards could come round for ever.
        ref.shuffle(won)
        self.piles[winner] += won
        self.last_trick = self.trick(winner)
        self.middle, self.leader = [[], []], winner
        self.tricks_played += 1
        ref.announce({"type": "took", "seat": winner, "count": len(won)})

        held = [len(pile) for pile in self.piles]
        if not all(held):
            self.declare_winner(winner, reason="all the cards", scores=held)
        elif self.tricks_played == self.options.tricks:
            if held[0] == held[1]:
                self.declare_draw(reason="equal cards", scores=held)
            else:
                self.declare_winner(held.index(max(held)), reason="most cards", scores=held)

    def view(self, seat: Seat | None) -> View:
        piles = [len(pile) for pile in self.piles]
        return View(piles, self.trick(), self.last_trick, self.tricks_played)

    def trick(self, winner: Seat | None = None) -> Trick:
        cards = [
            [card for battle in battles for card in (*[None] * len(battle.stake), battle.card)]
            for battles in self.middle
        ]
        return Trick(self.leader, cards, winner)
