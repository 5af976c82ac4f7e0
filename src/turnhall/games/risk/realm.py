"""The state that the phases read and change: the map, the armies and the cards."""

from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal

from msgspec import UNSET, Meta, Struct, UnsetType, field

from turnhall import Game, Private, Referee, Seat, Secret
from turnhall.games.risk import cards
from turnhall.games.risk.cards import Card
from turnhall.games.risk.maps import read_map
from turnhall.games.risk.moves import Move
from turnhall.games.risk.world import Map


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
    # UNSET is not stored, so matches from before this option still have the same hashes.
    turn_seconds: Annotated[
        Annotated[int, Meta(ge=15, le=3600)] | UnsetType | None,
        Meta(
            title="Turn timer, in seconds",
            description="Then the turn is finished for you. Leave it empty for no limit.",
            extra_json_schema={"live_default": 180},
        ),
    ] = UNSET


class Turn(Struct):
    seat: Seat = 0
    reserve: int = 0
    may_trade: bool = True
    had_bonus: bool = False
    conquered: bool = False


class Realm(Game[Move]):
    world: ClassVar[Map] = read_map(Path(__file__).parent / "assets/map.json")

    options: Options = Options()
    # The rules give this its type. It is declared here to keep its place in the stored state.
    phase: Any = None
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
