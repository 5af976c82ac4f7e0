import asyncio

import pytest
from msgspec import Raw

from tests.analysis.support import find_rules
from turnhall.analysis.analyst import Analyst
from turnhall.analysis.sheet import set_up
from turnhall.bots import Candidate, Judgement
from turnhall.rules.entry import Entry

START = set_up(find_rules("hex"), {}, 2, "0")
PATH = [START, START.after(Entry("move", 0, Raw(b"0")))]


class Scripted:
    """A pool whose bot likes cell 60, and gives the first seat a chance by where the stone is."""

    def __init__(self, chances):
        self.chances, self.asked, self.provisional, self.held = chances, 0, False, None

    def judge(self, key, observation, seconds, done, owner, late):
        self.asked += 1
        chance, move = self.chances[observation.view.last], 60 + observation.seat
        chances = [chance, 1 - chance]
        best = Candidate(move, chances[observation.seat], 1)
        judgement = Judgement(chances, [best], [move], provisional=self.provisional)
        if self.held is None:
            done(judgement)
        else:
            self.held.append(lambda: late(judgement))
        return lambda: None


def test_what_was_cut_short_earns_no_mark_and_is_not_kept():
    pool = Scripted({None: 0.6, 0: 0.1, 60: 0.6})
    analyst, pool.provisional = Analyst(pool), True
    first = asyncio.run(analyst.appraise(PATH, 1))
    assert (first.provisional, first.verdict, analyst.cost(PATH, 1)) == (True, None, 2)
    pool.provisional = False
    second = asyncio.run(analyst.appraise(PATH, 1))
    assert (second.provisional, second.verdict.mark, analyst.cost(PATH, 1)) == (False, "blunder", 0)


@pytest.mark.parametrize(("after_best", "mark"), [(0.45, None), (0.6, "mistake")])
def test_a_swing_against_whoever_moves_earns_no_mark(after_best, mark):
    analyst = Analyst(Scripted({None: 0.6, 0: 0.44, 60: after_best}))
    verdict = asyncio.run(analyst.appraise(PATH, 1)).verdict
    assert (verdict and verdict.mark) == mark


def test_work_that_outlasts_its_request_is_kept():
    pool = Scripted({None: 0.6})
    analyst, pool.held = Analyst(pool), []
    with pytest.raises(TimeoutError):
        asyncio.run(asyncio.wait_for(analyst.appraise([START], 1), 0.001))
    pool.held.pop()()
    assert asyncio.run(analyst.appraise([START], 1)).chances == [0.6, 0.4]
    assert pool.asked == 1
