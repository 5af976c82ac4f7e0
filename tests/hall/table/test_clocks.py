import random

import pytest
from pytest import approx  # noqa: PT013

from turnhall.protocol.settings import DAY


def timed(bench, game="connect4", people=2, **clock):
    """Everyone has made a first move, so the clocks are running."""
    players = bench.match(game, people, clock=clock)
    for player in players:
        player.move(player.state["moves"][0])
    return players


def clocks(player):
    return player.fresh_state()["clocks"]


def test_the_mover_is_charged_and_earns_the_increment(bench):
    ada, ben = timed(bench, initial=60, increment=2)
    assert (ada.state["clocks"], ada.state["running"]) == ([60, 60], [0])
    bench.run(5)
    ada.move(1)
    bench.run(1.5)
    assert (clocks(ben), ben.state["running"]) == (approx([57, 58.5]), [1])


def test_a_move_that_keeps_the_turn_earns_nothing(bench):
    ada, _ = timed(bench, "patient", initial=60, increment=5)
    assert ada.move(1).move(1).state["clocks"] == [60, 60]
    assert ada.move(0).state["clocks"] == [65, 60]


def test_the_flag_falls_by_itself(bench):
    ada, ben = timed(bench, initial=10)
    bench.run(9.99)
    assert ben.state["status"] == "playing"
    bench.run(0.02)
    assert ben.state["outcome"] == {"places": [2, 1], "reason": "timeout", "scores": None}
    assert (ben.state["clocks"], ben.state["running"]) == ([0, 10], [])
    assert ada.ask("move", turn=1, move=0) == "stale_turn"


def test_a_move_at_the_deadline_counts_or_the_flag_does_and_all_agree(bench):
    chance, outcomes = random.Random(1), set()
    bench.disk.delay = 0.02
    for _ in range(200):
        bench.disk.delay = 0
        ada, ben = timed(bench, initial=1)
        bench.disk.delay = 0.02
        early = chance.uniform(-0.05, 0.05)
        bench.run(1 - early)
        ada.post("move", turn=1, move=3)
        bench.run(1.2)
        assert (ada.replies[-1] == "ok") == (early > 0)
        places = [1, 2] if early > 0 else [2, 1]
        assert ada.state["outcome"]["places"] == ben.state["outcome"]["places"] == places
        assert bench.archived(ada.state["match"]).summary.outcome.places == places
        outcomes.add(ada.replies[-1])
    assert outcomes == {"ok", "stale_turn"}


def test_lag_is_forgiven_up_to_the_measured_round_trip(bench):
    ada, _ = timed(bench, initial=600)
    ada.lag = 0.3
    bench.run(2)
    assert ada.move(1).state["clocks"][0] == approx(598.3)


def test_a_long_round_trip_soon_uses_up_its_allowance(bench):
    ada, ben = timed(bench, "patient", initial=600)
    ada.lag, charges = 5, []
    for _ in range(4):
        before = ada.state["clocks"][0]
        bench.run(5)
        charges.append(before - ada.move(0).state["clocks"][0])
        ben.move(0)
    assert charges == approx([1, 4, 4, 4])


def test_a_first_move_that_never_comes_aborts_the_match_unrated(bench):
    ada, ben = bench.match(rated=True, clock={"initial": 5})
    bench.run(29)
    assert (clocks(ada), ada.state["running"]) == ([5, 5], [])
    assert ada.move(0).state["first_move_in"] == 30
    bench.run(30.1)
    assert ben.state["outcome"] == {"places": [], "reason": "aborted", "scores": None}
    players = bench.archived(ben.state["match"]).summary.players
    assert [player.rating_change for player in players] == [None, None]


def test_friends_with_no_clock_are_never_hurried(bench):
    ada, _ = bench.match()
    bench.skip(DAY)
    assert ada.move(0).state["clocks"] is None


