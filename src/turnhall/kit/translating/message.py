"""One thing to translate."""

import re
from typing import NamedTuple

from turnhall.language import blanks


class Message(NamedTuple):
    text: str
    # The file that it is in, to guide a translator.
    place: str
    # If it depends on a number, the text for many.
    many: str | None = None
    context: str | None = None


def has_words(text: str) -> bool:
    """Whether there is anything to translate, beside blanks, numbers and single letters."""
    return bool(re.search(r"[^\W\d_]{2}", " ".join(blanks.fixed_parts(text))))
