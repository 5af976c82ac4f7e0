from itertools import pairwise

from tests.web.boards.harness import FINGERTIP, PHONE, Board, new_page
from turnhall import Match
from turnhall.games.trails import Trails
from turnhall.games.trails.rules import PAUSE_TICKS, READY_TICKS

WAYS = "up", "right", "down", "left"


def place(board):
    text = board.page.locator(".trails-head").first.get_attribute("transform")
    return [float(number) for number in text.removeprefix("translate(")[:-1].split(",")]


def test_keys_swipes_and_the_pad_steer(open_board):
    board = open_board(Trails, seat=0, size=PHONE)
    for key in "ArrowUp", "a":
        board.page.keyboard.press(key)
    board.settle()
    board.tick(2)
    assert place(board) == [7, 15]
    assert board.page.locator(".trails [aria-live]").text_content() == "left, 7 clear"

    board.page.mouse.move(200, 200)
    board.page.mouse.down()
    board.page.mouse.move(200, 150, steps=4)
    board.page.mouse.move(260, 150, steps=4)
    board.page.mouse.up()
    board.tap(board.page.get_by_role("button", name="down"))
    assert board.sent == ["up", "left", "up", "right", "down"]
    assert board.accessibility_faults() == []


def test_a_turn_chosen_in_the_countdown_is_sent_when_it_ends(open_board):
    board = open_board(Trails, seat=0)
    board.show(status="countdown", moves=[], active=[])
    board.press("ArrowDown")
    assert board.sent == []
    board.show()
    board.settle()
    assert board.sent == ["down"]


def test_riders_glide_between_ticks_and_jump_when_a_replay_steps_back(browser):
    # A page of its own, because a fake clock cannot be taken out again.
    board = Board(new_page(browser, size=PHONE, motion=True), Match(Trails), seat=None)
    start = board.match.view(None)
    board.page.clock.install(time=0)
    board.page.clock.pause_at(60)
    columns = []
    for _ in range(3):
        board.tick()
        for _ in range(3):
            board.page.clock.run_for(33)
            columns.append(place(board)[0])
    assert all(0 < after - before < 0.6 for before, after in pairwise([8, *columns]))
    assert 10.5 < columns[-1] <= 11
    board.show(view=start)
    assert place(board) == [8, 16]
    assert board.errors == []
    board.page.close()


def test_every_tap_of_the_pad_counts(open_board):
    board = open_board(Trails, seat=0, size=PHONE)
    devtools = board.page.context.new_cdp_session(board.page)
    keys = {way: board.page.get_by_role("button", name=way).bounding_box() for way in WAYS}

    def on(way, across=0.5, down=0.5):
        box = keys[way]
        return box["x"] + across * box["width"], box["y"] + down * box["height"]

    def sent_by(*steps):
        """Each step is a kind of touch event, and its fingers by their ids."""
        board.sent.clear()
        for kind, fingers in steps:
            points = [{"id": n, "x": x, "y": y} | FINGERTIP for n, (x, y) in fingers.items()]
            devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        board.page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
        board.settle()
        return board.sent

    def taps(*points):
        return [step for at in points for step in (("touchStart", {0: at}), ("touchEnd", {}))]

    # None is answered before the last is made, and some would be double taps.
    quick = ["up", "left", "left", "down", "down", "down", "right", "up"]
    assert sent_by(*taps(*map(on, quick))) == quick

    corners = [(way, x, y) for way in WAYS for x, y in ((0.01, 0.02), (0.99, 0.98))]
    assert sent_by(*taps(*(on(*corner) for corner in corners))) == [way for way, *_ in corners]
    x, y = on("left", 1, 0.25)
    assert sent_by(*taps((x + 1, y))) == ["left"]

    # A second thumb comes down before the first has lifted, and then both come down at once.
    rolling = ("touchStart", {0: on("left")}), ("touchStart", {0: on("left"), 1: on("up")})
    assert sent_by(*rolling, ("touchEnd", {})) == ["left", "up"]
    both = "touchStart", {0: on("right"), 1: on("down")}
    assert sorted(sent_by(both, ("touchEnd", {}))) == ["down", "right"]

    slipping = ("touchStart", {0: on("left", 0.2)}), ("touchMove", {0: on("left", 0.8)})
    assert sent_by(*slipping, ("touchEnd", {})) == ["left"]


def test_the_score_and_the_winner_show_and_a_turn_waits_for_the_next_round(open_board):
    board = open_board(Trails, {"arena": "small", "wins": 2}, seat=0, size=PHONE)
    banner = board.page.locator(".trails-banner")
    board.play("up", seat=0)
    board.tick(9)
    assert banner.inner_text() == "Ben wins the round"
    assert board.page.locator(".trails-score b").all_inner_texts() == ["0/2", "1/2"]
    assert board.accessibility_faults() == []

    for _ in range(PAUSE_TICKS - READY_TICKS):
        board.match.tick()
    board.show()
    assert banner.locator("span, b").all_inner_texts() == ["Round 2", "2"]
    board.press("ArrowDown")
    assert board.sent == []
    for _ in range(READY_TICKS):
        board.match.tick()
    board.show()
    board.settle()
    assert (board.sent, banner.inner_text()) == (["down"], "")
