"""Which ways of leaving a match count against a player."""

import pytest

from tests.hall.bench import Bench
from turnhall.store.play import abandonments

CLOCK = {"initial": 60, "increment": 0}


def counted(bench, *players):
    now = bench.loop.wall()
    return [len(bench.disk.run(abandonments.recent, each.user.id, now)) for each in players]


def begun(bench, **settings):
    ada, ben = bench.match(**{"public": True, "clock": CLOCK} | settings)
    ada.move(0)
    ben.move(4)
    return ada, ben


@pytest.mark.parametrize(("command", "count"), [("abort", 1), ("leave", 1), ("resign", 0)])
def test_walking_out_counts_and_resigning_does_not(command, count):
    bench = Bench()
    ada, ben = bench.match(public=True)
    ada.do(command)
    assert counted(bench, ada, ben) == [count, 0]


@pytest.mark.parametrize("settings", [{"public": False}, {"clock": {"days": 1}}])
def test_friends_and_slow_games_are_exempt(settings):
    bench = Bench()
    ada, _ = begun(bench, **settings)
    assert counted(bench, ada.do("leave")) == [0]


def test_leaving_an_opponent_who_has_gone_does_not_count():
    bench = Bench()
    ada, ben = begun(bench)
    ben.go_away()
    bench.run(15)
    assert counted(bench, ada.do("leave"), ben) == [0, 0]


@pytest.mark.parametrize("way", ["claim", "flag", "flag while there", "no first move"])
def test_being_away_counts(way):
    bench = Bench()
    ada, ben = bench.match(public=True, clock=CLOCK) if way == "no first move" else begun(bench)
    if way != "flag while there":
        ada.go_away()
    bench.run(55 if way == "claim" else 70)
    if way == "claim":
        ben.do("claim")
    assert ben.state["outcome"]
    assert counted(bench, ada, ben) == [way != "flag while there", 0]


@pytest.mark.parametrize("comes_back", [False, True])
def test_a_restart_counts_against_nobody_until_they_have_been_back(comes_back):
    bench = Bench()
    ada, ben = begun(bench)
    bench.restart(downtime=600)
    ben.watch(ben.table)
    if comes_back:
        ada.watch(ada.table).go_away()
    bench.run(120)
    assert ben.state["outcome"]["places"] == [2, 1]
    assert counted(bench, ada) == [comes_back]


@pytest.mark.parametrize(("has_moved", "countdown"), [(False, 3), (False, 0), (True, 0)])
def test_resigning_a_rated_match_counts_while_it_costs_no_points(has_moved, countdown):
    bench, terms = Bench(), {"public": True, "rated": True, "countdown": countdown}
    _, ben = begun(bench, **terms) if has_moved else bench.match(**terms)
    assert counted(bench, ben.do("resign")) == [not has_moved]
