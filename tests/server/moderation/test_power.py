"""Who may moderate, and whom."""

import pytest

from tests.server.moderation.staff import FORBIDDEN, appoint, log_of, on, reports_of
from tests.support.client import Client, start_match
from turnhall.protocol.refusal import Refusal
from turnhall.server.api import OPERATIONS
from turnhall.store.moderation import sanctions
from turnhall.store.moderation.acts import Act

OPERATIONS_OF_MODERATORS = [op for op in OPERATIONS.values() if "/moderation/" in op.path]
PAGES = "", "/closed", "/users", "/users/{user}", "/log", "/site"
BODY = {"reason": "Rude", "seconds": 60, "upheld": True, "text": "Hello"}


def test_nobody_else_can_make_any_request_or_see_any_page(server, mod, ada, ben, nobody):
    former = appoint(server, appoint(server, Client.registered(server)), is_one=False)
    other = appoint(server, Client.registered(server))
    program = Client(server, other.post("/api/me/tokens") | {"user": other.user})
    ben.post("/api/reports", user=ada.user["id"])
    named = {
        "user": ada.user["id"],
        "table": start_match([ada, ben]),
        "report": reports_of(mod, ada)[0]["id"],
        "tournament": former.post("/api/tournaments", game="tictactoe", system="swiss")["id"],
    }
    logged = mod.get("/api/moderation/log")
    assert len(OPERATIONS_OF_MODERATORS) == 15
    for client in nobody, ben, former, program:
        status, code = (401, "unauthorized") if client is nobody else FORBIDDEN
        with client.socket() as socket:
            for op in OPERATIONS_OF_MODERATORS:
                assert client.refused(op.method, op.path.format(**named), **BODY) == (status, code)
                assert socket.ask(op.name, **named, **BODY)["code"] == code
        for page in PAGES:
            reply = client.request("GET", "/moderation" + page.format(**named))
            assert reply.status_code == (303 if client is nobody else 403)
        assert "/games/moderation" not in client.request("GET", f"/u/{ada.user['id']}").text
    assert mod.get("/api/moderation/log") == logged
    for page in PAGES:
        assert mod.request("GET", "/moderation" + page.format(**named)).status_code == 200


def test_the_power_goes_at_once_even_from_an_act_that_is_on_its_way(server, ada):
    former = appoint(server, Client.registered(server))
    act = Act(server.run(server.site.accounts.identify(former.token)).token, "Rude")
    with former.socket() as socket:
        socket.do("reports")
        appoint(server, former, is_one=False)
        assert socket.ask("reports")["code"] == "forbidden"
    ban = sanctions.impose, act, ada.user["id"], "ban", None
    with pytest.raises(Refusal, match="Only a moderator"):
        server.run(server.site.database.write_at_once(*ban))


def test_nobody_acts_on_a_moderator_or_sees_reports_of_one(server, mod, ada, turnhall):
    other = appoint(server, Client.registered(server))
    table = start_match([other, ada])
    ada.post("/api/reports", user=other.user["id"], comment="Abuses the power")
    for client in mod, other:
        for act in "silence", "ban", "rename", "void":
            assert client.refused("POST", on(other, act), **BODY) == FORBIDDEN
        assert client.refused("POST", f"/api/moderation/tables/{table}/end", **BODY) == FORBIDDEN
        assert reports_of(client, other) == []
    assert "Abuses the power" in turnhall("users", "reports", "--db", server.site.config.db)[1]


def test_a_moderator_gains_nothing_in_a_match_of_their_own(server, mod, ada, ben):
    playing = appoint(server, Client.registered(server))
    table = start_match([playing, ada])
    watcher = Client.guest(server)
    [line] = ben.do(table, "chat", text="X should play 4")["chat"]
    watcher.post("/api/reports", user=ben.user["id"], table=table, line=line["number"])
    [report] = reports_of(mod, ben)
    close = f"/api/moderation/reports/{report['id']}/close"
    assert reports_of(playing, ben) == playing.get("/api/me/inbox")["items"] == []
    assert playing.refused("POST", close, upheld=False) == (404, "not_found")
    for act in "silence", "ban":
        assert playing.refused("POST", on(ada, act), **BODY) == FORBIDDEN
    ada.do(table, "resign")
    assert reports_of(playing, ben) == [report]
    playing.post("/api/reports", user=ada.user["id"])
    own = f"/api/moderation/reports/{reports_of(playing, ada)[0]['id']}/close"
    assert playing.refused("POST", own, upheld=True) == FORBIDDEN


def test_what_the_operator_does_is_logged(server, mod, nobody, ada, turnhall):
    def users(*words):
        return turnhall("users", *words, "--db", server.site.config.db)

    password = users("add", " Made  Here ")[1].split()[-1]
    made = Client(server, nobody.post("/api/logins", name="made here", password=password))
    assert users("add", "MADE HERE")[0] == users("promote", ada.user["id"])[0] == 1
    for command in "promote", "promote", "demote", "reset-password":
        assert users(command, "made here")[0] == 0
    assert users("ban", "made here", "--reason", "Spam")[0] == users("unban", "made here")[0] == 0
    log = log_of(mod, made)[::-1]
    kinds = ["add", "promote", "demote", "reset_password", "ban", "unban"]
    assert [(act["kind"], act["moderator"]) for act in log] == [(kind, None) for kind in kinds]
    assert "Spam" in mod.request("GET", "/moderation/log").text
