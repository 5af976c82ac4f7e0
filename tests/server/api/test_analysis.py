"""Analysis on a real server."""

import base64
import http.client
import json
import select
import time

import pytest

from tests.analysis.support import HEXGUI, MOVES, moves_and_winner
from tests.support.client import PATIENCE, Client, start_match
from tests.support.server import Server, game_files
from turnhall.server.api.analysis import MAX_UPLOAD
from turnhall.server.api.judging import WAITS_PER_USER

JUDGE = "/api/analysis/judgements"
RULES = """
from turnhall import OpenGame

class Gated(OpenGame[int]):
    said: list[int] = []

    def moves(self, seat):
        return list(range(100))

    def play(self, seat, move, ref):
        self.said.append(move)
        self.to_move = 1 - seat
"""
# It notes each position that it is given, and then waits for a file to appear.
BOT = """
import time
from pathlib import Path
from turnhall.bots import Bot, Candidate, Judgement

class GatedBot(Bot):
    def choose(self, observation, seconds=1.0):
        return 7

    def judge(self, observation, seconds=1.0):
        if observation.view.said == [13]:
            raise ValueError("unlucky")
        with Path(__file__).with_name("asked").open("a") as asked:
            print(seconds, file=asked)
        while not Path(__file__).with_name("open").exists():
            time.sleep(0.01)
        return Judgement([0.5, 0.5], [Candidate(7, 0.5, 1.0)], [7])
"""


@pytest.fixture(scope="module")
def gated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gated")
    (folder / "rules.py").write_text(RULES)
    (folder / "bot.py").write_text(BOT)
    return folder


@pytest.fixture(scope="module")
def server(tmp_path_factory, gated):
    folder = tmp_path_factory.mktemp("site")
    with Server(folder, gated / "rules.py", *game_files(folder), rate_limits=True) as server:
        yield server


@pytest.fixture
def ada(server):
    return Client.guest(server)


@pytest.fixture
def nobody(server):
    return Client(server)


def line(game, moves, **more):
    log = [{"kind": "move", "seat": ply % 2, "move": move} for ply, move in enumerate(moves)]
    return {"game": game, "log": log, **more}


def play(players, table, moves):
    for ply, move in enumerate(moves):
        state = players[ply % 2].move(table, move)
    return state


def until(is_so):
    deadline = time.monotonic() + PATIENCE
    while not is_so():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_position_and_the_move_before_it_are_judged(ada, nobody):
    request = line("tictactoe", [0, 1])
    judged = nobody.post(JUDGE, **request)
    assert (judged["chances"], judged["proven"], judged["wins_in"]) == ([1, 0], True, 3)
    assert len(judged["candidates"]) == 7
    assert [step["seat"] for step in judged["line"]] == [0, 1, 0, 1, 0]
    assert (judged["verdict"]["mark"], judged["verdict"]["better"][0]["move"]) == ("blunder", 4)
    with ada.socket() as socket:
        assert socket.do("judge", **request)["result"] == judged


def test_positions_leave_out_what_was_taken_back(nobody):
    request = line("tictactoe", [0, 1])
    request["log"] += [{"kind": "takeback", "seat": 1}, {"kind": "move", "seat": 1, "move": 4}]
    diagrams = nobody.post("/api/analysis/positions", **request, first=1)
    assert [(each["ply"], each["length"], each["seat"]) for each in diagrams] == [
        (1, 1, 1),
        (2, 4, 0),
    ]
    assert diagrams[1]["moves"] == [1, 2, 3, 5, 6, 7, 8]


def test_an_authors_game_of_chance_is_judged_with_no_code_of_theirs(nobody):
    judged = nobody.post(JUDGE, game="pig", seats=3, seed="5", seconds=0.05)
    assert len(judged["chances"]) == 3
    assert judged["candidates"][0]["move"] in ("roll", "hold")


