"""Others' searches, on the home page."""

import pytest
from playwright.sync_api import expect

from tests.support.client import Client
from tests.web.site.person import PASSWORD


@pytest.mark.parametrize("link", ["socket", "polling"])
def test_one_tap_meets_someone_who_is_searching(arrive, proxy, link):
    if link == "polling":
        proxy.sockets = "refuse"
    ada, bo = arrive(proxy.url), arrive(proxy.url)
    bo.open()
    bo.is_linked_by(link)
    ada.open("/?seek=hex")
    ada.page.get_by_label("Board size").fill("6")
    ada.press("Find an opponent")
    row = bo.page.locator("#seeks li", has_text="Board size 6")
    expect(row.locator(".what > *")).to_have_text(
        ["Hex", "5+3 · Casual · Board size 6", "1 searching"]
    )
    expect(bo.page.locator("#lobby-empty")).to_be_hidden()
    expect(ada.page.locator("#seeks li", has_text="Board size 6")).to_have_count(0)
    row.get_by_role("button", name="Play").click()
    for person in ada, bo:
        person.sees("#settings", "5+3 · Casual · Board size 6")
    assert ada.page.url == bo.page.url


def test_a_search_that_needs_more_players_or_an_account_says_so(arrive, shared_site):
    casual, rated = Client.guest(shared_site), Client.registered(shared_site, "Rated seeker")
    ada = arrive()
    with casual.socket() as first, rated.socket() as second:
        first.do("seek", game="trails", seats=4)
        second.do("seek", game="war", rated=True)
        ada.open()
        war = ada.page.locator("#seeks li", has_text="War")
        expect(war.get_by_role("link")).to_have_text("Register")
        trails = ada.page.locator("#seeks li", has_text="4 seats")
        trails.get_by_role("button").click()
        expect(trails).to_contain_text("2 searching")
        expect(trails).to_contain_text("With you")
        ada.press("Cancel")
        expect(trails).to_contain_text("1 searching")
        expect(trails.get_by_role("button")).to_have_text("Play")


@pytest.mark.parametrize(
    ("window", "words"), [(1200, "Ratings up to 2200"), (2358, "Any rating")], ids=["wide", "any"]
)
def test_a_long_search_names_no_impossible_rating(arrive, window, words):
    ada = arrive()
    ada.open("/?seek=tictactoe")
    # A real search takes minutes to widen so far.
    ada.page.evaluate(
        """(range) => {
          const { parse } = JSON;
          JSON.parse = (text) => parse(text, (key, own) => key === "rating_range" ? range : own);
        }""",
        [1000 - window, 1000 + window],
    )
    ada.press("Find an opponent")
    expect(ada.page.locator("#seek-range")).to_have_text(words)


@pytest.mark.parametrize("going", ["leaves", "closes the page"])
def test_a_paired_player_whose_opponent_goes_is_offered_a_new_one(arrive, going):
    ada, bo = arrive(), arrive()
    for person in ada, bo:
        person.open("/?seek=tictactoe")
        person.choose("3+2")
        person.press("Find an opponent")
    for person in ada, bo:
        expect(person.button("Abort")).to_be_visible()
    bo.ask(f"tables/{bo.page.url.rpartition('/')[2]}/abort")
    expect(ada.button("Rematch")).to_be_visible()
    if going == "leaves":
        bo.press("New game")
    else:
        bo.open("/login")
    expect(ada.button("Rematch")).to_have_count(0)
    ada.press("New opponent")
    ada.sees("#seek-terms", "Tic-tac-toe · 3+2 · Casual")
    ada.sees("#seek-news", "searching")
    ada.press("Cancel")
    ada.open("/?seek=tictactoe")
    expect(ada.button("Find an opponent")).to_be_visible()


def test_only_a_seeker_who_says_any_gets_anothers_options(arrive, shared_site):
    ada = arrive(size=(1280, 800))
    with Client.guest(shared_site).socket() as other:
        # No other test seeks with this clock, so none is counted here.
        clock = {"initial": 600, "increment": 5}
        other.do("seek", game="hex", options={"size": 3, "swap": False}, clock=clock)
        ada.open("/?seek=hex")
        ada.choose("10+5")
        terms = ada.page.locator("#seeks small", has_text="Board size 3 · Swap rule off")
        assert terms.evaluate("line => line.scrollWidth <= line.clientWidth")
        ada.press("Find an opponent")
        ada.sees("#seek-news", "2 players")
        assert ada.get("me")["seek"]["any_options"] is False
        ada.press("Cancel")
        ada.choose("Any")
        expect(ada.page.get_by_label("Board size")).to_have_count(0)
        ada.press("Find an opponent")
        ada.sees("#settings", "Board size 3 · Swap rule off")
    ada.confirm("Abort")
    ada.press("New opponent")
    expect(ada.page.locator("#seek-terms")).to_have_text("Hex · 10+5 · Casual · Any options")


def test_one_tap_on_a_clock_pairs_two_visitors(arrive):
    ada, bo = arrive(), arrive()
    for person, tile in (ada, "1+0 Bullet"), (bo, "1+0 1 waiting"):
        person.open("/?game=connect4")
        person.press(tile)
    for person in ada, bo:
        person.sees("#settings", "1+0 · Casual")
    assert ada.page.url == bo.page.url


@pytest.mark.parametrize("way", ["tapped", "waited"])
def test_a_rated_search_falls_back_to_an_unrated_match_with_a_bot(arrive, way):
    ada = arrive(fake_clock=way == "waited")
    ada.ask("users", name=f"Lonely {way}", password=PASSWORD)
    ada.open("/?game=tictactoe")
    ada.press("30+20 Long")
    ada.sees("#seek-terms", "Rated")
    expect(ada.button("Play a bot instead, unrated")).to_be_enabled()
    if way == "tapped":
        ada.press("Play a bot instead, unrated")
    else:
        ada.page.get_by_label("Play a bot if nobody comes in 30 seconds").check()
        ada.page.clock.run_for(30_000)
    ada.sees("#settings", "30+20 · Casual")
    ada.sees("#seats", "Easy bot")
    assert ada.get("me")["seek"] is None


def test_a_search_by_days_is_there_on_the_next_visit_until_it_is_cancelled_or_met(arrive):
    ada, bo = arrive(), arrive()
    ada.open("/?game=connect4")
    for tile in "1 day a move", "3 days a move":
        ada.press(tile)
        ada.sees("#standing", tile)
    ada.open()
    ada.page.locator("#standing li", has_text="1 day").get_by_role("button", name="Cancel").click()
    expect(ada.page.locator("#standing li")).to_have_count(1)
    ada.open("/login")
    bo.open("/?game=connect4")
    expect(bo.button("1 day a move")).to_be_visible()
    bo.press("3 days 1 waiting")
    bo.sees("#settings", "3 days a move")
    assert "paired" in [notice["kind"] for notice in ada.get("me/inbox")["items"]]
