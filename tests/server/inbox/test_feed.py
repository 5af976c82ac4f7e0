"""The inbox, as a program meets it."""

from concurrent.futures import ThreadPoolExecutor

from tests.support.client import PASSWORD, Client, start_match
from turnhall import client

INBOX = "/api/me/inbox"


def invite(host, guest):
    return host.post("/api/tables", game="tictactoe", invite=[guest.user["id"]])["id"]


def test_an_invitation_and_a_result(ada, ben):
    table = invite(ada, ben)
    [invited] = ben.get(INBOX)["items"]
    assert invited == {
        "id": invited["id"],
        "kind": "invited",
        "at": invited["at"],
        "read": False,
        "text": f"{ada.user['name']} invites you to play Tic-tac-toe.",
        "path": f"/t/{table}",
        "prompt": True,
        "sender": ada.user,
        "table": table,
        "game": "tictactoe",
    }
    ben.do(table, "decline")
    played = start_match([ada, ben])
    ada.move(played, 0), ben.move(played, 1), ada.do(played, "resign")
    page = ben.get(INBOX)
    finished, invited = page["items"]
    assert (finished["match"], finished["read"]) == (ben.state(played)["match"], False)
    assert finished["text"] == f"You won against {ada.user['name']} in Tic-tac-toe."
    assert (page["unread"], invited["read"], invited["stale"]) == (1, True, True)


def test_pages_and_marking_as_read(ada, ben, nobody):
    tables = [invite(ada, ben) for _ in range(4)]
    first = ben.get(INBOX, limit=3)
    rest = ben.get(INBOX, cursor=first["next"])
    assert [notice["table"] for notice in first["items"] + rest["items"]] == tables[::-1]
    assert (rest["next"], rest["unread"]) == (None, 4)

    def read_after(who, **which):
        who.post(f"{INBOX}/read", **which)
        return [notice["read"] for notice in ben.get(INBOX)["items"]]

    newest, _, third = (notice["id"] for notice in first["items"])
    ben.do(invite(ada, ben), "decline")
    assert read_after(ada, ids=[newest])[1:] == read_after(ben, ids=[])[1:] == [False] * 4
    assert read_after(ben, ids=[newest])[1:] == [True, False, False, False]
    assert read_after(ben, up_to=third)[1:] == [True, False, True, True]
    assert all(read_after(ben))
    assert nobody.refused("GET", INBOX) == (401, "unauthorized")
    assert ben.refused("GET", f"{INBOX}?cursor=soon") == (400, "bad_request")
    assert ben.refused("POST", f"{INBOX}/read", up_to=2**70) == (400, "bad_request")


def test_a_socket_and_a_long_poll_hear_of_each_change(ada, ben, driver):
    with ben.socket() as socket, ThreadPoolExecutor() as pool:
        socket.do("watch_inbox")
        empty = socket.last("inbox")
        assert (empty["items"], empty["unread"]) == ([], 0)
        poll = pool.submit(ben.get, INBOX, after=empty["tag"], wait=50)
        invite(ada, ben)
        assert socket.next("inbox", unread=1) == poll.result()
        ben.post(f"{INBOX}/read")
        socket.next("inbox", unread=0)


def test_a_socket_follows_only_its_present_users_inbox(ada, ben, nobody):
    with nobody.socket() as socket, ada.socket() as witness:
        assert socket.ask("watch_inbox")["code"] == "unauthorized"
        socket.do("hello", token=ada.token), socket.do("watch_inbox")
        socket.do("hello", token=ben.token)
        witness.do("watch_inbox")
        invite(ben, ada)
        witness.next("inbox", unread=1)
        table = invite(ada, ben)
        assert socket.next("inbox", unread=1)["items"][0]["table"] == table
        socket.do("unwatch_inbox")
        invite(ada, ben), invite(ben, ada)
        witness.next("inbox", unread=2)
        socket.do("ping")
        assert socket.last("inbox")["unread"] == 1


def test_notices_are_exported_inherited_and_deleted(server, ada, ben):
    account = Client.registered(server)
    invite(ada, ben), invite(ben, ada)
    ada.post("/api/logins", name=account.user["name"], password=PASSWORD)
    [inherited] = account.get("/api/me/export")["notices"]
    assert (inherited["kind"], inherited["sender"]) == ("invited", ben.user)
    assert ben.get(INBOX)["items"][0]["sender"]["id"] == account.user["id"]
    account.post("/api/me/delete", password=PASSWORD)
    assert [notice.get("sender") for notice in ben.get(INBOX)["items"]] == [None]


def test_the_python_client_yields_each_unread_notice_once(server, ada, ben):
    tables = [invite(Client.guest(server), ben) for _ in range(22)]
    with client.Client(server.url, ben.token) as program:
        notices = program.notices()
        assert [next(notices).table for _ in tables] == tables
        program.mark_read([program.inbox().items[0].id])
        table = invite(ada, ben)
        assert next(notices).table == table
        assert program.inbox().unread == len(tables)
