"""An author's games, translated by a file each, with readers of two languages at one table."""

import pytest
from playwright.sync_api import expect

from tests.language import games
from tests.support.client import Client
from tests.support.server import Server

SCRIPT = """
import { tr, trn } from "turnhall/language.js";
const title = tr("Log in");
export const mount = (element) => ({
  update: () => { element.textContent = `${title}: ${trn("a wolf", "{count} wolves", 0)}` },
  destroy() {},
});
"""
WOLVES = '\nmsgid "a wolf"\nmsgid_plural "{count} wolves"\nmsgstr[0] "un"\nmsgstr[1] "des"\n'


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("translated")
    files = [
        games.write_game(folder / "climb", games.CLIMB, games.CLIMB_IN_FRENCH),
        games.write_game(folder / "echo", games.ECHO, games.ECHO_IN_FRENCH),
        games.write_game(folder / "own", games.ECHO.replace("Echo", "Own"), {"Log in": "Bûche"}),
    ]
    (folder / "own" / "board.js").write_text(SCRIPT)
    with (folder / "own" / "translations" / "fr.po").open("a") as file:
        file.write(WOLVES)
    with Server(folder, *files, "--only", "--root-path", "/games") as server:
        yield server


def seated(arrive, site, game):
    """A reader of French in the first seat, and one of English in the second."""
    ada, bo = arrive(site.url), arrive(site.url)
    ada.open("/login")
    with ada.page.expect_navigation():
        ada.page.locator("#language").select_option("fr")
    for person in ada, bo:
        person.ask("guests")
    table = ada.ask("tables", game=game, countdown=0, ready=True)["id"]
    bo.ask(f"tables/{table}/join", ready=True)
    for person in ada, bo:
        person.open(f"/t/{table}")
    return ada, bo, table


def test_each_player_reads_the_board_and_the_events_in_their_own_language(arrive, site):
    ada, bo, _ = seated(arrive, site, "climb")
    for _ in range(2):
        ada.press("Monter")
        bo.sees("#board", "Highest")
        bo.is_told("Your turn")
        bo.press("Climb on")
        bo.sees("#moves", "climbs to")
        expect(ada.button("Monter")).to_have_attribute("aria-disabled", "false")
    ada.sees("#board", "Sommet : 2\u202f000")
    ada.sees("#board", "brumeux")
    ada.sees("#moves", "monte à 1\u202f000 pieds")
    ada.sees("#seats", "Tête")
    bo.sees("#moves", "climbs to 1,000 feet")
    assert "Grimpe" in ada.page.title()
    assert ada.page.locator("html").get_attribute("lang") == "fr"


def test_what_a_player_types_is_left_alone(arrive, site):
    ada, _, _ = seated(arrive, site, "echo")
    ada.page.locator("#board input").fill("Send it")
    ada.page.locator("#board").get_by_role("button", name="Envoyer").click()
    ada.sees("#moves", "dit Send it")
    ada.sees("#board", "Votre motSend it")


def test_a_script_uses_its_own_games_translations(arrive, site):
    ada, bo, _ = seated(arrive, site, "own")
    ada.sees("#board", "Bûche: un")
    bo.sees("#board", "Log in: 0 wolves")
    expect(ada.page.locator("#top")).not_to_contain_text("Bûche")


def test_a_refusal_keeps_its_code_and_follows_the_readers_language(site):
    ada, bo = Client.guest(site), Client.guest(site)
    table = ada.post("/api/tables", game="climb", countdown=0, ready=True)["id"]
    bo.do(table, "join", ready=True)
    fly, french = {"turn": ada.state(table)["turn"], "move": "fly"}, {"accept-language": "fr-CH"}

    def refusal(headers):
        error = ada.request("POST", f"/api/tables/{table}/moves", headers, json=fly).json()
        return error["code"], error["message"]

    assert refusal(french) == ("illegal_move", "Personne ne vole à 0 pieds.")
    assert refusal(french | {"cookie": "language=en"}) == refusal({})
    assert refusal({}) == ("illegal_move", "Nobody can fly at 0 feet.")
    with ada.socket(french) as socket:
        error = socket.ask("move", table=table, **fly)
    assert (error["code"], error["message"]) == refusal(french)
