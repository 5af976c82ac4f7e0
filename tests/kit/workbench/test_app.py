"""`turnhall dev`, as an author uses it."""

import re
import shutil
import socket
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import httpx
import psutil
import pytest
from playwright.sync_api import expect

from tests.support.chromium import accessibility_faults
from tests.support.duel import ADDED, DUEL, RENAMED, migrated
from turnhall.cli.dev import dev

EXAMPLE = Path(__file__).parents[3] / "examples" / "liars_dice.py"
TICKING = """
from msgspec import Struct
from turnhall import OpenGame
class Options(Struct, frozen=True):
    length: int = 50
class Fuse(OpenGame[int]):
    tick_seconds = 0.01
    options: Options = Options()
    burnt: int = 0
    def moves(self, seat): return []
    def play(self, seat, move, ref): pass
    def tick(self, ref):
        self.burnt += 1
        if self.burnt == self.options.length: self.declare_winner(1)
"""
BOARD = """export const mount = (element) => ({
  update({ view }) { element.textContent = `burnt ${view.burnt.toFixed()}`; },
});
"""

PUB = """
from turnhall import DropIn, OpenGame
class Pub(OpenGame[str], DropIn):
    seat_counts = (3,)
    orders: int = 0
    rung: int = 0
    def setup(self, ref):
        ref.channel("snug", [0, 1], [0])
        ref.name_seat(0, "Landlord", "red")
        ref.after(600, self.ring, 1, label="Closing time")
    def join(self, seat, ref): pass
    def leave(self, seat, ref): pass
    def moves(self, seat): return ["order"]
    def play(self, seat, move, ref):
        ref.undoable()
        ref.after(100, self.ring, 10)
        self.orders += 1
    def ring(self, times, ref): self.rung += times
"""


