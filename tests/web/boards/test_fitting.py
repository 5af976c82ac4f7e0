"""At every size, in a wide font, no label of a board is cut and nothing lies over its field."""

import pytest

from tests.board.drawn_games import Discard, Pawns
from tests.games.risk.positions import ALASKA, KAMCHATKA, NUMBER, WILD, conquest, play, staged
from turnhall import Match, load_game
from turnhall.games.risk import turn
from turnhall.games.risk.cards import Card
from turnhall.games.risk.moves import Attack, Pick

# The room that the table's page gives a board on phones, either way up, and on desks.
ROOMS = (344, 555), (420, 312), (395, 327), (880, 650), (640, 480), (344, 441)
NONE = {room: [] for room in ROOMS}
WIDE_FONT = """() => {
  const { style } = document.querySelector("#board");
  style.font = "1em Verdana, 'DejaVu Sans', monospace";
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("#board :not(svg *) { letter-spacing: 0.06em }");
  document.adoptedStyleSheets = [sheet];
}"""
RESET = "document.querySelector('#board').style.cssText = ''; document.adoptedStyleSheets = []"
# A player's name may be of any length, and so may end in an ellipsis.
CUT_LABELS = """() => {
  const texts = document.createTreeWalker(document.querySelector("#board"), NodeFilter.SHOW_TEXT);
  const cut = [];
  while (texts.nextNode()) {
    const text = texts.currentNode;
    const range = new Range();
    range.selectNode(text);
    const ink = range.getBoundingClientRect();
    const skipped = "svg, .sr-only, .risk-player, .fifteen-name";
    if (!text.data.trim() || !ink.width || text.parentElement.closest(skipped)) continue;
    for (let box = text.parentElement; box.id !== "board"; box = box.parentElement) {
      const holds = box.matches("button, li, .risk-card, .board-frame");
      if (!holds && getComputedStyle(box).overflow === "visible") continue;
      const { left, right, top, bottom } = box.getBoundingClientRect();
      const across = Math.max(left - ink.left, ink.right - right);
      if (across > 1 || Math.max(top - ink.top, ink.bottom - bottom) > 3) cut.push(text.data);
    }
  }
  return cut;
}"""
COVERING = """(selector) => {
  const field = document.querySelector(selector);
  const { left, right, top, bottom } = field.getBoundingClientRect();
  const others = [...document.querySelectorAll("#board :is(button, p, .risk-tray)")];
  return others.filter((other) => {
    const box = other.getBoundingClientRect();
    const across = Math.min(right, box.right) - Math.max(left, box.left);
    const down = Math.min(bottom, box.bottom) - Math.max(top, box.top);
    return across > 1 && down > 1 && !other.matches(".fifteen-tile");
  }).map((other) => other.textContent || other.ariaLabel);
}"""
LONGEST = sorted(NUMBER, key=len)[-5:]
HAND = [*(Card("infantry", NUMBER[name]) for name in LONGEST[:3]), WILD]
FRONT = {ALASKA: (0, 120), KAMCHATKA: (1, 100)}


def after(match, *moves):
    play(match, *moves)
    return match


def battle(seats=3):
    match = staged(FRONT, phase=turn.Attacking(), hands=[HAND], seats=seats)
    return after(match, Attack(ALASKA, KAMCHATKA))


def in_each_room(board):
    board.page.evaluate(WIDE_FONT)
    try:
        for width, height in ROOMS:
            size = f"width: {width}px; height: {height}px"
            board.page.evaluate(
                "size => { document.querySelector('#board').style.cssText += size }", size
            )
            board.page.evaluate(
                "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"
            )
            yield width, height
    finally:
        board.page.evaluate(RESET)


STARTS = {
    "battle": battle,
    "battle of six": lambda: battle(6),
    "trade": lambda: staged(FRONT, hands=[HAND]),
    "deploy": lambda: after(staged(FRONT, hands=[HAND]), Pick(ALASKA)),
    "occupy": lambda: conquest(hands=[HAND]),
    "fortify": lambda: staged(FRONT, phase=turn.Fortifying(), hands=[HAND]),
    "swap": lambda: after(Match(load_game("hex")), 0),
    "war": lambda: Match(load_game("war")),
    "fifteen": lambda: Match(load_game("fifteen"), {"size": 5}, 3),
    "fifteen of six": lambda: Match(load_game("fifteen"), {"size": 5}, 6),
    "pawns": lambda: Match(Pawns),
    "cards": lambda: Match(Discard),
}


@pytest.mark.parametrize("name", STARTS)
def test_no_label_is_cut(open_board, name):
    board = open_board(STARTS[name](), size=(900, 670))
    cut = {room: board.page.evaluate(CUT_LABELS) for room in in_each_room(board)}
    assert cut == NONE


def test_no_label_is_cut_in_the_warning_before_placing_or_after_it(open_board):
    board = open_board(STARTS["trade"](), size=(900, 670))
    for pressed in f".risk-token[data-territory='{ALASKA}']", ".risk-done":
        board.click(pressed)
        assert {room: board.page.evaluate(CUT_LABELS) for room in in_each_room(board)} == NONE


def test_nothing_covers_the_map(open_board):
    board = open_board(battle(), size=(900, 670))
    covering, cut = {}, {}
    for room in in_each_room(board):
        board.match = battle()
        board.play(110)
        covering[room] = board.page.evaluate(COVERING, ".risk-map")
        cut[room] = board.page.evaluate(CUT_LABELS)
    assert covering == cut == NONE


def test_nothing_covers_the_tiles_as_the_slides_run_out(open_board):
    board = open_board("fifteen", {"slide_limit": 100}, size=(900, 670), seat=0)
    assert "100" in board.page.inner_text(".fifteen-warning")
    covering = {
        room: board.page.evaluate(COVERING, ".fifteen-tray") for room in in_each_room(board)
    }
    assert covering == NONE
