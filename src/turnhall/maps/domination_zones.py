"""Puts a Domination map together from its text, its zone image and its picture."""

from collections.abc import Iterable
from pathlib import Path, PureWindowsPath

import numpy as np
from PIL import Image, ImageColor
from scipy import ndimage
from scipy.spatial import KDTree

from turnhall.games.risk.world import BadMap, Continent, Point
from turnhall.maps import continents
from turnhall.maps.domination import Listing, read_listing
from turnhall.maps.grids import Grid, Pair, spread, touching
from turnhall.maps.picture import Picture, open_picture
from turnhall.maps.sea import close_channels
from turnhall.maps.sources import check_count, ids_for, note
from turnhall.maps.zones import Zones

# In pixels of the zone image. Zones that are parted by no more than a line count as touching.
LINE, DISC = 3, 8
DRAWN_SIDE = 900
UNUSED_FILES = {"crd": "the cards and missions", "prv": "the preview"}


def read_domination(path: Path) -> Zones:
    listing = read_listing(path)
    check_count(len(listing.countries), path)
    names = [country.name or f"Zone {n}" for n, country in listing.countries.items()]
    zone_of = {number: zone for zone, number in enumerate(listing.countries, 1)}
    listed = {(zone_of[one], zone_of[other]) for one, other in listing.borders}
    ways = {(min(pair), max(pair)) for pair in listed if pair[0] != pair[1]}
    notes: list[str] = []

    def pairs(found: Iterable[Pair], word: str) -> list[str]:
        return [f"{names[one - 1]} {word} {names[other - 1]}" for one, other in sorted(found)]

    image, picture = (_open(path, listing, key, notes) for key in ("map", "pic"))
    if image:
        grid = _zones_in(image, listing, notes)
        spots = _spots_on(grid, listing, image) if picture else {}
    else:
        grid, spots = _cells(listing, ways, path), {}
        notes.append("With no zone image, each country is drawn as a cell around its x and y.")
    if picture and not (image and _is_same_shape(image, picture)):
        notes.append(f"Left out {listing.files['pic']}, since no zone image fits it.")
        picture, spots = None, {}

    nearest, distance = spread(grid)
    near = touching(np.where(distance <= LINE, nearest, 0))
    walls = {pair for pair, length in near.items() if pair[0] and length > 12} - ways
    one_way = {pair for pair in listed if pair[::-1] not in listed}
    notes += note("These borders were one-way, and now go both ways", pairs(one_way, "to"))
    notes += note("Left out borders with themselves", (names[a - 1] for a, b in listed if a == b))
    notes += note("These touch, but the file gives them no border", pairs(walls, "and"))
    unused = [
        f"{UNUSED_FILES.get(key, key)} ({name})"
        for key, name in listing.files.items()
        if key not in ("map", "pic")
    ]
    groups = _continents(listing, notes)
    notes += note("Left out", [*unused, *listing.unread])
    return Zones(
        grid,
        ways & near.keys(),
        notes,
        title=listing.title,
        names=names,
        continents=groups,
        crossings=ways - near.keys(),
        labels=spots,
        picture=Image.fromarray(np.dstack(list(picture.planes[:3]))) if picture else None,
    )


def _open(path: Path, listing: Listing, key: str, notes: list[str]) -> Picture | None:
    """A picture that the map names. It is looked for only beside the map, in any letter case."""
    if not (name := PureWindowsPath(listing.files.get(key, "")).name):
        return None
    found = [file for file in path.parent.iterdir() if file.name.lower() == name.lower()]
    if not found:
        notes.append(f"Left out {name}, which is not beside {path.name}.")
        return None
    try:
        return open_picture(min(found, key=lambda file: file.name != name))
    except BadMap as error:
        if key == "map":
            raise
        notes.append(f"Left out the picture. {error}")
        return None


def _is_same_shape(one: Picture, other: Picture) -> bool:
    return abs(one.width * other.height / (one.height * other.width) - 1) < 0.02


