"""A picture of a map as the game understands it, to check and to edit by."""

from xml.etree.ElementTree import Element, SubElement, tostring

from turnhall.games.risk.world import Map

SEA, INK, ROUTE = "#dcebf2", "#1d2730", "#b3261e"


def preview(world: Map) -> str:
    """An SVG of numbered territories, coloured by continent, with every way between them."""
    unit = (world.width * world.height / max(len(world.territories), 40)) ** 0.5 / 190
    legend = max(world.width / 80, 12)
    columns = max(1, int(world.width / legend / 13))
    height = world.height + legend * (2 * -(-len(world.continents) // columns) + 3.5)
    svg = Element("svg", xmlns="http://www.w3.org/2000/svg")
    _set(svg, viewBox=f"0 0 {world.width:g} {height:g}", font_family="sans-serif", fill=INK)
    _add(svg, "title").text = world.name
    _add(svg, "rect", width=world.width, height=height, fill="white")
    _add(svg, "rect", width=world.width, height=world.height, fill=SEA)
    _draw_land(_add(svg, "g", stroke=INK, stroke_width=unit, stroke_linejoin="round"), world)
    _draw_ways(_add(svg, "g", fill="none"), world, unit)
    _draw_labels(_add(svg, "g", text_anchor="middle"), world, unit)
    _draw_legend(_add(svg, "g", font_size=legend), world, legend, columns)
    return tostring(svg, encoding="unicode") + "\n"


def _draw_land(layer: Element, world: Map) -> None:
    colours = {continent.id: continent.colour for continent in world.continents}
    for land in world.territories:
        _add(layer, "path", d=land.outline, fill=colours[land.continent], fill_rule="evenodd")


def _draw_ways(layer: Element, world: Map, unit: float) -> None:
    labels = {land.id: land.label for land in world.territories}
    drawn = {frozenset(route.between): route.lines for route in world.routes}
    by_land = _add(layer, "g", stroke="white", stroke_width=1.5 * unit)
    by_sea = _add(layer, "g", stroke=ROUTE, stroke_width=2.5 * unit, stroke_dasharray=5 * unit)
    for land in world.territories:
        for group, others in (by_land, land.borders), (by_sea, land.sea_routes):
            for other in (other for other in others if other > land.id):
                for line in drawn.get(frozenset([land.id, other]), [[land.label, labels[other]]]):
                    _add(group, "polyline", points=" ".join(f"{x:g},{y:g}" for x, y in line))


def _draw_labels(layer: Element, world: Map, unit: float) -> None:
    for number, land in enumerate(world.territories, 1):
        x, y = land.label
        _add(layer, "circle", cx=x, cy=y, r=14 * unit, fill="white")
        _add(layer, "text", x=x, y=y + 5 * unit, font_size=14 * unit).text = str(number)
        _add(layer, "text", x=x, y=y + 27 * unit, font_size=12 * unit).text = land.name


def _draw_legend(layer: Element, world: Map, size: float, columns: int) -> None:
    key = "White lines cross borders. Red dashes are sea routes."
    _add(layer, "text", x=size, y=world.height + 2 * size).text = key
    for place, continent in enumerate(world.continents):
        row, column = divmod(place, columns)
        x, y = size * (1 + 13 * column), world.height + size * (4 + 2 * row)
        _add(layer, "rect", x=x, y=y - 0.9 * size, width=size, height=size, fill=continent.colour)
        _add(layer, "text", x=x + 1.4 * size, y=y).text = f"{continent.name} +{continent.bonus}"


def _add(parent: Element, tag: str, **attributes: str | float) -> Element:
    return _set(SubElement(parent, tag), **attributes)


def _set(element: Element, **attributes: str | float) -> Element:
    for name, value in attributes.items():
        element.set(name.replace("_", "-"), value if isinstance(value, str) else f"{value:g}")
    return element
