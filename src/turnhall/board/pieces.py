"""Tokens, dice and cards."""

from collections.abc import Iterable
from enum import Enum
from typing import Unpack

from turnhall.board.making import Part, Traits, make, word
from turnhall.board.pictures import Source, card_back
from turnhall.rules.outcome import Seat
from turnhall.rules.piece import Piece

_SUITS = {"spades": "♠", "hearts": "♥", "diamonds": "♦", "clubs": "♣"}
_SUIT_NAMES = {
    spelling: name for name, sign in _SUITS.items() for spelling in (name, name[:-1], name[0], sign)
}


def token(
    seat: Seat | None = None, text: str | int | None = None, **traits: Unpack[Traits]
) -> Piece | None:
    """A round piece in a seat's colour. `token(None)` is nothing, as on an empty square."""
    if seat is None and text is None and not traits.get("colour"):
        return None
    return make("token", text, seat=seat, **traits)


def die(face: int | str | None, *, seat: Seat | None = None, **traits: Unpack[Traits]) -> Piece:
    """A die, with pips from 1 to 6. `None` is a die that the viewer cannot see."""
    shown = face if face is None or type(face) is int else word(face)
    return make("die", seat=seat, value=shown, **traits)


def dice(
    faces: Iterable[int | str | None], *, seat: Seat | None = None, lit: Iterable[int | str] = ()
) -> Piece:
    """A row of dice. Those whose face is in `lit` stand out."""
    marked = tuple(lit)
    return make("dice", [die(face, seat=seat, lit=face in marked) for face in faces])


def card(
    face: Part = None,
    suit: str | Enum | None = None,
    *,
    seat: Seat | None = None,
    back: Source | None = None,
    **traits: Unpack[Traits],
) -> Piece:
    """A card: `card("Q", "hearts")`, `card(7, colour="red")` or, face down, `card(None)`.

    A face that is a `picture` fills the card. `back` is the picture to show while it is face down.
    """
    name = None if suit is None else _SUIT_NAMES.get(word(suit).strip().lower())
    if suit is not None and name is None:
        raise ValueError(f"there is no suit {suit!r}. Use {', '.join(_SUITS)}, or else colour=")
    if face is None and back is not None:
        return make("card", card_back(back), seat=seat, **traits)
    return make("card", face, seat=seat, value=None if face is None else name, **traits)


def pile(count: int, top: Piece | None = None, **traits: Unpack[Traits]) -> Piece:
    """A stack of `count` cards, face down unless it has a `top` card."""
    if type(count) is not int or count < 0:
        raise TypeError(f"pile() needs the number of cards, not {count!r:.60}")
    return make("pile", top, value=count, **traits)
