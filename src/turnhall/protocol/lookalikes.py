"""Tell when two texts look alike, although they are written with different letters."""

import unicodedata
from functools import cache
from string import ascii_lowercase

_PLAIN = str.maketrans("01|i", "olll")


def skeleton(text: str) -> str:
    """Reduce a text to a key that is equal for texts that look alike.

    Case, accents, spaces and punctuation are ignored.
    """
    bare = unicodedata.normalize("NFKD", text)
    if not bare.isascii():
        bare = bare.translate(_latin_twins())
    return "".join(filter(str.isalnum, bare.lower().translate(_PLAIN).replace("rn", "m")))


@cache
def _latin_twins() -> dict[int, str]:
    # Unicode's list takes 15 MB, so it is read only when it is needed.
    from confusable_homoglyphs.confusables import confusables_data

    twins: dict[int, str] = {}
    for letter in ascii_lowercase:
        forms = [letter, letter.upper()]
        if letter != "x":  # It alone has no small capital.
            forms.append(unicodedata.lookup(f"LATIN LETTER SMALL CAPITAL {letter}"))
        for form in forms:
            alike = [entry["c"].strip("\u200e") for entry in confusables_data.get(form, ())]
            twins |= {ord(c): letter for c in (form, *alike) if len(c) == 1 and not c.isascii()}
    return twins
