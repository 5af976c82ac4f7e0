"""Reads an SVG's shapes and their names, and paints them by number.

What is painted is a new drawing that holds only geometry. So no script, picture, font or link of
the file is ever followed.
"""

import io
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, SubElement, fromstring, tostring

import cssselect2
import numpy as np
import resvg_py
import tinycss2
from PIL import Image

from turnhall.games.risk.world import BadMap
from turnhall.maps.grids import Grid
from turnhall.maps.sources import read_source
from turnhall.maps.svg_names import Label, label_of, tag_of

SVG = "http://www.w3.org/2000/svg"
PAGE = "width", "height", "viewBox", "preserveAspectRatio"
GEOMETRY = {
    "path": ("d",),
    "polygon": ("points",),
    "polyline": ("points",),
    "rect": ("x", "y", "width", "height", "rx", "ry"),
    "circle": ("cx", "cy", "r"),
    "ellipse": ("cx", "cy", "rx", "ry"),
}
GROUPS = "g", "a", "switch", "svg"
INHERITED = "fill", "fill-rule", "visibility", "font-size", "text-anchor"
PROPERTIES = *INHERITED, "display", "opacity", "clip-path", "mask"
NOT_LAND = {"image": "pictures", "line": "lines", "flowRoot": "flowed text", "script": "scripts"}
# <use> can multiply a small file without end.
MOST_ELEMENTS, DEEPEST = 100_000, 100

Style = dict[str, str]


@dataclass(eq=False)
class Shape:
    copy: Element
    label: Label
    groups: tuple[Label, ...]  # The outermost first.
    fill: str


@dataclass
class Drawing:
    page: Element
    title: str
    shapes: list[Shape] = field(default_factory=list)
    # Each has its words as its name, and a dot near its middle as its copy.
    texts: list[Shape] = field(default_factory=list)
    # What was passed over, by the reason.
    skipped: dict[str, list[str]] = field(default_factory=dict)


def read_drawing(path: Path) -> Drawing:
    try:
        # Expat fetches nothing, and refuses entities that swell. Illustrator's files need the rest.
        root = fromstring(read_source(path).lstrip())
    except (ParseError, ValueError, LookupError) as error:
        raise BadMap(f"{path} is not valid SVG: {error}. Save it as plain SVG.") from None
    if tag_of(root) != "svg":
        raise BadMap(f"{path} is not SVG, since it begins with <{tag_of(root)[:40]}>.")
    try:
        return _Reader(root).drawing
    except RecursionError:
        raise BadMap(f"{path} nests or repeats its parts too often. Ungroup them.") from None


def paint(drawing: Drawing, shapes: Sequence[Shape], side: int) -> Grid:
    """Paint only these shapes, each as its place among them from 1, on a page this long."""
    page = Element("svg", drawing.page.attrib, xmlns=SVG)
    parents = {child: parent for parent in drawing.page.iter() for child in parent}
    for number, shape in enumerate(shapes, 1):
        part = Element(shape.copy.tag, shape.copy.attrib, fill=f"#{number:06x}")
        around = parents[shape.copy]
        while around is not drawing.page:
            if around.attrib:
                part, inner = Element(around.tag, around.attrib), part
                part.append(inner)
            around = parents[around]
        page.append(part)
    try:
        png = resvg_py.svg_to_bytes(
            tostring(page, encoding="unicode"),
            width=side,
            height=side,
            dpi=96,
            shape_rendering="crisp_edges",
            skip_system_fonts=True,
        )
    except ValueError as error:
        raise BadMap(f"The SVG cannot be drawn: {error}. Check its size and viewBox.") from None
    red, green, blue, alpha = np.moveaxis(np.array(Image.open(io.BytesIO(png)), np.int32), 2, 0)
    numbers = red << 16 | green << 8 | blue
    return np.where((alpha == 255) & (numbers <= len(shapes)), numbers, 0)


