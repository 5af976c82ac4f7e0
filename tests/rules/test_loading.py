import sys

import pytest

from turnhall import BadGame, Match, load_game
from turnhall.games.hex import Hex
from turnhall.rules.loading import installed_games, source_files

TEXT = """\
from __future__ import annotations

from turnhall import OpenGame, Seat

class Tiny(OpenGame[int]):
    '''Café rules.'''

    marks: list[Seat] = []

    def moves(self, seat):
        return [7]

    def play(self, seat, move, ref):
        self.declare_winner(seat)
"""


@pytest.fixture(autouse=True)
def own_search_path(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))


@pytest.mark.parametrize("name", ["hex", "HEX", " Hex\n"])
def test_an_installed_game_by_name(name):
    assert load_game(name) is Hex


@pytest.mark.parametrize("name", ["chess", ""])
def test_an_unknown_name_lists_the_known_ones(name):
    with pytest.raises(BadGame, match=", ".join(installed_games())):
        load_game(name)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_file_as_any_editor_saves_it(tmp_path, encoding, newline):
    path = tmp_path / "my game é.PY"
    path.write_text(TEXT, encoding, newline=newline)
    game = load_game(str(path))
    assert (game.name, game.__doc__, Match(game).moves(0)) == ("tiny", "Café rules.", [7])


def test_a_file_is_read_in_the_encoding_that_it_declares_and_in_no_other(tmp_path):
    path = tmp_path / "game.py"
    path.write_text(f"#!/usr/bin/python\n# -*- coding: latin-1 -*-\n{TEXT}", "latin-1")
    assert load_game(path).__doc__ == "Café rules."
    path.write_text(TEXT, "latin-1")
    with pytest.raises(BadGame, match=r"Line \d is not UTF-8"):
        load_game(path)


def test_one_file_gives_one_class_until_it_is_edited(tmp_path, monkeypatch):
    path = tmp_path / "tiny.py"
    path.write_text(TEXT, "utf-8")
    monkeypatch.chdir(tmp_path)
    assert load_game("tiny.py") is load_game(path)
    path.write_text(TEXT.replace("7", "8"), "utf-8")
    assert Match(load_game(path)).moves(0) == [8]


def test_a_file_may_import_its_neighbours_and_hides_no_module(tmp_path):
    (tmp_path / "tiny_numbers.py").write_text("LUCKY = 13")
    path = tmp_path / "colorsys.py"
    imports = "from colorsys import ONE_THIRD\nfrom tiny_numbers import LUCKY"
    path.write_text(TEXT.replace("7", "LUCKY") + imports, "utf-8")
    assert Match(load_game(path)).moves(0) == [13]


def test_bases_and_imported_games_do_not_count(tmp_path):
    path = tmp_path / "variant.py"
    path.write_text("from turnhall.games.hex import Hex\nclass A(Hex): ...\nclass B(A): ...")
    game = load_game(path)
    assert game.name == "b"
    assert source_files(game) == [path, *source_files(Hex)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "must define one class.*it has none"),
        (TEXT + "class A(Tiny): ...\nclass B(Tiny): ...", "it has A and B"),
        ("\n\ndef broken(:", "SyntaxError.*line 3"),
        ("\n1 / 0", r"game\.py, line 2: ZeroDivisionError"),
        ("import no_such_module", "line 1: ModuleNotFoundError"),
        ("raise SystemExit(3)", "line 1: SystemExit"),
        ("\0", "null bytes"),
    ],
)
def test_a_bad_file_names_the_cause_every_time(tmp_path, text, message):
    path = tmp_path / "game.py"
    path.write_text(text, "utf-8")
    for _ in range(2):
        with pytest.raises(BadGame, match=message):
            load_game(path)


def test_a_path_that_is_not_a_file(tmp_path):
    for path in (tmp_path / "missing.py", tmp_path):
        with pytest.raises(BadGame, match="Cannot read"):
            load_game(path)
