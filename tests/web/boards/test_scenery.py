"""Skies, tiles and flaps. Village's tests play on them."""

import pytest

from turnhall import OpenGame
from turnhall.board import backdrop, panel, text, tiles


class Night(OpenGame[int]):
    def moves(self, seat):
        return [0]

    def play(self, seat, move, ref):
        self.to_move = 1 - seat

    @staticmethod
    def draw_board(view, seat, moves):
        houses = tiles(panel(text("a few words" * owner), seat=owner, move=0) for owner in (0, 1))
        return backdrop("day" if view.to_move else "night", houses)


def test_a_sky_sets_light_or_dark_and_tiles_have_one_size(open_board):
    board = open_board(Night)
    scheme = "board => getComputedStyle(board).colorScheme"
    assert board.page.eval_on_selector(".drawn", scheme) == "dark"
    assert board.accessibility_faults() == []
    one, other = (tile.bounding_box() for tile in board.page.locator(".drawn-panel").all())
    assert (one["width"], one["height"]) == pytest.approx((other["width"], other["height"]))
    board.play(0)
    assert board.page.eval_on_selector(".drawn", scheme) == "light"


def test_an_unknown_sky_is_refused():
    with pytest.raises(ValueError, match="there is no sky 'noon'"):
        backdrop("noon")
