"""Sea routes between zones: those that the user names, and those that join up the map."""

import math
import re
from collections.abc import Iterable

import numpy as np

from turnhall.games.risk.world import BadMap, Point, connected_parts
from turnhall.maps.grids import Pair, shores, spread, touching
from turnhall.maps.zones import Zones


def named_routes(texts: Iterable[str], count: int) -> set[Pair]:
    """The pairs in texts such as "3-7" or "3-7, 4-12"."""
    pairs = set()
    for text in filter(str.strip, ",".join(texts).split(",")):
        found = re.fullmatch(r"\D*(\d{1,4})\D+(\d{1,4})\s*", text)
        one, other = sorted(map(int, found.groups())) if found else (0, 0)
        if not 1 <= one < other <= count:
            raise BadMap(
                f"--route takes two different zones from 1 to {count}, as in 1-2; not {text!r}."
            )
        pairs.add((one, other))
    return pairs


def neighbours_of(pairs: Iterable[Pair], count: int) -> list[set[int]]:
    """Neighbours by index, which is one less than a zone's number."""
    neighbours: list[set[int]] = [set() for _ in range(count)]
    for one, other in pairs:
        neighbours[one - 1].add(other - 1)
        neighbours[other - 1].add(one - 1)
    return neighbours


class Coasts:
    def __init__(self, zones: Zones) -> None:
        self.zones = zones
        ys, xs = np.nonzero(shores(zones.grid))
        spots, owners = xs + 0.5 + 1j * (ys + 0.5), zones.grid[ys, xs]
        self.shores = {zone: spots[owners == zone] for zone in range(1, zones.count + 1)}

    def lines(self, pair: Pair) -> list[list[Point]]:
        """How to draw a route: straight, or off one side of the map and on at the other."""
        width = self.zones.grid.shape[1]
        west, east = sorted(pair, key=lambda zone: self.shores[zone].real.mean())
        start = self.shores[west][self.shores[west].real.argmin()]
        end = self.shores[east][self.shores[east].real.argmax()]
        straight = self.crossing(pair)
        if 2 * (start.real + width - end.real) > abs(straight[0][0] - straight[1][0]):
            return [straight]
        y = float(start.imag + end.imag) / 2
        return [
            [(float(start.real), float(start.imag)), (0, y)],
            [(width, y), (float(end.real), float(end.imag))],
        ]

    def crossing(self, pair: Pair) -> list[Point]:
        """The shortest line from one zone to the other, among a sample of their shores."""
        one, other = (self.shores[zone][:: len(self.shores[zone]) // 400 + 1] for zone in pair)
        lengths = np.abs(one[:, None] - other)
        shortest = np.argwhere(lengths <= lengths.min() + 0.1)
        start, end = shortest[len(shortest) // 2]  # The middle, if the shores run side by side.
        return [(float(spot.real), float(spot.imag)) for spot in (one[start], other[end])]

    def links(self, routes: set[Pair]) -> set[Pair]:
        """Choose the shortest sea routes that connect the map.

        Others that are nearly as short are added too, so that there are fewer dead ends.
        """
        parts = connected_parts(neighbours_of(self.zones.borders | routes, self.zones.count))
        part_of = {index + 1: n for n, part in enumerate(parts) for index in part}
        facing = touching(spread(self.zones.grid)[0])
        lengths = {
            pair: math.dist(*self.crossing(pair))
            for pair in facing
            if part_of[pair[0]] != part_of[pair[1]]
        }
        links: dict[frozenset[int], Pair] = {}
        group, needed = list(range(len(parts))), math.inf
        for pair in sorted(lengths, key=lengths.__getitem__):
            one, other = part_of[pair[0]], part_of[pair[1]]
            if group[one] != group[other]:
                group = [group[one] if each == group[other] else each for each in group]
                needed = lengths[pair]
            if lengths[pair] <= 1.25 * needed:
                links.setdefault(frozenset([one, other]), pair)
        return set(links.values())
