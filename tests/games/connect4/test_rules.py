import pytest

from tests.rules.games import played
from turnhall import IllegalMove, Outcome
from turnhall.games.connect4 import Connect4


def dropped(columns):
    return played(Connect4, *map(int, columns))


def picture(match):
    """The rows that have discs, top first, with the winning line in small letters."""
    game = match.state
    return [
        "".join(
            ("xo" if (column, row) in game.line else "XO")[discs[row]] if row < len(discs) else "."
            for column, discs in enumerate(game.columns)
        )
        for row in reversed(range(max(map(len, game.columns))))
    ]


@pytest.mark.parametrize(
    ("columns", "places", "drawing"),
    [
        (
            "3344556",
            [1, 2],
            """...OOO.
               ...xxxx""",
        ),
        (
            "06060616",
            [2, 1],
            """......o
               X.....o
               X.....o
               XX....o""",
        ),
        (
            "01123223363",
            [1, 2],
            """...x...
               ..xX...
               .xOO...
               xOOX..O""",
        ),
        (
            "65543443303",
            [1, 2],
            """...x...
               ...Xx..
               ...OOx.
               O..XOOx""",
        ),
        (
            "001133442",
            [1, 2],
            """OO.OO..
               xxxxx..""",
        ),
    ],
    ids=["across", "upright", "rising", "falling", "five"],
)
def test_a_line_of_four_wins(columns, places, drawing):
    match = dropped(columns)
    assert picture(match) == drawing.split()
    assert match.outcome == Outcome(places, "four in a row")


def test_a_line_does_not_wrap_round_the_board():
    match = dropped("0011556")
    assert picture(match) == ["OO...O.", "XX...XX"]
    assert match.outcome is None


def test_a_full_board_is_a_draw():
    match = dropped("010101101010232323323232454545545454666666")
    drawing = """OXOXOXO
                 OXOXOXX
                 OXOXOXO
                 XOXOXOX
                 XOXOXOO
                 XOXOXOX"""
    assert picture(match) == drawing.split()
    assert match.outcome == Outcome([1, 1], "full board")


@pytest.mark.parametrize(("column", "why"), [(0, "is full"), (-1, "0 to 6"), (7, "0 to 6")])
def test_a_refusal_says_why(column, why):
    match = dropped("000000")
    assert match.moves(0) == [1, 2, 3, 4, 5, 6]
    with pytest.raises(IllegalMove, match=why):
        match.play(0, column)
