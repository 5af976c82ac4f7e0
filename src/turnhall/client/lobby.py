"""Follow the lobby and keep a seek going, through reconnects."""

from collections.abc import Callable

from turnhall.client.changes import Changes
from turnhall.client.connection import Connection
from turnhall.client.messages import Listing, Me, Message, Seeking, read
from turnhall.client.refusal import Refusal
from turnhall.protocol.messages import Page


class Lobby:
    def __init__(self, connection: Connection) -> None:
        self.tables: list[Listing] = []
        self.changes = Changes()
        self._connection = connection

    async def _resume(self) -> None:
        await self._connection.ask({"type": "watch_lobby"}, resend=True)

    def _receive(self, message: Message) -> None:
        if message["type"] == "lobby":
            self.tables = read(Page[Listing], message).items
            self.changes.announce()

    def _end(self, reason: Refusal) -> None:
        self.changes.end(reason)


class Seek:
    def __init__(
        self, connection: Connection, terms: Message, on_news: Callable[[Seeking], object] | None
    ) -> None:
        self._connection = connection
        self._request = terms | {"type": "seek"}
        self._on_news = on_news
        self._changes = Changes()
        self._found_before: str | None = None
        self._found: str | None = None

    async def find(self) -> str:
        """Seek, and return the id of the table that is found. Cancelling withdraws the seek."""
        self._found_before = await self._last_found()
        self._connection.followers.add(self)
        try:
            await self._send()
            await self._changes.until(lambda: self._found)
        finally:
            self._connection.followers.discard(self)
            if not (self._found or self._changes.ending):
                self._connection.tell({"type": "unseek"})
        assert self._found
        return self._found

    async def _resume(self) -> None:
        # A match may have been found while offline, and seeking again would strand it.
        found = await self._last_found()
        if found not in (None, self._found_before):
            self._receive({"type": "found", "table": found})
        elif self in self._connection.followers:
            await self._send()

    def _receive(self, message: Message) -> None:
        match message:
            case {"type": "seeking"} if self._on_news:
                self._on_news(read(Seeking, message))
            case {"type": "found", "table": str(table)}:
                self._found = table
                self._changes.announce()
            case {"type": "seek_ended"}:
                raise Refusal("seek_ended", "The search was ended from somewhere else.")

    def _end(self, reason: Refusal) -> None:
        self._changes.end(reason)

    async def _last_found(self) -> str | None:
        return read(Me, await self._connection.ask({"type": "me"}, resend=True)).found

    async def _send(self) -> None:
        try:
            await self._connection.ask(self._request, resend=False)
        except Refusal as refusal:
            # The next link resumes a seek that was lost with this one.
            if refusal.code != "offline":
                raise
