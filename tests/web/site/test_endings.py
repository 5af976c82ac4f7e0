"""How a match ends at its table: the countdown to a claim, the result and the score."""

import re

from playwright.sync_api import expect

from tests.support.client import Client, start_match

COUNT_CONFETTI = """() => {
  window.showers = 0;
  new MutationObserver((changes) => {
    showers += changes.filter(({ addedNodes }) => addedNodes[0]?.id === "confetti").length;
  }).observe(document.getElementById("stage"), { childList: true });
}"""


def test_a_claim_is_counted_down_while_the_player_to_move_is_away(arrive, shared_site):
    ada, bo = arrive(), Client.guest(shared_site, name="Straying Bo")
    me = Client(shared_site, ada.ask("guests"))
    table = me.post("/api/tables", game="tictactoe", seat=1, ready=True, countdown=0)["id"]
    ada.open(f"/t/{table}")
    with bo.socket() as socket:
        socket.do("watch", table=table)
        socket.do("join", table=table, ready=True)
        ada.is_told("Waiting for Straying Bo")
    ada.sees("#offers", re.compile(r"Straying Bo is away. You can claim the win in (2:00|1:5\d)."))
    with bo.socket() as socket:
        socket.do("watch", table=table)
        expect(ada.page.locator("#offers")).to_be_empty()


def test_wins_and_losses_look_the_part_and_add_up(arrive, shared_site):
    ada, screen, bo = arrive(), arrive(), Client.guest(shared_site, name="Keen Bo")
    me = Client(shared_site, ada.ask("guests", name="Keen Ada"))
    table = start_match([me, bo])
    ada.open(f"/t/{table}")
    screen.open(f"/t/{table}/screen")
    ada.page.evaluate(COUNT_CONFETTI)
    for loser, motion, verdict, showers, series in (
        (bo, "reduce", "won", 0, ""),
        (bo, "no-preference", "won", 1, "You lead 2\N{EN DASH}0"),
        (me, "no-preference", "lost", 1, "You lead 2\N{EN DASH}1"),
    ):
        ada.page.emulate_media(reduced_motion=motion)
        for player in me, bo:
            player.do(table, "ready")
        ada.sees("#headline", re.compile("Your turn|Waiting for Keen Bo"))
        loser.do(table, "resign")
        expect(ada.page.locator("#match")).to_have_attribute("data-verdict", verdict)
        expect(ada.page.locator("#series")).to_have_text(series)
        assert ada.page.evaluate("showers") == showers
    expect(ada.page.locator(".seat .points")).to_have_text(["2", "1"])
    expect(screen.page.locator("#seats a")).to_have_text(["Keen Bo", "Keen Ada"])
