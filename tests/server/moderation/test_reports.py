"""Reports, and the evidence that they keep."""

from tests.server.moderation.staff import log_of, notices, on, reports_of
from tests.support.client import Client, start_match
from turnhall.protocol.limits import REPORTS
from turnhall.protocol.settings import DAY
from turnhall.store.moderation import retention


def test_a_line_is_kept_as_the_reporter_heard_it_whatever_happens_next(server, mod, ben):
    rude, watcher = Client.guest(server, name="Rude <b>"), Client.guest(server)
    table = start_match([rude, ben])
    ben.do(table, "chat", text="Good luck")
    watcher.do(table, "chat", text="Only spectators hear this")
    rude.do(table, "chat", text="<i>Idiot</i>")
    number = ben.do(table, "chat", text="Stop")["chat"][1]["number"]
    about = {"user": rude.user["id"], "table": table, "line": number}
    assert watcher.refused("POST", "/api/reports", **about) == (404, "not_found")
    assert ben.refused("POST", "/api/reports", **about | {"line": 1}) == (404, "not_found")
    ben.post("/api/reports", **about, comment=" So  rude ", text="Forged")
    ben.post("/api/reports", **about, comment="Again")
    mod.post(on(rude, "rename"), reason="Rude")
    mod.post(f"/api/moderation/tables/{table}/end", reason="Rude")
    rude.post("/api/me/delete")
    [report] = reports_of(mod, rude)
    assert (report["comment"], report["evidence"]["name"]) == ("So rude", "Rude <b>")
    assert [(x["user"]["name"], x["text"], x["reported"]) for x in report["evidence"]["lines"]] == [
        (ben.user["name"], "Good luck", False),
        ("Rude <b>", "<i>Idiot</i>", True),
        (ben.user["name"], "Stop", False),
    ]
    assert "&lt;i&gt;Idiot" in mod.request("GET", f"/moderation/users/{rude.user['id']}").text


def test_a_match_is_reported_once_it_is_over_and_only_against_its_players(server, mod, ada, ben):
    table = start_match([ada, ben])
    about = {"user": ada.user["id"], "match": ada.state(table)["match"]}
    assert ben.refused("POST", "/api/reports", **about) == (404, "not_found")
    ben.do(table, "resign")
    for wrong in {"user": mod.user["id"]}, {"user": ben.user["id"]}, {"line": 1}:
        assert ben.refused("POST", "/api/reports", **about | wrong) == (400, "bad_request")
    ben.post("/api/reports", **about)
    assert reports_of(mod, ada)[0]["evidence"]["match"] == about["match"]


def test_a_shared_study_is_reported_without_learning_whose_it_is(mod, ada, ben):
    study = {"game": "tictactoe", "options": {}, "seats": 2, "seed": "0"}
    study["nodes"] = [{"kind": "note", "comment": "<i>Vile</i>"}, {"seat": 0, "move": 4}]
    saved = ada.post("/api/studies", name="Forks", study=study)["id"]
    assert ben.refused("POST", "/api/reports", study=saved) == (404, "not_found")
    ada.post(f"/api/studies/{saved}/settings", shared=True)
    for wrong in {}, {"study": saved, "user": ada.user["id"]}, {"study": saved, "line": 1}:
        assert ben.refused("POST", "/api/reports", **wrong) == (400, "bad_request")
    ben.post("/api/reports", study=f" {saved.upper()}")
    ada.delete(f"/api/studies/{saved}")
    [report] = reports_of(mod, ada)
    assert [line["text"] for line in report["evidence"]["lines"]] == ["<i>Vile</i>"]
    page = mod.request("GET", f"/moderation/users/{ada.user['id']}").text
    assert f'/studies/{saved}"><bdi>Forks' in page
    assert [each["name"] for each in ben.get("/api/me/export")["conduct"]["reports"]] == ["Forks"]


def test_closing_tells_the_reporter_once_and_the_report_goes_in_time(server, mod, ada, ben):
    mod.post("/api/me/inbox/read")
    for reporter in Client.guest(server), ben:
        reporter.post("/api/reports", user=ada.user["name"].upper())
    assert [n["path"] for n in notices(mod, "report_waiting") if not n["read"]] == ["/moderation"]
    report, other = reports_of(mod, ada)
    for upheld in True, False:
        mod.post(f"/api/moderation/reports/{report['id']}/close", upheld=upheld)
    assert [each["details"] for each in notices(ben, "report_closed")] == [{"upheld": True}]
    assert [act["kind"] for act in log_of(mod, ada)] == ["uphold"]
    assert [each["status"] for each in ben.get("/api/me/export")["conduct"]["reports"]] == [
        "upheld"
    ]
    assert ada.get("/api/me/export")["conduct"]["acts"] == []
    ben.post("/api/me/delete")
    assert reports_of(mod, ada, closed=True)[0]["reporter"] is None

    def prune(days):
        server.run(
            server.site.database.write(retention.prune, server.site.hall.wall() + days * DAY)
        )

    prune(91)
    assert (reports_of(mod, ada, closed=True), reports_of(mod, ada)) == ([], [other])
    prune(366)
    assert reports_of(mod, ada) == log_of(mod, ada) == []


def test_reporting_is_limited_and_a_repeat_is_free(server, ada, nobody, limited):
    *others, last = (Client.guest(server).user["id"] for _ in range(REPORTS.burst + 1))
    assert nobody.refused("POST", "/api/reports", user=last) == (401, "unauthorized")
    for user in others * 2:
        ada.post("/api/reports", user=user)
    assert ada.refused("POST", "/api/reports", user=last) == (429, "rate_limited")
