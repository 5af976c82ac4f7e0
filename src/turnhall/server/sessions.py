"""Keep open sockets, long polls and tables in step with changes to accounts."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Protocol

from msgspec.structs import replace

from turnhall.accounts.accounts import Caller
from turnhall.protocol.refusal import Refusal
from turnhall.server.router import Router
from turnhall.store.database import Database
from turnhall.store.users import notices
from turnhall.store.users.notices import Notice

NOTICE_SECONDS = 1.0
# In a cluster, how long a notice is left for every node to read.
_KEPT_SECONDS = 60.0
# Stands for the token of a user whom the host application vouches for.
HOST_TOKEN = "host"

log = logging.getLogger(__name__)


class Session(Protocol):
    """A socket or a long poll, whose token was checked when it began."""

    caller: Caller | None

    def revoke(self) -> None:
        """Its token is no longer good."""

    def end(self) -> None:
        """The server is stopping."""


class Sessions:
    def __init__(
        self, database: Database, router: Router, follow_up: Callable[[Notice], Awaitable[None]]
    ) -> None:
        self._database = database
        self._router = router
        self._follow_up = follow_up
        self.open: set[Session] = set()
        self.are_ending = False
        # The notices that the sessions here have had; and when each was taken to the tables.
        self._heard: set[int] = set()
        self._followed: dict[int, float] = {}
        self._read_at = time.monotonic()
        # While this is held, no session is told of a change.
        self.hearing = asyncio.Lock()

    def end_all(self) -> None:
        self.are_ending = True
        for session in list(self.open):
            session.end()

    async def catch_up(self, user: str) -> None:
        """Act on a change that was just made to this account. Acting twice does no harm."""
        # The change itself is made, and `follow_notices` will try again.
        with suppress(Refusal):
            await self._hear()
        await self.take_to_tables(user)

    async def take_to_tables(self, user: str) -> None:
        """As `catch_up`, but sessions are left to hear of it within a second."""
        with suppress(Refusal):
            await self._follow_up((await self._database.read(notices.read, [user]))[user])

    async def follow_notices(self) -> None:
        while True:
            try:
                pending = await self._hear()
                if pending and self._router.is_leader:
                    await self._see_through(pending)
            except Exception as error:
                log.warning("Could not follow changes to accounts: %r", error)
            await asyncio.sleep(NOTICE_SECONDS)

    async def _hear(self) -> dict[int, str]:
        async with self.hearing:
            pending = await self._database.read(notices.pending)
            if users := {user for n, user in pending.items() if n not in self._heard}:
                await self._update_sessions(list(users))
            self._heard = set(pending)
            silence, self._read_at = time.monotonic() - self._read_at, time.monotonic()
        if silence > _KEPT_SECONDS / 2 and not self._router.is_alone:
            # Notices may have come and gone. Clients return, and their tokens are checked again.
            for session in [session for session in self.open if session.caller]:
                session.end()
        return pending

    async def _update_sessions(self, users: list[str]) -> None:
        # Taken first: a session that opens during the read may have a token too new to be in it.
        callers = [(session, session.caller) for session in self.open]
        latest = await self._database.read(notices.read, users)
        for session, caller in callers:
            if caller and caller is session.caller and (notice := latest.get(caller.user.id)):
                is_vouched = caller.token.id == HOST_TOKEN and not (notice.banned or notice.deleted)
                if is_vouched or caller.token.id in notice.token_ids:
                    session.caller = replace(caller, user=notice.user)
                else:
                    session.revoke()

    async def _see_through(self, pending: dict[int, str]) -> None:
        """A notice is cleared only once its effects are stored."""
        now = time.monotonic()
        users = {user for n, user in pending.items() if n not in self._followed}
        for notice in (await self._database.read(notices.read, list(users))).values():
            await self._follow_up(notice)
        self._followed = {n: self._followed.get(n, now) for n in pending}
        kept = 0 if self._router.is_alone else _KEPT_SECONDS
        if old := [n for n, at in self._followed.items() if now - at >= kept]:
            async with self.hearing:
                # SQLite gives a cleared notice's number to the next.
                self._heard.difference_update(old)
                self._followed = {n: at for n, at in self._followed.items() if now - at < kept}
                await self._database.write_transient(notices.clear, old)
