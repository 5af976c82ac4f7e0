"""The examples of docs/records.md and docs/analysis.md run, and their tables are the code's."""

import json
import re
import shlex
import shutil
import subprocess
from pathlib import Path
from typing import get_args

import pytest

from tests.analysis.support import own_record
from tests.support.client import Client, start_match
from tests.support.pages import assert_like, blocks, first_column, names, page, rows, session
from tests.support.programs import lacking
from tests.support.server import Server
from turnhall import load_game
from turnhall.analysis import appraisal, reading, sgf
from turnhall.cli import app
from turnhall.cli.verify import MAX_BYTES
from turnhall.records.record import Record
from turnhall.rules.entry import Kind
from turnhall.rules.loading import installed_games
from turnhall.rules.rulebook import rulebook
from turnhall.server.api import analysis, variations

RECORDS, ANALYSIS = page("records.md"), page("analysis.md")
CHECKING, READING = map(session, blocks(RECORDS, "console"))


@pytest.fixture
def run(turnhall, tmp_path, monkeypatch):
    """Runs a line of the manual, beside the game.sgf that it shows."""
    monkeypatch.chdir(tmp_path)
    Path("game.sgf").write_text(dict(READING)["cat game.sgf"])
    return lambda command: turnhall(*shlex.split(command)[1:])


def members(text):
    """Those of each `{a, b?}` in the text."""
    return [re.findall(r"\w+", inner) for inner in re.findall(r"`\{(.*?)\}`", text)]


def test_a_match_is_downloaded_and_verified(run, tmp_path):
    curl = shutil.which("curl") or lacking("No curl.")
    (download, _), (check, shown) = CHECKING
    with Server(tmp_path) as server:
        ada = Client.guest(server)
        table = start_match([ada, Client.guest(server)], "risk")
        promised = ada.get(f"/api/tables/{table}")["seed_hash"]
        ada.do(table, "resign")
        address = f"127.0.0.1:{server.port}/api/matches/{ada.state(table)['match']}"
        words = shlex.split(
            re.sub(r"localhost:8000/api/matches/\w+", address, download), comments=True
        )
        subprocess.run([curl, "--noproxy", "127.0.0.1", *words[1:]], check=True)
    code, said = run(check.replace("5be1…", promised))
    assert (code, said) == (0, shown.replace("41", "1").replace("5be1…", promised))


@pytest.mark.parametrize(("command", "shown"), READING[1:], ids=["json", "sgf"])
def test_sgf_is_read_and_written(run, command, shown):
    assert_like(run(command)[1], shown)


def test_a_broken_record_is_refused_in_these_words(run):
    moves = [f";{'WB'[ply % 2]}[{'aceg'[ply // 4]}{ply % 4 + 1}]" for ply in range(13)]
    Path("game.sgf").write_text(f"(;SZ[11]{''.join(moves)};W[b10])")
    assert run("turnhall analyse game.sgf") == (1, *blocks(RECORDS, "text"))


def test_a_review_in_a_terminal(run):
    (command,) = blocks(ANALYSIS, "sh")
    code, said = run(command.replace("--seconds 1", "--seconds 0.02"))
    assert (code, "chance for Ada" in said) == (0, True)


def test_the_options_and_the_json_of_analyse(run):
    table = {row[0].strip("`").split()[0]: row[1] for row in rows(ANALYSIS, "option")}
    flags = {argument.name for argument in app["analyse"].assemble_argument_collection()}
    assert table.keys() == {flag for flag in flags if flag.startswith("--")}
    printed = json.loads(run("turnhall analyse game.sgf --seconds 0 --json")[1])
    assert members(table["--json"]) == [list(printed)]


def test_the_members_of_a_record_and_the_kinds_of_entry():
    record, table = json.loads(own_record()), rows(RECORDS, "member")
    assert first_column(table) == {*record, "stays"} == set(Record.__struct_fields__)
    assert members(dict(table)["`log`"]) == [list(record["log"][0])]
    assert first_column(rows(RECORDS, "`kind`")) == set(get_args(Kind))


def test_the_members_of_each_reply():
    replies = {names(row[0])[0]: members(row[2])[0] for row in rows(ANALYSIS, "request")}
    assert replies == {
        "read_record": list(reading.Reading.__struct_fields__),
        "positions": list(analysis.ShownPosition.__struct_fields__),
        "judge": list(appraisal.ReviewJudgement.__struct_fields__),
        "write_sgf": list(analysis.SgfText.__struct_fields__),
    }


def test_the_marks():
    listed = {mark.split()[1]: int(lost.split()[0]) for mark, lost in rows(ANALYSIS, "mark")}
    assert listed == {mark: round(100 * least) for least, mark in appraisal.MARKS}


def test_the_games_that_have_analysis():
    judged = {name for name in installed_games() if variations.is_judged(rulebook(load_game(name)))}
    assert judged == {"hex", "connect4", "tictactoe", "tarnwood"}
    assert "Hex, Connect 4, tic-tac-toe and Tarnwood have analysis" in ANALYSIS


def test_the_limits_on_reading():
    assert [limit for _, limit in rows(RECORDS, "what")] == [
        f"{MAX_BYTES >> 20} MB",
        f"{reading.MAX_BYTES >> 20} MB",
        f"{analysis.MAX_UPLOAD >> 10} KB",
        f"{sgf.MAX_TOKENS:,} nodes and values, with variations nested {sgf.MAX_DEPTH:,} deep",
        f"{reading.MAX_ENTRIES:,} entries, or {variations.MAX_ENTRIES:,} on the site",
    ]
