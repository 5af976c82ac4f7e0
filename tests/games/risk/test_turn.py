import pytest

from tests.games.risk.positions import (
    ALASKA,
    ALBERTA,
    ARTILLERY,
    CAVALRY,
    EGYPT,
    INFANTRY,
    JAPAN,
    KAMCHATKA,
    ONTARIO,
    PERU,
    QUEBEC,
    WILD,
    conquest,
    play,
    staged,
)
from turnhall import IllegalMove
from turnhall.games.risk import Risk, turn
from turnhall.games.risk.cards import Card
from turnhall.games.risk.moves import Attack, Pick, Roll, Trade
from turnhall.games.risk.realm import Turn

HOME = {ALASKA: (0, 1), ALBERTA: (0, 1)}
FIRST_THREE = Trade((0, 1, 2))
INVADE = Attack(ALASKA, KAMCHATKA)


def battle(attackers, defenders, dice=(), defender=1, **settings):
    lands = {ALASKA: (0, attackers), KAMCHATKA: (defender, defenders)}
    match = staged(lands, phase=turn.Attacking(), dice=dice, **settings)
    play(match, INVADE)
    return match


def sides(game):
    return game.armies[ALASKA], game.armies[KAMCHATKA]


# Reinforcing


@pytest.mark.parametrize(("held", "armies"), [(1, 3), (11, 3), (12, 4), (14, 4), (17, 5)])
def test_an_army_for_three_territories_and_never_under_three(held, armies):
    no_continent = [t for members in Risk.world.members for t in members[1:] if t != EGYPT]
    assert staged(dict.fromkeys(no_continent[:held], (0, 1))).state.turn.reserve == armies


@pytest.mark.parametrize(("continent", "armies"), list(enumerate([8, 5, 6, 11, 8, 5])))
def test_a_whole_continent_adds_its_bonus(continent, armies):
    lands = dict.fromkeys(Risk.world.members[continent], (0, 1))
    assert staged(lands).state.turn.reserve == armies


def test_every_new_army_is_placed_before_any_attack():
    match = staged(HOME)
    assert play(match, Pick(ALASKA), "back", Pick(ALASKA), 2).phase == turn.Reinforcing()
    assert match.moves(0) == [Pick(ALASKA), Pick(ALBERTA)]
    play(match, Pick(ALBERTA))
    assert match.moves(0) == [1, "back"]
    game = play(match, 1)
    assert (game.armies[ALASKA], game.armies[ALBERTA], game.phase) == (3, 2, turn.Attacking())


@pytest.mark.parametrize("move", [Pick(PERU), Pick(-1), Pick(42), 3, "done", INVADE, FIRST_THREE])
def test_a_refusal_states_the_rule(move):
    with pytest.raises(IllegalMove, match="Pick a territory of yours to reinforce"):
        play(staged(HOME), move)


# Trading


def test_a_set_adds_its_value_and_raises_the_next():
    match = staged(HOME, hands=[[INFANTRY, CAVALRY, INFANTRY, INFANTRY]], sets_traded=5)
    game = play(match, Trade((0, 2, 3)))
    assert (game.turn.reserve, game.set_value) == (3 + 15, 20)
    assert (game.hand, game.discards) == ([CAVALRY], [INFANTRY] * 3)


def test_no_trade_once_an_army_is_placed():
    match = staged(HOME, hands=[[INFANTRY] * 3])
    play(match, Pick(ALASKA), "back")
    assert FIRST_THREE in match.moves(0)
    play(match, Pick(ALASKA), 1)
    assert FIRST_THREE not in match.moves(0)


def test_five_cards_force_a_trade():
    match = staged(HOME, hands=[[INFANTRY, INFANTRY, INFANTRY, CAVALRY, CAVALRY]])
    assert match.moves(0) == [FIRST_THREE]


def test_with_six_cards_a_second_trade_is_a_choice():
    match = staged(HOME, hands=[[INFANTRY] * 6])
    play(match, FIRST_THREE)
    assert match.moves(0) == [FIRST_THREE, Pick(ALASKA), Pick(ALBERTA)]


def test_a_pictured_territory_gets_two_armies_once_a_turn():
    hand = [Card("infantry", ALASKA), Card("infantry", PERU), WILD]
    match = staged(HOME, hands=[[*hand, Card("cavalry", ALBERTA), CAVALRY, CAVALRY]])
    game = play(match, FIRST_THREE, FIRST_THREE)
    assert [game.armies[t] for t in (ALASKA, ALBERTA, PERU)] == [3, 1, 1]
    assert game.turn.reserve == 3 + 4 + 6


