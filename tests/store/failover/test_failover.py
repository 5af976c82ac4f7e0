"""PostgreSQL fails over to a real replica that lacks the last commits."""

import signal
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path

import httpx
import pytest

from tests.support import kettle
from tests.support.client import Client, start_match
from tests.support.clusters import local_cluster
from tests.support.probed import Probed
from tests.support.programs import until
from tests.support.tournaments import Cup

# Tables fall asleep within moments.
SLEEPY = {"hall.storage.loader.IDLE_LOOKS": 2}


class Pair:
    """A primary, and a replica that has only what was stored when `cut` was called."""

    def __init__(self, stack, *programs):
        self.script = local_cluster("postgres", *programs)
        self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        self.primary = self.now = stack.enter_context(self.script.Postgres(self.folder))
        replica = self.script.Postgres(self.folder, "replica", self.primary.url())
        self.replica = stack.enter_context(replica)
        self.url = self.primary.url().replace("@", f"@127.0.0.1:{replica.port},")
        self._stack = stack

    def serve(self, *flags, constants=SLEEPY):
        server = Probed(tempfile.mkdtemp(dir=self.folder), *flags, constants=constants)
        server.db = self.url
        return self._stack.enter_context(server)

    def cluster(self, nodes):
        nats = self._stack.enter_context(self.script.Nats(self.folder))
        return [self.serve("--bus", f"nats://127.0.0.1:{nats.port}") for _ in range(nodes)]

    def cut(self):
        [[end]] = self.primary.query("SELECT pg_current_wal_flush_lsn()")
        until(lambda: self.replica.query("SELECT pg_last_wal_replay_lsn() >= %s", end)[0][0])
        self.replica.query("ALTER SYSTEM SET primary_conninfo = ''")
        self.replica.query("SELECT pg_reload_conf()")
        until(lambda: not self.replica.query("SELECT 1 FROM pg_stat_wal_receiver"))

    def fail_over(self):
        self.primary.stop(signal.SIGQUIT)
        self.replica.query("SELECT pg_promote()")
        self.now = self.replica

    def await_play(self, *servers):
        until(lambda: all("put back" in server.log for server in servers), 30)
        until(lambda: all(map(is_ready, servers)))

    def log_of(self, table):
        rows = self.now.query(
            "SELECT number FROM entries JOIN matches ON id = match_id WHERE room_id = %s", table
        )
        return sorted(number for [number] in rows if number)

    def await_sleep(self, table):
        until(lambda: self.now.query("SELECT 1 FROM rooms WHERE id = %s AND owner IS NULL", table))

    def ratings(self):
        return self.now.query("SELECT * FROM ratings ORDER BY user_id")


@pytest.fixture
def pair():
    with ExitStack() as stack:
        yield Pair(stack)


def is_ready(server):
    with suppress(httpx.HTTPError):
        return Client(server).request("GET", "/api/ready").is_success
    return False


def play(table, players, *cells):
    for cell in cells:
        state = players[players[0].state(table)["ply"] % 2].move(table, cell)
    return state


def at(server, *clients):
    return [Client(server, {"token": each.token, "user": each.user}) for each in clients]


def assert_carries_on(pair, players, seen):
    table, ply = seen["table"], seen["ply"]
    state = players[0].state(table)
    assert (state["view"], state["version"] >= seen["version"]) == (seen["view"], True)
    assert play(table, players, 8)["version"] > state["version"]
    assert pair.log_of(table) == list(range(1, ply + 2))


def test_a_lone_server_puts_back_all_that_the_replica_lacks(pair):
    server = pair.serve()
    old = [Client.guest(server), Client.guest(server)]
    watched, sleeper = start_match(old), start_match(old)
    with old[0].socket() as socket:
        socket.do("watch", table=watched)
        play(watched, old, 0, 1)
        old[0].do(watched, "chat", text="kept")
        pair.await_sleep(sleeper)
        pair.cut()
        old[1].do(watched, "chat", text="put back")
        new = [Client.registered(server), Client.registered(server)]
        seen = [play(watched, old, 2, 4), play(sleeper, old, 0, 1), play(start_match(new), new, 0)]
        results = [play(start_match(new, rated=True), new, 0, 3, 1, 4, 2) for _ in range(2)]
        records = [new[0].get(f"/api/matches/{result['match']}") for result in results]
        ratings = pair.ratings()
        pair.await_sleep(sleeper)
        pair.fail_over()
        pair.await_play(server)
        for players, state in zip((old, old, new), seen, strict=True):
            assert_carries_on(pair, players, state)
        socket.next("state", ply=5)
    versions = [message["version"] for message in socket.heard if message["type"] == "state"]
    assert versions == sorted(versions)
    assert [new[0].get(f"/api/matches/{record['id']}") for record in records] == records
    assert pair.ratings() == ratings
    told = [notice["match"] for notice in new[1].get("/api/me/inbox")["items"]]
    assert told == [record["id"] for record in reversed(records)]
    lines = pair.now.query("SELECT line::json->>'text' FROM chat_lines ORDER BY id")
    assert [text for [text] in lines] == ["kept", "put back"]
    assert ("were put back" in server.log, "cannot put back" in server.log) == (True, False)


