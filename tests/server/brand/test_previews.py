"""What a chat app is given for a shared link."""

import asyncio
import sqlite3
from contextlib import closing
from io import BytesIO

import pytest
from PIL import Image

from tests.support.client import Client
from tests.support.own_site import Html
from turnhall.server import create_app
from turnhall.server.brand import gallery
from turnhall.server.guards.billing import Bill


def preview(visitor, path, **headers):
    return Html(visitor.request("GET", path, headers).text).preview


def words(visitor, path):
    tags = preview(visitor, path)
    return tags["og:title"], tags["og:description"]


def play(first, second, game="tictactoe", **settings):
    """The ids of a table and of its match, which is being played."""
    table = first.post("/api/tables", game=game, countdown=0, **settings)["id"]
    first.do(table, "ready")
    second.do(table, "join", ready=True)
    return table, first.until(table, lambda state: state["status"] == "playing")["match"]


def test_each_kind_of_link_has_its_own_words_and_a_picture(server, nobody, ada, ben):
    table, match = play(ada, ben)
    ben.do(table, "resign")
    cup = Client.registered(server).post("/api/tournaments", game="hex", system="swiss")["id"]
    titles = {
        f"/tournaments/{cup}": "Hex: Swiss",
        "/": "Turnhall",
        "/?seek=hex": "Play Hex",
        f"/t/{table}": "A game of Tic-tac-toe",
        f"/m/{match}": "Replay of Tic-tac-toe",
        f"/u/{ada.user['id']}": ada.user["name"],
        "/leaderboards/hex": "Hex leaderboard",
    }
    pictures = set()
    for path, title in titles.items():
        tags = preview(nobody, path)
        assert (tags["og:title"], tags["og:url"]) == (title, server.url + path)
        assert tags["og:description"]
        for name in "title", "description", "image":
            assert tags[f"twitter:{name}"] == tags[f"og:{name}"]
        assert tags["og:image"].startswith(f"{server.url}/")
        reply = nobody.request("GET", tags["og:image"].removeprefix(server.url))
        image = Image.open(BytesIO(reply.content))
        assert (image.format, reply.headers["content-type"]) == ("PNG", "image/png")
        assert image.size == (int(tags["og:image:width"]), int(tags["og:image:height"]))
        pictures.add(reply.content)
    assert len(pictures) == len({"the site's", "tictactoe", "hex"})


def test_an_invitation_says_what_is_on_offer_and_seats_nobody(server, nobody, ada):
    clock = {"initial": 300, "increment": 3}
    table = ada.post("/api/tables", game="hex", clock=clock)

    def count_users():
        with closing(sqlite3.connect(server.db)) as db:
            return db.execute("SELECT count(*) FROM users").fetchone()

    before = count_users()
    title, description = words(nobody, f"/t/{table['id']}")
    assert title == "Join a game of Hex"
    assert description.startswith("5+3 · Casual. 1 of 2 seats is free. ")
    assert "set-cookie" not in nobody.request("GET", f"/t/{table['id']}").headers
    assert ada.get(f"/api/tables/{table['id']}")["players"][1] is None
    assert count_users() == before


def test_a_private_match_gives_nothing_away_whoever_asks(server, nobody, ada, ben):
    table, match = play(ada, ben, "war")
    ada.do(table, "chat", text="a whisper")
    private = [ada.user["name"], ben.user["name"], ada.get(f"/api/tables/{table}")["code"]]
    running = preview(ada, f"/t/{table}"), preview(nobody, f"/t/{table}")
    ben.do(table, "resign")
    over = preview(ada, f"/m/{match}?seat=0"), preview(nobody, f"/m/{match}")
    for own, strangers in running, over:
        assert own == strangers
        assert [word for word in (*private, "whisper") if word in str(own)] == []


def test_a_public_rated_match_names_its_players_as_text(server, nobody):
    zoe, bo = Client.registered(server, '"><b>Zoë</b>'), Client.registered(server, "Bo & Co")
    table, match = play(zoe, bo, public=True, rated=True)
    for move, player in enumerate((zoe, bo)):
        player.move(table, move)
    assert 'With "><b>Zoë</b> and Bo & Co.' in words(nobody, f"/t/{table}")[1]
    bo.do(table, "resign")
    assert 'Played by "><b>Zoë</b> and Bo & Co.' in words(nobody, f"/m/{match}")[1]
    rating = nobody.get(f"/api/users/{bo.user['id']}")["ratings"]["tictactoe"]["rating"]
    assert words(nobody, f"/u/{bo.user['id']}")[1].endswith(f"Rated {rating} in Tic-tac-toe.")


@pytest.mark.parametrize(
    ("headers", "address"),
    [
        ({"host": "dice.example", "x-forwarded-proto": "https"}, "https://dice.example/live"),
        ({"host": "[::1]:8000", "x-forwarded-host": "false.example"}, "http://[::1]:8000/live"),
        ({"host": "dice.example@false.example/x"}, "/live"),
    ],
)
def test_the_address_is_the_requests_own_and_is_never_cached(nobody, headers, address):
    reply = nobody.request("GET", "/live", headers)
    assert Html(reply.text).preview["og:url"] == address
    assert reply.headers["cache-control"] == "no-store"


def test_a_picture_may_be_kept_and_no_other_can_be_asked_for(nobody):
    head = nobody.request("HEAD", "/pictures/card.png")
    assert (head.status_code, head.headers["cache-control"]) == (200, "public, max-age=3600")
    again = nobody.request("GET", "/pictures/card.png", {"if-none-match": head.headers["etag"]})
    assert again.status_code == 304
    for name in "icon-9000.png", "card-chess.png":
        assert nobody.request("GET", f"/pictures/{name}").status_code == 404


def test_a_crowd_has_a_picture_drawn_once(monkeypatch):
    config, drawn = create_app(only=["war"]).config, []
    monkeypatch.setattr(
        "turnhall.server.brand.pictures.draw_card", lambda *given: drawn.append(given) or given[0]
    )
    pictures = gallery.Gallery(config.brand.logo, config.games)

    async def crowd():
        return await asyncio.gather(*(pictures.get("card-war.png", Bill()) for _ in range(20)))

    assert (len(set(asyncio.run(crowd()))), len(drawn)) == (1, 1)


def test_a_game_whose_icon_is_damaged_gets_the_logo(tmp_path, caplog):
    (tmp_path / "mine.py").write_text("from turnhall.games.war import War\nclass Mine(War): pass")
    (tmp_path / "icon.svg").write_text("<svg")
    config = create_app(only=[tmp_path / "mine.py"]).config
    pictures = gallery.Gallery(config.brand.logo, config.games)
    [game] = config.games
    cards = [
        asyncio.run(pictures.get(pictures.card_of(name), Bill())) for name in (game.name, None)
    ]
    assert cards[0] == cards[1]
    assert "icon.svg is not a picture" in caplog.text
