from tests.support.client import PASSWORD, Client, start_match
from tests.support.programs import until
from turnhall.client import Client as PythonClient

FORBIDDEN = 403, "forbidden"


def users(people):
    return [person["user"] for person in people]


def block(client, other):
    assert client.post("/api/me/blocks", user=other.user["name"])["blocked"]


def beat(winner, loser, **settings):
    table = start_match([winner, loser], **settings)
    winner.move(table, 0)
    loser.move(table, 1)
    loser.do(table, "resign")
    return table


def test_players_are_found_by_the_start_of_their_names(server, nobody):
    guest = Client.guest(server, name="Zed%a")
    longer, exact = (Client.registered(server, name) for name in ("Zed%z", "Zed%"))
    Client.guest(server, name="Zedd")
    Client.guest(server, name="Zed% gone").delete("/api/logins")
    assert users(nobody.get("/api/users", name=" zED% ")) == [exact.user, longer.user, guest.user]
    assert nobody.get("/api/users", name=" ") == []


def test_following_shows_who_is_online_and_at_which_public_table(server, ada, ben):
    cy = Client.guest(server)
    for _ in range(2):
        assert ada.post("/api/me/follows", user=ben.user["id"])["followed"]
    with ben.socket() as socket:
        for public in False, True:
            table = start_match([ben, cy], public=public)
            socket.do("watch", table=table)
            (person,) = ada.get("/api/me/follows")
            assert (person["online"], person["playing"]) == (True, table if public else None)
        until(lambda: ada.get("/api/online")["count"] >= 3)
    assert not ada.delete(f"/api/me/follows/{ben.user['id']}")["followed"]
    assert ada.get("/api/me/follows") == []
    assert ada.refused("POST", "/api/me/follows", user=ada.user["id"]) == (400, "bad_request")


def test_a_block_holds_both_ways_until_it_is_lifted(server, ada, ben):
    ben.post("/api/me/follows", user=ada.user["id"])
    inviting = ben.post("/api/tables", game="tictactoe", invite=[ada.user["id"]])["id"]
    block(ada, ben)
    assert ben.get("/api/me/follows") == ada.get("/api/me")["invitations"] == []
    assert not ben.get(f"/api/users/{ada.user['id']}/stats")["person"]["online"]
    for one, other in (ada, ben), (ben, ada):
        name, table = other.user["name"], other.post("/api/tables", game="tictactoe")["id"]
        assert one.refused("POST", "/api/me/follows", user=name) == FORBIDDEN
        assert one.refused("POST", "/api/tables", game="tictactoe", invite=[name]) == FORBIDDEN
        assert one.refused("POST", f"/api/tables/{table}/join") == FORBIDDEN
        with one.socket() as socket:
            assert socket.ask("join", table=table)["code"] == "forbidden"
    opened = [each.post("/api/quick_join", game="trails", seats=4) for each in (ada, ben)]
    assert opened[0]["id"] != opened[1]["id"]
    for client, table in zip((ada, ben), opened, strict=True):
        client.do(table["id"], "leave")
    assert users(ada.get("/api/me/blocks")) == [ben.user]
    assert ben.get("/api/me/blocks") == []
    ben.delete(f"/api/me/blocks/{ada.user['id']}")
    assert ada.refused("POST", f"/api/tables/{inviting}/join") == FORBIDDEN
    ada.delete(f"/api/me/blocks/{ben.user['id']}")
    assert ada.do(inviting, "join")["yours"] == [1]


def test_a_block_hides_open_tables_and_seeks_from_both(server, ada, ben, nobody):
    def shown(lobby):
        tables = [table["id"] for table in lobby["items"] if table["id"] in (hers, his)]
        return tables, any(seek["clock"] == clock for seek in lobby["seeks"])

    def is_sent(socket, *expected):
        while shown(socket.next("lobby")) != expected:
            pass

    clock = {"initial": 777, "increment": 7}
    hers, his = (each.post("/api/tables", game="hex", public=True)["id"] for each in (ada, ben))
    with ada.socket() as watching, ben.socket() as seeking:
        watching.send("watch_lobby")
        seeking.do("seek", game="hex", clock=clock)
        is_sent(watching, [his, hers], True)
        block(ada, ben)
        is_sent(watching, [hers], False)
        lobbies = [shown(each.get("/api/tables")) for each in (ada, ben, nobody)]
        assert lobbies == [([hers], False), ([his], False), ([his, hers], True)]
        ada.delete(f"/api/me/blocks/{ben.user['id']}")
        is_sent(watching, [his, hers], True)
    ada.do(hers, "leave")
    ben.do(his, "leave")


