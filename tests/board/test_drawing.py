"""`turnhall.board` and the call to a game's `draw_board`, with no browser."""

import json
from enum import Enum

import pytest

from tests.board.drawn_games import Discard, Honey, Step
from turnhall import BadGame, Match, RulesError
from turnhall.board import card, cell, chooser, column, grid, hexes, pile, row, text, token
from turnhall.rules import drawing, watchdog


def drawn_by(function):
    return Match(type("Drawn", (Honey,), {"draw_board": staticmethod(function)}))._position


def test_parts_are_flattened_and_what_is_absent_is_left_out():
    fruit = Enum("Fruit", "STAR_FRUIT")
    line = text("a", None, False, "", 0, [1.5, (n for n in "bc")], token(None), fruit.STAR_FRUIT)
    assert line.parts == ("a", "0", "1.5", "b", "c", "star fruit")


@pytest.mark.parametrize("suit", ["hearts", " Heart ", "H", "♥"])
def test_a_suit_may_be_spelt_in_any_usual_way(suit):
    assert card("Q", suit).value == "hearts"


def test_a_face_down_card_keeps_its_suit_to_itself():
    assert card(None, "hearts") == card(None)


def test_a_grid_finds_the_cells_of_plain_moves_and_takes_over_those_of_its_pieces():
    board = grid([None, row(token(0, move="lift")), None], 3, moves=[0, (1, 2), "pass"])
    cells = board.parts[0].parts
    assert [each.steps for each in cells] == [((0, 0),), ((0, (1, 2)),), ((1, (1, 2)),)]
    assert cells[1].moves == ("lift",)


@pytest.mark.parametrize(
    ("mistake", "advice"),
    [
        (lambda: text({"a": 1}), "expected text"),
        (lambda: token("X"), "needs a seat"),
        (lambda: token(0, color="red"), "no keyword 'color'.*colour"),
        (lambda: cell(colour="mauve"), "no colour 'mauve'"),
        (lambda: card(1, "cups"), "no suit 'cups'"),
        (lambda: card(1, starts=3), "takes a list of moves"),
        (lambda: card(1, key=object()), "key= takes text"),
        (lambda: pile([1, 2]), "the number of cards"),
        (lambda: grid([None] * 8, 3), "8 cells do not make rows of 3"),
        (lambda: grid([None], 0), "at least one cell"),
        (lambda: hexes([None] * 8, [2, 3, 2]), "8 cells do not make rows"),
        (lambda: grid([None] * 4, 2, moves=[-1]), "cells are 0 to 3"),
        (lambda: chooser("Go", [Step(0, 1), "pass"]), "moves of one kind"),
        (lambda: chooser("Go", [Step(0, 1)], face=text), "no field 'face'"),
    ],
)
def test_a_mistake_is_refused_with_advice(mistake, advice):
    with pytest.raises((TypeError, ValueError), match=advice):
        mistake()


def test_a_drawing_is_given_the_view_the_seat_and_the_moves_alone():
    given = []

    class Spy(Discard):
        @staticmethod
        def draw_board(*arguments):
            given.append(arguments)
            return column()

    match = Match(Spy)
    for seat, may_move in (0, True), (0, False), (1, True), (None, True):
        drawing.draw(match._position, seat, may_move=may_move)
    assert given == [
        (match.view(0), 0, match.moves(0)),
        (match.view(0), 0, []),
        (match.view(1), 1, []),
        (match.view(None), None, []),
    ]


def test_a_drawing_that_changes_its_view_changes_nothing():
    position = drawn_by(lambda view, seat, moves: text(view.cells.pop(), len(view.cells)))
    drawings = [json.loads(bytes(drawing.draw(position, 0, may_move=True))) for _ in range(2)]
    assert [each["piece"]["parts"] for each in drawings] == [["18"], ["18"]]


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda view, seat, moves: None, "must return one piece"),
        (lambda view, seat, moves: text("x" * drawing.MAX_BYTES), "the limit is 200,000"),
        (lambda view, seat, moves: token(0, move=object()), "unsupported"),
        (lambda view, seat, moves: view.missing, "missing"),
    ],
)
def test_a_drawing_that_fails_is_left_out_and_logged_once(function, cause, caplog):
    position = drawn_by(function)
    assert [drawing.drawing(position, seat, may_move=True) for seat in (0, 1)] == [None, None]
    [record] = caplog.records
    assert cause in str(record.exc_info[1])
    with pytest.raises(RulesError):
        drawing.draw(position, 0, may_move=True)


def test_a_drawing_that_never_ends_is_not_called_again_at_once(monkeypatch):
    monkeypatch.setattr(watchdog, "CPU_SECONDS", 0.05)
    calls = []

    def endless(view, seat, moves):
        calls.append(seat)
        while True:
            pass

    position = drawn_by(endless)
    assert [drawing.drawing(position, seat, may_move=True) for seat in (0, 1)] == [None, None]
    assert calls == [0]


@pytest.mark.parametrize("function", [lambda self, seat, moves: 0, staticmethod(lambda view: 0)])
def test_a_drawing_with_the_wrong_shape_is_refused_on_loading(function):
    with pytest.raises(BadGame, match="@staticmethod"):
        drawing.vet_drawing(type("Wrong", (Honey,), {"draw_board": function}))
