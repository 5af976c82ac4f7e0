"""Games whose authors have switched bots off."""

import pytest

from tests.rules.games import Human
from turnhall import NoBots, OpenGame
from turnhall.protocol.refusal import Refusal


class Story(OpenGame[str], NoBots):
    """Each adds any word, so no move can be listed."""

    seat_counts = (3,)
    lists_all_moves = False

    def moves(self, seat):
        return []

    def check(self, seat, move):
        pass

    def play(self, seat, move, ref):
        self.to_move = (seat + 1) % 3


@pytest.fixture
def bench(bench):
    bench.restart([Human, Story])
    return bench


def test_no_request_adds_a_bot(bench):
    ada = bench.player()
    for seat in 0, None:
        with pytest.raises(Refusal, match="Human has no bots"):
            ada.create("human", bots=["random"], seat=seat)
    ada.create("human")
    assert ada.ask("add_bot") == "bad_request"


def test_a_rated_match_goes_on_by_lot_for_a_leaver(bench):
    ada, ben, cy = bench.match("human", 3, rated=True, options={"stones": 5})
    for player in ada, ben, cy:
        player.move(1)
    ada.do("resign")
    bench.run(0.5)
    assert [job.level for job in bench.thinker.jobs] == ["random"]
    assert ben.move(1).state["outcome"]["places"] == [3, 1, 2]
    assert ben.room["rated"]


def test_a_match_that_nothing_can_move_on_ends(bench):
    ada, ben, _ = bench.match("story", 3)
    ben.do("resign")
    assert ada.state["outcome"] is None
    ada.move("once")
    bench.run(0.5)
    assert ada.state["outcome"]["places"] == [1, 3, 1]
