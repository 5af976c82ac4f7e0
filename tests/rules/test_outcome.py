import pytest

from tests.rules.games import Drift, Heap, TeamHeap, played, scripted
from turnhall import IllegalMove, Match, Outcome


def after(step, *, out=(), **table):
    """A match in which these seats were eliminated, in order, before this step."""

    def eliminate_then_step(game, ref):
        for seat in out:
            game.eliminate(seat)
        step(game)

    match = scripted(eliminate_then_step, **table)
    match.play(0, 0)
    return match


@pytest.mark.parametrize(
    ("declared", "places"),
    [
        ([1, 2, 3], [1, 2, 3]),
        ([1, 1, 2], [1, 1, 3]),
        ([9, 1, 9], [2, 1, 2]),
        ([5, 2, 2], [4, 2, 2]),
    ],
)
def test_ties_go_one_one_three(declared, places):
    assert after(lambda game: game.declare_places(declared), seats=3).outcome.places == places


@pytest.mark.parametrize(
    ("method", "args", "places"),
    [
        ("declare_winner", [1], [2, 1]),
        ("declare_draw", [], [1, 1]),
        ("declare_places", [[1, 2]], [1, 2]),
    ],
)
def test_every_declaration_takes_a_reason_and_scores(method, args, places):
    match = after(lambda game: getattr(game, method)(*args, reason="why", scores=(3, 4.5)))
    assert match.outcome == Outcome(places, "why", [3, 4.5])


@pytest.mark.parametrize(
    ("lowest_wins", "teams", "places"),
    [(False, None, [3, 1, 1, 4]), (True, None, [2, 3, 3, 1]), (True, [0, 1, 1, 0], [1, 3, 3, 1])],
)
def test_scores_give_the_places(lowest_wins, teams, places):
    scores = [0, 7.5, 7.5, -2]
    match = after(
        lambda game: game.declare_scores(scores, reason="why", lowest_wins=lowest_wins),
        seats=4,
        teams=teams,
    )
    assert match.outcome == Outcome(places, "why", scores)


def test_the_eliminated_place_by_how_long_they_lasted():
    assert after(lambda g: g.declare_winner(1), out=[2, 0], seats=4).outcome.places == [3, 1, 4, 2]
    assert after(lambda g: g.declare_draw(), out=[2, 0], seats=4).outcome.places == [3, 1, 4, 1]


def test_an_eliminated_seat_is_never_active_timed_or_forfeited():
    match = after(lambda game: None, out=[1, 1], seats=3)
    assert (match.active, match.state.out, match.moves(1)) == ([0, 2], [1], [])
    for act in (lambda seat: match.play(seat, 0), match.resign, match.time_out):
        with pytest.raises(IllegalMove):
            act(1)


def test_a_team_wins_together():
    assert played(TeamHeap, 1, 1, options={"stones": 2}).outcome.places == [3, 1, 3, 1]
    pairs = {"seats": 4, "teams": [0, 0, 1, 1]}
    assert after(lambda g: g.declare_winner(1), out=[0], **pairs).outcome.places == [1, 1, 3, 3]
    assert after(lambda g: g.declare_places([2, 3, 4, 1]), **pairs).outcome.places == [3, 3, 1, 1]


def test_of_two_sides_the_one_that_forfeits_loses():
    resigned, flagged, team = Match(Heap), Match(Heap), Match(TeamHeap)
    resigned.resign(1)
    flagged.time_out(0)
    team.resign(2)
    assert resigned.outcome == Outcome([1, 2], "resigned")
    assert flagged.outcome == Outcome([2, 1], "timeout")
    assert team.outcome == Outcome([3, 1, 3, 1], "resigned")


def test_the_first_to_forfeit_places_last_of_all():
    match = Match(Heap, seats=3)
    match.resign(1)
    assert match.outcome is None
    with pytest.raises(IllegalMove, match="not in play"):
        match.resign(1)
    match.time_out(0)
    assert match.outcome == Outcome([2, 3, 1], "timeout")


def test_a_forfeited_seat_plays_on_and_places_last_even_if_it_wins():
    match = Match(Heap, {"stones": 1}, seats=3)
    match.resign(0)
    match.play(0, 1)
    assert match.outcome.places == [3, 1, 1]


def test_a_forfeit_places_behind_the_eliminated():
    match = after(lambda game: None, out=[0], seats=3)
    match.resign(1)
    assert match.outcome.places == [2, 3, 1]


def test_the_match_ends_when_elimination_leaves_one_side_that_has_not_forfeited():
    match = scripted(lambda game, ref: game.eliminate(2), seats=3)
    match.resign(0)
    match.play(1, 0)
    assert match.outcome.places == [3, 1, 2]


def test_a_failed_solo_or_cooperative_match_has_no_first_place():
    solo, together, fell = Match(Drift, seats=1), scripted(teams=[0, 0]), played(Drift, -1, seats=1)
    solo.resign(0)
    together.resign(1)
    fell.tick()
    assert [match.outcome.places for match in (solo, together, fell)] == [[2], [2, 2], [2]]


class Lenient(Heap):
    def time_out(self, seat, ref):
        self.play(seat, 1, ref)

    def leave(self, seat, ref):
        self.declare_draw()


def test_a_game_decides_what_leaving_and_running_out_of_time_do():
    match = Match(Lenient)
    for seat in (0, 1, 0):
        match.time_out(seat)
    assert (match.outcome, match.state.stones) == (None, 7)
    match.resign(0)
    assert match.outcome == Outcome([1, 1], "resigned")
