"""Finds what an SVG's author called a shape or a group, wherever their program put it."""

import re
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from turnhall.maps.sources import tidy_name, tidy_title

INKSCAPE = "{http://www.inkscape.org/namespaces/inkscape}"
NAMING = "data-name", "name", "title", "aria-label", "{http://www.serif.com/}id"
# The names that drawing programs make up.
MADE_UP = re.compile(
    r"#?(path|rect(angle)?|poly(gon|line)|circle|ellipse|oval|g|group|layer|use|svg|shape|vector|"
    r"xmlid|svgid|artboard|page|calque|capa|ebene|livello|)[\d\s_.-]*",
    re.IGNORECASE,
)


@dataclass(frozen=True, eq=False)
class Label:
    name: str = ""
    is_given: bool = False  # It was written for people, and is not just an id.
    is_title: bool = False
    is_layer: bool = False
    tag: str = ""  # How to point at something that has no name.

    def __str__(self) -> str:
        return tidy_title(self.name or self.tag)[:60]


def tag_of(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def label_of(element: Element, count: int = 1) -> Label:
    """`count` says which of its kind it is in the file."""
    title = next(("".join(each.itertext()) for each in element if tag_of(each) == "title"), "")
    key, tag = element.get("id", ""), tag_of(element)
    written = element.get(f"{INKSCAPE}label"), title, *map(element.get, NAMING)
    given = next((text for text in written if text and not MADE_UP.fullmatch(text.strip())), "")
    # Some map sites give a country's islands no id, and its name as their class.
    kind = element.get("class", "") if re.match(r"[A-Z][a-z]", element.get("class", "")) else ""
    return Label(
        tidy_name(given or _name_in(key) or kind),
        is_given=bool(given),
        is_title=bool(title.strip()),
        is_layer=element.get(f"{INKSCAPE}groupmode") == "layer",
        tag=key or f"<{tag}> number {count}",
    )


def _name_in(key: str) -> str:
    """Illustrator escapes what an id cannot hold, and numbers the ids that repeat."""
    key = re.sub(r"_\d+_$|_\d{20,}_$", "", key)
    key = re.sub(r"_x([0-9A-Fa-f]{2,4})_", lambda code: chr(int(code[1], 16)), key)
    if MADE_UP.fullmatch(key):
        return ""
    if len(key) <= 2:  # A country's code.
        return key.upper()
    return re.sub(r"[_-]" if key.islower() else "_", " ", key)
