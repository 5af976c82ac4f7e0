"""How a finished match is told."""

from itertools import product

import pytest
from playwright.sync_api import expect

from tests.support.client import Client
from turnhall import Outcome
from turnhall.protocol import wording

TELL = """async ([outcome, seat]) => {
  const site = document.querySelector('script[src$="home/main.js"]').src;
  const { result } = await import(new URL("../words.js", site));
  const { seatRows } = await import(new URL("../seats.js", site));
  const players = outcome.places.map((_, seat) => ({ name: "ABCDE"[seat] }));
  const seated = players.map(({ name }, seat) => ({ seat, user: { id: name, name } }));
  const rows = seatRows(seated, { active: [], outcome });
  const standings = rows.map((row) =>
    [...row.querySelectorAll("small > *")].map((part) => part.textContent).join(" "));
  return [result(outcome, players, seat).detail, standings];
}"""


@pytest.mark.parametrize(
    ("outcome", "detail", "standings"),
    [
        ({"places": [5, 1, 1, 1, 1]}, "You lost.", ["Lost", "Won", "Won", "Won", "Won"]),
        ({"places": [3, 1, 3, 1]}, "You lost.", ["Lost", "Won", "Lost", "Won"]),
        (
            {"places": [3, 1, 2], "scores": [-2, 10, 0.1 + 0.2]},
            "You came 3rd. Your score: \N{MINUS SIGN}2.",
            ["3rd Score \N{MINUS SIGN}2", "1st Score 10", "2nd Score 0.3"],
        ),
        ({"places": [2, 1], "scores": [3, 4]}, "B: 4 · You: 3", ["", ""]),
        ({"places": [1], "scores": [12]}, "Score: 12.", [""]),
    ],
)
def test_places_are_numbered_only_when_there_are_three(arrive, outcome, detail, standings):
    ada = arrive()
    ada.open()
    told, rows = ada.page.evaluate(TELL, [outcome, 0])
    assert (told.split(), rows) == (detail.split(), standings)


TELL_EACH = """async ([cases, names]) => {
  const site = document.querySelector('script[src$="home/main.js"]').src;
  const { result } = await import(new URL("../words.js", site));
  return cases.map(([places, reason, seat]) => {
    const players = places.map((_, at) => ({ name: names[at] }));
    const { headline, detail } = result({ places, reason }, players, seat);
    return [headline, detail];
  });
}"""


def test_the_browser_and_python_tell_every_result_alike(arrive):
    names = ["Ada", "$& {}", "Cy", "Di", "Eve", "Flo"]
    reasons = None, "resigned", "timeout", "abandoned", "agreed", "four in a row", "why {not}?"
    cases = [
        [list(places), reason, seat]
        for seats in range(5)
        for places in product((1, 2, 3), repeat=seats)
        for reason in reasons
        for seat in (None, *range(seats))
    ]
    cases += [[[1] * 4 + [5, 5], None, None], [[1] * 5 + [6], None, None]]
    assert wording.result(Outcome(cases[-1][0]), names)[0] == "5 players win"
    ada = arrive()
    ada.open()
    assert ada.page.evaluate(TELL_EACH, [cases, names]) == [
        list(wording.result(Outcome(places, reason), names[: len(places)], seat))
        for places, reason, seat in cases
    ]


def test_war_shows_its_scores_and_gives_its_bot_no_level(arrive, shared_site):
    ada = arrive()
    guest = Client(shared_site, ada.ask("guests", name="Warring"))
    settings = {"options": {"tricks": 1}, "bots": ["easy"], "ready": True, "countdown": 0}
    table = ada.ask("tables", game="war", **settings)["id"]
    ada.open()
    expect(ada.page.locator("#due .what b")).to_have_text("War · Bot")
    ada.open(f"/t/{table}")
    while not (state := guest.until(table, lambda s: s["moves"] or s["outcome"]))["outcome"]:
        guest.move(table, "turn")
    mine, bots = state["outcome"]["scores"]
    for path, me in (f"/t/{table}", "You"), (f"/m/{state['match']}", "Warring"):
        ada.open(path)
        ada.sees("#detail", f"{me}: {mine}")
        ada.sees("#detail", f"Bot: {bots}")
        assert "Easy" not in ada.page.locator("#side").text_content()
    ada.open("/u/Warring")
    expect(ada.page.locator("#history b")).to_have_text("War · Bot")
