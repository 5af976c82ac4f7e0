"""From hand to hand: coming and going, blinds, time and chips."""

from random import Random

import pytest

from tests.games.holdem.tables import check_down, dealt, each, next_hand, pause, play, turn
from turnhall import IllegalMove, Match
from turnhall.games.holdem import Holdem

WINNER_FIRST = {"holes": ["AS AH", "KS KH", "QS QH"], "board": "2C 7D 9H JS 3D"}


def test_a_lone_player_waits_and_a_third_does_not_put_off_the_deal():
    match = Match(Holdem, players=1)
    assert (match.active, match.timers) == ([], [])
    match.join()
    match.wait(1)
    match.join()
    match.wait(1)
    assert each(match, "bet") == [0, 10, 20, None, None, None]


def test_a_latecomer_waits_for_the_next_hand_and_posts_both_blinds():
    match = dealt(*[2000] * 4, seats=5)
    match.join(4)
    assert (match.view(4).chairs[4].status, match.view(4).chairs[4].cards) == ("waiting", [])
    next_hand(match)
    assert each(match, "bet") == [0, 0, 10, 20, 20]
    assert (each(match, "chips")[4], match.view(4).pot, match.moves(4)[0]) == (1970, 60, "check")


@pytest.mark.parametrize("chair", range(7))
def test_leaving_and_returning_never_makes_the_blinds_cheaper(chair):
    """Whichever chair they return to, each 30 chips buy at most one round of the table."""
    match = dealt(*[2000] * 5, seats=7)
    next_hand(match)
    match.leave(4)
    if chair not in match.empty:
        match.leave(chair)
    match.join(chair)
    paid, players = 0, 7 - len(match.empty)
    for hands in range(1, 2 * players):
        next_hand(match)
        paid += match.state.players[chair].chips - each(match, "chips")[chair]
        assert paid / hands >= 30 / players


def test_the_big_blind_moves_on_by_one_when_players_leave():
    match = dealt(*[2000] * 4)
    match.leave(2)
    next_hand(match)
    assert (each(match, "bet"), match.view(0).button) == ([0, 0, None, 20], 1)
    match.leave(1)
    next_hand(match)
    assert (each(match, "bet"), match.view(0).button) == ([20, None, None, 10], 3)


def test_a_leavers_chips_stay_and_the_next_in_their_chair_gets_nothing():
    match = dealt(2000, 2000, 2000, **WINNER_FIRST)
    play(match, 500)
    match.wait(10)
    match.leave(0)
    match.join(0)
    assert [(timer.seat, timer.left) for timer in match.timers] == [(1, 20)]
    mine = match.view(0).chairs[0]
    assert (mine.cards, mine.chips, mine.bet, turn(match).to_call) == ([], 2000, 0, 490)
    check_down(match)
    assert each(match, "chips") == [2000, 3000, 1500]


def test_a_leaver_who_is_all_in_folds_too_and_stops_the_board():
    match = dealt(2000, 300, **WINNER_FIRST)
    play(match, 2000, "call")
    match.leave(0)
    assert each(match, "chips") == [None, 600]
    match.wait(60)
    assert (match.view(1).board, match.timers) == ([], [])


def test_a_newcomer_at_the_showdown_does_not_inherit_the_win():
    match = dealt(2000, 2000, **WINNER_FIRST)
    check_down(match)
    match.leave(0)
    match.join(0)
    mine = match.view(0).chairs[0]
    assert (mine.cards, mine.won, mine.winnings, mine.habits) == ([], 0, 0, {})


def test_the_deadline_checks_if_it_can_and_otherwise_folds():
    match = dealt(2000, 2000, 2000, seconds=10)
    match.wait(9.9)
    assert match.active == [0]
    match.wait(0.1)
    play(match, "call")
    match.wait(10)
    assert each(match, "status") == ["folded", "playing", "playing"]
    assert len(match.view(0).board) == 3


def test_a_table_that_nobody_attends_stops_dealing_and_then_empties():
    match = dealt(2000, 2000, 2000, hands=0)
    match.wait(400)
    hands = match.view(0).hand
    assert hands <= 4
    assert each(match, "status").count("sitting_out") >= 2
    match.wait(10_000)
    assert (match.view(0).hand, match.timers) == (hands, [])
    assert len(match.empty) >= 2


def sat_out(match, seat):
    while each(match, "status")[seat] != "sitting_out":
        if not (now := turn(match)) or now.seat == seat:
            pause(match)
        else:
            play(match, "call" if now.to_call else "check")


def test_someone_who_sits_out_can_return_at_any_time_and_pays_the_blinds_they_missed():
    match = dealt(*[2000] * 4)
    sat_out(match, 3)
    while match.view(0).button != 2 or each(match, "bet")[:2] != [10, 20]:
        next_hand(match)
    assert (match.moves(3), match.excused) == (["sit_in"], [3])
    with pytest.raises(IllegalMove, match="You can sit in"):
        match.play(3, 100)
    chips = each(match, "chips")[3]
    match.play(3, "sit_in")
    assert match.excused == []
    assert "lose_chair" not in [timer.method for timer in match.timers]
    next_hand(match)
    assert each(match, "chips")[3] == chips - 30


def test_a_player_with_no_chips_may_rebuy_and_it_counts_against_their_winnings():
    match = dealt(2000, 2000, **WINNER_FIRST)
    play(match, 2000, "call")
    match.wait(60)
    assert (match.active, match.moves(1)) == ([1], ["rebuy"])
    match.play(1, "rebuy")
    assert (each(match, "chips"), each(match, "winnings")) == ([4000, 2000], [2000, -2000])
    pause(match)
    assert match.view(0).hand == 2


def test_a_short_stack_gets_as_much_as_a_newcomer_but_only_after_the_hand():
    match = dealt(500, 2000)
    match.wait(20)
    play(match, "rebuy")
    assert match.moves(0) == ["fold", "call", 40, 60, 500]
    assert [(timer.seat, timer.left) for timer in match.timers] == [(0, 10)]
    play(match, "fold")
    assert (each(match, "chips"), each(match, "winnings")) == ([2000, 2010], [-10, 10])


def test_after_the_last_hand_and_its_pause_the_biggest_winner_wins():
    match = dealt(100, 2000, 2000, seats=4, hands=1, **WINNER_FIRST)
    check_down(match)
    assert match.outcome is None
    pause(match)
    assert (match.outcome.places, match.outcome.scores) == ([1, 2, 2, 4], [40, -20, -20, 0])


@pytest.mark.parametrize("seed", range(6))
def test_no_chip_is_made_or_lost_however_people_come_and_go(seed):
    random = Random(seed)
    match, taken_away = Match(Holdem, {"hands": 0, "stack": 90}, 3 + seed, seed), 0
    for _ in range(400):
        game, chance = match.state, random.random()
        if chance < 0.06 and game.seated:
            seat = random.choice(list(game.seated))
            taken_away += each(match, "chips")[seat] - game.players[seat].bought
            match.leave(seat)
        elif match.empty and (chance < 0.2 or not (match.active or match.timers)):
            match.join(random.choice(match.empty))
        elif match.timers and (chance < 0.3 or not match.active):
            if match.timers[0].method != "lose_chair":
                pause(match)
        else:
            seat = random.choice(match.active)
            match.play(seat, random.choice(match.moves(seat)))
        game, view = match.state, match.view(None)
        middle = view.pot if game.hand and not game.hand.is_over else 0
        held = sum(view.chairs[seat].chips - player.bought for seat, player in game.seated.items())
        assert held + middle + taken_away == 0
