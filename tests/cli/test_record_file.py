"""`verify` and `analyse` agree on a record, whatever a JSON tool has made of it."""

import json
from pathlib import Path
from unicodedata import normalize

import msgspec
import pytest

from tests.hall.bench import Bench
from turnhall import load_game
from turnhall.records.record import write_record

NOTES = """
from turnhall import OpenGame

class Notes(OpenGame[int | float | str]):
    lists_all_moves = False
    notes: list[int | float | str] = []

    def moves(self, seat):
        return [0]

    def check(self, seat, move):
        pass

    def play(self, seat, move, ref):
        self.notes.append(move)
        self.to_move = 1 - seat
        if len(self.notes) == 2:
            self.declare_draw()
"""
RISK = Path(__file__).parents[1] / "releases/0.1.0/records/risk.json"

TOOLS = {
    "points": lambda text: json.dumps(json.loads(text, parse_int=float)),
    "split accents": lambda text: normalize("NFD", text),
    "split and escaped": lambda text: json.dumps(json.loads(normalize("NFD", text))),
}


@pytest.fixture
def run(turnhall, tmp_path):
    def run(command, text, *flags):
        (tmp_path / "record.json").write_text(text, "utf-8")
        return turnhall(command, tmp_path / "record.json", *flags)

    return run


@pytest.fixture
def notes(tmp_path):
    (tmp_path / "notes.py").write_text(NOTES)
    return tmp_path / "notes.py"


def record_of(game_file, *moves):
    bench = Bench(games=[load_game(game_file)])
    players = bench.match("notes")
    for player, move in zip(players, moves, strict=True):
        player.move(move)
    return msgspec.json.encode(write_record(bench.archived(player.state["match"]))).decode()


@pytest.mark.parametrize("tool", TOOLS)
@pytest.mark.parametrize("command", [["verify"], ["analyse", "--seconds", 0, "--json"]], ids=str)
def test_another_spelling_is_the_same_record(run, tool, command):
    text, (name, *flags) = RISK.read_text("utf-8"), command
    respelled = TOOLS[tool](text)
    assert respelled != text
    code, said = run(name, respelled, *flags)
    assert (code, said) == (0, run(name, text, *flags)[1])


@pytest.mark.parametrize(
    ("encoding", "said"),
    [("utf-8-sig", "Sound"), ("utf-16", "Sound"), ("cp1252", "is not UTF-8. Save it as UTF-8")],
)
def test_verify_reads_unicode_and_names_any_other_encoding(turnhall, tmp_path, encoding, said):
    (tmp_path / "record.json").write_text(RISK.read_text("utf-8"), encoding, "replace")
    assert said in turnhall("verify", tmp_path / "record.json")[1]


def test_split_accents_in_a_move_are_joined(run, notes):
    text = normalize("NFD", record_of(notes, "café", "thé"))
    assert run("verify", text, "--game", notes)[0] == 0


@pytest.mark.parametrize("move", [1.0, -0.0, "cafe\u0301"], ids=ascii)
def test_a_move_that_was_played_in_such_a_spelling_is_sound(run, notes, move):
    code, said = run("verify", record_of(notes, move, 2), "--game", notes)
    assert code == 0, said


@pytest.mark.parametrize("tool", TOOLS)
def test_another_spelling_hides_no_alteration(run, tool):
    code, said = run("verify", TOOLS[tool](RISK.read_text("utf-8").replace("Zoë", "Zoé")))
    assert (code, "the players, times or settings were altered" in said) == (1, True)


@pytest.mark.parametrize(
    ("command", "words"), [("verify", "newer Turnhall"), ("analyse", "newer format")]
)
def test_a_newer_format_is_named_whatever_its_shape(run, command, words):
    code, said = run(command, '{"format": 2, "game": {"name": "hex"}}')
    assert (code, words in said) == (1, True)


@pytest.mark.parametrize("command", ["verify", "analyse"])
def test_the_file_of_another_game_is_named(run, notes, command):
    code, said = run(command, RISK.read_text("utf-8"), "--game", notes)
    assert (code, "a record of risk, but --game gives notes" in said) == (1, True)
