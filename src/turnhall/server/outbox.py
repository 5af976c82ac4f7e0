"""Gather what the sockets are about to be sent, and write it on the loop's next turn.

Each socket's messages keep their order, and share one system call. A crowd, which is those who are
sent the very same bytes, is served over many turns, so that moves get in between.
"""

import asyncio
from itertools import islice

from turnhall.server.wire import BatchWire

# How many of a crowd are served on the first turn, and how many more on each.
AT_ONCE = 32
SLICE = 8
MOST_OWED = 16


class Outbox:
    def __init__(self) -> None:
        self._next: dict[BatchWire, list[bytes]] = {}
        self._owed: dict[BatchWire, list[bytes]] = {}
        self._message = b""
        self._repeats = 0
        self._is_due = False

    def send(self, wire: BatchWire, message: bytes) -> None:
        if not self._is_due:
            self._come_back()
        self._repeats = self._repeats + 1 if message is self._message else 0
        self._message = message
        if self._repeats >= AT_ONCE:
            owed = self._owed.setdefault(wire, [])
            owed.append(message)
            if len(owed) > MOST_OWED:
                self._hurry(wire)
            return
        if wire in self._owed:
            self._hurry(wire)
        if wire in self._next:
            self._next[wire].append(message)
        else:
            self._next[wire] = [message]

    def flush(self, wire: BatchWire) -> None:
        """Write all that waits for this socket now."""
        self._hurry(wire)
        if messages := self._next.pop(wire, None):
            wire.send_all(messages)

    def _hurry(self, wire: BatchWire) -> None:
        if owed := self._owed.pop(wire, None):
            self._next.setdefault(wire, []).extend(owed)

    def _come_back(self) -> None:
        self._is_due = True
        asyncio.get_running_loop().call_soon(self._serve)

    def _serve(self) -> None:
        self._is_due = False
        if self._owed:
            self._come_back()
            for wire in list(islice(self._owed, SLICE)):
                self._hurry(wire)
        going, self._next = self._next, {}
        for wire, messages in going.items():
            wire.send_all(messages)
