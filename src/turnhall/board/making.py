"""Build pieces for the helpers. Arguments are checked here, so errors name the author's line."""

from collections.abc import Iterable, Iterator, Mapping
from enum import Enum
from typing import Any, TypeAlias, TypedDict, Unpack, get_args

import msgspec

from turnhall.rules.outcome import Seat
from turnhall.rules.piece import Colour, Piece

# None, False and what is empty are left out, so that `view.bid and text(...)` works.
Part: TypeAlias = "Piece | str | float | Enum | Iterable[Part] | None"


class Traits(TypedDict, total=False):
    """The keywords of anything that can be chosen."""

    move: Any
    starts: Iterable[Any]
    ends: Iterable[Any]
    colour: Colour | None
    label: str | None
    lit: bool
    tip: str | None
    closer: Part
    key: Any
    in_hand: bool


def make(
    kind: str,
    parts: Part = None,
    /,
    *,
    seat: Seat | None = None,
    value: Any = None,
    **traits: Unpack[Traits],
) -> Piece:
    if traits and (unknown := traits.keys() - Traits.__annotations__.keys()):
        known = ", ".join(Traits.__annotations__)
        raise TypeError(f"{kind}() has no keyword {min(unknown)!r}. Every piece takes: {known}")
    if not (seat is None or (type(seat) is int and seat >= 0)):
        raise TypeError(f"{kind}() needs a seat, which is a whole number from 0, not {seat!r}")
    move, label = traits.get("move"), traits.get("label")
    steps: list[tuple[int, Any]] = []
    if "starts" in traits:
        steps += [(0, start) for start in _moves("starts", traits["starts"])]
    if "ends" in traits:
        steps += [(1, end) for end in _moves("ends", traits["ends"])]
    return Piece(
        kind,
        tuple(flatten(parts)),
        () if move is None else (move,),
        tuple(steps),
        None if label is None else str(label),
        seat,
        _colour(traits.get("colour")),
        value,
        bool(traits.get("lit")),
        tip=_tip(traits.get("tip")),
        closer=_closer(traits.get("closer")),
        key=_key(traits.get("key")),
        in_hand=bool(traits.get("in_hand")),
    )


def flatten(part: Part) -> Iterator[Piece | str]:
    if isinstance(part, Piece):
        yield part
    elif part is None or part is False or (isinstance(part, Mapping) and not part):
        return
    elif isinstance(part, (str, int, float, Enum)):
        if text := word(part):
            yield text
    elif isinstance(part, Iterable) and not isinstance(part, (Mapping, bytes)):
        for inner in part:
            yield from flatten(inner)
    else:
        raise TypeError(f"expected text, a number, a piece or a list of them, not {part!r:.60}")


def word(value: object) -> str:
    if isinstance(value, Enum):
        return value.value if isinstance(value.value, str) else value.name.lower().replace("_", " ")
    if value is None or isinstance(value, bool):
        return {None: "none", True: "yes", False: "no"}[value]
    return str(value)


def _moves(keyword: str, moves: object) -> Iterable[Any]:
    if not isinstance(moves, Iterable) or isinstance(moves, str):
        raise TypeError(f"{keyword}= takes a list of moves, not {moves!r:.60}")
    return moves


def _key(key: object) -> str | None:
    try:
        return None if key is None else msgspec.json.encode(key).decode()
    except TypeError:
        raise TypeError(
            f"key= takes text, a number, a tuple or a Struct, not {key!r:.60}"
        ) from None


def _tip(tip: object) -> str | None:
    if tip and not isinstance(tip, str):
        raise TypeError(f"tip= takes text, not {tip!r:.60}. For pieces, use closer=")
    return str(tip) if tip else None


def _closer(closer: Part) -> tuple[Piece | str, ...] | bool:
    return True if closer is True else (closer is not None and tuple(flatten(closer))) or False


def _colour(colour: object) -> str | None:
    if colour is None:
        return None
    name = word(colour).strip().lower()
    if name not in get_args(Colour):
        raise ValueError(f"there is no colour {colour!r}. Use: {', '.join(get_args(Colour))}")
    return name
