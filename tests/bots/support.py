"""A clock that makes a search repeatable, and matches between bots."""

import math
import sys
from itertools import count

import pytest

import turnhall.games.hex.bot  # noqa: F401
from turnhall import Match, bots

_TIMED = ("bots.sandbox", "bots.search", "games.hex.bot", "games.hex.playouts")


@pytest.fixture
def clock(monkeypatch):
    """Call it with the seconds that pass each time a bot looks at the time."""

    def install(step=20e-6):
        readings = count(0.0, step)
        for name in _TIMED:
            monkeypatch.setattr(sys.modules[f"turnhall.{name}"], "perf_counter", readings.__next__)
        return readings.__next__

    return install


def finish(match, players, seconds, most=math.inf):
    """Play to the end, or for `most` entries. Gives the places, if there are any.

    Each active seat moves once a tick, or else once a second.
    """
    while not match.outcome and len(match.log) < most:
        if not any(map(match.moves, match.active)):
            if match.timers and not match.game.tick_seconds:
                match.wait(match.timers[0].left)
            elif match.empty:
                match.join()
        for seat in match.active:
            if match.moves(seat):
                match.play(seat, players[seat].choose(match.observe(seat), seconds))
        match.wait(match.game.tick_seconds or 1)
        if match.game.tick_seconds and not match.outcome:
            match.tick()
    return match.outcome and match.outcome.places


def wins(game, level, rival, matches, seconds=0.02, options=None, seats=2):
    """How many matches one bot wins outright, from each seat in turn, against its rivals."""
    won = 0
    for seed in range(matches):
        match, ours = Match(game, options, seats, seed), seed % seats
        kinds = [level if seat == ours else rival for seat in range(seats)]
        players = [
            bots.make(game, kind, seed) if isinstance(kind, str) else kind(seed=seed)
            for kind in kinds
        ]
        places = finish(match, players, seconds)
        won += places[ours] == 1 and places.count(1) < seats
    return won
