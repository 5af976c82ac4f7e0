import copy
import pickle
import subprocess
import sys

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from tests.kit.checking.sound_games import Auction, Codebreaker, Relay, Signals, Spelling
from tests.support.timed_games import Builder, Cafe, Fuse, Plot
from turnhall import BadOptions, IllegalMove, load_game
from turnhall.kit.pettingzoo import env
from turnhall.rules.loading import installed_games

TURN_BASED = [name for name in installed_games() if not load_game(name).tick_seconds]


def played(game, *actions, **settings):
    table = env(game, **settings)
    table.reset(seed=0)
    for action in actions:
        table.step(action)
    return table


@pytest.mark.filterwarnings("ignore:Action mask numpy array is all zeros", "ignore:Observation")
@pytest.mark.parametrize(
    "game", [*TURN_BASED, Auction, Codebreaker, Signals, Spelling, Builder, Cafe, Fuse, Plot]
)
def test_pettingzoos_own_tests_pass(game, monkeypatch):
    # With less learnt, more falls to the spare actions and the shared columns.
    monkeypatch.setattr("turnhall.kit.pettingzoo.layout._ENTRIES", 300)
    api_test(env(game), num_cycles=120)
    seed_test(lambda: env(game), num_cycles=40)


def test_an_action_keeps_its_meaning_and_the_mask_follows_the_rules():
    table = played("tictactoe", 4, 0)
    assert table.moves() == {cell: cell for cell in (1, 2, 3, 5, 6, 7, 8)}
    assert table.observe("player_0")["action_mask"].nonzero()[0].tolist() == [1, 2, 3, 5, 6, 7, 8]
    assert not table.observe("player_1")["action_mask"].any()


@pytest.mark.parametrize("action", [4, -1, 99, None])
def test_a_masked_action_is_refused_and_changes_nothing(action):
    table = played("tictactoe", 4)
    with pytest.raises(IllegalMove, match="not in the action mask of player_1"):
        table.step(action)
    assert (table.agent_selection, len(table.moves())) == ("player_1", 8)


def test_rewards_come_at_the_end_and_teams_share_them():
    assert played("tictactoe", 0, 3, 1, 4).rewards == {"player_0": 0, "player_1": 0}
    assert played("tictactoe", 0, 3, 1, 4, 2).rewards == {"player_0": 1, "player_1": -1}
    assert set(played("tictactoe", 0, 1, 2, 4, 3, 5, 7, 6, 8).rewards.values()) == {0}
    assert list(played(Signals, 0, 0, 1, 0).rewards.values()) == [-1, 1, -1, 1]


def test_a_secret_is_in_its_owners_observation_alone():
    low, high = played(Auction, 1), played(Auction, 4)
    same = [
        np.array_equal(low.observe(agent)["observation"], high.observe(agent)["observation"])
        for agent in low.agents
    ]
    assert same == [False, True, True]


def test_an_empty_cell_and_each_seats_mark_look_different():
    tables = played("tictactoe"), played("tictactoe", 0, 1), played("tictactoe", 1, 0)
    assert len({table.observe("player_0")["observation"].tobytes() for table in tables}) == 3


def test_seats_that_move_at_once_take_turns():
    table, order = played("fifteen", seats=3), []
    for _ in range(4):
        order.append(table.agent_selection)
        table.step(min(table.moves()))
    assert order == ["player_0", "player_1", "player_2", "player_0"]


def test_moves_with_no_number_take_the_spare_actions():
    assert played("tictactoe", actions=[8, 7]).moves() == {
        0: 8,
        1: 7,
        **{cell + 2: cell for cell in range(7)},
    }
    with pytest.warns(UserWarning, match="Raise spare_actions"):
        assert played("tictactoe", actions=[8], spare_actions=1).moves() == {0: 8, 1: 0}


def test_your_own_encoding():
    def planes(view, seat):
        return [[mark == whose for mark in view.cells] for whose in (seat, 1 - seat)]

    table = played("tictactoe", 2, encode=planes, actions=range(9), spare_actions=0)
    seen = table.observe("player_1")
    assert table.observation_space("player_1").contains(seen)
    assert np.argwhere(seen["observation"]).tolist() == [[1, 2]]
    assert table.action_space("player_1").n == 9


def test_a_match_that_goes_on_is_truncated():
    table = played(Relay, 0, 0, 0, max_moves=3)
    assert all(table.truncations.values())
    assert not any(table.terminations.values())


def play(table, *moves):
    for move in moves:
        table.step({move: action for action, move in table.moves().items()}[move])
    return table


def test_time_passes_by_itself_only_while_nobody_is_active():
    table = play(env(Builder), *["brick"] * 100, "done")
    assert (table.agent_selection, table.view("player_0")) == (
        "player_1",
        {"mine": 100, "turns": 1},
    )


def test_a_move_can_take_time():
    table = play(env(Builder, move_seconds=25), "brick")
    assert table.agent_selection == "player_0"
    assert play(table, "brick").agent_selection == "player_1"
    with pytest.raises(ValueError, match="move_seconds is a number from 0, not -1"):
        env(Builder, move_seconds=-1)


def test_a_drop_in_match_starts_full_and_is_truncated():
    table = env(Cafe, max_moves=2)
    assert table.view("player_2")["came"] == 3
    assert not any(play(table, "sip").truncations.values())
    assert all(play(table, "sip").truncations.values())


def test_a_drop_in_match_ends_when_too_few_are_left():
    table = play(env(Cafe), "bar", "bar")
    assert all(table.terminations.values())
    assert list(table.rewards.values()) == [1, 0, -1]


def test_seeds_deal_differently():
    table, hands = env("fifteen"), []
    for seed in (1, 2, 1):
        table.reset(seed=seed)
        hands.append(table.view("player_0"))
    assert hands[0] == hands[2] != hands[1]


def test_what_cannot_be_adapted_is_named():
    with pytest.raises(ValueError, match="trails runs in real time"):
        env("trails")
    with pytest.raises(BadOptions, match="takes 2 seats"):
        env("hex", seats=3)


def test_without_the_extra_the_error_says_what_to_install():
    script = "import sys; sys.modules['pettingzoo'] = None; import turnhall.kit.pettingzoo"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stderr.strip().endswith('pip install "turnhall[pettingzoo]"')


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda table: pickle.loads(pickle.dumps(table))]
)
@pytest.mark.parametrize("game", ["tictactoe", "war"])
def test_a_copy_is_independent_and_plays_on_alike(game, clone):
    def play_on(table):
        seen = []
        for _ in range(2):
            for _ in table.agent_iter(30):
                observation, reward, is_over, _, _ = table.last()
                seen.append((observation["observation"].tolist(), reward))
                table.step(None if is_over else observation["action_mask"].argmax())
            table.reset()
        return seen

    table = played(game, 0)
    assert play_on(clone(table)) == play_on(table) == play_on(played(game, 0))


def test_numpy_values_set_up_an_environment():
    table = env("hex", {"size": np.int64(3)}, np.int64(2), actions=np.arange(9))
    table.reset(seed=np.int64(1))
    table.step(np.array(4))
    assert table.moves() == played("hex", 4, options={"size": 3}, actions=range(9)).moves()
