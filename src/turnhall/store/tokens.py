"""Tokens' rows, and when each was last used."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from msgspec.structs import replace
from sqlalchemy import Connection, Row, delete, insert, select

from turnhall.accounts.accounts import LOGINS_PER_USER, Token
from turnhall.protocol.refusal import Refusal
from turnhall.store import bulk
from turnhall.store.database import Database
from turnhall.store.rows import chunks
from turnhall.store.schema import tokens
from turnhall.store.users import changes

# How far behind a token's `used` may be.
USED_WITHIN_SECONDS = 300
_SAVE_SECONDS = 60
_LAST_SAVE_SECONDS = 1
_ADD = insert(tokens)


def token_of(row: Row[*tuple[Any, ...]]) -> Token:
    used = row.used or row.created
    return Token(
        row.id, row.hash, row.user_id, row.label, row.program, row.created, used, row.agent or ""
    )


def tokens_of(db: Connection, user: str) -> list[Token]:
    query = select(tokens).where(tokens.c.user_id == user).order_by(tokens.c.created)
    return [token_of(row) for row in db.execute(query)]


def add_token(db: Connection, token: Token) -> None:
    row = {
        "hash": token.hash,
        "id": token.id,
        "user_id": token.user,
        "label": token.label,
        "program": token.program,
        "created": token.created,
        "agent": token.agent,
    }
    db.execute(_ADD, row)


def make_room_for_login(db: Connection, user: str, lately: Mapping[bytes, float]) -> None:
    """End the least recently used logins past the limit. `lately` has the uses not yet stored."""
    logins = [token for token in tokens_of(db, user) if not token.program]
    logins.sort(key=lambda token: lately.get(token.hash, token.used), reverse=True)
    if ended := [token.hash for token in logins[LOGINS_PER_USER - 1 :]]:
        for some in chunks(ended):
            db.execute(delete(tokens).where(tokens.c.hash.in_(some)))
        changes.record(db, user)


class Uses:
    """Gathers uses of tokens in memory, and stores them together now and then."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.lately: dict[bytes, float] = {}
        self._unsaved: dict[bytes, Token] = {}

    def note(self, token: Token, now: float, agent: str) -> None:
        self.lately[token.hash] = now
        if now - token.used > USED_WITHIN_SECONDS or (agent and not token.agent):
            agent = self.applied_to(token).agent or agent
            self._unsaved[token.hash] = replace(token, used=now, agent=agent)

    def applied_to(self, token: Token) -> Token:
        return self._unsaved.get(token.hash, token)

    async def keep_saving(self) -> None:
        while True:
            await asyncio.sleep(_SAVE_SECONDS)
            await self.save()

    async def save_at_close(self) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self.save(), _LAST_SAVE_SECONDS)

    async def save(self) -> None:
        """Store the gathered uses. On failure they are dropped, as the next use is noted again."""
        # In one order, so that two nodes seldom wait for each other's rows.
        rows = sorted((token.hash, token.used, token.agent) for token in self._unsaved.values())
        self._unsaved, self.lately = {}, {}
        if rows:
            sql = """UPDATE tokens SET used = new.column2, agent = new.column3
                FROM (VALUES {rows}) AS new WHERE hash = new.column1"""
            with suppress(Refusal):
                await self._database.write_at_once(bulk.execute, sql, rows)
