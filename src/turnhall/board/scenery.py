"""Pieces for a party: a sky behind the board, a crowd of panels, and a flap over a secret."""

from turnhall.board.making import Part, make
from turnhall.board.pictures import Source, picture
from turnhall.rules.piece import Piece

_SKIES = "dawn", "day", "dusk", "night"


def backdrop(sky: Source, *parts: Part) -> Piece:
    """A column that puts roofs and a sky behind the whole board, or else a picture of your own."""
    if not isinstance(sky, str) or "." in sky:
        return make("backdrop", [picture(sky, label=""), parts])
    if sky not in _SKIES:
        raise ValueError(f"there is no sky {sky!r}. Use a picture, or: {', '.join(_SKIES)}")
    return make("backdrop", parts, value=sky)


def tiles(*panels: Part) -> Piece:
    """Panels of one size, in as many columns as fit."""
    return make("tiles", panels)


def flap(label: str, *parts: Part) -> Piece:
    """A button that shows its parts until the next tap. Shut, it gives nothing away."""
    return make("flap", parts, label=label)
