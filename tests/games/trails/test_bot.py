from itertools import count

import pytest

from tests.games.trails.test_rules import placed
from turnhall import Match, bots
from turnhall.games.trails import Trails, bot


@pytest.mark.parametrize("level", ["medium", "strong"])
@pytest.mark.parametrize(("column", "turn"), [(2, "right"), (6, "left")])
def test_with_no_time_it_still_turns_from_a_small_room(level, column, turn):
    seen = placed(("up", (8, column), (0, column)), ("up", (8, 4))).observe(0)
    assert {bots.make(Trails, level, seed).choose(seen, 0) for seed in range(10)} == {turn}


def test_a_long_flood_stops_when_its_time_is_up(monkeypatch):
    arena, looks = bot.Arena(Match(Trails, {"arena": "large"}).state), count()
    monkeypatch.setattr(bot.time, "perf_counter", looks.__next__)
    arena.deadline = 0.5
    assert arena.flood(arena.bit(0), arena.free) == arena.free
    assert next(looks) == 2
