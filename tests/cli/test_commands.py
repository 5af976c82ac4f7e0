import json
import re
import socket
import subprocess
import sys

import msgspec
import pytest

from tests.hall.bench import Bench, play_out
from tests.support.server import Server
from turnhall.records.record import write_record


@pytest.fixture(scope="module")
def record():
    bench = Bench()
    ada, ben = bench.match()
    play_out(ada, ben)
    return msgspec.json.encode(write_record(bench.archived(ada.state["match"]))).decode()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_verify_reads_a_record_however_it_was_saved(turnhall, tmp_path, record, encoding):
    file = tmp_path / "record.json"
    file.write_text(json.dumps(json.loads(record), indent=2), encoding, newline="\r\n")
    code, said = turnhall("verify", file, "--seed-hash", json.loads(record)["seed_hash"])
    assert (code, said[:29]) == (0, "Sound: 5 entries of tictactoe")


def test_verify_reads_whole_numbers_written_with_a_point(turnhall, tmp_path, record):
    file = tmp_path / "record.json"
    file.write_text(json.dumps(json.loads(record, parse_int=float)))
    assert turnhall("verify", file)[0] == 0


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"move":3', '"move":5', "Entry 2 does not match its hash"),
        ('"tictactoe"', '"evil.py\\u001b[2J"', "does not match its checksum"),
        ('"format":1', '"format":2', "newer Turnhall"),
        ('"log":', '"log"', "is not a Turnhall record"),
    ],
)
def test_verify_exits_1_with_the_cause(turnhall, tmp_path, record, old, new, cause):
    file = tmp_path / "record.json"
    file.write_text(record.replace(old, new))
    code, said = turnhall("verify", file)
    assert (code, cause in said, "\x1b" in said) == (1, True, False)


def test_serve_says_why_it_cannot_start(turnhall, tmp_path, monkeypatch):
    with Server(tmp_path) as server:
        monkeypatch.setenv("TURNHALL_DB", str(server.db))
    assert turnhall("serve", tmp_path / "missing.py")[1].startswith("Cannot read")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        monkeypatch.setenv("TURNHALL_PORT", str(port))
        assert turnhall("serve") == (1, f"Port {port} is in use. Choose another with --port.\n")
    assert turnhall("users", "ban", "Nobody") == (1, "No user has the name or id 'Nobody'.\n")


@pytest.mark.parametrize("flag", ["--host", "--db"])
def test_serve_takes_no_empty_setting_for_a_default(turnhall, tmp_path, monkeypatch, flag):
    monkeypatch.chdir(tmp_path)
    assert turnhall("serve", "--port", 0, flag, "")[0] == 1
    assert list(tmp_path.iterdir()) == []


def test_serve_points_out_a_misspelt_variable_and_a_new_database(tmp_path, monkeypatch):
    monkeypatch.setenv("TURNHALL_DATABASE", "mine.db")
    monkeypatch.setenv("TURNHALL_LOG_FORMAT", "text")
    said = []
    for _ in range(2):
        with Server(tmp_path) as server:
            server.process.terminate()
            said.append(server.process.stdout.read())
    assert said == [f"This is a new site, kept in {server.db.resolve()}.\n", ""]
    assert re.findall(r"WARNING (\w+) is set", server.log) == ["TURNHALL_DATABASE"] * 2


def test_a_reader_that_stops_early_causes_no_traceback(tmp_path, record):
    (tmp_path / "record.json").write_text(record)
    command = [sys.executable, "-m", "turnhall", "verify", tmp_path / "record.json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as running:
        running.stdout.close()
        assert running.stderr.read() == b""


def test_the_help_says_what_each_command_does(turnhall):
    _, said = turnhall("--help")
    rows = dict(re.findall(r"^│ (\w+) (.*)│", said, re.MULTILINE))
    assert {"new", "serve"} <= set(rows)
    assert [name for name, text in rows.items() if not text.strip()] == []
