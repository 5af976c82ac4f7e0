"""Pages on bad networks."""

import time

import pytest
from playwright.sync_api import expect

from tests.web.site.person import take_turns
from tests.web.site.scenes import seat_two


def ask_until(person, holds):
    """Follow `me` until this holds of it."""
    deadline, me = time.monotonic() + 30, person.get("me")
    while not holds(me):
        assert time.monotonic() < deadline
        me = person.get(f"me?after={me['tag']}&wait=5")
    return me


@pytest.mark.parametrize("sockets", ["refuse", "hang"])
def test_a_page_polls_where_sockets_do_not_work(arrive, proxy, sockets):
    proxy.sockets = sockets
    ada, bo = arrive(proxy.url), arrive()
    seat_two(ada, bo, game="tictactoe")
    ada.is_linked_by("polling")
    take_turns(ada, bo, [0, 3, 1, 4, 2])
    ada.is_told("You win!")
    ada.sees_moves(5)
    ada.press("Rematch")
    bo.press("Accept rematch")
    ada.sees("#headline", "Waiting for")
    ada.sees_moves(0)

    proxy.sockets = "pass"
    proxy.cut()
    ada.is_linked_by("socket")
    bo.play(4)
    ada.is_told("Your turn")


def test_seeking_works_by_polling(arrive, proxy):
    proxy.sockets = "refuse"
    ada, bo = arrive(proxy.url), arrive()
    for person in ada, bo:
        person.open()
        person.choose("Tic-tac-toe", "Opponent", "10+5")
        person.press("Find an opponent")
        if person is ada:
            ada.sees("#seek-news", "Only you")
    ada.sees("#settings", "10+5 · Casual")


def test_a_seek_by_polling_ends_with_its_page_or_when_cancelled_offline(arrive, proxy):
    proxy.sockets = "refuse"
    ada = arrive(proxy.url)
    ada.open("/?seek=fifteen")

    def seek():
        ada.press("Find an opponent")
        ada.sees("#seek-news", "searching")

    seek()
    proxy.is_shut = True
    proxy.cut()
    ada.is_linked_by("offline")
    ada.press("Cancel")
    proxy.is_shut = False
    ada.is_linked_by("polling")
    ask_until(ada, lambda me: not me["seek"])

    seek()
    ada.open("/login")
    ask_until(ada, lambda me: not me["seek"])


def test_a_seek_is_made_again_after_a_reconnect(arrive, proxy):
    ada = arrive(proxy.url)
    ada.open()
    ada.choose("Hex", "Opponent", "30+20")
    ada.press("Find an opponent")
    ada.sees("#seek-news", "Only you")
    with ada.page.expect_websocket() as again:
        proxy.cut()
    again.value.wait_for_event("framereceived", lambda frame: '"seeking"' in frame)
    assert ada.get("me")["status"] == "seeking"
    with again.value.expect_event("framereceived", lambda frame: '"ok"' in frame):
        ada.press("Cancel")
    expect(ada.button("Find an opponent")).to_be_focused()


def test_a_match_found_in_a_drop_is_joined_though_a_request_fails(arrive, proxy, shared_site):
    proxy.sockets = "refuse"
    ada, bo = arrive(proxy.url), arrive()
    ada.open("/?seek=connect4")
    ada.choose("30+20")
    ada.press("Find an opponent")
    ada.sees("#seek-news", "Only you")
    proxy.is_shut = True
    proxy.cut()
    ada.page.route("**/api/me", lambda route: route.abort(), times=1)
    bo.ask("guests")
    bo.ask("seeks", game="connect4", clock={"initial": 1800, "increment": 20})
    # Only someone who has lately been heard from is paired.
    ada.site = shared_site.url
    me = ask_until(ada, lambda me: me["found"])
    proxy.is_shut = False
    expect(ada.page).to_have_url(f"{proxy.url}/t/{me['found']}")


def test_silence_is_noticed_and_the_page_catches_up(arrive, proxy):
    ada, bo = arrive(proxy.url, fake_clock=True), arrive()
    seat_two(ada, bo, game="tictactoe", clock={"initial": 600, "increment": 0})
    take_turns(ada, bo, [0, 3, 1])
    ada.sees_moves(3)

    proxy.drop()
    bo.play(4)
    bo.sees_moves(4)
    ada.page.clock.run_for(10_500)
    ada.sees("#offline", "Offline")
    ada.sees_moves(3)

    proxy.restore()
    ada.page.clock.run_for(30_000)
    ada.is_told("Your turn")
    expect(ada.page.locator("#offline")).to_be_empty()
    ada.sees_moves(4)
    # The page had run Bo's clock on for 40 seconds that the server never charged.
    expect(ada.page.locator("#clock-1")).to_have_text(bo.page.locator("#clock-1").inner_text())
    assert ada.loads == 1


def test_a_move_that_has_not_got_through_says_so(arrive, proxy):
    ada, bo = arrive(proxy.url), arrive()
    seat_two(ada, bo, game="tictactoe")
    ada.cell(4).wait_for()
    proxy.drop("up")
    ada.play(4)
    ada.is_told("Sending your move…")
    proxy.restore()
    proxy.cut()
    ada.sees("#headline", "Waiting for")


@pytest.mark.parametrize("lost", ["up", "down"])
def test_moves_sent_ahead_are_each_played_once_when_either_way_is_lost(arrive, proxy, lost):
    ada = arrive(proxy.url)
    ada.ask("guests")
    table = ada.ask("tables", game="fifteen", seats=1, ready=True, countdown=0)["id"]
    ada.open("/live")
    ada.page.evaluate(
        """async (table) => {
          const { Client } = await import("/static/client/client.js");
          await new Promise((state) => {
            window.watch = new Client(location.origin).watch(table, { state });
          });
        }""",
        table,
    )
    proxy.drop(lost)
    # A tile beside the gap can slide back and forth for ever.
    ada.page.evaluate(
        "() => { window.sent = [...Array(5)].map(() => watch.play(watch.state.moves[0])) }"
    )
    if lost == "down":
        direct = arrive()
        state = direct.get(f"tables/{table}/state")
        while state["ply"] < 5:
            state = direct.get(f"tables/{table}/state?after={state['version']}&wait=5")
    proxy.restore()
    proxy.cut()
    assert ada.page.evaluate("Promise.all(sent)") == [True] * 5
    assert ada.page.evaluate("watch.state.ply") == 5
    assert ada.page.evaluate("Promise.all([watch.play(99), watch.play(99)])") == [False, False]
    assert ada.page.evaluate("watch.play(watch.state.moves[0])") is True


def test_the_site_works_under_a_path_prefix(prefixed_server, arrive):
    site = prefixed_server.url
    assert site.endswith("/games")
    ada = arrive(site)
    asked = []
    ada.on("request", lambda request: asked.append(request.url))
    ada.on("websocket", lambda socket: asked.append(socket.url.replace("ws", "http", 1)))
    ada.open()
    ada.choose("Tic-tac-toe", "Friend")
    ada.press("Invite a friend")
    ada.is_told("Waiting for 1 player")
    assert ada.page.get_by_label("Send this link").input_value() == ada.page.url
    ada.press("Add a bot")
    ada.sees("#seats", "Medium bot")
    links = ada.page.eval_on_selector_all("a[href]", "links => links.map(link => link.href)")
    for name in "Ranks", "Watch", "Log in":
        ada.follow(name)
        links += ada.page.eval_on_selector_all("a[href]", "links => links.map(link => link.href)")
    assert f"{site}/ws" in asked
    assert [url for url in asked + links if not url.startswith(site + "/")] == []
