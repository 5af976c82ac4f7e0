"""What the server puts in its pages. These need no browser."""

import html
import json
import re

import httpx
import pytest
from msgspec import Struct

from tests.support.timed_games import Builder, Cafe, Fuse
from tests.web.site.conftest import shared_site  # noqa: F401
from turnhall import Game, OpenGame, Referee, Seat, load_game
from turnhall.hall.catalogue import Offered
from turnhall.protocol.settings import TimeControl
from turnhall.protocol.wording import clock_name, result_in_a_word
from turnhall.rules.outcome import Outcome
from turnhall.server.pages.chart import lay_out
from turnhall.server.pages.traits import has_chance, is_race


@pytest.fixture(scope="module")
def web(shared_site):  # noqa: F811
    with httpx.Client(base_url=shared_site.url, trust_env=False) as client:
        yield client


def given(page):
    return json.loads(re.search(r"data-given='([^']*)'", page.text)[1])


@pytest.mark.parametrize("path", ["/", "/login", "/live", "/leaderboards/HEX", "/nowhere"])
def test_pages_allow_no_inline_code(web, path):
    page = web.get(path)
    policy = page.headers["content-security-policy"]
    assert "default-src 'self'" in policy
    assert "unsafe" not in policy
    assert re.findall(r"<script(?![^>]* src=)[^>]*>|<style| style=", page.text) == [
        '<script type="importmap">'
    ]


@pytest.mark.parametrize(
    ("path", "status", "words"),
    [
        ("/u/nobody", 404, "no user called nobody"),
        ("/m/zz", 404, "No finished match"),
        ("/t/%3Cb%3E", 404, "expired"),
        ("/leaderboards/%3Cb%3E", 404, "no game &#39;&lt;b&gt;&#39;"),
        ("/leaderboards/hex?cursor=x", 400, "cursor"),
    ],
)
def test_a_bad_address_gets_a_page_that_says_why(web, path, status, words):
    page = web.get(path)
    assert (page.status_code, words in page.text) == (status, True)
    assert "<b>" not in page.text


@pytest.mark.parametrize(
    ("asked", "followed"),
    [
        ("/t/K3ZQ8M2D", "/t/K3ZQ8M2D"),
        ("https://example.com", "/"),
        ("//example.com", "/"),
        ("/\\example.com", "/%5Cexample.com"),
        ("/\t/example.com", "/%09/example.com"),
    ],
)
def test_logging_in_leads_back_only_into_the_site(web, asked, followed):
    assert given(web.get("/login", params={"next": asked}))["next"] == followed


def test_a_code_leads_to_its_table_and_history_comes_in_pages(web):
    guest = web.post("/api/guests", json={}).json()
    me = {"Authorization": f"Bearer {guest['token']}"}
    settings = {"game": "hex", "one_screen": True, "ready": True, "countdown": 0, "code": "Pages"}
    table = web.post("/api/tables", json=settings, headers=me).json()["id"]
    assert web.get("/t/pAGES").headers["location"] == f"/t/{table}"

    matches = []
    for _ in range(23):
        matches.append(web.post(f"/api/tables/{table}/resign", headers=me).json()["match"])
        web.post(f"/api/tables/{table}/ready", headers=me)
    first = web.get(f"/u/{guest['user']['id']}?game=hex", headers=me).text
    further = html.unescape(re.search(r'href="([^"]+)" rel="next"', first)[1])
    second = web.get(further, headers=me).text
    assert re.findall(r'href="/m/(\w+)"', first + second) == matches[::-1]
    assert 'rel="next"' not in second


@pytest.mark.parametrize(
    ("places", "seats", "word"),
    [
        ([1, 2], [0], "Won"),
        ([1, 2], [1], "Lost"),
        ([1, 1], [1], "Draw"),
        ([1, 1, 3], [1], "Won"),
        ([1, 2, 3], [2], "3rd"),
        ([1, 3, 1, 3], [1], "Lost"),
        ([1, 1, 1, 1, 5], [4], "Lost"),
        ([2, 2, 2], [0], "Lost"),
        ([1], [0], "Done"),
        ([1, 2], [0, 1], "Played"),
        ([1, 2], [], "Played"),
        ([], [0], "Aborted"),
    ],
)
def test_verdicts(places, seats, word):
    assert result_in_a_word(Outcome(places), seats) == word


