"""Pieces slide from where they were."""

import msgspec
import pytest

from tests.board.moving_games import Camp, Glyphs, Hops, Promoting, Rows, square
from tests.web.boards.harness import cell
from turnhall.board import card, row

# Shows a state, and finds where pieces are at that instant, before any time has passed.
SHOW = """async ([call, state, selectors]) => {
  const page = await import("/page.js");
  for (const old of document.getAnimations()) old.finish();
  page[call](JSON.parse(state));
  return selectors.map((selector) => {
    const { x, y, width, height } = document.querySelector(selector).getBoundingClientRect();
    return [x + width / 2, y + height / 2];
  });
}"""


def key(value):
    return f".drawn-table [data-key='{msgspec.json.encode(value).decode()}']"


def first_seen(board, move, *selectors, call="update"):
    board.match.play(0, move)
    state = msgspec.json.encode(board.state()).decode()
    places = board.page.evaluate(SHOW, [call, state, selectors])
    board.page.evaluate("document.getAnimations().forEach(each => each.finish())")
    return [pytest.approx(tuple(place), abs=1) for place in places]


@pytest.mark.parametrize("to", [0, 1])
def test_a_spectator_sees_a_card_leave_the_hand_and_the_gap_close(open_board, to):
    board = open_board(Rows, seat=None, motion=True)
    before = [board.centre(key(number)) for number in (2, 3)]
    assert first_seen(board, (2, to), key(2), key(3)) == before
    assert board.centre(key(2))[1] < before[0][1] - 50


def test_a_card_flies_over_the_edge_of_a_plane(open_board):
    board = open_board(Camp, seat=None, motion=True)
    before = board.centre(key(1))
    # Its flight goes by the page's clock.
    board.page.evaluate("() => { performance.now = () => 0 }")
    seen = first_seen(board, (1, 3), ".kit-ghost > *")
    board.page.evaluate("delete performance.now")
    assert seen == [before]
    board.page.wait_for_selector(".kit-ghost", state="detached")
    assert board.page.locator(key(1)).evaluate("card => getComputedStyle(card).opacity") == "1"


def test_nothing_slides_for_a_player_who_asked_for_less_motion(open_board):
    board = open_board(Rows)
    assert first_seen(board, (2, 0), key(2)) == [board.centre(key(2))]


@pytest.mark.parametrize("game", [Promoting, Glyphs])
def test_castling_slides_two_pieces_that_have_no_keys(open_board, game):
    board = open_board(game, seat=1, motion=True)
    before = [board.centre(cell(square(name))) for name in ("e1", "h1")]
    tokens = [f"{cell(square(name))} > span > *" for name in ("g1", "f1")]
    assert first_seen(board, "e1g1", *tokens) == before


def test_a_dragged_king_is_there_at_once_and_its_rook_slides(open_board):
    board = open_board(Promoting, seat=0, motion=True)
    board.hold(cell(square("e1")), cell(square("g1")))
    board.page.mouse.up()
    places = [board.centre(cell(square(name))) for name in ("g1", "h1")]
    tokens = [f"{cell(square(name))} > span > *" for name in ("g1", "f1")]
    assert first_seen(board, "e1g1", *tokens, call="answer") == places


def test_a_cells_key_slides_its_contents_and_what_stays_goes_with_the_board(open_board):
    board = open_board(Hops, motion=True)
    before = board.centre(cell(0))
    seen = first_seen(board, (0, 1, 3), f"{key('frog')} > span", f"{key('log')} > span")
    assert board.centre(cell(0)) != before
    assert seen == [before, board.centre(cell(4))]


def test_pieces_that_share_a_key_stay_still(open_board):
    class Twins(Rows):
        @staticmethod
        def draw_board(view, seat, moves):
            return row(card(number, key="same") for number in view.held)

    board = open_board(Twins, motion=True)
    cards = [f".drawn-card:nth-child({n})" for n in (1, 3)]
    assert first_seen(board, (2, 0), *cards) == [board.centre(each) for each in cards]