def test_a_record_is_read_and_written(nobody):
    data = base64.b64encode(HEXGUI.ljust(MAX_UPLOAD // 2 - 1).encode("utf-16")).decode()
    sheet = nobody.post("/api/analysis/records", data=data)["sheet"]
    assert [entry["move"] for entry in sheet["log"]] == MOVES
    assert moves_and_winner(nobody.post("/api/analysis/sgf", **sheet)["text"]) == (MOVES, 1)


@pytest.mark.parametrize(
    ("record", "french"),
    [
        (b"(;B[a1];W[a1])", "Le coup 2, W[a1], ne peut pas être joué. Cette case est"),
        (b"(;SZ[3];B[z9])", "joué. Cette case est hors d\u2019un plateau de taille 3."),
        (b"(;B[a1];B[a2])", "Noir vient de jouer."),
        (b"(;B[a1];W b1)", "'W' n\u2019est pas du SGF. Voyez la ligne 1, après le coup 1."),
        (b'{"\xff', "La ligne 1 n\u2019est pas en UTF-8. Enregistrez le fichier en UTF-8."),
    ],
)
def test_a_record_is_refused_wholly_in_its_readers_language(nobody, record, french):
    body, headers = {"data": base64.b64encode(record).decode()}, {"accept-language": "fr"}
    reply = nobody.request("POST", "/api/analysis/records", headers, json=body)
    assert french in reply.json()["message"]


@pytest.mark.parametrize(
    ("path", "body", "message"),
    [
        ("judgements", line("hex", [0, 0]), "Move 2, 0, cannot be played. That cell is taken."),
        ("judgements", line("hex", [], options={"size": 99}), "size"),
        ("judgements", line("hex", [], seconds=60), "seconds"),
        ("judgements", line("trails", []), "no Review or Study for Trails"),
        ("judgements", line("secrets", []), "no Review or Study"),
        ("positions", line("gated", [0] * 1001), "1000"),
        ("records", {"data": base64.b64encode(b"(;B[a1];B[a2])").decode()}, "Move 2"),
        ("records", {"data": base64.b64encode(bytes(MAX_UPLOAD + 1)).decode()}, str(MAX_UPLOAD)),
        ("sgf", line("connect4", []), "Only Hex"),
    ],
    ids=range(9),
)
def test_a_bad_request_says_why(nobody, path, body, message):
    reply = nobody.request("POST", f"/api/analysis/{path}", json=body)
    assert reply.status_code == 400
    assert message in reply.json()["message"]


def test_a_running_match_is_not_analysed(server, ada, nobody):
    ben, moves = Client.guest(server), [0, 4, 8, 2, 6, 3, 5, 7]
    table = start_match([ada, ben])
    match = play([ada, ben], table, moves[:2])["match"]
    for page in "review", "sgf":
        refused = ada.request("GET", f"/m/{match}/{page}")
        assert refused.status_code == 404
        assert "once it is over" in refused.text
    # Early on, only its own players are kept from a position, however they reach it.
    for fed in moves[:2], moves[:3]:
        assert ada.refused("POST", JUDGE, **line("tictactoe", fed)) == (403, "forbidden")
    assert nobody.post(JUDGE, **line("tictactoe", moves[:2]))["proven"]
    assert ada.post(JUDGE, **line("tictactoe", [4]))["proven"]

    play([ada, ben], table, moves[2:])
    for fed in moves, [*moves, 1], [8, 4, 0, *moves[3:]]:
        assert nobody.refused("POST", JUDGE, **line("tictactoe", fed)) == (403, "forbidden")
    ada.do(table, "resign")
    assert ada.post(JUDGE, **line("tictactoe", moves))["proven"]
    assert ada.request("GET", f"/m/{match}/review").status_code == 200


def test_waiting_is_bounded_holds_up_no_bot_and_ends_with_the_client(server, ada, gated):
    def ask(seconds):
        connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=PATIENCE)
        body = json.dumps(line("gated", [], seconds=seconds))
        connection.request("POST", JUDGE, body, ada.headers)
        return connection

    def answer_now():
        return ada.refused("POST", JUDGE, **line("gated", [], seconds=2, wait=0))[1]

    def asked():
        return (gated / "asked").read_text().split()

    # More than there can be workers to judge them, so the last must wait its turn.
    others = [Client.guest(server).socket() for _ in range(4)]
    for socket in others:
        socket.send("judge", id=1, **line("gated", [], seconds=3))
    until((gated / "asked").exists)
    waiting = [ask(1) for _ in range(WAITS_PER_USER + 1)]
    [answered], _, _ = select.select([each.sock for each in waiting], [], [], PATIENCE)
    assert answered.recv(12) == b"HTTP/1.1 429"
    assert answer_now() == "rate_limited"

    ben = Client.guest(server)
    table = ben.post("/api/tables", game="gated", bots=["strong"], countdown=0, ready=True)["id"]
    ben.move(table, 1)
    assert ben.until(table, lambda state: state["ply"] == 2)["view"]["said"] == [1, 7]

    for connection in waiting:
        connection.close()
    until(lambda: answer_now() == "unavailable")
    (gated / "open").touch()
    for socket in others:
        with socket:
            assert socket.next("ok")["result"]["chances"] == [0.5, 0.5]
    ada.post(JUDGE, **line("gated", [], seconds=3))
    ada.post(JUDGE, **line("gated", [], seconds=0.5))
    assert asked() == ["3.0"] * 4 + ["0.5"]


def test_a_bot_that_fails_is_reported(server, nobody, gated):
    (gated / "open").touch()
    assert nobody.refused("POST", JUDGE, **line("gated", [13])) == (500, "rules_error")
    assert "unlucky" in server.log


def test_a_users_thinking_runs_out_and_others_go_on(server, ada):
    # Each time is new, so that no answer has been kept.
    times = (3 - step / 1e6 for step in range(200))

    def ask(client):
        request = line("tictactoe", [2, 5], seconds=next(times), wait=0)
        return client.request("POST", JUDGE, json=request).json()["message"]

    # Each asks about two positions, and is paid for though it does not wait.
    said = [ask(ada) for _ in range(120)]
    assert "has not got to this yet" in said[99]
    assert any("Too many positions judged." in message for message in said[100:])
    assert "has not got to this yet" in ask(Client.guest(server))
