from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, TypeAlias

from msgspec import Meta, Struct, field

from turnhall import Game, IllegalMove, Private, Referee, Seat, Secret
from turnhall.games.risk import cards, opening, turn
from turnhall.games.risk.cards import Card
from turnhall.games.risk.maps import read_map
from turnhall.games.risk.moves import Move
from turnhall.games.risk.turn import Turn
from turnhall.games.risk.world import Map

Phase: TypeAlias = (
    opening.Claiming
    | opening.Garrisoning
    | turn.Trading
    | turn.Rewarding
    | turn.Reinforcing
    | turn.Deploying
    | turn.Attacking
    | turn.Battling
    | turn.Defending
    | turn.Occupying
    | turn.Fortifying
    | turn.Routing
    | turn.Marching
    | turn.Over
)


class Options(Struct, frozen=True):
    territories: Annotated[
        Literal["deal", "claim"],
        Meta(title="Territories", description="Dealt at random, or claimed in turn."),
    ] = "deal"
    armies: Annotated[
        Literal["automatic", "by hand"],
        Meta(title="Starting armies", description="Spread at random, or placed one by one."),
    ] = "automatic"
    defence: Annotated[
        Literal["automatic", "ask"],
        Meta(title="Defender's dice", description="As many as allowed, or the defender's choice."),
    ] = "automatic"
    fortify: Annotated[
        Literal["connected", "adjacent"],
        Meta(title="Fortify", description="Along any chain of your territories, or next door."),
    ] = "connected"
    rounds: Annotated[
        int,
        Meta(ge=1, le=200, title="Round limit", description="Then most territories wins."),
    ] = 50


class View(Struct):
    """The table as one seat sees it. Of other hands it has only the sizes."""

    phase: Phase
    turn: Turn
    round: int
    owners: list[int | None]
    armies: list[int]
    unplaced: list[int]
    incomes: list[int]
    cards: list[int]
    hand: list[Card]
    set_value: int
    out: list[Seat]


class Risk(Game[Move]):
    """Conquer the world with armies, dice and cards.

    Each turn has three parts. First reinforce: you get an army for every three territories that
    you hold, never fewer than three, and a bonus for each whole continent.

    Then attack your neighbours as often as you like. You roll up to three dice against the
    defender's two. The highest of each are compared, then the next highest, and the lower die of
    each pair loses an army. The defender wins ties. Empty a territory and you move in.

    Last, you may fortify: one move of armies between territories of your own.

    A turn with a conquest earns a card. Trade three of a kind, or one of each, for more armies.
    Each set is worth more than the last, and with five cards you must trade. Knock a player out
    and their cards are yours. The last player left wins. In a game of two, a neutral army holds a
    third of the map and only defends.
    """

    title = "Marchlands"
    seat_counts = range(2, 7)
    world: ClassVar[Map] = read_map(Path(__file__).parent / "assets/map.json")

    options: Options = Options()
    phase: Phase = field(default_factory=opening.Claiming)
    turn: Turn = field(default_factory=Turn)
    round: int = 1
    # By territory.
    owners: list[int | None] = []
    armies: list[int] = []
    # By owner: the starting armies that are not yet on the map.
    unplaced: list[int] = []
    hands: Private[list[list[Card]]] = []
    deck: Secret[list[Card]] = []
    discards: list[Card] = []
    sets_traded: int = 0

    def setup(self, ref: Referee) -> None:
        self.hands = [[] for _ in range(self.seats)]
        self.deck = cards.new_deck(len(self.world.territories))
        ref.shuffle(self.deck)
        self.phase = opening.begin_match(self, ref)

    def active(self) -> list[Seat]:
        return [self.phase.defender if isinstance(self.phase, turn.Defending) else self.turn.seat]

    def moves(self, seat: Seat) -> Sequence[Move]:
        return self.phase.moves(self)

    def check(self, seat: Seat, move: Move) -> None:
        if move not in self.moves(seat):
            raise IllegalMove(self.phase.rule)

    def play(self, seat: Seat, move: Any, ref: Referee) -> None:
        self.phase = self.phase.play(self, move, ref)

    def view(self, seat: Seat | None) -> View:
        return View(
            phase=self.phase,
            turn=self.turn,
            round=self.round,
            owners=self.owners,
            armies=self.armies,
            unplaced=self.unplaced,
            incomes=self.incomes(),
            cards=[len(hand) for hand in self.hands],
            hand=[] if seat is None else self.hands[seat],
            set_value=self.set_value,
            out=self.out,
        )

    # The map.

    def owner(self, territory: int) -> int:
        """Who holds a territory, once all are claimed."""
        owner = self.owners[territory]
        assert owner is not None
        return owner

    def lands(self, owner: int | None) -> list[int]:
        return [territory for territory, holder in enumerate(self.owners) if holder == owner]

    def spare(self, territory: int) -> int:
        """The armies that may leave a territory: one always stays."""
        return self.armies[territory] - 1

    def friends(self, territory: int) -> list[int]:
        """The neighbours that have the same owner."""
        owner = self.owners[territory]
        return [other for other in self.world.neighbours[territory] if self.owners[other] == owner]

    def region(self, territory: int) -> list[int]:
        """The other territories that a chain of its owner's joins to this one."""
        reached, edge = {territory}, [territory]
        while edge:
            fresh = set(self.friends(edge.pop())) - reached
            reached |= fresh
            edge += fresh
        return sorted(reached - {territory})

    def incomes(self) -> list[int]:
        """The armies that each seat would get if its turn began now."""
        held = [self.owners.count(seat) for seat in range(self.seats)]
        incomes = [max(3, territories // 3) if territories else 0 for territories in held]
        for continent, members in zip(self.world.continents, self.world.members, strict=True):
            owner, *rivals = {self.owners[territory] for territory in members}
            if not rivals and owner is not None and owner < self.seats:
                incomes[owner] += continent.bonus
        return incomes

    def declare_by_size(self) -> None:
        """End the match: those still in it place by territories, then by armies."""
        lands = [self.lands(seat) for seat in range(self.seats)]
        fell = {seat: order for order, seat in enumerate(self.out)}
        sizes = [
            (len(held), sum(self.armies[territory] for territory in held), fell.get(seat, 0))
            for seat, held in enumerate(lands)
        ]
        places = [1 + sum(other > size for other in sizes) for size in sizes]
        self.declare_places(places, reason="round limit", scores=[len(held) for held in lands])

    # The cards.

    @property
    def hand(self) -> list[Card]:
        """The cards of the player whose turn it is."""
        return self.hands[self.turn.seat]

    @property
    def set_value(self) -> int:
        return cards.set_value(self.sets_traded)

    def draw(self, ref: Referee) -> Card:
        if not self.deck:
            self.deck, self.discards = self.discards, []
            ref.shuffle(self.deck)
        return self.deck.pop()
