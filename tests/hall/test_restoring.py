import pytest
from sqlalchemy import delete

from tests.hall.bench import GAMES
from tests.rules.games import Heap
from tests.support.games import Tally
from turnhall import IllegalMove
from turnhall.hall.refusal import Refusal
from turnhall.store import schema


class NoThrees(Heap):
    name = "heap"

    def check(self, seat, move):
        if move == 3:
            raise IllegalMove("Three is too many.")


class Greedier(Heap):
    name = "heap"

    def play(self, seat, move, ref):
        super().play(seat, move + 1, ref)


class Reworded(Heap):
    name = "heap"
    revision = 2


class NoSevens(Tally):
    name = "tally"

    def moves(self, seat):
        return [move for move in range(1000) if move != 7]


@pytest.mark.parametrize(
    ("games", "why"),
    [
        ([NoThrees], "Entry 2 cannot be played: Three is too many."),
        ([Greedier], "Entry 1 leads to a different state"),
        ([], "'heap' is not being served"),
    ],
)
def test_a_match_that_no_longer_replays_is_parked_whole(bench, caplog, games, why):
    ada, ben = bench.match("heap")
    ada.move(1)
    seen = ben.move(3).state
    bench.restart(games)
    assert why in caplog.text
    assert ada.table in caplog.text
    with pytest.raises(Refusal, match="kept safe"):
        ben.watch(ada.table)
    bench.skip(10**7)
    bench.restart(GAMES)
    assert ben.fresh_state() == seen


def test_new_rules_that_tell_the_same_story_carry_the_match_on(bench):
    ada, ben = bench.match("heap")
    ada.move(1)
    bench.restart([Reworded])
    assert ben.watch(ada.table).move(1).state["view"]["stones"] == 8


def long_match(bench):
    ada, _ = bench.match("tally", clock={"initial": 60})
    for move in range(200):
        ada.move(move)
    return ada


def test_a_bookmark_stands_in_for_the_entries_before_it(bench):
    ada = long_match(bench)
    seen = ada.fresh_state()
    bench.disk.run(
        lambda db: db.execute(delete(schema.entries).where(schema.entries.c.number < 200))
    )
    bench.restart()
    again = ada.fresh_state()
    assert again["version"] >= seen["version"]
    for member in ("view", "turn", "events", "clocks"):
        assert again[member] == seen[member]
    assert ada.ask("move", turn=199, move=199) == "ok"


def test_a_bookmark_is_not_trusted_by_other_rules(bench):
    ada = long_match(bench)
    bench.restart([NoSevens])
    assert "Entry 8 cannot be played" in bench.hall.custody.parked[ada.table]


def test_a_countdown_and_a_bots_turn_resume(bench):
    counting, _ = bench.match(countdown=3)
    (ada,) = bench.match(people=1, bots=["easy"])
    ada.move(4)
    bench.restart()
    bench.run(3.1)
    assert counting.fresh_state()["status"] == "playing"
    assert ada.fresh_state()["ply"] == 2


def test_a_version_that_was_shown_does_not_depend_on_a_bookmark(bench):
    ada, _ = bench.match("patient", clock={"days": 1})
    before = ada.state["version"]
    # With no bookmark it wakes with its clock stopped, and starting that is a version of its own.
    for restarts in 1, 2:
        bench.disk.run(lambda db: db.execute(delete(schema.bookmarks)))
        bench.restart()
        ada.watch(ada.table)
        bench.run(1)
        assert ada.state["version"] == before + restarts


def test_a_waiting_table_whose_settings_have_gone_is_parked(bench, caplog):
    class ForTwo(Heap):
        name = "heap"
        seat_counts = (2,)

    ada = bench.player().create("heap", seats=3)
    bench.restart([ForTwo])
    assert f"Table {ada.table} (heap) is parked. The game no longer has its" in caplog.text
