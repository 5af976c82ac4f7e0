from tests.support.client import PASSWORD, Client


def test_the_creator_runs_a_table_over_http(server, ada, ben):
    cy = Client.guest(server)
    opened = ada.post("/api/tables", game="trails", seats=3, countdown=60)
    path = f"/api/tables/{opened['id']}"
    assert opened["creator"] == opened["players"][0]["user"]["id"]
    for guest in cy, ben:
        guest.post(f"{path}/join")
    assert ada.post(f"{path}/remove", seat=1)["players"][1] is None
    assert ada.post(f"{path}/configure", seats=4, public=True)["seats"] == 4
    nowhere = cy.refused("POST", "/api/quick_join", game="trails", seats=4, or_create=False)
    assert nowhere == (404, "not_found")
    assert ben.post(f"{path}/move_seat", seat=2, to=3)["yours"] == [3]
    assert ben.refused("POST", f"{path}/start") == (403, "forbidden")
    started = ada.post(f"{path}/start")
    assert (started["status"], started["seats"]) == ("countdown", 2)


def test_a_guest_who_logs_in_is_still_the_creator(server, ada, ben):
    account = Client.registered(server)
    table = ada.post("/api/tables", game="trails", seats=3)["id"]
    ben.do(table, "join")
    ada.post("/api/logins", name=account.user["name"], password=PASSWORD)
    assert account.do(table, "configure", seats=4)["creator"] == account.user["id"]
