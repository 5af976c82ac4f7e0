"""A notice reaches a page on any node."""

from contextlib import ExitStack

from tests.support.client import Client, start_match


def test_every_node_shows_a_notice_and_that_it_has_been_read(cluster):
    ada, ben = Client.guest(cluster.nodes[0]), Client.guest(cluster.nodes[1])
    bens = [Client(node, {"token": ben.token, "user": ben.user}) for node in cluster.nodes]
    table = start_match([ada, ben], clock={"days": 1})
    with ExitStack() as stack:
        sockets = [stack.enter_context(each.socket()) for each in bens]
        for socket in sockets:
            socket.do("watch_inbox")
        ada.move(table, 0)
        for socket in sockets:
            assert socket.next("inbox", unread=1)["items"][0]["kind"] == "turn"
        ben.post("/api/me/inbox/read")
        for socket in sockets:
            socket.next("inbox", unread=0)
    assert len({each.get("/api/push")["key"] for each in bens}) == 1
