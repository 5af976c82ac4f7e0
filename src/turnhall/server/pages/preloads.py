"""List the files that a page will need, so that it can ask for them all in one round trip."""

import posixpath
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from urllib.parse import quote

from turnhall.hall.catalogue import Offered
from turnhall.server.boards import find_file
from turnhall.server.pages.assets import assets_at
from turnhall.web import STATIC

_KIT = "turnhall/"
_MENTIONS = (
    re.compile(r'^(?:import|export|\}) [^;\n]*?from "([^"]+)";', re.MULTILINE),
    re.compile(r'fetch\(new URL\("([^"]+\.json)", import\.meta\.url\)'),
    re.compile(r'^@import (?:url\()?"([^"]+\.css)"', re.MULTILINE),
)


@cache
def site_files(module: str) -> tuple[str, ...]:
    """One of the site's modules, and then all that it imports."""
    names = _follow([module], lambda name: _in_kit(name) or STATIC / name)
    return tuple(dict.fromkeys(map(_site_path, names)))


def board_urls(game: Offered | None, base: str) -> list[str]:
    own, shared = _board_files(game)
    urls = [f"{base}/boards/{quote(game.name)}/{name}" for name in own] if game else []
    return urls + [f"{assets_at(base)}/{name}" for name in shared]


@cache
def _board_files(game: Offered | None) -> tuple[list[str], list[str]]:
    """The files that a board needs: those in the game's folder, and those of the site."""
    sheets = ["kit/kit.css", "kit/generic.css"]
    if game is None or find_file(game, "board.js") is None:
        sheets += [f"kit/drawn/{sheet.name}" for sheet in STATIC.glob("kit/drawn/*.css")]
        return [], [*site_files("kit/drawn/board.js"), *sheets]
    names = _follow(["board.js", "board.css"], lambda name: _in_kit(name) or find_file(game, name))
    own = [name for name in names if not name.startswith(_KIT)]
    shared = [_site_path(name) for name in names if name.startswith(_KIT)]
    return own, shared + sheets


def _follow(first: list[str], find: Callable[[str], Path | None]) -> tuple[str, ...]:
    found = list(first)
    for name in found:
        file = find(name) if name.endswith((".js", ".css")) else None
        source = file.read_text(encoding="utf-8", errors="replace") if file else ""
        for asked in (each for mention in _MENTIONS for each in mention.findall(source)):
            beside = posixpath.normpath(posixpath.join(posixpath.dirname(name), asked))
            other = asked if asked.startswith(_KIT) else beside
            if other not in found and find(other):
                found.append(other)
    return tuple(found)


def _in_kit(name: str) -> Path | None:
    file = STATIC / _site_path(name)
    return file if name.startswith(_KIT) and file.is_file() else None


def _site_path(name: str) -> str:
    return name.replace(_KIT, "kit/", 1)