def test_who_sat_where_is_put_back(pair):
    server = pair.serve(kettle.__file__)
    ada, ben, cy = (Client.guest(server) for _ in range(3))
    table = start_match([ada, ben], "kettle")
    pair.cut()
    ben.do(table, "leave")
    cy.do(table, "join")
    pair.fail_over()
    pair.await_play(server)
    stays = cy.get(f"/api/matches/{cy.move(table, 0)['match']}")["stays"]
    sitters = [(stay["user"], stay["vacated"]) for stay in stays]
    assert sitters == [(ada.user, None), (ben.user, 3), (cy.user, None)]


def test_a_replica_that_never_heard_of_the_server_is_brought_up_to_date(pair):
    pair.serve().stop()
    pair.cut()
    server = pair.serve()
    players = [Client.guest(server), Client.guest(server)]
    seen = play(start_match(players), players, 0, 1)
    pair.fail_over()
    pair.await_play(server)
    assert_carries_on(pair, players, seen)


@pytest.mark.parametrize("why", ["it has forgotten them", "it died too"])
def test_when_moves_cannot_be_put_back_the_table_is_reloaded_at_a_higher_version(pair, why):
    server = pair.serve(constants={"store.failover.redo.KEPT_BYTES": 0})
    players = [Client.guest(server), Client.guest(server)]
    table = start_match(players)
    stored = play(table, players, 0, 1)
    pair.cut()
    lost = start_match(players)
    seen = play(table, players, 2, 4)
    pair.fail_over()
    if why == "it died too":
        server.restart()
    else:
        pair.await_play(server)
        assert "tables are reloaded" in server.log
    assert_carries_on(pair, players, stored | {"version": seen["version"] + 1})
    assert players[0].refused("GET", f"/api/tables/{lost}") == (404, "not_found")


def test_no_entry_is_stored_after_a_hole_however_that_came_about(pair):
    server = pair.serve(constants={})
    players = [Client.guest(server), Client.guest(server)]
    table = start_match(players)
    seen = play(table, players, 0, 1, 2, 4)
    pair.primary.query("DELETE FROM entries WHERE number > 2")
    move = f"/api/tables/{table}/moves"
    assert players[0].refused("POST", move, turn=2, move=8) == (503, "unavailable")
    pair.await_play(server)
    assert_carries_on(pair, players, seen)


def test_nodes_put_back_their_parts_of_one_match_in_order():
    with ExitStack() as stack:
        pair = Pair(stack, "nats-server")
        first, second = pair.cluster(2)
        pair.cut()
        # Each needs the other: one has the accounts and the starts, and the other the ends.
        players = [Client.registered(first), Client.registered(second)]
        tables = [start_match(at(node, *players), rated=node is first) for node in (first, second)]
        for table, node, other in zip(tables, (first, second), (second, first), strict=True):
            play(table, at(node, *players), 0, 3)
            pair.await_sleep(table)
            seen = play(table, at(other, *players), *((1, 4, 2) if node is first else (1, 4)))
        ratings = pair.ratings()
        with players[1].socket() as socket:
            socket.do("watch", table=tables[1])
            pair.fail_over()
            pair.await_play(first, second)
            assert_carries_on(pair, players, seen)
            socket.next("state", ply=5)
        versions = [message["version"] for message in socket.heard if message["type"] == "state"]
        assert versions == sorted(versions)
        record = players[0].get(f"/api/matches/{players[0].state(tables[0])['match']}")
        assert [line["move"] for line in record["log"]] == [0, 3, 1, 4, 2]
        assert pair.ratings() == ratings
        assert len(ratings) == 2
        assert "cannot put back" not in first.log + second.log


def test_moves_that_follow_a_dead_nodes_lost_moves_are_not_put_back():
    with ExitStack() as stack:
        pair = Pair(stack, "nats-server")
        first, second = pair.cluster(2)
        players = [Client.guest(first), Client.guest(first)]
        table = start_match(players)
        stored = play(table, players, 0, 1)
        pair.cut()
        play(table, players, 2)
        first.stop()
        players = at(second, *players)
        seen = play(table, players, 4)
        pair.fail_over()
        until(lambda: "cannot put back" in second.log, 30)
        pair.await_play(second)
        assert_carries_on(pair, players, stored | {"version": seen["version"] + 1})


def test_a_node_that_comes_late_puts_back_its_accounts_and_leaves_tables_alone():
    with ExitStack() as stack:
        pair = Pair(stack, "nats-server")
        prompt, late = pair.cluster(2)
        players = [Client.guest(late), Client.guest(late)]
        table = start_match(players)
        play(table, players, 0, 1)
        pair.cut()
        newcomer = Client.guest(late)
        play(table, players, 2, 4)
        late.process.send_signal(signal.SIGSTOP)
        pair.fail_over()
        until(lambda: pair.now.query("SELECT 1 FROM rooms WHERE version > 1000"), 30)
        until(lambda: is_ready(prompt))
        seen = play(table, at(prompt, *players), 5)
        late.process.send_signal(signal.SIGCONT)
        pair.await_play(late)
        assert newcomer.get("/api/me")["id"] == newcomer.user["id"]
        assert_carries_on(pair, players, seen)


def test_a_tournaments_rounds_and_results_are_put_back(pair):
    server = pair.serve()
    cup = Cup(Client.registered(server), [Client.guest(server) for _ in range(4)])
    pair.cut()
    cup.start().play_round(1)
    cup.play_round(2)
    pair.fail_over()
    pair.await_play(server)
    cup.play_round(3)
    cup.assert_is_a_whole_round_robin()
    assert pair.now.query("SELECT count(*) FROM meetings WHERE waits_for IS NULL") == [(6,)]
    assert "cannot put back" not in server.log
