"""What docs/games/holdem.md lists is what the game has."""

from msgspec.structs import asdict

from tests.support.pages import first_column, page, rows
from turnhall.games.holdem.options import Options
from turnhall.games.holdem.view import Chair, View

MANUAL = page("games/holdem.md")


def test_the_options_and_their_defaults():
    table = rows(MANUAL, "option")
    assert {n.strip("`"): int(usual.replace(",", "")) for n, usual, _ in table} == asdict(Options())


def test_the_fields_of_the_view():
    assert first_column(rows(MANUAL, "the view's field")) == {*View.__struct_fields__}
    assert first_column(rows(MANUAL, "a chair's field")) == {*Chair.__struct_fields__}
