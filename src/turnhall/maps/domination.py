"""Reads the text of a map for Domination: its continents, countries and borders."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from turnhall.games.risk.world import BadMap
from turnhall.maps.sources import read_source, tidy_name
from turnhall.text_files import BadEncoding, decode_text

SECTIONS = {
    "files": "files",
    "continents": "continents",
    "continent": "continents",
    "countries": "countries",
    "borders": "borders",
}
NUMBER = r"[-+]?\d{1,9}"
CONTINENT = re.compile(rf"(.+?) ({NUMBER})(?: (\S+))?")
COUNTRY = re.compile(rf"({NUMBER}) (.+?) ({NUMBER})(?: ({NUMBER}) ({NUMBER}))?")


@dataclass
class Region:
    name: str
    bonus: int
    colour: str


@dataclass
class Country:
    name: str
    continent: int  # Counting from 1.
    spot: tuple[int, int] | None


@dataclass
class Listing:
    title: str = ""
    files: dict[str, str] = field(default_factory=dict)
    continents: list[Region] = field(default_factory=list)
    countries: dict[int, Country] = field(default_factory=dict)
    # From one country's number to another's, as each was listed.
    borders: set[tuple[int, int]] = field(default_factory=set)
    unread: list[str] = field(default_factory=list)


def read_listing(path: Path) -> Listing:
    """Raises `BadMap`, naming the line at fault."""
    listing, section = Listing(), ""
    lines: dict[str, list[tuple[int, str]]] = {name: [] for name in ("", *SECTIONS.values())}
    for number, raw in enumerate(re.split(r"\r\n?|\n", _text(path)), 1):
        line = " ".join(re.split(r"(?:^|\s);", raw)[0].split())
        if heading := re.fullmatch(r"\[ ?(.*?) ?\]", line):
            section = heading[1].lower()
            if section == "territories":
                raise BadMap(
                    f"{path} is a map for Conquest, since it has [Territories]. "
                    "Only Domination's can be read, which have [countries] and [borders]."
                )
            if section not in SECTIONS:
                listing.unread.append(f"the section {line[:40]}")
            section = SECTIONS.get(section, "?")
        elif line and section in lines:
            lines[section].append((number, line))
    if not lines["countries"]:
        raise BadMap(f"{path} lists no [countries], so it is not a map for Domination.")
    # In this order, each refers only to what has been read.
    for section, found in lines.items():
        for number, line in found:
            try:
                _READERS[section](listing, line[:2000])
            except BadMap as error:
                raise BadMap(f"{path}, line {number}: {error} It reads {line[:80]!r}.") from None
    return listing


def _text(path: Path) -> str:
    data = read_source(path)
    try:
        return decode_text(data)
    except BadEncoding as why:
        if b"\0" in data:
            raise BadMap(f"{path}: {why} Save it as UTF-8.") from None
        return data.decode("latin-1")  # The format's own encoding.


def _setting(listing: Listing, line: str) -> None:
    key, _, value = line.partition(" ")
    if key.lower() == "name":
        listing.title = re.sub(r"(?i) map$", "", value)
    elif key.lower() != "ver":
        listing.unread.append(f"the line {line[:40]!r}")


def _file(listing: Listing, line: str) -> None:
    key, _, name = line.partition(" ")
    listing.files[key.lower()] = name.strip('"')


def _continent(listing: Listing, line: str) -> None:
    if not (found := CONTINENT.fullmatch(line)):
        raise BadMap("A continent needs a name and a bonus, and may have a colour.")
    listing.continents.append(Region(_name(found[1]), int(found[2]), found[3] or ""))


def _country(listing: Listing, line: str) -> None:
    if not (found := COUNTRY.fullmatch(line)):
        raise BadMap("A country needs its number, name and continent's number, and then x and y.")
    number, continent = int(found[1]), int(found[3])
    if number in listing.countries:
        raise BadMap(f"{listing.countries[number].name} has the number {number} already.")
    if not 1 <= continent <= len(listing.continents):
        count = len(listing.continents)
        raise BadMap(f"There is no continent {continent}, since [continents] lists {count}.")
    spot = (int(found[4]), int(found[5])) if found[4] else None
    listing.countries[number] = Country(_name(found[2]), continent, spot)


def _borders(listing: Listing, line: str) -> None:
    words = line.replace(",", " ").split()
    if not (words and all(re.fullmatch(NUMBER, word) for word in words)):
        raise BadMap("A line of borders is a country's number, and then its neighbours'.")
    one, *others = numbers = [int(word) for word in words]
    if unknown := [number for number in numbers if number not in listing.countries]:
        raise BadMap(f"No country has the number {unknown[0]}.")
    listing.borders |= {(one, other) for other in others}


def _name(word: str) -> str:
    """Names cannot hold spaces, so some authors write underscores and others hyphens."""
    return tidy_name(word if " " in word else word.replace("_" if "_" in word else "-", " "))


_READERS = {
    "": _setting,
    "files": _file,
    "continents": _continent,
    "countries": _country,
    "borders": _borders,
}
