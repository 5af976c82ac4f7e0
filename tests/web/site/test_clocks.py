"""A time on the screen is the true one, or none."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.site.person import PASSWORD, take_turns
from tests.web.site.scenes import at_one_screen, play_out, seat_two

A_TIME = re.compile(r"\d:\d\d")


@pytest.mark.parametrize(
    ("moves", "at_first", "later"),
    [([0, 1], r"^(10:00|9:[45]\d)$", r"^9:[23]\d$"), ([], r"^0:[123]\d$", r"^0:(0\d|10)")],
    ids=["a running clock", "a first move"],
)
def test_the_time_under_your_turn_runs_down(arrive, moves, at_first, later):
    ada = arrive(fake_clock=True)
    ada.ask("guests")
    play_out(ada, at_one_screen(ada, "connect4", clock={"initial": 600}), moves)
    ada.open()
    ada.sees("#due .tag", re.compile(at_first))
    # The server's time is real, so an answer from it would set the page's back.
    ada.page.route("**/api/me?*", lambda route: None)
    ada.page.clock.fast_forward(21_000)
    ada.sees("#due .tag", re.compile(later))


def test_no_clock_is_shown_while_the_server_is_down(own_server, arrive):
    ada, bo = arrive(own_server.url), arrive(own_server.url)
    seat_two(ada, bo, game="connect4", clock={"initial": 600})
    take_turns(ada, bo, [0, 1, 2])
    ada.sees_moves(3)
    bo.open()
    times = [ada.page.locator("#clock-1"), bo.page.locator("#due .tag")]
    for time in times:
        expect(time).to_have_text(A_TIME)
    own_server.kill()
    for time in times:
        expect(time).not_to_have_text(A_TIME)
    own_server.start()
    for time in times:
        expect(time).to_have_text(A_TIME)


def test_a_rated_match_with_no_clock_shows_its_limit_to_both(arrive):
    ada, bo = arrive(), arrive()
    for person, name in (ada, "Limited Ada"), (bo, "Limited Bo"):
        person.ask("users", name=name, password=PASSWORD)
    ada.open("/?seek=tictactoe")
    ada.choose("None", "Rated")
    ada.sees("#rows", "a limit of 10 minutes a move")
    ada.press("Find an opponent")
    bo.open()
    row = bo.page.locator("#seeks li", has_text="10 minutes a move · Rated")
    row.get_by_role("button").click()
    for person in ada, bo:
        person.sees("#settings", "10 minutes a move · Rated")
        expect(person.page.locator(".clock")).to_have_text(["10:00", "10:00"])
    ada.sees("#deadline", "for a first move")
    ada.ask(f"tables/{ada.page.url.rpartition('/')[2]}/resign")
    bo.sees("#detail", "Limited Ada resigned. No rating changed.")
    expect(bo.page.locator(".rating b")).to_have_count(0)