class _Reader:
    def __init__(self, root: Element) -> None:
        self.styles = _styles(root)
        self.by_id = {each.get("id"): each for each in root.iter()}
        self.labels: dict[Element, Label] = {}
        counts = Counter[str]()
        for each in root.iter():
            counts[each.tag] += 1
            self.labels[each] = label_of(each, counts[each.tag])
        self.left = MOST_ELEMENTS
        label = self.labels[root]
        title = label.name if label.is_given else ""
        self.drawing = Drawing(Element("svg", _only(root, PAGE)), title)
        for child in root:
            self.visit(child, self.drawing.page, (), self.styles[root])

    def visit(
        self, source: Element, into: Element, groups: tuple[Label, ...], outer: Style
    ) -> None:
        self.left -= 1
        if self.left < 0 or len(groups) > DEEPEST:
            raise RecursionError
        tag, label = tag_of(source), self.labels[source]
        style = {name: outer[name] for name in INHERITED if name in outer} | self.styles[source]
        if tag in NOT_LAND:
            return self.skip(f"Left out {NOT_LAND[tag]}", label)
        if tag not in (*GEOMETRY, *GROUPS, "use", "text"):
            return None
        is_unseen = tag not in GROUPS and style.get("visibility") in ("hidden", "collapse")
        if style.get("display") == "none" or style.get("opacity") == "0" or is_unseen:
            return self.skip("Left out as hidden", label)
        if style.get("clip-path", "none") != "none" or style.get("mask", "none") != "none":
            self.skip("Left out the clipping and masks of", label)
        into = SubElement(into, "g", _only(source, ["transform"]))
        if tag in GEOMETRY:
            rule = {"fill-rule": "evenodd"} if style.get("fill-rule") == "evenodd" else {}
            copy = SubElement(into, tag, _only(source, GEOMETRY[tag]) | rule)
            self.drawing.shapes.append(Shape(copy, label, groups, style.get("fill", "black")))
        elif tag == "text":
            self.write(source, into, groups, style)
        elif tag == "use":
            self.repeat(source, into, (*groups, label), style)
        else:
            if tag == "svg":
                into = SubElement(into, "svg", _only(source, ("x", "y", *PAGE)))
            for child in source:
                self.visit(child, into, (*groups, label), style)
        return None

    def repeat(self, use: Element, into: Element, groups: tuple[Label, ...], style: Style) -> None:
        link = use.get("href") or use.get("{http://www.w3.org/1999/xlink}href", "")
        if not link.startswith("#") or (target := self.by_id.get(link[1:])) is None:
            self.skip("Left out links to what is not in the file", Label(link[:60]))
            return
        shift = f"translate({_number(use.get('x'))} {_number(use.get('y'))})"
        into, parts = SubElement(into, "g", transform=shift), [target]
        if tag_of(target) == "symbol":
            into, parts = SubElement(into, "svg", _only(target, PAGE) | _only(use, PAGE)), [*target]
        first = len(self.drawing.shapes)
        for part in parts:
            self.visit(part, into, groups, style)
        # Copies would all have their original's name.
        for shape in self.drawing.shapes[first:]:
            shape.label, shape.groups = Label(tag=groups[-1].tag), groups

    def write(self, text: Element, into: Element, groups: tuple[Label, ...], style: Style) -> None:
        lines = [line for part in text.itertext() if (line := part.strip())]
        if not lines:
            return
        start = next((each for each in text.iter() if "x" in each.attrib), text)
        style |= self.styles[start]
        size = _number(style.get("font-size")) or 12
        way = {"middle": 0, "end": -1}.get(style.get("text-anchor", ""), 1)
        x, y = _number(start.get("x")) + way * size * len(lines[0]) / 4, _number(start.get("y"))
        dot = SubElement(into, "circle", cx=f"{x}", cy=f"{y - size / 3}", r=f"{size / 3}")
        self.drawing.texts.append(Shape(dot, Label(" ".join(lines)), groups, ""))

    def skip(self, reason: str, label: Label) -> None:
        self.drawing.skipped.setdefault(reason, []).append(str(label))


def _styles(root: Element) -> dict[Element, Style]:
    """Each element's own properties: from its attributes, the style sheets and its `style`."""
    matcher = cssselect2.Matcher()
    sheets = "\n".join(each.text or "" for each in root.iter() if tag_of(each) == "style")
    for rule in tinycss2.parse_stylesheet(sheets, skip_comments=True, skip_whitespace=True):
        try:
            is_plain = rule.type == "qualified-rule"
            for selector in cssselect2.compile_selector_list(rule.prelude) if is_plain else ():
                if not selector.pseudo_element:
                    matcher.add_selector(selector, _declared(rule.content))
        except cssselect2.SelectorError:
            continue  # As a browser does.
    styles = {}
    for each in cssselect2.ElementWrapper.from_xml_root(root).iter_subtree():
        element = each.etree_element
        style = {name: value.strip().lower() for name, value in _only(element, PROPERTIES).items()}
        for *_, declared in matcher.match(each):
            style |= declared
        style |= _declared(element.get("style", ""))
        styles[element] = {name: value for name, value in style.items() if value != "inherit"}
    return styles


def _declared(css: object) -> Style:
    return {
        each.lower_name: tinycss2.serialize(each.value).strip().lower()
        for each in tinycss2.parse_blocks_contents(css)
        if each.type == "declaration" and each.lower_name in PROPERTIES
    }


def _only(element: Element, names: Sequence[str]) -> dict[str, str]:
    return {name: element.attrib[name] for name in names if name in element.attrib}


def _number(text: str | None) -> float:
    found = re.match(r"\s*[-+]?\d*\.?\d+", text or "")
    return float(found[0]) if found else 0.0
