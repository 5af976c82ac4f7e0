"""Our own records, and whatever else the reader may be fed."""

import json
import random

import pytest

from tests.analysis.support import DIALECTS, find_rules, moves_and_winner, own_record, read
from turnhall import load_game
from turnhall.analysis.reading import MAX_ENTRIES, read_record
from turnhall.analysis.sheet import BadRecord, path_of
from turnhall.rules.rulebook import rulebook

OWN = own_record()
SPLINTERS = [
    *b'( ) ; [ ] \\ { } " , : - 0 9 null 1e999 B[swap] W[resign] SZ[3] (;'.split(),
    b"\xff",
]


def tictactoe(*log, **more):
    entries = [
        {"kind": "move", "seat": seat, "move": what}
        if type(what) is int
        else {"kind": what, "seat": seat}
        for seat, what in log
    ]
    return json.dumps({"game": "tictactoe", "log": entries, **more})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_our_own_record_is_read_however_it_is_saved(encoding):
    record = json.loads(OWN)
    record["players"][0]["user"]["name"] = "Zoë"
    text = json.dumps(record, indent=2, sort_keys=True, ensure_ascii=False).replace("\n", "\r\n")
    data = f"\r\n{text}\r\n".encode(encoding)
    assert moves_and_winner(data) == ([entry["move"] for entry in record["log"]], 0)
    assert read(data).sheet.players[0] == "Zoë"


def test_our_own_record_in_a_code_page_is_refused_and_not_guessed():
    with pytest.raises(BadRecord, match=r"Line 1 is not UTF-8\. Save the file as UTF-8\."):
        read('{"game": "hex", "log": [], "players": [{"bot": "Яна"}]}'.encode("cp1251"))


def test_what_was_taken_back_and_a_resignation_are_not_moves():
    record = tictactoe((0, 4), (1, 0), (0, 8), (1, "takeback"), (1, 1), (0, "resign"))
    assert moves_and_winner(record) == ([4, 1], 1)
    sheet = read(record).sheet
    assert sheet.outcome.reason == "resigned"
    assert path_of(find_rules("tictactoe"), sheet)[-1].active == (0,)


def test_a_stated_result_counts_only_if_the_log_has_none():
    assert moves_and_winner(tictactoe((0, 4), outcome={"places": [2, 1]}))[1] == 1
    assert moves_and_winner(tictactoe((1, "resign"), outcome={"places": [2, 1]}))[1] == 0


@pytest.mark.parametrize(
    ("record", "message"),
    [
        (tictactoe((0, 4), (1, 4)), "Move 2, 4, cannot be played"),
        (tictactoe((0, 4), (0, 5)), "Move 2, 5, .* not your turn"),
        (tictactoe((0, "takeback")), "Entry 1, `takeback`, cannot be played"),
        (tictactoe(options={"size": 4}), "no option 'size'"),
        (tictactoe(seed="xyz"), "seed"),
        (tictactoe(format=99), "newer format"),
        (tictactoe(outcome={"places": [1]}), "a place for each of 2 seats"),
        (tictactoe(*[(0, "tick")] * (MAX_ENTRIES + 1)), "up to 20,000 entries"),
        ('{"game": "war", "log": null}', "keeps them secret"),
        ('{"log": []}', "missing required field `game`"),
        (OWN[:200], "not a match's record.* truncated"),
        ('{"options": {"a": ' + "[" * 200_000, "nested too deep"),
    ],
    ids=range(12),
)
def test_a_broken_record_of_ours_names_the_cause(record, message):
    with pytest.raises(BadRecord, match=message):
        read(record)


def mangled(data, chance):
    for _ in range(chance.randint(1, 4)):
        at, end = sorted(chance.choices(range(len(data) + 1), k=2))
        splinter = chance.choice([*SPLINTERS, chance.randbytes(1), data[at:end], b""])
        data = data[:at] + splinter + data[at + chance.choice([0, 0, 1, 1, 2, 7]) :]
    return data


@pytest.mark.parametrize("record", [*DIALECTS, OWN], ids=range(5))
def test_a_mangled_record_is_refused_or_else_can_be_replayed(record):
    chance, refusals = random.Random(1), []
    rules = rulebook(load_game("tictactoe" if record is OWN else "hex"))
    for _ in range(600):
        data = mangled(record.encode(), chance)
        try:
            sheet = read_record(data, lambda _: rules).sheet
        except BadRecord as why:
            refusals.append(str(why))
        else:
            assert len(path_of(find_rules(sheet.game), sheet)) == len(sheet.log) + 1, data
    assert 50 < len(refusals) < 580
    assert all(10 < len(message) < 300 for message in refusals)
