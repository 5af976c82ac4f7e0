"""Each page, on a phone and on a desk, in the dark and in the light."""

import pytest
from playwright.sync_api import expect

from tests.support.chromium import AXE, COLOUR_RULES, accessibility_faults
from tests.web.site.person import PASSWORD

LONG_NAME = "W" * 30


@pytest.mark.skipif(not AXE.exists(), reason="axe-core is not installed: run `npm ci`")
@pytest.mark.parametrize(("width", "height"), [(360, 640), (1440, 900)])
def test_every_page_fits_and_is_accessible(arrive, width, height):
    ada = arrive(size=(width, height))
    bo = arrive()
    faults = []

    def check(path, drawn):
        if path:
            ada.open(path)
        expect(ada.page.locator(drawn).first).to_be_visible()
        if ada.page.evaluate("document.documentElement.scrollWidth") > width:
            faults.append(f"{ada.page.url} scrolls sideways")
        for theme, rules in ("dark", COLOUR_RULES), ("light", ()):
            ada.page.emulate_media(color_scheme=theme)
            found = accessibility_faults(ada.page, rules)
            faults.extend(f"{ada.page.url}, {theme}: {fault}" for fault in found)

    check("/login", "form")
    check("/register", "form")
    check("/nowhere", "h1")
    user = ada.ask("users", name=LONG_NAME + str(width)[0], password=PASSWORD)["user"]
    bo.ask("users", name=f"Bo {width}", password=PASSWORD)
    clock = {"initial": 600, "increment": 5}
    table = ada.ask("tables", game="tictactoe", rated=True, public=True, clock=clock, countdown=0)
    at = f"tables/{table['id']}"
    check(f"/t/{table['id']}", "#invite")

    bo.ask(f"{at}/join", ready=True)
    ada.play(4)
    ada.sees_moves(1)
    state = bo.ask(f"{at}/moves", turn=bo.get(f"{at}/state")["turn"], move=0)
    bo.ask(f"{at}/chat", text="W" * 200)
    bo.ask(f"{at}/draw")
    check(None, "#offers button")
    check("/", "#due li")
    check("/live", "#live li")

    bo.ask(f"{at}/resign")
    check(f"/t/{table['id']}", ".rating b")
    check(f"/m/{state['match']}", "#seats li")
    check(f"/m/{state['match']}/review?ply=1", '[data-hint="best"]')
    tree = {"game": "hex", "options": {}, "seats": 2, "seed": "0", "nodes": [{"kind": "note"}]}
    ada.ask("studies", name="W" * 80, study=tree)
    check("/study", "#saved-list li")
    check(f"/u/{user['id']}", ".chart")
    check("/leaderboards/tictactoe", "table")
    ada.ask("me/follows", user=f"Bo {width}")
    check("/people", "#follows li")
    check(f"/u/Bo {width}", "#score")
    check("/tournaments/new", "#systems label")
    terms = {"game": "tictactoe", "system": "swiss", "rounds": 1, "clock": {"days": 1}}
    cup = f"tournaments/{ada.ask('tournaments', name='W' * 60, **terms)['id']}"
    for person in ada, bo:
        person.ask(f"{cup}/join")
    table = ada.ask(f"{cup}/start")["pairings"][0]["table"]
    check("/tournaments", "#mine li")
    check(f"/{cup}", "#round li")
    bo.ask(f"tables/{table}/resign")
    check(None, "#podium li")
    check("/account", "#tokens")
    check("/inbox", "#notice-list li")
    check("/offline", "button")
    check("/boards/lockstep/assets/index.html", "#invite a")
    assert faults == []
