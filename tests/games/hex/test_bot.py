import random
from itertools import pairwise
from math import inf
from statistics import median

import pytest

from tests.bots.support import finish, wins
from tests.rules.games import played
from turnhall import Match, bots
from turnhall.games.hex import Hex
from turnhall.games.hex import bot as hex_bot
from turnhall.games.hex.playouts import bridges, fill, joined, winning_cells
from turnhall.games.hex.rules import Options, neighbours, sides


@pytest.fixture(autouse=True)
def now(clock):
    bots.make(Hex, "strong").prepare()
    return clock(500e-6)


def is_won(size, cells, seat):
    return bool(Hex(options=Options(size), cells=cells).shortest_chain(seat))


@pytest.mark.parametrize("size", [3, 6, 11])
def test_a_batch_of_playouts_agrees_with_the_rules(size):
    source = random.Random(size)
    cells = source.choices([0, 1, None, None, None], k=size * size)
    owned = fill(size, cells, 100, source, careful=True)
    won = joined(size, owned, 100, inf)
    for playout in range(100):
        board = [1 - (mine >> playout & 1) for mine in owned]
        assert all(stone in (None, owner) for stone, owner in zip(cells, board, strict=True))
        assert won >> playout & 1 == is_won(size, board, 0)


def test_winning_cells_agree_with_the_rules():
    source, found = random.Random(0), 0
    for _ in range(200):
        cells = source.choices([0, 1, None], k=25)
        for seat in (seat for seat in (0, 1) if not is_won(5, cells, seat)):
            boards = {c: [*cells[:c], seat, *cells[c + 1 :]] for c in range(25) if cells[c] is None}
            expected = [cell for cell, board in boards.items() if is_won(5, board, seat)]
            assert sorted(winning_cells(5, cells, seat)) == expected
            found += len(expected)
    assert found > 50


def test_bridges_join_stones_to_each_other_and_to_their_own_sides():
    cells = [None] * 25
    cells[7] = cells[16] = 0
    assert sorted(map(sorted, bridges(5, cells))) == [[2, 3], [11, 12], [20, 21]]


@pytest.mark.parametrize("level", ["medium", "strong"])
def test_a_bridge_that_is_cut_into_is_saved(level):
    match = played(Hex, 7, 4, 16, 11, options={"size": 5, "swap": False})
    assert bots.make(Hex, level, 0).choose(match.observe(0), 0.2) == 12


@pytest.mark.parametrize(("stone", "swaps"), [(60, True), (10, True), (0, False), (115, False)])
def test_a_strong_first_stone_is_swapped(stone, swaps):
    move = bots.make(Hex, "medium", 0).choose(played(Hex, stone).observe(1), 0.1)
    assert (move == "swap") == swaps


def test_it_opens_in_the_middle_only_when_that_cannot_be_swapped():
    def from_middle(seed, swap):
        bot = bots.make(Hex, "strong", seed)
        row, column = divmod(bot.choose(Match(Hex, {"swap": swap}).observe(0), 0.02), 11)
        return max(abs(row - 5), abs(column - 5))

    # What one seed leads to depends on how the processor rounds.
    assert median(from_middle(seed, swap=False) for seed in range(15)) <= 2
    assert min(from_middle(seed, swap=True) for seed in range(15)) >= 4


@pytest.mark.parametrize(("weaker", "stronger"), list(pairwise(bots.LEVELS)))
def test_each_level_beats_the_one_below(weaker, stronger):
    assert wins(Hex, stronger, weaker, 8, 0.015, {"size": 8}) >= 6


@pytest.mark.parametrize(("weaker", "stronger"), list(pairwise(hex_bot.PLAYOUTS)))
def test_more_playouts_make_a_stronger_level(weaker, stronger):
    assert wins(Hex, stronger, weaker, 10) >= 7


def test_a_level_stops_searching_when_it_has_done_its_share(now):
    def seconds(level):
        seen, start = played(Hex, 60, 49).observe(0), now()
        bots.make(Hex, level, 0).choose(seen, 0.2)
        return now() - start

    skilled, advanced, tough, strong = map(seconds, ["skilled", "advanced", "tough", "strong"])
    assert 0 < skilled < advanced < tough / 2 < strong / 4


@pytest.mark.parametrize("size", range(3, 20))
@pytest.mark.parametrize("seconds", [0, 0.005])
def test_any_size_is_played_in_any_time(clock, size, seconds):
    now = clock(100e-6)
    match, bot = played(Hex, 0, 1, options={"size": size}), bots.make(Hex, "strong", 0)
    seen, start = match.observe(0), now()
    assert bot.choose(seen, seconds) in seen.moves
    assert now() - start <= max(seconds, 0.001)


def test_a_variant_that_forbids_its_choice_still_gets_a_legal_move():
    class NoMiddle(Hex):
        def moves(self, seat):
            return [move for move in super().moves(seat) if move != 12]

    match = Match(NoMiddle, {"size": 5, "swap": False})
    match.play(0, bots.make(NoMiddle, "strong", 0).choose(match.observe(0), 0.05))
    assert match.state.cells[12] is None


