"""Keep open sockets, long polls and tables in step with changes to accounts."""

import asyncio
import logging
import math
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from itertools import takewhile
from typing import Protocol

from msgspec.structs import replace

from turnhall.accounts.accounts import Caller
from turnhall.protocol.refusal import Refusal
from turnhall.server.router import Router
from turnhall.store.database import Database
from turnhall.store.users import changes, restricted, ties
from turnhall.store.users.changes import AccountChange

CHANGES_SECONDS = 1.0
# In a cluster, how long a change is left for every node to read.
_KEPT_SECONDS = 60.0
# Longer than any request waits between the check of its token and its start.
_REMEMBERED_SECONDS = 600.0
# Stands for the token of a user whom the host application vouches for.
HOST_TOKEN = "host"

log = logging.getLogger(__name__)


class OpenConnection(Protocol):
    """A socket or a long poll, whose token was checked when it began."""

    caller: Caller | None

    def revoke(self) -> None:
        """End it, because its token is no longer good."""

    def end(self) -> None:
        """End it, so that the client comes back: the server is stopping, say."""


class OpenConnections:
    def __init__(
        self,
        database: Database,
        router: Router,
        follow_up: Callable[[AccountChange], Awaitable[None]],
    ) -> None:
        self._database = database
        self._router = router
        self._follow_up = follow_up
        self.open: set[OpenConnection] = set()
        self.are_ending = False
        # The changes applied to the connections here, and when each was applied to the tables.
        self._seen: set[int] = set()
        self._followed: dict[int, float] = {}
        self._read_at = time.monotonic()
        # When each account last changed, oldest first, and those whose tokens need another look.
        self._changed_at: dict[str, float] = {}
        self._doubted: set[str] = set()
        self._restrictions_lock = asyncio.Lock()
        self._lacks_restrictions = False
        # While this is held, no connection is told of a change.
        self.changes_lock = asyncio.Lock()

    def add(self, connection: OpenConnection) -> None:
        """Keep a connection in step from now on. Call it again when its caller changes."""
        self.open.add(connection)
        # Its token may have been checked just before a change that has been applied since.
        if connection.caller and connection.caller.user.id in self._changed_at:
            self._doubted.add(connection.caller.user.id)

    def has_changed(self, user: str, since: float) -> bool:
        """Whether a change to this account has been noticed since then, by the monotonic clock."""
        return self._changed_at.get(user, -math.inf) >= since

    def end_all(self) -> None:
        self.are_ending = True
        self._router.hall.attendance.announces_leaving = False
        for connection in list(self.open):
            connection.end()

    async def catch_up(self, user: str) -> None:
        """Apply a change just made to this account, to connections and tables. Safe to repeat."""
        # The change itself is made, and `follow_changes` will try again.
        with suppress(Refusal):
            await self.read_changes()
        await self.update_tables(user)

    async def read_restrictions(self, users: list[str] | None = None) -> None:
        """Give the hall these users' blocks and silences, or all. One read runs at a time."""
        async with self._restrictions_lock:
            pairs = await self._database.read(ties.blocks_of, users)
            self._router.hall.update_blocks(users, pairs)
            silences = await self._database.read(lambda db: restricted.under(db, "silence", users))
            self._router.hall.tables.restrictions.update(users, silences)

    async def update_tables(self, user: str) -> None:
        """Apply a change to this account's tables. Its connections learn of it within a second."""
        with suppress(Refusal):
            await self._follow_up((await self._database.read(changes.read, [user]))[user])

    async def follow_changes(self) -> None:
        while True:
            try:
                pending = await self.read_changes()
                if pending and self._router.is_leader:
                    await self._apply_and_clear(pending)
            except Exception as error:
                log.warning("Could not follow changes to accounts: %r", error)
            await asyncio.sleep(CHANGES_SECONDS)

    async def read_changes(self) -> dict[int, str]:
        """Apply the stored changes to this node's connections, and return them all."""
        async with self.changes_lock:
            pending = await self._database.read(changes.pending)
            changed = {user for n, user in pending.items() if n not in self._seen}
            self._remember(changed)
            doubted, self._doubted = self._doubted, set()
            try:
                if changed or doubted:
                    await self._update_callers(list(changed | doubted))
                if changed or self._lacks_restrictions:
                    users = None if self._lacks_restrictions else list(changed)
                    await self.read_restrictions(users)
                    self._lacks_restrictions = False
            except BaseException:
                self._doubted |= doubted
                raise
            self._seen = set(pending)
            gap, self._read_at = time.monotonic() - self._read_at, time.monotonic()
        if gap > _KEPT_SECONDS / 2 and not self._router.is_alone:
            # Changes may have come and gone. Clients return, and their tokens are checked again.
            self._lacks_restrictions = True
            for connection in [connection for connection in self.open if connection.caller]:
                connection.end()
        return pending

    def _remember(self, changed: set[str]) -> None:
        now, times = time.monotonic(), self._changed_at
        old = takewhile(lambda user: times[user] < now - _REMEMBERED_SECONDS, times)
        for user in changed.union(old):
            times.pop(user, None)
        times |= dict.fromkeys(changed, now)

    async def _update_callers(self, users: list[str]) -> None:
        # Taken first: a connection that opens during the read may have a token too new to be in it.
        callers = [(connection, connection.caller) for connection in self.open]
        latest = await self._database.read(changes.read, users)
        for connection, caller in callers:
            if caller and caller is connection.caller and (change := latest.get(caller.user.id)):
                is_vouched = caller.token.id == HOST_TOKEN and not change.deleted
                if (is_vouched or caller.token.id in change.token_ids) and not change.banned:
                    connection.caller = replace(caller, user=change.user)
                else:
                    connection.revoke()

    async def _apply_and_clear(self, pending: dict[int, str]) -> None:
        """Apply changes to the tables, and clear each once its effects are stored."""
        now = time.monotonic()
        users = {user for n, user in pending.items() if n not in self._followed}
        for change in (await self._database.read(changes.read, list(users))).values():
            await self._follow_up(change)
        self._followed = {n: self._followed.get(n, now) for n in pending}
        kept = 0 if self._router.is_alone else _KEPT_SECONDS
        if old := [n for n, at in self._followed.items() if now - at >= kept]:
            async with self.changes_lock:
                # SQLite gives a cleared row's number to the next.
                self._seen.difference_update(old)
                self._followed = {n: at for n, at in self._followed.items() if now - at < kept}
                await self._database.write_transient(changes.clear, old)
