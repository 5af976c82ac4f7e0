"""Make up what else a player might have typed, in a game whose `moves` is only a sample."""

import re
import sys
from collections.abc import Iterator
from functools import cache
from string import ascii_lowercase, ascii_uppercase, digits
from typing import Any

import msgspec
from msgspec import Raw

from turnhall.kit.checking.values import leaves, put

_SHIFTS = 1, 2, 3, 5
_WORDS = 4


def other_moves(game: Any, move: Raw) -> list[Raw]:
    """The move with one of its texts or numbers changed. The rules may refuse any of them."""
    value = msgspec.json.decode(move)
    moves = (put(value, path, new) for path, old in leaves(value) for new in others(game, old))
    return [Raw(msgspec.json.encode(other)) for other in moves]


def others(game: Any, value: Any) -> list[Any]:
    """Values like this one. A text keeps its length, which a game may well make known."""
    if type(value) in (int, float):
        return [value + 1, value - 1, value + 2, value - 2]
    if type(value) is not str:
        return []
    known = [word for word in _vocabulary(game) if len(word) == len(value) and word != value]
    texts = known[:_WORDS] + ["".join(_shifted(value, by)) for by in _SHIFTS]
    return [text for text in dict.fromkeys(texts) if text != value]


def letters(value: Any) -> str:
    """All the letters and digits in a value, so that a text is known however it is tidied."""
    return re.sub(r"[\W_]", "", "".join(str(leaf) for _, leaf in leaves(value))).casefold()


def _shifted(text: str, by: int) -> Iterator[str]:
    for char in text:
        if row := next((r for r in (ascii_lowercase, ascii_uppercase, digits) if char in r), None):
            yield row[(row.index(char) + by) % len(row)]
        else:
            yield chr(ord(char) + by) if char.isalpha() else char


@cache
def _vocabulary(game: Any) -> list[str]:
    """The words in the game's constants, for rules that take only words from a list."""
    module = getattr(sys.modules.get(game.__module__), "__dict__", {})
    constants = [value for name, value in (*module.items(), *vars(game).items()) if name[0] != "_"]
    lists = [value for value in constants if isinstance(value, list | tuple | set | frozenset)]
    return sorted({word for words in lists for word in words if type(word) is str})
