"""`check` lists each way in which a secret became known."""

import pytest

from tests.games.holdem.tables import check_down, dealt
from tests.kit.checking import sound_games, sound_secret_games
from turnhall import Match
from turnhall.games.holdem import Holdem
from turnhall.kit import check

pytestmark = pytest.mark.usefixtures("_in_one_process")


class ShowsAnUncalledWinner(Holdem):
    def end_hand(self, hand, ref):
        if len(hand.betting.live) == 1:
            hand._show(hand.betting.live[0], ref)
        super().end_hand(hand, ref)


def ways(game, **limits):
    return {(r.field, r.to, r.through, r.line.text) for r in check(game, **limits).reveals}


def holes_shown(game):
    """In one hand that is checked down, and one that is folded."""
    match = dealt(2000, 2000, holes=["QS QH", "AS AH"], board="2C 7D 9H JS 3D", game=game)
    check_down(match)
    match.wait(6)
    match.play(match.active[0], "fold")
    report = check(match)
    return report, [row for row in report.reveals if row.field == "hand.holes"]


def test_an_uncalled_winner_who_is_shown_has_a_row_apart_from_the_showdown():
    _, [showdown] = holes_shown(Holdem)
    report, rows = holes_shown(ShowsAnUncalledWinner)
    assert {(row.callers[0].text, row.to, row.after, row.times) for row in rows} == {
        (showdown.callers[0].text, "everyone", 'the move "check"', 1),
        ("hand._show(hand.betting.live[0], ref)", "everyone", 'the move "fold"', 1),
    }
    assert str(report).count("hand.holes to everyone, through the view and an event\n") == 2
    assert 'after the move "fold" (1)' in str(report)


def test_a_card_that_is_played_and_one_that_is_drawn_are_told_apart():
    rows = ways(sound_games.Tricks, matches=1)
    assert {(field, to, line) for field, to, _, line in rows} >= {
        ("hands", "everyone", "self.table.append(move)"),
        ("deck", "the mover", "self.hands[seat].append(self.deck.pop())"),
    }
    assert not any((field, to) == ("deck", "everyone") for field, to, *_ in rows)


@pytest.mark.parametrize(
    ("game", "way"),
    [
        (sound_games.Snap, ("piles", "everyone", "an event", 'ref.announce({"cards": cards})')),
        (
            sound_secret_games.Bag,
            ("bag", "everyone", "the view", "self.laid.append(self.bag.pop())"),
        ),
        (
            sound_secret_games.ShowsAChosenDie,
            ("cups", "everyone", "the view", "self.slate.append(self.cups[1 - seat][move])"),
        ),
    ],
)
def test_a_way_has_its_field_its_viewers_its_route_and_its_line(game, way):
    assert way in ways(game, matches=2)


def test_each_entry_that_reveals_is_counted():
    match = Match(sound_secret_games.Treasure)
    for turn in range(3):
        match.play(turn % 2, turn)
    report = check(match)
    assert [(row.after, row.times) for row in report.reveals] == [("a move", 3)]
    assert report.entries_studied == 3


@pytest.mark.parametrize("game", [sound_games.Nim, sound_secret_games.Cups])
def test_a_game_that_reveals_nothing_has_no_list(game):
    report = check(game, matches=2)
    assert (report.reveals, "became known" in str(report)) == ([], False)
