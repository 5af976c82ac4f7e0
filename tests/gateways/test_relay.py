import http.client
from urllib.parse import urlsplit

import pytest

from tests.gateways import peers
from tests.gateways.matches import start_relay
from tests.gateways.peers import Relay, eventually
from tests.support.client import Client
from tests.support.server import Server


@pytest.fixture
def get(server):
    return lambda path: peers.http.get(server.gateways["relay"] + path)


def test_a_lobby_is_listed_until_it_starts_and_readable_until_it_empties(meet, get):
    host, other = meet(Relay, "Ada"), meet(Relay, "Ben & O'Hara")
    assert other.id == host.id + 1
    hidden = meet(Relay).create(visible=False)
    game = host.create(mapInfo={"name": "earth"})
    expected = {
        "id": game,
        "title": "World",
        "players": {str(host.id): "Ada"},
        "maxCap": 2,
        "host": host.id,
        "started": False,
        "visible": True,
        "mapInfo": {"name": "earth"},
    }
    assert [pair for pair in get("/games").json() if pair[0] in (game, hidden)] == [
        [game, expected]
    ]
    other.send(joinLobby={"gameID": f" {game.lower()} "})
    assert host.next() == other.next() == {"playerJoinLobby": "Ben & O'Hara"}
    assert host.next() == other.next()
    assert game not in dict(get("/games").json())
    expected["players"][str(other.id)] = "Ben & O'Hara"
    assert get(f"/games/{game}").json() == expected | {"started": True}

    host.close()
    assert other.next() == {"playerLeftGame": host.id}
    assert get(f"/games/{game}").json()["host"] == other.id
    other.send(playerMessage={})
    assert other.next() == {"playerMessage": {"playerID": other.id}}
    other.close()
    eventually(lambda: get(f"/games/{game}").status_code == 404)


def test_everyone_gets_every_message_in_one_order_and_it_is_stored(meet, ada):
    game, members = start_relay(meet, 3)
    for n in range(30):
        for member in members:
            member.send(playerMessage={"n": n, "playerID": -1})
    heard = [[member.next()["playerMessage"] for _ in range(90)] for member in members]
    assert heard[0] == heard[1] == heard[2]
    for member in members:
        assert [m["n"] for m in heard[0] if m["playerID"] == member.id] == list(range(30))
    stored = ada.get(f"/api/matches/{ada.state(game)['match']}/commands")["items"]
    assert [{"n": c["data"]["n"], "playerID": members[c["seat"]].id} for c in stored] == heard[0]


def test_before_the_start_members_talk_leave_and_free_their_seats(meet, get):
    host, other, late = meet(Relay, "Ada"), meet(Relay, "Ben"), meet(Relay, "Cy")
    game = host.create(maxCap=3)
    other.send(joinLobby={"gameID": game})
    other.send(playerMessage={"text": "hello"})
    for member in host, other:
        assert member.next() == {"playerJoinLobby": "Ben"}
        assert member.next() == {"playerMessage": {"text": "hello", "playerID": other.id}}
    host.close()
    assert other.next() == {"playerLeftGame": host.id}
    late.send(joinLobby={"gameID": game})
    assert other.next() == {"playerJoinLobby": "Cy"}
    lobby = get(f"/games/{game}").json()
    assert (lobby["host"], sorted(lobby["players"].values())) == (other.id, ["Ben", "Cy"])


def test_a_race_for_the_last_seat_has_one_winner(meet):
    game, racers = meet(Relay).create(), [meet(Relay) for _ in range(10)]
    for racer in racers:
        racer.send(joinLobby={"gameID": game})
    answers = sorted(key for racer in racers for key in racer.next())
    assert answers == ["joinError"] * 9 + ["playerJoinLobby"]


