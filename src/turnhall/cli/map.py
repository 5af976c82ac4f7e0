"""`turnhall map`: from a picture, an SVG or a map for Domination to a game."""

import shlex
import sys
from pathlib import Path
from string import capwords
from typing import TYPE_CHECKING, Annotated, Literal

from cyclopts import Parameter

from turnhall.cli.common import fail, plain

if TYPE_CHECKING:
    from turnhall.games.risk.world import Map
    from turnhall.maps.zones import SameColour, Zones

Flag = Annotated[bool, Parameter(negative=())]


def map_command(
    image: Path,
    *,
    out: Path | None = None,
    name: str | None = None,
    sea: str | None = None,
    same_colour: Literal["auto", "islands", "separate"] = "auto",
    route: Annotated[list[str] | None, Parameter(negative=())] = None,
    link: Flag = False,
    force: Flag = False,
) -> None:
    """Make a map for the game risk from a picture, an SVG or a map for Domination.

    Parameters
    ----------
    image
        A picture in which each territory is one flat colour, an SVG in which each is a shape, or
        a .map file with its images beside it. Or an edited map.json, to check it and redraw its
        preview.
    out
        The folder to write. By default, the game's name.
    name
        The map's title. By default, the one in the file, or else the file's name.
    sea
        The sea's colour, such as 1e90ff, or none. By default it is guessed.
    same_colour
        Whether patches of one colour, or an SVG's shapes of one name, are islands of one
        territory or separate territories.
    route
        A sea route between two zones, by their numbers on the preview, such as 3-7. Repeatable.
    link
        Join the parts of a disconnected map by sea routes between their nearest shores.
    force
        Replace the folder's map and game, losing any edits.
    """
    from turnhall.games.risk.maps import read_map
    from turnhall.games.risk.world import BadMap
    from turnhall.maps import folder, importer, sources

    try:
        if image.suffix.lower() == ".json":
            if name or sea or route or link or same_colour != "auto":
                raise BadMap(
                    "--name, --sea, --same-colour, --route and --link are for a picture. "
                    f"To change this map, edit {image}."
                )
            world = read_map(image)
            out = out or folder.home_of(image)
            folder.write_preview(out, world)
            _say(f"{_summary(world)} See {out / folder.PREVIEW}.")
            return
        if name and not 0 < len(sources.tidy_title(name)) <= 60:
            raise BadMap("--name takes a title of 1 to 60 characters.")
        found = _read_zones(image, sea, same_colour)
        title = sources.tidy_title(name or found.title or capwords(image.stem.replace("_", " ")))
        title = title[:60].strip() or "Map"
        out = out or Path(folder.game_name(title))
        if not force:
            folder.check_free(out)
        world = importer.build_map(found, title, route or (), link=link)
        if found.notes:
            _say(*found.notes)
        try:
            importer.check_connected(world)
        except BadMap as error:
            folder.write_preview(out, world)
            raise BadMap(f"{error}\nThe zones are numbered in {out / folder.PREVIEW}.") from None
        folder.write_game(out, world, found.picture)
    except BadMap as error:
        fail(error)
    _say(
        _summary(world),
        f"Look at {out / folder.PREVIEW}, and edit names, continents and sea routes in "
        f"{out / folder.MAP}. To play:",
        f"turnhall serve {shlex.quote((out / folder.GAME).as_posix())}",
    )


def _read_zones(file: Path, sea: str | None, same_colour: "SameColour") -> "Zones":
    from turnhall.games.risk.world import BadMap

    match file.suffix.lower():
        case ".map":
            from turnhall.maps.domination_zones import read_domination

            if sea or same_colour != "auto":
                raise BadMap(f"--sea and --same-colour are for a picture. {file} lists its zones.")
            return read_domination(file)
        case ".svg":
            from turnhall.maps.svg_zones import read_svg

            return read_svg(file, sea, same_colour)
    from turnhall.maps import picture, zones

    return zones.find_zones(picture.open_picture(file), sea, same_colour)


def _say(*lines: str) -> None:
    encoding = sys.stdout.encoding or "utf-8"  # A title may not fit a Windows pipe's.
    print(plain("\n".join(lines)).encode(encoding, "replace").decode(encoding))


def _summary(world: "Map") -> str:
    borders = sum(len(land.borders) for land in world.territories) // 2
    routes = sum(len(land.sea_routes) for land in world.territories) // 2
    return (
        f"{world.name} has {len(world.territories)} territories in "
        f"{_count(len(world.continents), 'continent')}, with {_count(borders, 'border')} and "
        f"{_count(routes, 'sea route')}."
    )


def _count(number: int, thing: str) -> str:
    return f"{number} {thing}{'s' * (number != 1)}"
