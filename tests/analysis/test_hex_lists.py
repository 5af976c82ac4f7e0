import pytest

from tests.analysis.support import moves_and_winner, read
from tests.support.pages import page, rows
from turnhall.analysis.sheet import BadRecord

LINK = "https://hexworld.org/board/#11c1,c2:sd4e3"


@pytest.mark.parametrize(
    "text",
    [
        LINK,
        "c2 swap-pieces d4 e3",
        "1.c2 2.swap 3.d4 4.e3",
        "hexworld.org/board#11,c2:sd4e3",
        "http://www.hexworld.org/board/index.html#11x11r9mnc1,c2:s,d4e3\r\n",
        "https://hexworld.org/board/#11c1%2Cc2%3Asd4e3",
        f"Is d4 a blunder? <{LINK}>.\nBen",
        f"[my game]({LINK})",
        "#11c1,c2:sd4e3",
        "c2:sd4e3",
        "\ufeffC2, SWAP, D4, E3.",
        "1. c2 swap\r\n2. d4!? e3",
        "1)\tc2\n2)\tSwap pieces\n3:\xa0d4\n4 e3\n",
        '["c2", "swap", "d4", "e3"]',
        # The stone stays, so the rest is played on the transposed board.
        "https://hexworld.org/board/#11c1,c2:Sd4c5",
        "c2 swap-sides d4 c5",
    ],
    ids=ascii,
)
def test_a_link_or_a_list_is_a_match(text):
    assert moves_and_winner(text) == ([13, "swap", 36, 26], None)
    assert read(text).sheet.options == {"size": 11, "swap": True}


def test_the_manuals_examples_are_one_game():
    examples = [example.strip("`") for _, example in rows(page("records.md"), "form")]
    assert [moves_and_winner(text)[0] for text in examples] == [[13, "swap", 36, 26]] * 4


@pytest.mark.parametrize(
    ("text", "size", "is_assumed"),
    [
        ("hexworld.org/board/#13c1,a2", 13, False),
        ("hexworld.org/board/#5", 5, False),
        ("9 x 9: a2", 9, False),
        ("size 14\n1. a2", 14, False),
        ("a2", 11, True),
        ("a2 m13", 13, True),
    ],
)
def test_a_size_is_given_or_else_assumed_and_said(text, size, is_assumed):
    reading = read(text)
    assert (reading.sheet.options["size"], bool(reading.notes)) == (size, is_assumed)


@pytest.mark.parametrize(
    ("text", "winner"),
    [
        ("c2 d4 resign", 1),
        ("c2 swap d4 resign", 0),
        ("c2 swap-sides resign", 1),
        ("#11,c2d4:rw", 0),
        ("#11,c2:s:rw", 0),
        ("#11,c2:s:fb", 1),
        ("#11,c2:Sd4:rb", 0),
        ("#3,a1b1a2b2a3", 0),
    ],
)
def test_the_winner_is_a_seat(text, winner):
    assert moves_and_winner(text)[1] == winner


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("c2 c2", "Move 2, c2, cannot be played.* taken"),
        ("c2 d4 castle e3", "Move 3, 'castle', is not a cell"),
        ("c2 d444", "Move 2, 'd444', is not a cell"),
        ("#11,c2:pd4", "Move 2, pass, .* no passing"),
        ("#5,c2f1", "Move 2, f1, .* off a board of size 5"),
        ("#11x13,c2", "equal sides"),
        (f"{LINK}\n{LINK}", "more than one game"),
        (f"{LINK}\nc2 swap d4", "more than one game"),
        ("a1 " * 1001, "up to 1,000 moves"),
        ("https://playhex.org/games/0d1f8e8c", "nor a HexWorld link"),
    ],
    ids=lambda text: text[:20],
)
def test_a_broken_line_names_the_cause(text, message):
    with pytest.raises(BadRecord, match=message):
        read(text)
