"""Pieces for a party: a sky behind the board, a crowd of panels, and a flap over a secret."""

from turnhall.board.making import Part, make
from turnhall.board.pictures import Source, picture
from turnhall.rules.piece import Piece

_SKIES = "dawn", "day", "dusk", "night"


def backdrop(source: Source, *parts: Part) -> Piece:
    """A column that puts roofs and a sky behind the whole board, or else a picture of your own."""
    if not isinstance(source, str) or "." in source:
        return make("backdrop", [picture(source, label=""), parts])
    if source not in _SKIES:
        raise ValueError(f"there is no sky {source!r}. Use a picture, or: {', '.join(_SKIES)}")
    return make("backdrop", parts, value=source)


def tiles(*panels: Part) -> Piece:
    """Panels of one size, in as many columns as fit."""
    return make("tiles", panels)


def flap(label: str, *parts: Part) -> Piece:
    """A button that shows its parts until the next tap. Shut, it gives nothing away."""
    return make("flap", parts, label=label)
