import pytest
from msgspec import Raw

from tests.analysis.support import find_rules
from tests.rules.games import Pig
from turnhall.analysis.appraisal import Judged, appraise, in_order, turning_point
from turnhall.analysis.sheet import set_up
from turnhall.bots import Candidate, Judgement
from turnhall.rules.entry import Entry
from turnhall.rules.rulebook import rulebook


def verdict(rules, move, candidates, chance_after, ends_in=None, weight=0.5):
    """On the first move of a match. Each candidate is a move and its chance."""
    start = set_up(rules, {}, 2, "1")
    after = start.after(Entry("move", 0, Raw(move)))
    listed = [Candidate(move, chance, weight) for move, chance in candidates]
    before = Judgement([listed[0].chance, 1 - listed[0].chance], listed, [listed[0].move])
    now = Judgement([chance_after, 1 - chance_after], [], [], ends_in)
    return appraise(Judged(after, now, 1), Judged(start, before, 0)).verdict


@pytest.mark.parametrize(
    ("chance", "mark"), [(0.55, None), (0.5, "inaccuracy"), (0.4, "mistake"), (0.2, "blunder")]
)
def test_a_move_is_marked_by_the_chance_that_it_loses(chance, mark):
    found = verdict(find_rules("hex"), b"0", [(60, 0.6)], chance)
    assert (found.mark, found.loss) == (mark, round(0.6 - chance, 3))
    assert [step.move for step in found.better] == [60]


def test_the_bots_own_move_is_never_marked():
    assert verdict(find_rules("hex"), b"60", [(60, 0.6)], 0.1) is None


def test_both_looks_must_find_a_move_wanting_unless_its_loss_is_proven():
    rules, candidates = find_rules("hex"), [(60, 0.6), (0, 0.59)]
    assert verdict(rules, b"0", candidates, 0.3) is None
    assert verdict(rules, b"0", [(60, 0.6), (0, 0.3)], 0.59) is None
    assert verdict(rules, b"0", candidates, 0.0, ends_in=9).mark == "blunder"
    assert verdict(rules, b"0", candidates, 0.2, weight=0.01).mark == "blunder"


def test_luck_is_neither_blamed_nor_an_excuse():
    rules = rulebook(Pig)
    assert verdict(rules, b'"roll"', [("hold", 0.6), ("roll", 0.59)], 0.1) is None
    assert verdict(rules, b'"roll"', [("hold", 0.6), ("roll", 0.2)], 0.9).mark == "blunder"


def test_a_line_stops_at_a_roll_and_does_not_give_it_away():
    start = set_up(rulebook(Pig), {}, 2, "1")
    judgement = Judgement([0.5, 0.5], [Candidate("roll", 0.5, 1)], ["hold", "roll", "hold"])
    appraisal = appraise(Judged(start, judgement, 0), None)
    assert [(step.seat, step.move) for step in appraisal.line] == [(0, "hold"), (1, "roll")]
    assert appraisal.line[1].events == appraisal.candidates[0].events == []


@pytest.mark.parametrize(
    ("chance", "plies", "moves"), [(1, 1, 1), (1, 5, 3), (0, 2, 1), (0, 6, 3), (0.5, 8, None)]
)
def test_wins_in_counts_the_winners_moves(chance, plies, moves):
    start = set_up(find_rules("connect4"), {}, 2, "0")
    judgement = Judgement([chance, 1 - chance], [Candidate(3, chance, 1, plies)], [3], plies)
    appraisal = appraise(Judged(start, judgement, 0), None)
    assert (appraisal.proven, appraisal.wins_in) == (True, moves)
    assert appraisal.candidates[0].wins_in == moves


def test_a_result_may_be_proven_without_its_length():
    start = set_up(find_rules("hex"), {}, 2, "0")
    judgement = Judgement([1, 0], [Candidate(3, 1, 1, proven=True)], [3], proven=True)
    appraisal = appraise(Judged(start, judgement, 0), None)
    assert (appraisal.proven, appraisal.wins_in) == (True, None)
    assert appraisal.candidates[0].proven


def test_the_best_move_is_the_one_with_the_best_number():
    listed = [(1, 0.5, 0.5), (2, 0.4, 0.1), (3, 0.55, 0.39), (4, 0.9, 0.01)]
    given = Judgement([0.5, 0.5], [Candidate(*each) for each in listed], [1, 7])
    found = in_order(given, 1)
    assert [(c.move, c.chance) for c in found.candidates] == [
        (3, 0.55),
        (4, 0.55),
        (1, 0.5),
        (2, 0.4),
    ]
    assert (found.chances, found.line) == (pytest.approx([0.45, 0.55]), [3])


@pytest.mark.parametrize(
    ("chances", "ply"),
    [
        ([0.5, 0.2, 0.2, 0.1, 0.1], 1),
        ([0.5, 0.1, 0.5, 0.3, 0.2], 3),
        ([0.5, 0.4, 0.4, 0.3, 0.3], None),
        ([0.3, 0.3, 0.3, 0.05, 0.0], None),
        ([0.9, 0.6, 0.6, 0.5, 0.4], None),
    ],
    ids=["at once", "after a reprieve", "a slow decline", "already bad", "still good"],
)
def test_a_turning_point_is_named_only_if_it_is_clear(chances, ply):
    path, judged = [set_up(find_rules("hex"), {}, 2, "0")], []
    for at, chance in enumerate(chances):
        seat, best = at % 2, Candidate(60, abs(at % 2 - chance), 1)
        judged.append(Judged(path[-1], Judgement([chance, 1 - chance], [best], [60]), seat))
        path.append(path[-1].after(Entry("move", seat, Raw(b"%d" % at))))
    review = list(map(appraise, judged, [None, *judged]))
    assert turning_point(path[:-1], review, [2, 1]) == ply
