"""Wake those who wait for news of a tournament. A crowd is woken a few at a time."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import TypeAlias

from turnhall.hall.signal import Signal
from turnhall.hall.timekeeper import Loop

Wake: TypeAlias = Callable[[], object]

# Each of them is then sent a reply, and other tables' moves wait behind those.
_AT_ONCE = 5
_PAUSE_SECONDS = 0.025


class Followers:
    def __init__(self, loop: Loop) -> None:
        self._loop = loop
        # By tournament, and then by the user whose own entry they follow, or None for all of it.
        self._waiting: dict[str, dict[str | None, set[Wake]]] = {}
        self._owed: dict[Wake, None] = {}
        self._is_resting = False

    @contextmanager
    def following(self, tournament: str, user: str | None = None) -> Iterator[Signal]:
        """A signal of changes to a tournament, or only to one user's part in it."""
        signal, theirs = Signal(), self._waiting.setdefault(tournament, {})
        theirs.setdefault(user, set()).add(signal.fire)
        try:
            yield signal
        finally:
            self._owed.pop(signal.fire, None)
            theirs[user].remove(signal.fire)
            if not theirs[user]:
                del theirs[user]
            if not theirs:
                del self._waiting[tournament]

    def tell_users(self, tournament: str, users: Iterable[str]) -> None:
        """Wake these users at once, since a match may be waiting for them."""
        theirs = self._waiting.get(tournament, {})
        for wake in [wake for user in users for wake in theirs.get(user, ())]:
            wake()

    def tell_audience(self, tournament: str) -> None:
        self._owe(self._waiting.get(tournament, {}).get(None, ()))

    def tell_everyone(self, tournament: str | None = None) -> None:
        """Wake all who follow any part of this tournament, or of any."""
        for each in [tournament] if tournament else self._waiting:
            self._owe(wake for some in self._waiting.get(each, {}).values() for wake in some)

    def _owe(self, wakes: Iterable[Wake]) -> None:
        self._owed |= dict.fromkeys(wakes)
        if not self._is_resting:
            self._wake_some()

    def _wake_some(self) -> None:
        self._is_resting = bool(self._owed)
        for wake in list(islice(self._owed, _AT_ONCE)):
            del self._owed[wake]
            wake()
        if self._is_resting:
            self._loop.call_later(_PAUSE_SECONDS, self._wake_some)
