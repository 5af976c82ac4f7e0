"""Which of the files beside a game's rules are served, by the site and by the workbench."""

import httpx
import pytest
from litestar.testing import TestClient

from tests.support.server import Server
from turnhall.kit.workbench.app import create_workbench
from turnhall.kit.workbench.runner import Runner

RULES = """from turnhall import OpenGame
class {}(OpenGame[int]):
    def moves(self, seat): return [1]
    def play(self, seat, move, ref): pass
"""
BOARD = """import{a}from'./parts.js';
// import "./config.js";
/** @import {Keys} from "./config.js" */
import { grid } from "turnhall/grid.js";
const later = () => import(`./later.js?v=2`);
const card = (rank) => new URL(`card-${rank}.png`, import.meta.url);
const any = (name) => new URL(`${name}.png`, import.meta.url);
const outside = new URL("linked.png", import.meta.url);
"""
NAMED = {
    "board.js": BOARD,
    "board.css": "@import 'more.css'; .a { background: url(felt.webp) }",
    "parts.js": 'import "./board.js"; import "./assets/deep.js"; const k = ["my king.svg"];',
    "assets/deep.js": 'export * from "../shared.js";',
}
NEEDED = [*NAMED, "later.js", "card-7.png", "more.css", "felt.webp", "my king.svg", "shared.js"]
NEEDED += ["icon.svg", "assets/sounds/win.ogg"]
UNRELATED = ["config.js", "Screenshot.png", "grid.js", "site.css", "plan.svg", "notes.txt"]
LINKS = {
    "linked.png": "../secret.png",
    "assets/linked.png": "../../secret.png",
    "assets/rules.txt": "../notes.txt",
    "assets/up": "../..",
}
ASKED = [*NEEDED, *UNRELATED, *LINKS, "assets/up/secret.png"]


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    (home / "secret.png").write_text("secret")
    for game in "drawn", "plain":
        (home / game / "assets/sounds").mkdir(parents=True)
        (home / game / f"{game}.py").write_text(RULES.format(game.title()))
        for name in [*NEEDED, *UNRELATED]:
            (home / game / name).write_text(NAMED.get(name, "text"))
        for name, target in LINKS.items():
            (home / game / name).symlink_to(target)
    (home / "plain/board.js").unlink()
    return {game: home / game / f"{game}.py" for game in ("drawn", "plain")}


def served(get):
    replies = {name: get(name) for name in ASKED}
    return [name for name, reply in replies.items() if reply.status_code == 200 and reply.content]


def test_the_site_serves_only_what_a_board_needs(games, tmp_path):
    with Server(tmp_path, *map(str, games.values())) as site, httpx.Client() as client:
        assert served(lambda name: client.get(f"{site.url}/boards/plain/{name}")) == ["icon.svg"]
        assert served(lambda name: client.get(f"{site.url}/boards/drawn/{name}")) == NEEDED


@pytest.mark.parametrize(("game", "needed"), [("plain", ["icon.svg"]), ("drawn", NEEDED)])
def test_the_workbench_serves_only_what_a_board_needs(games, game, needed):
    with TestClient(create_workbench(Runner(str(games[game]))), "http://localhost") as client:
        assert client.post("/show", json={"log": []}).status_code == 200
        assert served(lambda name: client.get(f"/board/{name}")) == needed
