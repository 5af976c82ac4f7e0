"""Takes a request to its table, waking the table first if it is asleep.

On a lone server every table is here. A cluster's router also knows the way to other nodes.
"""

import asyncio
from collections.abc import Awaitable, Callable, Collection
from typing import Any, Generic, Protocol, TypeVar

from turnhall.accounts.accounts import Caller
from turnhall.hall.catalogue import Offered
from turnhall.hall.hall import Hall
from turnhall.hall.live import LiveTable, Reply, Viewer
from turnhall.hall.storage.interface import Elsewhere
from turnhall.protocol.commands import Command, Request
from turnhall.protocol.refusal import Moved, Refusal
from turnhall.protocol.user import User

T = TypeVar("T")

# How long a request follows a table from node to node before it is `unavailable`.
FOLLOW_SECONDS = 10.0
RETRY_SECONDS = 0.1


class Answer(Generic[T]):
    """Turns the hall's callback into something to await."""

    def __init__(self) -> None:
        self._future: asyncio.Future[T | Refusal] = asyncio.get_running_loop().create_future()

    def set(self, result: T | Refusal) -> None:
        if not self._future.done():
            self._future.set_result(result)

    async def get(self) -> T:
        result = await self._future
        if isinstance(result, Refusal):
            raise result
        return result


class RoutedCall(Protocol):
    """What a router needs of a `Call`, to run its request here or to forward it."""

    caller: Caller | None
    address: str
    send: Callable[[bytes], None] | None
    hung_up: Callable[[], Awaitable[object]] | None

    @property
    def user(self) -> User: ...
    async def run(self, request: Request) -> Any: ...
    def run_here(self, request: Request) -> Awaitable[Any]: ...
    async def linger(self) -> None: ...


class Router:
    """A `table` here is an id that `at_hand` or `fetch` has just given."""

    # Whether this node pairs seekers, hands out chosen codes and follows up changes to accounts.
    is_leader = True
    is_alone = True

    def __init__(self, hall: Hall) -> None:
        self.hall = hall

    def check_lease(self) -> None:
        """A lone server's tables stay its own."""

    def at_hand(self, name: str) -> str | None:
        """The id of a table with this id or code, if it can be reached at once."""
        live = self.hall.tables.get(name)
        return live.id if live and live.is_stored else None

    def watched_as(self, name: str, tables: Collection[str]) -> str | None:
        """Which of these tables has this id or code."""
        table = self.at_hand(name)
        return table if table in tables else None

    def game_at(self, name: str) -> Offered | None:
        live = self.hall.tables.get(name)
        return live.committed.game if live else None

    async def fetch(self, name: str) -> str:
        while (table := self.at_hand(name)) is None:
            found = Answer[LiveTable | Elsewhere]()
            self.hall.loader.fetch(name, found.set)
            if isinstance(place := await found.get(), Elsewhere):
                return self.follow(place)
        return table

    def follow(self, place: Elsewhere) -> str:
        raise Moved

    def command(self, table: str, user: User, command: Command, reply: Reply, lag: float) -> None:
        self.hall.command(self.hall.tables.find(table), user, command, reply, lag)

    def watch(
        self,
        table: str,
        viewer: Viewer,
        user: str | None,
        after: int | None,
        patches: bool,
        lines: bool,
        reply: Reply,
    ) -> None:
        self.hall.attendance.watch(
            self.hall.tables.find(table), viewer, user, after, patches, lines
        )
        reply(None)

    def unwatch(self, table: str, viewer: Viewer) -> None:
        if live := self.hall.tables.peek(table):
            self.hall.attendance.unwatch(live, viewer)

    def socket_closed(self, user: str, send: Callable[[bytes], None]) -> None:
        self.hall.seeks.socket_closed(user, send)

    def run_at_table(self, table: str, call: RoutedCall, request: Request) -> Awaitable[Any]:
        return call.run_here(request)

    def run_at_leader(self, call: RoutedCall, request: Request) -> Awaitable[Any]:
        return call.run_here(request)

    async def run_everywhere(self, call: RoutedCall, request: Request) -> list[Any]:
        """Run a request on every node, and return the replies of those that answer."""
        return [await call.run_here(request)]

    def tell_others(self, request: Request) -> None:
        """Have every other node run a request. Nobody waits for it, and it may be lost."""
