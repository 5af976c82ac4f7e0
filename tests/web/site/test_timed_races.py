"""Fifteen's times come from the server, so every page shows the same."""

from playwright.sync_api import expect

from tests.web.site.person import PASSWORD
from turnhall import Match, bots
from turnhall.games.fifteen import Fifteen
from turnhall.games.fifteen.rules import Puzzle


def solution(tiles):
    class Given(Fifteen):
        def setup(self, ref):
            self.puzzles = [Puzzle(tiles)]

    match, bot = Match(Given, {"size": 3}, seats=1), bots.make(Fifteen, "strong", 1)
    while not match.outcome:
        match.play(0, move := bot.choose(match.observe(0)))
        yield move


def test_the_table_and_the_replay_show_the_time_in_the_record(arrive):
    ada = arrive()
    ada.ask("users", name="Timekeeper", password=PASSWORD)
    ada.page.context.clear_cookies()
    ada.ask("guests")
    table = ada.ask("tables", game="fifteen", options={"size": 3}, seats=1, ready=True, countdown=0)
    state = ada.get(f"tables/{table['id']}/state")
    match = state["match"]
    assert ada.get(f"matches/{match}/times")["now"] is None
    for turn, move in enumerate(solution(state["view"]["puzzles"][0]["tiles"]), state["turn"]):
        ada.ask(f"tables/{table['id']}/moves", turn=turn, move=move)

    log, times = ada.get(f"matches/{match}")["log"], ada.get(f"matches/{match}/times")
    seconds = times["last_moves"]["0"]
    assert abs(seconds - (log[-1]["at"] - log[0]["at"])) < 0.002
    assert times["best"] == ada.get("me/export")["best_times"]["fifteen"] == {"3": seconds}
    minutes, tenths = divmod(int(seconds * 10), 600)
    shown = f"{minutes}:{tenths / 10:04.1f}"
    for path in f"/t/{table['id']}", f"/m/{match}":
        ada.open(path)
        expect(ada.page.get_by_role("timer", name="Time", exact=True)).to_have_text(shown)
        ada.sees(".fifteen-bests", shown)
    ada.page.keyboard.press("Home")
    ada.sees(".fifteen-clock b", "0:00.0")

    ada.ask("logins", name="Timekeeper", password=PASSWORD)
    assert ada.get(f"matches/{match}/times")["best"] == {"3": seconds}

    other = ada.ask("tables", game="war", one_screen=True, ready=True, countdown=0)["match"]
    assert ada.page.request.get(f"{ada.site}/api/matches/{other}/times").status == 404
