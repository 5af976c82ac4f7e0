"""An author's own site, with one game, in a browser."""

import pytest
from playwright.sync_api import expect

from tests.support.chromium import accessibility_faults
from tests.support.own_site import LIARS_DICE, NAME, own_site_flags
from tests.support.server import Server


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")
    flags = "--root-path", "/games", "--only", LIARS_DICE, *own_site_flags(folder)
    with Server(folder, *flags) as server:
        yield server


def test_the_only_game_is_one_press_away_in_the_owners_colours(arrive, site):
    ada = arrive(site.url)
    ada.open()
    expect(ada.page).to_have_title(f"Liar's Dice · {NAME}")
    expect(ada.page.get_by_role("radiogroup", name="Game")).to_have_count(0)
    expect(ada.page.locator("#quick .primary")).to_have_css("background-color", "rgb(138, 44, 91)")
    ada.choose("Opponent")
    ada.press("Find an opponent")
    ada.press("Cancel")
    ada.choose("Bot")
    ada.page.locator("#go").click()
    expect(ada.page).to_have_title(f"● Your turn · Liar's Dice · {NAME}")


@pytest.mark.parametrize("size", [(360, 640), (600, 800), (1440, 900)])
def test_the_home_page_and_a_markdown_page_fit_and_are_accessible(arrive, site, size):
    ada = arrive(site.url, size=size)
    ada.ask("guests")

    def check(drawn):
        expect(ada.page.locator(drawn).first).to_be_visible()
        assert ada.page.evaluate("document.documentElement.scrollWidth") <= size[0]
        assert accessibility_faults(ada.page) == []

    ada.open()
    check("#modes label")
    ada.page.get_by_role("contentinfo").get_by_role("link", name="How to play").click()
    check(".document table")
    expect(ada.page.get_by_role("cell", name="12")).to_have_css("text-align", "right")
    expect(ada.page.get_by_alt_text("A cup")).to_have_js_property("naturalWidth", 90)