@pytest.fixture(scope="module")
def bench(tmp_path_factory):
    file = Path(shutil.copy(EXAMPLE, tmp_path_factory.mktemp("dev")))
    command = [sys.executable, "-m", "turnhall", "dev", file, "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        url = re.search(r"http://\S+/", process.stdout.readline())[0]
        yield SimpleNamespace(file=file, url=url, pid=process.pid)
        process.terminate()


@pytest.fixture
def page(browser, bench):
    errors = []
    with browser.new_context(
        viewport={"width": 1340, "height": 600}, reduced_motion="reduce"
    ) as tab:
        page = tab.new_page()
        page.on("pageerror", lambda error: errors.append(error.stack))
        yield page
    assert errors == []


def board(page, name):
    return page.frame_locator(f'iframe[title="{name}\'s board"]')


def move(page, seat, name, place):
    board(page, f"Seat {seat}").get_by_role("button", name=name, exact=True).click()
    expect(page.locator("#place")).to_have_text(place)


def test_an_author_plays_branches_breaks_the_rules_and_mends_them(page, bench):
    rules = EXAMPLE.read_text(encoding="utf-8")
    bench.file.write_text(rules, encoding="utf-8")
    place, fault = page.locator("#place"), page.locator("#fault")
    page.goto(bench.url)
    for name, hidden in ("Seat 0", 1), ("Seat 1", 1), ("Spectator", 2):
        expect(board(page, name).get_by_role("img", name="5 hidden dice")).to_have_count(hidden)
    expect(page.locator("#state li")).to_have_count(10)

    time_outs = page.get_by_role("button", name="Time out")
    expect(time_outs.first).to_be_enabled()
    expect(time_outs.last).to_be_disabled()

    move(page, 0, "Bid 1 1", "1 / 1")
    move(page, 1, "Bid 1 2", "2 / 2")
    page.get_by_role("button", name="Step back").click()
    move(page, 1, "Liar!", "2 / 2")
    expect(page.locator("#log")).to_contain_text("calls liar")

    bench.file.write_text(rules.replace("if found", "if fuond"), encoding="utf-8")
    page.get_by_role("button", name="Replay").click()
    expect(fault).to_contain_text("NameError")
    expect(fault.locator("mark")).to_contain_text("if fuond")
    expect(place).to_have_text("1 / 2")
    assert accessibility_faults(page) == []
    bench.file.write_text(rules.replace("lost a die", "paid a die"), encoding="utf-8")
    expect(board(page, "Spectator").locator("#board")).to_contain_text("paid a die")
    expect(fault).to_be_hidden()

    page.reload()
    page.get_by_label("Other branches").select_option(label="Seed 1, to entry 2: count 1, face 2")
    expect(board(page, "Spectator").locator("#board")).to_contain_text("Seat 1 bids")
    page.get_by_role("button", name="Bot move").click()
    expect(place).to_have_text("3 / 3")

    page.get_by_label("Seats").select_option("3")
    page.get_by_role("region", name="Seat 2").wait_for()
    dealt = page.locator("#state").inner_text()
    page.get_by_label("Seed").fill(" 7 ")
    page.keyboard.press("Enter")
    expect(page.locator("#state")).not_to_have_text(dealt, use_inner_text=True)
    page.get_by_role("region", name="Seat 0").get_by_label("Bot").check()
    expect(place).to_have_text("1 / 1")


def test_the_match_is_kept_across_edits_even_those_that_cannot_carry_it(page, bench):
    bench.file.write_text(DUEL)
    place, fault, state = (page.locator(name) for name in ("#place", "#fault", "#state"))

    def holds(field, first, second):
        expect(state).to_contain_text(re.compile(f"{field}(Seat 0)?{first}(Seat 1)?{second}"))

    page.goto(bench.url)
    move(page, 0, "2", "1 / 1")
    # These rules would neither deal nor play the match so far in the same way.
    bench.file.write_text(ADDED.replace("[5, 5]", "[9, 9]").replace("[1, 2]", "[1]"))
    expect(state).to_contain_text("unused")
    holds("lives", 5, 3)
    bench.file.write_text(DUEL)
    move(page, 1, "2", "2 / 2")

    bench.file.write_text(RENAMED)
    expect(fault).to_contain_text("`lives`")
    expect(fault).to_contain_text("@migration(Duel, revision=1)")
    page.reload()
    bench.file.write_text(migrated('state["health"] = state.pop("livs")'))
    expect(fault.locator("mark")).to_contain_text("livs")
    bench.file.write_text(migrated().replace("[5, 5]", "[9, 9]"))
    expect(fault).to_be_hidden()
    holds("health", 3, 3)
    move(page, 0, "1", "3 / 3")
    holds("health", 3, 2)
    page.get_by_role("button", name="To the start").click()
    holds("health", 5, 5)
    page.get_by_role("button", name="To the end").click()

    page.get_by_role("button", name="Replay").click()
    holds("health", 7, 6)
    page.get_by_label("Other branches").select_option(index=1)
    holds("health", 3, 2)
    expect(place).to_have_text("3 / 3")


def test_a_match_too_large_for_the_tab_to_store_survives_a_reload(page, bench):
    large = DUEL.replace("    lives: list", "    padding: str = 'x' * 1_500_000\n    lives: list")
    large += "    def view(self, seat): return Duel(lives=self.lives, padding='')"
    bench.file.write_text(large)
    page.goto(bench.url)
    move(page, 0, "2", "1 / 1")
    move(page, 1, "1", "2 / 2")
    bench.file.write_text(large.replace("[5, 5]", "[9, 9]"))
    page.reload()
    expect(page.locator("#state")).to_contain_text("livesSeat 04Seat 13")


def test_a_realtime_game_ticks_on_its_own_board_js(page, bench):
    script = bench.file.with_name("board.js")
    script.write_text(BOARD)
    bench.file.write_text(TICKING)
    page.goto(bench.url)
    page.get_by_label("Length").fill("4")
    page.get_by_role("button", name="Tick").click()
    expect(board(page, "Seat 1").locator("#board")).to_have_text("burnt 1")
    page.get_by_role("button", name="Run").click()
    expect(page.locator("#status")).to_have_text("Over. Places: 2, 1.")
    expect(page.locator("#place")).to_have_text("4 / 4")

    script.write_text(BOARD.replace("view.burnt", "view.burned"))
    expect(page.locator("#fault")).to_contain_text("board.js, line 2")
    script.unlink()
    expect(page.locator("#fault")).to_be_hidden()


def test_an_author_skips_ahead_undoes_and_frees_a_chair(page, bench):
    bench.file.write_text(PUB)
    page.clock.install()
    page.goto(bench.url)
    timers, state, log = (page.locator(name) for name in ("#timers li", "#state", "#log"))
    seats = [page.get_by_role("region", name=f"Seat {seat}") for seat in range(3)]
    expect(page.locator("#channels td")).to_have_text(["0, 1", "0"])
    expect(seats[0]).to_contain_text("Landlord")

    move(page, 0, "order", "4 / 4")
    expect(timers).to_have_text(["ring(10) secret1:40", "ring(1) Closing time10:00"])
    expect(board(page, "Seat 1").get_by_role("timer")).to_have_text(["10:00"])
    page.get_by_label("seconds").fill("30")
    page.get_by_role("button", name="Skip ahead").click()
    expect(timers.first).to_contain_text("1:10")
    page.get_by_role("button", name="Undo", exact=True).click()
    expect(timers).to_have_text(["ring(1) Closing time9:30"])

    move(page, 0, "order", "6 / 6")
    seats[2].get_by_role("button", name="Leave").click()
    expect(seats[2]).to_contain_text("empty chair")
    page.get_by_role("button", name="Skip ahead").click()
    expect(timers.first).to_contain_text("1:10")
    assert accessibility_faults(page) == []

    bench.file.write_text(PUB.replace("+= times", "+= 7 * times"))
    expect(page.locator("#saved")).to_contain_text("Reloaded")
    page.reload()
    expect(timers.first).to_contain_text("1:10")
    page.get_by_role("button", name="Next timer").click()
    expect(state).to_contain_text("rung70")
    seats[2].get_by_role("button", name="Sit down").click()
    expect(log.locator("li").last).to_contain_text("sits down")

    with page.expect_response("**/show"):
        page.get_by_role("button", name="Run time").click()
    page.clock.fast_forward(480_000)
    expect(state).to_contain_text("rung77")
    expect(timers).to_have_text(["No timer is pending."])


def test_the_log_numbers_moves_and_not_ticks(page, bench):
    bench.file.write_text(TICKING.replace("return []", "return [7]"))
    page.goto(bench.url)
    for ticks in 1, 2:
        page.locator("#tick").click()
        expect(page.locator("#place")).to_have_text(f"{ticks} / {ticks}")
    move(page, 0, "7", "3 / 3")
    expect(page.locator("#log button > b:not(:empty)")).to_have_text(["1"])


def test_it_listens_on_loopback_alone(bench):
    process = psutil.Process(bench.pid)
    sockets = [s for each in (process, *process.children()) for s in each.net_connections()]
    assert [s.laddr.ip for s in sockets if s.status == "LISTEN"] == ["127.0.0.1"]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"host": "localhost:9", "origin": "http://localhost:9"}, 200),
        ({"host": "localhost.example.com"}, 403),
        ({"origin": "http://example.com"}, 403),
        ({"origin": "http://127.0.0.1:9"}, 403),
        ({"origin": "null"}, 403),
        ({"sec-fetch-site": "cross-site", "sec-fetch-dest": "script"}, 403),
    ],
)
def test_it_answers_its_own_page_alone(bench, headers, status):
    with httpx.Client(base_url=bench.url, headers=headers, trust_env=False, timeout=30) as client:
        assert client.post("/show", json={}).status_code == status
        assert client.get("/").status_code == status


