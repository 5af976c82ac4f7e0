"""What small boards are drawn from."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.client import Client, start_match
from tests.support.programs import until
from tests.support.tournaments import Cup


def listed(client, table, **query):
    return next(
        (b for b in client.get("/api/boards", **query)["items"] if b["table"]["id"] == table), None
    )


def test_a_glimpse_shows_a_seat_only_its_own_secret_and_is_no_visit(ada, ben, nobody):
    table = start_match([ada, ben], "secrets")
    for viewer in ada, ben, nobody:
        seen = viewer.get(f"/api/tables/{table}/glimpse")
        assert (seen["moves"], seen["events"]) == ([], [])
        assert seen["view"] == viewer.state(table)["view"]
    assert seen["view"] == {"mine": None}


def test_a_glimpse_keeps_a_shared_devices_secrets_behind_its_curtain(ada):
    table = start_match([ada], "secrets", one_screen=True)
    assert ada.get(f"/api/tables/{table}/glimpse")["view"] == {"mine": None}


@pytest.mark.parametrize("way", ["state", "past", "events"])
def test_a_deal_that_would_bind_its_player_is_not_shown_until_they_look(server, way):
    ada, ben = Client.registered(server), Client.registered(server)
    for player in ada, ben:
        table = player.post("/api/seeks/standing", game="secrets", rated=True, clock={"days": 9})
    glimpse = f"/api/tables/{table['id']}/glimpse"
    assert ada.get(glimpse)["view"] == ada.get(glimpse)["view"] == {"mine": None}
    seen = ada.get(f"/api/tables/{table['id']}/{way}")
    until(lambda: ada.get(glimpse)["view"]["mine"])
    assert str(ada.get(glimpse)["view"]["mine"]) in str(seen)


def test_boards_are_public_matches_as_a_spectator_sees_them_each_sent_once(ada, ben, nobody):
    private, table = (start_match([ada, ben], "secrets", public=public) for public in (False, True))
    until(lambda: listed(ada, table, game="SECRETS"))
    board = listed(ada, table, game="secrets")
    assert (board["state"]["view"], board["state"]["seat"]) == ({"mine": None}, None)
    assert not listed(ada, private, game="secrets")
    known = {"game": "secrets", "known": f"other,{board['tag']}"}
    assert listed(nobody, table, **known)["state"] is None
    ada.move(table, 0)
    until(lambda: listed(nobody, table, **known)["state"])


def test_a_tournaments_boards_are_its_own_as_a_spectator_sees_them(server, ada, ben, nobody):
    start_match([ada, ben], "secrets", public=True)
    cup = Cup(Client.registered(server), [ada, ben], game="secrets").start()
    [board] = until(lambda: ada.get("/api/boards", tournament=cup.id.upper())["items"])
    assert board["table"]["id"] == cup.look()["pairings"][0]["table"]
    assert board["state"]["view"] == {"mine": None}
    assert "chat" not in board["table"]
    assert nobody.request("GET", "/api/boards", params={"tournament": "none"}).status_code == 404


def test_boards_come_in_pages(ada, ben, nobody):
    older, newer = (start_match([ada, ben], "rounds", public=True) for _ in range(2))
    until(lambda: listed(nobody, newer, game="rounds", limit=1))
    cursor = nobody.get("/api/boards", game="rounds", limit=1)["next"]
    assert listed(nobody, older, game="rounds", limit=1, cursor=cursor)
    assert nobody.refused("GET", "/api/boards?cursor=x") == (400, "bad_request")
    assert nobody.refused("GET", "/api/boards?game=nothing")[0] in (400, 404)


@pytest.mark.parametrize("game", ["holdem", "sealed", "bulky", "faulty", "trails"])
def test_everyone_gets_one_demonstration_that_has_no_secret_and_is_small(nobody, game):
    with ThreadPoolExecutor(2) as threads:
        first, second = threads.map(nobody.get, [f"/api/games/{game}/showreel"] * 2)
    assert first == second
    plies = [frame["ply"] for frame in first["frames"]]
    assert plies
    assert plies == sorted(plies)
    assert len(json.dumps(first["frames"][1:], separators=(",", ":"))) < 70_000
    assert all(("board" in frame) == (game == "holdem") for frame in first["frames"])
    if game == "sealed":
        assert all(frame["view"] == {"mine": None} for frame in first["frames"])


def test_a_showreel_is_the_newest_public_match_that_was_played_out(ada, ben):
    def played(moves, **settings):
        table = start_match([ada, ben], "secrets", **settings)
        for ply, move in enumerate(moves):
            state = (ada, ben)[ply % 2].move(table, move)
        return state["match"]

    public = played([0] * 5 + [1], public=True)
    played([0] * 5 + [1]), played([1], public=True)
    reel = ada.get("/api/games/secrets/showreel")
    assert reel["match"]["id"] == public
    assert [(f["view"], f["events"]) for f in reel["frames"]] == [({"mine": None}, [])] * 7
