from statistics import fmean

import pytest

from tests.rules.games import played
from turnhall import Match, bots
from turnhall.games.hex import Hex


def review(match, seconds=0.05):
    return bots.judge_for(Hex).review(match.observe(match.active[0]), seconds)


def test_the_best_move_costs_its_player_nothing():
    match, costs = Match(Hex, {"swap": False}), []
    before = review(match)
    for _ in range(10):
        [seat], best = match.active, before.candidates[0]
        assert best.chance == max(each.chance for each in before.candidates) == before.chances[seat]
        match.play(seat, best.move)
        costs.append(best.chance - (before := review(match)).chances[seat])
    assert abs(fmean(costs)) < 0.025


@pytest.mark.parametrize(("stone", "swaps"), [(60, True), (0, False)])
def test_a_swap_is_worth_what_the_position_after_it_is(stone, swaps):
    judgement = review(played(Hex, stone), 0.1)
    [swap] = [each for each in judgement.candidates if each.move == "swap"]
    assert (judgement.line[0] == "swap") == swaps
    assert swap.chance == pytest.approx(
        review(played(Hex, stone, "swap"), 0.1).chances[1], abs=0.05
    )


@pytest.mark.parametrize("seed", range(4))
def test_every_position_of_a_careless_match_has_a_legal_line_and_a_true_proof(seed):
    match, player = Match(Hex, {"size": 3 + seed}), bots.make(Hex, "random", seed)
    while not match.outcome:
        [seat], judgement = match.active, review(match, 0.01)
        moves = [entry.move for entry in match.log]
        after = played(Hex, *moves, *judgement.line[:1], options={"size": 3 + seed})
        assert judgement.line[0] == judgement.candidates[0].move
        assert (judgement.chances[seat] in (0, 1)) == bool(judgement.proven or judgement.ends_in)
        if judgement.chances[seat] == 1 and not after.outcome:
            assert review(after, 0.01).chances[seat] > 0.5
        match.play(seat, player.choose(match.observe(seat)))
