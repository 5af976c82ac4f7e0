from functools import cache

import pytest

from tests.rules.games import played
from turnhall import Match, Observation, Referee, bots
from turnhall.games.tictactoe import TicTacToe


def after(state, move):
    state = TicTacToe(cells=list(state.cells), to_move=state.to_move)
    state.play(state.to_move, move, Referee(b"", 0))
    return state


def observe(state):
    return Observation(TicTacToe, None, state.to_move, state, state.moves(state.to_move))


@pytest.mark.parametrize("seat", [0, 1])
def test_strong_never_loses_whatever_either_side_chooses(seat):
    bot, offered = bots.make(TicTacToe, "strong"), []
    bot.random.choices = lambda cells, weights: offered.append(cells) or cells
    states, seen = [TicTacToe()], set()
    for state in states:
        if (cells := tuple(state.cells)) in seen:
            continue
        seen.add(cells)
        if state.outcome:
            assert state.outcome.places[seat] == 1, cells
        elif state.to_move == seat:
            bot.choose(observe(state), seconds=0)
            states += [after(state, move) for move in offered.pop()]
        else:
            states += [after(state, move) for move in state.moves(1 - seat)]
    assert len(seen) > 1000


def test_its_judgement_of_every_position_is_what_the_rules_give():
    bot = bots.judge_for(TicTacToe)

    @cache
    def first_seats_chance(cells, to_move):
        state = TicTacToe(cells=list(cells), to_move=to_move)
        chances = []
        for move in state.moves(to_move):
            then = after(state, move)
            if then.outcome:
                chances.append((1 + then.outcome.places[1] - then.outcome.places[0]) / 2)
            else:
                chances.append(first_seats_chance(tuple(then.cells), then.to_move))
        best, judgement = (min if to_move else max)(chances), bot.judge(observe(state))
        assert judgement.chances == [best, 1 - best]
        assert judgement.ends_in == judgement.candidates[0].ends_in
        assert judgement.line[0] == judgement.candidates[0].move
        return best

    assert first_seats_chance((None,) * 9, 0) == 0.5
    assert first_seats_chance.cache_info().currsize == 4520


def test_strong_likes_a_corner_where_most_replies_lose():
    seen = Match(TicTacToe).observe(0)
    openings = [bots.make(TicTacToe, "strong", seed).choose(seen) for seed in range(100)]
    assert sum(cell in (0, 2, 6, 8) for cell in openings) > 60
    assert len(set(openings)) > 4


def test_a_variant_is_played_by_its_own_rules(clock):
    class Misere(TicTacToe):
        def declare_winner(self, seat, reason=None):
            super().declare_winner(1 - seat)

    clock()
    seen = played(Misere, 0, 3, 1, 4).observe(0)
    assert bots.make(Misere, "strong", 0).choose(seen, 0.1) != 2
    assert bots.judge_for(Misere).judge(seen, 0.1).candidates[-1].move == 2
