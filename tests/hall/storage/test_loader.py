"""Tables fall asleep when nobody wants them, and wake as they were."""

import pytest
from pytest import approx  # noqa: PT013

from tests.rules.games import Heap
from turnhall.hall.storage.loader import IDLE_LOOKS
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.settings import DAY
from turnhall.store.play import directory


class Reshaped(Heap):
    name = "heap"
    stones: str = ""


def all_go_away(bench, *players):
    for player in players:
        player.go_away()
    bench.run(3 * IDLE_LOOKS)


def test_an_idle_table_leaves_memory_and_comes_back_by_id_or_code(bench):
    ada, ben = bench.match(code="Our Club")
    seen = ada.move(4).fresh_state()
    all_go_away(bench, ada, ben)
    assert len(bench.hall.tables) == 0
    assert ada.watch("ourclub").state == seen
    assert ben.ask("move", turn=0, move=0) == "ok"


def test_a_table_stays_while_it_is_watched_or_a_flag_is_about_to_fall(bench):
    watched, timed = bench.match(), bench.match(clock={"initial": 110})
    for player, cell in zip(timed, (0, 1), strict=True):
        player.move(cell)
    all_go_away(bench, watched[0], *timed)
    assert len(bench.hall.tables) == 2


@pytest.mark.parametrize("rated", [False, True])
def test_a_match_that_a_seek_made_sleeps_once_its_players_have_gone(bench, rated):
    seekers = bench.player(), bench.player()
    for seeker in seekers:
        seeker.seek("tictactoe", rated=rated)
    bench.run(4)
    for seeker in seekers:
        seeker.watch(seeker.heard("found")[0]["table"])
    for cell, seeker in enumerate(sorted(seekers, key=lambda seeker: seeker.state["seat"])):
        seeker.move(cell)
    all_go_away(bench, *seekers)
    assert len(bench.hall.tables) == 0


@pytest.mark.parametrize("restarts", [False, True])
def test_a_long_live_clock_runs_on_while_the_table_sleeps(bench, restarts):
    ada, ben = bench.match(clock={"initial": 3600})
    ada.move(0)
    ben.move(1)
    if restarts:
        bench.run(100)
        bench.restart()
        ada.watch(ada.table)
        ben.watch(ada.table)
        bench.run(0.01)
    started = bench.hall.time.now()
    all_go_away(bench, ada, ben)
    assert len(bench.hall.tables) == 0
    bench.skip(1000)
    left = 3600 - (bench.hall.time.now() - started)
    assert ada.fresh_state()["clocks"] == pytest.approx([left, 3600], abs=0.1)


def test_a_finished_correspondence_table_lasts_for_days(bench):
    ada, ben = bench.match(clock={"days": 3})
    ada.move(0).do("resign").do("chat", text="again?").do("ready")
    all_go_away(bench, ada, ben)
    bench.skip(6 * DAY)
    bench.run(2)
    assert ben.watch(ada.table).room["chat"][0]["text"] == "again?"
    assert ben.do("ready").state["status"] == "playing"


def test_a_correspondence_clock_runs_and_its_flag_falls_while_the_table_sleeps(bench):
    ada, ben = bench.match(clock={"days": 2})
    ada.move(0), ben.move(1)
    all_go_away(bench, ada, ben)
    bench.skip(DAY)
    assert len(bench.hall.tables) == 0
    assert ada.fresh_state()["clocks"][0] == approx(DAY, abs=100)
    all_go_away(bench, ada)
    bench.skip(DAY)
    bench.run(2)
    assert bench.archived(ada.state["match"]).summary.outcome.reason == "timeout"


def test_being_looked_at_does_not_put_off_a_tables_expiry(bench):
    ada = bench.player().create("hex")
    all_go_away(bench, ada)
    for _ in range(3):
        bench.skip(1000)
        bench.fetch(ada.table)
        bench.run(3 * IDLE_LOOKS)
    bench.skip(400)
    bench.run(2)
    with pytest.raises(Refusal, match="no such table"):
        bench.fetch(ada.table)
    assert bench.disk.run(directory.tables_naming, ada.user.id) == []


def test_a_restart_leaves_sleepers_asleep_unless_their_rules_have_changed(bench, caplog):
    ada, ben = bench.match("heap")
    ada.move(1)
    all_go_away(bench, ada, ben)
    bench.restart()
    assert len(bench.hall.tables) == 0
    bench.restart([Reshaped])
    assert f"Table {ada.table} (heap) is parked" in caplog.text


@pytest.mark.parametrize("fails", ["before", "after"])
def test_a_table_is_not_stranded_by_a_failure_while_it_wakes(bench, fails):
    ada, ben = bench.match(clock={"days": 1})
    all_go_away(bench, ada, ben)
    bench.disk.fails = fails
    with pytest.raises(Refusal, match="cannot store"):
        bench.fetch(ada.table)
    bench.disk.fails = None
    bench.skip(DAY)
    bench.run(3)
    assert bench.archived(ada.state["match"]).summary.outcome.reason == "aborted"


def test_timeouts_and_bots_do_not_keep_an_abandoned_match_alive(bench):
    (ada,) = bench.match("patient", 1, bots=["easy"], clock={"initial": 60})
    match = ada.move(0).state["match"]
    ada.go_away()
    for _ in range(4):
        bench.skip(1300)
        bench.run(1)
    assert bench.archived(match).summary.outcome.reason == "abandoned"


def test_a_table_that_has_gone_leaves_no_alarm_behind(bench):
    before = len(bench.hall.time._alarms)
    all_go_away(bench, *bench.match())
    bench.run(120)
    assert len(bench.hall.time._alarms) == before


def test_a_table_does_not_fall_asleep_under_a_slow_request_for_it(bench):
    ada, ben = bench.match()
    all_go_away(bench, ada, ben)
    found, bench.disk.delay = [], 1
    bench.hall.loader.fetch(ada.table, found.append)
    bench.run(0.5)
    bench.hall.loader.fetch(ada.table, found.append)
    bench.disk.delay = 4 * IDLE_LOOKS
    bench.run(5 * IDLE_LOOKS)
    assert [live.id for live in found] == [ada.table] * 2
