"""Finds the files of a game's board. The folder may be someone's home, so nothing else is found."""

import posixpath
import re
import time
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from hashlib import blake2b
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from turnhall.board.pictures import is_picture
from turnhall.hall.catalogue import Offered
from turnhall.web.game_files import ASSETS, folders_of, locate, pictures_in

AUDIT = "audit.js"
_MAY_NAME_OTHERS = (".js", ".css", ".svg", ".json")
_COMMENT = re.compile(r"(?:^|(?<=[;,{] ))[ \t]*(?://.*|/\*(?s:.*?)\*/)", re.MULTILINE)
_BLANK = re.compile(r"\$\{[^{}\n]*\}")
_QUOTED_NAME = re.compile(
    r"""(?:["'`]|url\( *(?=[\w.]))"""
    rf"""(?=((?:{_BLANK.pattern}|[^"'`$\n]){{1,200}}?\.(?:js|css|svg|png|webp|json)) *["'`)?#])"""
)


def find_file(game: Offered, name: str) -> Path | None:
    """Look in the game's folder, then in those of the games that it extends."""
    return find_in(folders_of(game.rules.game), name, draws=game.draws)


def has_audit(game: Offered) -> bool:
    """Whether the game has its own audit.js. One that it inherits may not fit its chance."""
    return locate(folders_of(game.rules.game)[:1], PurePosixPath(AUDIT)) is not None


def edition_of(game: Offered) -> str:
    """Changes with the game's rules, words and board. By content, so a cluster's nodes agree."""
    folders = folders_of(game.rules.game)
    digest = blake2b(game.fingerprint, digest_size=6)
    digest.update(repr((game.title, game.summary, game.how_to_play)).encode())
    pictures = pictures_in(folders) if game.draws else ()
    for name in sorted({"icon.svg", *board_names(folders), *pictures}):
        if file := locate(folders, PurePosixPath(name)):
            digest.update(name.encode() + blake2b(file.read_bytes()).digest())
    return digest.hexdigest()


def find_in(folders: Sequence[Path], name: str, *, draws: bool = False) -> Path | None:
    """The file with that name in the first folder that has it, if the board needs it.

    A game that `draws` in Python may need any picture in its assets.
    """
    path = PurePosixPath(name.lstrip("/"))
    file = locate(folders, path)
    is_drawn = draws and is_picture(str(path))
    return file if file and (is_drawn or _is_needed(folders, path)) else None


def _is_needed(folders: Sequence[Path], path: PurePosixPath) -> bool:
    if str(path) in ("board.js", "icon.svg", AUDIT):
        return True
    has_board = locate(folders, PurePosixPath("board.js")) is not None
    if path.parts[0] == ASSETS:
        return has_board or locate(folders, PurePosixPath(ASSETS, "index.html")) is not None
    # A page asks for all its files at once. One that is not among them may just have been named.
    named = _named_lately(tuple(folders), int(time.monotonic()))
    return has_board and (str(path) in named or str(path) in board_names(folders))


@lru_cache(maxsize=32)
def _named_lately(folders: tuple[Path, ...], _second: int) -> frozenset[str]:
    return frozenset(board_names(folders))


def board_names(folders: Sequence[Path]) -> Iterator[str]:
    """board.js and board.css, the files that they name, the files that those name, and so on."""
    found = ["board.js", "board.css"]
    for name in found:
        yield name
        file = locate(folders, PurePosixPath(name)) if name.endswith(_MAY_NAME_OTHERS) else None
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
