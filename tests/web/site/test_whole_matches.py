"""Whole matches, from the first page to the rematch."""

import re

from playwright.sync_api import expect

from tests.web.site.person import take_turns


def test_two_players_and_a_spectator_finish_hex_though_the_server_is_killed(own_server, arrive):
    ada, bo, fan = (arrive(own_server.url) for _ in range(3))
    ada.open()
    ada.choose("Hex", "Friend")
    ada.page.get_by_label("Board size").fill("5")
    ada.page.get_by_label("Your name").fill("Ada")
    ada.press("Invite a friend")
    expect(ada.button("Not ready")).to_be_visible()
    link = ada.page.get_by_label("Send this link to a friend").input_value()
    bo.page.goto(link)
    bo.page.get_by_label("Your name").fill("Bo")
    bo.press("Join and play")
    ada.sees("#seats", "Bo")
    fan.page.goto(link)
    everyone = ada, bo, fan
    loads = [person.loads for person in everyone]

    take_turns(ada, bo, [2, 0, 7, 5])
    for person in everyone:
        person.sees_moves(4)
    own_server.kill()
    for person in everyone:
        person.sees("#offline", "Offline")
    ada.play(12)
    own_server.start()

    take_turns(bo, ada, [10, 17, 15, 22])
    ada.is_told("You win!")
    bo.is_told("Ada wins")
    fan.is_told("Ada wins")
    for person in everyone:
        person.sees_moves(9)
        expect(person.page.locator("#offline")).to_be_empty()
        expect(person.page.get_by_role("gridcell", name="Ada (red)")).to_have_count(5)
        expect(person.page.get_by_role("gridcell", name="Bo (blue)")).to_have_count(4)
    assert [person.loads for person in everyone] == loads


def test_two_new_users_play_rated_and_find_it_all_on_their_profiles(arrive):
    cy, di = arrive(), arrive()
    for person, name in (cy, "Cy"), (di, "Di"):
        person.register(name)
        person.choose("Connect 4", "Opponent", "3+2", "Rated")
        person.press("Find an opponent")
        if person is cy:
            cy.sees("#seeking", re.compile(r"Only you are searching.Ratings \d+ to \d+"))

    cy.sees("#settings", "3+2 · Rated")
    # Who starts is drawn by lot.
    cy.sees("#headline", re.compile("Your turn|Waiting for Di"))
    winner, loser = "Cy", "Di"
    if cy.page.inner_text("#headline") != "Your turn":
        cy, di, winner, loser = di, cy, loser, winner
    take_turns(cy, di, [0, 1, 0, 1])
    expect(cy.page.locator("#clock-0")).to_have_class(re.compile("running"))
    expect(di.page.locator("#clock-0")).to_have_text(re.compile(r"[23]:\d\d"))
    take_turns(cy, di, [0, 1, 0])
    cy.is_told("You win!")
    cy.sees("#seats .seat:first-child .rating", re.compile(r"1000\?? \+\d+"))
    cy.sees("#seats .seat:last-child .rating", re.compile(r"1000\?? \u2212\d+"))

    di.press("Rematch")
    cy.sees("#offers", f"{loser} wants a rematch.")
    cy.press("Accept rematch")
    di.is_told("Your turn")
    take_turns(di, cy, [3, 4])
    di.confirm("Resign")
    cy.sees("#detail", f"{loser} resigned.")

    for person, verdict in (cy, "Won"), (di, "Lost"):
        person.page.locator("#who .me").click()
        expect(person.page.locator("#history .verdict")).to_have_text([verdict, verdict])
        changes = person.page.locator("#history .change").all_inner_texts()
        rating = 1000 + sum(int(change.replace("\u2212", "-")) for change in changes)
        assert rating > 1000 if person is cy else rating < 1000
        person.sees(".ratings", f"Connect 4 {rating}?")
        expect(person.page.get_by_role("img", name=f"from 1000 to {rating}")).to_be_visible()
        person.page.locator("#history a").last.click()
        person.is_told(f"{winner} wins")
        person.sees_moves(7)

    cy.follow("Ranks")
    cy.sees("h1", "Connect 4")
    expect(cy.page.locator("tbody th")).to_have_text([winner, loser])


def test_the_lockstep_example_has_a_rematch(arrive):
    ada, bo = arrive(), arrive()
    ada.open("/boards/lockstep/assets/index.html")
    ada.sees("#status", "Waiting")
    bo.page.goto(ada.page.url)
    press = "() => [...document.querySelectorAll('button:enabled')].at(-1)?.click()"
    for person in ada, bo:
        person.page.evaluate(f"window.playing = setInterval({press}, 20)")
    for person in ada, bo:
        person.sees("#status", "won.")
        person.page.evaluate("clearInterval(playing)")
    ada.press("Rematch")
    expect(ada.button("Rematch offered")).to_be_visible()
    bo.press("Rematch")
    for person in ada, bo:
        person.sees("#sync", "Command 0:")
    (ada if "You" in ada.page.inner_text("#status") else bo).press("Roll")
    ada.sees("#sync", "Command 1:")
