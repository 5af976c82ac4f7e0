"""Whatever one client sends, the others play on and the server's log stays empty."""

import json
import socket
from contextlib import closing, suppress
from urllib.parse import quote, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st
from websockets import ConnectionClosed

from tests.fuzz.support import NUMBERS, ODD, WORDS, cases
from tests.gateways import matches
from tests.gateways.peers import Account, BeeHex, Cards, EngineIo, Relay, Tcp, eventually, http
from tests.support.client import Client

FUZZ = cases(25)
DEEP = "[" * 50_000
HUGE = json.dumps({"padding": "x" * 300_000})


def like(sound):
    """This message, with any part of it replaced by something odd."""
    if isinstance(sound, dict):
        return st.fixed_dictionaries({key: like(value) for key, value in sound.items()}) | ODD
    return st.just(sound) | ODD


def conversations(*sound):
    messages = st.sampled_from(sound) | st.one_of([like(message) for message in sound])
    texts = messages.map(json.dumps)
    return st.lists(texts | texts.map(lambda text: text[:-1]), min_size=1, max_size=12)


def say_all(peer, texts):
    with closing(peer), suppress(ConnectionClosed):
        for text in texts:
            peer.raw.send(text)


@pytest.fixture(scope="module")
def account(gateways):
    return Account(gateways)


@pytest.fixture(autouse=True)
def bystanders(meet, server):
    """Their match outlives the test, and every connection that it made is cleared away."""
    _, (first, second) = matches.start_relay(meet)
    before = Client(server).get("/api/health")["connections"]
    yield
    first.send(playerMessage={})
    assert second.next() == {"playerMessage": {"playerID": first.id}}
    eventually(lambda: Client(server).get("/api/health")["connections"] <= before)
    assert server.log == ""


@FUZZ
@given(st.lists(st.binary(max_size=9) | st.sampled_from([b"\x80\1", b"\x81\1", b"\3\2", b"\1\3"])))
def test_connect4(server, pieces):
    with closing(Tcp(server)) as first, closing(Tcp(server)) as second:
        for player in first, second:
            assert player.next()[1] == 3
        for number, piece in enumerate(pieces):
            (first, second)[number % 2].send(*piece)


@FUZZ
@given(conversations({"event": 2, "username": "Ada"}, {"event": 5, "username": "Ada", "id": 1}))
def test_cards(server, texts):
    say_all(Cards(server), texts)


@FUZZ
@given(
    conversations(
        {"setNickname": "Ada"},
        {"createLobby": {"title": "T", "maxCap": "2", "visible": True, "mapInfo": {}}},
        {"joinLobby": {"gameID": "K3ZQ"}},
        {"playerMessage": {"playerID": 1}},
        {"heartbeat": True},
    )
)
def test_relay(server, texts):
    say_all(Relay(server), texts)


@FUZZ
@given(
    conversations(
        {"type": 0, "game_parameters": matches.CASUAL},
        {"type": 1},
        {"type": 2, "game_id": "0123456789abcdef"},
        {"type": 3, "room_id": "den", "game_parameters": matches.CASUAL},
        {"type": 4, "x": 1, "y": 1},
    )
)
def test_beehex(server, account, texts):
    say_all(BeeHex(server, account), texts)


@FUZZ
@given(like({"username": "nobody", "password": "short"}), WORDS | NUMBERS)
def test_beehex_rest(account, body, word):
    assert http.post(f"{account.rest}/register", content=json.dumps(body)).status_code < 500
    word = quote(str(word), errors="replace")
    assert http.get(f"{account.rest}/get_all_users?first={word}&limit={word}").status_code < 500
    assert http.get(f"{account.rest}/get_games_by_user/{word}").status_code == 404


EVENTS = "create-public-room", "find-public-room", "join-private-room", "ready", "not-ready", "turn"


@FUZZ
@given(
    st.just({}) | like({"game": "tictactoe", "seats": 2, "bots": 0}),
    st.lists(
        st.tuples(st.sampled_from(EVENTS), ODD).map(
            lambda event: "42" + json.dumps([f"client:{event[0]}", event[1]])
        )
        | st.from_regex(r'[0-7]{0,3}(1-|/chat,)?(\[\]|\{\}|\["x"|\[1\]|null)?', fullmatch=True),
        max_size=12,
    ),
)
def test_turny(server, auth, texts):
    say_all(EngineIo(server), [f"40{json.dumps(auth)}", *texts])


@pytest.mark.parametrize("kind", [BeeHex, Cards, Relay, EngineIo])
@pytest.mark.parametrize("message", [HUGE, b"\0\1"], ids=["huge", "binary"])
def test_an_oversize_or_binary_message_closes_its_socket(server, kind, message):
    with closing(kind(server)) as peer:
        with suppress(ConnectionClosed):
            peer.raw.send(message)
        if kind is EngineIo and isinstance(message, bytes):
            assert peer.raw.recv(30) == "1"
        else:
            peer.farewell()


def test_deep_nesting_is_refused_with_the_reason(server):
    for kind in Cards, Relay:
        with closing(kind(server)) as peer:
            peer.raw.send(DEEP)
            assert "nested" in peer.farewell().reason
    with closing(BeeHex(server)) as peer:
        peer.raw.send(DEEP)
        assert "nested" in peer.expect(0)["message"]
    with closing(EngineIo(server)) as peer:
        peer.raw.send("40" + DEEP)
        assert "nested" in peer.raw.recv(30)
        peer.raw.send("4" + DEEP)
        peer.farewell()


@pytest.mark.parametrize("body", ["4" + HUGE, "0"], ids=["huge", "out of place"])
def test_a_bad_long_poll_ends_its_session_at_once(server, body):
    url = server.gateways["turny"] + "/socket.io/?EIO=4&transport=polling"
    url += "&sid=" + json.loads(http.get(url).text[1:])["sid"]
    assert http.post(url, content=body).status_code == 400
    assert http.get(url).status_code == 400


def test_a_long_polls_packets_may_come_in_chunks(server):
    url = server.gateways["turny"] + "/socket.io/?EIO=4&transport=polling"
    url += "&sid=" + json.loads(http.get(url).text[1:])["sid"]
    assert http.post(url, content=iter([b"40/else", b"where,"])).status_code == 200
    assert "Invalid namespace" in http.get(url).text
    http.post(url, content="1")


def test_a_message_may_come_in_fragments(server):
    with closing(Relay(server)) as peer:
        peer.raw.send(iter(['{"heart', 'beat": ', "true}"]))
        assert peer.next() == {"heartbeat": True}


def test_a_reader_that_falls_behind_is_dropped_and_the_rest_play_on(server):
    where = urlsplit(server.gateways["relay"])
    narrow = socket.socket()
    narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    narrow.connect((where.hostname, where.port))
    with closing(Relay(server)) as sender, narrow:
        sluggard = Relay(server, sock=narrow, max_queue=1, close_timeout=0)
        sluggard.send(joinLobby={"gameID": sender.create(maxCap=3)})
        sender.next()
        heard = []
        while "playerLeftGame" not in heard:
            assert len(heard) < 1000
            sender.send(playerMessage={"padding": "x" * 60_000})
            heard += sender.next()
        sluggard.close()
