"""Check and tidy the text that people type: names, codes and chat."""

import re
import secrets
import unicodedata

from turnhall.bots.bot import LADDER
from turnhall.protocol.lookalikes import skeleton
from turnhall.protocol.refusal import Refusal

MAX_NAME = 32
MAX_CODE = 32
MAX_CHAT = 300
DELETED_NAME = "Deleted player"

# Leaves out 0, 1, I, L and O, which are misread.
_ALPHABET = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"
_USER_ID_LENGTH = 14
# Ours, or that of a host application's user.
_USER_ID = re.compile(rf"[{_ALPHABET.lower()}]{{{_USER_ID_LENGTH}}}|(?i:host:)\S+")
# What the site calls a seat that has no user.
_SITE_NAMES = frozenset(
    skeleton(name)
    for level in LADDER
    for name in (DELETED_NAME, "Bot", f"{level} bot", f"Bot ({level})")
)
# The site numbers bots of one level, and gateways show a guest's name without its tag.
_NUMBER_AND_TAG = re.compile(r"( \d+)?( #\w{4})?$")
# Characters that take up no room, though Unicode files them as letters, marks or symbols.
_BLANK = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0"
    "\U000e0100-\U000e01ef]"
)
# Controls, and characters that only steer the layout.
_UNSEEN = "Cc", "Cf", "Cs"
_RIGHT_TO_LEFT = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
# Thai, Lao, Tibetan, Burmese and Khmer.
_UNSPACED = "\u0e00-\u109f\u1780-\u17ff"
# The unseen characters that are part of an emoji or of a script's spelling.
_SPELLING = re.compile(
    # The flag of a region, such as Scotland.
    "(\U0001f3f4[\U000e0030-\U000e0039\U000e0061-\U000e007a]{3,7}\U000e007f"
    # Joiners, for emoji, Persian and Indic scripts; and Mongolian's vowel separator.
    "|[\u200c\u200d\u180e]"
    # The signs that span a number in Arabic, Syriac and Kaithi.
    "|[\u0600-\u0605\u06dd\u070f\u0890\u0891\u08e2\U000110bd\U000110cd]"
    # What arranges hieroglyphs, shorthand and musical notes.
    "|[\U00013430-\U0001343f\U0001bca0-\U0001bca3\U0001d173-\U0001d17a]"
    # The break between words where they have no spaces.
    f"|(?<=[{_UNSPACED}])\u200b)"
)
# These place punctuation in right-to-left text. Unlike an override, they reverse no letters.
_DIRECTION_MARKS = "\u200e\u200f\u061c"
# Turkish pairs a dotted and a dotless i with capitals of their own, so case cannot tell them apart.
_ANY_I = re.compile("[i\u0131]\u0307*")


def random_code(length: int) -> str:
    return "".join(secrets.choice(_ALPHABET) for _ in range(length))


def new_user_id() -> str:
    return random_code(_USER_ID_LENGTH).lower()


def guest_name() -> str:
    return f"Guest {random_code(6)}"


def is_code_like(key: str, length: int) -> bool:
    """Whether `random_code` could have made this."""
    return len(key) == length and set(key).issubset(_ALPHABET)


def tidy(text: str) -> str:
    """Reduce a text to one line, with single spaces and no control characters."""
    line = " ".join(unicodedata.normalize("NFC", text).split())
    marks = _DIRECTION_MARKS if re.search(f"[{_RIGHT_TO_LEFT}]", line) else ""
    parts = _SPELLING.split(line)
    parts[::2] = [_without_unseen(part, but=marks) for part in parts[::2]]
    return " ".join("".join(parts).split())


def fold(text: str) -> str:
    """Make a key that is equal for texts that differ only in case, spacing or Unicode form."""
    if text.isascii() and text.isprintable():
        return " ".join(text.lower().split())
    visible = _BLANK.sub("", _without_unseen(tidy(text)))
    caseless = _ANY_I.sub("i", unicodedata.normalize("NFKD", visible).casefold())
    return " ".join(unicodedata.normalize("NFKC", caseless).split())


def table_key(id_or_code: str) -> str:
    if len(id_or_code) <= MAX_CODE and id_or_code.isascii() and id_or_code.isalnum():
        return id_or_code.upper()
    # A key must be its own key, though closing a gap can join a letter to an accent.
    closed_up = fold(id_or_code[: 8 * MAX_CODE]).replace(" ", "")
    return fold(closed_up[: 2 * MAX_CODE].upper()).upper()


def read_line(text: str, what: str, limit: int) -> str:
    """Tidy a line, or refuse one that is blank or too long."""
    too_long = Refusal("bad_request", f"{what} can have up to {limit} characters.")
    if len(text) > 8 * limit:
        raise too_long
    line = tidy(text)
    if len(line) > limit:
        raise too_long
    if not fold(line):
        raise Refusal("bad_request", f"{what} cannot be empty or all spaces.")
    return line


def read_name(text: str) -> str:
    name = read_line(text, "A name", MAX_NAME)
    if fault := fault_in_name(name):
        raise fault
    return name


def fault_in_name(name: str) -> Refusal | None:
    """Say why this name is not allowed, if it is not."""
    if poses_as_site(name):
        return Refusal("name_taken", "That name is reserved. Choose another.")
    if _USER_ID.fullmatch(name):
        return Refusal("name_taken", "That name could be a user's id. Choose another.")
    if not name.strip("."):
        return Refusal("bad_request", "A name goes in links, so it cannot be all dots.")
    return None


def poses_as_site(name: str) -> bool:
    """Whether this would be read as the name of one of the site's bots, or of a deleted player."""
    visible = _BLANK.sub("", name)
    forms = visible, _NUMBER_AND_TAG.sub("", visible)
    return any(skeleton(form) in _SITE_NAMES for form in forms)


def read_code(text: str) -> str:
    code = read_line(text, "A code", MAX_CODE)
    if "/" in table_key(code) or not table_key(code).strip("."):
        raise Refusal("bad_request", "A code goes in links, so it cannot hold / or be all dots.")
    return code


def _without_unseen(text: str, but: str = "") -> str:
    return "".join(c for c in text if c in but or unicodedata.category(c) not in _UNSEEN)