def test_with_two_pictured_territories_the_player_chooses():
    match = staged(HOME, hands=[[Card("infantry", ALASKA), Card("infantry", ALBERTA), WILD]])
    assert play(match, FIRST_THREE).phase == turn.Rewarding([ALASKA, ALBERTA])
    game = play(match, Pick(ALBERTA))
    assert (game.armies[ALASKA], game.armies[ALBERTA], game.phase) == (1, 3, turn.Reinforcing())


# Attacking


def test_an_attack_needs_two_armies_and_an_enemy_next_door():
    match = staged({ALASKA: (0, 2), ALBERTA: (0, 1)}, phase=turn.Attacking())
    targets = set(Risk.world.neighbours[ALASKA]) - {ALBERTA}
    assert set(match.moves(0)) == {*(Attack(ALASKA, target) for target in targets), "done"}
    assert KAMCHATKA in targets


@pytest.mark.parametrize(("armies", "most"), [(2, 1), (3, 2), (4, 3), (9, 3)])
def test_the_attacker_rolls_fewer_dice_than_armies_and_at_most_three(armies, most):
    rolls = [move.dice for move in battle(armies, 5).moves(0) if isinstance(move, Roll)]
    assert rolls == list(range(1, most + 1))


@pytest.mark.parametrize(("armies", "dice"), [(1, 1), (2, 2), (7, 2)])
def test_the_defender_rolls_two_dice_if_able(armies, dice):
    match = battle(5, armies)
    play(match, Roll(1))
    [[attack, defence]] = match.events(None)[0]["throws"]
    assert (len(attack), len(defence)) == (1, dice)


@pytest.mark.parametrize(
    ("dice", "left"),
    [([2, 6, 5, 5, 6], (3, 5)), ([1, 4, 6, 4, 5], (4, 4)), ([3, 1, 2, 1, 2], (5, 3))],
)
def test_highest_meets_highest_and_the_defender_wins_ties(dice, left):
    game = play(battle(5, 5, dice), Roll(3))
    assert (sides(game), game.phase) == (left, turn.Battling(ALASKA, KAMCHATKA))


def test_attack_until_is_one_move_that_stops_at_the_number_named():
    match = battle(10, 9, [1, 1, 1, 6, 6] * 9)
    game = play(match, 6)
    assert (sides(game), game.phase) == ((6, 9), turn.Attacking())
    [fought] = match.events(None)
    assert (len(fought["throws"]), fought["lost"], fought["killed"]) == (2, 4, 0)


def test_attack_until_rolls_fewer_dice_as_the_armies_fall():
    match = battle(5, 9, [1, 1, 1, 6, 6, 6, 1, 5, 5, 1, 6, 6])
    assert sides(play(match, 1)) == (1, 8)
    assert [len(attack) for attack, _ in match.events(None)[0]["throws"]] == [3, 2, 1]


def test_a_battle_of_vast_armies_pauses():
    game = play(battle(5000, 5000), 1)
    assert sum(sides(game)) == 10_000 - 2 * turn.MOST_THROWS


def test_the_defender_may_be_asked_how_many_dice():
    match = battle(5, 5, [6, 6, 6, 1], options={"defence": "ask"})
    play(match, Roll(3))
    assert (match.active, match.moves(1)) == ([1], [Roll(1), Roll(2)])
    assert sides(play(match, Roll(1))) == (5, 4)
    assert match.active == [0]


@pytest.mark.parametrize(("armies", "defender"), [(1, 1), (5, 2)])
def test_a_lone_army_and_the_neutral_are_not_asked(armies, defender):
    match = battle(5, armies, defender=defender, seats=2, options={"defence": "ask"})
    play(match, Roll(1))
    assert match.active == [0]


# Occupying


@pytest.mark.parametrize("dice", [1, 2, 3])
def test_at_least_as_many_move_in_as_dice_were_rolled_and_one_stays(dice):
    match = battle(6, 1, [6] * dice + [1])
    play(match, Roll(dice))
    assert match.moves(0) == list(range(dice, 6))
    game = play(match, 4)
    assert (sides(game), game.owners[KAMCHATKA], game.phase) == ((2, 4), 0, turn.Attacking())


def test_a_turn_of_conquests_earns_one_card_and_any_other_none():
    match = conquest()
    top = match.state.deck[-1]
    assert play(match, 9, Attack(KAMCHATKA, JAPAN), 1).owners[JAPAN] == 0
    assert play(match, 3, "done", "done").hands[0] == [top]
    assert play(battle(5, 5), Roll(3), "back", "done", "done").hands[0] == []


