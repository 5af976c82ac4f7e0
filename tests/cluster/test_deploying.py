"""Real nodes with old and new rules, side by side. Each test has a database of its own."""

import itertools
from contextlib import ExitStack

import pytest

from tests.cluster.test_cluster import at, insist
from tests.support.client import Client, start_match
from tests.support.clusters import local_cluster
from tests.support.programs import until
from turnhall.hall.storage.parking import GAME_GONE, RULES_AWAITED, RULES_CHANGED
from turnhall.store.database import Database
from turnhall.store.play.editions import GRACE_SECONDS

OLD = """
from pathlib import Path
from turnhall import OpenGame, migration

WORD = Path(__file__).with_name("word.txt").read_text()


class Diary(OpenGame[int]):
    words: list[str] = []

    def moves(self, seat):
        return [0]

    def play(self, seat, move, ref):
        self.words = [*self.words, WORD]
"""
NEW_LOGIC = OLD.replace(", WORD]", ", 'new']")
RENAMED = NEW_LOGIC.replace("words", "lines").replace("    lines:", "    revision = 2\n    lines:")
MIGRATED = f"""{RENAMED}

@migration(Diary, revision=1)
def rename(state):
    state["lines"] = state.pop("words")
    return state
"""
_names = itertools.count()


@pytest.fixture(scope="module")
def services(tmp_path_factory):
    script, folder = local_cluster("postgres", "nats-server"), tmp_path_factory.mktemp("deploying")
    with script.scratch_postgres() as postgres, script.Nats(folder) as nats:
        yield script, postgres, nats


class Site:
    def __init__(self, services, folder, stack):
        self._script, self._postgres, self._nats = services
        self._folder, self._stack, self._name = folder, stack, f"site{next(_names)}"
        self._postgres.query(f"CREATE DATABASE {self._name}")
        self.db = self._postgres.url(self._name)
        self.nodes = []

    def start(self, rules, word="old"):
        """A node with its own copy of the game, or with none."""
        folder = self._folder / f"node{len(self.nodes)}"
        folder.mkdir()
        (folder / "word.txt").write_text(word)
        (folder / "diary.py").write_text(rules or "")
        flags = ["--no-rate-limits", "--lease", 3, *([folder / "diary.py"] if rules else [])]
        bus = f"nats://127.0.0.1:{self._nats.port}"
        self.nodes.append(node := self._script.Node(folder / "log", self.db, bus, flags))
        self._stack.callback(node.kill)
        node.start()
        until(lambda: Client(node).request("GET", "/api/ready").is_success)
        return node

    def query(self, sql, *values):
        return self._postgres.query(sql, *values, database=self._name)

    def is_with(self, node, table):
        [[owner]] = self.query("SELECT owner FROM rooms WHERE id = %s", table)
        return (owner or "").startswith(f"{node.address}.")

    def lose(self, node):
        """Kill a node, and skip its lease and the wait for it to start again."""
        node.kill()
        self.query("UPDATE nodes SET lease_until = 0 WHERE id LIKE %s", f"{node.address}.%")
        self.query(
            "UPDATE editions SET lease_until = lease_until - %s WHERE fingerprint ="
            " (SELECT fingerprint FROM editions WHERE game = 'diary'"
            " ORDER BY revision DESC, first_heard DESC LIMIT 1)",
            2 * GRACE_SECONDS,
        )


@pytest.fixture
def site(services, tmp_path):
    with ExitStack() as stack:
        yield (site := Site(services, tmp_path, stack))
        assert [node.log for node in site.nodes if "Traceback" in node.log] == []


def begin(node):
    """A match with one move made, and the player whose turn it always is."""
    ada = Client.guest(node)
    table = start_match([ada, Client.guest(node)], "diary")
    ada.move(table, 0)
    return table, ada


def watching(node, player, table):
    socket = at(node, player).socket()
    insist(socket, "watch", table=table)
    return socket


def write(socket, table, turn):
    """Move, once the table takes it, and give all that has been written."""
    insist(socket, "move", table=table, turn=turn, move=0)
    view = socket.last("state")["view"]
    return view.get("words") or view["lines"]


