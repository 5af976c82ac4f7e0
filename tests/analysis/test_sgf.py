import random
import re

import pytest

from tests.analysis.support import DIALECTS, MOVES, PLAYHEX, find_rules, moves_and_winner, read
from turnhall import Match, Outcome, load_game
from turnhall.analysis import hex_sgf, sgf
from turnhall.analysis.reading import MAX_BYTES, Variation
from turnhall.analysis.sheet import BadRecord


def declaring(encoding, text):
    return text.replace("CA[UTF-8]", "").replace("(;", f"(;CA[{encoding}]", 1)


SAVED = {
    "as it is": str.encode,
    "with a byte-order mark": lambda text: text.encode("utf-8-sig"),
    "in UTF-16": lambda text: text.encode("utf-16"),
    "in Latin-1": lambda text: declaring("ISO-8859-1", text).encode("latin-1"),
    "in capitals": lambda text: text.upper().encode(),
    "in small letters": lambda text: text.lower().encode(),
    "with CRLF": lambda text: text.replace(";", "\r\n;").encode(),
    "with CR": lambda text: text.replace("[", "\r[").encode(),
    "spaced out": lambda text: re.sub(r"([][;()])", r" \1\t", text).encode(),
    "with comments": lambda text: text.replace("];", r"]C[so (;B[a1\] ) \\];").encode(),
    "with a variation": lambda text: re.sub(r";(.\[..\])\)$", r"(;\1)(;B[zz]))", text).encode(),
    "with long names": lambda text: text.replace("SZ", "SiZe").replace(";B", ";Black").encode(),
    "in an email": lambda text: f"From: Ben (at home)\n\n{text}\n-- \nBye :)\x1a".encode(),
}


@pytest.mark.parametrize("how", SAVED)
def test_every_dialect_gives_the_same_match_however_it_is_saved(how):
    for dialect in DIALECTS:
        data = SAVED[how](dialect)
        assert moves_and_winner(data) == (MOVES, 1)
        reading = read(data)
        assert [name.title() for name in reading.sheet.players] == ["Zoë", "Ben"]
        assert (reading.sheet.options, reading.notes) == ({"size": 4, "swap": True}, [])


@pytest.mark.parametrize(
    ("record", "winner"),
    [
        (";B[a1];W[b2]", None),
        ("RE[?];B[a1]", None),
        ("RE[0];B[a1]", None),
        ("RE[B+];B[a1]", 0),
        ("RE[white + time];B[a1]", 1),
        ("RE[W+];W[a1];B[b2]", 0),
        ("RE[B];W[aa];B[bb]", 0),
        ("RE[W]", 1),
        # A resignation outranks the header, and the rules outrank both.
        ("RE[W+];B[a1];W[resign]", 0),
        (";B[a1];B[resign]", 1),
        ("RE[W+];B[a1];W[b1];B[a2];W[b2];B[a3];B[resign]", 0),
        # Where the players traded colours, Black is the second player's.
        ("RE[B+];B[a2];W[swap];W[b2]", 1),
        ("RE[B+];B[a2];W[swap];B[b2]", 0),
        (";B[a2];W[swap];W[b2];B[resign]", 0),
        (";B[a2];W[swap];W[resign]", 1),
        ("AP[HexGui]RE[B+];B[a2];W[swap-pieces]", 1),
        ("AP[PlayHex]RE[B+];B[a2];W[swap-pieces]", 0),
        ("RE[B];W[ab];B[swap]", 0),
    ],
)
def test_the_winner_is_a_seat(record, winner):
    assert moves_and_winner(f"(;SZ[3]{record})")[1] == winner


