"""The example of hidden roles."""

from pathlib import Path

import pytest

from tests.kit.conftest import _with_shorter_runs  # noqa: F401
from tests.web.boards.harness import open_board  # noqa: F401
from turnhall import Match, load_game
from turnhall.kit import check

EXAMPLE = Path(__file__).parents[2] / "examples" / "village.py"


class Table:
    def __init__(self, seats):
        self.match = Match(load_game(EXAMPLE), seats=seats, seed=1)
        roles = self.match.state.roles
        self.wolves, [self.seer], self.villagers = (
            [seat for seat in range(seats) if roles[seat] == role]
            for role in ("wolf", "seer", "villager")
        )

    def all_pick(self, target, but=None):
        """Whoever may not pick the target picks the last seat that they may."""
        for seat in self.match.active:
            pick, moves = (but or {}).get(seat, target), self.match.moves(seat)
            self.match.play(seat, pick if pick in moves else moves[-1])

    def known_to(self, viewer):
        return {seat for seat, role in enumerate(self.match.view(viewer).roles) if role}

    def winners(self):
        return {seat for seat, place in enumerate(self.match.outcome.places) if place == 1}


def test_it_has_no_faults():
    assert check(EXAMPLE, matches=5).notes == []


def test_the_check_sees_a_role_given_away_by_who_is_active():
    class VillagersSleep(load_game(EXAMPLE)):
        def active(self):
            awake = [seat for seat in super().active() if self.roles[seat] != "villager"]
            return awake if self.is_night else super().active()

    with pytest.raises(AssertionError, match="through the list of active seats"):
        check(Match(VillagersSleep, seed=1))


def test_each_role_learns_only_what_it_should():
    table = Table(7)
    (wolf, other_wolf), (eaten, villager, *_) = table.wolves, table.villagers
    assert table.match.active == list(range(7))
    assert other_wolf not in table.match.moves(wolf)
    table.all_pick(eaten, but={table.seer: wolf, villager: wolf, eaten: wolf})
    assert table.known_to(wolf) == {eaten, wolf, other_wolf}
    assert table.known_to(table.seer) == {eaten, table.seer, wolf}
    assert table.known_to(villager) == {eaten, villager}
    assert table.known_to(eaten) == table.known_to(None) == {eaten}


def test_the_village_wins_with_its_dead_once_the_wolf_is_banished():
    table = Table(5)
    table.all_pick(table.seer)
    table.all_pick(table.wolves[0])
    assert table.winners() == {table.seer, *table.villagers}
    assert table.known_to(None) == set(range(5))


def test_a_tie_banishes_nobody_and_the_wolf_wins_with_half_of_the_living():
    table = Table(5)
    [wolf], (one, two, three) = table.wolves, table.villagers
    table.all_pick(table.seer)
    table.all_pick(one, but={one: two, three: two})
    assert (table.match.events(None), len(table.match.active)) == (["The vote is tied."], 4)
    table.all_pick(one)
    assert table.match.outcome is None
    table.all_pick(two)
    assert table.winners() == {wolf}


@pytest.mark.parametrize("role", ["wolves", "villagers"])
def test_a_player_who_leaves_or_is_slow_does_not_lose_it_for_the_team(role):
    table = Table(7)
    gone, slow, *_ = getattr(table, role)
    table.match.resign(gone)
    table.match.time_out(slow)
    assert table.match.active == [seat for seat in range(7) if seat != slow]


def test_a_player_is_picked_on_the_board(open_board):  # noqa: F811
    board = open_board(EXAMPLE)
    target = board.match.moves(0)[-1]
    board.click(board.page.get_by_role("button").last)
    assert board.sent == [target]
    assert board.accessibility_faults() == []
