"""What docs/views.md lists is what the games show."""

import random
from typing import get_args

import msgspec
import pytest

from tests.support.pages import first_column, names, page, rows
from turnhall import Match, load_game
from turnhall.games.risk import events, rules

VIEWS = page("views.md")


def listed(heading):
    return {name: set(names(row[1])) for row in rows(VIEWS, heading) for name in names(row[0])}


def declared(structs):
    return {kind.__struct_config__.tag: set(kind.__struct_fields__) for kind in structs}


@pytest.mark.parametrize("game", ["tictactoe", "connect4", "hex", "risk"])
def test_the_view_and_the_reason(game):
    match = Match(load_game(game), options={"rounds": 1} if game == "risk" else None, seed=1)
    choose = random.Random(1).choice
    while not match.outcome:
        match.play(match.active[0], choose(match.moves(match.active[0])))
    table = rows(VIEWS, f"`{game}`")
    shared = set() if game == "risk" else {"to_move", "seats", "out", "outcome"}
    assert first_column(table) | shared == msgspec.to_builtins(match.view(0)).keys()
    assert f"`{match.outcome.reason}`" in table[-1][1]


def test_risks_phases_and_events():
    assert listed("phase") == declared(get_args(rules.Phase))
    with_seats = {name: fields | {"seat"} for name, fields in listed("event").items()}
    assert with_seats == declared(events.Event.__subclasses__())
