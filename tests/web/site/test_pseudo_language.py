"""Every page and table on a small phone, in a language that is longer and has no plain letters."""

from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.client import Client
from tests.support.server import Server
from tests.web.site.person import PASSWORD, Person
from turnhall import DropIn
from turnhall.kit.translating.shipped import shipped_games
from turnhall.server.http.identity import COOKIE

GAMES = {game.name: game for game in shipped_games().values()}
FAULTS = Path(__file__).with_name("pseudo_faults.js").read_text("utf-8").rstrip(";\n")
# `Intl` would take the pseudo-language for English. Russian shows what it was asked to write.
RUSSIAN_INTL = """
const swapped = ([tag, ...rest]) => [tag === "en-XA" ? "ru" : tag, ...rest];
const swap = {
  construct: (made, given) => new made(...swapped(given)),
  apply: (method, self, given) => method.apply(self, swapped(given)),
};
for (const kind of ["DateTime", "Duration", "List", "Number", "RelativeTime"]) {
  Intl[`${kind}Format`] = new Proxy(Intl[`${kind}Format`], swap);
}
for (const name of ["toLocaleString", "toLocaleDateString", "toLocaleTimeString"]) {
  Date.prototype[name] = new Proxy(Date.prototype[name], swap);
}
Number.prototype.toLocaleString = new Proxy(Number.prototype.toLocaleString, swap);
"""
SAME_EVERYWHERE = r"Turnhall|https?://\S+|HeadlessChrome|Linux|Mac OS|Windows"
_numbers = count()


class Reader(Person):
    def __init__(self, page, site):
        super().__init__(page, site)
        self.faults = {}

    def check(self, drawn, path=None):
        if path:
            self.open(path)
        expect(self.page.locator(drawn).first).to_be_visible()
        for fault in self.page.evaluate(FAULTS, SAME_EVERYWHERE):
            self.faults.setdefault(fault, f"{self.page.url} with {drawn}")

    def tap(self, selector, drawn):
        self.page.locator(selector).first.click()
        self.check(drawn)

    def unfold(self):
        self.page.eval_on_selector_all("details", "all => all.forEach((one) => one.open = true)")
        self.check("main")

    def sign_up(self):
        return self.ask("users", name=new_name(), password=PASSWORD)["user"]


def new_name():
    return f"Ζωή {next(_numbers)}"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """On a shared one, other tests' players would be listed, with their English names."""
    with Server(tmp_path_factory.mktemp("pseudo")) as server:
        yield server


@pytest.fixture(scope="module")
def page(browser):
    phone = {"viewport": {"width": 360, "height": 640}, "has_touch": True}
    with browser.new_context(service_workers="block", reduced_motion="reduce", **phone) as context:
        context.add_init_script(RUSSIAN_INTL)
        context.set_default_timeout(15_000)
        yield context.new_page()


@pytest.fixture
def reader(page, site):
    page.context.add_cookies([{"name": "language", "value": "en-XA", "url": site.url}])
    reader = Reader(page, site.url)
    yield reader
    reader.leave()
    assert reader.errors == []


def assert_no_faults(reader):
    if reader.faults:
        pytest.fail("\n".join(f"{fault} ({where})" for fault, where in reader.faults.items()))


def test_plain_text_and_a_tight_box_are_noticed(reader):
    reader.check("form", "/login")
    assert_no_faults(reader)
    reader.page.locator("form button.primary").first.evaluate("""(button) => {
      Object.assign(button.style, { width: "2rem", padding: 0, whiteSpace: "nowrap" });
      button.title = "Oops";
    }""")
    reader.check("form")
    assert [fault.split()[0] for fault in reader.faults] == ["untranslated", "too"]


