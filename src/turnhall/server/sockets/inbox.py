"""Gather the messages that arrive in one turn of the event loop, and carry them out together.

Moves that are played one after another are cheaper than moves with a system call between each.
"""

import asyncio
import logging

from turnhall.server.sockets.connection import Connection

# These bound what it holds, which no other limit counts.
MOST_MESSAGES = 256
SMALL_BYTES = 1024

log = logging.getLogger(__name__)


class Inbox:
    def __init__(self) -> None:
        self._waiting: list[tuple[Connection, bytes]] = []

    def add(self, connection: Connection, message: bytes) -> None:
        waiting = self._waiting
        if not waiting:
            asyncio.get_running_loop().call_soon(self.flush)
        waiting.append((connection, message))
        if len(message) > SMALL_BYTES or len(waiting) >= MOST_MESSAGES:
            self.flush()

    def flush(self) -> None:
        """Carry out all that waits. A driver calls this before it reports anything else."""
        arrived, self._waiting = self._waiting, []
        for connection, message in arrived:
            try:
                connection.receive(message)
            except Exception:
                log.exception("A socket failed")
                connection.end()
