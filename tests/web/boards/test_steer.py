from tests.web.boards.games import Words

STEERED = """
import { steer } from "turnhall/steer.js";
export function mount(element, { play }) {
    let isOn = false;
    const destroy = steer(element, () => isOn, (direction) => play(direction));
    element.append(document.createElement("input"));
    return { update({ moves }) { isOn = moves.length > 0; }, destroy };
}
"""


def test_keys_and_swipes_steer_except_in_a_field_or_while_off(open_board):
    board = open_board(Words, files={"board.js": STEERED})
    board.press("ArrowUp", "a")
    mouse = board.page.mouse
    mouse.move(300, 200)
    mouse.down()
    mouse.move(350, 205)
    mouse.move(352, 260)
    mouse.up()
    board.settle()
    assert board.sent == ["up", "left", "right", "down"]

    board.show(moves=[])
    board.press("w")
    board.show()
    board.press("Tab", "w")
    assert board.page.input_value("input") == "w"
    assert len(board.sent) == 4
