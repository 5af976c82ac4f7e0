"""Silences, bans, new names, endings and announcements."""

import pytest
from websockets.exceptions import ConnectionClosed

from tests.server.moderation.staff import FORBIDDEN, log_of, notices, on, reports_of, why
from tests.support.client import PASSWORD, Client, start_match
from tests.support.programs import until


def test_a_silence_holds_on_an_open_socket_until_its_time_is_up(server, mod, ada, ben):
    table = start_match([ada, ben])
    with ada.socket() as socket:
        socket.do("chat", table=table, text="Idiot")
        mod.post(on(ada, "silence"), seconds=600, reason=" Insults ")
        told = socket.ask("chat", table=table, text="Idiot")["message"]
        assert told.startswith("You cannot chat until 2")
        assert told.endswith("UTC. The reason: Insults")
        assert [each["text"] for each in notices(ada, "silenced")] == [told]
        ada.move(table, 4)
        server.skip(601)
        socket.do("chat", table=table, text="Sorry")
    [act] = log_of(mod, ada)
    assert (act["kind"], act["moderator"], act["reason"]) == ("silence", mod.user, "Insults")
    assert ada.get("/api/me/export")["conduct"]["acts"] == [act | {"moderator": None}]


@pytest.mark.parametrize("way", ["/api/users", "/api/logins"])
def test_a_guest_cannot_shed_a_silence(server, mod, ada, ben, way):
    chat = f"/api/tables/{start_match([ada, ben])}/chat"
    mod.post(on(ada, "silence"), seconds=600, reason="Spam")
    assert ada.refused("DELETE", "/api/logins") == FORBIDDEN
    for path in "/api/guests", "/api/me/delete":
        assert "Spam" in why(ada, path)
    name = Client.registered(server).user["name"] if way == "/api/logins" else "Reborn"
    reborn = Client(server, ada.post(way, name=name, password=PASSWORD))
    assert "Spam" in why(reborn, chat, text="Buy")
    assert "Spam" in why(reborn, "/api/tournaments", game="tictactoe", system="swiss", name="Buy")
    for _ in range(2):
        mod.delete(on(reborn, "silence"))
    reborn.post(chat, text="Sorry")
    assert [act["kind"] for act in log_of(mod, reborn)] == ["unsilence", "silence"]


def test_a_ban_shuts_a_user_out_says_why_and_ends_by_itself(server, mod, ben, nobody):
    ada = Client.registered(server)
    table, cookie = start_match([ada, ben]), {"cookie": f"turnhall={ada.token}"}
    with ada.socket() as socket:
        mod.post(on(ada, "ban"), seconds=600, reason="Threats")
        with pytest.raises(ConnectionClosed):
            socket.next("never")
    assert ben.state(table)["outcome"]["places"] == [2, 1]
    told = why(nobody, "/api/logins", name=ada.user["name"], password=PASSWORD)
    assert told.startswith("You are banned until 2")
    assert told.endswith("Threats")
    assert why(ada, "/api/guests") == told
    assert told in nobody.request("GET", "/", headers=cookie).text
    assert nobody.request("GET", "/login", headers=cookie).status_code == 200
    server.skip(601)
    until(lambda: ada.request("GET", "/api/me").is_success)
    assert mod.get(on(ada))["status"]["sanctions"] == []


def test_a_ban_for_good_lasts_until_it_is_lifted(mod, ada):
    for bad in {"reason": " "}, {"reason": "Spam", "seconds": 0}:
        assert mod.refused("POST", on(ada, "ban"), **bad) == (400, "bad_request")
    mod.post(on(ada, "ban"), seconds=1, reason="Spam")
    mod.post(on(ada, "ban"), reason="More spam")
    [found] = mod.get("/api/moderation/users", name=ada.user["name"].lower())
    assert found["sanctions"] == [{"kind": "ban", "until": None, "reason": "More spam"}]
    assert found in mod.get("/api/moderation/users")
    assert ada.refused("GET", "/api/me") == FORBIDDEN
    mod.delete(on(ada, "ban"))
    assert ada.get("/api/me")["user"] == ada.user