def _zones_in(image: Picture, listing: Listing, notes: list[str]) -> Grid:
    """Country n is wherever the image's blue is n, as the game itself reads it."""
    blues = image.planes[2].astype(np.int32)
    # A blurred edge has stray values, which are other countries' numbers.
    is_flat = ndimage.minimum_filter(blues, 2) == ndimage.maximum_filter(blues, 2)
    blues[~ndimage.binary_dilation(is_flat, np.ones((2, 2), bool))] = 0
    zone_of = np.zeros(256, np.int32)
    for zone, number in enumerate(listing.countries, 1):
        if 0 < number < 256:
            zone_of[number] = zone
    areas = np.bincount(blues.ravel(), minlength=256)
    strays = (str(n) for n in range(1, 255) if areas[n] > 30 and not zone_of[n])
    notes += note("Left out zones of the image whose numbers no country has", strays)
    grid, _ = close_channels(zone_of[blues], LINE)

    shown = np.bincount(grid.ravel(), minlength=len(listing.countries) + 1)
    missing = {z: c for z, c in enumerate(listing.countries.values(), 1) if shown[z] < 9}
    rows, columns = np.indices(grid.shape)
    for zone, country in missing.items() if len(missing) < len(listing.countries) / 2 else ():
        if country.spot:
            x, y = _on_grid(country.spot, grid, image)
            grid[np.hypot(columns - x, rows - y) <= DISC] = zone
    if lacking := set(range(1, len(shown))) - set(np.unique(grid).tolist()):
        names = (c.name for zone, c in enumerate(listing.countries.values(), 1) if zone in lacking)
        [problem] = note(f"{listing.files['map']} has no zone for", names)
        raise BadMap(f"{problem} Paint country n in the grey whose red, green and blue are n.")
    notes += note("Not in the zone image, so drawn as discs", (c.name for c in missing.values()))
    return grid


def _on_grid(spot: tuple[int, int], grid: Grid, image: Picture) -> Point:
    shrink = grid.shape[1] / image.width
    return spot[0] * shrink, spot[1] * shrink


def _spots_on(grid: Grid, listing: Listing, image: Picture) -> dict[int, Point]:
    """Where the author put each count, clear of the picture's lettering, if that is by its zone."""
    spots = {}
    for zone, country in enumerate(listing.countries.values(), 1):
        if country.spot:
            x, y = map(int, _on_grid(country.spot, grid, image))
            around = grid[max(y - DISC, 0) : y + DISC, max(x - DISC, 0) : x + DISC]
            if 0 <= x < grid.shape[1] and 0 <= y < grid.shape[0] and (around == zone).any():
                spots[zone] = float(x), float(y)
    return spots


def _cells(listing: Listing, ways: set[Pair], path: Path) -> Grid:
    """Give each country the land nearest to it, with water between those that have no border."""
    spots = [country.spot for country in listing.countries.values() if country.spot]
    if len(set(spots)) < len(listing.countries):
        image = listing.files.get("map") or "a zone image, named by a line `map FILE` in [files],"
        raise BadMap(
            f"There is nothing to draw {path} from. Put {image} beside it, "
            "or give each country its own x and y."
        )
    points = np.array(spots, float) - np.min(spots, axis=0)
    points *= DRAWN_SIDE / points.max()
    reach = float(np.clip(np.median(KDTree(points).query(points, [2])[0]), 15, 120))
    points += reach + LINE
    width, height = (points.max(axis=0) + reach + LINE).astype(int)
    pixels = np.indices((height, width))[::-1].reshape(2, -1).T
    gaps, found = KDTree(points).query(pixels, 2)
    first, second = np.transpose(found) + 1
    near, far = np.transpose(gaps)
    is_joined = np.zeros((len(spots) + 1,) * 2, bool)
    for one, other in ways:
        is_joined[one, other] = is_joined[other, one] = True
    is_land = (near < reach) & (is_joined[first, second] | (far - near > 5 * LINE) | (near < DISC))
    grid: Grid = np.where(is_land, first, 0).astype(np.int32).reshape(height, width)
    if len(np.unique(grid[grid > 0])) < len(spots):
        raise BadMap(f"Some countries of {path} are too close to draw. Spread their x and y out.")
    return grid


def _continents(listing: Listing, notes: list[str]) -> list[tuple[Continent, set[int]]]:
    groups, empty, capped = [], [], []
    ids = ids_for(region.name for region in listing.continents)
    for place, (key, region) in enumerate(zip(ids, listing.continents, strict=True)):
        members = {n for n, c in enumerate(listing.countries.values()) if c.continent == place + 1}
        bonus = min(max(region.bonus, 0), 100)
        if not members:
            empty.append(region.name)
            continue
        if bonus != region.bonus:
            capped.append(f"{region.name} from {region.bonus} to {bonus}")
        colour = _colour(region.colour) or continents.colour(place)
        groups.append((Continent(key, region.name or key, bonus, colour), members))
    notes += note("Left out continents with no country", empty)
    notes += note("A bonus is 0 to 100, so these changed", capped)
    return groups


def _colour(text: str) -> str | None:
    try:
        return "#{:02x}{:02x}{:02x}".format(*ImageColor.getrgb(text.replace("0x", "#"))[:3])
    except ValueError:
        return None
