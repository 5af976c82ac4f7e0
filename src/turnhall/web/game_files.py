"""Look for a file in the folders of a game and of the games that it extends."""

from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import Any

from turnhall.board.pictures import is_picture
from turnhall.rules.game import Game
from turnhall.rules.loading import source_files

ASSETS = "assets"
_BESIDE_THE_RULES = {".js", ".css", ".svg", ".png", ".webp"}


def folders_of(game: type[Game[Any]]) -> list[Path]:
    return [source.parent for source in source_files(game)]


def pictures_in(folders: Sequence[Path]) -> set[str]:
    """The names of the files that a drawing may show."""
    files = ((folder, file) for folder in folders for file in (folder / ASSETS).rglob("*"))
    return set(filter(is_picture, (file.relative_to(home).as_posix() for home, file in files)))


def locate(folders: Sequence[Path], path: PurePosixPath) -> Path | None:
    """The file in the first folder that has it, unless it is of a kind that is never served."""
    parts = path.parts
    if not parts or any(part.startswith(".") or set(part) & set("\\:\0") for part in parts):
        return None
    if not (parts[0] == ASSETS if len(parts) > 1 else path.suffix in _BESIDE_THE_RULES):
        return None
    try:
        return next((folder / path for folder in folders if _holds(folder, path)), None)
    except OSError:
        return None


def _holds(folder: Path, path: PurePosixPath) -> bool:
    """Whether the file is there, and is not a link that leads out of the folder or its assets."""
    file = folder / path
    homes = [folder, folder / ASSETS] if len(path.parts) > 1 else [folder]
    return file.is_file() and all(file.resolve().is_relative_to(home.resolve()) for home in homes)
