import random
from functools import cache
from itertools import pairwise, product

import pytest

from tests.bots.support import wins
from tests.rules.games import played
from turnhall import Match, bots
from turnhall.games.connect4 import Connect4
from turnhall.games.connect4 import bot as connect4_bot

STEPS = (1, 0), (0, 1), (1, 1), (1, -1)


@pytest.fixture(autouse=True)
def now(clock, monkeypatch):
    bots.make(Connect4, "strong").prepare()
    from turnhall.games.connect4.engine import CACHE

    CACHE.fill(0)  # So that no test depends on another.
    read = clock(100e-6)
    monkeypatch.setattr(connect4_bot, "perf_counter", read)
    return read


def seen(match):
    return match.observe(match.active[0])


def makes_four(columns, column, seat):
    def run(across, up):
        x, y, count = column + across, len(columns[column]) + up, 0
        while 0 <= x < 7 and 0 <= y < len(columns[x]) and columns[x][y] == seat:
            x, y, count = x + across, y + up, count + 1
        return count

    return any(run(across, up) + run(-across, -up) >= 3 for across, up in STEPS)


@cache
def outcomes(columns, seat):
    """By plain minimax: for each column, the mover's chance and the plies to the end."""
    found = {}
    for column in (column for column in range(7) if len(columns[column]) < 6):
        after = (*columns[:column], (*columns[column], seat), *columns[column + 1 :])
        if makes_four(columns, column, seat):
            found[column] = 1, 1
        else:
            chance, plies = max(outcomes(after, 1 - seat).values(), key=merit, default=(0.5, 0))
            found[column] = 1 - chance, plies + 1
    return found


def merit(outcome):
    chance, plies = outcome
    return chance, -plies if chance == 1 else plies


def quiet_matches(plies, count):
    """Random matches in which nobody has taken a win."""
    source = random.Random(plies)
    while count:
        match = Match(Connect4)
        for ply in range(plies):
            columns = match.state.columns
            quiet = [c for c in match.moves(ply % 2) if not makes_four(columns, c, ply % 2)]
            blocks = [c for c in quiet if makes_four(columns, c, 1 - ply % 2)]
            if not quiet:
                break
            match.play(ply % 2, source.choice(blocks or quiet))
        else:
            count -= 1
            yield match


@pytest.mark.parametrize("plies", [30, 31, 33, 36, 39, 40, 41])
def test_endgames_are_judged_and_played_as_plain_minimax_would(plies):
    for match in quiet_matches(plies, 8):
        expected = outcomes(tuple(map(tuple, match.state.columns)), plies % 2)
        best = max(expected.values(), key=merit)
        bot = bots.make(Connect4, "strong", 0)
        assert expected[bot.choose(seen(match), 0.1)] == best
        judgement = bot.judge(seen(match), 0.1)
        assert {each.move: (each.chance, each.ends_in) for each in judgement.candidates} == expected
        assert (judgement.chances[plies % 2], judgement.ends_in) == best
        assert len(judgement.line) == judgement.ends_in
        for column in judgement.line:
            match.play(match.active[0], column)
        places = match.outcome.places
        assert (1 + places[1 - plies % 2] - places[plies % 2]) / 2 == best[0]


def test_a_midgame_scores_what_its_best_move_leads_to():
    from turnhall.games.connect4.engine import CACHE, Study, position

    def score(match):
        CACHE.fill(0)
        return Study(*position(match.state.columns, match.active[0])).find_score(lambda: False)

    for match in quiet_matches(17, 6):
        judgement = bots.make(Connect4, "strong", 0).judge(seen(match), 2)
        before = score(match)
        match.play(match.active[0], judgement.line[0])
        assert match.outcome or score(match) == -before


def test_an_open_three_is_seen_to_win_in_three_plies():
    judgement = bots.make(Connect4, "strong", 0).judge(seen(played(Connect4, 3, 3, 2, 2)), 0.02)
    assert (judgement.chances, judgement.ends_in) == ([1, 0], 3)
    assert judgement.line[0] in (1, 4)


def test_a_position_too_hard_to_solve_gets_an_estimate():
    match = played(Connect4, 0, 0, 6, 6, 0)
    judgement = bots.make(Connect4, "strong", 0).judge(seen(match), 0.02)
    assert (judgement.ends_in, judgement.proven) == (None, False)
    assert 0.5 < judgement.chances[1] < 1
    assert sum(each.weight for each in judgement.candidates) == pytest.approx(1)
    assert judgement.line[0] == judgement.candidates[0].move
    assert len(judgement.line) > 1
    for column in judgement.line:
        match.play(match.active[0], column)


