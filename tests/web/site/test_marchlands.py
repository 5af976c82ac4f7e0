"""What the Marchlands board asks of a real table: its past, and an undo."""

from playwright.sync_api import expect

from tests.web.site.scenes import at_one_screen, play_out
from turnhall.games.risk import Risk


def take_a_territory(person, table):
    """Play turns, with every army on the attack, until one wins land from the other player."""

    def play(move):
        return play_out(person, table, [move])

    state = play_out(person, table, [])
    while True:
        view, seat = state["view"], state["seat"]
        moves, kind = state["moves"], view["phase"]["type"]
        attacks = [m for m in moves if kind == "attacking" and m != "done"]
        attacks = [m for m in attacks if view["owners"][m["target"]] == 1 - seat]
        if kind == "occupying":
            play_out(person, table, [moves[0], "done", "done"])
            return Risk.world.territories[view["phase"]["target"]].name
        if attacks:
            armies = view["armies"]
            state = play(max(attacks, key=lambda m: armies[m["source"]] - armies[m["target"]]))
        else:
            state = play(1 if kind == "battling" else "done" if "done" in moves else moves[0])


def test_a_returning_player_is_told_what_they_lost(arrive):
    ada = arrive()
    ada.ask("guests")
    table = at_one_screen(ada, "risk", seats=2)
    lost = take_a_territory(ada, table)
    ada.open(f"/t/{table['id']}")
    ada.page.locator("#lift").click()
    ada.page.get_by_role("button", name="You lost 1 territory").click()
    ada.sees(".risk-recap", f"Took {lost} from you.")
    expect(ada.page.locator(".risk-taken")).to_have_count(1)


def test_nobody_has_a_last_turn_before_their_first(arrive):
    ada = arrive()
    ada.ask("guests")
    table = at_one_screen(ada, "risk", seats=2)
    state = play_out(ada, table, [])
    for seat, title in (1, "Since the match began"), (0, "Since your last turn"):
        while state["seat"] != seat:
            moves = state["moves"]
            state = play_out(ada, table, ["done" if "done" in moves else moves[0]])
        ada.open(f"/t/{table['id']}")
        ada.page.locator("#lift").click()
        ada.sees(".risk-since", title)


def test_one_undo_takes_back_one_tap(arrive):
    ada = arrive()
    ada.ask("guests")
    table = ada.ask("tables", game="risk", seats=2, bots=["easy"], ready=True, countdown=0)
    ada.open(f"/t/{table['id']}")
    ada.page.locator(".risk-land[data-role=offered]").first.press("Enter")
    ada.sees("#moves", "places 1 army")
    ada.press("Undo")
    expect(ada.button("Undo")).to_be_hidden()
    assert ada.get(f"tables/{table['id']}/state")["view"]["phase"]["type"] == "reinforcing"
