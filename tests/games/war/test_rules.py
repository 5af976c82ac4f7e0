import msgspec
import pytest

from turnhall import IllegalMove, Match, bots
from turnhall.games.war import War
from turnhall.games.war.rules import DECK


def stacked(first, second):
    """War from these piles, top card first."""

    class Stacked(War):
        def setup(self, ref):
            self.piles = [first.split(), second.split()]

    return Stacked


def dealt(first, second, tricks=0):
    return Match(stacked(first, second), {"tricks": tricks}, seed=1)


def turn(match, count=1):
    for _ in range(count):
        match.play(match.active[0], "turn")


def cards_of(game):
    laid = [[*battle.stake, battle.card] for battles in game.middle for battle in battles]
    return sorted(card for cards in game.piles + laid for card in cards)


def test_each_player_is_dealt_half_of_a_shuffled_deck():
    deals = [Match(War, seed=seed).state.piles for seed in range(100)]
    assert len(set(DECK)) == 52
    assert {(len(first), len(second)) for first, second in deals} == {(26, 26)}
    assert len({tuple(first) for first, _ in deals}) == 100


@pytest.mark.parametrize(
    ("led", "answer", "winner"),
    [("AS", "KH", 0), ("2S", "AH", 1), ("TC", "9D", 0), ("TC", "JC", 1), ("KD", "QS", 0)],
)
def test_the_higher_card_takes_both_and_leads_next(led, answer, winner):
    match = dealt(f"{led} 5C", f"{answer} 5D")
    turn(match, 2)
    assert sorted(match.state.piles[winner][1:]) == sorted([led, answer])
    assert match.active == [winner]
    assert match.events(None) == [
        {"type": "turned", "seat": 1, "card": answer, "face_down": 0},
        {"type": "took", "seat": winner, "count": 2},
    ]


def test_one_leads_and_the_other_answers():
    match = Match(War, seed=1)
    with pytest.raises(IllegalMove, match="not your turn"):
        match.play(1, "turn")
    turn(match)
    assert match.active == [1]
    assert match.view(None).piles == [25, 26]


def test_equal_cards_mean_war_and_each_face_up_card_is_one_move():
    match = dealt("7C 2C 3C 4C 9C 5C", "7D 2D 3D 4D KD 5D")
    turn(match, 2)
    assert match.events(0)[-1] == {"type": "war"}
    turn(match)
    assert match.view(1).trick.cards == [["7C", None, None, None, "9C"], ["7D"]]
    turn(match)
    view = match.view(None)
    assert (view.piles, view.tricks_played, view.trick.cards) == ([1, 11], 1, [[], []])
    assert (view.last_trick.leader, view.last_trick.winner) == (0, 1)
    assert view.last_trick.cards[1] == ["7D", None, None, None, "KD"]


def test_a_war_can_tie_again():
    match = dealt("7C 2C 3C 4C 9C 5C 6C 8C AC", "7D 2D 3D 4D 9D 5D 6D 8D KD QD")
    turn(match, 6)
    assert match.view(None).piles == [18, 1]


@pytest.mark.parametrize(("rest", "face_down"), [("AC", 0), ("2C AC", 1), ("2C 3C AC", 2)])
def test_a_short_pile_lays_fewer_and_turns_its_last(rest, face_down):
    match = dealt(f"7C {rest}", "7D 2D 3D 4D KD 5D")
    turn(match, 3)
    assert match.events(0) == [{"type": "turned", "seat": 0, "card": "AC", "face_down": face_down}]
    turn(match)
    assert match.view(None).piles == [7 + face_down, 1]


@pytest.mark.parametrize(
    ("first", "second", "places", "scores"),
    [("7C", "7D 2D", [2, 1], [0, 3]), ("7C 2C", "7D", [1, 2], [3, 0]), ("7C", "7D", [1, 1], None)],
)
def test_with_no_card_for_a_war_you_lose_unless_neither_has_one(first, second, places, scores):
    match = dealt(first, second)
    turn(match, 2)
    assert (match.outcome.places, match.outcome.scores) == (places, scores)


@pytest.mark.parametrize(("tricks", "places"), [(1, [1, 2]), (2, [1, 1]), (3, [2, 1])])
def test_most_cards_wins_at_the_trick_limit(tricks, places):
    match = dealt("AC 2C 3C 4C", "2D AD KD 5D", tricks)
    turn(match, 2 * tricks)
    assert match.outcome.places == places


def test_a_deal_that_would_cycle_in_a_fixed_order_still_ends():
    match = dealt("AC 2C", "3D KD")
    for _ in range(1000):
        if not match.outcome:
            turn(match)
    assert match.outcome.reason == "all the cards"


@pytest.mark.parametrize("tricks", [50, 0])
def test_cards_are_conserved_and_every_match_ends_and_replays(tricks):
    for seed in range(8):
        match = Match(War, {"tricks": tricks}, seed=seed)
        bot = bots.make(War, bots.LEVELS[seed % 4], seed)
        while not match.outcome:
            match.play(match.active[0], bot.choose(match.observe(match.active[0]), 0.005))
            assert cards_of(match.state) == sorted(DECK)
            assert len(match.log) < 20_000
        again = Match(War, {"tricks": tricks}, seed=seed)
        again.replay(match.log)
        assert again.state == match.state


def told(match):
    """Every byte that either player or a spectator can get from the match as it stands."""
    seen = [(match.view(viewer), match.events(viewer)) for viewer in (0, 1, None)]
    for seat in 0, 1:
        observation = match.observe(seat)
        with pytest.raises(IllegalMove) as refusal:
            match.play(seat, "peek")
        seen.append((observation.view, observation.moves, str(refusal.value)))
    return msgspec.json.encode([seen, match.active, match.outcome])


def test_matches_that_differ_only_in_unturned_cards_look_alike_until_one_is_turned():
    one = dealt("7C 2C 3C 4C 9C 5C", "7D 2D 3D 4D KD 5D")
    other = dealt("7C AS AH 8S 9C 6H", "7D QS JH TS KD 6S")
    for _ in range(5):
        assert told(one) == told(other)
        turn(one)
        turn(other)
    assert told(one) != told(other)


def test_no_card_is_named_before_it_is_turned_and_the_seed_never_is():
    match, turned = Match(War, seed="5eed" * 16), set()
    while not match.outcome:
        text = told(match).decode()
        assert {card for card in DECK if f'"{card}"' in text} <= turned
        assert "5eed" not in text
        before = match.state
        turn(match)
        seat, face_down = (match.events(None)[0][key] for key in ("seat", "face_down"))
        turned.add(before.piles[seat][face_down])


def test_a_turned_card_cannot_be_taken_back():
    match = Match(War, seed=1)
    turn(match)
    with pytest.raises(IllegalMove, match="taken back"):
        match.take_back(0)
