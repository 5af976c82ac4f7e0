"""Whatever a client sends, it is answered or closed, and the server logs no error."""

import itertools
import json
import re
import socket
from contextlib import suppress
from types import SimpleNamespace
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.fuzz.support import EFFORT, NUMBERS, WORDS, cases, mangled, spoiled
from tests.support import frames
from tests.support.client import Client, start_match
from tests.support.frames import frame, frames_from, plain_socket, raw_socket
from tests.support.server import Server
from tests.support.tournaments import Cup
from turnhall.server.api import OPERATIONS

BY_NAME = {operation.name: operation for operation in OPERATIONS.values()}
# These would end the token that the other cases use.
SIGNING_OUT = "logout", "delete_account", "change_password", "register", "login"
PAGES = (
    *("/u/{user}", "/t/{table}", "/m/{match}", "/m/{match}/review", "/m/{match}/sgf"),
    *("/leaderboards/{game}", "/study/{game}", "/live", "/people", "/login", "/"),
    *("/tournaments", "/tournaments/new", "/tournaments/{tournament}"),
    *("/static/{file}", "/boards/{game}/{file}"),
)
TERMS = {"game": "hex", "options": {"size": 3}, "seats": 2, "clock": {"initial": 9, "increment": 1}}
LINE = {
    "game": "hex",
    "options": {"size": 3},
    "seed": "0",
    "log": [{"kind": "move", "seat": 0, "move": 4}],
}
STUDY = {
    "game": "hex",
    "options": {"size": 3},
    "seats": 2,
    "seed": "0",
    "nodes": [
        {"kind": "setup", "seat": 0, "move": "1........", "sgf": {"SZ": ["3"], "AW": ["a1"]}},
        {"seat": 0, "move": 4, "comment": "Good"},
        {"seat": 0, "move": 5, "parent": 0},
    ],
}
BODIES = {
    "create": TERMS | {"code": "den", "countdown": 1, "seat": 1, "without": ["chat"]},
    "seek": TERMS | {"rated": False},
    "create_tournament": TERMS | {"system": "swiss", "name": "Cup", "rounds": 2, "starts_in": 9},
    "standing_seek": TERMS | {"clock": {"days": 1}},
    "quick_join": {"game": "hex", "seats": 2},
    "move": {"turn": 0, "move": 4, "seat": 0, "match": None},
    "colour": {"colour": 1, "cursor": 2, "seat": 0},
    "chat": {"text": "Hello"},
    "mute": {"user": "someone", "muted": True},
    "guest": {"name": "Ada"},
    "login": {"name": "Ada", "password": "short"},
    "positions": LINE | {"first": 0},
    "write_sgf": LINE | {"players": ["Ada", None], "outcome": {"places": [1, 2]}},
    "write_study": {"study": STUDY},
    "study_events": {"study": STUDY},
    "create_study": {"name": "Forks", "study": STUDY, "shared": True},
    "read_study": {"data": "KDtGRls0XSk=", "number": 1},
    "read_record": {"data": "KDtGRls0XSk=", "variation": 1},
}
MESSAGES = BODIES | {
    "watch": {"after": 1},
    "unwatch": {},
    "hello": {"token": "wrong"},
    "echo": {"probe": 1},
    "state": {"after": 1, "wait": 1},
}
BOTH = pytest.mark.parametrize("site", ["picows", "asgi"], indirect=True)


@pytest.fixture(scope="module")
def sites(tmp_path_factory):
    running = {}

    def on(driver):
        if driver not in running:
            server = Server(tmp_path_factory.mktemp("fuzz"), "--socket-driver", driver).start()
            ada, ben = players = Client.guest(server), Client.guest(server)
            match = ben.do(start_match(players, "hex"), "resign")["match"]
            real = {"table": start_match(players), "match": match, "user": ada.user["id"]}
            terms = {"game": "hex", "system": "swiss"}
            real["tournament"] = Client.registered(server).post("/api/tournaments", **terms)["id"]
            running[driver] = SimpleNamespace(server=server, ada=ada, real=real | {"game": "hex"})
        return running[driver]

    yield on
    assert [site.server.stop() for site in running.values()] == [0] * len(running)


