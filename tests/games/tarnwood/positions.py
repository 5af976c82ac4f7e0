"""Matches of Tarnwood whose bag is stacked."""

from turnhall import Match
from turnhall.games.tarnwood import Tarnwood
from turnhall.games.tarnwood.view import Claim, Lay

NORTH, EAST, SOUTH, WEST = range(4)


def stacked(*tiles, seats=2):
    """A match that draws these first. Its first tile has a lake north and a wood south."""

    class Stacked(Tarnwood):
        def setup(self, ref):
            super().setup(ref)
            self.tile, *self.bag = *tiles, *["P.P."] * 10

    return Match(Stacked, {"tiles": 10}, seats)


def turn(match, x, y, turns=0, claim=None):
    [seat] = match.active
    match.play(seat, Lay(x, y, turns))
    if claim is not None:
        match.play(seat, Claim(claim))
    match.play(seat, "confirm")
