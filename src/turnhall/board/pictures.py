"""The author's own pictures, from files and sprite sheets, and spots on them."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import PurePosixPath
from typing import Any, TypeAlias, Unpack, overload

from msgspec import Struct
from msgspec.structs import replace

from turnhall.board.making import Part, Traits, make, word
from turnhall.rules.outcome import Seat
from turnhall.rules.piece import Piece

SUFFIXES = ".svg", ".png", ".jpg", ".jpeg", ".webp"
_IN_ASSETS = re.compile(r"assets(/[^./\\:\x00-\x1f][^/\\:\x00-\x1f]*)+")


@dataclass(frozen=True, slots=True)
class Sprite:
    """A whole file, or one cell of a sheet."""

    file: str
    words: str | None
    # Its column and row, and then how many of each the sheet has.
    cell: tuple[int, int, int, int] | None = None


Source: TypeAlias = str | Sprite


class Art(Struct, frozen=True, omit_defaults=True):
    """The `value` of a picture, which kit/drawn/pictures.js reads."""

    file: str
    cell: tuple[int, int, int, int] | None = None
    rotation: float = 0
    size: float = 1
    spot_size: float | None = None
    is_map: bool = False
    is_back: bool = False


@dataclass(frozen=True)
class Sheet:
    """One file of equal cells. Index it by number, by column and row, or by name."""

    file: str
    columns: int
    rows: int
    names: Mapping[str, int]

    def __len__(self) -> int:
        return self.columns * self.rows

    @overload
    def __getitem__(self, key: None) -> None: ...
    @overload
    def __getitem__(self, key: Any) -> Sprite: ...
    def __getitem__(self, key: Any) -> Sprite | None:
        if key is None:
            return None
        number = self._number_of(key)
        row, column = divmod(number, self.columns)
        words = next((name for name, own in self.names.items() if own == number), None)
        return Sprite(self.file, words, (column, row, self.columns, self.rows))

    def _number_of(self, key: Any) -> int:
        match key:
            case int() if 0 <= key < len(self):
                return int(key)
            case (int(column), int(row)) if 0 <= column < self.columns and 0 <= row < self.rows:
                return row * self.columns + column
            case int() | tuple():
                raise IndexError(
                    f"the sheet {self.file} has no cell {key!r}. Its {self.columns} columns and "
                    f"{self.rows} rows make cells 0 to {len(self) - 1}, counted from the top left"
                )
        if word(key) not in self.names:
            known = f"It has: {', '.join(self.names)}" if self.names else "Give sheet() names="
            raise LookupError(f"the sheet {self.file} has no cell called {key!r:.60}. {known:.400}")
        return self.names[word(key)]


def sheet(file: str, columns: int, rows: int = 1, *, names: Iterable[Any] = ()) -> Sheet:
    """A sprite sheet: equal cells with no gaps. `names` are their words, in reading order."""
    if not all(type(count) is int and count > 0 for count in (columns, rows)):
        raise TypeError(f"sheet() needs numbers of columns and rows, not {columns!r} and {rows!r}")
    words = [word(name) for name in names]
    if len(words) > columns * rows:
        raise ValueError(f"the sheet {file} has {columns * rows} cells, but {len(words)} names")
    if twice := [name for name in words if words.count(name) > 1]:
        raise ValueError(f"the sheet {file} has two cells called {twice[0]!r}")
    return Sheet(_sprite(file).file, columns, rows, {name: n for n, name in enumerate(words)})


@overload
def picture(
    source: Source,
    *parts: Part,
    rotation: float = 0,
    size: float = 1,
    seat: Seat | None = None,
    **traits: Unpack[Traits],
) -> Piece: ...
@overload
def picture(
    source: Source | None,
    *parts: Part,
    rotation: float = 0,
    size: float = 1,
    seat: Seat | None = None,
    **traits: Unpack[Traits],
) -> Piece | None: ...
def picture(
    source: Source | None,
    *parts: Part,
    rotation: float = 0,
    size: float = 1,
    seat: Seat | None = None,
    **traits: Unpack[Traits],
) -> Piece | None:
    """A file in `assets/`, or a cell of a `sheet`, with `parts` on it. `picture(None)` is nothing.

    `rotation` is in degrees, clockwise. `size` multiplies its usual width. A seat or a colour
    paints its white parts.
    """
    if source is None:
        return None
    sprite = _sprite(source)
    turn = _number("rotation", rotation) % 360
    art = Art(sprite.file, sprite.cell, turn or 0, _size("size", size))
    if traits.get("label") is None and sprite.words:
        traits["label"] = f"{sprite.words}, turned {turn:g}°" if turn else sprite.words
    return make("picture", parts, seat=seat, value=art, **traits)


def spots(
    source: Source,
    placed: Iterable[tuple[float, float, Part]],
    *,
    rotation: float = 0,
    size: float = 1,
    spot_size: float | None = None,
    zoom: bool = False,
    **traits: Unpack[Traits],
) -> Piece:
    """A picture with a part at each `(x, y, part)`, from its top left, 0, to its bottom right, 1.

    Parts at the same place stand side by side. The spots turn with the picture, and their parts
    stay upright. `spot_size` is a spot's share of the picture's width. With `zoom`, the player can
    pan and zoom it.
    """
    at: dict[tuple[float, float], list[Part]] = {}
    for place, part in map(_placed, placed):
        at.setdefault(place, []).append(part)
    parts = [spot for place in at if (spot := make("spot", at[place], value=place)).parts]
    made = picture(_sprite(source), parts, rotation=rotation, size=size, **traits)
    share = None if spot_size is None else _size("spot_size", spot_size)
    made = replace(made, value=replace(made.value, spot_size=share, is_map=True))
    return make("zoom", made, label=made.label) if zoom else made


def card_back(source: Source) -> Piece:
    """The picture for the back of a card."""
    made = picture(_sprite(source), label="face-down card")
    return replace(made, value=replace(made.value, is_back=True))


def is_picture(name: str) -> bool:
    """Whether a drawing may show a file of this name, and so whether it may be served."""
    return bool(_IN_ASSETS.fullmatch(name)) and name.lower().endswith(SUFFIXES)


def _sprite(source: object) -> Sprite:
    if isinstance(source, Sprite):
        return source
    if isinstance(source, Sheet):
        raise TypeError(f"that is all of the sheet {source.file}. Pick a cell, as in sheet[0]")
    if not isinstance(source, str):
        raise TypeError(f'a picture is a name such as "assets/map.svg", not {source!r:.60}')
    return _whole_file(source)


@lru_cache(maxsize=1024)
def _whole_file(name: str) -> Sprite:
    if not name.lower().endswith(SUFFIXES):
        raise ValueError(f"{name!r:.80} is not a picture. Use one of: {', '.join(SUFFIXES)}")
    if not is_picture(name):
        raise ValueError(
            f"{name!r:.80} would not be served. Put pictures in the folder assets/ beside the "
            'rules, and name them as in "assets/cards/ace.png", with no part that starts with a dot'
        )
    return Sprite(name, re.sub("[-_]+", " ", PurePosixPath(name).stem))


def _placed(placed: object) -> tuple[tuple[float, float], Part]:
    if not (isinstance(placed, Sequence) and len(placed) == 3):
        raise TypeError(f"spots() needs a list of (x, y, piece), not {placed!r:.60}")
    x, y = _number("x", placed[0]), _number("y", placed[1])
    if not (0 <= x <= 1 and 0 <= y <= 1):
        raise ValueError(f"the spot ({x}, {y}) is off the picture. Give x and y from 0 to 1")
    return (round(x, 4), round(y, 4)), placed[2]


def _number(name: str, number: object) -> float:
    if isinstance(number, bool) or not (isinstance(number, int | float) and math.isfinite(number)):
        raise TypeError(f"{name} must be a number, not {number!r:.60}")
    return number


def _size(name: str, number: object) -> float:
    if not 0 < (size := _number(name, number)) <= 20:
        raise ValueError(f"{name} is a multiple, above 0 and up to 20, and not pixels: {size}")
    return 1 if size == 1 else size
