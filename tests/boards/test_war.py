import pytest

from tests.games.test_war import stacked

SPILL = """(texts) => {
  const felt = document.querySelector(".war-felt").getBoundingClientRect();
  // The first moment at which the news can be seen.
  for (const each of document.getAnimations()) Object.assign(each, { currentTime: 260 }).pause();
  return texts.filter((text) => {
    const { left, right } = text.getBoundingClientRect();
    return left < felt.left || right > felt.right;
  }).map((text) => text.textContent);
}"""


@pytest.mark.parametrize("name", ["Guest BEK4MH", "W" * 32])
def test_names_stay_on_the_felt(open_board, name):
    board = open_board(stacked("AC 2C", "3D KD"), names=[name, name], motion=True)
    board.play("turn", "turn")
    assert board.page.locator(".war-news").text_content().endswith("takes 2")
    assert board.page.locator(".war-news, .war-name").evaluate_all(SPILL) == []