def test_a_renamed_user_is_told_and_can_still_log_in(server, mod, ben, nobody):
    ada = Client.registered(server, "Vile Name")
    table = start_match([ada, ben])
    taken = {"name": ben.user["name"], "reason": "Vile"}
    assert mod.refused("POST", on(ada, "rename"), **taken) == (409, "name_taken")
    mod.post(on(ada, "rename"), name=" Mild  Name", reason="Vile")
    assert ben.get(f"/api/tables/{table}")["players"][0]["user"]["name"] == "Mild Name"
    assert "Mild Name" in notices(ada, "renamed")[0]["text"]
    assert nobody.refused("GET", "/api/users/Vile Name") == (404, "not_found")
    for name in "vile name", "mild name":
        assert (
            nobody.post("/api/logins", name=name, password=PASSWORD)["user"]["name"] == "Mild Name"
        )


def test_ending_a_table_aborts_its_match_and_tells_its_players(mod, ada, ben):
    table = start_match([ada, ben])
    match = ada.move(table, 4)["match"]
    with ben.socket() as socket:
        socket.do("watch", table=table)
        mod.post(f"/api/moderation/tables/{table.lower()}/end", reason="Stalling")
        socket.next("error", code="not_found")
    assert ada.get(f"/api/matches/{match}")["outcome"]["places"] == []
    assert ada.get("/api/me")["tables"] == []
    assert notices(ben, "table_ended")[0]["text"].endswith("Stalling")


def test_a_tournament_with_an_abusive_name_is_reported_and_ended(server, mod, ben):
    ada = Client.registered(server)
    made = ada.post("/api/tournaments", game="tictactoe", system="swiss", name="Vile Cup")["id"]
    end = f"/api/moderation/tournaments/{made}/end"
    ben.post("/api/reports", user=ada.user["id"], tournament=made)
    assert "Vile Cup" in mod.request("GET", f"/moderation/users/{ada.user['id']}").text
    mod.post(f"/api/tournaments/{made}/join")
    assert mod.refused("POST", end, reason="Vile") == FORBIDDEN
    mod.post(f"/api/tournaments/{made}/leave")
    for _ in range(2):
        mod.post(end, reason="Vile")
    ended = ben.get(f"/api/tournaments/{made}")
    assert (ended["status"], ended["name"]) == ("over", None)
    assert reports_of(mod, ada)[0]["evidence"]["title"] == "Vile Cup"
    assert len(log_of(mod, ada)) == len(notices(ada, "tournament_ended")) == 1


def test_an_announcement_reaches_sockets_and_pages_until_it_is_withdrawn(mod, nobody):
    with nobody.socket() as socket:
        socket.do("watch_announcement")
        assert socket.last("announcement")["announcement"] is None
        mod.post("/api/moderation/announcement", text="Back at <9>")
        shown = socket.next("announcement")["announcement"]
        mod.post("/api/moderation/announcement", text="Back at <9>")
        assert nobody.get("/api/announcement")["announcement"] == shown
        assert "Back at &lt;9&gt;" in nobody.request("GET", "/people").text
        dismissed = {"cookie": f"dismissed={shown['id']}"}
        assert "Back at" not in nobody.request("GET", "/people", headers=dismissed).text
        mod.delete("/api/moderation/announcement")
        assert socket.next("announcement")["announcement"] is None
    assert "Back at &lt;9&gt;" in mod.request("GET", "/moderation/log").text


def test_someone_who_keeps_abandoning_waits_longer_each_time(server, ada, ben, limited):
    def abandon():
        ada.do(start_match([ada, ben], public=True), "leave")

    for _ in range(2):
        abandon()
    ada.post("/api/seeks", game="tictactoe")
    ada.delete("/api/seeks")
    abandon()
    for path in "/api/seeks", "/api/quick_join", "/api/seeks/standing":
        assert why(ada, path, game="tictactoe", clock={"days": 1}).endswith("in 2 minutes.")
    abandon()
    heir = Client.registered(server)
    ada.post("/api/logins", name=heir.user["name"], password=PASSWORD)
    server.skip(70)
    assert why(heir, "/api/seeks", game="tictactoe").endswith("in 4 minutes.")
    server.skip(230)
    heir.post("/api/seeks", game="tictactoe")
    heir.delete("/api/seeks")
