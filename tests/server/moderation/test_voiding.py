"""Voiding a cheat's results."""

from concurrent.futures import ThreadPoolExecutor

from tests.server.moderation.staff import appoint, beat, begin_rated, log_of, notices, on
from tests.support.client import PASSWORD, Client
from turnhall.hall.table.writes import Seated
from turnhall.store.moderation.voiding import refunds_for


def rating(client):
    return client.get(f"/api/users/{client.user['id']}")["ratings"]["tictactoe"]


def change(client, match):
    players = client.get(f"/api/matches/{match}")["players"]
    return next(p["rating_change"] for p in players if p["user"]["id"] == client.user["id"])


def void(mod, cheat):
    return mod.post(on(cheat, "void"), reason="Engine")["matches"]


def test_points_go_back_once_and_every_page_shows_it(server, mod):
    cheat, victim, winner = (Client.registered(server) for _ in range(3))
    stolen, fair, _ = beat(cheat, victim), beat(victim, winner), beat(winner, cheat)
    before = [rating(client)["rating"] for client in (cheat, victim, winner)]
    record = victim.get(f"/api/matches/{stolen}")
    assert [void(mod, cheat), void(mod, cheat)] == [1, 0]
    lost = -change(victim, stolen)
    assert lost > 0
    after = [before[0] - change(cheat, stolen), before[1] + lost, before[2]]
    assert [rating(client)["rating"] for client in (cheat, victim, winner)] == after
    user = f"/api/users/{victim.user['id']}"
    assert [(p["match"], p["rating"]) for p in victim.get(f"{user}/ratings/tictactoe")] == [
        (fair, after[1])
    ]
    assert [m.get("voided") for m in victim.get(f"{user}/matches")["items"]] == [None, True]
    with victim.socket() as socket:
        for export in socket.do("export")["result"], victim.get("/api/me/export"):
            assert [m.get("voided") for m in export["matches"]] == [None, True]
    assert victim.get(f"{user}/stats")["totals"]["tictactoe"]["lost"] == 0
    rows = victim.get("/api/leaderboards/tictactoe")["items"]
    assert [(r["rating"], r["matches"]) for r in rows if r["user"] == victim.user] == [
        (after[1], 1)
    ]
    assert ">Void<" in victim.request("GET", f"/u/{victim.user['id']}").text
    replays = [winner.request("GET", f"/m/{match}").text for match in (stolen, fair)]
    assert ["has voided this result" in page for page in replays] == [True, False]
    assert [each["details"] for each in notices(victim, "refunded")] == [{"points": lost}]
    assert len(notices(cheat, "voided")) == len(log_of(mod, cheat)) == 1
    assert victim.get(f"/api/matches/{stolen}") == record


def test_two_moderators_and_a_match_that_ends_meanwhile(server, mod):
    cheat, victim = Client.registered(server), Client.registered(server)
    for _ in range(3):
        beat(cheat, victim)
    table = begin_rated(cheat, victim)
    with ThreadPoolExecutor() as threads:
        voids = [threads.submit(void, mod, cheat) for _ in range(2)]
        victim.do(table, "resign")
    assert sum(each.result() for each in voids) + void(mod, cheat) == 4
    assert rating(cheat)["rating"] == rating(victim)["rating"] == 1000


def test_a_deleted_cheat_is_voided_but_not_by_their_victim(server, mod):
    cheat, victim = Client.registered(server), appoint(server, Client.registered(server))
    beat(cheat, victim)
    cheat.post("/api/me/delete", password=PASSWORD)
    assert [void(victim, cheat), void(mod, cheat)] == [0, 1]
    assert rating(victim)["rating"] == 1000


def test_with_several_seats_only_those_whom_the_cheat_beat_are_repaid():
    changes = {"first": 20, "unlucky": -1, "cheat": 5, "last": -24}
    players = [Seated(user, rating=1000, rating_change=n) for user, n in changes.items()]
    assert refunds_for("cheat", players, [1, 2, 3, 4]) == {"cheat": -5, "last": 24}
    assert refunds_for("last", players, [1, 2, 3, 4]) == {}
