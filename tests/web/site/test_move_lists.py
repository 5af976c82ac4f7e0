"""Moves are numbered as a player counts them, and marked with the mover's own sign."""

from playwright.sync_api import expect

from tests.support.server import Server
from tests.web.site.scenes import at_one_screen, play_out, seat_two

CHATTY = """from turnhall import OpenGame
class Chatty(OpenGame[str]):
    def moves(self, seat): return ["aim", "fire"]
    def play(self, seat, move, ref):
        if move == "fire":
            for shot in range(150):
                ref.announce({"seat": seat, "text": "bang"})
"""


def numbers(person):
    return person.page.locator("#moves .number:not(:empty)")


def test_steps_that_are_not_listed_are_not_counted(arrive):
    ada = arrive()
    ada.ask("guests")
    table = at_one_screen(ada, "risk", seats=2)
    state = play_out(ada, table, [])
    for _ in range(2):
        state = play_out(ada, table, [next(m for m in state["moves"] if m != "back"), 1])
    ada.open(f"/t/{table['id']}")
    ada.page.locator("#lift").click()
    expect(numbers(ada)).to_have_text(["1", "2"])
    play_out(ada, table, [state["moves"][0], 1])
    expect(numbers(ada)).to_have_text(["1", "2", "3"])

    ada.ask(f"tables/{table['id']}/resign")
    ada.open(f"/m/{state['match']}")
    expect(numbers(ada)).to_have_text(["1", "2", "3"])


def test_the_count_outlasts_old_events_a_takeback_and_a_restart(arrive, tmp_path):
    (tmp_path / "chatty.py").write_text(CHATTY)
    with Server(tmp_path, str(tmp_path / "chatty.py")) as server:
        ada = arrive(server.url)
        ada.ask("guests")
        table = at_one_screen(ada, "chatty")
        play_out(ada, table, ["aim", "fire"] * 7)
        ada.ask(f"tables/{table['id']}/takeback")
        play_out(ada, table, ["aim"] * 100 + ["fire"])
        server.restart()
        ada.open(f"/t/{table['id']}")
        expect(numbers(ada)).to_have_text(["5", "6", "7"])


def test_the_x_player_is_an_x_from_the_waiting_room_to_the_review(arrive):
    ada, bo = arrive(), arrive()
    table = seat_two(ada, bo, game="tictactoe", ready=False)
    script = "import('/boards/tictactoe/board.js').then(({ marks }) => marks ?? ['X', 'O'])"
    marks = ada.page.evaluate(script)

    def shows(*lists):
        for rows in lists:
            for seat, mark in enumerate(marks):
                expect(ada.page.locator(f"{rows} .chip path").nth(seat)).to_have_attribute(
                    "d", mark
                )

    shows("#roster", "#seats")
    expect(ada.page.locator(f".swatch:visible path[d='{marks[0]}']")).to_have_count(9)
    for person in ada, bo:
        person.ask(f"tables/{table['id']}/ready")
    for person, move in (ada, 4), (bo, 0):
        person.play(move)
    shows("#seats", "#moves")
    ada.ask(f"tables/{table['id']}/resign")
    match = ada.get(f"tables/{table['id']}/state")["match"]
    for page in f"/m/{match}", f"/m/{match}/review":
        ada.open(page)
        shows("#seats", "#moves")
