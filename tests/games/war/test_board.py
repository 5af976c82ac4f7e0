import pytest

from tests.games.war.test_rules import stacked
from tests.web.boards.harness import PHONE, Board, new_page
from turnhall import Match

SPILL = """(texts) => {
  const felt = document.querySelector(".war-felt").getBoundingClientRect();
  // The first moment at which the news can be seen.
  for (const each of document.getAnimations()) Object.assign(each, { currentTime: 260 }).pause();
  return texts.filter((text) => {
    const { left, right } = text.getBoundingClientRect();
    return left < felt.left || right > felt.right;
  }).map((text) => text.textContent);
}"""


def test_a_war_is_played_by_click_and_key_and_the_trick_stays_on_show(open_board):
    board = open_board(stacked("7C 2C 3C 4C 9C 5C", "7D 2D 3D 4D KD 5D"), seat=0, size=PHONE)
    felt, button = board.page.get_by_role("img"), board.page.get_by_role("button")
    board.click(felt)
    board.click(button, force=True)
    assert board.sent == ["turn"]

    board.play("turn")
    assert board.prompt() == "War! Turn a card"
    button.focus()
    board.press("Enter")
    assert board.describe(board.match.events(0)[0])["text"] == "3 face down, then 9 of clubs"
    board.play("turn")
    assert felt.get_attribute("aria-label") == (
        "Ada (red) holds 1, and shows the 9 of clubs. "
        "Ben (blue) holds 11, and shows the king of diamonds. Ben takes 10"
    )
    assert board.page.locator(".war-card").count() == 10
    assert board.page.locator(".war-face").count() == 4
    assert board.accessibility_faults() == []


def test_won_cards_are_swept_away_and_a_replay_can_step_back(open_board):
    board = open_board(stacked("AC 2C", "3D KD"), seat=None, motion=True)
    board.play("turn", "turn")
    before = board.state()
    board.play("turn")
    board.page.wait_for_function("() => document.querySelectorAll('.war-card').length === 1")
    board.show(view=before["view"])
    assert board.page.locator(".war-rank").all_text_contents() == ["A", "A", "3", "3"]


@pytest.mark.parametrize("name", ["Guest BEK4MH", "W" * 32])
def test_names_stay_on_the_felt(open_board, name):
    board = open_board(stacked("AC 2C", "3D KD"), names=[name, name], motion=True)
    board.play("turn", "turn")
    assert board.page.locator(".war-news").text_content().endswith("takes 2")
    assert board.page.locator(".war-news, .war-name").evaluate_all(SPILL) == []


def test_auto_play_turns_the_players_cards_at_a_pace_until_it_is_switched_off(browser):
    # A page of its own, because a fake clock cannot be taken out again.
    match = Match(stacked("AC KC QC", "3D 4D 5D"))
    board = Board(new_page(browser, size=PHONE), match, seat=0)
    board.page.clock.install(time=0)
    board.page.clock.pause_at(60)

    def sent_after(milliseconds):
        board.page.clock.run_for(milliseconds)
        board.settle()
        return len(board.sent)

    switch = board.page.get_by_role("switch", name="Auto-play")
    assert sent_after(5000) == 0
    switch.check()
    assert [sent_after(1000), sent_after(300), sent_after(5000)] == [0, 1, 1]
    board.play("turn")
    assert [sent_after(1000), sent_after(300)] == [1, 2]
    board.play("turn")
    switch.uncheck()
    assert (sent_after(5000), board.refused, board.errors) == (2, [], [])
    board.page.close()
