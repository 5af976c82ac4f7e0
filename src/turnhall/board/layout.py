"""Text, and the boxes that arrange other pieces."""

from typing import Unpack

from turnhall.board.making import Part, Traits, make
from turnhall.rules.outcome import Seat
from turnhall.rules.piece import Piece


def text(*parts: Part) -> Piece:
    """A line of words and small pieces, with spaces between them as in `print`."""
    return make("text", parts)


def heading(*parts: Part) -> Piece:
    """Large text."""
    return make("heading", parts)


def note(*parts: Part) -> Piece:
    """Small, quiet text."""
    return make("note", parts)


def prompt(*words: str | float) -> Piece:
    """What is asked of the viewer, for the page's status line. It takes no room on the board."""
    made = make("prompt", words)
    if not all(isinstance(part, str) for part in made.parts):
        raise TypeError("prompt() takes only text and numbers. Draw pieces with text().")
    return made


def player(seat: Seat | None) -> Piece | None:
    """A player's name, with their colour."""
    return None if seat is None else make("player", seat=seat)


def row(*parts: Part) -> Piece:
    """Parts side by side, wrapping when there is no room."""
    return make("row", parts)


def column(*parts: Part) -> Piece:
    """Parts one above another."""
    return make("column", parts)


def ring(*seats: Part, middle: Part = None) -> Piece:
    """Parts clockwise round a table, turned so that the viewer's is at the bottom."""
    return make("ring", [column(middle), seats])


def faded(*parts: Part) -> Piece:
    """Parts that are out of play for now, drawn so that they draw less attention."""
    return make("faded", parts)


def hand(*cards: Part) -> Piece:
    """Cards that overlap, as if held."""
    return make("hand", cards)


def panel(*parts: Part, seat: Seat | None = None, **traits: Unpack[Traits]) -> Piece:
    """A framed column. With a `seat` it bears that player's name, and lights up on their turn."""
    return make("panel", parts, seat=seat, **traits)
