"""Undoing the placing of armies, and the timer for each turn."""

import random
from typing import get_args

import msgspec
import pytest

from tests.games.risk.positions import (
    ALASKA,
    ALBERTA,
    INFANTRY,
    KAMCHATKA,
    ONTARIO,
    Hamlet,
    conquest,
    play,
    staged,
)
from turnhall import IllegalMove, Match
from turnhall.games.risk import Risk, turn
from turnhall.games.risk.cards import Card
from turnhall.games.risk.moves import Attack, Pick, Roll, Trade
from turnhall.games.risk.rules import Phase

TIMED = {"turn_seconds": 60}
LANDS = {ALASKA: (0, 5), ALBERTA: (0, 5), ONTARIO: (0, 1)}


def timers(match):
    return [(timer.label, timer.left) for timer in match.timers]


def test_placed_armies_come_back_a_step_at_a_time_and_the_timer_runs_on():
    match, states = staged(LANDS, options=TIMED), []
    for move in Pick(ALASKA), 1, Pick(ONTARIO), "back", Pick(ALBERTA), 2:
        states.append(match.state)
        play(match, move)
    assert match.state.phase == turn.Attacking()
    match.wait(45)
    while states:
        match.take_back(0)
        assert match.state == states.pop()
    assert timers(match) == [("Turn", 15)]


def test_moving_in_comes_back_and_the_dice_do_not():
    match = conquest()
    play(match, 9)
    match.take_back(0)
    assert match.state.armies[ALASKA] == 10
    with pytest.raises(IllegalMove):
        match.take_back(0)


def test_neither_a_trade_nor_a_finished_turn_comes_back():
    match = staged(LANDS, hands=[[INFANTRY] * 3])
    for moves in [Trade((0, 1, 2))], [Pick(ALASKA), 7, "done", "done"]:
        play(match, *moves)
        with pytest.raises(IllegalMove):
            match.take_back(0)


def test_with_no_timer_the_state_has_no_trace_of_one():
    match = Match(Risk, seed=1)
    assert match.timers == []
    assert b"turn_seconds" not in msgspec.msgpack.encode(match.state)
    assert Match(Risk, {"turn_seconds": None}).timers == []


def test_an_overdue_turn_reinforces_the_weakest_border_and_keeps_its_set():
    match = staged(LANDS, hands=[[INFANTRY] * 3], options=TIMED)
    match.wait(60)
    assert [event["type"] for event in match.events(None)] == ["overran", "placed", "began"]
    assert (match.state.armies[ONTARIO], len(match.state.hands[0])) == (4, 3)
    assert (match.active, match.outcome, timers(match)) == ([1], None, [("Turn", 60)])


def test_an_overdue_turn_trades_a_full_hand():
    hand = [Card("infantry", ALASKA), Card("infantry", ONTARIO), *[INFANTRY] * 3]
    match = staged(LANDS, hands=[hand], options=TIMED)
    match.wait(60)
    assert (match.state.armies[ONTARIO], len(match.state.hands[0])) == (1 + 2 + 3 + 4, 2)


def test_an_overdue_conquest_moves_in_and_earns_its_card():
    match = conquest(options=TIMED)
    match.wait(60)
    assert (match.state.armies[KAMCHATKA], len(match.state.hands[0])) == (3, 1)


def test_a_defender_has_ten_seconds_to_answer():
    lands = {ALASKA: (0, 20), KAMCHATKA: (1, 20)}
    match = staged(lands, phase=turn.Attacking(), options=TIMED | {"defence": "ask"})
    play(match, Attack(ALASKA, KAMCHATKA), Roll(3))
    assert timers(match) == [("Defence", 10), ("Turn", 60)]
    match.wait(10)
    assert (match.active, len(match.events(None)[0]["throws"][0][1])) == ([0], 2)
    play(match, Roll(3), Roll(1))
    assert timers(match) == [("Turn", 50)]


def test_time_can_run_out_at_any_step_and_costs_only_that_turn():
    options = TIMED | {"territories": "claim", "armies": "by hand", "defence": "ask", "rounds": 15}
    seen = set()
    for seed in range(4):
        match, chance = Match(Hamlet, options, seats=2 + seed % 2, seed=seed), random.Random(seed)
        while not match.outcome:
            state, late = match.state, match.__copy__()
            seen.add(type(state.phase))
            late.wait(late.timers[-1].left)
            assert late.outcome or late.state.whose_turn() != state.whose_turn()
            assert late.outcome or [timer.method for timer in late.timers] == ["finish_turn"]
            play(match, chance.choice(match.moves(match.active[0])))
    assert seen == set(get_args(Phase)) - {turn.Trading, turn.Rewarding, turn.Over}
