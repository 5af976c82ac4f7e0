import json
import re
import subprocess
import sys

import msgspec
import pytest

from tests.hall.bench import Bench, play_out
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