@pytest.mark.parametrize(
    ("declared", "codec", "names"),
    [
        ("GB2312", "gb2312", ["黑方", "白方"]),
        # The second byte of 能 and of 乗 is a backslash, and that of 評 and of 乚 a bracket.
        ("Shift_JIS", "shift_jis", ["黒の能", "評"]),
        ("GBK", "gbk", ["乗", "乚"]),
        # Programs declare the older, smaller set, and write their system's.
        ("gb2312", "gbk", ["王喆", "白方"]),
        (" SJIS ", "cp932", ["髙橋", "①"]),
        ("Big5", "big5", ["許", "功"]),
        ("CP949", "cp949", ["흑", "백"]),
        ("windows-1251", "cp1251", ["Иван", "Яна"]),
        ("GB2312", "utf-8-sig", ["黑方", "白方"]),
        ("UTF-8", "utf-16", ["黑方", "白方"]),
    ],
)
@pytest.mark.parametrize("header", ["CA[{0}]PB[{1}]PW[{2}]", "PB[{1}]PW[{2}]\nCA[{0}]"])
def test_names_are_read_in_the_declared_encoding(header, declared, codec, names):
    data = f"(;GM[11]{header.format(declared, *names)}SZ[5];B[c3];W[b4])".encode(codec)
    assert read(data).sheet.players == names
    assert moves_and_winner(data)[0] == [12, 16]


def test_a_comment_declares_nothing():
    assert read("(;PB[Zoë]C[was CA[latin1\\];CA[GBK\\]])").sheet.players[0] == "Zoë"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"(;CA[Klingon];B[a1])", "The encoding 'Klingon' is unknown.*CA"),
        (b"(;CA[zlib];B[a1])", "The encoding 'zlib' is unknown"),
        (b"(;CA[UTF-8]\nPB[Zo\xeb];B[a1])", "Line 2 is not UTF-8.*CA"),
        (b"(;CA[GB2312]PB[\xff\xff];B[a1])", "Line 1 is not GB2312"),
        (b"(;PB[Zo\xeb];B[a1])", r"Line 1 is not UTF-8.*CA\[ISO-8859-1\]"),
        (b"(;CA[UTF-16];B[a1] )", "not in UTF-16, which its CA names"),
        ("(;B[a1])".encode("utf-16-be"), "UTF-16 with no byte-order mark"),
        (b"(;CA[latin1]PB[\xeb])(;CA[KOI8-R]PB[\xeb])", "different encodings"),
    ],
)
def test_text_is_never_guessed(data, message):
    with pytest.raises(BadRecord, match=message):
        read(data)


def test_i_is_a_column():
    assert moves_and_winner("(;SZ[11];B[i1];W[j1];B[k11])")[0] == [8, 9, 120]


@pytest.mark.parametrize(("cell", "size"), [("c3", 11), ("m2", 13), ("a19", 19)])
def test_a_missing_size_is_assumed_and_said(cell, size):
    reading = read(f"(;B[{cell}])")
    assert reading.sheet.options["size"] == size
    assert reading.notes == [f"The record gives no size, so it is read as {size} by {size}."]


def test_a_longer_variation_is_pointed_out_and_can_be_chosen():
    record = "(;SZ[3];B[a1](;W[b1])(;W[c1](;B[a2])(;B[b2];W[c2])))"
    assert moves_and_winner(record)[0] == [0, 1]
    assert read(record).longer == Variation(number=3, moves=4)
    assert moves_and_winner(record, 3)[0] == [0, 2, 4, 5]
    assert read(record, 3).longer is None
    for number in 0, 4:
        with pytest.raises(BadRecord, match=f"no variation {number}: the record has 3"):
            read(record, number)


