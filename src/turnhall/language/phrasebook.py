"""The translations of the site, or of one game, into one language."""

import gettext
import re
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from turnhall.language import blanks

# As gettext joins a context to its message.
CONTEXT = "\x04"
ENGLISH_PLURAL = "n != 1"

_LONGEST_SENTENCE = 500
_GROUPED = re.compile(r"[-+]?\d{1,3}(,\d{3})+")
_COUNT = re.compile(r"-?[\d,]{1,20}")


class Entry(NamedTuple):
    """A translation. If it depends on a number, it has several forms, and the English for many."""

    forms: tuple[str, ...]
    many: str | None = None


class Source(NamedTuple):
    """How some text was made: from which message, with what in its blanks."""

    message: str
    values: dict[str, str]
    is_capitalised: bool


class Phrasebook:
    def __init__(
        self,
        tag: str,
        entries: Mapping[str, Entry],
        plural: str = ENGLISH_PLURAL,
        thousands: str = ",",
    ) -> None:
        # As in a page's `lang`.
        self.tag = tag
        self.entries = entries
        # In C, which of an entry's forms suits the number `n`.
        self.plural = plural
        self.thousands = thousands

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
        return english.replace(",", self.thousands) if _GROUPED.fullmatch(english) else english

    def translate(self, english: str, others: Iterable["Phrasebook"] = ()) -> str:
        """Translate finished text, by finding the message that it was made from.

        What filled its blanks may be a player's own text, so only a whole sentence is translated.
        A blank named `why` holds another message, from this phrasebook or one of `others`.
        """
        if not (found := self.source_of(english)):
            return self.number(english)
        one, values, is_capitalised = found
        values = {"count": "1"} | values
        count = values["count"] if self.entries[one].many else "1"
        form = self.counted(one, one, int(count.replace(",", "")))
        values = {
            name: self._reason(value, others) if name == "why" else self._value(value)
            for name, value in values.items()
        }
        text = blanks.fill(form, lambda name, _: values.get(name, ""))
        return text[:1].upper() + text[1:] if is_capitalised else text

    def source_of(self, english: str) -> Source | None:
        """Find the message that gives this text. kit/phrasebook.js does the same."""
        texts = dict.fromkeys((english, english[:1].lower() + english[1:]))
        for text in texts:
            if text in self.entries and not blanks.names(text):
                return Source(text, {}, text != english)
        for pattern, one in self._patterns if len(english) <= _LONGEST_SENTENCE else ():
            for text in texts:
                values = pattern.read(text)
                if values and (not self.entries[one].many or _is_count(values.get("count", "1"))):
                    return Source(one, values, text != english)
        return None

    def _reason(self, english: str, others: Iterable["Phrasebook"]) -> str:
        knowing = (book for book in chain([self], others) if book.source_of(english))
        return next(knowing, self).translate(english)

    def _value(self, english: str) -> str:
        is_sentence = english.endswith(".") and " " in english
        return self.message(english) if is_sentence else self.number(english)

    @cached_property
    def _patterns(self) -> list[tuple[blanks.Pattern, str]]:
        """Those that say the most come first."""
        patterns = [
            (blanks.Pattern.of(text), one)
            for one, entry in self.entries.items()
            for text in (one, entry.many)
            if text and blanks.names(text) and any(blanks.fixed_parts(text)) and CONTEXT not in one
        ]
        return sorted(patterns, key=lambda each: -len("".join(each[0].fixed)))

    @cached_property
    def _form(self) -> Callable[[int], int]:
        return gettext.c2py(self.plural)


def _is_count(text: str) -> bool:
    return bool(_COUNT.fullmatch(text) and text.strip("-,"))


ENGLISH = Phrasebook("en", {})
