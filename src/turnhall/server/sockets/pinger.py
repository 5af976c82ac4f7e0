"""Ping every open socket in turn, with one timer for them all."""

import asyncio
from collections.abc import Iterator
from itertools import chain
from typing import Generic, Protocol, TypeVar

PING_SECONDS = 20
# The sockets are spread over this many groups, so that each turn is short.
_GROUPS = 200
# The first ping is soon, since it measures the round trip.
_TURNS_TO_FIRST = 10


class _Pingable(Protocol):
    def ping(self) -> None: ...


Socket = TypeVar("Socket", bound=_Pingable)


class Pinger(Generic[Socket]):
    """A timer for each socket would take a kilobyte."""

    def __init__(self) -> None:
        self._groups: list[set[Socket]] = [set() for _ in range(_GROUPS)]
        self._turn = 0

    def __iter__(self) -> Iterator[Socket]:
        return iter([*chain(*self._groups)])

    def __len__(self) -> int:
        return sum(map(len, self._groups))

    def add(self, socket: Socket) -> set[Socket]:
        """Start to ping a socket. Returns its group, from which it removes itself as it closes."""
        group = self._groups[(self._turn + _TURNS_TO_FIRST) % _GROUPS]
        group.add(socket)
        return group

    async def keep_pinging(self) -> None:
        while True:
            await asyncio.sleep(PING_SECONDS / _GROUPS)
            self._turn += 1
            for socket in list(self._groups[self._turn % _GROUPS]):
                socket.ping()
