import random

import msgspec
import pytest

from turnhall import IllegalMove, Match, bots
from turnhall.games.trails import Trails
from turnhall.games.trails.bot import Arena
from turnhall.games.trails.rules import BACK, SIZES, STEPS, Rider

SIZE = 9


def placed(*riders):
    """A match on a small arena. A rider is a heading, then each (row, column) of its trail."""

    class Placed(Trails):
        def setup(self, ref):
            self.size = SIZE
            for heading, *corners in riders:
                trail = [row * SIZE + column for row, column in corners]
                self.riders.append(Rider([trail[0], *trail], heading))

    return Match(Placed, seats=len(riders))


def head(match, seat):
    game = match.state
    return divmod(game.riders[seat].trail[-1], game.size)


def tick(match, count):
    for _ in range(count):
        match.tick()


def ride(levels, seed, seconds):
    match = Match(Trails, {"arena": "small"}, len(levels), seed)
    riders = [bots.make(Trails, level, 10 * seed + seat) for seat, level in enumerate(levels)]
    while not match.outcome:
        seen = [match.observe(seat) for seat in match.active]
        for observation in seen:
            match.play(observation.seat, riders[observation.seat].choose(observation, seconds))
        match.tick()
    return match


FAR_AWAY = "right", (8, 0)


def test_a_turn_is_made_at_the_next_tick():
    match = placed(("right", (4, 2)), FAR_AWAY)
    match.tick()
    match.play(0, "up")
    assert head(match, 0) == (4, 3)
    tick(match, 2)
    assert head(match, 0) == (2, 3)


def test_two_quick_turns_within_a_tick_both_count():
    match = placed(("right", (4, 4)), FAR_AWAY)
    match.play(0, "up")
    match.play(0, "left")
    tick(match, 3)
    assert head(match, 0) == (3, 2)


def test_straight_on_and_straight_back_are_ignored():
    match = placed(("right", (4, 4)), FAR_AWAY)
    for move in "right", "left", "up", "up", "down":
        match.play(0, move)
    assert match.state.riders[0].turns == ["up"]


def test_turns_do_not_pile_up_for_ever():
    match = placed(("right", (4, 4)), FAR_AWAY)
    for move in ["up", "right"] * 20:
        match.play(0, move)
    assert match.state.riders[0].turns == ["up", "right", "up"]


@pytest.mark.parametrize(
    ("heading", "start"), [("up", (0, 4)), ("right", (4, 8)), ("down", (8, 4)), ("left", (4, 0))]
)
def test_the_edge_is_a_wall(heading, start):
    match = placed((heading, start), FAR_AWAY)
    match.tick()
    assert (match.outcome.places, match.outcome.reason) == ([2, 1], "last one riding")
    assert match.events(None) == [{"type": "crashed", "seat": 0, "tick": 1}]
    assert head(match, 0) == start


@pytest.mark.parametrize("gap", [0, 1])
def test_riders_who_meet_head_on_draw(gap):
    match = placed(("right", (4, 3)), ("left", (4, 4 + gap)))
    match.tick()
    assert (match.outcome.places, match.outcome.reason) == ([1, 1], "crashed together")


def test_riders_who_crash_together_share_a_place_and_their_walls_stay():
    match = placed(("right", (4, 3)), ("left", (4, 5)), ("down", (1, 3)), FAR_AWAY)
    match.tick()
    assert match.active == [2, 3]
    with pytest.raises(IllegalMove):
        match.play(0, "up")
    tick(match, 2)
    assert match.outcome.places == [3, 3, 2, 1]


def test_a_rider_who_leaves_stops_there_and_earlier_ties_stand():
    match = placed(("right", (4, 3)), ("left", (4, 5)), ("down", (1, 3)), FAR_AWAY)
    match.tick()
    match.resign(3)
    assert (match.outcome.places, match.outcome.reason) == ([3, 3, 1, 2], "resigned")


@pytest.mark.parametrize("arena", SIZES)
@pytest.mark.parametrize("seats", Trails.seat_counts)
def test_everyone_has_time_to_react_at_the_start(arena, seats):
    match = Match(Trails, {"arena": arena}, seats)
    tick(match, SIZES[arena] // 4)
    assert len(match.active) == seats


def test_a_straight_ride_does_not_grow_the_view():
    match = Match(Trails)
    tick(match, 30)
    assert [len(rider.trail) for rider in match.view(None).riders] == [2, 2]
    assert len(msgspec.json.encode(match.view(None))) < 300


@pytest.mark.parametrize("seats", Trails.seat_counts)
def test_corners_agree_with_a_plain_grid_and_every_log_replays(seats):
    for seed in range(12):
        match, chance = Match(Trails, {"arena": "small"}, seats), random.Random(seed)
        size = match.state.size
        heads = {seat: head(match, seat) for seat in range(seats)}
        headings = [rider.heading for rider in match.state.riders]
        free = {(row, column) for row in range(size) for column in range(size)} - {*heads.values()}
        while not match.outcome:
            for seat, (row, column) in heads.items():
                move = chance.choice([*STEPS, *[headings[seat]] * 6])
                match.play(seat, move)
                headings[seat] = headings[seat] if move == BACK[headings[seat]] else move
                down, right = STEPS[headings[seat]]
                heads[seat] = row + down, column + right
            match.tick()
            wanted = list(heads.values())
            heads = {s: at for s, at in heads.items() if at in free and wanted.count(at) == 1}
            free -= {*heads.values()}
            assert {seat: head(match, seat) for seat in match.state.active()} == heads

        arena = Arena(match.state)
        assert arena.free == sum(arena.bit(row * size + column) for row, column in free)
        again = Match(Trails, {"arena": "small"}, seats)
        again.replay(match.log)
        assert again.state == match.state


@pytest.mark.parametrize("level", ["medium", "strong"])
@pytest.mark.parametrize(("column", "turn"), [(2, "right"), (6, "left")])
def test_a_bot_turns_toward_the_larger_space(level, column, turn):
    match = placed(("up", (8, column), (0, column)), ("up", (8, 4)))
    assert bots.make(Trails, level, 1).choose(match.observe(0), seconds=60) == turn


def test_a_bot_with_a_turn_waiting_adds_no_other():
    match = placed(("up", (8, 2), (0, 2)), ("up", (8, 4)))
    match.play(0, "left")
    match.play(0, bots.make(Trails, "strong").choose(match.observe(0)))
    assert match.state.riders[0].turns == ["left"]


def test_six_bots_of_every_level_finish_at_5_ms_a_move():
    match = ride(["random", "easy", "medium", "strong", "strong", "medium"], seed=1, seconds=0.005)
    assert 1 in match.outcome.places
    assert match.state.ticks > 20


@pytest.mark.parametrize("levels", [("easy", "random"), ("medium", "easy"), ("strong", "medium")])
def test_each_level_beats_the_one_below(levels):
    places = [ride(levels, seed, seconds=60).outcome.places for seed in range(10)]
    assert places.count([1, 2]) >= 6
    assert places.count([2, 1]) <= 3
