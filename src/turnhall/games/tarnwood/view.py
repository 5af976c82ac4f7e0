"""The moves, and what everyone can see."""

from typing import Literal, TypeAlias

from msgspec import Struct

from turnhall import Seat
from turnhall.games.tarnwood.land import Edge, Laid


class Lay(Struct, frozen=True, tag="lay"):
    x: int
    y: int
    turns: int


class Claim(Struct, frozen=True, tag="claim"):
    side: int


Move: TypeAlias = Lay | Claim | Literal["confirm"]


class Ranger(Struct, frozen=True):
    seat: Seat
    number: int
    edge: Edge


class Award(Struct, frozen=True):
    seat: Seat
    points: int
    # "lake", "wood", "path" or "unfinished", and how many tiles it had.
    kind: str
    size: int
    # Where the ranger stood.
    edge: Edge
    # How many tiles had been laid.
    when: int


class View(Struct):
    to_move: Seat
    tile: str | None
    laid: list[Laid]
    rangers: list[Ranger]
    awards: list[Award]
    bag: list[str]
    left: int
    scores: list[int]
    at_home: list[list[int]]
    is_over: bool
