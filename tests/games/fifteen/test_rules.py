from itertools import permutations
from statistics import mean

import pytest

from turnhall import IllegalMove, Match, bots
from turnhall.games.fifteen import Fifteen
from turnhall.games.fifteen.bot import plan
from turnhall.games.fifteen.rules import GAP, Puzzle, at_home, is_solvable, slide

SOLVED = [*range(1, 16), GAP]


class NearlySolved(Fifteen):
    """Sliding the 15 solves it, and the 13 can slide to and fro for ever."""

    def setup(self, ref):
        self.puzzles = [Puzzle([*range(1, 13), GAP, 13, 14, 15]) for _ in range(self.seats)]


def race(match, levels):
    """Each racer slides in turn, by a bot that is built afresh for every move."""
    while not match.outcome:
        for seat in match.active:
            if not match.outcome:
                bot = bots.make(Fifteen, levels[seat], seed=len(match.log))
                match.play(seat, bot.choose(match.observe(seat), seconds=0.005))
    return match


def test_two_race_by_default_and_one_to_six_may():
    assert Match(Fifteen).seats == 2
    assert sorted(Fifteen.seat_counts) == [1, 2, 3, 4, 5, 6]


@pytest.mark.parametrize("size", [3, 4, 5])
def test_all_get_the_same_scramble_with_no_tile_home(size):
    scrambles = set()
    for seed in range(20):
        first, *rest = Match(Fifteen, {"size": size}, seats=6, seed=seed).state.puzzles
        assert rest == [first] * 5
        assert sorted(first.tiles) == list(range(size * size))
        assert at_home(first.tiles) == []
        scrambles.add(tuple(first.tiles))
    assert len(scrambles) == 20


def test_solvable_means_reachable_by_sliding():
    reached = [(1, 2, 3, GAP)]
    for tiles in reached:
        for cell in tiles.index(GAP) ^ 1, tiles.index(GAP) ^ 2:
            after = list(tiles)
            slide(after, tiles[cell], 2)
            reached += [] if tuple(after) in reached else [tuple(after)]
    assert {tiles for tiles in permutations(range(4)) if is_solvable(tiles, 2)} == set(reached)
    assert is_solvable(SOLVED, 4)
    assert not is_solvable([*range(1, 14), 15, 14, GAP], 4)


@pytest.mark.parametrize(
    ("tile", "after"),
    [
        (13, [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 0, 14, 15]),
        (14, [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 0, 15]),
        (1, [0, 2, 3, 4, 1, 6, 7, 8, 5, 10, 11, 12, 9, 13, 14, 15]),
    ],
)
def test_a_tile_pushes_those_between_it_and_the_gap(tile, after):
    match = Match(NearlySolved)
    match.play(1, tile)
    assert match.state.puzzles[1].tiles == after
    assert [puzzle.slides for puzzle in match.state.puzzles] == [0, 1]
    assert match.active == [0, 1]


@pytest.mark.parametrize("tile", [12, 6, GAP, 16, -1])
def test_a_tile_out_of_line_is_refused(tile):
    with pytest.raises(IllegalMove, match="row or column"):
        Match(NearlySolved).play(0, tile)


def test_places_go_by_finishing_order_and_nobody_waits_for_the_last():
    match = Match(NearlySolved, seats=3)
    match.play(2, 15)
    assert match.events(0) == [{"type": "solved", "seat": 2, "place": 1, "slides": 1}]
    assert match.active == [0, 1]
    match.play(0, 15)
    assert (match.outcome.places, match.outcome.reason) == ([2, 3, 1], "solved")


def test_a_finisher_who_leaves_keeps_their_place():
    match = Match(NearlySolved, seats=3)
    match.play(1, 15)
    match.resign(1)
    assert match.active == [0, 2]
    match.play(2, 15)
    assert match.outcome.places == [3, 1, 2]


def test_the_first_to_give_up_places_last():
    match = Match(NearlySolved, seats=4)
    match.resign(1)
    match.play(3, 15)
    match.time_out(0)
    assert match.outcome.places == [3, 4, 2, 1]


def test_alone_you_win_only_by_solving():
    solved, resigned = Match(NearlySolved, seats=1), Match(NearlySolved, seats=1)
    solved.play(0, 13)
    solved.play(0, 15)
    resigned.resign(0)
    assert solved.outcome.places == [1]
    assert (resigned.outcome.places, resigned.outcome.reason) == ([2], "resigned")


@pytest.mark.parametrize(
    ("last", "places", "reason"), [(13, [2, 1], "out of slides"), (15, [1, 2], "solved")]
)
def test_the_last_slide_allowed_must_solve_it(last, places, reason):
    match = Match(NearlySolved, {"slide_limit": 100})
    for tile in [13] * 99 + [last]:
        match.play(0, tile)
    assert (match.outcome.places, match.outcome.reason) == (places, reason)


def test_a_racer_sees_the_progress_of_a_rival_but_not_the_tiles():
    one, other = Match(NearlySolved, seats=3), Match(NearlySolved, seats=3)
    for match, tiles in (one, [13, 13, 9, 9]), (other, [9, 9, 13, 13]):
        for tile in tiles:
            match.play(1, tile)
    assert (one.view(0), one.events(0)) == (other.view(0), other.events(0))
    rival = one.view(0).puzzles[1]
    assert (rival.tiles, rival.home, rival.slides) == (None, list(range(1, 13)), 4)
    one.play(0, 15)
    for viewer in 0, 1, None:
        assert one.view(viewer).puzzles[1].tiles == one.state.puzzles[1].tiles


def test_each_row_is_announced_once():
    match, bot, rows = Match(Fifteen, seats=1, seed=1), bots.make(Fifteen, "medium", 1), []
    while not match.outcome:
        match.play(0, bot.choose(match.observe(0)))
        rows += [event["rows"] for event in match.events(None) if event["type"] == "rows"]
    assert rows[:2] == [1, 2]
    assert rows == sorted(set(rows))


@pytest.mark.parametrize("level", ["easy", "medium", "strong"])
@pytest.mark.parametrize("size", [3, 4, 5])
def test_a_bot_that_is_rebuilt_for_every_move_solves_it_at_5_ms(size, level):
    plan.cache_clear()
    for seed in range(3):
        match = race(Match(Fifteen, {"size": size}, seats=1, seed=seed), [level])
        assert match.state.puzzles[0].tiles == [*range(1, size * size), GAP]


def test_stronger_bots_need_fewer_slides_and_less_time_for_each():
    def slides(level, seed):
        match, bot = Match(Fifteen, seats=1, seed=seed), bots.make(Fifteen, level, seed)
        while not match.outcome:
            match.play(0, bot.choose(match.observe(0), seconds=60))
        return len(match.log)

    levels = "easy", "medium", "strong"
    easy, medium, strong = (mean(slides(level, seed) for seed in range(8)) for level in levels)
    assert easy > medium > strong
    easy, medium, strong = (bots.make(Fifteen, level).pace for level in levels)
    assert easy > medium > strong


@pytest.mark.parametrize("seats", range(1, 7))
def test_a_race_of_random_bots_ends_keeps_its_tiles_and_replays(seats):
    options = {"slide_limit": 100}
    match = race(Match(Fifteen, options, seats, seed=seats), ["random"] * seats)
    assert match.outcome.reason == "out of slides"
    again = Match(Fifteen, options, seats, seed=seats)
    for entry in match.log:
        again.replay([entry])
        tiles = again.state.puzzles[entry.seat].tiles
        assert sorted(tiles) == sorted(SOLVED)
        assert is_solvable(tiles, 4)
    assert again.state == match.state
