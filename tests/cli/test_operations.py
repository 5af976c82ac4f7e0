"""What an operator watches and runs: metrics, logs and load tests."""

import json

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.support.client import PASSWORD, Client, start_match
from tests.support.programs import free_port
from tests.support.server import Server, game_files

TURNSTILE = """
from turnhall import DropIn, OpenGame
class Turnstile(OpenGame[int], DropIn):
    seat_counts = (3,)
    queue: list[int] = []
    def join(self, seat, ref): self.queue.append(seat)
    def leave(self, seat, ref): self.queue.remove(seat)
    def active(self): return self.queue[:1] if len(self.queue) > 1 else []
    def moves(self, seat): return [0]
    def play(self, seat, move, ref): ref.forfeit(self.queue[1])
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("operations")
    (folder / "turnstile.py").write_text(TURNSTILE)
    with Server(
        folder, *game_files(folder), folder / "turnstile.py", "--log-format", "json"
    ) as server:
        yield server


def metrics(server):
    families = text_string_to_metric_families(Client(server).request("GET", "/metrics").text)
    return {
        " ".join([sample.name.removeprefix("turnhall_"), *sample.labels.values()]): sample.value
        for family in families
        for sample in family.samples
    }


def test_metrics_count_what_happens(server):
    before, ada, ben = metrics(server), Client.guest(server), Client.guest(server)
    table = start_match([ada, ben])
    ada.move(table, 4)
    ben.refused("POST", f"/api/tables/{table}/moves", turn=0, move=4)
    with ben.socket() as socket:
        socket.ask("move", table=table, turn=0, move=4)
        socket.do("resign", table=table)
        after = metrics(server)
    counted = "entries_total", "matches_finished_total", "refusals_total illegal_move", "tables"
    assert [after[name] - before.get(name, 0) for name in counted] == [2, 1, 2, 1]
    assert (after["ready"], after["connections"]) == (1, 1)
    assert Client(server).get("/api/ready")["status"] == "ok"


def test_the_log_is_json_and_holds_no_secret(server):
    ada, ben = Client.registered(server), Client.guest(server)
    Client(server).refused("POST", "/api/logins", name=ada.user["name"], password="hunter2 twice")
    table = start_match([ada, ben], "faulty")
    assert ada.refused("POST", f"/api/tables/{table}/moves", turn=0, move="raise")[0] == 500
    seed = ada.get(f"/api/matches/{ada.do(table, 'resign')['match']}")["seed"]
    [line] = map(json.loads, server.log.splitlines())
    assert (line["level"], table in line["message"]) == ("error", True)
    assert "games.py" in line["traceback"]
    assert [s for s in (ada.token, ben.token, PASSWORD, "hunter2", seed) if s in server.log] == []


@pytest.mark.parametrize(("game", "seats"), [("connect4", 2), ("risk", 3), ("trails", 2)])
def test_loadtest_plays_any_game_and_leaves_no_match_running(server, turnhall, game, seats):
    before = metrics(server)
    settings = "--game", game, "--seats", seats, "--matches", 2, "--spectators", 1, "--rate", 100
    code, said = turnhall("loadtest", server.url, *settings, "--seconds", 0.7, "--json")
    figures, after = json.loads(said), metrics(server)
    assert (code, figures["sockets"], figures["reconnections"]) == (0, 2 * seats + 1, 0)
    assert 0 < figures["moves"] <= after["entries_total"] - before["entries_total"]
    assert 0 < figures["delay_ms"]["p50"] <= figures["delay_ms"]["p99"]
    assert after["matches_finished_total"] - before["matches_finished_total"] >= 2


def test_loadtest_sits_down_again_when_the_rules_free_a_chair(server, turnhall):
    settings = "--game", "turnstile", "--matches", 1, "--rate", 100, "--seconds", 0.7, "--json"
    code, said = turnhall("loadtest", server.url, *settings)
    # Each move frees a chair, so without newcomers there would be two, both in the warm-up.
    assert (code, json.loads(said)["moves"] > 0) == (0, True)


def test_loadtest_says_why_it_cannot_run(server, turnhall):
    code, said = turnhall("loadtest", server.url, "--game", "chess")
    assert (code, "chess" in said) == (1, True)
    code, said = turnhall("loadtest", f"127.0.0.1:{free_port()}")
    assert (code, said[:20]) == (1, "Cannot open a socket")
