from tests.games.fifteen.test_rules import NearlySolved
from tests.web.boards.harness import PHONE
from turnhall import Match

TILES = """() => {
    const cells = Array(16).fill(0);
    for (const tile of document.querySelectorAll(".fifteen-tile")) {
        const at = (name) => Number(tile.style.getPropertyValue(name));
        cells[at("--row") * 4 + at("--column")] = Number(tile.textContent);
    }
    return cells;
}"""


def tile(board, number):
    return board.page.locator(".fifteen-tile").nth(number - 1)


def test_slides_show_at_once_and_late_states_never_pull_them_back(open_board):
    board = open_board(NearlySolved, seat=0)
    ahead = Match(NearlySolved)
    for key, move in ("ArrowLeft", 13), ("ArrowDown", 10), ("d", 9), ("ArrowUp", 13):
        board.page.keyboard.press(key)
        ahead.play(0, move)
        assert board.page.evaluate(TILES) == ahead.state.puzzles[0].tiles

    board.page.evaluate(
        f"""() => {{
            window.seen = new Set();
            const note = () => seen.add(JSON.stringify(({TILES})()));
            const tray = document.querySelector(".fifteen-tray");
            new MutationObserver(note).observe(tray, {{subtree: true, attributes: true}});
            note();
        }}"""
    )
    board.play(1, seat=1)
    board.settle()
    assert board.sent == [13, 10, 9, 13]
    assert board.page.evaluate("[...seen].map(JSON.parse)") == [ahead.state.puzzles[0].tiles]


def test_a_slide_made_elsewhere_wins_over_one_in_flight(open_board):
    board = open_board(NearlySolved, seat=0)
    tile(board, 14).click()
    board.play(1, seat=0)
    board.settle()
    assert len(board.refused) == 1
    assert board.page.evaluate(TILES) == board.match.state.puzzles[0].tiles


def test_taps_and_swipes_solve_it_and_a_finisher_can_watch_the_rest(open_board):
    board = open_board(NearlySolved, size=PHONE)
    board.mount(Match(NearlySolved, seats=3), seat=0)
    rival = board.page.get_by_role("button", name="Ben")
    board.play(1, seat=1)
    assert rival.get_attribute("aria-disabled") == "true"
    assert "9/15" in rival.inner_text()
    assert board.accessibility_faults() == []

    board.tap(tile(board, 6), force=True)
    board.tap(tile(board, 13))
    box = tile(board, 15).bounding_box()
    board.page.mouse.move(box["x"] + 60, box["y"] + 30)
    board.page.mouse.down()
    board.page.mouse.move(box["x"] + 10, box["y"] + 30, steps=3)
    board.page.mouse.up()
    board.settle()
    assert board.sent == [13, 15]
    assert board.prompt() == "You finished 1st"
    assert board.describe(board.match.events(0)[0])["text"] == "finishes 1st in 2 slides"

    board.tap(rival)
    assert board.page.evaluate(TILES) == board.match.state.puzzles[1].tiles


def test_the_loser_finishes_in_their_own_browser_even_after_a_reload(open_board):
    board = open_board(NearlySolved, seat=0, size=PHONE)
    board.play(15, seat=1)
    assert board.match.outcome.places == [2, 1]
    assert board.page.inner_text(".fifteen-warning") == "You can still finish"
    board.click(tile(board, 14))
    board.mount(board.match, seat=0)
    assert board.page.evaluate(TILES)[-4:] == [13, 14, 0, 15]
    board.press("ArrowLeft")
    assert board.page.inner_text(".fifteen-warning") == "Solved, after the race"
    assert board.sent == []