def test_an_empty_deck_is_made_anew_from_the_discards():
    discards = [Card("infantry", territory) for territory in range(30)]
    game = play(conquest(deck=[], discards=discards), 3, "done", "done")
    assert game.discards == []
    assert game.deck + game.hands[0] != discards
    assert sorted(game.deck + game.hands[0], key=lambda card: card.territory) == discards


def test_a_beaten_players_cards_wait_if_they_make_five():
    match = conquest({KAMCHATKA: (2, 1)}, hands=[[INFANTRY] * 3, [], [CAVALRY] * 2])
    game = play(match, 3)
    assert (game.out, game.phase) == ([2], turn.Attacking())
    assert game.hands == [[INFANTRY] * 3 + [CAVALRY] * 2, [], []]
    assert len(play(match, "done", "done").hands[0]) == 6


@pytest.mark.parametrize(("cards", "sets"), [(6, 1), (7, 1), (8, 2), (10, 2)])
def test_six_or_more_are_traded_down_to_four_or_fewer_and_no_further(cards, sets):
    match = conquest({KAMCHATKA: (2, 1)}, hands=[[ARTILLERY] * 4, [], [ARTILLERY] * (cards - 4)])
    play(match, 3)
    for _ in range(sets):
        assert all(isinstance(move, Trade) for move in match.moves(0))
        play(match, FIRST_THREE)
    assert match.moves(0) == [Pick(ALASKA), Pick(KAMCHATKA)]
    assert play(match, Pick(KAMCHATKA), [4, 10][sets - 1]).phase == turn.Attacking()


# Fortifying

CHAIN = {ALASKA: (0, 5), ALBERTA: (0, 1), ONTARIO: (0, 1), QUEBEC: (0, 1), PERU: (0, 9)}


@pytest.mark.parametrize(
    ("rule", "reach"), [("connected", [ALBERTA, ONTARIO, QUEBEC]), ("adjacent", [ALBERTA])]
)
def test_how_far_armies_can_fortify(rule, reach):
    match = staged(CHAIN, phase=turn.Fortifying(), options={"fortify": rule})
    assert match.moves(0) == [Pick(ALASKA), "done"]
    play(match, Pick(ALASKA))
    assert match.moves(0) == [*map(Pick, reach), "back"]


def test_one_fortify_ends_the_turn():
    match = staged(CHAIN, phase=turn.Fortifying())
    play(match, Pick(ALASKA), "back", Pick(ALASKA), Pick(ONTARIO), "back", Pick(QUEBEC))
    assert match.moves(0) == [1, 2, 3, 4, "back"]
    game = play(match, 4)
    assert (game.armies[ALASKA], game.armies[QUEBEC], match.active) == (1, 5, [1])


# The end


def test_a_beaten_player_is_skipped():
    lands = dict.fromkeys(range(42), (2, 1)) | {ALASKA: (0, 10), KAMCHATKA: (1, 1)}
    match = conquest(lands)
    play(match, 3, "done", "done")
    assert match.active == [2]


def test_places_follow_the_order_of_elimination():
    lands = dict.fromkeys(range(42), (0, 10)) | {KAMCHATKA: (2, 1)}
    match = conquest(lands, seats=4, out=[3, 1])
    assert (match.outcome.places, match.outcome.reason) == ([1, 3, 2, 4], "conquest")
    assert min(match.state.armies) >= 1


def test_two_players_need_not_beat_the_neutral_army_and_it_takes_no_turn():
    lands = dict.fromkeys(range(42), (2, 1)) | {ALASKA: (0, 10), KAMCHATKA: (1, 1)}
    assert conquest(lands, seats=2).outcome.places == [1, 2]
    match = conquest({KAMCHATKA: (2, 1)}, seats=2)
    game = play(match, 3, "done", "done", Pick(PERU), match.state.incomes()[1], "done", "done")
    assert (game.out, game.round, match.active) == ([], 2, [0])


def test_at_the_round_limit_territories_count_and_then_armies():
    lands = {ALASKA: (0, 2), PERU: (2, 50), EGYPT: (3, 3)}
    settings = {"seats": 6, "options": {"rounds": 7}, "round": 7, "out": [5, 4]}
    match = staged(lands, phase=turn.Fortifying(), turn=Turn(3), **settings)
    play(match, "done")
    assert match.outcome.places == [4, 1, 2, 3, 5, 6]
    assert (match.outcome.reason, match.outcome.scores) == ("round limit", [1, 39, 1, 1, 0, 0])
