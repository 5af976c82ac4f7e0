"""A made-up language, in which untranslated text stands out and everything is longer."""

import re
from collections.abc import Iterable

from turnhall.language import blanks
from turnhall.language.phrasebook import CONTEXT, Entry, Phrasebook
from turnhall.language.tags import PSEUDO

_ACCENTED = str.maketrans(
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ",
    "áƀçďéƒĝĥíĵķĺɱñóƥɋŕšţúṽŵẋýžÁƁÇĎÉƑĜĤÍĴĶĹṀÑÓƤɊŔŠŢÚṼŴẊÝŽ",
)
# Doubling these makes English about a third longer, as French and Spanish are.
_VOWEL = re.compile("[aeiou]")


def pseudo_of(phrasebooks: Iterable[Phrasebook]) -> Phrasebook:
    """The made-up language, with every message that any of these has."""
    entries = {
        key: Entry(tuple(map(_stretched, filter(None, (key, entry.many)))), entry.many)
        for phrasebook in phrasebooks
        for key, entry in phrasebook.entries.items()
    }
    return Phrasebook(PSEUDO, entries)


def _stretched(key: str) -> str:
    message = key.rpartition(CONTEXT)[2]
    return blanks.reword(message, lambda text: _VOWEL.sub(r"\g<0>\g<0>", text).translate(_ACCENTED))
