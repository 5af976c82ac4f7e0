import pytest

from tests.web.boards.games import Words

BROKEN = {
    "loading": "export function mount( {",
    "mount": "export function mount(element) { element.append('half drawn'); }",
    "update": """export function mount(element) {
        element.append('half drawn');
        return {update(state) { state.view.missing.field; }, destroy() {}};
    }""",
}

WORKING = """
export const aspect = () => 2;
export function mount(element) {
    element.className += " own";
    return {
        update({moves, active, seat}) { element.innerText = JSON.stringify([moves, active, seat]) },
        destroy() { document.title = "destroyed"; },
    };
}
export const describe = (event) => (event.quiet ? null : event.missing.field);
export const prompt = (state) => state.missing.field;
"""


@pytest.mark.parametrize("part", BROKEN)
def test_a_broken_board_is_logged_and_the_match_stays_playable(open_board, part):
    board = open_board(Words, files={"board.js": BROKEN[part]})
    board.click(board.page.get_by_role("button", name="word0"))

    assert board.sent == ["word0"]
    assert "half drawn" not in board.page.inner_text("#board")
    assert board.errors.pop().startswith(f"The board of words failed in {part}")


def test_a_board_gets_its_sheet_colours_and_a_whole_state_until_destroyed(open_board):
    files = {"board.js": WORKING, "board.css": ".own { color: var(--seat-1) }"}
    board = open_board(Words, files=files, colours=[0, 3])
    own = board.page.locator(".own")
    board.show(moves=None, active=None, seat=None)

    assert own.inner_text() == "[[],[],null]"
    assert own.evaluate("own => getComputedStyle(own).color") == "rgb(65, 176, 105)"
    assert own.bounding_box()["width"] == 2 * own.bounding_box()["height"]

    assert board.describe({"quiet": True}) is None
    assert board.describe({"dice": 6}) == {"text": "dice 6"}
    assert board.prompt() is None
    assert [error.split(":")[0].split()[-1] for error in board.errors] == ["describe", "prompt"]
    board.errors.clear()

    board.destroy()
    assert board.page.title() == "destroyed"
    assert board.page.locator("#board *, link[href$='board.css']").count() == 0


def test_a_page_that_shows_no_timers_gets_them_above_the_board(open_board):
    board = open_board("tictactoe")
    timers = [
        {"label": "<b>Dusk", "seat": None, "left": 75, "seconds": 90, "still": True},
        {"label": None, "seat": 0, "left": 2.5, "seconds": 30, "still": True},
        {"label": None, "seat": 1, "left": 9, "seconds": 30, "still": True},
    ]
    board.show(timers=timers)
    assert board.page.locator(".kit-timer").all_text_contents() == [
        "Your time 0:03",
        "<b>Dusk 1:15",
    ]
    assert board.page.locator("[data-low]").all_text_contents() == ["0:03"]
    with_timers = board.page.locator(".board-frame").bounding_box()
    board.show()
    assert board.page.locator(".kit-timer").count() == 0
    assert board.page.locator(".board-frame").bounding_box() == with_timers