def test_the_book_opens_in_the_middle_and_knows_each_first_move():
    bot = bots.make(Connect4, "strong", 0)
    assert bot.choose(seen(Match(Connect4)), 0.005) == 3
    chances = [bot.judge(seen(played(Connect4, column)), 0.005).chances[0] for column in range(7)]
    assert chances == [0, 0, 0.5, 1, 0.5, 0, 0]


def test_the_book_answers_a_mirror_image_with_the_mirror_move():
    bot = bots.make(Connect4, "strong", 0)
    assert [bot.choose(seen(played(Connect4, column)), 0.005) for column in (1, 5)] == [2, 4]


def test_the_book_answers_every_reply_and_agrees_with_itself():
    from turnhall.games.connect4.engine.book import BOOK, after

    for discs in range(3):
        for columns in product(range(7), repeat=discs):
            column, sign = BOOK[after(columns)]
            results = [-BOOK[after([*columns, move])][1] for move in range(7)]
            assert sign == results[column] == max(results), columns

    def result(columns):
        column, sign = BOOK[after(columns)]
        if len(columns) < 5:
            assert sign == min(result([*columns, column, reply]) for reply in range(7)), columns
        return sign

    assert [result([]), *(result([column]) for column in range(7))] == [1, 1, 1, 0, -1, 0, 1, 1]


def test_the_bot_keeps_to_the_book_in_a_lost_position():
    from turnhall.games.connect4.engine.book import BOOK, after

    for seed, reply in enumerate(range(7)):
        columns, bot = [3], bots.make(Connect4, "strong", seed)
        while len(columns) < 7:
            columns += [bot.choose(seen(played(Connect4, *columns)), 0.003), reply]
            assert after(columns) in BOOK or len(columns) == 7


def test_a_result_without_its_length_is_still_proven():
    judgement = bots.make(Connect4, "strong", 0).judge(seen(Match(Connect4)), 0.005)
    assert (judgement.chances, judgement.ends_in, judgement.proven) == ([1, 0], None, True)
    proven = {each.move: each.chance for each in judgement.candidates if each.proven}
    assert proven == dict(enumerate([0, 0, 0.5, 1, 0.5, 0, 0]))


@pytest.mark.parametrize("seconds", [0, 0.005])
@pytest.mark.parametrize("plies", [0, 7, 20])
def test_it_moves_in_any_time(now, plies, seconds):
    [match] = quiet_matches(plies, 1)
    observation, bot, start = seen(match), bots.make(Connect4, "strong", 0), now()
    assert bot.choose(observation, seconds) in observation.moves
    assert now() - start <= max(seconds, 0.002)
    assert bot.judge(observation, seconds).line[0] in observation.moves


@pytest.mark.parametrize(("weaker", "stronger"), list(pairwise(bots.LEVELS)))
def test_each_level_beats_the_one_below(weaker, stronger):
    assert wins(Connect4, stronger, weaker, 4, 0.03 if stronger == "strong" else 0.3) >= 3


class Beginner(bots.Bot):
    """Takes a win, blocks a win, and otherwise drops a disc somewhere near the middle."""

    def choose(self, observation, seconds=1.0):
        for seat in observation.seat, 1 - observation.seat:
            for column in observation.moves:
                if makes_four(observation.view.columns, column, seat):
                    return column
        return min(observation.moves, key=lambda column: abs(column - self.random.gauss(3, 1)))


def test_a_beginner_can_beat_easy():
    assert wins(Connect4, Beginner, "easy", 8, 0.3) >= 3


def test_the_general_search_stands_in_while_the_engine_compiles(monkeypatch):
    monkeypatch.setattr(connect4_bot.ENGINE, "ready", False)
    bot, observation = bots.make(Connect4, "strong", 0), seen(played(Connect4, 0, 6, 0, 6, 0))
    assert bot.choose(observation, 0.1) == bot.judge(observation, 0.1).line[0] == 0


def test_a_variant_is_not_judged_by_the_usual_rules():
    class NoCorner(Connect4):
        def moves(self, seat):
            return [c for c in super().moves(seat) if c != 0 or len(self.columns[0]) < 3]

    observation = seen(played(NoCorner, 0, 6, 0, 5, 0, 6))
    assert bots.make(NoCorner, "strong", 0).choose(observation, 0.05) != 0
