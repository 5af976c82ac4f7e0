"""The score sheet, tips and closer looks, with no browser."""

import pytest

from turnhall.board import card, score_sheet, text


def figures(sheet):
    return [[" ".join(entry.parts) for entry in row.parts] for row in sheet.parts]


def test_a_sheet_adds_up_its_numbers_and_leaves_out_an_empty_chair():
    sheet = score_sheet(
        {"Roads": [0.1, None, 1200], "Bonus": [0.2, None, -1], "Goal": ["✓", None, None]}
    )
    assert sheet.value == [0, 2]
    assert figures(sheet)[2:] == [["Goal", "✓", ""], ["Total", "0.3", "1,199"]]


def test_totals_may_be_given():
    assert figures(score_sheet({"Gold": [2, 3]}, totals=[6, 9]))[-1] == ["Total", "6", "9"]


def test_an_empty_tip_or_closer_look_is_none():
    assert card(7, tip="", closer=[None]) == card(7, tip=None, closer=False) == card(7)


@pytest.mark.parametrize(
    ("mistake", "advice"),
    [
        (lambda: score_sheet([[1, 2]]), "needs a dict"),
        (lambda: score_sheet({"Roads": 4}), "'Roads' needs a list"),
        (lambda: score_sheet({"Roads": {0: 4}}), "'Roads' needs a list"),
        (lambda: score_sheet({"Roads": [4, 1], "Towns": [2]}), "a score for each seat"),
        (lambda: card(7, tip=text("Lucky")), "takes text.*use closer="),
    ],
)
def test_a_mistake_is_named(mistake, advice):
    with pytest.raises((TypeError, ValueError), match=advice):
        mistake()
