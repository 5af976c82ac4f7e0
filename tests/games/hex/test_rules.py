import pytest

from tests.games.drawings import draw, marks, play_drawing
from tests.rules.games import played
from turnhall import BadOptions, IllegalMove, Match, Outcome
from turnhall.games.hex import Hex


def board(drawing):
    return play_drawing(Hex, drawing, size=len(drawing.splitlines()))


def test_the_first_seat_joins_top_to_bottom_by_its_shortest_path():
    match = board(
        """O . X X
            O X X O
             O X O .
              x . . ."""
    )
    assert (match.outcome, match.state.path) == (Outcome([1, 2], "sides joined"), [2, 5, 9, 12])


def test_the_second_seat_joins_left_to_right():
    match = board(
        """X X X X
            . . O O
             O o . .
              . . . ."""
    )
    assert (match.outcome.places, match.state.path) == ([2, 1], [8, 9, 6, 7])


@pytest.mark.parametrize(
    "drawing",
    [
        """X O .
            O X .
             . . x""",
        """. . X
            X O O
             x . .""",
        """O O .
            X X x
             . . .""",
    ],
    ids=["the long diagonal", "round the edge", "the other's sides"],
)
def test_what_is_not_a_chain(drawing):
    assert board(drawing).outcome is None


def test_a_swap_mirrors_the_stone_and_gives_it_to_the_second_seat():
    match = played(Hex, 1, "swap", options={"size": 3})
    assert draw(match.state.cells) == marks(
        """. . .
            O . .
             . . ."""
    )
    assert (match.active, match.state.last) == ([0], 3)
    assert match.moves(0) == [0, 1, 2, 4, 5, 6, 7, 8]


@pytest.mark.parametrize(
    ("moves", "swap"), [([], True), ([0, 1], True), ([0, "swap"], True), ([0], False)]
)
def test_a_swap_only_answers_the_first_stone(moves, swap):
    match = played(Hex, *moves, options={"swap": swap})
    with pytest.raises(IllegalMove, match="only answer the first stone"):
        match.play(match.active[0], "swap")


@pytest.mark.parametrize(("cell", "why"), [(0, "taken"), (-1, "off the"), (121, "off the")])
def test_a_refusal_says_why(cell, why):
    with pytest.raises(IllegalMove, match=why):
        played(Hex, 0).play(1, cell)


def test_sizes_run_from_3_to_19():
    assert [len(Match(Hex, {"size": size}).moves(0)) for size in (3, 19)] == [9, 361]
    for size in (2, 20):
        with pytest.raises(BadOptions):
            Match(Hex, {"size": size})
