"""Holding a tournament, playing in one and following one."""

import re
from datetime import datetime, timedelta

from playwright.sync_api import expect

from tests.support.client import Client, new_name
from tests.support.programs import until
from tests.support.tournaments import Cup
from tests.web.site.person import PASSWORD

PHONE = 360, 640
BY_DAYS = {"days": 1}


def cup_of(site, entrants, **terms):
    players = [Client.guest(site, name=new_name()) for _ in range(entrants)]
    return Cup(Client.registered(site), players, **terms)


def enter(person, cup):
    user = person.ask("guests", name=new_name())["user"]
    person.ask(f"tournaments/{cup.id}/join")
    return user


def table_of(person, other_than=None):
    """Wait for this browser to be taken to a table."""
    expect(person.page).to_have_url(re.compile(rf"/t/(?!{other_than})\w+$"))
    return person.page.url.rpartition("/")[2]


def resign_round(cup, number, tables):
    """At each table, all resign but whoever entered first."""

    def pairings():
        return [each for each in cup.look()["pairings"] if each["round"] == number]

    until(lambda: len(pairings()) == tables)
    for pairing in pairings():
        seated = [each for each in cup.players if each.user["id"] in pairing["users"]]
        for player in seated[:0:-1]:
            player.do(pairing["table"], "resign")


def rows(person, part="tbody"):
    return person.page.locator(f"#standings {part} tr")


def test_a_whole_swiss_is_held_and_played_under_a_prefix(arrive, party_site):
    host, ada = arrive(party_site.url), arrive(party_site.url, size=PHONE)
    host.ask("users", name=new_name(), password=PASSWORD)
    host.open()
    host.follow("Tournaments")
    host.follow("Hold a tournament")
    host.page.get_by_label("Name", exact=True).fill("<b>Club</b> night")
    host.page.get_by_label("Game", exact=True).select_option("Tic-tac-toe")
    host.choose("Swiss", "When I say", "By link")
    host.page.get_by_label("Rounds", exact=True).select_option("2")
    host.press("Create the tournament")
    host.sees("h1", "<b>Club</b> night")
    host.confirm("Start now")
    host.sees("#toast", "at least 2 entrants")

    link = host.page.get_by_label("Link to share").input_value()
    path = "/api" + link.removeprefix(party_site.url)
    name = new_name()
    ada.page.goto(link)
    ada.page.get_by_label("Your name").fill(name)
    ada.press("Join")
    ada.press("Withdraw")
    ada.press("Join")
    ada.sees("#your-part", "You are in")
    expect(ada.button("Start now")).to_have_count(0)
    others = [Client.guest(party_site) for _ in range(3)]
    for other in others:
        other.post(f"{path}/join")
    expect(rows(host)).to_have_count(4)
    host.confirm("Start now")

    table = None
    for number in 1, 2:
        table = table_of(ada, table)
        ada.sees("#tournament-name", f"<b>Club</b> night · Round {number} of 2")
        if number == 1:
            host.page.locator("#boards-card").scroll_into_view_if_needed()
            expect(host.page.locator("#boards li")).to_have_count(2)
            # Someone who leaves their match to look at the standings is not thrown back.
            ada.page.locator("#tournament-name").click()
            ada.sees("#your-part", "Your match is being played")
            ada.follow("Go to your match")
        until(lambda: others[0].get(path)["playing"] == 2)
        pairings = others[0].get(path, show="playing")["pairings"]
        # Hers ends first, so that the next round waits until she has seen the result.
        for pairing in sorted(pairings, key=lambda each: each["table"] != table):
            if pairing["table"] != table:
                ada.is_told("You win!")
                expect(ada.button("Rematch").or_(ada.button("New opponent"))).to_have_count(0)
            loser = next(each for each in others if each.user["id"] in pairing["users"])
            loser.do(pairing["table"], "resign")

    ada.sees("#tournament-next", "The tournament is over")
    ada.follow("Back to the tournament")
    ada.sees("#your-part", "Your place is 1 of 4")
    host.sees("#podium li:first-child", name)
    expect(rows(host).first.locator(".result.won")).to_have_count(2)
    with host.page.expect_download() as download:
        host.follow("Standings (CSV)")
    assert name in download.value.path().read_text("utf-8").splitlines()[1]