@pytest.mark.parametrize(
    "change", [(MIGRATED,), (NEW_LOGIC,), (OLD, "new")], ids=["migration", "logic", "data"]
)
def test_a_match_moves_on_to_new_rules_and_waits_for_them_if_their_node_dies(site, change):
    old, new = site.start(OLD), site.start(*change)
    table, ada = begin(old)
    with watching(new, ada, table) as socket:
        assert write(socket, table, 1) == ["old", "old"]
        old.stop()
        assert write(socket, table, 2) == ["old", "old", "new"]
    old.start()
    with watching(old, ada, table) as socket:
        assert write(socket, table, 3) == ["old", "old", "new", "new"]
        site.lose(new)
        socket.next("table", parked=RULES_AWAITED)
        assert socket.ask("move", table=table, turn=4, move=0)["code"] == "unavailable"
        assert [mine["parked"] for mine in ada.get("/api/me")["tables"]] == [RULES_AWAITED]
        assert "turnhall rollback" in old.log
        new.start()
        socket.next("table", parked=None)
        assert write(socket, table, 4) == ["old", "old", "new", "new", "new"]
    assert site.is_with(new, table)


def test_a_quick_restart_of_the_only_new_node_parks_nothing(site):
    old, new = site.start(OLD), site.start(NEW_LOGIC)
    table, ada = begin(new)
    with watching(old, ada, table) as socket:
        new.stop()
        # However slowly this machine starts a node.
        site.query("UPDATE editions SET lease_until = lease_until + 600")
        new.start()
        assert write(socket, table, 1) == ["new", "new"]
        assert {m["parked"] for m in socket.heard if m["type"] == "table"} == {None}


def test_an_old_node_that_starts_alone_goes_back_only_when_told_to(site, turnhall):
    old, new = site.start(OLD), site.start(NEW_LOGIC)
    table, ada = begin(new)
    code, said = turnhall("rollback", "--db", site.db)
    assert (code, "stop every node with the newer" in said) == (1, True)
    old.stop()
    site.lose(new)
    old.start()
    with watching(old, ada, table) as socket:
        assert socket.last("table")["parked"] == RULES_AWAITED
        assert turnhall("rollback", "--db", site.db) == (
            0,
            "Rolled back diary. Open tables that had newer rules: 1.\n",
        )
        assert write(socket, table, 1) == ["new", "old"]


def test_a_lower_revision_is_older_though_it_comes_later(site):
    new, old = site.start(MIGRATED), site.start(OLD)
    table, ada = begin(old)
    with watching(new, ada, table) as socket:
        old.stop()
        assert write(socket, table, 1) == ["old", "new"]


def test_a_table_that_one_node_parked_goes_to_a_node_with_the_migration(site):
    old = site.start(OLD)
    table, ada = begin(old)
    old.stop()
    with watching(site.start(RENAMED), ada, table) as socket:
        assert socket.last("table")["parked"] == RULES_CHANGED
        site.start(MIGRATED)
        assert write(socket, table, 1) == ["old", "new"]


def test_a_game_that_only_the_new_node_has_is_played_through_any_node(site):
    old, new = site.start(None), site.start(OLD)
    # The old node is the leader, until it gives way.
    ada, ben, terms = Client.guest(new), Client.guest(old), {"game": "diary", "ready": True}
    until(lambda: ada.request("POST", "/api/quick_join", json=terms).is_success)
    [table] = (mine["id"] for mine in ada.get("/api/me")["tables"])
    ben.do(table, "join", ready=True)
    old.stop()
    old.start()
    with watching(old, ada, table) as socket:
        ada.until(table, lambda state: state["status"] == "playing")
        assert write(socket, table, 0) == ["old"]
        assert ben.request("GET", f"/t/{table}").is_success
        site.lose(new)
        socket.next("table", parked=GAME_GONE)
        new.start()
        assert write(socket, table, 1) == ["old", "old"]


def test_a_lone_server_has_nothing_to_roll_back(tmp_path, turnhall):
    Database(tmp_path / "lone.db").close()
    code, said = turnhall("rollback", "--db", tmp_path / "lone.db")
    assert (code, "Only a cluster" in said) == (1, True)
