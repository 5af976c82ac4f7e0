from itertools import pairwise

import pytest

from tests.bots.support import finish
from tests.games.village.tables import day, dealt, night, skip_to
from turnhall import Match, bots
from turnhall.games.village import Village
from turnhall.games.village.view import Accuse, Visit, Vote

NINE = "WWSHVVVVV"


def choices(match, seat, level="medium"):
    return [bots.make(Village, level, seed).choose(match.observe(seat)) for seed in range(20)]


def first_day(letters=NINE, seer_visits=0):
    """The last seat has been eaten."""
    visits = {letters.index("H"): 7, letters.index("S"): seer_visits}
    return skip_to(night(dealt(letters), 8, but=visits), "day")


def test_the_seer_uses_what_it_learns():
    assert set(choices(first_day(seer_visits=1), 2)) == {Accuse(1)}
    match = first_day(seer_visits=5)
    for seat in 0, 1, 3, 4:
        match.play(seat, Vote(5))
    assert Vote(5) not in choices(match, 2)
    match.play(0, "abstain")
    for seat in 1, 3, 4:
        match.play(seat, "abstain")
    assert Visit(5) not in choices(skip_to(match, "midnight"), 2)


def test_a_lone_seer_is_believed_guarded_and_hunted():
    match = first_day()
    match.play(2, Accuse(0))
    assert set(choices(match, 4)) == {Vote(0)}
    skip_to(day(match, {4: 0}), "midnight")
    assert set(choices(match, 3)) == set(choices(match, 1)) == {Visit(2)}
    assert Visit(2) not in choices(match, 1, "strong")


def test_a_false_seer_is_found_out():
    match = first_day()
    match.play(0, Accuse(4))
    skip_to(night(day(match, {5: 4}), 6, but={3: 7}), "day")
    assert set(choices(match, 5)) == {Vote(0)}


def test_whoever_stood_by_a_banished_wolf_is_suspected():
    match = day(first_day(), {1: 4, 2: 0, 3: 0, 4: 0, 5: 0, 6: 0, 7: 0})
    skip_to(night(match, 6, but={3: 7}), "day")
    assert set(choices(match, 5, "strong")) == {Vote(1)}


@pytest.mark.parametrize("level", ["easy", "medium", "strong"])
def test_a_wolf_votes_by_day_just_as_a_villager_would(level):
    as_wolf, as_villager = (choices(first_day(deal), 0, level) for deal in (NINE, "VVSHWWVVV"))
    assert as_wolf == as_villager
    assert Vote(1) in as_wolf


def test_a_wolf_spares_the_pack_only_when_its_vote_decides():
    match = first_day()
    match.play(2, Accuse(1))
    skip_to(match, "last call")
    assert Vote(1) not in choices(match, 0)
    match.play(3, Vote(1))
    assert set(choices(match, 0)) == {Vote(1)}


def test_its_pace_does_not_depend_on_its_role():
    def paces(letters):
        bot, match = bots.make(Village, "strong", 1), skip_to(dealt(letters), "midnight")
        for seen in match.observe(0), *[first_day(letters, 1).observe(0)] * 3:
            bot.choose(seen)
            yield bot.pace

    deals = NINE, "SWWHVVVVV", "HWWSVVVVV", "VWWSHVVVV"
    assert len({tuple(paces(letters)) for letters in deals}) == 1


def test_each_side_does_better_against_random_bots_than_against_its_equals():
    def village_wins(village, wolves):
        for seed in range(12):
            match = Match(Village, seats=9, seed=seed)
            levels = [wolves if role == "wolf" else village for role in match.state.roles]
            players = [bots.make(Village, level, seed * 9 + s) for s, level in enumerate(levels)]
            finish(match, players, 0.005)
            yield match.view(None).winners == "village"

    pairings = ("random", "medium"), ("medium", "medium"), ("medium", "random")
    wins = [sum(village_wins(*levels)) for levels in pairings]
    assert all(fewer < more for fewer, more in pairwise(wins)), wins
