import sys

import pytest

from tests.rules.games import Heap
from turnhall import BadGame, Match, bots, load_game
from turnhall.bots.search import SearchBot
from turnhall.games.hex import Hex
from turnhall.games.hex.bot import HexBot

RULES = """
from msgspec import Struct
from turnhall import OpenGame

class Wait(Struct): ...

class Idle(OpenGame[Wait]):
    def moves(self, seat): return [Wait()]
    def play(self, seat, move, ref): ...
"""
BOT = """
from turnhall.bots import Bot, RandomBot
from idle import Wait

class Waiter(Bot):
    def choose(self, observation, seconds=1.0): return Wait()
"""


@pytest.fixture
def with_bot(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))

    def write(text):
        (tmp_path / "bot.py").write_text(text)
        (tmp_path / "idle.py").write_text(RULES)
        return tmp_path / "idle.py"

    return write


def test_a_games_own_bot_comes_before_the_general_search():
    class Variant(Hex): ...

    assert {type(bots.make(game, "easy")) for game in ("hex", Hex, Variant)} == {HexBot}
    assert type(bots.make(Heap, "easy")) is SearchBot
    assert type(bots.make("hex", "random")) is bots.RandomBot


def test_a_bot_beside_a_file_shares_its_classes(with_bot):
    path = with_bot(BOT)
    seen = Match(load_game(path)).observe(0)
    for game in (path, str(path)):
        bot = bots.make(game, "strong")
        assert (type(bot).__name__, bot.level) == ("Waiter", "strong")
        assert bot.choose(seen) in seen.moves
    assert "idle" not in sys.modules


def test_all_picks_one_of_several(with_bot):
    path = with_bot(BOT + "class Other(Waiter): ...\n__all__ = ['Other', 'Wait']")
    assert type(bots.make(path, "easy")).__name__ == "Other"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "bot.py must define one class.*it has none"),
        (BOT + "class Other(Waiter): ...", "it has Other and Waiter"),
        (BOT.replace("choose", "chose"), "Waiter.*needs choose"),
        ("1 / 0", "bot.py, line 1: ZeroDivisionError"),
    ],
)
def test_a_bad_bot_file_names_the_cause(with_bot, text, message):
    with pytest.raises(BadGame, match=message):
        bots.make(with_bot(text), "easy")


def test_levels():
    assert bots.make("hex", " Strong ").level == "strong"
    for level in ("hard", 3, None):
        with pytest.raises(ValueError, match=r"random, beginner, easy, .*, strong"):
            bots.make("hex", level)


@pytest.mark.parametrize("game", ["chess", dict, None])
def test_what_is_not_a_game(game):
    with pytest.raises(BadGame):
        bots.make(game, "random")


def test_a_seed_repeats_a_bots_choices():
    seen = Match(Hex, {"swap": False}).observe(0)
    for level in ("random", "easy"):
        first, second = (
            [bots.make(Hex, level, n).choose(seen, 60) for n in range(9)] for _ in "ab"
        )
        assert first == second
        assert len(set(first)) > 1
