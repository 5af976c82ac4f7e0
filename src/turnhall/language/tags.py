"""Name languages as pages do, and choose one for a reader."""

import re
from collections.abc import Collection

# English with accents and extra letters, to show what is untranslated and what overflows.
PSEUDO = "en-XA"

_TRADITIONAL = {"hant", "tw", "hk", "mo"}
_WANTED = re.compile(r"([A-Za-z][\w-]*)\s*(?:;\s*q\s*=\s*(\d(?:\.\d*)?))?")
_LONGEST_HEADER = 500


def tag_of(name: str) -> str:
    """The language of a name such as `fr_CA` or `zh-CN`. Regions share one translation."""
    language, *rest = re.split("[-_]", name.strip().lower())
    if [language, *rest] == PSEUDO.lower().split("-"):
        return PSEUDO
    if language == "zh":
        return "zh-Hant" if _TRADITIONAL.intersection(rest) and "hans" not in rest else "zh-Hans"
    return language


def best_of(offered: Collection[str], accept_language: str) -> str:
    """The language that a browser's `Accept-Language` likes most, or else English."""
    wanted = _WANTED.findall(accept_language[:_LONGEST_HEADER])
    liked = [(tag_of(name), float(weight or 1)) for name, weight in wanted]
    liked.sort(key=lambda each: -each[1])
    return next((tag for tag, weight in liked if weight and tag in offered), "en")
