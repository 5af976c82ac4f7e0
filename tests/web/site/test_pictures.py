"""An author's pictures on a real site, under a path, for a game that extends another."""

import shutil
from io import BytesIO

import httpx
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.board.test_pictures import MEADOW
from tests.support.server import Server
from tests.web.site.scenes import at_one_screen, play_out
from turnhall import load_game
from turnhall.hall.catalogue import Offered
from turnhall.server.boards import edition_of

HEIR = "from turnhall import load_game\nclass Heir(load_game({!r})): pass\n"
SCRIPTED = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1" onload="window.ran = 1">
<script>window.ran = 1</script><path d="M0 0h1v1H0z" fill="#ff00ff"/></svg>"""


@pytest.fixture(scope="module")
def rules(tmp_path_factory):
    home = tmp_path_factory.mktemp("heir")
    (home / "assets").mkdir()
    (home / "heir.py").write_text(HEIR.format(str(MEADOW / "rules.py")))
    (home / "assets/tiles.svg").write_text(SCRIPTED)
    for name in "beside.png", "assets/deck.json", "assets/.draft.png":
        (home / name).write_text("private")
    (home / "assets/linked.png").symlink_to("../beside.png")
    return home / "heir.py"


@pytest.fixture(scope="module")
def site(rules):
    with Server(rules.parent, "--root-path", "/games", "--only", rules) as server:
        yield server


def test_only_the_pictures_in_assets_are_served(site):
    kinds = {
        "assets/pawn.svg": "image/svg+xml",
        "assets/felt.jpg": "image/jpeg",
        "assets/cards/back.webp": "image/webp",
        "assets/cards/red%20%231%20100%25.png": "image/png",
    }
    private = ["beside.png", "assets/deck.json", "assets/.draft.png", "assets/linked.png"]
    private += ["heir.py", "assets/%2e%2e/beside.png"]
    with httpx.Client(base_url=f"{site.url}/boards/heir/") as client:
        replies = {name: client.get(name) for name in [*kinds, *private]}
    assert {n: r.headers["content-type"] for n, r in replies.items() if r.is_success} == kinds


def test_a_replay_shows_the_heirs_picture_and_its_script_never_runs(arrive, site):
    ada = arrive(site.url)
    ada.ask("guests")
    table = at_one_screen(ada, "heir", options={"tiles": 2})
    match = play_out(ada, table, [[1, 0], "top"])["match"]
    ada.open(f"/m/{match}?ply=2")
    expect(ada.page.locator(".drawn-plane .drawn-art[style*=url]")).to_have_count(3)
    shot = Image.open(BytesIO(ada.page.locator("[data-place='0,0']").screenshot()))
    assert shot.convert("RGB").getpixel((shot.width // 2, shot.height // 2)) == (255, 0, 255)
    assert ada.page.evaluate("window.ran") is None

    ada.open("/boards/heir/assets/tiles.svg")
    assert ada.page.evaluate("[document.documentElement.tagName, window.ran]") == ["svg", None]
    ada.errors[:] = [error for error in ada.errors if "script-src 'none'" not in error]


def test_a_changed_picture_makes_a_new_edition(tmp_path):
    shutil.copytree(MEADOW, tmp_path / "meadow")
    game = Offered(load_game(tmp_path / "meadow/rules.py"))
    before = edition_of(game)
    (tmp_path / "meadow/assets/cards/back.webp").write_text("another")
    assert edition_of(game) != before
