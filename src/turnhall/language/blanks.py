"""Fill the blanks of a message, such as `{name}`, or read them back from the finished text."""

import re
from collections.abc import Callable
from typing import NamedTuple

_BLANK = re.compile(r"\{(\w+)(?::([^{}]*))?\}")


def names(message: str) -> list[str]:
    return [blank[1] for blank in _BLANK.finditer(message)]


def fixed_parts(message: str) -> list[str]:
    """The text before, between and after the blanks."""
    return _BLANK.split(message)[::3]


def fill(message: str, value: Callable[[str, str], str]) -> str:
    """Replace each blank with `value(name, format)`.

    `str.format` would let a translation reach the attributes of a value.
    """
    return _BLANK.sub(lambda blank: value(blank[1], blank[2] or ""), message)


def reword(message: str, change: Callable[[str], str]) -> str:
    """Change all of a message but its blanks."""
    blanks = [blank[0] for blank in _BLANK.finditer(message)]
    parts = zip(fixed_parts(message), [*blanks, ""], strict=True)
    return "".join(change(fixed) + blank for fixed, blank in parts)


class Pattern(NamedTuple):
    """A message with blanks, as a way to recognise what was made from it."""

    fixed: list[str]
    names: list[str]

    @classmethod
    def of(cls, message: str) -> "Pattern":
        return cls(fixed_parts(message), names(message))

    def read(self, text: str) -> dict[str, str] | None:
        """The values that give this text, if any do. It takes one pass, whatever the text."""
        first, *between, last = self.fixed
        if not (text.startswith(first) and text.endswith(last)):
            return None
        rest, values = text[len(first) : len(text) - len(last)], []
        for fixed in between:
            if (end := rest.find(fixed, 1)) < 0:
                return None
            values.append(rest[:end])
            rest = rest[end + len(fixed) :]
        return dict(zip(self.names, [*values, rest], strict=True)) if rest else None
