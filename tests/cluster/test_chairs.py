"""A match that players come to and go from, in a cluster."""

from tests.cluster.test_cluster import at, away_match, insist
from tests.support.client import Client
from tests.support.programs import until


def test_a_timer_outlives_its_node_and_a_newcomer_sits_down_at_another(cluster):
    home, _, far = cluster.nodes
    table, ada, ben = away_match(cluster, "kettle", public=True)
    cy = at(far, Client.guest(home))
    with ada, ben, cy.socket() as newcomer:
        secret = ben.last("state")["view"]["cup"]
        ben.do("leave", table=table)
        ada.do("move", table=table, turn=0, move=5)
        home.kill()
        until(lambda: cluster.owner_of(table) not in (home, None))
        insist(newcomer, "watch", table=table, after=0)
        assert table in [item["id"] for item in cy.get("/api/tables")["items"]]
        insist(newcomer, "join", table=table, seat=1)
        state = newcomer.last("state")
        while not state["view"]["boiled"]:
            state = newcomer.next("state")
        assert (state["seat"], state["view"]["boiled"]) == (1, 1)
        assert str(secret) not in str(newcomer.heard)
        newcomer.do("move", table=table, turn=state["turn"], move=0)
    record = cy.get(f"/api/matches/{state['match']}")
    assert [entry["kind"] for entry in record["log"]].count("timer") == 1
    assert [(s["seat"], s["vacated"]) for s in record["stays"]] == [(0, None), (1, 3), (1, None)]
    for user in (stay["user"]["id"] for stay in record["stays"]):
        assert cy.get(f"/api/users/{user}/matches")["items"][0]["id"] == record["id"]
    replay = cy.get(f"/api/matches/{record['id']}/replay", seat=1)
    assert str(secret) not in str(replay)
    assert str(state["view"]["cup"]) in str(replay)


def test_a_creator_arranges_and_starts_a_table_from_another_node(cluster):
    home, away, far = cluster.nodes
    opener = Client.guest(home)
    table = opener.post("/api/tables", game="risk", seats=6, countdown=0)["id"]
    assert cluster.owner_of(table) is home
    ada, ben, cy = at(away, opener), at(far, Client.guest(home)), at(far, Client.guest(home))
    with ben.socket() as socket:
        socket.do("watch", table=table)
        socket.do("join", table=table, ready=True)
        cy.do(table, "join")
        assert socket.ask("remove", table=table, seat=2)["code"] == "forbidden"
        ada.do(table, "remove", seat=2)
        assert cy.refused("POST", f"/api/tables/{table}/join") == (403, "forbidden")
        ada.do(table, "move_seat", seat=0, to=4)
        ada.do(table, "configure", clock={"per_turn": 90})
        assert socket.ask("ready", table=table, terms=0)["code"] == "stale_turn"
        ada.do(table, "add_bot")
        ada.do(table, "start")
    room = ben.get(f"/api/tables/{table}")
    assert (room["status"], room["seats"], room["yours"]) == ("playing", 3, [0])
    assert room["clock"]["per_turn"] == 90
