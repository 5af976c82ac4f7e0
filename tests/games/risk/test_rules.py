"""What holds over whole matches, and what stays secret."""

import random
from collections import Counter

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.games.risk.positions import (
    ALASKA,
    ARTILLERY,
    CAVALRY,
    INFANTRY,
    KAMCHATKA,
    PERU,
    WILD,
    County,
    Empire,
    Hamlet,
    conquest,
    play,
    staged,
)
from turnhall import IllegalMove, Match, bots, load_game
from turnhall.games.risk import Risk, turn
from turnhall.games.risk.cards import new_deck
from turnhall.games.risk.moves import Attack, Pick, Roll, Trade

OPTIONS = st.fixed_dictionaries(
    {
        "territories": st.sampled_from(["deal", "claim"]),
        "armies": st.sampled_from(["automatic", "by hand"]),
        "defence": st.sampled_from(["automatic", "ask"]),
        "fortify": st.sampled_from(["connected", "adjacent"]),
        "rounds": st.integers(4, 10),
    }
)


def armies_in_play(game):
    return sum(game.armies) + sum(game.unplaced) + game.turn.reserve


def armies_gained(match, before):
    """What the newest events say was raised, less what they say fell."""
    after, gained = match.state, 0
    for event in match.events(None):
        if event["type"] in ("began", "traded"):
            gained += event["armies"]
        elif event["type"] == "fought":
            gained -= sum(min(map(len, throw)) for throw in event["throws"])
    return gained + 2 * (after.turn.had_bonus > before.turn.had_bonus)


def test_it_is_installed_under_a_title_of_its_own():
    assert (load_game("risk"), Risk.title) == (Risk, "Marchlands")


@settings(max_examples=12, deadline=None, derandomize=True, database=None)
@given(
    st.sampled_from([Risk, County, Hamlet]),
    OPTIONS,
    st.lists(st.sampled_from(bots.LEVELS), min_size=2, max_size=6),
    st.integers(0, 2**32),
)
def test_a_match_conserves_armies_and_cards_ends_and_replays(game, options, levels, seed):
    match = Match(game, options, len(levels), seed)
    players = [bots.make(game, level, seed) for level in levels]
    deck, state = Counter(new_deck(len(game.world.territories))), match.state
    while not match.outcome:
        assert len(match.log) < 5000
        [seat], before = match.active, state
        state = play(match, players[seat].choose(match.observe(seat), seconds=60))
        assert armies_in_play(state) == armies_in_play(before) + armies_gained(match, before)
        held = [card for hand in state.hands for card in hand]
        assert Counter(state.deck + state.discards + held) == deck
        taken = state.phase.target if isinstance(state.phase, turn.Occupying) else None
        for territory, (owner, armies) in enumerate(zip(state.owners, state.armies, strict=True)):
            assert armies == 0 if owner is None or territory == taken else armies > 0
            assert owner not in state.out

    again = Match(game, options, len(levels), seed)
    again.replay(match.log)
    assert again.state == state


def test_four_random_players_finish():
    match, chance = Match(Risk, seats=4, seed=3), random.Random(3)
    while not match.outcome:
        [seat] = match.active
        match.play(seat, chance.choice(match.moves(seat)))
        assert len(match.log) < 6000
    assert 1 in match.outcome.places


def test_views_and_moves_are_small_on_the_largest_map():
    match, chance = Match(Empire, seats=6, seed=1), random.Random(1)
    for _ in range(200):
        [seat] = match.active
        assert len(msgspec.json.encode([match.view(seat), match.moves(seat)])) < 15_000
        match.play(seat, chance.choice(match.moves(seat)))


def test_a_players_seat_is_played_on_after_they_resign_and_places_last():
    match = Match(Risk, {"rounds": 1}, seats=3, seed=1)
    match.resign(0)
    while not match.outcome:
        [seat] = match.active
        play(match, bots.make(Risk, "medium").choose(match.observe(seat)))
    assert match.outcome.places[0] == 3


# Secrets

PROBES = Trade((0, 1, 2)), Trade((0, 1, 9)), Pick(PERU), Pick(99), Roll(3), 0, "sideways"


def seen_by(viewer, match):
    """All that a viewer can learn now, by looking or by being refused."""
    seen = [match.view(viewer), match.events(viewer), match.active, match.outcome, match.log]
    if viewer is not None:
        seen.append(match.moves(viewer))
        for probe in set(PROBES) - set(match.moves(viewer)):
            with pytest.raises(IllegalMove) as refusal:
                match.play(viewer, probe)
            seen.append(str(refusal.value))
    return msgspec.json.encode(seen)


@pytest.mark.parametrize("viewer", [1, None])
def test_matches_that_differ_only_in_hidden_cards_look_alike(viewer):
    """Seat 0 holds a set in one and none in the other, takes seat 2's cards, and draws."""
    lands = {ALASKA: (0, 20), KAMCHATKA: (2, 1)}
    moves = [Pick(ALASKA), 3, Attack(ALASKA, KAMCHATKA), 1, 5, "done", "done", Pick(PERU), 1]
    recordings = []
    for hand, loot, deck in (
        ([INFANTRY] * 3, [WILD], new_deck(42)),
        ([CAVALRY, CAVALRY, ARTILLERY], [ARTILLERY], new_deck(42)[::-1]),
    ):
        match = staged(lands, hands=[hand, [CAVALRY], loot], deck=deck)
        frames = [seen_by(viewer, match)]
        for move in moves:
            play(match, move)
            frames.append(seen_by(viewer, match))
        assert match.state.hands == [[*hand, *loot, deck[-1]], [CAVALRY], []]
        recordings.append(frames)
    assert recordings[0] == recordings[1]


def test_a_player_sees_their_own_cards_and_how_many_the_others_hold():
    match = staged({ALASKA: (0, 1)}, hands=[[WILD], [INFANTRY, CAVALRY]])
    hands = [match.view(viewer).hand for viewer in (0, 1, 2, None)]
    assert hands == [[WILD], [INFANTRY, CAVALRY], [], []]
    assert match.view(None).cards == [1, 2, 0]


def test_a_trade_shows_its_three_cards_and_no_other():
    match = staged({ALASKA: (0, 1)}, hands=[[INFANTRY] * 3 + [CAVALRY]])
    play(match, Trade((0, 1, 2)))
    seen = seen_by(1, match)
    assert (seen.count(b"infantry"), seen.count(b"cavalry")) == (3, 0)


def test_a_roll_or_a_draw_cannot_be_taken_back():
    match = conquest()
    with pytest.raises(IllegalMove, match="taken back"):
        match.take_back(0)
    play(match, 3, "done", "done")
    with pytest.raises(IllegalMove, match="taken back"):
        match.take_back(0)
