"""One hand: blinds, raises, pots and the showdown."""

import pytest

from tests.games.holdem.tables import check_down, dealt, each, lines, pause, play, turn
from turnhall import IllegalMove

DRY = "2C 7D 9H JS 3D"
ACES, KINGS, QUEENS, TENS = "AS AH", "KS KH", "QS QH", "TS TH"


def test_the_big_blind_acts_last_and_may_raise_and_then_the_small_blind_begins():
    match = dealt(2000, 2000, 2000, 2000)
    assert (each(match, "bet"), match.active) == ([0, 10, 20, 0], [3])
    play(match, "call", "call", "call")
    assert (match.active, match.moves(2)) == ([2], ["check", 40, 100, 2000])
    play(match, "check")
    assert (match.active, len(match.view(0).board), match.view(0).pots) == ([1], 3, [80])


def test_heads_up_the_button_posts_the_small_blind_and_is_first_only_before_the_flop():
    match = dealt(2000, 2000)
    assert (each(match, "bet"), match.view(0).button, match.active) == ([10, 20], 0, [0])
    play(match, "call", "check")
    assert match.active == [1]


def test_a_short_big_blind_does_not_lower_the_price():
    match = dealt(2000, 2000, 5, holes=[KINGS, QUEENS, ACES], board=DRY)
    assert (turn(match).to_call, turn(match).limits) == (20, (40, 2000))
    check_down(match)
    assert each(match, "chips") == [2010, 1980, 15]


@pytest.mark.parametrize(("short", "to_call"), [(7, None), (10, None), (15, 5)])
def test_nobody_pays_more_than_a_lone_short_blind_can_win(short, to_call):
    match = dealt(2000, short, holes=[KINGS, ACES], board=DRY)
    assert (turn(match) and turn(match).to_call) == to_call
    check_down(match)
    assert each(match, "chips") == [2000 - short, 2 * short]


def test_a_raise_is_at_least_as_big_as_the_last_and_may_be_any_amount():
    match = dealt(2000, 2000, 2000)
    play(match, 73)
    assert turn(match).limits == (126, 2000)
    for total in 125, 2001, 0, -126, 10**30:
        with pytest.raises(IllegalMove, match="from 126 to 2,000"):
            match.play(1, total)
    with pytest.raises(IllegalMove, match="You can fold or call"):
        match.play(1, "check")
    for move in True, 126.5, "126":
        with pytest.raises(IllegalMove, match="not a move"):
            match.play(1, move)
    play(match, 126, "call", "call")
    assert turn(match).limits == (20, 1874)


def on_the_flop(*stacks):
    """Each seat has this much left, and they act in the order given, from seat 1."""
    match = dealt(*(chips + 20 for chips in (stacks[-1], *stacks[:-1])))
    play(match, *["call"] * (len(stacks) - 1), "check")
    return match


def test_a_short_all_in_lets_only_those_who_have_not_acted_raise():
    match = on_the_flop(1000, 150, 1000)
    play(match, 100, 150)
    assert turn(match).limits == (250, 1000)
    play(match, "call")
    assert (turn(match).to_call, turn(match).limits) == (50, None)
    with pytest.raises(IllegalMove, match="cannot raise"):
        match.play(1, 1000)


def test_short_all_ins_that_add_up_to_a_raise_reopen_the_betting_to_those_who_face_it_all():
    match = on_the_flop(1000, 125, 1000, 200, 1000)
    play(match, 100, 125, "call", 200, "call")
    assert (turn(match).seat, turn(match).limits) == (1, (300, 1000))
    play(match, "call")
    assert (turn(match).seat, turn(match).to_call, turn(match).limits) == (3, 75, None)


def test_an_all_in_for_less_than_a_bet_does_not_let_a_checker_raise():
    match = on_the_flop(1000, 5, 1000)
    play(match, "check", 5)
    assert turn(match).limits == (25, 1000)
    play(match, "call")
    assert turn(match).limits is None


def test_an_uncalled_bet_goes_back_and_its_winner_shows_nothing():
    match = dealt(2000, 2000, 2000)
    assert play(match, 500, "fold", "fold")[-2:] == ["0 takes back 480, uncalled", "0 wins 50"]
    assert each(match, "chips") == [2030, 1990, 1980]
    assert each(match, "cards") == [[None, None], [], []]


def test_each_all_in_makes_a_side_pot_and_the_board_comes_with_pauses():
    match = dealt(100, 300, 700, 2000, holes=[ACES, KINGS, QUEENS, TENS], board=DRY)
    play(match, 2000, "call", "call", "call")
    view = match.view(None)
    assert (view.pots, view.board, match.active) == ([400, 600, 800], [], [])
    assert each(match, "cards") == [cards.split() for cards in (ACES, KINGS, QUEENS, TENS)]
    for count in 3, 4, 5:
        match.wait(1.9)
        assert len(match.view(None).board) < count
        match.wait(0.1)
        assert len(match.view(None).board) == count
    assert each(match, "chips") == [400, 600, 800, 1300]
    assert [(timer.label, timer.left) for timer in match.timers] == [("Next hand", 6)]


def test_odd_chips_go_one_each_from_the_left_of_the_button():
    holes = ["2S 3H", "2H 4C", "2D 3S", "2C 3C"]
    match = dealt(*[2000] * 4, holes=holes, board="AS KD QH JC TD", big_blind=4)
    play(match, "call", "call", "fold", "check")
    check_down(match)
    assert each(match, "won") == [4, 0, 5, 5]


def to_the_river(*stacks, holes):
    match = dealt(*stacks, holes=holes, board=DRY)
    play(match, "call", "call", "check", *["check"] * 6)
    return match


def test_the_last_to_bet_shows_first_and_a_beaten_hand_is_mucked():
    match = to_the_river(2000, 2000, 2000, holes=[ACES, KINGS, QUEENS])
    assert play(match, "check", 20, "call", "call")[-4:] == [
        "2 shows Q♠ Q♥",
        "0 shows A♠ A♥",
        "1 mucks",
        "0 wins 120 with a pair of aces",
    ]
    assert match.view(0).chairs[1].cards == []
    assert match.view(1).chairs[1].cards == KINGS.split()


def test_with_no_bet_on_the_river_showing_starts_left_of_the_button():
    match = to_the_river(2000, 2000, 2000, holes=[ACES, KINGS, QUEENS])
    assert check_down(match)[1:4] == ["1 shows K♠ K♥", "2 mucks", "0 shows A♠ A♥"]


def test_a_side_pot_is_shown_for_before_the_main_pot():
    match = dealt(2000, 20, 2000, holes=[QUEENS, ACES, KINGS], board=DRY)
    play(match, 60, "call", "call")
    assert check_down(match)[1:] == [
        "2 shows K♠ K♥",
        "0 mucks",
        "1 shows A♠ A♥",
        "2 wins 80 from side pot 1 with a pair of kings",
        "1 wins 60 from the main pot with a pair of aces",
    ]


def test_only_its_owner_is_told_a_hole():
    match = dealt(2000, 2000, holes=[ACES, KINGS])
    assert lines(match) == ["Hand 1", "0 posts 10", "1 posts 20"]
    assert lines(match, 1)[3:] == ["You are dealt K♠ K♥"]
    play(match, "fold")
    pause(match)
    assert lines(match) == ["Hand 2", "1 posts 10", "0 posts 20"]
