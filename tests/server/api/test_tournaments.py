"""The requests about tournaments, on a real server."""

import csv
import io
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.client import PASSWORD, Client, new_name
from tests.support.pages import first_column, page, rows
from tests.support.programs import until
from tests.support.server import Server
from tests.support.tournaments import Cup
from turnhall.protocol import tournaments
from turnhall.protocol.commands import Request
from turnhall.tournaments.terms import CreateTournament
from turnhall.tournaments.views import Selection


@pytest.fixture(scope="module")
def organiser(servers):
    return Client.registered(servers("picows"))


def test_a_tournament_from_its_entries_to_its_downloads(server, organiser, ada, nobody):
    formula = Client.guest(server, name='=1+1;"@x", é')
    cup = Cup(organiser, [ada, formula], system="swiss", rounds=1, name="  Club   night ")
    assert ada.refused("POST", f"{cup.path}/start") == (403, "forbidden")
    waiting, before = ada.get(f"{cup.path}/next"), nobody.get(cup.path)
    assert (before["name"], before["status"], before["can_join"]) == ("Club night", "open", True)
    with ThreadPoolExecutor() as pool:
        polled = pool.submit(nobody.get, cup.path, after=before["tag"], wait=20)
        (pairing,) = organiser.post(f"{cup.path}/start")["pairings"]
        assert polled.result()["status"] == "running"
    due = ada.get(f"{cup.path}/next", after=waiting["tag"], wait=20)
    (mine,) = ada.get("/api/me")["tables"]
    assert (due["table"], mine["id"], mine["tournament"]) == (*[pairing["table"]] * 2, cup.id)
    formula.do(pairing["table"], "resign")
    assert ada.get(f"{cup.path}/next", after=due["tag"], wait=20)["status"] == "over"
    last = ada.get(f"/api/tournaments/{cup.id.upper()}")
    assert (last["you"], last["you"]["points"]) == (last["standings"][0], 1)

    whole = nobody.get(f"{cup.path}/results.json")
    assert whole == {name: last[name] for name in whole}
    assert {"standings", "pairings", "byes", "system"} <= whole.keys()
    standings, pairings = (download(nobody, cup, name) for name in ("standings", "pairings"))
    names = [ada.user["name"], "'" + formula.user["name"]]
    assert [(row["name"], row["points"]) for row in standings] == [
        (names[0], "1.0"),
        (names[1], "0.0"),
    ]
    assert [(row["name"], row["place"]) for row in pairings] == [(names[0], "1"), (names[1], "2")]
    assert "content-disposition" not in nobody.request("GET", cup.path).headers
    assert [each["id"] for each in ada.get("/api/me/export")["tournaments"]] == [cup.id]


def download(client, cup, name):
    reply = client.request("GET", f"{cup.path}/{name}.csv")
    assert reply.headers["content-disposition"] == f'attachment; filename="{cup.id}-{name}.csv"'
    return list(csv.DictReader(io.StringIO(reply.content.decode("utf-8-sig"))))


@pytest.mark.parametrize(
    ("terms", "words"),
    [
        ({"system": "ladder"}, "system"),
        ({"game": "lockstep"}, "Nobody referees"),
        ({"game": "fifteen", "seats": 1}, "two seats"),
        ({"seats": 3}, "takes 2 seats"),
        ({"weekly": True}, "time to start"),
        ({"time_zone": "../Mars"}, "no time zone"),
        ({"system": "arena", "duration": 200_000}, "up to a day"),
        ({"name": "x" * 61}, "60 characters"),
        ({"rounds": 0}, "rounds"),
    ],
)
def test_bad_terms_are_named(organiser, terms, words):
    body = {"game": "tictactoe", "system": "swiss"} | terms
    reply = organiser.request("POST", "/api/tournaments", json=body)
    assert (reply.status_code, words in reply.json()["message"]) == (400, True), reply.text


