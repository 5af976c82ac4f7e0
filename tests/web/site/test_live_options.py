"""An option that is a timer: the form proposes it only where it makes sense."""

from playwright.sync_api import expect


def test_marchlands_has_a_turn_timer_between_friends_unless_they_play_by_days(arrive):
    ada = arrive()

    def open_form():
        ada.open()
        ada.choose("Marchlands", "Friend")
        ada.page.locator("#more summary").click()

    def seconds_at_a_new_table():
        ada.press("Invite a friend")
        ada.page.wait_for_url("**/t/*")
        return ada.get("tables/" + ada.page.url.rpartition("/")[2])["options"].get("turn_seconds")

    timer = ada.page.get_by_label("Turn timer")
    open_form()
    for mode, proposed in ("Bot", ""), ("One screen", ""), ("Friend", "180"):
        ada.choose(mode)
        expect(timer).to_have_value(proposed)
    assert seconds_at_a_new_table() == 180

    open_form()
    timer.fill("90")
    ada.choose("1 day")
    expect(timer).to_be_hidden()
    assert seconds_at_a_new_table() is None

    ada.page.get_by_text("Change the settings").click()
    expect(timer).to_be_hidden()
    for clock, seconds in ("None", 180), ("1 day", None):
        ada.choose(clock)
        expect(timer).to_have_count(int(bool(seconds)))
        ada.press("Save the settings")
        expect(ada.button("Save the settings")).to_be_hidden()
        table = ada.get("tables/" + ada.page.url.rpartition("/")[2])
        assert table["options"].get("turn_seconds") == seconds
        ada.page.get_by_text("Change the settings").click()
