"""Choosing a clock on the home page."""

from playwright.sync_api import expect


def test_a_game_offers_its_own_clocks_and_a_custom_one_that_is_remembered(arrive):
    ada = arrive()
    ada.open()
    offered = ada.page.locator(".row-clock label")
    ada.choose("Connect 4", "Friend", "1+0")
    ada.choose("Marchlands")
    expect(offered.filter(has_text="15+30")).to_be_visible()
    expect(offered.filter(has_text="1+0")).to_have_count(0)

    ada.choose("Connect 4", "Custom")
    ada.page.get_by_label("Minutes each").fill("7.5")
    ada.page.get_by_label("Seconds added").fill("4000")
    ada.press("Invite a friend")
    expect(ada.page.locator("#rows input:invalid")).to_be_focused()
    ada.page.get_by_label("Seconds added").fill("4")
    ada.press("Invite a friend")
    ada.sees("#settings", "7.5+4")

    ada.open()
    ada.choose("Friend")
    expect(ada.page.get_by_label("Minutes each")).to_have_value("7.5")
    ada.choose("Opponent", "Custom", "Turn")
    ada.page.get_by_label("Seconds a turn").fill("45")
    ada.press("Find an opponent")
    ada.sees("#seek-terms", "45s a turn")
    ada.press("Cancel")
