import pytest

from turnhall.bots.job import Answer

STAY = Answer(b"0", 0.4)


def spots(player):
    return player.state["view"]["spots"]


def test_a_move_is_shown_and_answered_with_the_next_tick(bench):
    ada, ben = bench.match("drift")
    seen, commits = len(ben.heard("state")), bench.disk.commits
    ada.post("move", turn=0, move=1)
    bench.run(0.04)
    assert (len(ben.heard("state")), ada.replies) == (seen, [])
    bench.run(0.015)
    assert (len(ben.heard("state")), ada.replies) == (seen + 1, ["ok"])
    assert (spots(ben), bench.disk.commits) == ([1, 0], commits + 1)


@pytest.mark.parametrize(
    ("kind", "fields", "reply"), [("resign", {}, "forbidden"), ("chat", {"text": "hi"}, "ok")]
)
def test_no_command_lets_held_moves_out_before_the_tick(bench, kind, fields, reply):
    ada, ben = bench.match("drift")
    cat, seen = bench.player().watch(ada.table), len(ben.heard("state"))
    ada.post("move", turn=0, move=1)
    cat.post(kind, **fields)
    bench.run(0.04)
    assert len(ben.heard("state")) == seen
    bench.run(0.015)
    assert (len(ben.heard("state")), ada.replies, cat.replies) == (seen + 1, ["ok"], [reply])


def test_ticks_keep_time_and_are_not_made_up_after_a_stall(bench):
    ada, _ = bench.match("drift")
    bench.run(10.01)
    assert ada.state["ply"] == 200
    bench.loop.now += 5
    bench.run(0.02)
    assert ada.state["ply"] == 201


def test_ticks_pause_while_no_player_is_there(bench):
    ada, ben = bench.match("drift")
    onlooker = bench.spectator(ada.table)
    ada.go_away()
    bench.run(0.51)
    ben.go_away()
    bench.run(60)
    assert onlooker.state["ply"] == 10
    ada.watch(ada.table)
    bench.run(0.03)
    assert onlooker.state["ply"] == 11


def test_a_restart_resumes_with_a_countdown_once_players_are_back(bench):
    ada, ben = bench.match("drift")
    ada.post("move", turn=0, move=1)
    bench.run(0.11)
    bench.restart()
    bench.run(20)
    ada.watch(ada.table)
    ben.watch(ada.table)
    bench.run(2.9)
    assert (ben.state["status"], spots(ben)) == ("countdown", [2, 0])
    bench.run(0.5)
    assert ben.state["outcome"]["places"] == [1, 2]


def test_moves_held_for_a_tick_are_refused_if_the_store_fails(bench):
    ada, _ = bench.match("drift")
    other, _ = bench.match()
    ada.post("move", turn=0, move=1)
    bench.disk.fails = "before"
    other.post("move", turn=0, move=0)
    bench.run(1)
    bench.disk.fails = None
    bench.run(2)
    assert (ada.replies, spots(ada), ada.state["turn"]) == (["unavailable"], [0, 0], 0)
    assert ada.state["ply"] > 10


def test_a_tick_that_the_rules_fail_on_aborts_the_match(bench):
    ada, _ = bench.match("stuckticking")
    bench.run(0.2)
    assert ada.state["outcome"]["reason"] == "aborted"


def test_a_bot_is_asked_once_a_tick(bench):
    bench.thinker.answer = lambda job: None if job.seconds > 0.02 else STAY
    (ada,) = bench.match("drift", 1, bots=["strong"])
    bench.run(1.01)
    assert (len(bench.thinker.jobs), ada.state["ply"]) == (21, 40)


def test_a_move_does_not_wait_for_a_tick_that_is_not_coming(bench):
    bench.thinker.answer = lambda job: STAY
    (ada,) = bench.match("drift", 1, bots=["easy"])
    ada.post("move", turn=0, move=1)
    ada.go_away()
    bench.run(100)
    assert (ada.replies, len(bench.thinker.jobs), len(bench.hall.tables)) == (["ok"], 1, 0)
    ada.watch(ada.table)
    bench.run(3.2)
    assert len(bench.thinker.jobs) > 2
