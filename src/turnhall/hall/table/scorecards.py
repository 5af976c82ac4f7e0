"""Say what a table's match means to its tournament."""

from collections.abc import Sequence

from turnhall.hall.table.presence import Presence
from turnhall.hall.table.table import Table
from turnhall.hall.table.writes import Scorecard
from turnhall.rules.applying import REASONS
from turnhall.rules.outcome import EVERYONE_LEFT, Seat, with_last


def scorecard_of(table: Table, teams: Sequence[int], presence: Presence, now: float) -> Scorecard:
    """The scorecard of a match that has just ended."""
    room, position = table.room, table.position
    assert room.tournament
    assert position
    assert position.outcome
    places, seats = position.outcome.places, range(position.seats)
    if room.is_drop_in and (places or position.outcome.reason == EVERYONE_LEFT):
        # The rules do not place those who have given up their chairs. Here they are last.
        places = with_last(places or [1] * position.seats, position.arranged.empty)
    elif room.stood_in:
        places = with_last(places, room.stood_in)
    put_out = {each.seat for each in position.forfeits if each.reason != REASONS["resign"]}

    def is_absent(seat: Seat) -> bool:
        """Never moving is not enough, since a player may lose before their first turn."""
        if table.last_moves[seat] or (places and places[seat] == 1):
            return False
        is_live = not room.settings.is_correspondence
        return seat in put_out or (is_live and not presence.has_come(room.user_at(seat), now))

    absent = tuple(filter(is_absent, seats))
    return Scorecard(room.tournament, room.id, room.match, tuple(places), tuple(teams), absent)
