import random

import pytest

from turnhall.records.ratings import Rating, rate


def points(teams, places):
    return [rating.points for rating in rate([Rating()] * len(teams), teams, places)]


@pytest.mark.parametrize("seats", range(2, 7))
def test_better_places_gain_more(seats):
    after = points(range(seats), range(1, seats + 1))
    assert after == sorted(set(after), reverse=True)
    assert after[0] > 1000 > after[-1] > 300


def test_ties_and_teammates_move_alike():
    assert points([0, 1], [1, 1]) == [1000, 1000]
    first, tied, last = points([0, 1, 2], [1, 1, 3])
    assert first == tied > 1000 > last
    a, b, c, d = points([0, 1, 0, 1], [3, 1, 3, 1])
    assert a == c < 1000 < b == d


DUEL = points([0, 1], [1, 2])[0] - 1000


@pytest.mark.parametrize("sizes", [(1, 4), (2, 3), (1, 19), (5, 5)])
def test_equals_risk_what_they_can_win_whatever_the_teams_sizes(sizes):
    teams = [team for team, size in enumerate(sizes) for _ in range(size)]
    for winner in (0, 1):
        places = [1 if team == winner else 2 for team in teams]
        assert points(teams, places) == [1000 + (DUEL if p == 1 else -DUEL) for p in places]


@pytest.mark.parametrize("seats", [3, 6, 20])
def test_one_match_of_many_moves_a_rating_no_further_than_a_duel(seats):
    after = rate([Rating()] * seats, range(seats), range(1, seats + 1))
    assert (after[0].points, after[-1].points) == (1000 + DUEL, 1000 - DUEL)
    assert sum(rating.skill for rating in after) == pytest.approx(1000 * seats)
    assert all(rating.provisional for rating in after)


def test_a_settled_player_moves_less_than_a_new_teammate():
    settled, new, *_ = rate([Rating(1000, 60, 90), *[Rating()] * 3], [0, 0, 1, 1], [1, 1, 3, 3])
    assert 0 < 5 * (settled.skill - 1000) < new.skill - 1000


def test_a_draw_brings_ratings_together():
    strong, weak = rate([Rating(1300, 80), Rating(1000, 80)], [0, 1], [1, 1])
    assert 1000 < weak.skill < strong.skill < 1300


def test_an_upset_moves_ratings_more_than_an_expected_result():
    strong, weak = Rating(1300, 80, 50), Rating(1000, 80, 50)
    expected = rate([strong, weak], [0, 1], [1, 2])[0].skill - 1300
    upset = rate([strong, weak], [0, 1], [2, 1])[1].skill - 1000
    assert 0 < 3 * expected < upset


def test_a_rating_is_provisional_at_first_and_finds_the_true_order():
    chance, true = random.Random(1), [700, 1000, 1300]
    ratings, settled_after = [Rating()] * 3, None
    for _ in range(300):
        a, b = chance.sample(range(3), 2)
        a_wins = chance.random() < 1 / (1 + 10 ** ((true[b] - true[a]) / 400))
        ratings[a], ratings[b] = rate(
            [ratings[a], ratings[b]], [0, 1], [1, 2] if a_wins else [2, 1]
        )
        if settled_after is None and not ratings[1].provisional:
            settled_after = ratings[1].matches
    assert 5 < settled_after < 30
    assert [rating.skill for rating in ratings] == pytest.approx(true, abs=100)
