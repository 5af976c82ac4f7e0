"""What the screens share."""

from collections.abc import Awaitable, Callable
from typing import Any, Protocol, cast

from textual.screen import Screen

from turnhall.client import AsyncClient, AsyncTable, GameInfo, Refusal, User
from turnhall.client.terminal.text import plain


class Shell(Protocol):
    """What screens need of the app: who is signed in where, and the way to other screens."""

    client: AsyncClient | None
    user: User | None
    games: dict[str, GameInfo]
    foreign_games: set[str]

    async def connect(self, typed: str) -> None: ...
    async def learn_games(self) -> None: ...
    def become(self, user: User | None) -> None: ...
    def show_address(self) -> None: ...
    def show_account(self) -> None: ...
    def show_lobby(self) -> None: ...
    def show_table(self, table: AsyncTable) -> None: ...
    def part_from(self, table: AsyncTable) -> None: ...


class PlayScreen(Screen[None]):
    @property
    def shell(self) -> Shell:
        return cast(Shell, self.app)

    @property
    def client(self) -> AsyncClient:
        assert self.shell.client
        return self.shell.client

    def attempt(self, request: Callable[..., Awaitable[Any]], *args: Any, group: str = "") -> None:
        """Run a request in the background, so keys still work.

        One in a `group` replaces the last.
        """

        async def run() -> None:
            try:
                await request(*args)
            except Refusal as refusal:
                self.complain(refusal.message)

        self.run_worker(run, group=group, exclusive=bool(group))  # type: ignore[arg-type]

    def is_busy(self, group: str) -> bool:
        return any(w.node is self and w.group == group and not w.is_finished for w in self.workers)

    def complain(self, message: str) -> None:
        self.notify(plain(message), severity="error", markup=False)
