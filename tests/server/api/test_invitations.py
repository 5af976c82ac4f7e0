import asyncio

import httpx

from tests.support.client import PASSWORD, Client
from turnhall.protocol.limits import INVITATIONS_TO_ONE
from turnhall.server import create_app


def invitations(client):
    return [(each["id"], each["inviter"]) for each in client.get("/api/me")["invitations"]]


def test_a_seat_is_kept_for_whoever_is_invited(server, ada, ben):
    typed = f" {ben.user['name'].upper()} "
    table = ada.post("/api/tables", game="tictactoe", invite=[typed], public=True)
    assert table["invited"] == [{"user": ben.user, "seat": 1, "declined": False}]
    assert invitations(ben) == [(table["id"], ada.user)]
    assert ben.get("/api/me")["tables"] == []
    assert table["id"] not in [each["id"] for each in ben.get("/api/tables")["items"]]
    path, cy = f"/api/tables/{table['id']}", Client.guest(server)
    assert cy.refused("POST", f"{path}/join") == (409, "table_full")
    assert cy.refused("POST", f"{path}/join", seat=1) == (409, "table_full")
    assert cy.refused("POST", f"{path}/decline") == (403, "forbidden")
    assert cy.refused("POST", f"{path}/uninvite", user=ben.user["id"]) == (403, "forbidden")
    assert ada.refused("POST", f"{path}/add_bot") == (409, "table_full")
    joined = ben.post(f"{path}/join")
    assert (joined["yours"], joined["invited"], invitations(ben)) == ([1], [], [])


def test_declining_or_withdrawing_frees_the_seat(server, ada, ben):
    cy = Client.guest(server)
    table = ada.post("/api/tables", game="tictactoe", invite=[ben.user["id"]])["id"]
    for _ in range(2):
        declined = ben.do(table, "decline")["invited"]
        assert declined == [{"user": ben.user, "seat": None, "declined": True}]
    with ada.socket() as socket:
        socket.do("invite", table=table, users=[cy.user["name"]])
        assert invitations(cy) == [(table, ada.user)]
        socket.do("uninvite", table=table, user=cy.user["name"].lower())
    assert invitations(cy) == invitations(ben) == []
    assert Client.guest(server).do(table, "join")["yours"] == [1]


def test_an_invitation_that_cannot_be_kept_is_refused(server, ada, ben):
    def refused(host, *invite, **more):
        return host.refused("POST", "/api/tables", game="tictactoe", invite=invite, **more)[1]

    host = Client.registered(server)
    assert refused(ada, "Nobody at all") == "not_found"
    assert refused(ada, ada.user["id"]) == "bad_request"
    assert refused(ada, ben.user["id"], host.user["id"]) == "bad_request"
    assert refused(ada, ben.user["id"], bots=["easy"]) == "bad_request"
    assert refused(host, ben.user["id"], rated=True) == "forbidden"
    assert ada.get("/api/me")["tables"] == invitations(ben) == []


def test_an_invitation_follows_its_users_accounts(server, ada, ben):
    account = Client.registered(server)
    table = ada.post("/api/tables", game="tictactoe", invite=[ben.user["id"]])["id"]
    ben.post("/api/logins", name=account.user["name"], password=PASSWORD)
    assert invitations(account) == [(table, ada.user)]
    assert [each["id"] for each in account.get("/api/me/export")["invitations"]] == [table]
    account.post("/api/me/delete", password=PASSWORD)
    assert ada.get(f"/api/tables/{table}")["invited"] == []


def test_one_player_cannot_be_pestered_but_accepted_invitations_are_free(tmp_path):
    async def script():
        app = create_app(db=tmp_path / "site.db")
        http = httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://site/api")

        async def ask(who, path, **body):
            headers = {"authorization": f"Bearer {who['token']}"} if who else {}
            return (await http.post(path, json=body, headers=headers)).json()

        def invite(user, game="tictactoe"):
            return ask(ada, "/tables", game=game, invite=[user["user"]["id"]])

        async with app.running(), http:
            ada, ben, cy = [await ask(None, "/guests") for _ in range(3)]
            assert (await invite(ben, "no such game"))["code"] == "not_found"
            tables = [(await invite(ben))["id"] for _ in range(INVITATIONS_TO_ONE.burst)]
            await ask(ben, f"/tables/{tables[0]}/decline")
            assert (await invite(ben))["code"] == "rate_limited"
            assert (await invite(cy))["type"] == "table"
            await ask(ben, f"/tables/{tables[1]}/join")
            assert (await invite(ben))["type"] == "table"

    asyncio.run(script())