def test_a_takeback_leaves_each_clock_with_its_owner_and_repeats_earn_nothing(bench):
    ada, ben = timed(bench, initial=60, increment=10)
    bench.run(20)
    ada.move(1)
    for _ in range(3):
        ada.do("takeback")
        ben.do("takeback")
        assert (ada.state["clocks"], ada.state["running"]) == (approx([50, 60]), [0])
        ada.move(2)
    assert ben.move(2).state["clocks"] == approx([50, 70])


def test_a_seat_that_a_timeout_leaves_in_play_gets_a_fresh_allowance(bench):
    ada, _ = timed(bench, "patient", initial=5)
    bench.run(5.01)
    assert (ada.state["clocks"], ada.state["running"]) == ([5, 5], [1])
    assert ada.state["turn"] > 1000


def test_with_three_seats_the_rest_play_on_after_a_flag(bench):
    _, ben, _ = timed(bench, "heap", 3, initial=5)
    bench.run(5.5)
    assert (ben.state["active"], ben.state["clocks"][0]) == ([1], 0)
    ben.move(3)
    bench.run(5.5)
    assert ben.state["outcome"]["places"] == [3, 1, 2]


def test_after_a_restart_a_clock_waits_for_its_player(bench):
    ada, ben = timed(bench, initial=20)
    bench.run(3)
    ada.move(1)
    bench.restart(downtime=1000)
    ada.watch(ada.table)
    bench.run(25)
    assert (clocks(ada), ada.state["running"]) == (approx([17, 20]), [])
    ben.watch(ada.table)
    bench.run(2)
    assert (clocks(ada), ada.state["running"]) == (approx([17, 18], abs=0.01), [1])


def test_after_a_restart_a_clock_waits_no_longer_than_thirty_seconds(bench):
    ada, _ = timed(bench, initial=20)
    bench.restart(downtime=1000)
    ada.watch(ada.table).move(1)
    bench.run(29)
    assert ada.state["running"] == []
    bench.run(21.1)
    assert ada.state["outcome"]["places"] == [1, 2]


def test_a_stall_charges_nobody(bench):
    ada, _ = timed(bench, initial=1)
    bench.loop.now += 5
    assert ada.move(1).state["clocks"][0] == approx(0.9)


def test_a_slow_commit_charges_nobody(bench):
    ada, ben = timed(bench, initial=1)
    bench.disk.delay = 1.9
    ada.post("move", turn=1, move=1)
    bench.run(1.91)
    assert (ben.state["running"], ben.state["clocks"][1]) == ([1], approx(0.7, abs=0.01))


def test_a_bot_is_not_timed_however_long_it_queues(bench):
    (ada,) = bench.match("connect4", 1, bots=["strong"], clock={"initial": 2})
    bench.thinker.seconds = 40
    ada.move(0)
    bench.run(40.1)
    assert (ada.state["active"], ada.state["clocks"]) == ([0], [2, 2])


def test_correspondence_gives_days_for_each_move(bench):
    ada, ben = timed(bench, days=2)
    ada.go_away()
    bench.skip(1.5 * DAY)
    assert ben.ask("claim") == "forbidden"
    assert ada.move(1).fresh_state()["clocks"] == approx([2 * DAY, 2 * DAY])
    bench.skip(2 * DAY)
    assert ada.state["outcome"]["places"] == [1, 2]


@pytest.mark.parametrize("moves", [0, 1, 2])
def test_correspondence_counts_time_up_and_not_time_down(bench, moves):
    players = bench.match(clock={"days": 1})
    for cell in range(moves):
        players[cell].move(cell)
    bench.skip(DAY / 2)
    bench.restart(downtime=3 * DAY)
    bench.run(0.1)
    bench.skip(DAY / 2 - 100)
    assert players[0].fresh_state()["status"] == "playing"
    bench.skip(DAY / 2 + 200 if moves == 0 else 200)
    assert players[0].state["status"] == "over"
