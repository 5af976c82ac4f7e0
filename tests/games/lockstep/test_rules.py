import msgspec
import pytest

from turnhall import IllegalMove, Match
from turnhall.games.lockstep import Lockstep
from turnhall.games.lockstep.rules import WINDOW, Command, Desync, Finish, Hash


def after_commands(count, seats=2):
    match = Match(Lockstep, seats=seats, seed=1)
    for n in range(count):
        match.play(n % seats, Command({"n": n}))
    return match


def report(match, seat, hashes):
    """A letter for each command from the first, with a space for one that is not reported."""
    for number, letter in enumerate(hashes, 1):
        if letter != " ":
            match.play(seat, Hash(number, letter))


def test_everyone_sees_one_seed_and_each_match_has_its_own():
    matches = [Match(Lockstep) for _ in range(20)]
    assert len({match.view(seat).seed for match in matches for seat in (0, 1, None)}) == 20
    assert all(0 <= match.view(0).seed < 2**53 for match in matches)


def test_a_desync_names_the_first_command_after_which_hashes_differ():
    match = after_commands(5)
    report(match, 0, "abcde")
    assert match.view(0).desync is None
    report(match, 1, "abXYZ")
    assert match.view(0).desync == Desync(3, 2, ["c", "X"])


def test_with_sparse_hashes_it_also_names_the_last_that_agreed():
    match = after_commands(6)
    report(match, 0, " b d f")
    report(match, 1, "abc  Z")
    assert match.view(0).desync == Desync(6, 2, ["f", "Z"])


def test_a_slow_client_can_show_that_it_began_earlier():
    match = after_commands(4, seats=3)
    report(match, 0, "abcd")
    report(match, 1, "abcZ")
    assert match.view(0).desync.number == 4
    report(match, 2, "aXYZ")
    assert match.view(0).desync == Desync(2, 1, ["b", "b", "X"])


def test_the_state_stays_small_though_a_seat_never_reports():
    match = after_commands(3 * WINDOW)
    report(match, 0, "a" * 3 * WINDOW)
    assert len(msgspec.msgpack.encode(match.state)) < 10 * WINDOW


@pytest.mark.parametrize(
    "move", [Hash(2, "a"), Hash(-1, "a"), Finish([1]), Command({"map": "x" * 70_000}), {"n": 1}]
)
def test_what_makes_no_sense_is_refused(move):
    with pytest.raises(IllegalMove):
        after_commands(1).play(0, move)


@pytest.mark.parametrize(
    ("claims", "places", "reason"),
    [
        (([2, 1], [2, 1]), [2, 1], "finished"),
        ((None, None), [1, 1], "finished"),
        (([1, 2], [2, 1]), [1, 1], "disputed"),
    ],
)
def test_the_places_count_only_if_all_give_the_same(claims, places, reason):
    match = after_commands(0)
    for seat, claim in enumerate(claims):
        assert match.outcome is None
        match.play(seat, Finish(claim))
    assert (match.outcome.places, match.outcome.reason) == (places, reason)


def test_the_match_goes_on_until_the_last_player_leaves():
    match = after_commands(0)
    match.resign(0)
    match.play(1, Command({}))
    assert (match.outcome, match.view(1).commands) == (None, 2)
    match.resign(1)
    assert (match.outcome.places, match.outcome.reason) == ([1, 1], "abandoned")
