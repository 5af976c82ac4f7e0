"""What the pages of War, Fifteen and Trails list is what those games do."""

import json

import msgspec
import pytest

from tests.support.pages import blocks, first_column, names, page, rows
from turnhall import Match, bots, load_game
from turnhall.games.fifteen.bot import PACE
from turnhall.games.war import War

WAR, FIFTEEN, TRAILS = (page(f"games/{name}.md") for name in ("war", "fifteen", "trails"))


def events_listed(text):
    return {(names(row[0])[0], *names(row[1])) for row in rows(text, "event `type`")}


def events_of(match, seat):
    return {(event.pop("type"), *event) for event in match.events(seat)}


@pytest.mark.parametrize("game", ["war", "fifteen", "trails"])
def test_the_options_and_their_defaults(game):
    table = rows(page(f"games/{game}.md"), "option")
    listed = {name.strip("`"): default.strip("`").replace(",", "") for name, default, _ in table}
    defaults = msgspec.structs.asdict(Match(load_game(game)).options)
    assert listed == {name: str(default) for name, default in defaults.items()}


def test_wars_example_is_a_view_of_a_match():
    class Stacked(War):
        def setup(self, ref):
            rest = ["3C"] * 19
            self.piles = [["2C", "AH", "7C", "4C", "5C", "6C", "9C"], ["KS", "2S", "7D"]]
            self.piles = [self.piles[0] + rest, self.piles[1] + rest + ["3D"] * 4]

    match, heard = Match(Stacked), set()
    for _ in range(7):
        match.play(match.active[0], "turn")
        heard |= events_of(match, 0)
    assert [msgspec.to_builtins(match.view(0))] == [*map(json.loads, blocks(WAR, "json"))]
    assert heard == events_listed(WAR)


def test_fifteens_view_events_and_paces():
    match = Match(load_game("fifteen"), {"size": 3}, seats=3, seed=1)
    match.resign(2)
    bot, heard = bots.make("fifteen", "medium", 1), events_of(match, 0)
    while not match.outcome:
        match.play(0, bot.choose(match.observe(0)))
        heard |= events_of(match, 0)
    view = msgspec.to_builtins(match.view(0))
    assert f"The view is `{{{', '.join(view)}}}`" in FIFTEEN
    assert first_column(rows(FIFTEEN, "field")) == view["puzzles"][0].keys()
    assert heard == events_listed(FIFTEEN)
    assert {row[0].strip("`"): float(row[2]) for row in rows(FIFTEEN, "level")} == PACE


def test_trails_riders_events_and_reason():
    match = Match(load_game("trails"))
    while not match.outcome:
        match.tick()
    rider = msgspec.to_builtins(match.view(0))["riders"][0]
    assert first_column(rows(TRAILS, "a rider's field")) == rider.keys()
    assert f"The events are `{{{', '.join(match.events(0)[0])}}}`" in TRAILS
    assert f"`{match.outcome.reason}`" in TRAILS
