import msgspec
import pytest

from tests.analysis.support import DIALECTS, HEXGUI, LITTLE_GOLEM, find_rules, moves_and_winner
from turnhall.analysis import hex_study, sgf
from turnhall.analysis.hex_setup import stones_of
from turnhall.analysis.reading import read_study
from turnhall.analysis.sheet import BadRecord, LineEntry, Sheet, path_of
from turnhall.analysis.study import MAX_NODES, Study, StudyNode, checked, replay, study_of

ANNOTATED = r"""(;AP[HexGui:0.9]FF[4]GM[11]SZ[5]PB[Zoë]PW[黑方]RE[B+]XX[a\:b][c]C[On a \] and a \\
;B[a1\] שלום];B[b1]BL[300];W[swap-pieces]C[取る]
(;W[c2]LB[a1:A][b2:x\:y]TR[c3];B[c3];C[Only words];W[resign])
(;W[d4](;B[a5])(;B[b5];B[e5]))
(;AB[a2:a3]AW[e1]AE[b1]PL[B];B[b1];W[pass]))"""


def read(text, number=1):
    return read_study(text.encode(), find_rules, number)


def tree(text):
    nodes = sgf.tree(sgf.variations(text))
    return [(parent, {n: v for n, v in kept.items() if n != "CA"}) for parent, kept in nodes]


def boards(study):
    return [stones_of(position) for position in replay(find_rules("hex"), study)]


@pytest.mark.parametrize("text", [ANNOTATED, *DIALECTS])
def test_a_file_comes_out_as_it_went_in(text):
    study = msgspec.json.decode(checked(read(text).study), type=Study)
    assert tree(hex_study.write(study)) == tree(text)


def test_a_swap_that_trades_colours_keeps_every_cell_and_names_players_by_colour():
    study = read(HEXGUI).study
    assert boards(study)[1:4] == [".0" + "." * 14, ".0" + "." * 14, ".0......1......."]
    assert (study.players, study.outcome.places) == (["Ben", "Zoë"], [1, 2])
    assert boards(read("4x4 b1 swap-sides a3").study)[-1] == ".0......1......."


def test_stones_are_set_up_and_a_move_out_of_turn_is_kept():
    reading = read(ANNOTATED)
    assert boards(reading.study)[-1] == ".0..1" + "0...." * 2 + "." * 10
    assert reading.notes == [
        "Move 5, B[e5], is out of turn or after the end. It is kept as a set-up."
    ]
    *_, won = replay(find_rules("hex"), read("(;SZ[3]AW[a1:c1])").study)
    assert won.outcome.places == [2, 1]


def test_a_new_move_is_written_in_the_dialect_of_its_file():
    study = read(LITTLE_GOLEM).study
    study.nodes.append(StudyNode(seat=0, move=15, parent=2, comment="]"))
    assert hex_study.write(study).endswith("(;W[dd]C[\\]]))\n")


@pytest.mark.parametrize("text", ["(;AP[HexGui]SZ[3];B[a2];W[swap];B[c3])", HEXGUI, *DIALECTS[::3]])
@pytest.mark.parametrize("program", ["HexGui", "PlayHex"])
def test_a_swap_keeps_its_kind_when_the_moves_after_it_are_deleted(text, program):
    study = read(text).study
    del study.nodes[3:]
    study.nodes[0].sgf["AP"] = [program]
    assert boards(read(hex_study.write(study)).study) == boards(study)


def test_a_study_from_no_file_is_written_in_our_dialect():
    study = read("3x3 b1 swap c3 resign").study
    assert moves_and_winner(hex_study.write(study)) == ([1, "swap", 8], 0)


def test_a_broken_side_line_is_kept_and_a_broken_main_line_is_refused():
    text = "(;SZ[3];B[a1](;W[b1])(;W[a1]C[why];B[c3]))"
    assert "Move 2 of a side line, W[a1], cannot be played" in read(text).notes[0]
    assert tree(hex_study.write(read(text).study)) == tree(text)
    with pytest.raises(BadRecord, match=r"Move 2, W\[a1\], .* taken"):
        read("(;SZ[3];B[a1];W[a1])")
    with pytest.raises(BadRecord, match=r"after move 0 cannot be set up.* off a board"):
        read("(;SZ[3]AB[d1])")


def test_one_game_of_several_is_chosen():
    reading = read("(;SZ[3];B[a1])(;SZ[4]B[d4]W[a1])", 2)
    assert (reading.games, [node.move for node in reading.study.nodes]) == (2, [None, 15, 0])


def test_what_was_taken_back_is_kept_for_the_dice():
    rules = find_rules("tictactoe")
    log = [LineEntry("move", 0, 4), LineEntry("takeback", 0), LineEntry("move", 0, 8)]
    sheet = Sheet(game="tictactoe", options={}, log=log, players=[None, None], outcome=None)
    *_, last = replay(rules, study_of(rules, sheet))
    assert (last.length, last.state) == (3, path_of(rules, sheet)[-1].state)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("(;" + "(;)" * MAX_NODES + ")", "up to 5,000 moves"),
        ("(" + ";" * 1002 + ")", "A line can have up to 1,000"),
        (f"(;C[{'x' * 250_000}])", "up to 240 KB"),
    ],
    ids=["nodes", "line", "bytes"],
)
def test_size_is_limited(text, message):
    with pytest.raises(BadRecord, match=message):
        read(text)
