import json
from functools import cache

import msgspec
import pytest

from tests.games.risk.positions import (
    ALASKA,
    ALBERTA,
    CAVALRY,
    INFANTRY,
    JAPAN,
    KAMCHATKA,
    NORTHWEST,
    ONTARIO,
    PERU,
    WILD,
    grid_map,
    staged,
)
from tests.games.risk.test_dice import ODDS
from tests.web.boards.harness import PHONE, Board, new_page
from turnhall import Match, load_game
from turnhall.games.risk import turn
from turnhall.games.risk.moves import Attack, Pick, Roll
from turnhall.games.risk.realm import Turn

WINDOW = 700, 560
FRONT = {ALASKA: (0, 9), ALBERTA: (0, 2), ONTARIO: (0, 1), KAMCHATKA: (1, 2)}

COVERED = """() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const others = all(".risk-token, .risk-tag, .risk-name text, .risk-banner rect");
  return all(".risk-name text, .risk-banner text").filter((text) => others.some((other) => {
    const [a, b] = [text, other].map((each) => each.getBoundingClientRect());
    const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
    const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
    return other.parentNode !== text.parentNode && across > 2 && down > 3;
  })).map((text) => text.textContent);
}"""


@pytest.fixture(scope="module")
def shared_board(browser):
    page = new_page(browser, size=WINDOW, touch=True)
    yield Board(page, staged(FRONT))
    page.close()


@pytest.fixture
def show(shared_board):
    def show(match, size=WINDOW, seat=0, **table):
        shared_board.page.set_viewport_size({"width": size[0], "height": size[1]})
        shared_board.mount(match, seat=seat, **table)
        next_frame(shared_board)
        return shared_board

    shared_board.errors.clear()
    yield show
    assert shared_board.errors == []
    assert shared_board.refused == []


def next_frame(board):
    board.page.evaluate("new Promise(requestAnimationFrame).then(() => new Promise(setTimeout))")


def token(territory):
    return f".risk-token[data-territory='{territory}']"


def button(board, name):
    return board.page.get_by_role("button", name=name)


def offered(board):
    script = "lands => lands.map(land => Number(land.dataset.territory))"
    return set(board.page.eval_on_selector_all(".risk-land[data-role=offered]", script))


def centre(board, selector):
    box = board.page.locator(selector).bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def window(board):
    return [float(n) for n in board.page.get_attribute(".risk-map", "viewBox").split()]


@cache
def chance(attackers, defenders, floor=1):
    if defenders == 0 or attackers <= floor:
        return defenders == 0
    dice = min(3, attackers - 1), min(2, defenders)
    return sum(
        ways / 6 ** sum(dice) * chance(attackers - lost, defenders - killed, floor)
        for (lost, killed), ways in ODDS[dice].items()
    )


def test_a_whole_turn_by_mouse(show):
    board = show(staged(FRONT, turn=Turn(0, reserve=20), dice=[6, 6, 5, 2, 1]))
    assert offered(board) == {ALASKA, ALBERTA, ONTARIO}
    board.click(token(ALASKA))
    assert board.match.state.armies[ALASKA] == 10
    board.click(button(board, "Place 5 more armies on Alaska"))
    board.click(button(board, "Place all 14 on Alaska"))
    assert board.match.state.armies[ALASKA] == 29

    board.click(token(KAMCHATKA))
    board.click(button(board, "Attack with all"))
    faces = board.page.eval_on_selector_all(
        ".risk-tray [data-face]", "d => d.map(e => e.dataset.face)"
    )
    assert faces == ["6", "6", "5", "2", "1"]
    assert board.page.inner_text(".risk-say").startswith("You took Kamchatka from Ben.")
    board.page.get_by_role("slider").fill("10")
    board.click(button(board, "Move in 10"))
    assert JAPAN in offered(board)

    board.click(button(board, "End attacks"))
    board.click(token(ALASKA))
    board.click(token(ONTARIO))
    board.click(button(board, "One fewer"))
    board.click(button(board, "Move 17"))
    game = board.match.state
    assert [game.armies[t] for t in (ALASKA, KAMCHATKA, ONTARIO)] == [2, 10, 18]
    assert board.page.inner_text(".risk-say").startswith("Ben is placing")
    assert board.page.locator(".risk-card").count() == 1


def test_choosing_elsewhere_changes_ones_mind(show):
    board = show(staged(FRONT, phase=turn.Attacking()))
    for territory in ALBERTA, ALASKA, NORTHWEST, KAMCHATKA:
        board.click(token(territory))
    assert board.match.state.phase == turn.Battling(ALASKA, KAMCHATKA)


def test_taps_that_outrun_the_server_show_at_once_and_all_count(show):
    board = show(staged(FRONT, turn=Turn(0, reserve=4)))
    for territory in ALASKA, ALASKA, ALBERTA, ALASKA, ONTARIO:
        board.page.touchscreen.tap(*centre(board, token(territory)))
    lands = ALASKA, ALBERTA, ONTARIO
    assert [board.page.text_content(f"{token(t)} text") for t in lands] == ["12", "3", "1"]
    board.settle()
    assert [board.match.state.armies[territory] for territory in lands] == [12, 3, 1]
    assert board.match.state.phase == turn.Attacking()