def test_who_may_hold_and_enter(server, organiser, ada, ben, nobody):
    terms = {"game": "tictactoe", "system": "swiss"}
    assert ada.refused("POST", "/api/tournaments", **terms) == (403, "forbidden")
    session = nobody.post("/api/users", name=new_name(), password=PASSWORD, bot=True)
    program = Client(server, session)
    casual, rated = Cup(organiser), Cup(organiser, rated=True, programs=True)
    organiser.post("/api/me/blocks", user=ben.user["id"])
    for client, cup in ((program, casual), (ada, rated), (ben, casual)):
        assert client.refused("POST", f"{cup.path}/join") == (403, "forbidden")
    assert program.post(f"{rated.path}/join")["you"]["user"]["bot"]
    assert nobody.refused("POST", f"{casual.path}/join") == (401, "unauthorized")
    for act in ("cancel", "remove"):
        assert ada.refused("POST", f"{rated.path}/{act}", user="x") == (403, "forbidden")
    for path in ("", "/next", "/results.json", "/standings.csv"):
        assert ada.refused("GET", f"/api/tournaments/none{path}") == (404, "not_found")


def test_only_public_ones_are_listed_and_the_socket_has_the_same_requests(server, ada, nobody):
    organiser = Client.registered(server)
    first, private, second, third = (Cup(organiser, public=n != 1) for n in range(4))
    organiser.post(f"{third.path}/cancel")
    query = {"organiser": organiser.user["id"], "game": "TicTacToe", "status": "open", "limit": 1}
    newest = nobody.get("/api/tournaments", **query)
    oldest = nobody.get("/api/tournaments", **query, cursor=newest["next"])
    assert [each["id"] for each in newest["items"] + oldest["items"]] == [second.id, first.id]
    assert (oldest["next"], len(organiser.get("/api/me/tournaments")["items"])) == (None, 4)
    with ada.socket() as socket:
        assert socket.do("join_tournament", tournament=private.id)["result"]["entrants"] == 1
        assert [each["id"] for each in socket.do("my_tournaments")["result"]["items"]] == [
            private.id
        ]
        assert socket.do("leave_tournament", tournament=private.id)["result"]["you"] is None


def test_entries_follow_a_login_and_a_deletion(server, organiser, ada, ben):
    account, boss = Client.registered(server), Client.registered(server)
    running, waiting = Cup(organiser, [ada, ben, boss], system="arena"), Cup(boss, name="Boss cup")
    ada.post("/api/logins", name=account.user["name"], password=PASSWORD)
    assert account.get(running.path)["you"]["user"] == account.user
    organiser.post(f"{running.path}/start")
    boss.post("/api/me/delete", password=PASSWORD)
    until(lambda: ben.get(waiting.path)["cancelled"])
    assert ben.get(waiting.path)["name"] is None
    gone = ben.get(running.path)["standings"][-1]
    assert (gone["user"]["name"], gone["status"]) == ("Deleted player", "withdrawn")
    organiser.post(f"{running.path}/cancel")


def test_one_user_can_hold_only_so_many(tmp_path):
    with Server(tmp_path, rate_limits=True) as server:
        organiser, terms = Client.registered(server), {"game": "hex", "system": "swiss"}
        for is_public in (True, False):
            cups = [Cup(organiser, public=is_public) for _ in range(10)]
            refusal = organiser.refused("POST", "/api/tournaments", **terms, public=is_public)
            assert refusal == (429, "rate_limited")
        organiser.post(f"{cups[0].path}/cancel")
        Cup(organiser)


def test_the_manual_lists_every_member():
    def listed(title, heading):
        return first_column(
            rows(page("tournaments.md").split(f"# {title}\n")[1].split("\n#")[0], heading)
        )

    def fields(struct, base=Request):
        return set(struct.__struct_fields__) - set(base.__struct_fields__)

    terms, listing = listed("Requests", "term"), tournaments.TournamentListing
    assert terms == fields(CreateTournament)
    assert listed("A listing", "member") | terms - {"starts_in"} == set(listing.__struct_fields__)
    assert listed("A tournament", "member") == fields(tournaments.Tournament, listing)
    assert listed("A placing", "member") == fields(tournaments.Placing)
    assert listed("A pairing", "member") == fields(tournaments.Pairing)
    assert listed("Choosing a page", "field") == fields(Selection)
