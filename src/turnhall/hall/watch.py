"""One viewer's watch of a table, and the messages that bring its `table` up to date."""

import math
from collections.abc import Hashable

from msgspec.structs import replace

from turnhall.hall.table.blocks import Blocks
from turnhall.hall.table.chat import heard_by
from turnhall.hall.table.chat_log import Heard
from turnhall.hall.table.listing import TableMessages, differ_only_in_chat
from turnhall.hall.table.room import Seats
from turnhall.hall.table.table import Table
from turnhall.protocol.limits import CHAT_LINES
from turnhall.protocol.messages import ChatMessage, Listing, TableMessage, encode
from turnhall.protocol.vocabulary import ChatLine

_NO_LINES: list[ChatLine] = []


class Watch:
    """Who a viewer is at one table, and what they were last sent."""

    __slots__ = (
        "adds_lines",
        "chat",
        "chat_rests_until",
        "heard",
        "owes_chat",
        "seats",
        "size",
        "table",
        "tag",
        "takes_patches",
        "user",
        "version",
    )

    def __init__(
        self, user: str | None, seats: Seats, version: int, takes_patches: bool, adds_lines: bool
    ) -> None:
        self.user = user
        self.seats = seats
        self.version = version
        self.tag = ""
        self.takes_patches = takes_patches
        # What the next patch starts from.
        self.table: TableMessage | None = None
        # The client adds each `chat` message to its `table`, so a line needs no new one.
        self.adds_lines = adds_lines
        # What it had heard, or None if no line would be news; and what it was shown of that.
        self.heard: Heard | None = None
        self.chat = _NO_LINES
        # For a big table: the bytes of its last update, and whether a line waits for its rest.
        self.size = 0
        self.chat_rests_until = -math.inf
        self.owes_chat = False


class Updates:
    """What each watch needs, to know a table as it is now. What they share is encoded once."""

    def __init__(self, table: Table, public: Listing, blocks: Blocks, *, is_big: bool) -> None:
        self.messages = TableMessages(table, public, blocks)
        self._blocks = blocks
        self._table = table
        self._is_big = is_big
        self._made: dict[str | None, tuple[TableMessage, Heard]] = {}
        self._encoded: dict[Hashable, list[bytes]] = {}

    def take(self, watch: Watch) -> list[bytes]:
        """A `chat` for each new line, and then `table` if need be. They count as sent."""
        # Spectators who have muted and blocked nobody share one message.
        is_own = watch.seats or watch.user in self._table.room.mutes
        user = watch.user if is_own or self._blocks.blocked_by(watch.user) else None
        if user not in self._made:
            self._made[user] = self.messages.message_for(user), heard_by(self._table, user)
        message, heard = self._made[user]
        seen = (watch.heard or heard).last_number
        watch.heard, watch.owes_chat = heard, False
        if message.tag == watch.tag:
            return []
        key = message.tag, watch.tag, seen, watch.table is None, watch.adds_lines
        if key not in self._encoded:
            self._encoded[key] = self._encode(watch, message, seen)
        watch.tag, watch.chat = message.tag, message.chat
        watch.table = message if watch.takes_patches and self._is_big else None
        watch.size = sum(map(len, self._encoded[key]))
        return self._encoded[key]

    def _encode(self, watch: Watch, message: TableMessage, seen: int) -> list[bytes]:
        said = [line for line in message.chat if line.number > seen]
        news = [ChatMessage.of(message.table, line) for line in said]
        # A patch cannot change the number of seats.
        old = watch.table if watch.table and watch.table.seats == message.seats else None
        if watch.adds_lines and said:
            known = (watch.chat + said)[-CHAT_LINES:]
            if known == message.chat and differ_only_in_chat(watch.tag, message.tag):
                news[-1].tag = message.tag
                return [*map(encode, news)]
            old = old and replace(old, chat=known)
        messages = self.messages
        table = messages.patched(old, message) if old else messages.whole(message)
        return [*map(encode, news), table]
