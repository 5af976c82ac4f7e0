"""The translations of the site, or of one game, into one language."""

import gettext
import re
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import NamedTuple

from turnhall.language import blanks

# As gettext joins a context to its message.
CONTEXT = "\x04"
ENGLISH_PLURAL = "n != 1"

_GROUPED = re.compile(r"[-+]?\d{1,3}(,\d{3})+")
_COUNT = re.compile(r"-?[\d,]{1,20}")


class Entry(NamedTuple):
    """A translation. If it depends on a number, it has several forms, and the English for many."""

    forms: tuple[str, ...]
    many: str | None = None


class Catalogue:
    def __init__(
        self, tag: str, entries: Mapping[str, Entry], plural: str = ENGLISH_PLURAL
    ) -> None:
        # As in a page's `lang`.
        self.tag = tag
        self.entries = entries
        # In C, which of an entry's forms suits the number `n`.
        self.plural = plural

    def message(self, text: str) -> str:
        """The translation of a message, with its blanks still to fill."""
        entry = self.entries.get(text)
        return entry.forms[0] if entry else text.rpartition(CONTEXT)[2]

    def counted(self, one: str, many: str, count: float) -> str:
        """The form of a message that suits a number."""
        if entry := self.entries.get(one):
            return entry.forms[min(self._form(abs(int(count))), len(entry.forms) - 1)]
        return one if count == 1 else many

    def number(self, english: str) -> str:
        """Write "12,000" as this language does. Any other text stays as it is."""
        if not (self.entries and _GROUPED.fullmatch(english)):
            return english
        from babel.numbers import format_decimal

        sign = "+" if english.startswith("+") else ""
        return sign + format_decimal(int(english.replace(",", "")), locale=self._locale)

    def translate(self, english: str, value: Callable[[str], str] | None = None) -> str:
        """Translate finished text, by finding the message that it was made from.

        `value` says how to show what filled a blank. kit/catalogue.js does the same.
        """
        if not (found := self.source_of(english)):
            return self.number(english)
        one, values = found
        count = values.get("count", "1") if self.entries[one].many else "1"
        form = self.counted(one, one, int(count.replace(",", "")))
        return blanks.fill(form, lambda name, _: (value or self.number)(values.get(name, "")))

    def translate_all(self, english: str) -> str:
        """Translate finished text, and whatever filled its blanks."""
        return self.translate(english, self.translate_all)

    def source_of(self, english: str) -> tuple[str, dict[str, str]] | None:
        """The message that gives this text, and the values of its blanks."""
        if english in self.entries and not blanks.names(english):
            return english, {}
        for pattern, one in self._patterns:
            values = pattern.read(english)
            if values and (not self.entries[one].many or _is_count(values.get("count", "1"))):
                return one, values
        return None

    @cached_property
    def _patterns(self) -> list[tuple[blanks.Pattern, str]]:
        """Those that say the most come first."""
        patterns = [
            (blanks.Pattern.of(text), one)
            for one, entry in self.entries.items()
            for text in (one, entry.many)
            if text and blanks.names(text) and CONTEXT not in one
        ]
        return sorted(patterns, key=lambda each: -len("".join(each[0].fixed)))

    @cached_property
    def _form(self) -> Callable[[int], int]:
        return gettext.c2py(self.plural)

    @property
    def _locale(self) -> str:
        return "en" if self.tag.startswith("en") else self.tag.replace("-", "_")


def _is_count(text: str) -> bool:
    return bool(_COUNT.fullmatch(text) and text.strip("-,"))


ENGLISH = Catalogue("en", {})
