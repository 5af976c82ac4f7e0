"""Tell one version of a game's code from another, by the files that its rules are made of."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from hashlib import blake2b
from pathlib import Path
from typing import Any, TypeAlias

from turnhall.protocol.text import fold
from turnhall.rules.game import Game
from turnhall.rules.loading import source_files

# Not logs or databases, which would differ between two nodes that run the same rules.
_DATA = frozenset((".csv", ".ini", ".json", ".toml", ".tsv", ".txt", ".xml", ".yaml", ".yml"))
_IMPORT = re.compile(r"^[ \t]*(?:from (\S{1,200}) )?import (\([^)]{1,2000}|.{1,200})", re.MULTILINE)
# The start of a string, as far as it could be a relative path.
_PATH = re.compile(r"""["'](\w[\w.-]{0,80}(?:/\w[\w.-]{0,80}){0,3})""")

# Gives the folded names in a folder. Asking the disk about each name that a file mentions is slow.
_Lister: TypeAlias = Callable[[Path], set[str]]


def fingerprint(game: type[Game[Any]]) -> bytes:
    """Changes with any of the files that the rules are made of."""
    digest = blake2b(f"{game.name} {game.revision}".encode(), digest_size=16)
    for file in rule_files(game):
        digest.update(file.read_bytes())
    return digest.digest()


def rule_files(game: type[Game[Any]]) -> list[Path]:
    """The files that define a game, and the modules and data beside them that those name."""
    files = source_files(game)
    roots, names_in = [file.parent for file in files], cache(_names_in)
    for file in files:
        if file.suffix == ".py":
            source = file.read_bytes().decode(errors="replace")
            for folder in dict.fromkeys([file.parent, *roots]):
                named = [*_modules(folder, source, names_in)]
                named += _data(folder, source, file.stem, names_in)
                files += [f for f in dict.fromkeys(named) if f not in files and f.is_file()]
    return files


def _modules(folder: Path, source: str, names_in: _Lister) -> Iterator[Path]:
    """A package may import its own modules by their full names, so each ending is tried."""
    for package, names in _IMPORT.findall(source):
        for name in re.findall(r"[\w.]{1,80}", names):
            parts = re.findall(r"\w+", f"{package}.{name}")
            for first in range(len(parts)):
                within = folder
                for part in parts[first:]:
                    if names_in(within).isdisjoint((fold(part), fold(f"{part}.py"))):
                        break
                    yield within / f"{part}.py"
                    if not (within := within / part).is_dir():
                        break
                    yield within / "__init__.py"


def _data(folder: Path, source: str, stem: str, names_in: _Lister) -> Iterator[Path]:
    """Files and folders that it names, and files that share its own name."""
    yield from (folder / (stem + suffix) for suffix in sorted(_DATA))
    homes = {home: names_in(home) for home in (folder, folder / "assets", folder / "data")}
    for name in dict.fromkeys(_PATH.findall(source)):
        start = fold(name.partition("/")[0])
        for path in (home / name for home, names in homes.items() if start in names):
            found = sorted(path.iterdir()) if path.is_dir() else [path]
            yield from (file for file in found if file.suffix in _DATA)


def _names_in(folder: Path) -> set[str]:
    """Folded, since some disks ignore letter case."""
    try:
        return {fold(path.name) for path in folder.iterdir()}
    except OSError:
        return set()
