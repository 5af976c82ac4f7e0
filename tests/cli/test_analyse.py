import json
import re
from pathlib import Path

import pytest

from tests.analysis.support import HEXGUI, MOVES, PLAYHEX, own_record
from turnhall.cli import app

FORK = [0, 1, 4, 8, 6, 2, 3]


@pytest.fixture
def analyse(capsys, tmp_path):
    def run(record, *flags):
        file = tmp_path / "record"
        file.write_text(record, encoding="utf-8")
        with pytest.raises(SystemExit) as exited:
            app(["analyse", str(file), *map(str, flags)])
        return exited.value.code or 0, *capsys.readouterr()

    return run


def record_of(game, moves, **more):
    log = [{"kind": "move", "seat": ply % 2, "move": move} for ply, move in enumerate(moves)]
    return json.dumps({"game": game, "log": log, **more})


def test_json_has_the_game_the_moves_and_the_winner(analyse):
    status, out, err = analyse(HEXGUI, "--json", "--seconds", 0)
    whole = json.loads(out)
    assert (status, err) == (0, "")
    assert (whole["game"], whole["options"]) == ("hex", {"size": 4, "swap": True})
    assert (whole["moves"], whole["winner"], whole["review"]) == (MOVES, 1, [])
    assert json.loads(analyse(own_record(), "--json", "--seconds", 0)[1])["winner"] == 0


def test_a_review_marks_the_losing_move(analyse):
    status, out, _ = analyse(record_of("tictactoe", FORK))
    assert status == 0
    assert re.search(r"2 +Player 2 +1 +100% \S+ +Blunder: 4 was better\. Player 1", out)
    assert out.count("Blunder") == 1
    assert "The turning point was move 2, 1, by Player 2." in out
    assert "No clear turning point" in analyse(record_of("tictactoe", [4, 0]))[1]
    assert out.endswith("Player 1 wins. Three in a row.\n")


def test_sgf_is_written_in_our_dialect(analyse):
    written = analyse(HEXGUI, "--sgf")[1]
    assert ";B[b1];W[swap-pieces];B[c1]" in written
    assert analyse(written, "--json", "--seconds", 0) == analyse(PLAYHEX, "--json", "--seconds", 0)


def test_a_longer_variation_is_pointed_out(analyse):
    record = "(;SZ[3](;B[a1])(;B[b2];W[c3]))"
    assert "Read it with --variation 2" in analyse(record, "--seconds", 0)[2]
    assert "c3" in analyse(record, "--seconds", 0, "--variation", 2)[1]


def test_a_game_that_no_bot_can_judge_is_still_read(analyse):
    status, out, err = analyse(record_of("risk", [], seats=3), "--json")
    assert (status, json.loads(out)["moves"]) == (0, [])
    assert "No bot can judge risk" in err


def test_names_cannot_steer_the_terminal(analyse):
    out = analyse("(;SZ[3]PB[\x1b[2J[red\\]:smile:];B[a1])", "--seconds", 0)[1]
    assert "\x1b" not in out
    assert "[2J[red]:smile:" in out


@pytest.mark.parametrize(
    ("record", "flags", "message"),
    [
        (
            "(;SZ[3];B[a1];W[a1])",
            ["--json"],
            "Move 2, W[a1], cannot be played. That cell is taken.",
        ),
        ("(;SZ[3];B[\x1b])", [], r"B[\x1b]"),
        (record_of("./evil.py", []), [], "'./evil.py' is not installed"),
        (record_of("tictactoe", []), ["--sgf"], "Only Hex"),
        (
            record_of("tictactoe", []),
            ["--game", Path(__file__).parents[2] / "examples" / "liars_dice.py"],
            "a record of tictactoe, but --game gives liars",
        ),
        (PLAYHEX, ["--seconds", "nan"], "--seconds can be from 0"),
    ],
    ids=range(6),
)
def test_a_refusal_exits_1_with_the_cause(analyse, record, flags, message):
    status, out, err = analyse(record, *flags)
    assert (status, out) == (1, "")
    assert message in err
