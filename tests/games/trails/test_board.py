from itertools import pairwise

from tests.web.boards.harness import PHONE, Board, new_page
from turnhall import Match
from turnhall.games.trails import Trails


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
