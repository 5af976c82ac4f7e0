"""A site under its author's name, with only their games."""

import asyncio
import base64
import os
import re
import sys
from importlib.resources import files
from io import BytesIO
from urllib.parse import urljoin

import httpx
import pytest
from PIL import Image
from starlette.applications import Starlette
from starlette.routing import Mount

from tests.support import forks
from tests.support.client import Client
from tests.support.own_site import LIARS_DICE, NAME, RED, Html, own_site_flags
from tests.support.server import Server
from turnhall.gateways import read_gateways
from turnhall.server import create_app

# The prefix by which scripts import the board kit, which is never shown.
KIT = re.compile(r'"turnhall/[\w.]*"')
OTHER_GAMES = re.compile(r"\bhex|sgf|connect ?4|tic-?tac|marchlands", re.IGNORECASE)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")
    with Server(folder, "--only", LIARS_DICE, *own_site_flags(folder)) as server:
        yield server
        assert server.log.count("\n") == 0, server.log


@pytest.fixture(scope="module")
def crawled(site):
    """The reply at each address that a link leads to, for a stranger and for a player."""
    ada, ben = Client.registered(site), Client.registered(site)
    table = ada.post("/api/tables", game="liarsdice", rated=True, public=True, countdown=0)["id"]
    ada.do(table, "ready")
    ben.do(table, "join", ready=True)
    match = ada.until(table, lambda state: state["status"] == "playing")["match"]
    ben.do(table, "resign")
    starts = ["/", f"/t/{table}", f"/m/{match}", f"/m/{match}/review", "/account", "/register"]
    starts += ["/nowhere", "/t/NOWHERE", "/analysis", "/api/openapi.json", "/api/games", "/api/x"]
    cup = ada.post("/api/tournaments", game="liarsdice", system="swiss")["id"]
    starts += [f"/tournaments/{cup}"]
    replies = {}
    for visitor in Client(site), ada:
        paths = list(starts)
        for path in paths:
            if path.startswith("/assets/") and path in (each for _, each in replies):
                continue
            reply = replies[visitor, path] = visitor.request("GET", path, follow_redirects=True)
            if "html" in reply.headers["content-type"]:
                links = re.findall(r'\b(?:href|src)="(/[^"#]*)', reply.text)
                paths += [link for link in dict.fromkeys(links) if link not in paths]
    return [(path, reply) for (_, path), reply in replies.items()], starts


def pages_of(crawled):
    return [(path, r.text) for path, r in crawled[0] if "html" in r.headers["content-type"]]


def test_no_link_is_broken(crawled):
    replies, starts = crawled
    assert {path for path, reply in replies if not reply.is_success} <= set(starts)
    assert {"/live", "/leaderboards", "/pages/rules", "/api/me/export"} <= dict(replies).keys()
    assert {"/tournaments", "/tournaments/new", starts[-1]} <= {
        path for path, reply in replies if reply.is_success
    }


def test_our_name_is_in_nothing_that_is_served(crawled):
    for path, reply in crawled[0]:
        assert b"Turnhall" not in reply.content, path
        assert "turnhall" not in str(reply.headers.items()).lower(), path
        if not reply.headers["content-type"].startswith("text/javascript"):
            assert "turnhall" not in KIT.sub("", reply.text).lower(), path


def test_the_name_is_text_in_every_title_and_header(crawled):
    for path, text in pages_of(crawled):
        page = Html(text)
        assert page.title.endswith(f" · {NAME}"), path
        # A shared screen has no header.
        assert (("span", NAME) in page.texts) != path.endswith("/screen"), path
        assert page.preview["og:site_name"] == NAME
        assert "<b>Dice" not in text
    replies = dict(crawled[0])
    assert replies["/api/openapi.json"].json()["info"]["title"] == NAME
    assert replies["/manifest.webmanifest"].json()["name"] == NAME
    [download] = Html(replies["/account"].text).all("a", "download")
    assert download.startswith("zoë-s-b-dice-b-co-")


def test_one_game_has_no_picker_and_no_word_of_the_others(crawled):
    for path, text in pages_of(crawled):
        assert not re.search(r'aria-label="Games?"|name="game"|All games', text), path
        assert not OTHER_GAMES.search(text), path
    assert ("h1", "Liar's Dice") in Html(dict(crawled[0])["/"].text).texts


