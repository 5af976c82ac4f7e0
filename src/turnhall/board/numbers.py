"""A control for any number in a range. What is sent does not grow with the range."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeAlias

import msgspec

from turnhall.board.making import Part, make
from turnhall.rules.piece import Piece

# The keys and indexes that lead to a part of a move's JSON.
Path: TypeAlias = list[str | int]

_MOST_EXACT = 2**53


def number_box(
    label: str,
    numbers: range,
    *,
    move: Callable[[int], Any] = int,
    shortcuts: Mapping[str, int] | None = None,
    beside: Part = None,
) -> Piece:
    """Type or slide to one of `numbers`, and make `move(number)` with a button that says `label`.

    Each of the `shortcuts` is a button that sets the number. `beside` goes in the main button's
    row. With no numbers, the control is greyed.
    """
    if not (isinstance(numbers, range) and numbers.step > 0):
        raise TypeError(f"number_box() needs a range that goes up, not {numbers!r:.60}")
    if max(abs(numbers.start), abs(numbers.stop)) > _MOST_EXACT:
        raise ValueError(f"a browser cannot count exactly beyond {_MOST_EXACT:,}, as in {numbers}")
    value: dict[str, Any] = {"shortcuts": []}
    for name, number in (shortcuts or {}).items():
        if type(number) is not int:
            raise TypeError(f"the shortcut {name!r} needs a whole number, not {number!r:.60}")
        value["shortcuts"].append((str(name), _nearest(numbers, number)))
    if not numbers:
        return make("number_box", beside, label=label, value=value)
    least, most = numbers[0], numbers[-1]
    value |= {"least": least, "most": most, "step": numbers.step, "path": _path(move, least, most)}
    return make("number_box", beside, label=label, value=value, move=move(least))


def numbers_of(box: Mapping[str, Any]) -> range:
    """The numbers of a number box that is given as plain JSON values."""
    value = box["value"]
    return range(value["least"], value["most"] + 1, value["step"]) if "moves" in box else range(0)


def can_make(box: Mapping[str, Any], move: Any) -> bool:
    """Whether a number box can make this move. Both are given as plain JSON values."""
    numbers = numbers_of(box)
    return bool(numbers) and all(
        path == box["value"]["path"] and type(number) is int and number in numbers
        for path, _, number in _differences(box["moves"][0], move, [])
    )


def _nearest(numbers: range, number: int) -> int | None:
    index = round((number - numbers.start) / numbers.step)
    return numbers[max(0, min(index, len(numbers) - 1))] if numbers else None


def _path(move: Callable[[int], Any], least: int, most: int) -> Path | None:
    """Where in a move its number is, so that the browser can put another there."""
    if least == most:
        return None
    first, last = (msgspec.json.decode(msgspec.json.encode(move(n))) for n in (least, most))
    match list(_differences(first, last, [])):
        case [(path, one, other)] if (one, other) == (least, most):
            return path
    raise TypeError(
        "number_box() needs moves that hold the number itself, once, and are otherwise alike, "
        f"as with move=lambda n: Bid(n). It was given {first!r:.60} and {last!r:.60}"
    )


def _differences(one: Any, other: Any, path: Path) -> Iterator[tuple[Path, Any, Any]]:
    if isinstance(one, dict) and isinstance(other, dict) and one.keys() == other.keys():
        for key in one:
            yield from _differences(one[key], other[key], [*path, key])
    elif isinstance(one, list) and isinstance(other, list) and len(one) == len(other):
        for index, pair in enumerate(zip(one, other, strict=True)):
            yield from _differences(pair[0], pair[1], [*path, index])
    elif one != other:
        yield path, one, other