@pytest.fixture
def site(sites, request):
    site = sites(getattr(request, "param", "picows"))
    before = len(site.server.log)
    yield site
    assert site.ada.get("/api/health")["status"] == "ok"
    log = site.server.log[before:]
    assert " ERROR " not in log, log[:3000]


def one_of(bodies, **more):
    return st.one_of(
        st.tuples(st.just(name), spoiled(body | more | {"type": name}))
        for name, body in bodies.items()
    )


def escaped(word):
    return quote(str(word).encode(errors="surrogatepass"), safe="")


@cases(100)
@given(one_of(BODIES))
def test_http_bodies(site, named):
    path = BY_NAME[named[0]].path.format(**site.real)
    reply = site.ada.request("POST", path, content=named[1])
    assert reply.status_code < 500
    assert reply.status_code == 200 or reply.json()["message"]


@cases(100)
@given(
    st.sampled_from([*PAGES, *(op.path for op in BY_NAME.values() if op.method == "GET")]),
    st.none() | WORDS | NUMBERS,
    st.sampled_from(["after", "cursor", "limit", "game", "status", "first", "page", "next"]),
    WORDS | NUMBERS,
)
def test_paths_and_queries(site, path, word, name, value):
    parts = site.real | {"file": "board.js", "study_id": "unknown"}
    if word is not None:
        parts = dict.fromkeys(parts, escaped(word))
    assert (
        site.ada.request("GET", f"{path.format(**parts)}?{name}={escaped(value)}").status_code < 500
    )


REQUESTS = (
    b"POST /api/guests?a=b HTTP/1.1\r\nHost: here\r\nOrigin: http://here\r\nCookie: turnhall=x\r\n"
    b"Accept-Encoding: gzip\r\nContent-Length: 2\r\n\r\n{}",
    b"POST /api/seeks HTTP/1.1\r\nAuthorization: Bearer x\r\nTransfer-Encoding: chunked\r\n\r\n"
    b"2\r\n{}\r\n0\r\n\r\n",
    b"GET /ws?a=b HTTP/1.1\r\nHost: here\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n",
)


def say_and_finish(connection, data):
    """All that comes back. Waiting over 30 seconds for the server to hang up is an error."""
    heard = b""
    with connection, suppress(ConnectionError):
        connection.sendall(data)
        with suppress(OSError):
            connection.shutdown(socket.SHUT_WR)
        while more := connection.recv(65536):
            heard += more
    return heard


@BOTH
@cases(40)
@given(st.one_of(map(mangled, REQUESTS)))
def test_requests_and_upgrades(site, data):
    assert not say_and_finish(plain_socket(site.server.port), data).startswith(b"HTTP/1.1 5")


def answers(connection, pieces):
    """What is said to these, and whether the socket outlived them."""
    heard = []
    with connection, suppress(ConnectionError):
        for piece in *pieces, frame(frames.TEXT, b'{"type": "health", "id": "last"}'):
            connection.sendall(piece)
        for kind, payload in frames_from(connection):
            if kind == frames.CLOSE:
                break
            if kind == frames.TEXT:
                if (message := json.loads(payload)).get("id") == "last":
                    return heard, True
                heard.append(message)
    return heard, False


@BOTH
@cases(50)
@given(st.data())
def test_messages(site, data):
    _, text = data.draw(one_of(MESSAGES, table=site.real["table"], id=1))
    connection = raw_socket(site.server.port, {"type": "hello", "token": site.ada.token})
    heard, is_open = answers(connection, [frame(frames.TEXT, text)])
    assert is_open or text.decode(errors="ignore").encode() != text
    assert not {"server_error", "unavailable"} & {message.get("code") for message in heard}