def test_a_tap_after_another_client_has_picked_goes_where_it_was_aimed(show):
    board = show(staged(FRONT))
    board.play(Pick(ONTARIO))
    board.click(token(ALBERTA))
    assert board.sent == ["back", {"type": "pick", "territory": ALBERTA}, 1]


def test_placing_with_a_set_in_hand_asks_first(show):
    board = show(staged(FRONT, hands=[[INFANTRY] * 3]))
    for _ in range(2):
        board.click(token(ALASKA))
    assert board.sent == []
    assert "cannot trade this turn" in board.page.inner_text(".risk-say")
    board.click(button(board, "Place without trading"))
    board.click(token(ALASKA))
    assert board.match.state.armies[ALASKA] == 9 + 2


@pytest.mark.parametrize(("size", "least"), [((1100, 800), 42), (PHONE, 30)])
def test_no_token_or_name_covers_a_name(show, size, least):
    board = show(staged({ALASKA: (0, 120), ONTARIO: (0, 9)}, phase=turn.Attacking()), size=size)
    board.page.locator(f".risk-land[data-territory='{ONTARIO}']").press("Enter")
    assert board.page.locator(".risk-tag").count() > 3
    assert board.page.evaluate(COVERED) == []
    assert board.page.locator(".risk-name:has(text)").count() >= least
    assert "Australia +2" in board.page.locator(".risk-banner").all_text_contents()


def test_a_drag_attacks_and_leaves_the_map_where_it_is(show):
    board = show(staged(FRONT, phase=turn.Attacking()))
    board.hold(token(ALASKA), token(ONTARIO))
    assert KAMCHATKA in offered(board)
    before = window(board)
    board.page.mouse.move(*centre(board, token(ALBERTA)), steps=2)
    board.page.mouse.up()
    assert (window(board), offered(board)) == (before, {ALASKA, ALBERTA})
    board.drag(token(ALASKA), token(NORTHWEST))
    assert board.sent == [{"type": "attack", "source": ALASKA, "target": NORTHWEST}]


def test_a_swipe_fortifies_even_if_it_ends_before_the_server_answers(show):
    board = show(staged(FRONT, phase=turn.Fortifying()))
    board.swipe(token(ALASKA), token(NORTHWEST))
    assert board.match.state.phase == turn.Fortifying()
    board.swipe(token(ALASKA), token(ONTARIO))
    assert board.match.state.phase == turn.Marching(ALASKA, ONTARIO)


def test_a_turn_by_keyboard(show):
    board = show(staged(FRONT, dice=[6, 6, 5, 2, 1]))
    board.page.focus(".risk-land[tabindex='0']")
    board.press("n", "n", "n", "Enter", "Enter")
    assert board.match.state.armies[ALASKA] == 9 + 2
    board.press("n", "Enter")
    assert board.match.state.armies[ALBERTA] == 2 + 1
    board.press("Escape", "n", "n", "Enter", "Escape", "Enter", "n", "Enter", "ArrowRight", "Enter")
    assert isinstance(board.match.state.phase, turn.Occupying)


def test_a_set_is_suggested_and_another_can_be_chosen(show):
    board = show(staged(FRONT, hands=[[WILD, INFANTRY, INFANTRY, CAVALRY, INFANTRY]]))
    cards = board.page.locator(".risk-card")
    pressed = cards.evaluate_all("cards => cards.map(card => card.ariaPressed === 'true')")
    assert pressed == [False, True, True, False, True]
    board.click(cards.nth(3))
    assert button(board, "Trade").is_disabled()
    board.click(cards.nth(0))
    board.click(button(board, "Trade for 4"))
    assert board.sent == [{"type": "trade", "cards": [0, 3, 4]}]


def test_the_odds_shown_are_exact(show):
    board = show(staged({ALASKA: (0, 12), KAMCHATKA: (1, 10)}, phase=turn.Attacking()))
    board.click(token(ALASKA))
    label = board.page.get_attribute(f".risk-land[data-territory='{KAMCHATKA}']", "aria-label")
    assert label == f"Kamchatka: 10 armies, Ben (blue). Attack, {chance(12, 10):.0%} to win"
    board.click(token(KAMCHATKA))
    board.page.get_by_role("slider").fill("5")
    assert button(board, f"Stop at 5 left {chance(12, 10, 5):.0%} to win").is_visible()


def test_the_defender_is_asked_for_dice(show):
    board = show(staged(FRONT, phase=turn.Attacking(), options={"defence": "ask"}), seat=1)
    board.play(Attack(ALASKA, KAMCHATKA), Roll(3))
    board.click(button(board, "Defend with 1 die"))
    assert board.sent == [{"type": "roll", "dice": 1}]


