"""A finger plays what it is on, once. Touches go through Chromium's own adjustment."""

import pytest

from tests.board.drawn_games import Pawns
from tests.games.risk.positions import ALASKA, KAMCHATKA, staged
from tests.web.boards.harness import PHONE, POINTS, cell
from turnhall import Match, OpenGame, load_game
from turnhall.board import grid, hexes
from turnhall.games.risk import turn
from turnhall.games.risk.moves import Attack

COUNTER = """export const mount = (element, { play }) => {
  const button = element.appendChild(document.createElement("button"));
  button.dataset.repeats = button.textContent = "More";
  button.onclick = () => play(1);
  return { update() {} };
};"""
# Its first button makes no move, and gives way to one that does.
COVERED = """export const mount = (element, { play }) => {
  element.innerHTML = "<button>Close</button><button hidden>Fold</button>";
  const [cover, fold] = element.children;
  cover.onclick = () => { cover.remove(); fold.hidden = false; };
  fold.onclick = () => play(1);
  return { update() {} };
};"""


class Squares(OpenGame[int]):
    def moves(self, seat):
        return list(range(121))

    def play(self, seat, move, ref):
        pass

    @staticmethod
    def draw_board(view, seat, moves):
        return grid([None] * 121, 11, moves=moves)


class Hexagons(Squares):
    @staticmethod
    def draw_board(view, seat, moves):
        return hexes([None] * 121, 11, moves=moves)


def points_in(board, selector, most=12):
    board.page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
    points = board.page.locator(selector).evaluate(POINTS, most)
    assert len(points) == most
    return points


def centre(board, selector):
    box = board.page.locator(selector).first.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def fortifying():
    return staged(dict.fromkeys(range(41), (0, 2)), seats=3, phase=turn.Fortifying())


@pytest.mark.parametrize(
    ("start", "selector", "move"),
    [
        (lambda: Match(load_game("hex"), {"size": 7}), cell(24), 24),
        (lambda: Match(load_game("connect4")), cell(17), 3),
        (lambda: Match(load_game("tictactoe")), cell(4), 4),
        (lambda: Match(Squares), cell(60), 60),
        (lambda: Match(Hexagons), cell(60), 60),
        (fortifying, ".risk-land[data-territory='2']", {"type": "pick", "territory": 2}),
    ],
    ids=["hex", "connect4", "tictactoe", "squares", "hexagons", "marchlands"],
)
def test_an_off_centre_touch_plays_what_is_under_it(open_board, start, selector, move):
    board = open_board(start(), size=PHONE)
    for point in points_in(board, selector):
        board.match, board.sent = start(), []
        board.show()
        board.touch(*point)
        assert board.sent == [move], point


@pytest.mark.parametrize("size", [11, 19])
def test_a_touch_aims_at_the_small_cell_under_it(open_board, size):
    board = open_board("hex", {"size": size}, size=PHONE)
    for point in points_in(board, cell(5 * size + 5), 50):
        board.show(moves=[])
        board.show()
        board.touch(*point)
        assert board.page.inner_text(".hex-confirm") == "Play f6", point


def test_a_touch_on_a_tile_that_cannot_slide_moves_no_other(open_board):
    board = open_board("fifteen", {"size": 5}, size=PHONE, seat=0)
    for point in points_in(board, ".fifteen-tile[aria-disabled=true] >> nth=0"):
        board.touch(*point)
    assert board.sent == []


@pytest.mark.parametrize(
    ("game", "selector"), [("connect4", cell(17)), (Squares, cell(60)), ("war", ".war button")]
)
def test_a_double_tap_plays_once(open_board, game, selector):
    board = open_board(game, size=PHONE)
    x, y = centre(board, selector)
    board.touch(x, y)
    board.touch(x + 5, y - 4, after=0.15)
    assert len(board.sent) == 1
    board.touch(x, y)
    assert len(board.sent) == 2


def test_neither_a_double_tap_nor_a_held_key_rolls_twice(open_board):
    match = staged({ALASKA: (0, 30), KAMCHATKA: (1, 30)}, phase=turn.Attacking())
    match.play(0, Attack(ALASKA, KAMCHATKA))
    board = open_board(match, size=PHONE)
    point = centre(board, ".risk-rolls button")
    board.touch(*point)
    board.touch(*point, after=0.15)
    assert len(board.sent) == 1

    board.page.focus(".risk-rolls button")
    for _ in range(3):
        board.page.keyboard.down("Enter")
        board.settle()
    board.page.keyboard.up("Enter")
    assert len(board.sent) == 2


def test_quick_taps_count_if_they_are_apart_or_made_no_move(open_board):
    board = open_board("connect4", size=PHONE)
    for column in 2, 3:
        board.touch(*centre(board, cell(14 + column)), after=0.1)
    assert board.sent == [2, 3]

    board = open_board(Pawns, size=PHONE)
    for _ in range(2):
        board.touch(*centre(board, cell(13)), after=0.1)
    assert board.page.locator("[data-role=chosen]").count() == 0


def test_a_double_tap_does_not_press_what_its_first_half_uncovers(open_board):
    board = open_board(Squares, files={"board.js": COVERED})
    point = centre(board, "#board button")
    board.touch(*point)
    board.touch(*point, after=0.1)
    assert board.sent == []
    board.touch(*point)
    assert board.sent == [1]


def test_a_double_tap_aims_at_a_small_cell_and_plays_it(open_board):
    board = open_board("hex", {"size": 11}, size=PHONE)
    board.touch(*centre(board, cell(60)))
    assert board.sent == []
    board.touch(*centre(board, cell(60)), after=0.1)
    assert board.sent == [60]


def test_a_board_can_ask_for_every_tap(open_board):
    board = open_board(Squares, files={"board.js": COUNTER})
    for _ in range(3):
        board.touch(*centre(board, "#board button"), after=0.1)
    assert board.sent == [1, 1, 1]


@pytest.mark.parametrize("game", ["hex", "connect4", "fifteen", "trails", Hexagons])
def test_a_pinch_plays_nothing(open_board, game):
    board = open_board(game, size=PHONE, seat=0)
    x, y = 180, 260
    for dx, dy in (1, 0), (-1, 0), (0, 1), (0, -1):
        gaps = 90, 70, 50, 30
        board.gesture(*([(x - dx * g, y - dy * g), (x + dx * g, y + dy * g)] for g in gaps))
    assert board.sent == []


@pytest.mark.parametrize("game", ["connect4", "tictactoe", Squares])
def test_a_scroll_plays_nothing(open_board, game):
    board = open_board(game, size=PHONE)
    board.gesture(*([(180, y)] for y in (340, 330, 320, 310)))
    assert board.sent == []
