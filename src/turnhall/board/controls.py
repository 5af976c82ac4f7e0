"""Buttons, choosers and text boxes: ways to make a move without a piece on the board."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Unpack

from msgspec import Struct
from msgspec.structs import asdict, replace

from turnhall.board.making import Part, Traits, make, word
from turnhall.board.numbers import number_box
from turnhall.rules.piece import Piece

# A chooser of more numbers than this is a number box, whose size does not grow with them.
_MOST_LISTED = 50


def button(*parts: Part, **traits: Unpack[Traits]) -> Piece:
    """A button, which is greyed while its move is not legal."""
    return make("button", parts, **traits)


def action_bar(*parts: Part) -> Piece:
    """Controls at the foot of the board. On a phone they stay on the screen as the page scrolls."""
    return make("action_bar", parts)


def chooser(label: str, moves: Iterable[Any], /, **looks: Callable[[Any], Part]) -> Piece | None:
    """Pick one of many moves, a field at a time, and make it with a button that says `label`.

    A keyword says how to show a field's values: `chooser("Bid", bids, face=die)`.
    """
    listed = moves if isinstance(moves, range) else list(moves)
    if not listed:
        return None
    if not looks and (numbers := _wide_range(listed)):
        return number_box(label, numbers)
    records = [_fields(move) for move in listed]
    names = list(records[0])
    if any(list(record) != names for record in records):
        raise TypeError("chooser() needs moves of one kind. Give the others a button each")
    if unknown := looks.keys() - set(names):
        raise TypeError(f"these moves have no field {min(unknown)!r}. They have {', '.join(names)}")
    values = {name: _distinct([record[name] for record in records]) for name in names}
    fields = [
        make("field", [make("option", looks.get(name, word)(v)) for v in values[name]], label=name)
        for name in names
    ]
    # For each move, the number of its option in each field.
    picks = [[values[name].index(record[name]) for name in names] for record in records]
    made = make("chooser", fields, label=label, value=picks)
    return replace(made, moves=list(listed))


def checklist(label: str, moves: Iterable[Any], look: Callable[[Any], Part] = word) -> Piece | None:
    """Tick several things, such as cards to discard, and make that move with a button.

    Each move is a list or tuple, or a Struct with one such field. `look` shows one thing.
    """
    listed = list(moves)
    if not listed:
        return None
    # Each thing and which copy of it, since a hand may hold two sevens.
    options: list[tuple[Any, int]] = []
    picks = []
    for things in map(_things, listed):
        copies = [(thing, things[:n].count(thing)) for n, thing in enumerate(things)]
        options += [copy for copy in copies if copy not in options]
        picks.append(sorted(map(options.index, copies)))
    if len(set(map(tuple, picks))) < len(picks):
        raise TypeError("checklist() was given two moves of the same things. List each once")
    kinds = _distinct([thing for thing, _ in options])
    shown = sorted(options, key=lambda option: kinds.index(option[0]))
    value = [[shown.index(options[number]) for number in pick] for pick in picks]
    parts = [make("option", look(thing), value=kinds.index(thing)) for thing, _ in shown]
    return replace(make("checklist", parts, label=label, value=value), moves=listed)


def choices(label: str, moves: Iterable[Any], look: Callable[[Any], Part]) -> Piece | None:
    """Say how to show moves that have the same steps, as in a promotion. It takes no room.

    Once the steps are taken, the player is asked `label`, and offered `look(move)` for each.
    """
    options = [make("option", look(move), value=move) for move in moves]
    named = [option for option in options if option.parts]
    return make("choices", named, label=label) if named else None


def text_box(label: str, *, hint: str = "") -> Piece:
    """A box for a move that is typed, such as a word, with a button that says `label`."""
    return make("text_box", label=label, value=str(hint) or None)


def _wide_range(moves: Sequence[Any]) -> range | None:
    """The range that these moves make up, if they are many whole numbers at even steps."""
    if not moves[_MOST_LISTED:]:
        return None
    if isinstance(moves, range):
        return moves if moves.step > 0 else moves[::-1]
    if any(type(move) is not int for move in moves):
        return None
    ordered = sorted(moves)
    numbers = range(ordered[0], ordered[-1] + 1, ordered[1] - ordered[0] or 1)
    return numbers if len(numbers) == len(ordered) and list(numbers) == ordered else None


def _fields(move: Any) -> dict[str, Any]:
    if isinstance(move, Struct):
        return asdict(move)
    if isinstance(move, dict):
        return move
    if isinstance(move, tuple | list):
        names = getattr(move, "_fields", None) or [f"part_{n + 1}" for n in range(len(move))]
        return dict(zip(names, move, strict=True))
    return {"value": move}


def _things(move: Any) -> list[Any]:
    found = [move] if isinstance(move, tuple | list) else _fields(move).values()
    lists = [part for part in found if isinstance(part, tuple | list)]
    if len(lists) != 1:
        raise TypeError(f"checklist() needs moves that each hold one list, not {move!r:.60}")
    return list(lists[0])


def _distinct(values: list[Any]) -> list[Any]:
    """The distinct values: sorted if they are numbers, and otherwise in their first order."""
    if all(isinstance(value, int | float) for value in values):
        return sorted(set(values))
    return [value for index, value in enumerate(values) if values.index(value) == index]
