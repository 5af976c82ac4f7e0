"""Village on a real server."""

import json
from contextlib import ExitStack

from playwright.sync_api import expect
from websockets.sync.client import connect

from tests.support.client import PATIENCE, Client
from turnhall.server.http.identity import COOKIE


def test_every_phone_looks_the_same_and_a_desk_keeps_the_players_in_sight(arrive, shared_site):
    screen, players = arrive(), [Client.guest(shared_site) for _ in range(12)]
    screen.ask("guests")
    settings = {"game": "village", "options": {"night_seconds": 300}, "countdown": 0}
    table = screen.ask("tables", seats=12, seat=None, **settings)["id"]
    screen.open(f"/t/{table}/screen")
    screen.is_told("5 more needed to start")
    address = f"ws://127.0.0.1:{shared_site.port}/ws"
    with ExitStack() as sockets:
        for player in players:
            player.do(table, "join")
            opening = connect(address, additional_headers=player.headers, max_queue=None)
            socket = sockets.enter_context(opening)
            socket.send(json.dumps({"type": "watch", "table": table}))
            socket.recv(PATIENCE)
        players[0].do(table, "start")
    roles = [player.state(table)["view"]["roles"][seat] for seat, player in enumerate(players)]
    wolves = [player for player, role in zip(players, roles, strict=True) if role == "wolf"]
    villager = players[roles.index("villager")]
    for number in range(12):
        wolves[number % 3].do(table, "chat", text=f"plan {number}", channel="wolves")

    phone, chats = screen, []
    phone.page.set_viewport_size({"width": 360, "height": 640})
    for player in villager, wolves[0]:
        phone.page.context.clear_cookies()
        phone.page.context.add_cookies([{"name": COOKIE, "value": player.token, "url": phone.site}])
        phone.open(f"/t/{table}")
        expect(phone.button("Private channels")).to_be_visible()
        chats.append(phone.page.locator("#chat").inner_html())
    assert chats[0] == chats[1]

    phone.page.set_viewport_size({"width": 1280, "height": 700})
    phone.open(f"/t/{table}")
    phone.press("Wolves")
    phone.sees("#chat-lines", "plan 11")
    for part in "#chat-form", "#seats":
        expect(phone.page.locator(part)).to_be_in_viewport(ratio=0.99)
