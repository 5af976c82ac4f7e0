"""Pieces for a party: a sky behind the board, a crowd of panels, and a flap over a secret."""

from turnhall.board.making import Part, make
from turnhall.rules.piece import Piece

_SKIES = "dawn", "day", "dusk", "night"


def backdrop(sky: str, /, *parts: Part) -> Piece:
    """A column that puts roofs and a sky behind the whole board, whatever the page's theme."""
    if sky not in _SKIES:
        raise ValueError(f"there is no sky {sky!r}. Use: {', '.join(_SKIES)}")
    return make("backdrop", parts, value=sky)


def tiles(*panels: Part) -> Piece:
    """Panels of one size, in as many columns as fit."""
    return make("tiles", panels)


def flap(label: str, /, *parts: Part) -> Piece:
    """A button that shows its parts until the next tap. Shut, it gives nothing away."""
    return make("flap", parts, label=label)
