"""Seeks are kept by the leader, and listed by every node."""

from functools import partial

from tests.server.api.test_boards import listed
from tests.server.api.test_lobby import LISTED, TERMS
from tests.server.api.test_standing_seeks import pairings, stand
from tests.support.client import Client
from tests.support.programs import until


def test_every_node_lists_a_seek_to_all_but_its_maker(cluster):
    ada = Client.guest(cluster.nodes[1])
    with ada.socket() as seeker:
        seeker.do("seek", **TERMS)
        for node in cluster.nodes:
            with Client(node).socket() as watcher:
                watcher.send("watch_lobby")
                watcher.next("lobby", seeks=LISTED)
            own = Client(node, {"token": ada.token, "user": ada.user})
            assert own.get("/api/tables")["seeks"] == []
    until(lambda: not any(Client(node).get("/api/tables")["seeks"] for node in cluster.nodes))


def test_a_standing_seek_is_met_and_its_board_is_seen_from_any_node(cluster):
    ada, ben = Client.guest(cluster.nodes[1]), Client.guest(cluster.nodes[-1])
    with ada.socket() as socket:
        socket.do("standing_seek", game="tarnwood", clock={"days": 21})
    table = stand(ben, 21, "tarnwood")["id"]
    assert pairings(ada) == [table]
    for node in cluster.nodes:
        until(partial(listed, Client(node), table))
        assert "board" in listed(Client(node), table)["state"]
