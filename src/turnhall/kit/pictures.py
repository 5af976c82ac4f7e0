"""Find the pictures in a drawing that a player would not see or hear."""

from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import Any
from xml.etree import ElementTree

import msgspec

from turnhall.rules.game import Game
from turnhall.rules.piece import Piece
from turnhall.web.game_files import folders_of, locate, pictures_in

_SVG = "http://www.w3.org/2000/svg"


class BadPicture(Exception):
    """A picture cannot be shown. `what` names the cause, and `cure` the fix."""

    def __init__(self, what: str, cure: str) -> None:
        super().__init__(f"{what} {cure}")
        self.what, self.cure = what, cure


def vet_pictures(game: type[Game[Any]], board: msgspec.Raw) -> None:
    """Raise `BadPicture` for the first picture in a drawing that has a fault."""
    if b'"picture"' not in bytes(board):
        return
    root = msgspec.convert(msgspec.json.decode(board)["piece"], Piece)
    for picture, has_words in _pictures(root, is_labelled=False):
        name = picture.value["file"]
        _vet_file(game, name)
        if not has_words:
            column, row, columns, _ = picture.value["cell"]
            raise BadPicture(
                f"Cell {row * columns + column} of {name} has no words for a screen reader.",
                'Give sheet() names=, or the picture a label=. For a decoration, use label="".',
            )


def _pictures(piece: Piece, *, is_labelled: bool) -> Iterator[tuple[Piece, bool]]:
    if piece.kind == "picture":
        yield piece, is_labelled or piece.label is not None
    # The label of one of these is said in place of all that it holds.
    is_labelled |= piece.kind in ("cell", "card", "pile", "button") and piece.label is not None
    for part in piece.parts:
        if isinstance(part, Piece):
            yield from _pictures(part, is_labelled=is_labelled)
    if isinstance(piece.closer, tuple):
        yield from _pictures(Piece("column", piece.closer), is_labelled=False)


# The workbench starts afresh when a file changes.
@lru_cache(maxsize=4096)
def _vet_file(game: type[Game[Any]], name: str) -> None:
    folders = folders_of(game)
    file, names = locate(folders, PurePosixPath(name)), pictures_in(folders)
    # A file system that ignores case would hide a name that fails on the server.
    if file is None or (name not in names and name.lower() in map(str.lower, names)):
        raise _not_found(name, folders, names)
    if name.lower().endswith(".svg"):
        _vet_svg(name, file)
    else:
        _vet_bitmap(name, file)


def _not_found(name: str, folders: Sequence[Path], names: set[str]) -> BadPicture:
    if any((folder / name).is_symlink() for folder in folders):
        what = f"{name} is not served, since it is a link that leads out of assets/."
        return BadPicture(what, "Copy the file there.")
    near = get_close_matches(name, names - {name}, 1, 0.8)
    cure = f"Did you mean {near[0]}?" if near else "Put it there, or correct its name."
    return BadPicture(f"There is no picture {name} in {' or '.join(map(str, folders))}.", cure)


def _vet_svg(name: str, file: Path) -> None:
    try:
        root = ElementTree.parse(file).getroot()
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise BadPicture(f"{name} is not valid SVG: {error}.", "Mend the file.") from None
    if root.tag != f"{{{_SVG}}}svg":
        what = f"A browser will not show {name}, since it does not say that it is SVG."
        raise BadPicture(what, f'Start it with <svg xmlns="{_SVG}" viewBox="...">.')
    if not ("viewBox" in root.attrib or {"width", "height"} <= root.attrib.keys()):
        raise BadPicture(f"{name} has no size.", "Give its <svg> a viewBox.")


def _vet_bitmap(name: str, file: Path) -> None:
    from PIL import Image  # Slow to import, and many games have only SVG.

    try:
        Image.open(file, formats=("PNG", "JPEG", "WEBP")).close()
    except (OSError, Image.DecompressionBombError) as error:
        what = f"{name} cannot be read as PNG, JPEG or WebP: {error}."
        raise BadPicture(what, "Save it again in one of those formats.") from None
