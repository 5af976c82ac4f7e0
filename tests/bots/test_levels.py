import sys

import pytest

from tests.rules.games import BlindDice, Heap, Human, LiarsDice
from turnhall import bots, load_game
from turnhall.bots.levels import distinct_levels
from turnhall.rules.rulebook import rulebook

RULES = """
from turnhall import Game, OpenGame

class Pick({}[int]):
    def active(self): return [0]
    def moves(self, seat): return [1, 2]
    def play(self, seat, move, ref): ...
    def view(self, seat): return self
"""
CHOOSE = "def choose(self, observation, seconds=1.0): return "


@pytest.mark.parametrize(
    ("game", "levels"),
    [
        (Heap, bots.LEVELS),
        (LiarsDice, bots.LEVELS),
        (BlindDice, ("random",)),
        (Human, ()),
        ("lockstep", ()),
        ("war", ("medium",)),
        ("hex", bots.LADDER[1:]),
        *((name, bots.LEVELS) for name in ("fifteen", "holdem", "risk", "trails", "village")),
    ],
)
def test_only_levels_that_differ_are_offered(game, levels):
    assert distinct_levels(rulebook(load_game(game) if isinstance(game, str) else game)) == levels


@pytest.mark.parametrize(
    ("base", "bot", "levels"),
    [
        ("OpenGame", f"class Mine(Bot):\n {CHOOSE} 1", ("random", "medium")),
        ("Game", f"class Mine(bots.Bot):\n {CHOOSE} len(self.level)", bots.LEVELS),
        ("Game", f"class Mine(Bot):\n {CHOOSE} think(seconds)", bots.LEVELS),
        ("Game", "class Mine(SearchBot):\n def estimate(self, game): ...", ("random",)),
        ("OpenGame", "class Mine(SearchBot):\n def estimate(self, game): ...", bots.LEVELS),
        ("Game", "class Mine(Bot):\n levels = 'strong', 'easy'", ("easy", "strong")),
        ("Game", "class Mine(HexBot): ...", bots.LEVELS),
        ("Game", "from elsewhere import Mine", bots.LEVELS),
        ("Game", "class Mine(", bots.LEVELS),
    ],
)
def test_a_games_own_bot_is_read_and_not_run(tmp_path, monkeypatch, base, bot, levels):
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "bot.py").write_text(f"raise SystemExit\n{bot}")
    (tmp_path / "pick.py").write_text(RULES.format(base))
    assert distinct_levels(rulebook(load_game(tmp_path / "pick.py"))) == levels


def test_a_bot_is_given_only_the_usual_levels_and_those_that_it_names():
    assert [bots.make("hex", level).level for level in bots.LADDER] == list(bots.LADDER)
    given = [bots.make("tictactoe", level).level for level in bots.LADDER]
    assert given == sorted(given, key=bots.LEVELS.index)
    assert [bots.make("tictactoe", level).level for level in bots.LEVELS] == list(bots.LEVELS)