@pytest.mark.parametrize(
    ("size", "winners"),
    [
        (3, [2, 3, 4, 5, 6]),
        (4, [3, 6, 9, 12]),
        (5, [4, 6, 7, 8, 9, 11, 12, 13, 15, 16, 17, 18, 20]),
    ],
)
def test_on_a_solved_board_it_swaps_just_the_winning_stones(size, winners):
    def swaps(cell):
        seen = played(Hex, cell, options={"size": size}).observe(1)
        return bots.make(Hex, "strong", 0).choose(seen, 0.2) == "swap"

    half = range((size * size + 1) // 2)  # The other half is the same, turned round.
    assert list(filter(swaps, half)) == [cell for cell in winners if cell in half]


class Beginner(bots.Bot):
    """Walks its shortest way across, from the middle out, and never looks at the opponent's."""

    def choose(self, observation, seconds=1.0):
        cells, size, seat = observation.view.cells, observation.options.size, observation.seat

        def steps_from(side):
            steps, queue = {}, [(cell, 0) for cell in side]
            for cell, before in queue:
                count = before + (cells[cell] is None)
                if cells[cell] != 1 - seat and count < steps.get(cell, inf):
                    steps[cell] = count
                    queue += [(other, count) for other in neighbours(size)[cell]]
            return steps

        near, far = map(steps_from, sides(size)[seat])
        empty = [cell for cell in near.keys() & far.keys() if cells[cell] is None]
        self.random.shuffle(empty)
        return min(empty, key=lambda cell: (near[cell] + far[cell], abs(near[cell] - far[cell])))


def test_a_beginner_can_beat_easy_but_not_medium():
    assert wins(Hex, Beginner, "beginner", 8, 0.02) >= 6
    assert wins(Hex, Beginner, "easy", 8, 0.02) >= 3
    assert wins(Hex, "medium", Beginner, 4, 0.02) >= 3


def test_strong_finishes_a_won_match_without_dawdling():
    match = Match(Hex, {"swap": False})
    finish(match, [bots.make(Hex, "strong", 0), bots.make(Hex, "random", 0)], 0.01)
    assert match.outcome.places[0] == 1
    assert match.state.cells.count(0) <= 22


def test_its_tree_is_kept_only_for_the_position_that_follows():
    match, bot = played(Hex, 60, 49, options={"swap": False}), bots.make(Hex, "strong", 0)
    match.play(0, bot.choose(match.observe(0), 0.1))
    plan = bot.plan
    assert plan.tree.edges.nbytes <= 1 << 20
    assert bot._recall(match.state.cells, 0) is None
    expected = int(plan.tree.edges[0, 0].argmax())
    match.play(1, expected)
    bot.plan = plan
    assert bot._recall(match.state.cells, 0).nodes[0].visits > 10
    bot.plan = plan
    elsewhere = played(Hex, 0, 1, options={"size": 5}).observe(0)
    assert bot.choose(elsewhere, 0.005) in elsewhere.moves


@pytest.mark.parametrize("ready", [True, False])
def test_a_judgement_favours_the_side_that_is_ahead(monkeypatch, ready):
    monkeypatch.setattr(hex_bot.ENGINE, "ready", ready)
    match = played(Hex, 40, 0, 23, 1, 57, options={"size": 9})
    judgement = bots.make(Hex, "strong", 0).judge(match.observe(1), 0.02)
    assert judgement.chances[0] > 0.6
    assert sum(judgement.chances) == pytest.approx(1)
    assert sum(each.weight for each in judgement.candidates) == pytest.approx(1)
    best = judgement.candidates[0]
    assert (best.move, best.chance) == (judgement.line[0], judgement.chances[1])
    for move in judgement.line:
        match.play(match.active[0], move)


def test_a_virtual_connection_is_judged_as_certain():
    match, judge = played(Hex, 12, 0, options={"size": 5}), bots.make(Hex, "strong", 0).judge
    won = judge(match.observe(0), 0.02)
    match.play(0, 24)
    for judgement in won, judge(match.observe(1), 0.02):
        assert (judgement.chances, judgement.proven) == ([1, 0], True)


def test_a_win_at_once_is_judged_to_end_the_match():
    judgement = bots.make(Hex, "strong").judge(
        played(Hex, 0, 1, 3, 4, options={"size": 3}).observe(0)
    )
    assert (judgement.line, judgement.ends_in) == ([6], 1)


@pytest.mark.parametrize(("stone", "swaps"), [(60, True), (0, False)])
def test_a_judgement_weighs_the_swap(stone, swaps):
    judgement = bots.make(Hex, "strong", 0).judge(played(Hex, stone).observe(1), 0.02)
    [swap] = [each for each in judgement.candidates if each.move == "swap"]
    assert (swap.chance > 0.5) == swaps == (judgement.line[0] == "swap")


def test_strong_plays_soundly_while_its_engine_compiles(monkeypatch):
    monkeypatch.setattr(hex_bot.ENGINE, "ready", False)
    assert wins(Hex, "strong", "easy", 4, 0.02, {"size": 7}) == 4
