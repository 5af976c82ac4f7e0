"""How a bot reads the map: what is worth taking, by which road, and at what risk."""

from collections import Counter
from collections.abc import Collection, Iterator
from heapq import heapify, heappop, heappush
from math import erf, sqrt
from time import perf_counter

from msgspec import Struct

from turnhall import Seat
from turnhall.games.risk.moves import Attack
from turnhall.games.risk.rules import View
from turnhall.games.risk.world import Map


class Goal(Struct):
    targets: Collection[int]
    prize: float  # In armies.


class Campaign(Struct):
    """Attacks in order. Each starts from a base, or from the conquest of an earlier one."""

    attacks: list[Attack]
    # By base: the armies that it is expected to spend.
    needs: dict[int, float]


class Front:
    """The map as one seat sees it."""

    def __init__(self, world: Map, view: View, seat: Seat) -> None:
        self.world, self.view, self.seat = world, view, seat
        self.owners, self.armies, self.neighbours = view.owners, view.armies, world.neighbours
        self.lands = [t for t, owner in enumerate(view.owners) if owner == seat]
        self.borders = [t for t in self.lands if self.enemies(t)]
        self.rivals = [s for s in range(len(view.cards)) if s != seat and s not in view.out]

    def enemies(self, territory: int) -> list[int]:
        return [t for t in self.neighbours[territory] if self.owners[t] != self.seat]

    def threat(self, territory: int) -> int:
        """The largest army next door that could attack."""
        hostile = (t for t in self.neighbours[territory] if self.owners[t] in self.rivals)
        return max((self.armies[t] for t in hostile), default=0)

    def toll(self, territory: int) -> float:
        """What taking a territory costs on average: the losses, and the army left to hold it."""
        return 0.86 * self.armies[territory] + 0.55

    def gates(self, members: Collection[int]) -> list[int]:
        """The territories by which a continent can be entered."""
        return [t for t in members if any(other not in members for other in self.neighbours[t])]

    def appeal(self, continent: int) -> float:
        """How good a continent is to aim for: rich, easy to hold, and nearly ours."""
        members = self.world.members[continent]
        ours = sum(self.armies[t] + 1 for t in members if self.owners[t] == self.seat)
        theirs = sum(self.armies[t] + 1 for t in members if self.owners[t] != self.seat)
        worth = (self.world.continents[continent].bonus + 1) / (len(self.gates(members)) + 2)
        return worth * (ours + 1) / (ours + theirs + len(members))

    def continents_to_take(self) -> Iterator[Goal]:
        for continent, members in zip(self.world.continents, self.world.members, strict=True):
            if missing := [t for t in members if self.owners[t] != self.seat]:
                yield Goal(missing, continent.bonus * 8 / (1 + len(self.gates(members)) / 2))

    def continents_to_break(self) -> Iterator[Goal]:
        for continent, members in zip(self.world.continents, self.world.members, strict=True):
            owner, *others = {self.owners[t] for t in members}
            if owner in self.rivals and not others:
                prize = continent.bonus * 2.5 / len(self.rivals)
                yield from (Goal([gate], prize) for gate in self.gates(members))

    def players_to_finish(self) -> Iterator[Goal]:
        force = self.view.turn.reserve + sum(self.armies[t] for t in self.borders)
        for rival in self.rivals:
            lands = [t for t, owner in enumerate(self.owners) if owner == rival]
            cost, cards = sum(map(self.toll, lands)), self.view.cards[rival]
            if cost < force:
                # Six cards are traded at once, and pay for more of the same turn.
                cashed = 1.5 if cards + len(self.view.hand) > 5 else 1
                prize = 5 + cashed * cards * (self.view.set_value + 5) / 3
                yield Goal(lands, prize if len(self.rivals) > 1 else 3 * cost + prize)

    def plan(self, targets: Collection[int], deadline: float) -> Campaign | None:
        """A way to take all of these, in long chains that keep each army together."""
        left = set(targets)
        base_of = {t: t for t in self.borders}
        campaign = Campaign([], {})
        while left:
            if campaign.attacks and perf_counter() > deadline:
                return None
            cost = sum(map(self.toll, left))
            starts = {}
            for age, (held, base) in enumerate(base_of.items()):
                spare = self.armies[base] - 1 - campaign.needs.get(base, 0)
                # Prefer the strongest base, and then the newest conquest.
                starts[held] = -0.6 * min(max(spare, 0), cost + 3) - age / 1000
            road = self._road(starts, left)
            base = base_of[road[0].source]
            for attack in road:
                base_of[attack.target] = base
                campaign.needs[base] = campaign.needs.get(base, 0) + self.toll(attack.target)
                left.discard(attack.target)
            campaign.attacks += road
        return campaign

    def _road(self, starts: dict[int, float], goals: set[int]) -> list[Attack]:
        """The cheapest way through enemy land from any start to any goal."""
        queue = [(cost, start, start) for start, cost in starts.items()]
        heapify(queue)
        came_from: dict[int, int] = {}
        while True:
            cost, here, previous = heappop(queue)
            if here in came_from:
                continue
            came_from[here] = previous
            if here in goals:
                break
            for step in self.neighbours[here]:
                if step in goals:
                    # Dead ends first, or they would be left behind.
                    exits = len(goals.intersection(self.neighbours[step]))
                    heappush(queue, (cost + exits / 100_000, step, here))
                elif not (step in came_from or step in starts or self.owners[step] == self.seat):
                    heappush(queue, (cost + self.toll(step), step, here))
        road = []
        while here not in starts:
            road.append(Attack(came_from[here], here))
            here = came_from[here]
        return road[::-1]

    def supply(self, campaign: Campaign, reserve: int) -> Counter[int]:
        """Share new armies among a campaign's bases, each to where the odds are worst."""
        extra: Counter[int] = Counter()
        while reserve:
            weakest = min(campaign.needs, key=lambda base: self._margin(campaign, base, extra))
            armies = reserve if len(campaign.needs) == 1 else 1 + reserve // 8
            extra[weakest] += armies
            reserve -= armies
        return extra

    def chance(self, campaign: Campaign, reserve: int = 0) -> float:
        """Roughly how likely the whole campaign is to succeed."""
        extra, chance = self.supply(campaign, reserve), 1.0
        for base in campaign.needs:
            chance *= (1 + erf(self._margin(campaign, base, extra) / sqrt(2))) / 2
        return chance

    def _margin(self, campaign: Campaign, base: int, extra: Counter[int]) -> float:
        """By how many standard deviations a base's armies exceed its needs."""
        need, spare = campaign.needs[base], self.armies[base] - 1 + extra[base]
        return (spare + 0.2 - need) / (1.15 * sqrt(need)) if spare else -9.0