def test_a_block_hides_chat_and_refuses_a_rematch_but_the_match_counts(server, ada, ben):
    def chat(client):
        return [line["text"] for line in client.get(f"/api/tables/{table}")["chat"]]

    table = start_match([ada, ben])
    ada.move(table, 0)
    ben.move(table, 1)
    ben.do(table, "chat", text="before")
    with ada.socket() as socket:
        socket.do("watch", table=table)
        block(ada, ben)
        socket.next("table", chat=[])
        ben.do(table, "chat", text="after")
        socket.do("chat", table=table, text="own")
        assert [each["text"] for each in socket.heard if each["type"] == "chat"] == ["own"]
    assert (chat(ada), chat(ben)) == (["own"], ["before", "after", "own"])
    ada.do(table, "resign")
    assert ada.state(table)["outcome"]["places"] == [2, 1]
    for client in ada, ben:
        assert client.refused("POST", f"/api/tables/{table}/ready") == FORBIDDEN


def test_a_spectator_does_not_hear_one_they_have_blocked(server, ada, ben, nobody):
    table = start_match([Client.guest(server), Client.guest(server)])
    block(ada, ben)
    with nobody.socket() as other, ada.socket() as socket:
        for each in other, socket:
            each.do("watch", table=table)
        ben.do(table, "chat", text="rude")
        ada.do(table, "chat", text="own")
        assert [each.next("chat")["text"] for each in (other, socket)] == ["rude", "own"]


def test_a_block_parts_two_who_are_waiting_together(server, ada, ben):
    own, theirs = (each.post("/api/tables", game="tictactoe")["id"] for each in (ada, ben))
    ben.do(own, "join")
    ada.do(theirs, "join")
    block(ada, ben)
    for client, table in (ada, own), (ben, theirs):
        assert [each["id"] for each in client.get("/api/me")["tables"]] == [table]


def test_ties_go_with_a_guest_who_logs_in_and_end_with_the_account(server, ada, ben):
    account, cy = Client.registered(server), Client.guest(server)
    block(ada, ben)
    ben.post("/api/me/follows", user=cy.user["id"])
    block(ben, account)
    ben.post("/api/logins", name=account.user["name"], password=PASSWORD)
    assert ada.get("/api/me/export")["blocks"] == [account.user]
    exported = account.get("/api/me/export")
    assert (exported["follows"], exported["blocks"]) == ([cy.user], [])
    table = ada.post("/api/tables", game="tictactoe")["id"]
    assert account.refused("POST", f"/api/tables/{table}/join") == FORBIDDEN
    account.post("/api/me/delete", password=PASSWORD)
    assert ada.get("/api/me/blocks") == []


def test_totals_and_the_score_keep_private_matches_private(server, nobody):
    def totals(played, won, lost):
        return {"played": played, "won": won, "drawn": 0, "lost": lost}

    ada, ben, cy = (Client.registered(server) for _ in range(3))
    beat(ada, ben, rated=True)
    beat(ben, ada)
    beat(ada, cy)
    ada.do(start_match([ada, ben], public=True), "abort")
    path = f"/api/users/{ada.user['id']}/stats"
    for viewer, total, score in (
        (ada, totals(3, 2, 1), None),
        (ben, totals(2, 1, 1), totals(2, 1, 1)),
        (cy, totals(2, 2, 0), totals(1, 0, 1)),
        (nobody, totals(1, 1, 0), None),
    ):
        stats = viewer.get(path)
        assert (stats["totals"], stats["score"]) == ({"tictactoe": total}, score)
    board = nobody.get("/api/leaderboards/tictactoe", limit=100)["items"]
    assert board[stats["ranks"]["tictactoe"] - 1]["user"] == ada.user


def test_the_python_client_has_these_requests(server, ben):
    name, token = ben.user["name"], ben.token
    with PythonClient(server.url) as ada, PythonClient(server.url, token) as other:
        me = ada.guest()
        assert ada.find_users(name) == [ada.follow(name, False)]
        assert [ada.follow(name)] == ada.follows()
        table = ada.create("tictactoe", invite=[name])
        assert [each.inviter for each in other.me().invitations] == [me]
        assert not table.room.has_room
        other.decline(table.id)
        table.invite(name)
        table.uninvite(name)
        assert other.me().invitations == []
        assert [ada.block(name)] == ada.blocks()
        assert ada.stats(name).score.played == 0
        until(lambda: ada.online().count)
