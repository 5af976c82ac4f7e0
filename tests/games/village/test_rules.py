import pytest

from tests.games.village.tables import day, dealt, night, skip_to
from turnhall import IllegalMove, Match
from turnhall.games.village import Village
from turnhall.games.village.view import Accuse, Visit, Vote

FIVE, NINE = "WSVVV", "WWSHVVVVV"


def winners(match):
    return [seat for seat, place in enumerate(match.outcome.places) if place == 1]


def known_to(match, viewer):
    return [seat for seat, role in enumerate(match.view(viewer).roles) if role]


def test_a_round_has_six_phases_and_each_counts_down():
    options = {"night_seconds": 30, "midnight_seconds": 12, "day_seconds": 100}
    match, seen = dealt(NINE, options), []
    for _ in range(7):
        [timer] = match.timers
        seen.append((match.view(None).phase, timer.label, timer.left, bool(match.active)))
        match.wait(timer.left)
    assert seen == [
        ("night", "Midnight in", 40, False),
        ("midnight", "Dawn in", 12, True),
        ("dawn", "Day in", 7, False),
        ("day", "Last call in", 100, True),
        ("last call", "Verdict in", 20, True),
        ("dusk", "Night in", 7, False),
        ("night", "Midnight in", 30, False),
    ]


def test_each_role_learns_only_what_it_should():
    match = skip_to(dealt(NINE), "midnight")
    match.play(2, Visit(0))
    assert known_to(match, 2) == [2]
    night(match, 4, but={3: 0, 5: 1})
    assert known_to(match, 0) == [0, 1, 4]
    assert known_to(match, 2) == [0, 2, 4]
    assert [known_to(match, seat) for seat in (3, 5)] == [[3, 4], [4, 5]]
    assert known_to(match, 4) == known_to(match, None) == [4]


def test_the_wolves_eat_whom_most_of_them_visit_and_never_each_other():
    match = night(dealt("WWWSHVVVVVVV"), 9, but={0: 5, 1: 6, 2: 6})
    assert match.state.out == [6]
    assert match.view(None).gossip == 9
    for seed in range(10):
        assert night(dealt(NINE, seed=seed), 4, but={0: 1, 1: 5}).state.out == [5]
        assert night(dealt(NINE, seed=seed), 0, but={0: 1}).state.out[0] > 1


def test_the_healer_saves_their_host():
    match = night(dealt(NINE), 4)
    assert (match.state.out, match.events(None)) == ([], ["The healer has saved a life."])


def test_votes_are_open_and_can_change_until_the_last_call_is_over():
    match = skip_to(night(dealt(NINE), 4, but={3: 0}), "day")
    for seat, move in (2, Accuse(0)), (3, Vote(0)), (5, Vote(1)), (6, Vote(1)), (6, "abstain"):
        match.play(seat, move)
    assert match.view(None).votes == {2: 0, 3: 0, 5: 1}
    with pytest.raises(IllegalMove):
        match.play(2, Accuse(1))
    match.play(3, "ready")
    skip_to(match, "last call").wait(19)
    match.play(3, Vote(1))
    match.wait(1)
    assert match.events(None) == [{"seat": 1, "text": "is banished, and was a wolf"}]


@pytest.mark.parametrize("votes", [{}, {1: 0}, {0: 1, 2: 1, 1: 0, 3: 0}])
def test_neither_a_tie_nor_a_lone_vote_banishes(votes):
    match = day(night(dealt(FIVE), 4), votes)
    assert (match.events(None), match.state.out) == (["Nobody is banished."], [4])


def test_the_day_ends_once_all_are_ready():
    match = skip_to(night(dealt(FIVE), 4), "day")
    for phase in "day", "last call":
        for seat in range(4):
            assert match.view(None).phase == phase
            match.play(seat, "ready")
    assert [(timer.label, timer.left) for timer in match.timers] == [("Night in", 7)]


def test_the_village_wins_with_its_dead_once_the_wolves_are_gone():
    match = day(night(dealt(FIVE), 1), {2: 0, 3: 0})
    assert (winners(match), match.view(None).winners) == ([1, 2, 3, 4], "village")
    assert (known_to(match, None), match.channels) == ([0, 1, 2, 3, 4], {})


def test_the_wolves_win_with_half_of_the_living():
    match = day(night(dealt(FIVE), 1), {0: 2, 3: 2})
    assert match.outcome is None
    night(match, 3)
    assert (winners(match), match.view(None).winners) == ([0], "wolves")


def test_who_may_talk():
    match, everyone = dealt(NINE), [*range(9)]
    assert match.channels == {"table": (everyone, []), "dead": ([], []), "wolves": ([0, 1], [0, 1])}
    skip_to(match, "midnight")
    assert not any(speakers for _, speakers in match.channels.values())
    day(night(match, 4, but={3: 0}), {2: 0, 3: 0})
    assert match.channels == {
        "table": (everyone, [1, 2, 3, 5, 6, 7, 8]),
        "dead": ([0, 4], [0, 4]),
        "wolves": ([1], []),
    }
    assert skip_to(match, "night").channels["wolves"] == ([1], [1])
    assert "wolves" not in dealt(NINE, {"wolves_chat": False}).channels


@pytest.mark.parametrize(("gone", "slow"), [(0, 1), (4, 5)], ids=["wolves", "villagers"])
def test_a_player_who_leaves_or_is_slow_does_not_lose_it_for_the_side(gone, slow):
    match = skip_to(dealt(NINE), "midnight")
    match.resign(gone)
    match.time_out(slow)
    assert match.active == [seat for seat in range(9) if seat != slow]


def test_nobody_waits_for_a_player_who_has_slept_through_a_round_until_they_wake():
    match = dealt(NINE)
    for _ in range(2):
        for seat in skip_to(match, "midnight").active[:-1]:
            match.play(seat, Visit(5 if seat == 4 else 4))
        skip_to(match, "day")
    assert match.view(None).dozing == [8]
    for seat in range(8):
        match.play(seat, "ready")
    assert match.view(None).phase == "last call"
    match.play(8, Vote(0))
    for seat in range(8):
        match.play(seat, "ready")
    assert (match.view(None).phase, match.active) == ("last call", [8])


def test_a_match_ends_even_if_everyone_sleeps():
    match = Match(Village, seats=12, seed=1)
    match.wait(3600)
    assert match.outcome.reason == "the wolves have the village"
