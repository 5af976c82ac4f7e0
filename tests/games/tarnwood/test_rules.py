import random
from copy import copy

import pytest

from tests.games.tarnwood.positions import EAST, NORTH, SOUTH, WEST, stacked, turn
from turnhall import IllegalMove, Match, bots
from turnhall.games.tarnwood import Tarnwood
from turnhall.games.tarnwood.land import STEPS, Land
from turnhall.games.tarnwood.view import Claim, Lay


def test_a_tile_must_match_all_its_neighbours_and_like_turns_count_once():
    match = stacked("P.P.", "L...", "L.W.")
    assert match.moves(0) == [Lay(1, 0, 1), Lay(-1, 0, 1)]
    turn(match, 1, 0, 1)
    turn(match, 0, -1, 2)
    beside_two_meadows = [move.turns for move in match.moves(0) if (move.x, move.y) == (1, -1)]
    assert beside_two_meadows == []
    assert [move.turns for move in match.moves(0) if (move.x, move.y) == (1, 1)] == [1, 3]


@pytest.mark.parametrize(
    ("tiles", "turns", "points", "kind"),
    [
        (["L..."], [(0, -1, 2, SOUTH)], 4, "lake"),
        (["L.L.", "L.L.", "L..."], [(0, -1, 0, NORTH), (0, -2), (0, -3, 2)], 16, "lake"),
        (["W.W.", "W..."], [(0, 1, 0, NORTH), (0, 2)], 9, "wood"),
        (["P...", "P.P.", "L.P."], [(1, 0, 3, WEST), (-1, 0, 1), (-2, 0, 3)], 8, "path"),
        # A lake that comes back to itself counts each tile once.
        (
            ["LLL.", "LL..", "LL..", "LL.."],
            [(0, -1, 0, NORTH), (0, -2, 1), (1, -2, 2), (1, -1, 3)],
            25,
            "lake",
        ),
    ],
)
def test_a_finished_feature_scores_and_its_ranger_goes_home(tiles, turns, points, kind):
    match = stacked(*tiles)
    for each in turns:
        assert match.view(None).scores == [0, 0]
        turn(match, *each)
    assert (match.view(None).scores, match.view(None).rangers) == ([points, 0], [])
    assert match.events(None) == [{"seat": 0, "text": f"scores {points} for a {kind}"}]


def test_a_claimed_feature_is_closed_to_others_but_two_can_grow_together():
    match = stacked("WW..", "W...", "WW..", "WW..")
    turn(match, 0, 1, 0, claim=NORTH)
    turn(match, 0, 2, 1, claim=EAST)
    match.play(0, Lay(1, 2, 3))
    assert match.moves(0) == ["confirm"]
    match.play(0, "confirm")
    turn(match, 1, 1, 2)
    assert (match.view(None).scores, match.view(None).rangers) == ([15, 15], [])


def test_two_paths_of_one_tile_are_claimed_apart_and_one_ranger_goes_out_a_turn():
    match = stacked("P.p.")
    match.play(0, Lay(1, 0, 1))
    assert match.moves(0) == [Claim(EAST), Claim(WEST), "confirm"]
    match.play(0, Claim(EAST))
    assert match.moves(0) == ["confirm"]


def test_rangers_run_out_and_unfinished_features_score_1_a_tile_at_the_end():
    match = stacked("L.L.", *["P.P."] * 9)
    turn(match, 0, -1, claim=NORTH)
    for x in range(1, 8):
        turn(match, x, -1, claim=None if x % 2 else NORTH)
    match.play(0, Lay(8, -1, 0))
    assert match.moves(0) == ["confirm"]
    match.play(0, "confirm")
    turn(match, 9, -1, claim=NORTH)
    assert (match.outcome.scores, match.outcome.places) == ([5, 1], [1, 2])


def test_a_turn_can_be_undone_until_it_is_confirmed():
    match = stacked("L...")
    before = match.view(0)
    match.play(0, Lay(0, -1, 2))
    match.play(0, Claim(SOUTH))
    match.take_back(0)
    match.take_back(0)
    assert match.view(0) == before
    turn(match, 0, -1, 2)
    with pytest.raises(IllegalMove):
        match.take_back(0)


def test_a_tile_that_fits_nowhere_stays_in_the_bag():
    match = stacked("L...", "LLLL", "W...")
    turn(match, 0, -1, 2)
    assert (match.view(1).tile, "LLLL" in match.view(1).bag) == ("W...", True)


def test_the_whole_bag_makes_a_land_whose_every_edge_matches():
    match, choose = Match(Tarnwood, seats=5, seed=1), random.Random(1).choice
    while not match.outcome:
        match.play(match.active[0], choose(match.moves(match.active[0])))
    sides = Land(match.state.laid).sides
    assert (len(sides), match.state.bag) == (61, [])
    for (x, y), own in sides.items():
        for side, (dx, dy) in enumerate(STEPS):
            if other := sides.get((x + dx, y + dy)):
                assert own[side].upper() == other[(side + 2) % 4].upper()


def test_the_bots_estimate_likes_best_to_finish_its_lake():
    match = stacked("L.L.", "L.L.", "L...")
    turn(match, 0, -1, claim=NORTH)
    turn(match, 0, -2)
    estimate = bots.make(Tarnwood).estimate

    def after(move):
        trial = copy(match)
        trial.play(0, move)
        return estimate(trial.state)[0]

    assert max(match.moves(0), key=after) == Lay(0, -3, 2)
