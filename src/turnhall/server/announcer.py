"""Keep the site's announcement in memory, and send each change to the sockets that follow it."""

import asyncio

from turnhall.hall.matchmaking.ticket import Send
from turnhall.protocol.messages import encode
from turnhall.protocol.moderation import Announced, Announcement
from turnhall.store.database import Database
from turnhall.store.moderation import announcements


class Announcer:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.current: Announcement | None = None
        self._watchers: set[Send] = set()
        self._reading = asyncio.Lock()

    def watch(self, send: Send) -> None:
        self._watchers.add(send)
        send(encode(Announced(self.current)))

    def unwatch(self, send: Send) -> None:
        self._watchers.discard(send)

    async def read(self) -> None:
        """Catch up with the store."""
        async with self._reading:
            stored = await self._database.read(announcements.current)
            if stored != self.current:
                self.current, message = stored, encode(Announced(stored))
                for send in list(self._watchers):
                    send(message)
