from random import Random

import pytest

from tests.games.holdem.tables import dealt, each, pause, play, turn
from turnhall import Match, bots
from turnhall.games.holdem import Holdem, odds


def choice(match, level):
    return bots.make(Holdem, level, 1).choose(match.observe(turn(match).seat), seconds=60)


@pytest.mark.parametrize(("hole", "known"), [("AS AH", 0.852), ("7C 2D", 0.346)])
def test_the_odds_against_any_two_cards_are_the_known_ones(hole, known):
    equity = odds.equity(hole.split(), [], [1], Random(1), deals=2000, until=float("inf"))
    assert equity == pytest.approx(known, abs=0.03)


@pytest.mark.parametrize("level", ["easy", "medium", "strong"])
def test_it_calls_an_all_in_with_the_nuts_and_folds_with_nothing(level):
    for hole, answer in ("AS KS", "call"), ("3D 4C", "fold"):
        match = dealt(2000, 2000, holes=[hole, "9H 9D"], board="QS JS TS 8D 2H")
        play(match, "call", *["check"] * 5, 1980)
        assert choice(match, level) == answer


def test_strong_believes_a_careful_players_all_in_and_not_a_reckless_ones():
    def facing_all_in(habits):
        match = dealt(2000, 2000, holes=["AS AH", "KD TC"])
        play(match, 2000)
        seen = match.observe(1)
        seen.view.chairs[0].habits = habits
        return bots.make(Holdem, "strong", 1).choose(seen, seconds=60)

    assert facing_all_in({"raise": 30}) == "call"
    assert facing_all_in({"fold": 25, "call": 3, "raise": 2}) == "fold"


def test_every_level_plays_legally_at_a_full_table_of_short_stacks_and_rebuys():
    match = Match(Holdem, {"hands": 12, "stack": 70}, seats=9, seed=1)
    players = [bots.make(Holdem, bots.LEVELS[seat % 4], seat) for seat in range(9)]
    while not match.outcome:
        if match.active:
            seat = match.active[-1]
            match.play(seat, players[seat].choose(match.observe(seat), seconds=0))
        else:
            pause(match)
    assert sum(each(match, "winnings")) == 0
    assert sum(each(match, "chips")) > 9 * 70
