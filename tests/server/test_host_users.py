"""The account of a user whom a host application vouches for."""

from queue import Queue

import pytest

from tests.server import test_mounting
from tests.server.test_mounting import FASTAPI, finish, hosting, member
from tests.support.client import PATIENCE, Client, start_match
from tests.support.kettle import Kettle
from tests.support.programs import until
from tests.support.tournaments import Cup
from turnhall.hall.catalogue import Catalogue
from turnhall.store.users import hosted

host = test_mounting.host


def test_they_delete_their_data_with_no_password(host):
    ada, ben = member(host, 1, "Ada"), Client.guest(host)
    match = finish(ada, ben)
    ada.post("/api/me/delete")
    assert ben.refused("GET", "/api/users/host:1") == (404, "not_found")
    assert ben.get(f"/api/matches/{match}")["players"][0]["user"]["name"] == "Deleted player"
    afresh = ada.get("/api/me/export")
    assert (afresh["user"]["name"], afresh["matches"], afresh["tables"]) == ("Ada", [], [])
    assert ben.get(f"/api/matches/{match}")["players"][0]["user"]["name"] == "Deleted player"


@pytest.mark.parametrize("seats", [2, 3], ids=["ends at once", "goes on"])
def test_a_running_match_does_not_name_them_when_they_return(host, seats):
    zed, *others = players = [member(host, 10 * seats + n, f"Zed{seats}{n}") for n in range(seats)]
    table = start_match(players, "risk", seats=seats, rated=True)
    match = zed.state(table)["match"]
    zed.post("/api/me/delete")
    assert zed.get("/api/me")["name"] == f"Zed{seats}0"
    if seats == 3:
        others[0].do(table, "resign")
    record = others[0].get(f"/api/matches/{match}")
    assert record["players"][0]["user"]["name"] == "Deleted player"
    assert record["players"][1]["user"]["name"] == f"Zed{seats}1"
    assert not record["players"][0]["user"]["id"].startswith("host:")
    afresh = zed.get("/api/me/export")
    assert (afresh["matches"], afresh["user"]["ratings"]) == ([], {})


def test_the_hook_hears_of_all_who_dropped_in_and_none_who_were_deleted(tmp_path):
    records = Queue()
    with hosting(FASTAPI, tmp_path, games=Catalogue([Kettle]), on_finish=records.put) as host:
        ada, ben, cy = (member(host, name, name) for name in ("Ada", "Ben", "Cy"))
        table = start_match([ada, ben], "kettle")
        ben.do(table, "leave")
        cy.do(table, "join")
        ben.post("/api/me/delete")
        assert ben.get("/api/me")["name"] == "Ben"
        cy.move(table, 0)
        record = records.get(timeout=PATIENCE)
        assert [p.user and p.user.id for p in record.players] == ["host:Ada", "host:Cy", None]
        assert [stay.user.name for stay in record.stays] == ["Ada", "Deleted player", "Cy"]
        assert [len(p.get("/api/me/export")["matches"]) for p in (ada, ben, cy)] == [1, 0, 1]


def test_their_chat_and_seat_go_even_if_another_tab_admits_them_again_at_once(host, monkeypatch):
    cy, dot = member(host, 2, "Cy"), Client.guest(host)
    table = start_match([cy, dot])
    cy.do(table, "chat", text="my address is")
    site, delete = host.games.site, host.games.site.users.delete

    async def delete_and_return(user):
        await delete(user)
        await site.database.write(hosted.admit, user, "Cy", 0)

    monkeypatch.setattr(site.users, "delete", delete_and_return)
    cy.post("/api/me/delete")
    room = dot.get(f"/api/tables/{table}")
    assert (room["chat"], room["status"]) == ([], "over")


def test_a_tournament_does_not_name_them_when_they_return(host):
    una, guest = member(host, 90, "Una"), Client.guest(host)
    cup = Cup(una, [una, guest], name="Una's cup").start()
    una.post("/api/me/delete")
    assert una.get("/api/me/export")["tournaments"] == []
    until(lambda: guest.get(cup.path)["status"] == "over")
    shown = guest.request("GET", cup.path).text
    assert ("Una" in shown, "host:" in shown, "Deleted player" in shown) == (False, False, True)


def test_a_programs_token_cannot_delete_them(host):
    eve = member(host, 3, "Eve")
    program = Client(host, {"user": None, **eve.post("/api/me/tokens")})
    assert program.refused("POST", "/api/me/delete") == (401, "unauthorized")


def test_logging_out_and_passwords_are_the_hosts(host):
    fay = member(host, 4, "Fay")
    assert fay.refused("DELETE", "/api/logins") == (403, "forbidden")
    change = {"password": "", "new_password": "long enough"}
    assert fay.refused("POST", "/api/me/password", **change) == (403, "forbidden")
