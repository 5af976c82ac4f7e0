import json
import re

from playwright.sync_api import expect

from tests.web.site.scenes import at_one_screen, play_out


def test_stepping_through_a_match(arrive):
    ada = arrive()
    ada.ask("guests")
    match = play_out(ada, at_one_screen(ada, "tictactoe"), [0, 3, 1, 4, 2])["match"]
    marks = ada.page.get_by_role("gridcell", name=re.compile(r"\((red|blue)\)"))

    def is_at(ply):
        ada.sees("#place", f"{ply} / 5")
        expect(marks).to_have_count(ply)

    ada.open(f"/m/{match}?ply=2")
    is_at(2)
    for key, ply in ("ArrowRight", 3), ("End", 5), ("ArrowLeft", 4), ("Home", 0), ("ArrowLeft", 0):
        ada.page.keyboard.press(key)
        is_at(ply)
    ada.press("Next")
    is_at(1)
    ada.page.get_by_role("slider").fill("4")
    is_at(4)
    ada.page.locator("#moves button").nth(2).click()
    is_at(3)
    expect(ada.page).to_have_url(re.compile(r"\?ply=3$"))
    ada.press("Play")
    is_at(5)
    expect(ada.button("Play")).to_be_visible()

    with ada.page.expect_download() as download:
        ada.follow("Record")
    record = json.loads(download.value.path().read_text(encoding="utf-8"))
    assert [entry["move"] for entry in record["log"]] == [0, 3, 1, 4, 2]
    expect(ada.page.get_by_text("Fair dice")).to_have_count(0)


def test_choosing_whose_view_in_a_game_with_secrets(arrive):
    ada = arrive()
    ada.ask("guests")
    table = at_one_screen(ada, "war", options={"tricks": 1})
    state = play_out(ada, table, ["turn"])
    ada.ask(f"tables/{table['id']}/resign")
    ada.open(f"/m/{state['match']}?ply=1")
    ada.sees("#place", "1 / 2")
    with ada.page.expect_request(re.compile(r"/replay\?seat=1")):
        ada.page.get_by_label("Seen by").select_option("1")
    ada.sees("#place", "1 / 2")
    expect(ada.page.get_by_label("Seen by")).to_have_value("1")

    with ada.page.expect_download() as download:
        ada.follow("Record")
    ada.sees("#dice", json.loads(download.value.path().read_bytes())["seed"])
    ada.sees("#dice", f"turnhall verify {download.value.suggested_filename}")
