"""The rules' timers and undo, at a table."""

import pytest
from pytest import approx  # noqa: PT013

from tests.support.timed_games import Builder, Fuse, Resting
from turnhall import OpenGame
from turnhall.protocol.settings import DAY


class Slow(OpenGame[int]):
    """Each move sets a timer of that many seconds, which sets itself again."""

    rung: int = 0

    def moves(self, seat):
        return [0, 1, 100, DAY]

    def play(self, seat, move, ref):
        ref.after(move, self.ring, move, label="Next")

    def ring(self, seconds, ref):
        self.rung += 1
        ref.after(seconds, self.ring, seconds, label="Next")


class Ticking(Slow):
    tick_seconds = 0.5

    def tick(self, ref): ...


GAMES = [Fuse, Builder, Slow, Ticking, Resting]


@pytest.fixture
def bench(bench):
    bench.restart(GAMES)
    return bench


def left(player):
    return {t["label"] or t["seat"]: t["left"] for t in player.fresh_state().get("timers", ())}


def test_everyone_sees_deadlines_and_labelled_timers_and_nobody_a_secret_one(bench):
    ada, ben = bench.match("fuse")
    ada.move("light")
    ben.move("hide")
    bench.run(3)
    for viewer in ada, ben, bench.spectator(ada.table):
        assert left(viewer) == approx({0: 7, "Fuse": 22})
    assert ada.state["seat_names"] == [{"seat": 0, "name": "White", "colour": "white"}]
    bench.run(1.01)
    assert ([e["event"] for e in ben.state["events"]], ada.state["events"]) == (["ring"], [])


def test_an_excused_seat_is_not_timed_or_claimed_against_until_it_moves(bench):
    ada, ben = bench.match("resting", clock={"initial": 600})
    ada.move(1)
    ben.move(0).go_away()
    bench.restart(GAMES)
    ada.watch(ada.table)
    bench.skip(300)
    state = ada.fresh_state()
    assert (state["excused"], state["running"], state["clocks"][1]) == ([1], [0], 600)
    assert ada.ask("claim") == "forbidden"
    ben.watch(ada.table).move(1).go_away()
    assert ("excused" in ada.state, ada.state["running"]) == (False, [0, 1])
    bench.skip(100)
    assert ada.ask("claim") == "ok"


def test_timers_wait_for_the_countdown(bench):
    ada, _ = bench.match("fuse", countdown=30)
    bench.run(29)
    assert left(ada) == {0: 10}
    bench.run(10.9)
    assert ada.state["view"]["late"] == []
    bench.run(0.2)
    assert ada.state["view"]["late"] == [0]


def test_a_deadline_runs_beside_a_clock_and_does_not_refill_it(bench):
    ada, ben = bench.match("fuse", clock={"initial": 60})
    ada.move("pass")
    ben.move("pass")
    bench.run(10.001)
    assert (ada.state["view"]["late"], ada.state["clocks"]) == ([0], approx([50, 60], abs=0.01))


def test_a_move_that_comes_after_its_deadline_is_stale_however_late_the_alarm(bench):
    ada, _ = bench.match("fuse")
    bench.hall.time._now += 10.5
    assert ada.ask("move", turn=ada.state["turn"], move="light") == "stale_turn"


def test_a_move_for_one_phase_does_not_count_in_a_later_one(bench):
    ada, _ = bench.match("builder")
    turn = ada.state["turn"]
    bench.run(125)
    assert ada.state["active"] == [0]
    assert ada.ask("move", turn=turn, move="brick") == "stale_turn"


def test_a_kill_loses_no_timer_and_counts_no_downtime(bench):
    ada, _ = bench.match("slow")
    ada.move(100)
    bench.run(55)
    bench.restart(GAMES, downtime=500)
    assert 45 <= left(ada)["Next"] <= 65
    bench.run(66)
    assert ada.state["view"]["rung"] == 1


def test_a_restart_never_gives_a_timer_more_than_it_had(bench):
    ada, _ = bench.match("fuse")
    bench.run(4)
    ada.move("pass")
    bench.restart(GAMES)
    assert left(ada) == {1: 10}


def test_a_sleeping_table_wakes_for_its_timer(bench):
    ada, ben = bench.match("slow")
    ada.move(DAY).go_away()
    ben.go_away()
    bench.run(70)
    assert not list(bench.hall.tables)
    bench.skip(DAY - 65)
    bench.run(2)
    (live,) = bench.hall.tables
    assert live.committed.position.entry.kind == "timer"


def test_quick_timers_stand_still_once_everyone_has_been_away_for_an_hour(bench):
    ada, ben = bench.match("slow")
    ada.move(1).go_away()
    ben.go_away()
    bench.skip(3700)
    bench.run(30)
    rung = ada.fresh_state()["view"]["rung"]
    assert rung <= 2
    bench.run(5)
    assert ada.state["view"]["rung"] >= rung + 4


def test_timers_of_no_time_are_paced(bench):
    ada, _ = bench.match("slow")
    ada.move(0)
    bench.run(1)
    assert 15 <= ada.state["view"]["rung"] <= 20


def test_timers_stand_still_with_a_realtime_match(bench):
    ada, ben = bench.match("ticking")
    ada.post("move", turn=0, move=100)
    bench.run(20)
    for player in ada, ben:
        player.go_away()
    bench.run(50)
    ada.watch(ada.table)
    bench.run(1)
    assert 67 <= left(ada)["Next"] <= 80


def test_a_renamed_method_parks_the_table_until_it_has_its_old_name_too(bench):
    class Renamed(Slow):
        name = "slow"
        ring = None

        def chime(self, seconds, ref):
            self.rung += 10

    class Mended(Renamed):
        name = "slow"
        ring = Renamed.chime

    ada, _ = bench.match("slow")
    ada.move(100)
    bench.restart([Renamed])
    assert ada.watch(ada.table).room["parked"]
    bench.run(300)
    for _ in range(2):
        bench.restart([Mended])
        assert (left(ada), ada.room["parked"]) == (approx({"Next": 100}, abs=1), None)
    bench.run(101)
    assert ada.state["view"]["rung"] == 10


def test_an_undo_needs_no_consent_and_takes_its_whispers_back(bench):
    ada, ben = bench.match("builder")
    ada.move("brick").move("brick")
    assert (ada.state["can_undo"], "can_undo" in ben.state) == (True, False)
    assert ben.ask("takeback") == "forbidden"
    turn = ada.state["turn"]
    ada.do("takeback", turn=turn)
    assert ada.ask("takeback", turn=turn) == "stale_turn"
    assert (ada.fresh_state()["view"]["mine"], len(ada.state["events"])) == (1, 1)
    assert ada.do("takeback").ask("takeback") == "forbidden"


def test_a_long_run_of_moves_can_be_undone_after_a_kill(bench):
    ada, _ = bench.match("builder")
    bench.hall.limits.enabled = False
    for _ in range(260):
        ada.move("brick")
    bench.restart(GAMES)
    ada.watch(ada.table)
    for _ in range(64):
        ada.do("takeback")
    assert (ada.state["view"]["mine"], "can_undo" in ada.state) == (196, False)


def test_a_bot_moves_though_timers_run_faster_than_it_thinks(bench):
    class Busy(Slow):
        def setup(self, ref):
            ref.after(0.1, self.ring, 0.1)

        def play(self, seat, move, ref):
            self.to_move = 1 - seat

    bench.restart([Busy])
    (ada,) = bench.match("busy", 1, bots=["easy"])
    ada.move(0)
    bench.run(1)
    assert ada.state["active"] == [0]