def test_a_weekly_tournament_is_planned_listed_and_cancelled(arrive):
    host, title = arrive(size=PHONE), f"{new_name()} cup"
    host.open("/tournaments/new?game=hex")
    host.sees("main", "Anyone with an account")
    host.ask("users", name=new_name(), password=PASSWORD)
    host.page.reload()
    host.page.get_by_label("Name", exact=True).fill(title)
    host.choose("Knockout", "Correspondence", "3 days", "Every week", "Rated", "Allowed")
    host.page.get_by_label("Date and time").fill("2020-01-01T12:00")
    host.press("Create the tournament")
    host.sees("#refusal", "has passed")
    start = datetime.now().replace(hour=12, minute=0, second=0, microsecond=0) + timedelta(days=9)
    host.page.get_by_label("Date and time").fill(f"{start:%Y-%m-%dT%H:%M}")
    host.press("Create the tournament")
    expect(host.page.locator("#wait")).to_contain_text(re.compile(r"Starts in[89]d"))

    [made] = host.get("me/tournaments")["items"]
    assert abs(made["starts_at"] - start.timestamp()) < 30
    assert (made["game"], made["system"], made["clock"]["days"]) == ("hex", "knockout", 3)
    assert all(made[term] for term in ("weekly", "time_zone", "rated", "programs", "public"))
    host.open()
    host.sees("#tournaments-card", title)
    host.follow("Tournaments")
    host.sees("#mine", title)
    host.page.locator("#coming").get_by_text(title).click()
    host.confirm("Cancel the tournament")
    host.sees("#stage-name", "Cancelled")


def test_your_own_row_is_on_every_page_of_the_standings(arrive, shared_site):
    cup, ada = cup_of(shared_site, 22, system="swiss"), arrive(size=PHONE)
    user = enter(ada, cup)
    ada.open(f"/tournaments/{cup.id.upper()}")
    expect(rows(ada)).to_have_count(20)
    expect(rows(ada, "tfoot")).to_contain_text(f"23{user['name']}")
    rows(ada).nth(3).evaluate("row => row.scrollIntoView()")
    expect(rows(ada, "tfoot")).to_be_in_viewport()
    ada.press("Your page")
    expect(rows(ada)).to_have_count(3)
    expect(rows(ada, "tfoot")).to_have_count(0)
    for player in cup.players[:3]:
        player.post(f"{cup.path}/leave")
    expect(rows(ada)).to_have_count(20)


def test_a_bracket_and_a_crosstable_fill_as_results_come(arrive, shared_site):
    ada = arrive()
    cup = cup_of(shared_site, 3, system="knockout", clock=BY_DAYS).start()
    ada.open(f"/tournaments/{cup.id}")
    expect(ada.page.locator("#bracket h3")).to_have_text(["Semi-finals", "Final"])
    ada.sees("#bracket li:has-text('Bye')", cup.players[0].user["name"])
    for number in 1, 2:
        resign_round(cup, number, 1)
    ada.sees("#bracket > :last-child [data-through]", cup.players[0].user["name"])

    cup = cup_of(shared_site, 3, clock=BY_DAYS).start()
    ada.open(f"/tournaments/{cup.id}")
    for number in 1, 2, 3:
        resign_round(cup, number, 1)
    cells = ada.page.locator("#crosstable td")
    expect(cells).to_have_text(["", "1", "1", "0", "", "1", "0", "0", ""])


def test_a_table_of_three_shows_each_players_share(arrive, shared_site):
    cup = cup_of(shared_site, 3, game="risk", seats=3, system="swiss", rounds=1, clock=BY_DAYS)
    resign_round(cup.start(), 1, 1)
    until(lambda: cup.look()["status"] == "over")
    ada = arrive()
    ada.open(f"/tournaments/{cup.id}")
    points = [f"{each:g}" for each in cup.look()["pairings"][0]["points"]]
    expect(ada.page.locator("#round .result")).to_have_text(points)
    expect(ada.page.locator("#podium li")).to_have_count(3)


def test_a_chinese_heading_is_not_stood_on_end(arrive, shared_site):
    cup, ada = cup_of(shared_site, 2, system="swiss", clock=BY_DAYS).start(), arrive(size=PHONE)
    ada.page.context.add_cookies([{"name": "language", "value": "zh-Hans", "url": ada.site}])
    ada.open(f"/tournaments/{cup.id}")
    lines = """(heading) => {
        const text = new Range();
        text.selectNodeContents(heading);
        return text.getClientRects().length;
    }"""
    assert ada.page.get_by_role("columnheader", name="小分").evaluate(lines) == 1


def test_a_player_elsewhere_hears_of_each_match_of_an_arena(arrive, shared_site):
    cup, ada = cup_of(shared_site, 1, system="arena"), arrive()
    enter(ada, cup)
    ada.open("/people")
    expect(ada.page.locator("body")).to_have_attribute("data-link", "socket")
    cup.start()
    ada.sees("#prompts", "match in the tournament is ready")
    newcomer = Client.guest(shared_site)
    cup.players[0].post(f"{cup.path}/leave")
    first = cup.look()["pairings"][0]["table"]
    cup.players[0].do(first, "resign")
    expect(ada.page.locator("#prompts")).to_be_empty()
    newcomer.post(f"{cup.path}/join")
    ada.sees("#prompts", "Your next match in the arena is ready")
    ada.follow("View")
    assert table_of(ada) == newcomer.get(f"{cup.path}/next")["table"]
    cup.organiser.post(f"{cup.path}/cancel")
