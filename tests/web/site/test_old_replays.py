"""Replays of matches whose game has since changed or gone."""

import pytest
from playwright.sync_api import expect

from tests.support.deploys import MIGRATED, RENAMED, drawing
from tests.support.server import Server
from tests.web.site.scenes import at_one_screen, play_out

HIDDEN_CHANGE = {"revision": 2, "more": "unseen: int = 0"}
IN_TENTHS = {
    "revision": 2,
    "after": """
@migration(Duel, revision=1)
def in_tenths(state):
    return state | {"lives": state["lives"] * 10}
""",
}
ADDED = {"more": "armour: int = 0", "shown": ', "armour": self.armour'}
PILE = """
from turnhall import OpenGame

class Pile(OpenGame[int]):
    left: int = 4

    def moves(self, seat):
        return MOVES

    def play(self, seat, move, ref):
        self.left, self.to_move = self.left - move, 1 - seat
        if self.left <= 0:
            self.declare_winner(seat)
"""


def finish(person, moves=(3, 2, 2, 3)):
    person.ask("guests")
    return play_out(person, at_one_screen(person, "duel"), moves)["match"]


def has_own_board(person, text):
    person.sees("#board .duel", text)
    expect(person.page.locator("#board .generic")).to_have_count(0)


def has_generic_board(person, text):
    person.sees("#board .generic", text)
    expect(person.page.locator("#board :is(.duel, button, input):visible")).to_have_count(0)


@pytest.mark.parametrize(
    ("changes", "words", "drawn"),
    [
        (HIDDEN_CHANGE, "`${view.lives} lives`", "6 lives"),
        (ADDED, "`${view.lives} lives, ${view.armour ?? 0} armour`", "6 lives, 0 armour"),
        (ADDED, "`${view.armour} armour`", None),
        (RENAMED, "`${view.health ?? 0} health`", None),
        (MIGRATED, "`${view.health ?? 0} health`", None),
        (IN_TENTHS, "`${view.lives / 10} lives`", None),
    ],
    ids=["hidden", "added", "added and needed", "renamed", "migrated", "another meaning"],
)
def test_todays_board_draws_an_old_view_only_if_it_would_make_sense(
    author, arrive, changes, words, drawn
):
    ada = arrive(author.server.url)
    match = finish(ada)
    author.write_board(words)
    author.deploy(**changes)
    ada.open(f"/m/{match}?ply=1")
    if drawn:
        has_own_board(ada, drawn)
    else:
        has_generic_board(ada, "6")
    ada.sees_moves(4)


def test_the_real_board_comes_back_for_each_view_that_it_can_draw(author, arrive):
    ada = arrive(author.server.url)
    ada.ask("guests")
    table = at_one_screen(ada, "duel")
    play_out(ada, table, [1])
    author.write_board("view.health === 4 ? view.no.such : `${view.health ?? 0} health`")
    author.deploy(**MIGRATED)
    ada.open(f"/m/{play_out(ada, table, [2, 2, 1, 3])['match']}?ply=1")
    has_generic_board(ada, "8")
    for check, text in (has_own_board, "6"), (has_generic_board, "4"), (has_own_board, "3"):
        ada.press("Next")
        check(ada, text)
    ada.press("First")
    has_generic_board(ada, "9")


def test_a_python_board_draws_the_old_states_that_todays_rules_can_load(author, arrive):
    (author.folder / "board.js").unlink()
    author.deploy(after=drawing("lives"))
    ada = arrive(author.server.url)
    match = finish(ada)
    author.deploy(**RENAMED, after=drawing("health"))
    ada.open(f"/m/{match}?ply=1")
    has_generic_board(ada, "6")
    author.deploy(**MIGRATED | {"after": drawing("health") + MIGRATED["after"]})
    ada.page.reload()
    ada.sees("#board", "Drawn with 6")
    tenfold = MIGRATED["after"].replace('state.pop("lives")', '10 * state.pop("lives")')
    author.deploy(**MIGRATED | {"after": drawing("health") + tenfold})
    ada.page.reload()
    has_generic_board(ada, "6")


def test_a_game_that_has_gone_is_replayed_from_each_seat(author, arrive):
    ada = arrive(author.server.url)
    match = finish(ada)
    author.withdraw()
    ada.open(f"/m/{match}/review")
    ada.sees("#side", "no longer served")
    has_generic_board(ada, "amber")
    ada.sees_moves(4)
    ada.page.get_by_label("Seen by").select_option("1")
    has_generic_board(ada, "cobalt")
    ada.page.get_by_label("Seen by").select_option("")
    expect(ada.page.locator("#viewer [selected]")).to_have_count(0)
    expect(ada.page.locator("#board .generic")).not_to_contain_text("cobalt")


def test_a_closed_record_keeps_each_seats_secrets_once_its_game_has_gone(author, arrive):
    author.deploy(open_record=False)
    ada, bo = arrive(author.server.url), arrive(author.server.url)
    for person in ada, bo:
        person.ask("guests")
    table = ada.ask("tables", game="duel", ready=True, countdown=0)
    bo.ask(f"tables/{table['id']}/join", ready=True)
    for person in ada, bo, ada:
        match = play_out(person, table, [3])["match"]
    author.withdraw()
    ada.open(f"/m/{match}")
    has_generic_board(ada, "amber")
    expect(ada.page.locator("#viewer option")).to_have_count(2)
    ada.open(f"/m/{match}?seat=1")
    ada.sees("#place", "3 / 3")
    assert "cobalt" not in ada.page.content()
    assert ada.get(f"matches/{match}/replay?seat=1")["code"] == "forbidden"


def test_a_review_that_todays_rules_cannot_give_leads_back_to_the_replay(tmp_path, arrive):
    file = tmp_path / "pile.py"
    file.write_text(PILE.replace("MOVES", "[1, 2, 3]"))
    with Server(tmp_path, file) as server:
        ada = arrive(server.url)
        ada.ask("guests")
        match = play_out(ada, at_one_screen(ada, "pile"), [3, 1])["match"]
        file.write_text(PILE.replace("MOVES", "[1, 2]"))
        server.restart()
        ada.open(f"/m/{match}")
        ada.follow("Review this match")
        ada.sees("#side", "cannot be reviewed")
        ada.sees("#place", "2 / 2")
        expect(ada.page.locator("#review")).to_have_count(0)
