"""What the readers of named maps share: opening the file, tidying names, and listing them."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from turnhall.games.risk.world import MAX_TERRITORIES, MIN_TERRITORIES, BadMap

MAX_BYTES = 30_000_000
LONGEST_NAME = 60
MOST_LISTED = 40


def read_source(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise BadMap(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > MAX_BYTES:
        raise BadMap(f"{path} is over {MAX_BYTES // 1_000_000} MB. Simplify it.")
    return data


def tidy_title(text: str) -> str:
    """Put a title on one line, with no control characters."""
    plain = "".join(" " if unicodedata.category(c) in ("Cc", "Cs") else c for c in text)
    return unicodedata.normalize("NFC", " ".join(plain.split()))


def tidy_name(text: str) -> str:
    """A name as players should see it. One that is all in lower case gets its capitals."""
    name = tidy_title(text)
    if name.islower():
        name = re.sub(r"(?<![\w'])\w", lambda first: first[0].upper(), name)
    return name[:LONGEST_NAME].strip()


def ids_for(names: Iterable[str]) -> list[str]:
    """A different id for each name."""
    ids: list[str] = []
    for name in names:
        stem = unique = "_".join(re.findall(r"\w+", name.lower()))[:50] or "zone"
        copies = 1
        while unique in ids:
            copies += 1
            unique = f"{stem}_{copies}"
        ids.append(unique)
    return ids


def note(heading: str, things: Iterable[str]) -> list[str]:
    """A line that names these things, or none if there are none."""
    names = list(dict.fromkeys(things))
    more = f" and {len(names) - MOST_LISTED} more" * (len(names) > MOST_LISTED)
    return [f"{heading}: {', '.join(names[:MOST_LISTED])}{more}."] if names else []


def check_count(count: int, path: Path, notes: Iterable[str] = ()) -> None:
    if not MIN_TERRITORIES <= count <= MAX_TERRITORIES:
        problem = f"A map needs {MIN_TERRITORIES} to {MAX_TERRITORIES} territories"
        raise BadMap("\n".join([f"{problem}, and {path} has {count}.", *notes]))
