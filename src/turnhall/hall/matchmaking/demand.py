"""Sum up the seeks for the lobby."""

from collections import Counter
from collections.abc import Hashable, Sized

from msgspec import Struct

from turnhall.hall.matchmaking.ticket import Ticket
from turnhall.hall.signal import Signal
from turnhall.hall.timekeeper import Timekeeper
from turnhall.protocol.messages import Sought

MOST_LISTED = 20
# Longer than a newcomer waits for a wave, so that a seek which is met at once is never listed.
_WAIT_SECONDS = 0.2
_GAP_SECONDS = 1.0
# Each new list goes to everyone in the lobby, so a crowd gets fewer of them.
_SEEKERS_PER_GAP = 2000


class Wanted(Struct, frozen=True):
    """One entry of the lobby's list of seeks, with details that only the servers may know."""

    sought: Sought
    # The user who seeks it, if nobody else does.
    only: str | None


class Demand:
    def __init__(self, time: Timekeeper, changed: Signal, seeks: Sized) -> None:
        self._time = time
        self._changed = changed
        self._seeks = seeks
        self._alike: dict[Hashable, dict[Ticket, None]] = {}
        self._is_planned = False
        self._rests_until = 0.0
        # The most sought first, then the longest sought. It has `MOST_LISTED` for each game.
        self.listed: list[Wanted] = []

    def add(self, ticket: Ticket) -> None:
        self._alike.setdefault((ticket.pool, ticket.wants), {})[ticket] = None
        self._plan()

    def remove(self, ticket: Ticket) -> None:
        terms = ticket.pool, ticket.wants
        del self._alike[terms][ticket]
        if not self._alike[terms]:
            del self._alike[terms]
        self._plan()

    def clear(self) -> None:
        self._alike.clear()
        self.listed = []

    def _plan(self) -> None:
        if not self._is_planned:
            self._is_planned, time = True, self._time
            time.call_at(max(time.now() + _WAIT_SECONDS, self._rests_until), self._publish)

    def _publish(self) -> None:
        gaps = max(1, len(self._seeks) / _SEEKERS_PER_GAP)
        self._is_planned, self._rests_until = False, self._time.now() + gaps * _GAP_SECONDS
        listed, by_game = [], Counter[str]()
        for tickets in sorted(self._alike.values(), key=len, reverse=True):
            ticket = next(iter(tickets))
            by_game[ticket.settings.game] += 1
            if by_game[ticket.settings.game] <= MOST_LISTED:
                listed.append(_wanted(ticket, len(tickets)))
        if listed != self.listed:
            self.listed = listed
            self._changed.fire()


def _wanted(ticket: Ticket, players: int) -> Wanted:
    game, seats, rated, clock = ticket.pool
    sought = Sought(
        game=game,
        options=ticket.options,
        any_options=ticket.any_options,
        seats=seats,
        rated=rated,
        clock=clock,
        players=players,
    )
    return Wanted(sought, ticket.user.id if players == 1 else None)
