import pytest

from tests.games.risk.positions import (
    ALASKA,
    ALBERTA,
    CAVALRY,
    INFANTRY,
    JAPAN,
    KAMCHATKA,
    NUMBER,
    County,
    Empire,
    Hamlet,
    play,
    staged,
)
from turnhall import Match, Observation, Referee, bots
from turnhall.games.risk import Risk, turn

AMPLE = 60  # Seconds, so that a slow machine makes the same moves.
AUSTRALIA = Risk.world.members[5]
INDONESIA = NUMBER["indonesia"]


def finish(match, levels, seconds=AMPLE):
    """Play a match out on its bare state, which is several times quicker."""
    game, ref = match.state, Referee(match.seed, 1)
    players = [bots.make(match.game, level, seat) for seat, level in enumerate(levels)]
    while not game.outcome:
        [seat] = game.active()
        seen = Observation(match.game, game.options, seat, game.view(seat), game.moves(seat))
        move = players[seat].choose(seen, seconds)
        assert move in seen.moves
        game.play(seat, move, ref)
    return game


def take_turn(match, level):
    bot = bots.make(Risk, level, 1)
    while match.active == [0]:
        play(match, bot.choose(match.observe(0), AMPLE))
    return match.state


def walls(**owned):
    """A world in which seat 1 is too strong to touch, but for the lands given."""
    return dict.fromkeys(range(42), (1, 30)) | {NUMBER[name]: held for name, held in owned.items()}


@pytest.mark.parametrize("level", ["easy", "medium", "strong"])
@pytest.mark.parametrize(("game", "seats"), [(Risk, 2), (County, 4), (Hamlet, 6)])
def test_bots_fight_to_a_conquest(game, seats, level):
    assert finish(Match(game, seats=seats, seed=1), [level] * seats).outcome.reason == "conquest"


def test_bots_with_no_time_at_all_still_fight_to_a_conquest():
    game = finish(Match(Risk, seats=3, seed=1), ["medium", "strong", "strong"], seconds=0)
    assert game.outcome.reason == "conquest"


def test_bots_play_the_largest_map():
    match = Match(Empire, {"rounds": 1, "fortify": "adjacent"}, seats=3, seed=1)
    game = finish(match, ["easy", "medium", "strong"], seconds=0.005)
    assert [len(hand) for hand in game.hands] == [1, 1, 1]


@pytest.mark.parametrize(
    ("level", "rivals"), [("easy", "random"), ("medium", "easy"), ("strong", "medium")]
)
def test_each_level_wins_more_than_its_share_against_the_one_below(level, rivals):
    wins = 0
    for number in range(8):
        levels = [level if seat == number % 4 else rivals for seat in range(4)]
        match = Match(Risk, {"rounds": 15}, seats=4, seed=number)
        wins += finish(match, levels).outcome.places[number % 4] == 1
    assert wins >= 4


@pytest.mark.parametrize("level", ["medium", "strong"])
def test_it_completes_a_continent(level):
    lands = walls(egypt=(2, 30)) | dict.fromkeys(AUSTRALIA, (1, 1)) | {INDONESIA: (0, 12)}
    game = take_turn(staged(lands), level)
    assert {game.owners[territory] for territory in AUSTRALIA} == {0}


def test_strong_breaks_a_continent_though_an_easier_card_is_on_offer():
    lands = walls(kamchatka=(0, 15), japan=(2, 1), egypt=(2, 30), alaska=(1, 3))
    assert take_turn(staged(lands), "strong").owners[ALASKA] == 0


def test_strong_trades_early_to_finish_off_a_player_for_their_cards():
    lands = walls(alaska=(0, 8), kamchatka=(1, 2), japan=(2, 12))
    hands = [[INFANTRY] * 3, [], [CAVALRY] * 4]
    lands[NUMBER["peru"]] = 0, 40
    game = take_turn(staged(lands, hands=hands, sets_traded=6), "strong")
    assert (game.owners[KAMCHATKA], game.owners[JAPAN], game.out) == (0, 0, [2])


def test_strong_otherwise_saves_its_set():
    lands = walls(alaska=(0, 20), kamchatka=(1, 1), egypt=(2, 30))
    assert take_turn(staged(lands, hands=[[INFANTRY] * 3]), "strong").sets_traded == 0


def test_idle_armies_go_to_the_front():
    lands = dict.fromkeys(AUSTRALIA, (0, 1)) | {NUMBER["eastern_australia"]: (0, 9)}
    game = take_turn(staged(lands, phase=turn.Fortifying()), "medium")
    assert game.armies[INDONESIA] == 9


def test_a_bot_can_take_over_in_the_middle_of_any_choice():
    lands = {ALASKA: (0, 9), ALBERTA: (0, 1)}
    for phase in turn.Battling(ALASKA, KAMCHATKA), turn.Routing(ALASKA):
        assert take_turn(staged(lands, phase=phase), "strong").turn.seat == 1
