"""Suggest fixes for errors in a game's code that Python and msgspec leave unexplained."""

import re
from traceback import walk_tb

from msgspec import Struct

_BY_MESSAGE = {
    r"non-empty mutable collection": (
        "Fill the field in setup(self, ref), or write its default as "
        "`field(default_factory=lambda: ...)`, with `from msgspec import field`."
    ),
    r"mutable struct object \((\w+)": (
        r"Declare `class \1(Struct, frozen=True)` if it never changes, as for options. Otherwise "
        r"write the default as `field(default_factory=\1)`, with `from msgspec import field`."
    ),
    r"Struct types cannot define __init__": (
        "Declare each field in the class, as in `score: int = 0`. "
        "A game fills its own in setup(self, ref)."
    ),
    r"all Struct types must be tagged": "Declare each as in `class Bid(Struct, tag=True)`.",
    r"'\w*Referee' object has no attribute '(declare_\w+|eliminate)'": (
        r"Results belong to the game: call self.\1."
    ),
    r"'\w*Referee' object has no attribute": (
        "The referee has below, roll, shuffle, choice, announce, whisper and forfeit."
    ),
}
_ASKED_FOR_A_SPECTATOR = "view", "may_know", "draw_board"


def advice(error: BaseException) -> str:
    """What to do about an error, or nothing if it is not one that we know."""
    message = str(error)
    for pattern, cure in _BY_MESSAGE.items():
        if found := re.search(pattern, message):
            return found.expand(cure)
    frames = [frame for frame, _ in walk_tb(error.__traceback__)]
    if re.search(r"\bNone", message) and any(
        frame.f_code.co_name in _ASKED_FOR_A_SPECTATOR and frame.f_locals.get("seat", 0) is None
        for frame in frames
    ):
        return "This is for a spectator, whose seat is None. Allow for that, and show no secrets."
    if frames and (missing := re.match(r"'(\w+)' object has no attribute '(\w+)'", message)):
        owner, name = missing.groups()
        held = frames[-1].f_locals.values()
        if any(isinstance(value, Struct) and type(value).__name__ == owner for value in held):
            return f"Check the spelling, or give {owner} a field {name}, with a type and a default."
    return ""


def explained(error: BaseException) -> str:
    """An error's type and message, and then any advice on a line of its own."""
    return f"{type(error).__name__}: {error}\n{advice(error)}".rstrip()
