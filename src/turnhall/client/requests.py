"""The requests that have one answer and need no table: accounts, lists and history."""

import math
from collections.abc import Sequence
from typing import Any, Literal

from turnhall.client.address import read_address
from turnhall.client.connection import Connection
from turnhall.client.messages import GameInfo, Listing, Me, Profile, Summary, read
from turnhall.client.refusal import Refusal
from turnhall.protocol.messages import Page
from turnhall.protocol.notices import Inbox
from turnhall.protocol.people import Online, Person, Stats
from turnhall.protocol.replies import Session, Standing
from turnhall.protocol.user import User

# These change nothing, so they can be sent again.
_READS = frozenset(
    (
        *("health", "games", "tables", "table", "state", "events", "me", "export", "tokens"),
        *("inbox", "studies", "study"),
        *("user", "history", "rating_chart", "leaderboard", "record", "replay", "commands"),
        *("online", "find_users", "stats", "follows", "blocks"),
        *("tournaments", "my_tournaments", "tournament", "next_match"),
        *("readiness", "sign_in", "push_key", "announcement"),
        *("past", "claims", "times", "glimpse", "boards", "showreel"),
        *("reports", "acts", "search_users", "user_file"),
    )
)


class Requests:
    def __init__(
        self, address: str, token: str | None = None, *, patience: float = math.inf
    ) -> None:
        """Set up a client.

        It goes on trying for `patience` seconds if the server stops answering.
        """
        token = (token or "").strip()
        if not (token.isascii() and token.isprintable()):
            raise ValueError("That is not a token: it has characters that no token has.")
        self.address = read_address(address)
        self._connection = Connection(self.address, token or None, patience)

    @property
    def token(self) -> str | None:
        """The token in use. Pass it to a later client to be the same user."""
        return self._connection.token

    @property
    def is_online(self) -> bool:
        return self._connection.is_online

    async def ask(self, kind: str, /, **fields: Any) -> Any:
        """Make any request of the protocol, and give its result as plain JSON values."""
        return await self._connection.ask(fields | {"type": kind}, resend=kind in _READS)

    async def guest(self, name: str | None = None) -> User:
        """Become a new guest, even if the token in use has been revoked or pruned."""
        try:
            return await self._sign_in("guest", name=name)
        except Refusal as refusal:
            if refusal.code != "unauthorized":
                raise
        self._connection.use_token(None)
        return await self._sign_in("guest", name=name)

    async def register(self, name: str, password: str, *, bot: bool = False) -> User:
        """Make an account, and log in. A guest keeps their history. `bot` marks a program."""
        return await self._sign_in("register", name=name, password=password, bot=bot)

    async def login(self, name: str, password: str, *, keep_matches: bool = True) -> User:
        """Log in.

        A guest's matches and seats move to the account, unless `keep_matches` is false.
        """
        return await self._sign_in("login", name=name, password=password, keep_matches=keep_matches)

    async def logout(self) -> None:
        """Revoke the token in use."""
        await self.ask("logout")
        self._connection.use_token(None)

    async def me(self) -> Me:
        return read(Me, await self.ask("me"))

    async def inbox(self, cursor: str | None = None) -> Inbox:
        """Your notices, newest first."""
        return read(Inbox, await self.ask("inbox", cursor=cursor))

    async def mark_read(self, ids: Sequence[int] | None = None) -> None:
        """Mark these notices as read, or else all."""
        await self._connection.ask({"type": "read_inbox", "ids": ids}, resend=True)

    async def games(self) -> list[GameInfo]:
        return read(list[GameInfo], await self.ask("games"))

    async def tables(
        self,
        game: str | None = None,
        status: Literal["waiting", "playing"] = "waiting",
        cursor: str | None = None,
    ) -> Page[Listing]:
        """Public tables, newest first."""
        page = await self.ask("tables", game=game, status=status, cursor=cursor)
        return read(Page[Listing], page)

    async def user(self, user: str) -> Profile:
        """A user's profile, by id or by name."""
        return read(Profile, await self.ask("user", user=user))

    async def stats(self, user: str) -> Stats:
        """A user's totals and ranks, and your score against them."""
        return read(Stats, await self.ask("stats", user=user))

    async def online(self) -> Online:
        return read(Online, await self.ask("online"))

    async def find_users(self, name: str) -> list[Person]:
        """The users whose names start so."""
        return read(list[Person], await self.ask("find_users", name=name))

    async def follows(self) -> list[Person]:
        return read(list[Person], await self.ask("follows"))

    async def follow(self, user: str, on: bool = True) -> Person:
        """Follow a user, by id or by name, or with False stop."""
        return read(Person, await self.ask("follow" if on else "unfollow", user=user))

    async def blocks(self) -> list[Person]:
        return read(list[Person], await self.ask("blocks"))

    async def block(self, user: str, on: bool = True) -> Person:
        """Block a user, by id or by name, or with False lift the block."""
        return read(Person, await self.ask("block" if on else "unblock", user=user))

    async def decline(self, table: str) -> None:
        """Turn down your invitation to a table. To accept it, `join`."""
        await self.ask("decline", table=table.strip())

    async def history(
        self, user: str, game: str | None = None, cursor: str | None = None
    ) -> Page[Summary]:
        """A user's finished matches, newest first."""
        return read(Page[Summary], await self.ask("history", user=user, game=game, cursor=cursor))

    async def leaderboard(self, game: str, cursor: str | None = None) -> Page[Standing]:
        return read(Page[Standing], await self.ask("leaderboard", game=game, cursor=cursor))

    async def record(self, match: str) -> dict[str, Any]:
        """A finished match's record, whole, so that `turnhall verify` accepts it once saved."""
        record: dict[str, Any] = await self.ask("record", match=match)
        return record

    async def _sign_in(self, kind: str, **fields: Any) -> User:
        session = read(Session, await self.ask(kind, **fields))
        self._connection.use_token(session.token)
        return session.user
