"""Which edits make a new edition of a game."""

import pytest

from turnhall import load_game
from turnhall.hall.fingerprints import fingerprint

RULES = """
from turnhall import OpenGame


class Words(OpenGame[int]):
    def moves(self, seat):
        import scoring
        from engine import (
            dice,
        )
        from engine.cards import DECK

        return ["list.txt", f"decks/{seat}.json", "server.log"]

    def play(self, seat, move, ref): ...
"""
USED = [
    *("scoring.py", "tables.py", "engine/dice.py", "engine/cards.py", "engine/__init__.py"),
    *("list.txt", "assets/list.txt", "decks/0.json", "words.toml"),
]
UNUSED = ["server.log", "other.py", "other.txt"]


def game_in(folder):
    for name in USED + UNUSED:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("import tables\n" if name == "scoring.py" else "")
    (folder / "words.py").write_text(RULES)
    return load_game(folder / "words.py")


@pytest.mark.parametrize("name", ["words.py", *USED, *UNUSED])
def test_it_changes_with_just_the_files_that_the_rules_name(tmp_path, name):
    game = game_in(tmp_path)
    before = fingerprint(game)
    (tmp_path / name).write_text("# Edited.")
    assert (fingerprint(game) == before) == (name in UNUSED)


def test_it_is_the_same_in_another_folder(tmp_path):
    assert fingerprint(game_in(tmp_path / "a")) == fingerprint(game_in(tmp_path / "b"))
