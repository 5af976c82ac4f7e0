"""What a player gets from a match that a bot has won for them."""

import pytest

from tests.tournaments.club import COUNTDOWN, Club
from turnhall import Game


class Relay(Game[int]):
    """Seats 0 and 2 move in turn, and so beat the other two. Nobody forfeits by going."""

    seat_counts = (4,)

    to_move: int = 0

    def teams(self):
        return [0, 1, 0, 1]

    def active(self):
        return [self.to_move]

    def moves(self, seat):
        return [0]

    def play(self, seat, move, ref):
        self.to_move = 2
        if seat == 2:
            self.declare_winner(seat)

    def leave(self, seat, ref):
        pass

    def view(self, seat):
        return self.to_move


@pytest.mark.parametrize("has_moved", [False, True])
def test_a_leaver_shares_a_win_only_if_no_bot_played_for_them(has_moved):
    club = Club([Relay])
    cup = club.hold("swiss", 4, "relay", rated=True, rounds=1).start()
    ((leaver, _, partner, _),) = cup.tables()
    club.run(COUNTDOWN)
    if has_moved:
        leaver.move(0)
    leaver.do("resign")
    club.run(2)
    club.restart([Relay])
    for player in cup.players:
        player.watch(player.table)
    partner.move(0)
    club.run(2.2)
    match = club.archived(partner.state["match"]).summary
    assert match.outcome.places == [1, 3, 1, 3]
    gained = [player.rating_change > 0 for player in match.players]
    assert gained == [has_moved, False, True, False]
    assert cup.view().pairings[0].points == ([1, 0, 1, 0] if has_moved else [0, 0.5, 1, 0.5])
