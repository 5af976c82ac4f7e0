"""Find a game by its installed name or by the path of its file."""

import copyreg
import importlib.util
import os
import re
import sys
from contextlib import suppress
from functools import lru_cache
from hashlib import blake2b
from importlib.machinery import ModuleSpec, SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from turnhall.rules.advice import explained
from turnhall.rules.errors import BadGame
from turnhall.rules.game import Game
from turnhall.rules.rulebook import Rulebook, rulebook

if TYPE_CHECKING:
    from importlib.metadata import EntryPoints

# How Python source declares its encoding, in a comment on its first or second line.
_CODING = re.compile(rb"(?:[ \t]*(?:#.*)?\r?\n)??[ \t]*#.*?coding[:=][ \t]*([-\w.]+)")
_GROUP = "turnhall.games"
_FILE_MODULE = "turnhall_game_"


def installed_games() -> list[str]:
    return sorted(_entry_points().names)


def is_shipped(module: str) -> bool:
    return module.startswith("turnhall.games.")


def load_game(name: str | os.PathLike[str]) -> type[Game[Any]]:
    """The class of an installed game, or of the one game in a Python file. Raises `BadGame`."""
    text = os.fspath(name).strip()
    is_path = not isinstance(name, str) or text.lower().endswith(".py") or Path(text).name != text
    game = _only_game(import_file(Path(text)), text) if is_path else _installed(text)
    rulebook(game)
    return game


def import_file(path: Path, source: bytes | None = None) -> ModuleType:
    """Run a file as a module, once for each text that it has.

    The module's name is the same in every process, so its classes can cross to a bot's worker.
    That process passes the text as `source`, in case the file has changed.
    """
    path = path.expanduser().resolve()
    try:
        source = path.read_bytes() if source is None else source
    except OSError as error:
        raise BadGame(f"Cannot read {path}: {error.strerror}.") from None
    name = _FILE_MODULE + blake2b(os.fsencode(path) + source, digest_size=8).hexdigest()
    if name in sys.modules:
        return sys.modules[name]
    spec = ModuleSpec(name, SourceFileLoader(name, str(path)))
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    vars(module).update(__file__=str(path), __source__=source)
    # Lets the file import its neighbours, without letting them hide an installed package.
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
        importlib.invalidate_caches()
    try:
        exec(compile(read_source(source), path, "exec", dont_inherit=True), module.__dict__)
    except (Exception, SystemExit) as error:
        del sys.modules[name]
        raise BadGame(f"{_place(path, error)}: {explained(error)}") from error
    return module


def read_source(source: bytes) -> str:
    """The text of a game's file. Raises `BadEncoding`."""
    from turnhall.text_files import decode_text  # `import turnhall` loads the rules alone.

    coding = _CODING.match(source)
    return decode_text(source, coding[1].decode() if coding else "UTF-8")


def is_from_file(game: type[Game[Any]]) -> bool:
    """Whether the game was loaded by its path, and so cannot be imported by its module's name."""
    return game.__module__.startswith(_FILE_MODULE)


def file_text(module: ModuleType) -> bytes | None:
    """The text that `import_file` ran, or None for a module that was imported by its name."""
    return module.__source__ if module.__name__.startswith(_FILE_MODULE) else None


def file_texts(game: type[Game[Any]]) -> list[tuple[str, bytes]]:
    """The path and text of each file that `import_file` ran for this game, its bases' first."""
    texts = [(module.__file__, file_text(module)) for module in reversed(source_modules(game))]
    return [(path, text) for path, text in texts if path and text is not None]


def source_modules(game: type[Game[Any]]) -> list[ModuleType]:
    """The modules whose files define the game and the games that it extends, its own first."""
    games = [cls for cls in game.__mro__ if issubclass(cls, Game)]
    names = dict.fromkeys(cls.__module__ for cls in games if cls.__module__ != Game.__module__)
    return [sys.modules[name] for name in names if getattr(sys.modules.get(name), "__file__", None)]


def source_files(game: type[Game[Any]]) -> list[Path]:
    """The files that define the game and the games that it extends, its own first."""
    return [Path(str(module.__file__)) for module in source_modules(game)]


class _GameFile:
    """Runs a game's file as it is unpickled, so that the classes after it can be found."""

    def __init__(self, path: str, source: bytes) -> None:
        self.path, self.source = path, source

    def __reduce__(self) -> tuple[Any, ...]:
        return import_file, (Path(self.path), self.source)


def _pickle_rulebook(rules: Rulebook) -> tuple[Any, ...]:
    return _unpickle_rulebook, ([_GameFile(*file) for file in file_texts(rules.game)], rules.game)


def _unpickle_rulebook(_modules: list[ModuleType], game: type[Game[Any]]) -> Rulebook:
    return rulebook(game)


copyreg.pickle(Rulebook, _pickle_rulebook)


def _entry_points() -> "EntryPoints":
    """Read again only when a folder of `sys.path` has changed, as an install changes one."""
    changed = {}
    for folder in map(Path, sys.path):
        with suppress(OSError):
            changed[folder.absolute()] = folder.stat().st_mtime_ns
    return _read_entry_points(tuple(changed.items()))


@lru_cache(1)
def _read_entry_points(_folders: object) -> "EntryPoints":
    from importlib.metadata import entry_points  # Too slow for `import turnhall`.

    return entry_points(group=_GROUP)


def _installed(name: str) -> type[Game[Any]]:
    # An author's game keeps its name when a release ships one of the same name.
    for point in sorted(_entry_points(), key=lambda point: is_shipped(point.module)):
        if point.name.casefold() == name.casefold():
            try:
                game: type[Game[Any]] = point.load()
            except Exception as error:
                raise BadGame(f"{point.name} failed to load. {explained(error)}") from error
            return game
    raise BadGame(
        f"No game is called {name!r}. Give the path of a .py file, "
        f"or one of: {', '.join(installed_games())}."
    )


def _only_game(module: ModuleType, path: str) -> type[Game[Any]]:
    games = {
        value
        for value in vars(module).values()
        if isinstance(value, type)
        and issubclass(value, Game)
        and value.__module__ == module.__name__
    }
    leaves = games - {base for game in games for base in game.__mro__[1:]}
    if len(leaves) != 1:
        found = " and ".join(sorted(game.__name__ for game in leaves)) or "none"
        raise BadGame(
            f"{path} must define one class that extends Game or OpenGame; it has {found}."
        )
    return leaves.pop()


def _place(path: Path, error: BaseException) -> str:
    import traceback

    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == str(path)]
    return f"{path}, line {lines[-1]}" if lines else str(path)
