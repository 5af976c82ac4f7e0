"""What is animated when one drawing becomes the next."""

import pytest

from turnhall import OpenGame
from turnhall.board import card, column, hand, note, row, token

MARK = "faces => faces.forEach(face => { face.isOld = true })"
NEW = "faces => faces.filter(face => !face.isOld).map(face => face.parentNode.ariaLabel)"


def holding(box, piece):
    class Holding(OpenGame[int]):
        """A 2 draws a 9, and a 3 puts a note above the hand."""

        held: tuple[int, ...] = (1, 2, 3, 4, 5)

        def moves(self, seat):
            return self.held

        def play(self, seat, move, ref):
            self.held = (*(n for n in self.held if n != move), *[9] * (move == 2))

        @staticmethod
        def draw_board(view, seat, moves):
            pieces = box(piece(n, move=n, label=str(n)) for n in view.held)
            return column(3 not in view.held and note("No threes"), pieces)

    return Holding


@pytest.mark.parametrize(
    ("box", "piece"), [(hand, card), (row, card), (row, lambda n, **traits: token(0, n, **traits))]
)
def test_only_a_piece_that_is_new_arrives(open_board, box, piece):
    board = open_board(holding(box, piece))
    faces = board.page.locator("[role=button] > [data-shows]")
    for move, arrivals in (1, []), (2, ["9"]), (3, []):
        faces.evaluate_all(MARK)
        board.play(move)
        assert faces.evaluate_all(NEW) == arrivals
    assert faces.evaluate_all("faces => faces.map(f => f.parentNode.ariaLabel)") == ["4", "5", "9"]


def test_focus_passes_from_a_played_card_to_its_neighbour(open_board):
    board = open_board(holding(hand, card))
    board.page.get_by_role("button", name="4").focus()
    board.press("Enter", "Enter", "Enter")
    assert board.sent == [4, 5, 3]
