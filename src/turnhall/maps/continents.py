"""Suggests continents: compact groups of about seven territories, each with a bonus."""

import math
from collections.abc import Sequence

from turnhall.games.risk.world import Continent
from turnhall.maps.sources import ids_for

COLOURS = {
    "Amber": "#d9b44a",
    "Azure": "#5f94c9",
    "Fern": "#6fa860",
    "Coral": "#d9734e",
    "Violet": "#a679bd",
    "Umber": "#b98a56",
    "Teal": "#4fb0a5",
    "Rose": "#dd8aa8",
    "Olive": "#a3a84c",
    "Slate": "#8793a3",
    "Ruby": "#c2565f",
    "Indigo": "#7b7fd1",
}

Ways = Sequence[set[int]]  # By territory: its neighbours.


def suggest(by_land: Ways, by_any: Ways) -> list[tuple[Continent, set[int]]]:
    """Each continent, and its territories. On a connected map, each is connected too."""
    wanted = min(max(round(len(by_any) / 7), 2), len(COLOURS))
    groups = [{territory} for territory in range(len(by_any))]
    size = len(by_any) / wanted

    def affinity(group: set[int], other: set[int]) -> float:
        # A border counts for more than a sea route, so that continents follow the coasts.
        ties = sum(4 * len(by_land[t] & other) + len(by_any[t] & other) for t in group)
        crowding = (len(group) + len(other)) / size
        return ties / math.sqrt(len(other)) / (1 + crowding**3)

    while len(groups) > wanted:
        smallest = min(groups, key=lambda group: (len(group), sum(len(by_any[t]) for t in group)))
        groups.remove(smallest)
        max(groups, key=lambda other: affinity(smallest, other)).update(smallest)
    return [
        (Continent(name.lower(), name, bonus(group, by_any), colour), group)
        for group, (name, colour) in zip(sorted(groups, key=min), COLOURS.items(), strict=False)
    ]


def named(groups: dict[str, set[int]], by_any: Ways) -> list[tuple[Continent, set[int]]]:
    """Give each of these groups a bonus and a colour."""
    return [
        (Continent(key, name, bonus(groups[name], by_any), colour(place)), groups[name])
        for place, (key, name) in enumerate(zip(ids_for(groups), groups, strict=True))
    ]


def colour(place: int) -> str:
    return list(COLOURS.values())[place % len(COLOURS)]


def bonus(group: set[int], neighbours: Ways) -> int:
    """A continent's bonus, from its size and the territories that it must defend.

    On the classic map this is within one of every real bonus.
    """
    frontier = sum(not neighbours[territory] <= group for territory in group)
    return min(max(round(0.4 * len(group) + 0.6 * frontier - 0.6), 1), 100)