def test_bad_requests_are_refused_and_the_rules_are_not_served(bench):
    with httpx.Client(base_url=bench.url, trust_env=False, timeout=30) as client:
        assert client.post("/show", json={"seed": "-1"}).status_code == 400
        assert client.post("/show", json={}).status_code == 200
        assert client.get("/board/liars_dice.py").status_code == 404


def test_a_missing_game_and_a_busy_port_are_explained(capsys):
    with pytest.raises(SystemExit):
        dev("nothing.py")
    assert "no file or installed game called 'nothing.py'" in capsys.readouterr().err
    with socket.create_server(("127.0.0.1", 0)) as busy, pytest.raises(SystemExit):
        dev("Hex", port=busy.getsockname()[1])
    assert "Try --port 0" in capsys.readouterr().err


def test_a_missing_picture_is_named_and_a_saved_one_shows(page, bench):
    source = f"{TICKING}    @staticmethod\n    def draw_board(view, seat, moves):\n"
    source += "        from turnhall.board import picture\n"
    source += "        return picture('assets/art/fuse.svg')\n"
    bench.file.write_text(source.replace("tick_seconds = 0.01", "tick_seconds = 5"), "utf-8")
    page.goto(bench.url)
    expect(page.locator("#fault")).to_contain_text("There is no picture assets/art/fuse.svg")

    (folder := bench.file.parent / "assets/art").mkdir(parents=True)
    for width in 2, 30:
        drawing = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} 1"/>'
        (folder / "fuse.svg").write_text(drawing)
        fuse = board(page, "Spectator").get_by_role("img", name="fuse")
        expect(fuse).to_have_attribute("style", re.compile(rf"--art-shape: {width}\b"))
        expect(page.locator("#fault")).to_be_hidden()
    shutil.rmtree(folder.parent)
