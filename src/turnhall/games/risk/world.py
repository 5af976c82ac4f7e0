"""A map: territories, continents and the ways between them."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Annotated

from msgspec import Meta, Struct

MIN_TERRITORIES = 6
MAX_TERRITORIES = 255

Point = tuple[float, float]
Text = Annotated[str, Meta(max_length=60)]


class BadMap(ValueError):
    """A map cannot be used. The message names the cause and the fix."""

    def __init__(self, message: str) -> None:
        # It may quote a value of any length.
        super().__init__(re.sub(r"(\S{300})\S+", r"\1...", message))


class Continent(Struct, forbid_unknown_fields=True):
    id: Text
    name: Text
    bonus: Annotated[int, Meta(ge=0, le=100)]
    colour: str = "#999999"


class Territory(Struct, kw_only=True, forbid_unknown_fields=True):
    id: Text
    name: Text
    continent: Text
    sea_routes: list[Text] = []
    borders: list[Text] = []
    label: Point  # Where its army count goes.
    box: tuple[float, float, float, float]  # x, y, width, height
    outline: str  # SVG path data, filled even-odd.


class Route(Struct, forbid_unknown_fields=True):
    """How to draw a sea route. One without this is drawn from label to label."""

    between: tuple[Text, Text]
    lines: list[Annotated[list[Point], Meta(min_length=2)]]


class Map(Struct, forbid_unknown_fields=True, dict=True):
    """A board. Territories and continents are numbered by their places in these lists."""

    name: Text
    width: Annotated[float, Meta(gt=0)]
    height: Annotated[float, Meta(gt=0)]
    continents: list[Continent]
    territories: list[Territory]
    routes: list[Route] = []
    picture: str | None = None  # A file beside the map's own, to draw under the territories.

    @cached_property
    def neighbours(self) -> tuple[tuple[int, ...], ...]:
        """For each territory, those that it can attack, by land or by sea."""
        number = {land.id: n for n, land in enumerate(self.territories)}
        return tuple(
            tuple(sorted(number[other] for other in land.borders + land.sea_routes))
            for land in self.territories
        )

    @cached_property
    def members(self) -> tuple[tuple[int, ...], ...]:
        """For each continent, its territories."""
        return tuple(
            tuple(n for n, land in enumerate(self.territories) if land.continent == continent.id)
            for continent in self.continents
        )


def connected_parts(neighbours: Sequence[Iterable[int]]) -> list[list[int]]:
    """The groups of territories that can reach each other, largest first."""
    parts: list[list[int]] = []
    unseen = set(range(len(neighbours)))
    while unseen:
        part = [min(unseen)]
        unseen -= set(part)
        for number in part:
            reached = unseen.intersection(neighbours[number])
            unseen -= reached
            part += reached
        parts.append(sorted(part))
    return sorted(parts, key=len, reverse=True)
