"""Which users are online at this node: they have a connection, or have just made a request."""

import math
import time
from collections.abc import Callable
from itertools import takewhile

from turnhall.protocol.user import User

# Long enough to bridge the gap between two pages, or two polls.
LINGER_SECONDS = 20.0


class Whereabouts:
    def __init__(self, now: Callable[[], float] = time.monotonic) -> None:
        self._now = now
        # Oldest first.
        self._seen: dict[str, tuple[float, User]] = {}
        self._swept_at = -math.inf

    def note(self, user: User) -> None:
        """Note that a user has made a request."""
        now, seen = self._now(), self._seen
        seen.pop(user.id, None)
        seen[user.id] = now, user
        if now > self._swept_at + LINGER_SECONDS:
            self._swept_at = now
            for old in list(takewhile(lambda other: not self.has_seen(other), seen)):
                del seen[old]

    def has_seen(self, user: str) -> bool:
        return user in self._seen and self._now() < self._seen[user][0] + LINGER_SECONDS

    def lately_seen(self) -> list[User]:
        """Newest first."""
        since = self._now() - LINGER_SECONDS
        return [user for at, user in reversed(self._seen.values()) if at > since]
