"""What the sockets are about to be sent. Each socket's messages keep their order.

They go out together on the loop's next turn, which is cheaper than a system call between one
encoding and the next. A crowd, which is those who are sent the very same bytes, is served over many
turns, so that moves get in between.
"""

import asyncio
from itertools import islice

from turnhall.server.wire import Wire

# How many of a crowd are served on the first turn, and how many more on each.
AT_ONCE = 32
SLICE = 8
MOST_OWED = 16


class Outbox:
    def __init__(self) -> None:
        self._next: list[tuple[Wire, bytes]] = []
        self._owed: dict[Wire, list[bytes]] = {}
        self._message = b""
        self._repeats = 0
        self._is_due = False

    def send(self, wire: Wire, message: bytes) -> None:
        if not self._is_due:
            self._come_back()
        self._repeats = self._repeats + 1 if message is self._message else 0
        self._message = message
        if self._repeats < AT_ONCE:
            if wire in self._owed:
                self._hurry(wire)
            self._next.append((wire, message))
        else:
            owed = self._owed.setdefault(wire, [])
            owed.append(message)
            if len(owed) > MOST_OWED:
                self._hurry(wire)

    def settle(self, wire: Wire) -> None:
        """Leave nothing waiting for this socket."""
        self._hurry(wire)
        self._flush()

    def _hurry(self, wire: Wire) -> None:
        self._next += [(wire, message) for message in self._owed.pop(wire, ())]

    def _flush(self) -> None:
        going, self._next = self._next, []
        for wire, message in going:
            wire.send(message)

    def _come_back(self) -> None:
        self._is_due = True
        asyncio.get_running_loop().call_soon(self._serve)

    def _serve(self) -> None:
        self._is_due = False
        if self._owed:
            self._come_back()
            for wire in list(islice(self._owed, SLICE)):
                self._hurry(wire)
        self._flush()
