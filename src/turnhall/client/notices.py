"""Follow the inbox through reconnects, and pick out the notices that are new."""

from turnhall.client.changes import Changes
from turnhall.client.connection import Connection
from turnhall.client.messages import Message, read
from turnhall.client.refusal import Refusal
from turnhall.protocol.notices import Inbox, Notice


class NoticeFeed:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._changes = Changes()
        self._inbox: Inbox | None = None
        self._given: set[int] = set()

    async def fresh(self) -> list[Notice]:
        """Wait for the inbox to change. Returns the unread notices not yet given, oldest first."""
        await self._changes.until(lambda: self._inbox)
        page, self._inbox = self._inbox, None
        assert page is not None
        unread = [notice for notice in page.items if not notice.read]
        # A socket is sent only the newest.
        while page.next and len(unread) < page.unread:
            request = {"type": "inbox", "cursor": page.next, "limit": 100}
            page = read(Inbox, await self._connection.ask(request, resend=True))
            unread += [notice for notice in page.items if not notice.read]
        given, self._given = self._given, {notice.id for notice in unread}
        return [notice for notice in reversed(unread) if notice.id not in given]

    async def _resume(self) -> None:
        await self._connection.ask({"type": "watch_inbox"}, resend=True)

    def _receive(self, message: Message) -> None:
        if message["type"] == "inbox":
            self._inbox = read(Inbox, message)
            self._changes.announce()

    def _end(self, reason: Refusal) -> None:
        self._changes.end(reason)