@pytest.mark.parametrize(("method", "path"), [("GET", "/no/such/page"), ("POST", "/live")])
def test_an_address_with_no_page_still_knows_the_visitor(web, method, path):
    guest = web.post("/api/guests").json()
    headers = {"cookie": f"turnhall={guest['token']}", "origin": str(web.base_url)}
    page = web.request(method, path, headers=headers)
    assert page.status_code in (404, 405)
    assert guest["user"]["name"] in page.text


def test_chance_is_found_in_the_games_that_have_it():
    names = "tictactoe", "connect4", "hex", "trails", "war", "risk", "fifteen", "lockstep"
    assert [name for name in names if has_chance(Offered(load_game(name)))] == list(names[4:])


class Plain(OpenGame[int]):
    seat_counts = (2, 3)
    played: int = 0

    def active(self) -> list[Seat]:
        return [self.played % self.seats]

    def moves(self, seat: Seat) -> list[int]:
        return [0, 1]

    def play(self, seat: Seat, move: int, ref: Referee) -> None:
        self.played += 1
        if self.rolls():
            ref.roll(1)

    def rolls(self) -> bool:
        return False


class LateRoll(Plain):
    def rolls(self) -> bool:
        return self.played == 150


class RollForThree(Plain):
    def rolls(self) -> bool:
        return self.seats == 3


class Dice(Struct, frozen=True):
    dice: bool = False


class OptionalRoll(Plain):
    options: Dice = Dice()

    def rolls(self) -> bool:
        return self.options.dice


class RollOnTime(Plain):
    def time_out(self, seat: Seat, ref: Referee) -> None:
        self.play(seat, ref.choice([0, 1]), ref)


class RollInATimer(Plain):
    def setup(self, ref: Referee) -> None:
        ref.after(60, self.wake)

    def wake(self, ref: Referee) -> None:
        ref.roll(1)


class Unplayable(Plain):
    def rolls(self) -> bool:
        raise KeyError


@pytest.mark.parametrize(
    "game", [Plain, LateRoll, RollForThree, OptionalRoll, RollOnTime, RollInATimer, Unplayable]
)
def test_chance_is_found_by_playing(game):
    assert has_chance(Offered(game)) == (game is not Plain)


def test_a_pause_and_an_empty_chair_do_not_hide_whether_there_is_chance():
    class Certain(Builder):
        def moves(self, seat):
            return ["brick", "done"]

    assert [has_chance(Offered(game)) for game in (Certain, Fuse, Cafe)] == [False, False, True]


def test_each_entry_of_a_trial_is_played_once():
    played = []

    class Counted(Plain):
        def rolls(self) -> bool:
            played.append(self.played)
            return self.played == 5

    assert has_chance(Offered(Counted))
    assert played == [1, 2, 3, 4, 5]


def test_clock_names():
    clocks = TimeControl(180, 2), TimeControl(30, 0), TimeControl(5, 0), TimeControl(days=1)
    assert list(map(clock_name, clocks)) == ["3+2", "0.5+0", "5s+0", "1 day a move"]


def test_a_chart_spans_round_levels():
    chart = lay_out([(1, 1000), (2, 1079), (9, 1040)])
    assert [level for level, _ in chart.levels] == [1000, 1020, 1040, 1060, 1080]
    assert chart.line == "0.0,100.0 50.0,1.2 100.0,50.0"
    assert lay_out([(1, 1000), (2, 1000)]).levels == [(1000, 100), (1010, 0)]
    assert lay_out([(1, 1000)]) is None


def test_a_browser_may_keep_the_sites_files_until_they_change(web):
    script = re.search(r'src="(/assets/\w+/site/frame.js)"', web.get("/").text)[1]
    kept = web.get(script)
    assert "immutable" in kept.headers["cache-control"]
    assert kept.text == web.get("/static/site/frame.js").text
    assert web.get("/assets/older/site/frame.js").headers["cache-control"] == "no-cache"
    assert web.get(script.replace("site/frame.js", "%2e%2e/app.py")).status_code == 404


class Fleets(Game[int]):
    """Both place five ships at once, and then seat 0 fires first."""

    placed: list[Seat] = []

    def active(self) -> list[Seat]:
        return [seat for seat in (0, 1) if self.placed.count(seat) < 5] or [0]

    def moves(self, seat: Seat) -> list[int]:
        return [0, 1]

    def play(self, seat: Seat, move: int, ref: Referee) -> None:
        self.placed.append(seat)

    def view(self, seat: Seat | None) -> int:
        return len(self.placed)


def test_a_game_that_only_sets_up_at_once_is_no_race():
    assert not is_race(Offered(Fleets))
