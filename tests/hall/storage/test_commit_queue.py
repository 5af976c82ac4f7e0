"""Store, then show."""

import pytest
from pytest import approx  # noqa: PT013

from tests.hall.bench import play_out
from turnhall.protocol.refusal import Refusal


def test_nothing_leaves_by_any_route_until_the_commit(bench):
    (ada,) = bench.match(people=1, bots=["easy"])
    before = ada.state
    bench.disk.delay = 0.2
    ada.post("move", turn=0, move=4)
    ada.post("move", turn=0, move=4)
    ada.post("move", turn=1, move=5)
    bench.run(0.1)
    assert ada.fresh_state() == before
    assert (ada.replies, bench.thinker.jobs) == ([], [])
    bench.run(0.11)
    assert ada.replies == ["ok", "ok", "not_your_turn"]
    assert ada.state["view"]["cells"][4] == 0


def test_a_crash_loses_only_what_nobody_saw(bench):
    ada, ben = bench.match()
    seen = ada.move(0).state
    ben.post("move", turn=0, move=1)
    bench.restart()
    assert ada.fresh_state() == seen
    assert ben.ask("move", turn=0, move=1) == "ok"


def test_tables_share_a_commit(bench):
    movers = [bench.match()[0] for _ in range(20)]
    before = bench.disk.commits
    for mover in movers:
        mover.post("move", turn=0, move=0)
    bench.run()
    assert bench.disk.commits == before + 1


def test_a_failed_commit_is_never_shown_stops_the_clocks_and_play_resumes(bench):
    ada, ben = bench.match("connect4", clock={"initial": 10})
    other, opponent = bench.match("connect4", clock={"initial": 10})
    for player in (ada, ben, other, opponent):
        player.move(0)
    bench.run(2)
    bench.disk.fails = "before"
    ada.post("move", turn=1, move=3)
    ben.post("move", turn=1, move=3)
    bench.run(60)
    assert ada.replies[-1] == ben.replies[-1] == other.ask("move", turn=1, move=3) == "unavailable"
    assert ben.state["running"] == other.state["running"] == []
    assert all(state["view"]["columns"][3] == [] for state in ben.heard("state") if state["view"])
    with pytest.raises(Refusal, match="cannot store"):
        bench.player().create("hex")
    bench.disk.fails = None
    bench.run(0.5)
    for player in (ada, other):
        assert (player.state["running"], player.state["clocks"][0]) == ([0], approx(7.7, abs=0.01))
    assert ada.ask("move", turn=1, move=3) == "ok"
    assert len(bench.hall.tables) == 2


def test_a_commit_that_failed_after_it_was_stored_is_played_once(bench):
    ada, ben = bench.match("pig")
    bench.disk.fails = "after"
    assert ada.ask("move", turn=0, move="roll") == "unavailable"
    bench.disk.fails = None
    bench.run(0.6)
    assert ada.ask("move", turn=0, move="roll") == "ok"
    assert len(ben.fresh_state()["events"]) == 1


@pytest.mark.parametrize(("fails", "tables"), [("before", 0), ("after", 1)])
def test_a_table_whose_first_commit_failed_is_as_the_store_has_it(bench, fails, tables):
    bench.disk.fails = fails
    with pytest.raises(Refusal, match="cannot store"):
        bench.player().create("hex", public=True)
    bench.disk.fails = None
    bench.run(0.6)
    assert len(bench.hall.tables) == tables
    assert len(bench.lobby()) == tables


def test_a_bot_whose_move_failed_to_commit_plays_it_later(bench):
    (ada,) = bench.match(people=1, bots=["easy"])
    ada.move(4)
    bench.disk.fails = "before"
    bench.run(5)
    assert ada.state["ply"] == 1
    bench.disk.fails = None
    bench.run(1.5)
    assert ada.state["ply"] == 2


def test_a_result_and_its_ratings_are_stored_together_once(bench):
    ada, ben = bench.match(rated=True)
    bench.disk.fails = "before"
    assert ada.ask("resign") == "unavailable"
    bench.disk.fails = None
    bench.run(0.6)
    play_out(ada, ben)
    bench.restart()
    bench.run()
    winner, loser = bench.archived(ada.state["match"]).summary.players
    assert (winner.rating, loser.rating) == (1000, 1000)
    assert winner.rating_change == -loser.rating_change > 0
    shown = [player["rating"] for player in ada.watch(ada.table).room["players"]]
    assert shown == [1000 + winner.rating_change, 1000 + loser.rating_change]


def test_two_losses_in_one_commit_both_count_one_after_the_other(bench):
    ada, ben = bench.match(rated=True)
    twin = type(ada)(bench, ada.user).create("tictactoe", rated=True, ready=True, countdown=0)
    cat = bench.player().watch(twin.table).do("join", ready=True)
    for player, cell in ((ada, 0), (ben, 1), (twin, 0), (cat, 1)):
        player.move(cell)
    ada.post("resign")
    twin.post("resign")
    bench.run()
    first, second = (bench.archived(p.state["match"]).summary.players[0] for p in (ada, twin))
    assert second.rating == first.rating + first.rating_change < 1000
    assert second.rating_change < 0