def test_only_the_named_game_can_be_played(site):
    ada = Client.guest(site)
    assert [game["name"] for game in ada.get("/api/games")] == ["liarsdice"]
    assert ada.refused("POST", "/api/tables", game="hex") == (404, "not_found")


@pytest.mark.parametrize("record", [b"c2 d4", b"(;\xff", b"{}", b'{"format": 99}', b"{" * 9])
def test_a_bad_record_is_refused_without_our_name_or_our_games(site, record):
    body = {"data": base64.b64encode(record).decode()}
    reply = Client.guest(site).request("POST", "/api/analysis/records", json=body)
    assert reply.status_code == 400
    assert not re.search("Turnhall|Hex|SGF", reply.text)


def test_the_logo_is_in_the_header_and_is_every_icon(site):
    nobody = Client(site)
    page = Html(nobody.request("GET", "/").text)
    icons = nobody.get(page.link("manifest"))["icons"]
    wanted = {icon["src"]: icon["sizes"] for icon in icons}
    wanted |= {page.link("icon"): "192x192", "/favicon.ico": "192x192"}
    wanted |= {page.link("apple-touch-icon"): "180x180", page.all("img", "src")[0]: "300x200"}
    games_icon = page.all("img", "src")[1]
    for path, size in (*wanted.items(), (games_icon, "192x192")):
        image = Image.open(BytesIO(nobody.request("GET", path, follow_redirects=True).content))
        assert f"{image.width}x{image.height}" == size
        assert image.getpixel((image.width // 2, image.height // 2)) == (*RED, 255)


def mounted(tmp_path, paths, **arguments):
    """The replies of a site that is mounted at /play."""
    games = create_app(db=tmp_path / "games.db", **arguments)
    transport = httpx.ASGITransport(Starlette(routes=[Mount("/play", games)]))

    async def fetch():
        client = httpx.AsyncClient(transport=transport, base_url="https://club.example")
        async with games.running(), client:
            return await paths(client.get)

    return asyncio.run(fetch())


def test_every_address_keeps_the_prefix_when_mounted(tmp_path):
    own_site_flags(tmp_path)
    names = {"logo": "logo.png", "css": "site.css", "pages": "pages"}

    async def paths(get):
        page = Html((await get("/play/pages/rules")).text)
        manifest = (await get(page.link("manifest"))).json()
        links = [*page.all("link", "href"), *page.all("img", "src"), *page.all("a", "href")]
        links += [manifest["start_url"], manifest["icons"][0]["src"], page.preview["og:image"]]
        links = [link for link in links if not link.startswith("#")]
        return page, [await get(link, follow_redirects=True) for link in links]

    own = {name: tmp_path / file for name, file in names.items()}
    page, replies = mounted(tmp_path, paths, games=["hex"], only=True, site_name="Club", **own)
    assert [str(reply.url) for reply in replies if not reply.is_success] == []
    assert page.preview["og:url"] == "https://club.example/play/pages/rules"


def test_the_stylesheet_comes_last_with_what_it_links_to(tmp_path, caplog):
    (tmp_path / "fonts").mkdir()
    (tmp_path / "fonts" / "a b.woff2").write_bytes(b"a font")
    (tmp_path / "fonts" / "face.css").write_text("@font-face { src: url(a%20b.woff2?v=2) }")
    (tmp_path / "secret.py").write_text("KEY = 1")
    sheet = '@import "fonts/face.css"; /* url(old.png) */ a { background: url(secret.py) }'
    (tmp_path / "site.css").write_text(f"{sheet} b {{ background: url(//cdn.example/b.png) }}")

    async def paths(get):
        reply = await get(Html((await get("/play/")).text).link("stylesheet"))
        replies = []
        while link := re.search(r'url\("(.+?)"', reply.text):
            replies.append(reply := await get(urljoin(str(reply.url), link[1])))
        return replies, await get("/play/brand/secret.py")

    replies, secret = mounted(tmp_path, paths, only=["war"], css=tmp_path / "site.css")
    assert [reply.headers["content-type"][:8] for reply in replies] == ["text/css", "font/wof"]
    assert (replies[1].content, secret.status_code) == (b"a font", 404)
    assert re.findall(r"links to '(.*?)'", caplog.text) == ["secret.py", "//cdn.example/b.png"]


@pytest.mark.parametrize(
    ("games", "sections", "statuses"),
    [
        (["trails"], ["Play", "Watch", "Ranks"], [200, 404, 303]),
        (["hex", "trails"], ["Play", "Watch", "Ranks", "Study"], [200, 200, 303]),
        (["lockstep"], [], [404, 404, 404]),
    ],
)
def test_the_header_offers_only_what_the_games_have(tmp_path, games, sections, statuses):
    async def paths(get):
        return [await get(f"/play/{path}") for path in ("", "analysis", "leaderboards")]

    replies = mounted(tmp_path, paths, only=games)
    assert [reply.status_code for reply in replies] == statuses
    assert re.findall(r">(Play|Watch|Study|Ranks)</span></a>", replies[0].text) == sections


def test_a_named_site_with_no_logo_has_its_games_icon():
    named, usual = (create_app(only=["war"], site_name=name) for name in ("Club", None))
    icon = files("turnhall.games.war").joinpath("icon.svg").read_bytes()
    assert named.config.brand.logo.data == icon != usual.config.brand.logo.data


def test_a_heavy_logo_is_made_smaller(tmp_path):
    Image.effect_noise((2000, 1000), 60).save(tmp_path / "Logo.PNG")
    logo = create_app(only=["war"], logo=tmp_path / "Logo.PNG").config.brand.logo
    assert Image.open(BytesIO(logo.data)).size == (768, 384)


def test_all_gateways_are_those_whose_game_is_served():
    assert set(read_gateways(["all"], {"hex"}.__contains__)) == {"beehex", "turny"}


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"site_name": " \u200b"}, "site name cannot be empty"),
        ({"site_name": "x" * 61}, "up to 60 characters"),
        ({"logo": "gone.png"}, r"Cannot read the logo .*gone\.png: No such file"),
        ({"logo": ""}, "The path of the logo is empty"),
        ({"logo": "pages"}, "Is a directory"),
        ({"logo": "site.css"}, r"site\.css is not a picture\. It must be SVG, PNG"),
        ({"logo": "cut.png"}, r"cut\.png is not a picture\. It is damaged"),
        ({"logo": "bare.svg"}, r"bare\.svg is not a picture.*xmlns"),
        ({"logo": "cut.svg"}, r"cut\.svg is not a picture\. It is damaged"),
        ({"css": "gone.css"}, r"Cannot read the stylesheet .*gone\.css: No such file"),
        ({"css": "logo.png"}, r"logo\.png\. Line 1 is not UTF-8"),
        ({"css": "loop.css"}, r"loop\.css imports itself"),
        ({"pages": "gone"}, "Cannot read the folder of pages .*gone: No such file"),
        ({"pages": "pages/rules.md"}, "Not a directory"),
        ({"pages": "pages/pictures"}, "has no Markdown file"),
    ],
)
def test_a_bad_value_is_named(tmp_path, monkeypatch, given, cause):
    own_site_flags(tmp_path)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "cut.png").write_bytes((tmp_path / "logo.png").read_bytes()[:200])
    (tmp_path / "bare.svg").write_text('<svg viewBox="0 0 1 1"/>')
    (tmp_path / "cut.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg"><rect')
    (tmp_path / "loop.css").write_text("@import url(./loop.css);")
    with pytest.raises(ValueError, match=cause):
        create_app(only=["war"], **given)


@pytest.mark.parametrize(
    ("words", "variables", "cause"),
    [
        ("serve --only chess", {}, "No game is called 'chess'"),
        ("serve --only war --gateway beehex=0", {}, "The gateway beehex needs the game hex"),
        ("serve", {"TURNHALL_ONLY": "1"}, "just the games that are named, and none is"),
        ("preflight", {"TURNHALL_ONLY": "1"}, "just the games that are named, and none is"),
        ("serve --only war", {"TURNHALL_LOGO": "gone.png"}, "Cannot read the logo"),
    ],
)
def test_the_command_stops_before_it_makes_a_database(tmp_path, words, variables, cause):
    done = forks.run(
        [sys.executable, "-m", "turnhall", *words.split()],
        cwd=tmp_path,
        env=os.environ | variables | {"TURNHALL_PORT": "0"},
    )
    assert (done.returncode, cause in done.stderr, "Traceback" in done.stderr) == (1, True, False)
    assert list(tmp_path.iterdir()) == []
