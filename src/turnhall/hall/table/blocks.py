"""Who has blocked whom. Each node has them all in memory, so that no command waits for a read."""

import sys
from collections.abc import Iterable, Set

_NOBODY: frozenset[str] = frozenset()


class Blocks:
    def __init__(self) -> None:
        self._blocked: dict[str, set[str]] = {}
        self._blockers: dict[str, set[str]] = {}

    def __bool__(self) -> bool:
        return bool(self._blocked)

    def blocked_by(self, user: str | None) -> Set[str]:
        return self._blocked.get(user or "", _NOBODY)

    def apart_from(self, user: str) -> Set[str]:
        """Those whom the user has blocked, and those who have blocked the user."""
        return self.blocked_by(user) | self._blockers.get(user, _NOBODY)

    def involve(self, user: str) -> bool:
        return user in self._blocked or user in self._blockers

    def between(self, one: str, other: str) -> bool:
        """Whether either has blocked the other."""
        return other in self.blocked_by(one) or one in self.blocked_by(other)

    def keep_from(self, user: str, others: Iterable[str]) -> bool:
        """Whether there is a block between this user and any of the others."""
        return self.involve(user) and any(self.between(user, other) for other in others)

    def update(self, users: Iterable[str] | None, pairs: Iterable[tuple[str, str]]) -> None:
        """Replace the blocks by and of these users, or all, with pairs of blocker and blocked."""
        if users is None:
            self._blocked, self._blockers = {}, {}
        for user in users or ():
            _forget(user, self._blocked, self._blockers)
            _forget(user, self._blockers, self._blocked)
        for pair in pairs:
            blocker, blocked = map(sys.intern, pair)
            self._blocked.setdefault(blocker, set()).add(blocked)
            self._blockers.setdefault(blocked, set()).add(blocker)


def _forget(user: str, forward: dict[str, set[str]], backward: dict[str, set[str]]) -> None:
    for other in forward.pop(user, ()):
        backward[other].remove(user)
        if not backward[other]:
            del backward[other]