def test_the_wheel_zooms_about_the_pointer_and_a_drag_pans_without_choosing(show):
    # Large enough to start on the whole map.
    board = show(staged({PERU: (0, 3)}), size=(900, 760))
    mouse, whole, (x, y) = board.page.mouse, window(board), centre(board, token(PERU))
    mouse.move(x, y)
    mouse.wheel(0, -400)
    board.page.wait_for_selector(".risk-map.zoomed")
    assert window(board)[2] < whole[2] / 2
    assert centre(board, token(PERU))[0] == pytest.approx(x, abs=2)
    x, y = centre(board, token(PERU))
    mouse.move(x, y)
    mouse.down()
    mouse.move(x + 60, y, steps=3)
    mouse.up()
    board.settle()
    assert (centre(board, token(PERU))[0], board.sent) == (pytest.approx(x + 60, abs=2), [])
    board.click(button(board, "Show the whole map"))
    assert window(board) == pytest.approx(whole)


def test_a_phone_starts_at_the_players_armies_and_pinches(show):
    board = show(staged({JAPAN: (0, 9)}, seats=3), size=PHONE)
    before, touch = window(board), board.page.context.new_cdp_session(board.page)
    board.tap(token(JAPAN))
    assert board.match.state.armies[JAPAN] == 10
    for kind, gap in ("touchStart", 30), ("touchMove", 45), ("touchMove", 60), ("touchEnd", 0):
        points = [{"x": 180 + side * gap, "y": 250, "id": side + 1} for side in (-1, 1) if gap]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    next_frame(board)
    assert window(board)[2] == pytest.approx(before[2] / 2, rel=0.02)
    assert board.accessibility_faults() == []


def test_every_event_has_words_and_a_spectator_has_no_controls(show):
    lands = {ALASKA: (0, 9), KAMCHATKA: (2, 1)}
    match = staged(lands, hands=[[INFANTRY] * 3, [], [WILD]], dice=[6, 5, 4, 1])
    board, lines = show(match, seat=None, names=["Ada", "Ben", "<i>Cleo</i>"]), []
    attack = Attack(ALASKA, KAMCHATKA)
    for move in match.moves(0)[0], Pick(ALASKA), 7, attack, Roll(3), 3, "done", "done":
        board.play(move)
        lines += [board.describe(event)["text"] for event in match.events(None)]
        assert board.page.locator(".risk-panel button, .risk-card, .risk i").count() == 0
    assert lines == [
        "trades infantry, infantry, infantry for 4 armies",
        "places 7 armies on Alaska",
        "takes Kamchatka from <i>Cleo</i>, attacking from Alaska (dice 6 5 4 against 1). "
        "Armies lost: 0 by Ada, 1 by <i>Cleo</i>",
        "knocks out <i>Cleo</i>, taking 1 card",
        "moves 3 armies from Alaska to Kamchatka",
        "draws a card",
        "begins round 1 with 25 armies to place",
    ]


def test_a_custom_map_as_a_person_might_have_edited_it(show, tmp_path):
    world = json.loads(grid_map(3, 2))
    world["territories"][0] |= {"name": "<b>Home</b>", "continent": " C0", "sea_routes": ["T2_1 "]}
    (tmp_path / "assets").mkdir()
    (tmp_path / "assets/map.json").write_text(json.dumps(world), encoding="utf-8-sig")
    (tmp_path / "game.py").write_text(
        "from pathlib import Path\n"
        "from turnhall.games.risk import Risk\n"
        "from turnhall.games.risk.maps import read_map\n"
        "class Squares(Risk):\n"
        "    world = read_map(Path(__file__).parent / 'assets/map.json')\n"
    )
    board = show(Match(load_game(tmp_path / "game.py"), {"territories": "claim"}, seats=3))
    home = button(board, "<b>Home</b>: unclaimed. Claim")
    assert home.get_attribute("aria-description").endswith("Square 3, 2")
    assert board.page.get_attribute(".risk-routes", "d") == "M50,50L250,150"
    board.click(token(0))
    assert board.match.state.owners[0] == 0


def test_armies_that_come_back_leave_the_map_and_can_go_elsewhere(show):
    board = show(staged(FRONT))
    board.page.emulate_media(reduced_motion="no-preference")
    board.play(Pick(ONTARIO), 3)
    board.match.take_back(0)
    shown = board.page.evaluate(
        """async (state) => {
          await (await import("/page.js")).update(JSON.parse(state));
          return [...document.querySelectorAll(".risk-change")].map((each) => each.textContent);
        }""",
        msgspec.json.encode(board.state()).decode(),
    )
    board.page.emulate_media(reduced_motion="reduce")
    assert shown == ["\N{MINUS SIGN}3"]
    assert board.page.text_content(f"{token(ONTARIO)} text") == "1"
    board.click(token(ALBERTA))
    board.click(button(board, "Place all 2"))
    assert (board.match.state.armies[ONTARIO], board.match.state.armies[ALBERTA]) == (1, 5)
