from collections import Counter

import pytest

from tests.games.risk.positions import Empire, Hamlet, play
from turnhall import IllegalMove, Match
from turnhall.games.risk import Risk, opening, turn
from turnhall.games.risk.moves import Pick

BY_HAND = {"territories": "claim", "armies": "by hand"}


def forces(game):
    totals = Counter()
    for owner, armies in zip(game.owners, game.armies, strict=True):
        totals[owner] += armies
    return totals


def finish_opening(match):
    """Play up to the first turn, and give who moved and whose army went down each time."""
    placed = []
    while isinstance(match.state.phase, opening.Claiming | opening.Garrisoning):
        [seat] = match.active
        move = match.moves(seat)[0]
        placed.append((seat, play(match, move).owners[move.territory]))
    return placed


@pytest.mark.parametrize("options", [{}, {"territories": "claim"}, {"armies": "by hand"}, BY_HAND])
@pytest.mark.parametrize(("seats", "armies"), [(2, 40), (3, 35), (4, 30), (5, 25), (6, 20)])
def test_everyone_starts_with_the_rule_books_armies(seats, armies, options):
    match = Match(Risk, options, seats, seed=1)
    finish_opening(match)
    game, sides = match.state, max(seats, 3)
    assert forces(game) == dict.fromkeys(range(sides), armies)
    assert set(Counter(game.owners).values()) <= {42 // sides, -(-42 // sides)}
    assert min(game.armies) >= 1
    assert (game.phase, match.active) == (turn.Reinforcing(), [0])


def test_by_default_the_first_move_is_a_real_turn():
    assert Match(Risk, seats=4).state.phase == turn.Reinforcing()


def test_deals_differ():
    assert len({tuple(Match(Risk, seed=seed).state.owners) for seed in range(20)}) == 20


def test_claims_and_then_armies_go_round_the_table_without_a_break():
    placed = finish_opening(Match(Risk, BY_HAND, seats=4))
    assert placed == [(seat, seat) for seat in range(4)] * 30


def test_a_claimed_territory_cannot_be_claimed_again():
    match = Match(Risk, BY_HAND, seats=3)
    play(match, Pick(7))
    with pytest.raises(IllegalMove, match="nobody holds"):
        play(match, Pick(7))


def test_two_players_each_place_two_armies_and_then_a_neutral_one():
    placed = finish_opening(Match(Risk, {"armies": "by hand"}, seats=2))
    assert placed == [(0, 0), (0, 0), (0, 2), (1, 1), (1, 1), (1, 2)] * 13


@pytest.mark.parametrize(
    ("game", "seats", "armies"), [(Hamlet, 6, 3), (Hamlet, 2, 6), (Empire, 4, 179)]
)
def test_starting_armies_follow_the_size_of_the_map(game, seats, armies):
    assert set(forces(Match(game, seats=seats).state).values()) == {armies}
