"""Invitations, blocks and who is online, between users on different nodes."""

from tests.support.client import Client
from tests.support.programs import until


def test_users_on_two_nodes_see_invite_and_block_each_other(cluster):
    ada, ben = (Client.guest(node) for node in cluster.nodes[:2])
    assert not ada.post("/api/me/follows", user=ben.user["name"])["online"]
    with ada.socket(), ben.socket():
        assert ada.get("/api/me/follows")[0]["online"]
        until(lambda: ben.get("/api/online")["count"] == ada.get("/api/online")["count"] >= 2)
    theirs = ben.post("/api/tables", game="tictactoe")["id"]
    own = ada.post("/api/tables", game="tictactoe")["id"]
    Client(cluster.nodes[1], {"token": ada.token, "user": ada.user}).do(
        own, "invite", users=[ben.user["name"]]
    )
    assert [each["id"] for each in ben.get("/api/me")["invitations"]] == [own]
    ada.post("/api/me/blocks", user=ben.user["id"])
    assert ada.refused("POST", f"/api/tables/{theirs}/join") == (403, "forbidden")
    with ben.socket() as socket:
        assert socket.ask("join", table=own)["code"] == "forbidden"
    assert ben.get("/api/me")["invitations"] == []
