"""A moderator on one node, and those whom they deal with on another."""

from tests.server.moderation.staff import beat, on, reports_of
from tests.support.client import Client, start_match


def test_acts_take_effect_on_every_node_at_once(cluster, turnhall):
    here, there = cluster.nodes[:2]
    mod, ada, ben = Client.registered(here), Client.registered(there), Client.registered(here)
    assert turnhall("users", "promote", mod.user["id"], "--db", cluster.postgres.url())[0] == 0
    beat(ada, ben)
    table = start_match([ada, ben])
    with ada.socket() as socket:
        socket.do("watch_announcement")
        socket.do("chat", table=table, text="Idiot")
        ben.post("/api/reports", user=ada.user["id"], table=table, line=1)
        [report] = reports_of(mod, ada)
        mod.post(on(ada, "silence"), seconds=60, reason="Insults")
        assert "Insults" in socket.ask("chat", table=table, text="Idiot")["message"]
        mod.post("/api/moderation/announcement", text="Be kind")
        assert socket.next("announcement")["announcement"]["text"] == "Be kind"
    mod.delete("/api/moderation/announcement")
    mod.post(f"/api/moderation/tables/{table}/end", reason="Insults")
    assert mod.post(on(ada, "void"), reason="Engine") == {"matches": 1}
    mod.post(on(ada, "rename"), reason="Rude")
    mod.post(on(ada, "ban"), seconds=600, reason="Engine")
    assert ada.refused("GET", "/api/me") == (403, "forbidden")
    mod.post(f"/api/moderation/reports/{report['id']}/close", upheld=True)
    first = mod.get("/api/moderation/log", user=ada.user["id"], limit=2)
    rest = mod.get("/api/moderation/log", user=ada.user["id"], cursor=first["next"])
    assert [act["kind"] for act in rest["items"]] == ["rename", "void", "silence"]
    assert mod.request("GET", "/moderation/users").is_success