@BOTH
@cases(30)
@given(st.lists(st.integers(0, 40), max_size=5), st.booleans(), st.integers(1, 30))
def test_a_message_is_the_same_however_it_is_cut_up(site, cuts, with_pings, segment):
    text = '{"type": "unwatch", "table": "T", "id": "é🂡"}'.encode()
    pieces = [
        text[a:b] for a, b in itertools.pairwise([0, *sorted(len(text) - c for c in cuts), None])
    ]
    data = (frame(frames.PING, b"!") if with_pings else b"").join(
        frame(frames.MORE if n else frames.TEXT, piece, is_last=n == len(pieces) - 1)
        for n, piece in enumerate(pieces)
    )
    segments = [data[at : at + segment] for at in range(0, len(data), segment)]
    assert answers(raw_socket(site.server.port), segments) == ([{"type": "ok", "id": "é🂡"}], True)


FRAMES = st.builds(
    frame,
    st.sampled_from([0, 0, 1, 1, 2, 3, 8, 9, 10, 15, 0x41]),
    st.sampled_from([b'{"type": "ping"}', b"\x03\xe8", b"\xff", b"x" * 200])
    | st.binary(max_size=3),
    is_last=st.booleans(),
)


@BOTH
@cases(50)
@given(st.lists(FRAMES | FRAMES.flatmap(mangled), min_size=1, max_size=4))
def test_frames(site, some):
    say_and_finish(raw_socket(site.server.port), b"".join(some))
    assert answers(raw_socket(site.server.port), []) == ([], True)


def club_scene(server, moderator, operation):
    """An organiser or a moderator who may make this request, and fresh things to make it of."""
    organiser, *entrants = Client.registered(server), Client.guest(server), Client.guest(server)
    target = entrants[0].user["id"]
    real = {"user": target, "game": "tictactoe", "system": "swiss", "reason": "Rude", "text": "Hi"}
    real["tournament"] = Cup(organiser, entrants).id
    if "/moderation/" not in operation.path:
        return organiser, real
    organiser.post("/api/reports", user=target)
    [report] = moderator.get("/api/moderation/reports", user=target)["items"]
    return moderator, real | {"report": report["id"], "table": start_match(entrants)}


def test_replies_conform_to_the_openapi_document(site, turnhall):
    import schemathesis
    from schemathesis.specs.openapi import checks

    schema = schemathesis.openapi.from_dict(site.ada.get("/api/openapi.json"))
    conformance = (
        checks.status_code_conformance,
        checks.content_type_conformance,
        checks.response_schema_conformance,
    )
    # Making input that breaks a schema is slow, and the tests above do it too.
    modes = list(schemathesis.GenerationMode)[: 1 if EFFORT == 1 else 2]
    real, succeeded = site.real | {"game": "tictactoe"}, set()
    saved = site.ada.post("/api/studies", name="Forks", study=STUDY)
    real |= {"study": STUDY, "study_id": saved["id"], "version": 1, "data": "KDtGRls0XSk="}
    moderator = Client.registered(site.server)
    turnhall("users", "promote", moderator.user["name"], "--db", site.server.db)
    of_club = {name for name, op in BY_NAME.items() if re.search("tournaments|moderation", op.path)}

    def check(operation, usual_caller, real):
        @cases(3)
        @given(st.one_of(operation.as_strategy(generation_mode=m) for m in modes), st.booleans())
        def one(case, is_made_up):
            for given_ in case.path_parameters, case.query, case.body:
                if isinstance(given_, dict) and not is_made_up:
                    given_.update({name: real[name] for name in given_.keys() & real.keys()})
                if isinstance(given_, dict) and given_.get("wait"):
                    given_["wait"] = 0
            caller = Client.guest(site.server) if name in SIGNING_OUT else usual_caller
            reply = case.call(site.server.url, headers=caller.headers, proxies={"http": ""})
            case.validate_response(reply, checks=conformance)
            assert reply.status_code < 500 or (name, reply.status_code) == ("judge", 503)
            if reply.status_code == 200:
                succeeded.add(name)

        name = operation.definition.raw["operationId"]
        one()

    for name, op in BY_NAME.items():
        scene = club_scene(site.server, moderator, op) if name in of_club else (site.ada, real)
        check(schema[op.path][op.method], *scene)
    assert of_club - succeeded == set()
    assert len(succeeded) > len(BY_NAME) / 2, succeeded
