"""From zones to a map."""

from collections.abc import Iterable

from turnhall.games.risk.world import BadMap, Map, Point, Route, Territory, connected_parts
from turnhall.maps import continents
from turnhall.maps.grids import middles
from turnhall.maps.outlines import trace
from turnhall.maps.routes import Coasts, named_routes, neighbours_of
from turnhall.maps.sources import ids_for
from turnhall.maps.text import bounding_box, path_data
from turnhall.maps.zones import Zones

LONG_SIDE = 1600  # As on the world map, so that the board's pieces come out the same size.
PICTURE = "picture.webp"


def build_map(zones: Zones, name: str, routes: Iterable[str] = (), *, link: bool = False) -> Map:
    """Make the map of these zones. It may be disconnected."""
    height, width = zones.grid.shape
    scale = LONG_SIDE / max(width, height)

    def scaled(points: Iterable[Point]) -> list[Point]:
        return [(round(x * scale, 1), round(y * scale, 1)) for x, y in points]

    coasts = Coasts(zones)
    crossings = (zones.crossings | named_routes(routes, zones.count)) - zones.borders
    if link:
        crossings |= coasts.links(crossings)
    by_land, by_sea = (neighbours_of(pairs, zones.count) for pairs in (zones.borders, crossings))
    by_any = neighbours_of(zones.borders | crossings, zones.count)
    groups = (
        zones.continents
        or continents.named(zones.groups, by_any)
        or continents.suggest(by_land, by_any)
    )
    continent_of = {index: continent.id for continent, group in groups for index in group}
    names = zones.names or [f"Zone {index + 1}" for index in range(zones.count)]
    ids = ids_for(zones.names) or [f"zone{index + 1}" for index in range(zones.count)]
    outlines, labels = trace(zones.grid), scaled((middles(zones.grid) | zones.labels).values())
    territories = []
    for index, label in enumerate(labels):
        rings = [scaled(ring) for ring in outlines[index + 1]] or [_dot(*label)]
        territories.append(
            Territory(
                id=ids[index],
                name=names[index],
                continent=continent_of[index],
                sea_routes=[ids[other] for other in sorted(by_sea[index])],
                borders=[ids[other] for other in sorted(by_land[index])],
                label=label,
                box=bounding_box(rings),
                outline=path_data(rings),
            )
        )
    lines = [
        Route((ids[one - 1], ids[other - 1]), [*map(scaled, coasts.lines((one, other)))])
        for one, other in sorted(crossings)
    ]
    [size] = scaled([(width, height)])
    picture = PICTURE if zones.picture else None
    return Map(name, *size, [continent for continent, _ in groups], territories, lines, picture)


def _dot(x: float, y: float) -> list[Point]:
    """An outline for a zone that is too thin to trace."""
    return [(x - 3, y), (x, y - 3), (x + 3, y), (x, y + 3)]


def check_connected(world: Map) -> None:
    parts = connected_parts(world.neighbours)
    if len(parts) > 1:
        shown = "; ".join(
            ", ".join(str(index + 1) for index in part[:8]) + (" and more" * (len(part) > 8))
            for part in parts
        )
        raise BadMap(
            f"The map is disconnected, so nobody could conquer it. Its {len(parts)} parts have "
            f"the zones: {shown}.\nAdd --link to join the nearest shores by sea routes, or name "
            f"your own, as in --route {parts[0][0] + 1}-{parts[1][0] + 1}."
        )
