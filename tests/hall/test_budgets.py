"""What tables do by themselves is paid for, and what they hold is bounded."""

import itertools

import pytest

from tests.hall.bench import Bench, play_out
from turnhall import load_game
from turnhall.hall import opener
from turnhall.hall.table import moves
from turnhall.protocol.refusal import Refusal


@pytest.fixture
def relay():
    bench = Bench([load_game("lockstep")])
    yield bench
    bench.disk.engine.dispose()


def command(size):
    return {"type": "command", "data": {"fill": "x" * size}}


def test_one_users_many_realtime_tables_slow_down_and_nobody_elses_do(bench):
    ada, ben = bench.match("drift")
    bench.cpu = itertools.count(step=0.001)
    greedy = [type(ada)(bench, ada.user) for _ in range(40)]
    for tab in greedy:
        tab.create("drift", seats=1, ready=True, countdown=0)
    bench.run(10)
    assert ben.state["ply"] >= 199
    assert min(tab.state["ply"] for tab in greedy) > 0
    assert sum(tab.state["ply"] for tab in greedy) < 40 * 200 / 3


def test_bots_wait_for_a_user_who_has_used_up_their_budget(bench):
    (ada,), (ben,) = (bench.match("tictactoe", 1, bots=["easy"]) for _ in range(2))
    bench.hall.limits.budget_of(ada.user.id, "here").charge(31)
    ada.move(4)
    ben.move(4)
    bench.run(5)
    assert (ada.state["ply"], ben.state["ply"]) == (1, 2)
    bench.run(6)
    assert ada.state["ply"] == 2


def test_many_guests_at_one_address_share_a_pool(bench):
    limits = bench.hall.limits
    for guest in range(10):
        limits.budget_of(f"guest {guest}", "here").charge(0.015)
    assert not limits.budget_of("one more", "here").is_clear
    assert limits.budget_of("a stranger", "elsewhere").is_clear


def test_a_table_keeps_only_so_many_bytes_of_events(relay):
    ada, _ = relay.match("lockstep")
    for _ in range(30):
        ada.move(command(60_000))
    for restarts in (False, True):
        if restarts:
            relay.restart([load_game("lockstep")])
        assert [told["event"]["number"] for told in ada.fresh_state()["events"]] == [29, 30]


def test_a_match_that_has_stored_its_fill_takes_only_small_moves(relay, monkeypatch):
    monkeypatch.setattr(moves, "MATCH_BYTES", 100_000)
    ada, ben = relay.match("lockstep")
    for _ in range(101):
        ada.move(command(960))
    relay.restart([load_game("lockstep")])
    assert ben.watch(ben.table).ask("move", turn=0, move=command(960)) == "forbidden"
    assert ben.move({"type": "finish"}).state["view"]["finished"] == [1]


def test_one_user_cannot_fill_the_lobby(bench):
    ada = bench.player()
    for _ in range(20):
        ada.create("hex", public=True)
    with pytest.raises(Refusal, match="20 public tables"):
        ada.create("hex", public=True)
    assert ada.create("hex").room["status"] == "waiting"


def test_a_finished_table_that_is_made_public_counts_against_the_limit(bench, monkeypatch):
    monkeypatch.setattr(opener, "LISTED_PER_USER", 1)
    ada, ben = bench.match()
    play_out(ada, ben)
    type(ada)(bench, ada.user).create("hex", public=True)
    assert ada.ask("configure", public=True) == "rate_limited"
    assert ada.ask("configure", countdown=1) == "ok"


def test_a_rematch_counts_against_the_limit_on_tables(bench, monkeypatch):
    monkeypatch.setattr(opener, "TABLES_PER_USER", 1)
    ada, ben = bench.match()
    play_out(ada, ben)
    type(ada)(bench, ada.user).create("hex")
    assert (ada.ask("ready"), ben.ask("ready")) == ("rate_limited", "ok")
