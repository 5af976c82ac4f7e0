"""Finds the files of a game's board. The folder may be someone's home, so nothing else is found."""

import posixpath
import re
import time
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from hashlib import blake2b
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from turnhall.hall.catalogue import Offered
from turnhall.rules.loading import source_files

_ASSETS = "assets"
_BESIDE_THE_RULES = {".js", ".css", ".svg", ".png", ".webp"}
_MAY_NAME_OTHERS = (".js", ".css", ".svg", ".json")
_COMMENT = re.compile(r"(?:^|(?<=[;,{] ))[ \t]*(?://.*|/\*(?s:.*?)\*/)", re.MULTILINE)
_BLANK = re.compile(r"\$\{[^{}\n]*\}")
_QUOTED_NAME = re.compile(
    r"""(?:["'`]|url\( *(?=[\w.]))"""
    rf"""(?=((?:{_BLANK.pattern}|[^"'`$\n]){{1,200}}?\.(?:js|css|svg|png|webp|json)) *["'`)?#])"""
)


def find_file(game: Offered, name: str) -> Path | None:
    """Look in the game's folder, then in those of the games that it extends."""
    return find_in(_folders_of(game), name)


def edition_of(game: Offered) -> str:
    """Changes with the game's rules, words and board. By content, so a cluster's nodes agree."""
    folders = _folders_of(game)
    digest = blake2b(game.fingerprint, digest_size=6)
    digest.update(repr((game.title, game.summary, game.how_to_play)).encode())
    for name in sorted({"icon.svg", *_board_names(folders)}):
        if file := _locate(folders, PurePosixPath(name)):
            digest.update(name.encode() + blake2b(file.read_bytes()).digest())
    return digest.hexdigest()


def _folders_of(game: Offered) -> list[Path]:
    return [source.parent for source in source_files(game.rules.game)]


def find_in(folders: Sequence[Path], name: str) -> Path | None:
    """The file with that name in the first folder that has it, if the board needs it."""
    path = PurePosixPath(name.lstrip("/"))
    file = _locate(folders, path)
    return file if file and _is_needed(folders, path) else None


def _is_needed(folders: Sequence[Path], path: PurePosixPath) -> bool:
    if str(path) in ("board.js", "icon.svg"):
        return True
    has_board = _locate(folders, PurePosixPath("board.js")) is not None
    if path.parts[0] == _ASSETS:
        return has_board or _locate(folders, PurePosixPath(_ASSETS, "index.html")) is not None
    # A page asks for all its files at once. One that is not among them may just have been named.
    named = _named_lately(tuple(folders), int(time.monotonic()))
    return has_board and (str(path) in named or str(path) in _board_names(folders))


@lru_cache(maxsize=32)
def _named_lately(folders: tuple[Path, ...], _second: int) -> frozenset[str]:
    return frozenset(_board_names(folders))


def _board_names(folders: Sequence[Path]) -> Iterator[str]:
    """board.js and board.css, the files that they name, the files that those name, and so on."""
    found = ["board.js", "board.css"]
    for name in found:
        yield name
        file = _locate(folders, PurePosixPath(name)) if name.endswith(_MAY_NAME_OTHERS) else None
        for quoted in _names_in(file, file.stat().st_mtime_ns) if file else ():
            beside = posixpath.normpath(posixpath.join(posixpath.dirname(name), quoted))
            found += [other for other in _filled_in(folders, beside) if other not in found]


@lru_cache(maxsize=1024)
def _names_in(file: Path, _modified: int) -> set[str]:
    source = _COMMENT.sub("", file.read_text(encoding="utf-8", errors="replace"))
    return set(map(unquote, _QUOTED_NAME.findall(source)))


def _filled_in(folders: Sequence[Path], name: str) -> Iterable[str]:
    """The names that `card-${rank}.png` may stand for. `${name}.png` could be anything, so none."""
    fixed = _BLANK.split(name)
    if len(fixed) == 1:
        return fixed
    if not fixed[0]:
        return []
    pattern = re.compile(".*".join(map(re.escape, fixed)))
    names = {file.name for folder in folders for file in folder.iterdir()}
    return filter(pattern.fullmatch, names)


def _locate(folders: Sequence[Path], path: PurePosixPath) -> Path | None:
    parts = path.parts
    if not parts or any(part.startswith(".") or set(part) & set("\\:\0") for part in parts):
        return None
    if not (parts[0] == _ASSETS if len(parts) > 1 else path.suffix in _BESIDE_THE_RULES):
        return None
    try:
        return next((folder / path for folder in folders if _holds(folder, path)), None)
    except OSError:
        return None


def _holds(folder: Path, path: PurePosixPath) -> bool:
    """Whether the file is there, and is not a link that leads out of the folder or its assets."""
    file = folder / path
    homes = [folder, folder / _ASSETS] if len(path.parts) > 1 else [folder]
    return file.is_file() and all(file.resolve().is_relative_to(home.resolve()) for home in homes)