def test_what_cannot_be_done_is_a_join_error(meet):
    game, (member, _) = start_relay(meet)
    outsider = meet(Relay)
    requests = [{"createLobby": {"maxCap": cap}} for cap in (1, "7", "two", None)]
    requests += [{"joinLobby": wanted} for wanted in ({"gameID": game}, {"gameID": "no"}, {}, 4)]
    for request in requests:
        outsider.send(**request)
        assert list(outsider.next()) == ["joinError"]
    member.send(createLobby={"maxCap": 2})
    assert member.next() == {"joinError": "You are already in a game."}
    outsider.send(playerMessage={"from": "nowhere"})
    outsider.send(somethingNew=1)
    for client in outsider, member:
        client.send(heartbeat=True)
        assert client.next() == {"heartbeat": True}


def test_a_client_of_ours_can_take_a_seat(meet, ada):
    host = meet(Relay)
    game = host.create()
    ada.do(game, "join")
    assert host.next() == {"playerJoinLobby": ada.user["name"]}
    assert host.next()["lobbyReadyToStart"]["seed"] == ada.state(game)["view"]["seed"]
    ada.move(game, {"type": "command", "data": {"playerID": host.id}})
    assert host.next() == {"playerMessage": {"playerID": host.id + 1}}


def test_a_message_that_is_too_big_to_relay_is_not_dropped_in_silence(meet):
    _, (sender, other) = start_relay(meet)
    sender.send(playerMessage={"map": "x" * 70_000})
    assert sender.farewell().reason == "A command can have up to 64 KB."
    assert other.next() == {"playerLeftGame": sender.id}


def test_a_clients_files_are_served(get, server):
    pages = {"/": "lobby.html", "/lobby": "lobby.html", "/play": "play.html"}
    pages |= {"/play/K3ZQ": "playJoin.html", "/js/game.js": "js/game.js"}
    assert {path: get(path).text for path in pages} == pages
    assert get("/js/game.js").headers["content-type"].startswith("text/javascript")
    connection = http.client.HTTPConnection(urlsplit(server.gateways["relay"]).netloc)
    for path in (
        "/.secret",
        "/../turnhall.db",
        "/%2e%2e/turnhall.db",
        "/js",
        "/a%00",
        "/" + "a" * 999,
    ):
        connection.request("GET", path)
        with connection.getresponse() as reply:
            assert (reply.status, b"message" in reply.read()) == (404, True)
    connection.close()


@pytest.mark.parametrize("given", ["public", "."])
def test_openrisks_start_page_is_served_without_its_template_tags(tmp_path, given):
    files = {
        "views/splash.ejs": "<main>Create</main><footer>\n<%= visits %> visits</footer>",
        "public/lobby.html": "lobby",
        "app.js": "the other server",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    with Server(tmp_path, "--gateway", "relay=0", "--relay-static", tmp_path / given) as server:
        start, lobby, program = (
            peers.http.get(server.gateways["relay"] + path) for path in ("/", "/lobby", "/app.js")
        )
    assert (start.text, lobby.text, program.status_code) == ("<main>Create</main>", "lobby", 404)
    assert start.headers["content-type"].startswith("text/html")


@pytest.mark.parametrize("nickname", [None, "Strong bot"])
def test_a_browser_with_no_fit_nickname_is_given_one(meet, get, nickname):
    member = meet(Relay)
    member.send(setNickname=nickname)
    assert member.next() == {"conID": member.id}
    players = get(f"/games/{member.create()}").json()["players"]
    assert players == {str(member.id): f"Player {member.id}"}


def test_no_name_or_title_can_carry_markup(meet, get, server):
    markup, shown = "<img src=x>", "\u2039img src=x\u203a"
    host, other = meet(Relay, markup), meet(Relay, markup)
    game = host.create(title=markup, maxCap=4)
    other.send(joinLobby={"gameID": game})
    assert host.next() == {"playerJoinLobby": shown}
    Client(server, Client(server).post("/api/guests", name=markup)).do(game, "join")
    assert host.next() == {"playerJoinLobby": shown}
    lobby = get(f"/games/{game}").json()
    assert [lobby["title"], *lobby["players"].values()] == [shown] * 4
