"""Keep the lobby fresh, and push it to the sockets that watch it."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from functools import cache

from turnhall.hall.hall import Hall
from turnhall.hall.matchmaking.demand import MOST_LISTED, Wanted
from turnhall.hall.matchmaking.ticket import Send
from turnhall.hall.signal import Signal
from turnhall.hall.table.blocks import Blocks
from turnhall.protocol.messages import Listing, LobbyPage, encode, tag_of
from turnhall.protocol.refusal import Refusal

# A busy lobby changes far more often than anyone can read it.
_GATHER_SECONDS = 0.2
# The tables do not wait for a leader that has gone silent.
_LEADER_SECONDS = 1.0


def lobby_page(
    items: list[Listing], more: str | None, wanted: list[Wanted], viewer: str | None, blocks: Blocks
) -> LobbyPage:
    """Leave out the viewer's own seek, and the tables and seeks that a block keeps them from."""
    if viewer is not None:
        items = [table for table in items if not _is_barred(table, viewer, blocks)]
        wanted = [
            each
            for each in wanted
            if not (each.only and (each.only == viewer or blocks.between(viewer, each.only)))
        ]
    seeks = [each.sought for each in wanted]
    return LobbyPage(items=items, seeks=seeks, next=more, tag=tag_of([items, seeks]))


def _is_barred(table: Listing, viewer: str, blocks: Blocks) -> bool:
    return blocks.keep_from(viewer, _people_at(table)) and viewer not in _people_at(table)


def _people_at(table: Listing) -> Iterator[str]:
    return (player.user.id for player in table.players if player and player.user)


class LobbyFeed:
    def __init__(
        self,
        hall: Hall,
        first_page: Callable[[], Awaitable[LobbyPage]],
        ask_leader: Callable[[], Awaitable[list[Wanted]]],
    ) -> None:
        self._blocks = hall.tables.blocks
        self._first_page = first_page
        self._ask_leader = ask_leader
        self._asking: asyncio.Task[list[Wanted]] | None = None
        # Each watcher's user, and the tag that it was last sent.
        self._watchers: dict[Send, tuple[str | None, str]] = {}
        self._is_stale = asyncio.Event()
        # For long polls.
        self.changed = Signal()
        hall.tables.lobby_changed.add(self._expire)

    async def wanted(self, game: str | None = None) -> list[Wanted]:
        """What is being sought. All who ask between two changes share one trip to the leader."""
        self._asking = self._asking or asyncio.create_task(self._ask())
        listed = await asyncio.shield(self._asking)
        return [each for each in listed if game in (None, each.sought.game)][:MOST_LISTED]

    async def watch(self, send: Send, user: str | None) -> None:
        tables = await self._first_page()
        page = lobby_page(tables.items, tables.next, await self.wanted(), user, self._blocks)
        self._watchers[send] = user, page.tag
        send(encode(page))
        # It may have changed during the read.
        self._is_stale.set()

    def change_user(self, send: Send, user: str) -> None:
        if send in self._watchers:
            self._watchers[send] = user, self._watchers[send][1]
            self._is_stale.set()

    def unwatch(self, send: Send) -> None:
        self._watchers.pop(send, None)

    async def feed(self) -> None:
        while True:
            await self._is_stale.wait()
            await asyncio.sleep(_GATHER_SECONDS)
            self._is_stale.clear()
            self.changed.fire()
            if self._watchers:
                with suppress(Refusal):
                    self._show(await self._first_page(), await self.wanted())

    def _expire(self) -> None:
        self._asking = None
        self._is_stale.set()

    async def _ask(self) -> list[Wanted]:
        with suppress(Refusal, TimeoutError):
            async with asyncio.timeout(_LEADER_SECONDS):
                return await self._ask_leader()
        return []

    def _show(self, tables: LobbyPage, wanted: list[Wanted]) -> None:
        """One encoding serves all but the few who are not shown something that is listed."""
        seekers = {each.only for each in wanted if each.only}
        listed = seekers.union(*map(_people_at, tables.items))
        own_page = seekers.union(*map(self._blocks.apart_from, listed))

        @cache
        def version(viewer: str | None) -> tuple[str, bytes]:
            page = lobby_page(tables.items, tables.next, wanted, viewer, self._blocks)
            return page.tag, encode(page)

        for send, (user, seen) in list(self._watchers.items()):
            tag, message = version(user if user in own_page else None)
            if tag != seen and send in self._watchers:
                self._watchers[send] = user, tag
                send(message)
