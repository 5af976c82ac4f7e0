"""Who is at a table just now. None of this is stored."""

import math
from collections.abc import Collection

# How long an HTTP request vouches for its sender, who has no connection to show that they left.
LINGER = 10.0


class Presence:
    __slots__ = (
        "_callers",
        "_last_seen",
        "_since",
        "connections",
        "cursors",
        "hurrying",
        "interrupted",
        "lag",
    )

    def __init__(self, now: float) -> None:
        self._since = now
        # How many sockets and long polls each user has here.
        self.connections: dict[str, int] = {}
        self._last_seen: dict[str, float] = {}
        self._callers: dict[str, None] = {}
        # By user: the colour that they are looking at, and their measured round trip.
        self.cursors: dict[str, int] = {}
        self.lag: dict[str, float] = {}
        # By user: the match in which they have asked the bots to hurry.
        self.hurrying: dict[str, str] = {}
        # Those who have not been back since the server last kept them from playing.
        self.interrupted: set[str] = set()

    def arrive(self, user: str) -> None:
        self._callers[user] = None
        self.interrupted.discard(user)
        self.connections[user] = self.connections.get(user, 0) + 1

    def depart(self, user: str, now: float) -> None:
        self.connections[user] -= 1
        if not self.connections[user]:
            del self.connections[user]
            self._last_seen[user] = now

    def linger(self, user: str, now: float) -> None:
        self._last_seen[user] = now + LINGER
        self.interrupted.discard(user)

    def excuse(self, user: str, now: float) -> None:
        """Count a user's absence only from now."""
        self._last_seen[user] = max(self._last_seen.get(user, self._since), now)

    def is_here(self, user: str | None, now: float) -> bool:
        return user is not None and now < self.last_seen(user)

    def has_come(self, user: str | None, now: float) -> bool:
        """Whether they are here, and have been to the table itself: a seek seats people unseen."""
        return user in self._callers and self.is_here(user, now)

    def first_here(self, users: Collection[str], now: float) -> str | None:
        """Of these users, the one who came first and is still here."""
        in_order = (*self._callers, *users)
        return next((user for user in in_order if user in users and self.is_here(user, now)), None)

    def last_seen(self, user: str) -> float:
        """Infinite while connected, and a little in the future after an HTTP request."""
        if user in self.connections:
            return math.inf
        return self._last_seen.get(user, self._since)

    def keep_only(self, users: frozenset[str]) -> None:
        """Forget those who have no seat, so that passers-by do not pile up."""
        for known in (self._callers, self._last_seen, self.cursors, self.hurrying, self.lag):
            for user in known.keys() - users:
                del known[user]