def test_a_file_of_several_games_says_so():
    record = "(;SZ[3](;B[a1])(;B[b1]))\n(;SZ[4];B[d4];W[a1])"
    assert read(record).notes == ["This is game 1 of 2. The next is variation 3."]
    assert read(record).longer is None
    assert moves_and_winner(record, 3)[0] == [15, 0]


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ("(;SZ[3];B[a1];W[a1])", r"Move 2, W\[a1\], .* taken"),
        ("(;SZ[3];B[a2];W[swap];W[a2])", r"Move 3, W\[a2\], .* taken"),
        ("(;SZ[3];B[a1];W[d1])", "Move 2.* off a board of size 3"),
        ("(;SZ[3];B[a0])", "Move 1.* off a board"),
        ("(;SZ[3];B[a1];W[b1];W[c1])", "Move 3.* out of turn: White has just moved"),
        ("(;SZ[3];B[a1][b1])", "Move 2.* out of turn"),
        ("(;SZ[3];B[a1];W[b1];B[swap])", "Move 3.* only answer the first stone"),
        ("(;SZ[3];B[a1];W[pass])", "Move 2.* no passing"),
        ("(;SZ[3];B[1a])", "Move 1.* not a cell"),
        ("(;SZ[3];B[a1];W[resign];B[b1])", "Move 3.* already resigned"),
        ("(;SZ[3];B[a1];W[b1];B[a2];W[b2];B[a3];W[b3])", "Move 6.* won at move 5"),
        ("(;SZ[20])", "size is 20, but .* 3 to 19"),
        ("(;SZ[11:9])", "size is 11:9"),
        ("(;GM[1]SZ[19];B[pd])", r"not Hex.* GM\[1\]"),
        ("(;SZ[3]AB[a1])", "AB sets up a position"),
        ("(;SZ[3];B[a1]\n;W[b1]", r"cut short: a closing \) .* line 2, after move 2"),
        ("(;SZ[3];B[a1]\r\n\r\n;W[b", r"cut short: a closing \] .* line 3, after move 1"),
        ("(;SZ[3];B[a1];W b1)", "'W' is not SGF. Look on line 1, after move 1"),
        ("(;SZ[3];B[a1]);W[b1])", "outside the game's brackets. Look on line 1, after move 1"),
        ("(;SZ[3](;B[a1]);W[b1])", "Only another variation"),
        ("(;[3])", "no name before it. Look on line 1, before the first move"),
        (" \n", "empty"),
        ("1. Nf3 Nf6", "neither SGF.* nor a match's record"),
    ],
)
def test_a_broken_record_names_the_cause_and_the_move(record, message):
    with pytest.raises(BadRecord, match=message):
        read(record)


def test_size_and_nesting_are_limited():
    def nested(depth):
        return "(;" * depth + "B[a1]" + ")" * depth

    assert moves_and_winner(nested(sgf.MAX_DEPTH))[0] == [0]
    with pytest.raises(BadRecord, match="nested up to 1,000 deep"):
        read(nested(sgf.MAX_DEPTH + 1))
    with pytest.raises(BadRecord, match="up to 200,000 nodes"):
        read("(" + ";" * sgf.MAX_TOKENS + ";)")
    assert moves_and_winner(PLAYHEX.encode().ljust(MAX_BYTES)) == (MOVES, 1)
    with pytest.raises(BadRecord, match="up to 4 MB"):
        read(PLAYHEX.encode().ljust(MAX_BYTES + 1))


def test_what_we_write_reads_back_the_same():
    chance, rules = random.Random(7), find_rules("hex")
    endings = [Outcome([1, 2], "resigned"), Outcome([2, 1], "timeout"), Outcome([2, 1])]
    endings += [Outcome([1, 1], "agreed"), Outcome([], "aborted"), None]
    for _ in range(80):
        options = {"size": chance.choice([3, 4, 5, 11, 19]), "swap": chance.random() < 0.8}
        match, moves = Match(load_game("hex"), options), []
        for _ in range(chance.choice([0, 1, 2, 3, 25])):
            if not match.outcome:
                legal = match.moves(match.active[0])
                swaps = "swap" in legal and chance.random() < 0.5
                moves.append("swap" if swaps else chance.choice(legal))
                match.play(match.active[0], moves[-1])
        players = chance.sample(["Zoë", "a]b\\", "(;B[a1])", "李", None], 2)
        outcome = match.outcome or chance.choice(endings)
        text = hex_sgf.write(rules.read_options(options), moves, players, outcome)
        sheet = read(text).sheet
        assert moves_and_winner(text)[0] == moves, text
        assert (sheet.options, sheet.players, sheet.outcome) == (options, players, outcome), text
