"""The client for asyncio."""

import asyncio
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from typing import Any, Literal, Self, TypedDict, Unpack

from turnhall import Seat
from turnhall.bots import Level
from turnhall.client.lobby import Lobby, Seek
from turnhall.client.messages import Clock, Listing, Room, Seeking, read
from turnhall.client.notices import NoticeFeed
from turnhall.client.table import AsyncTable
from turnhall.client.tournaments import POLL_SECONDS, TournamentRequests
from turnhall.protocol.notices import Notice
from turnhall.protocol.tournaments import NextMatch


class Terms(TypedDict, total=False):
    options: Mapping[str, Any]
    seats: int
    rated: bool
    clock: Clock | None
    without: Sequence[str]


class Settings(Terms, total=False):
    public: bool
    code: str
    countdown: float
    bots: Sequence[Level]
    seat: Seat | Literal["random"]
    one_screen: bool
    invite: Sequence[str]


class AsyncClient(TournamentRequests):
    """A Turnhall server, as one user sees it. It reconnects by itself until it is closed."""

    async def __aenter__(self) -> Self:
        await self.connect()
        return self

    async def __aexit__(self, *error: object) -> None:
        await self.close()

    async def connect(self) -> None:
        """Connect, or raise a `Refusal` that says why not. The first request also connects."""
        await self._connection.open()

    async def close(self) -> None:
        """Disconnect. Seats are kept."""
        await self._connection.close()

    async def create(
        self, game: str, *, ready: bool = True, **settings: Unpack[Settings]
    ) -> AsyncTable:
        """Open a table, and sit at it."""
        return await self._follow(await self.ask("create", game=game, ready=ready, **settings))

    async def join(
        self,
        table: str,
        *,
        seat: Seat | None = None,
        ready: bool = True,
        without: Sequence[str] = (),
    ) -> AsyncTable:
        """Sit at the table with this id or code: in this seat, or else in any that is free."""
        request = {"table": table.strip(), "seat": seat, "ready": ready, "without": without}
        await self._connection.ask({"type": "join", **request}, resend=True)
        joined = await self.watch(table)
        # Joining changes nothing for someone who already has a seat.
        if ready and joined.state.match is None and not joined.room.is_ready:
            await joined.ready()
        return joined

    async def quick_join(
        self,
        game: str,
        *,
        seats: int | None = None,
        ready: bool = True,
        without: Sequence[str] = (),
    ) -> AsyncTable:
        """Sit at the casual public table that has waited longest, or open one."""
        room = await self.ask("quick_join", game=game, seats=seats, ready=ready, without=without)
        return await self._follow(room)

    async def seek(
        self,
        game: str,
        *,
        any_options: bool = False,
        seconds: float | None = None,
        on_news: Callable[[Seeking], object] | None = None,
        **terms: Unpack[Terms],
    ) -> AsyncTable:
        """Wait for opponents of about your rating, or raise `TimeoutError` after `seconds`.

        An option that is left out means its default, or with `any_options` any value.
        """
        if any(isinstance(other, Seek) for other in self._connection.followers):
            raise RuntimeError("A user has one seek at a time. Wait for the first, or cancel it.")
        request = {"game": game, **terms} | ({"any_options": True} if any_options else {})
        async with asyncio.timeout(seconds):
            found = await Seek(self._connection, request, on_news).find()
        return await self.watch(found)

    async def watch(self, table: str) -> AsyncTable:
        """Follow the table with this id or code: as a player if you have a seat there."""
        return await self._follow(await self.ask("table", table=table.strip()))

    async def play_tournament(self, tournament: str) -> AsyncIterator[AsyncTable]:
        """Enter a tournament, and yield the table of each of your matches until it is over.

        It ends sooner if you leave or are removed. If you miss a match, it enters you again.
        """
        entered, played = await self.join_tournament(tournament), None
        while True:
            due = read(NextMatch, await self.ask("next_match", tournament=entered.id))
            if due.table and due.table != played:
                table, played = await self.watch(due.table), due.table
                yield table
                await table.unwatch()
            elif due.status == "over" or due.entry not in ("in", "absent"):
                return
            elif due.entry == "absent":
                await self.join_tournament(entered.id)
            else:
                await asyncio.sleep(POLL_SECONDS)

    async def lobby(self) -> AsyncIterator[list[Listing]]:
        """The public tables that have a free seat: now, and whenever they change."""
        lobby, followers = Lobby(self._connection), self._connection.followers
        await self.connect()
        followers.add(lobby)
        try:
            await lobby._resume()
            seen = 0
            while True:
                seen = await lobby.changes.after(seen)
                yield lobby.tables
        finally:
            followers.discard(lobby)
            if not any(isinstance(other, Lobby) for other in followers):
                self._connection.tell({"type": "unwatch_lobby"})

    async def notices(self) -> AsyncIterator[Notice]:
        """Your unread notices, oldest first, and then each one that arrives."""
        feed, followers = NoticeFeed(self._connection), self._connection.followers
        await self.connect()
        followers.add(feed)
        try:
            await feed._resume()
            while True:
                for notice in await feed.fresh():
                    yield notice
        finally:
            followers.discard(feed)
            if not any(isinstance(other, NoticeFeed) for other in followers):
                self._connection.tell({"type": "unwatch_inbox"})

    async def _follow(self, message: object) -> AsyncTable:
        room = read(Room, message)
        followed = {t.id: t for t in self._connection.followers if isinstance(t, AsyncTable)}
        table = followed.get(room.id) or AsyncTable(self._connection, room)
        self._connection.followers.add(table)
        try:
            await table._resume()
            await table.wait(lambda: table.state.version >= 0)
        except BaseException:
            if room.id not in followed:
                await table.unwatch()
            raise
        return table