def test_the_pages_around_a_match(reader, site):
    reader.check("form", "/register")
    reader.check("h1", "/nowhere")
    reader.check("[role=alert]", "/screen?code=0000")
    reader.check("button", "/offline")
    user, rival = reader.sign_up(), Client.registered(site, new_name())

    terms = {"rated": True, "public": True, "clock": {"days": 2}, "countdown": 0}
    table = reader.ask("tables", game="tictactoe", **terms)["id"]
    reader.check("#invite", f"/t/{table}")
    reader.unfold()
    reader.tap("#menu", "#sections")
    reader.page.keyboard.press("Escape")
    rival.do(table, "join", ready=True)
    reader.play(4)
    reader.check("#moves li")
    rival.until(table, lambda state: state["moves"])
    match = rival.move(table, 0)["match"]
    rival.do(table, "chat", text="Καλή τύχη")
    rival.do(table, "draw")
    reader.check("#offers button")
    reader.tap("#actions button:last-child", "#question")

    rival.post("/api/tables", game="hex", public=True, clock={"per_turn": 30})
    reader.check("#due li", "/")
    reader.unfold()
    reader.check("#live li", "/live")
    reader.check("#moves li", f"/t/{table}/screen")
    rival.do(table, "resign")
    reader.check(".rating b", f"/t/{table}")
    reader.check("#seats li", f"/m/{match}")
    reader.check('[data-hint="best"]', f"/m/{match}/review?ply=1")
    reader.check("#options label", "/study")
    reader.check(".chart", f"/u/{user['id']}")
    reader.check("table", "/leaderboards/tictactoe")
    reader.ask("me/follows", user=rival.user["id"])
    reader.check("#follows li", "/people")
    reader.check("#score", f"/u/{rival.user['id']}")
    reader.check("#tokens", "/account")
    reader.unfold()
    reader.check("#notice-list li", "/inbox")
    assert_no_faults(reader)


def test_the_pages_of_a_tournament(reader, site):
    reader.sign_up()
    rival = Client.registered(site, new_name())
    reader.check("#systems label", "/tournaments/new")
    for system in reader.page.locator("#systems label").all():
        system.click()
        reader.unfold()
    terms = {"game": "tictactoe", "system": "swiss", "rounds": 1, "clock": {"days": 1}}
    cup = f"tournaments/{reader.ask('tournaments', name=new_name(), **terms)['id']}"
    reader.ask(f"{cup}/join")
    rival.post(f"/api/{cup}/join")
    reader.check("#mine li", "/tournaments")
    reader.check("#copy-link", f"/{cup}")
    table = reader.ask(f"{cup}/start")["pairings"][0]["table"]
    reader.check("#round li")
    rival.do(table, "resign")
    reader.check("#podium li")
    assert_no_faults(reader)


def test_the_pages_of_a_moderator(reader, site, turnhall):
    user, rude = reader.sign_up(), Client.registered(site, new_name()).user["id"]
    # Playwright's event loop has this thread.
    with ThreadPoolExecutor() as thread:
        thread.submit(turnhall, "users", "promote", user["name"], "--db", site.db).result()
    reader.check("#report", f"/u/{rude}")
    reader.tap("#report", "#reporting")
    reader.ask("reports", user=rude, comment="Φωνάζει")
    reader.ask(f"moderation/users/{rude}/silence", seconds=3600, reason="Φωνάζει")
    for path in "", "/users", f"/users/{rude}", "/log", "/site":
        reader.check("h1", f"/moderation{path}")
        reader.unfold()
    assert_no_faults(reader)


def test_the_form_for_each_game(reader):
    reader.check("#pools button", "/")
    for mode in reader.page.locator("label:has(.mode-tab)").all():
        mode.click()
        reader.unfold()
    reader.page.locator("label:has(.mode-tab)").nth(1).click()
    for name in GAMES:
        reader.page.locator(f"label:has(input[value={name}])").click()
        reader.unfold()
    assert_no_faults(reader)


@pytest.mark.parametrize("name", GAMES)
def test_the_table_of_each_game(reader, site, name):
    player = Client.guest(site, name=new_name())
    reader.page.context.add_cookies([{"name": COOKIE, "value": player.token, "url": site.url}])
    seats = next(seats for seats in GAMES[name].rules.game.seat_counts if seats > 1)
    others = [Client.guest(site, name=new_name()) for _ in range(seats - 1)]
    table = player.post("/api/tables", game=name, seats=seats, ready=True, countdown=0)["id"]
    reader.open(f"/t/{table}")
    for other in others:
        other.do(table, "join", ready=True)
    reader.check("#match[data-running] .board-frame > *")
    for _ in range(3):
        for each in player, *others:
            if (state := each.state(table))["moves"]:
                # A realtime game may have moved on.
                move = {"turn": state["turn"], "move": state["moves"][-1]}
                each.request("POST", f"/api/tables/{table}/moves", json=move)
    reader.unfold()
    if not issubclass(GAMES[name].rules.game, DropIn):
        for each in *others, player:
            each.request("POST", f"/api/tables/{table}/resign")
        reader.check("#match[data-status=over]")
    assert_no_faults(reader)
