"""The commands and examples on the pages about bots."""

import json
import re
import shlex
import subprocess
import sys

import pytest

from tests.support.pages import DOCS, blocks, first_column, names, page, rows, session
from turnhall.cli import app


def arena(capsys, *more):
    """Runs the manual's command briefly. Gives what it prints, and what the manual shows."""
    ((command, shown),) = session(*blocks(page("arena.md"), "console"))
    words = shlex.split(command.replace("--matches 200", "--matches 2 --seconds 0.005"))
    with pytest.raises(SystemExit) as ending:
        app([*words[1:], *more])
    assert not ending.value.code
    return capsys.readouterr().out, shown


def test_the_arena_prints_tables_like_those_shown(capsys):
    def outline(text):
        blanked = re.sub(r"[\d.]+|easy|medium|strong", "#", text)
        return [line.split() for line in blanked.splitlines()]

    printed, shown = map(outline, arena(capsys))
    assert printed[: len(shown)] == shown


def test_the_arenas_json_has_the_members_listed(capsys):
    report, table = json.loads(arena(capsys, "--json")[0]), rows(page("arena.md"), "member")
    assert report.keys() == first_column(table)
    for member, meaning in table[-2:]:
        assert report[member.strip("`")][0].keys() == set(names(meaning))


def test_the_engines_example_runs():
    exec(*blocks(page("engines.md"), "python"), {})


def test_the_strength_benchmark_prints_the_published_columns():
    pytest.importorskip("pyspiel", reason="OpenSpiel has no build for this platform.")
    (command,) = blocks(page("bots.md"), "sh")
    brief = command.replace("--connect4 FOLDER --jobs 2", "tictactoe --matches 2")
    assert brief != command
    done = subprocess.run(
        [sys.executable, *brief.split()[1:]], cwd=DOCS.parent, capture_output=True, text=True
    )
    headings = [line for line in done.stdout.splitlines() if line.startswith("| game |")]
    assert len(headings) == 2, done.stderr
    assert set(headings) <= set(page("bots.md").splitlines())
    assert rows(done.stdout, "game", "a move")[0][:2] == ["tic-tac-toe", "50 ms"]
