"""Words on cells and cards, and signs that are black or white."""

import io

import pytest
from PIL import Image

from tests.board.drawn_games import showing
from tests.web.boards.harness import PHONE, cell
from turnhall.board import card, grid, hexes, row, text

WORDS = ["moon", "cat", "dragon", "mammoth", "ice cream"]
# For each word, its size, and whether it is on one line within its cell or card.
SETTING = """(boxes) => boxes.flatMap((box) => {
  const texts = document.createTreeWalker(box, NodeFilter.SHOW_TEXT);
  const { left, right } = box.getBoundingClientRect();
  const found = [];
  while (texts.nextNode()) {
    const text = texts.currentNode;
    for (const word of text.data.matchAll(/\\S+/g)) {
      const range = new Range();
      range.setStart(text, word.index);
      range.setEnd(text, word.index + word[0].length);
      const [ink, more] = range.getClientRects();
      const size = parseFloat(getComputedStyle(text.parentElement).fontSize);
      found.push([size, !more && left <= ink.left && ink.right <= right]);
    }
  }
  return found;
})"""


def setting(board):
    return {*map(tuple, board.page.eval_on_selector_all(".drawn-cell, .drawn-card", SETTING))}


@pytest.mark.parametrize(
    "lay_out",
    [
        lambda words: grid(words * 5, 5),
        lambda words: hexes(map(text, words * 5), 5),
        lambda words: row(card(word + "s") for word in words),
    ],
    ids=["squares", "hexagons", "cards"],
)
def test_words_are_whole_and_of_one_size_even_when_the_longest_goes(open_board, lay_out):
    board = open_board(showing(lay_out(WORDS)), size=PHONE)
    [(size, is_whole)] = setting(board)
    assert is_whole
    assert size > 7
    board.match = showing(lay_out(["cow"] * 5))
    board.show()
    assert setting(board) == {(size, True)}


@pytest.mark.parametrize("dark", [False, True])
def test_chessmen_keep_their_colours(open_board, dark):
    board = open_board(showing(grid("♜♖", 2)), dark=dark)
    shades = []
    for square in 0, 1:
        shot = Image.open(io.BytesIO(board.page.locator(cell(square)).screenshot())).convert("L")
        x, y = shot.width // 2, shot.height // 2
        middle = sorted(shot.crop((x - 4, y - 8, x + 4, y + 8)).tobytes())
        shades.append(middle[len(middle) // 2])
    assert shades[0] < 40
    assert shades[1] > 240
