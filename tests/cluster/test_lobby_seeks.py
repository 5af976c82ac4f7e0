"""Seeks are kept by the leader, and listed by every node."""

from tests.server.api.test_lobby import LISTED, TERMS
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
