"""The terminal app: it holds the connection and the user, and switches between screens."""

from contextlib import suppress

from textual.app import App
from textual.binding import Binding
from textual.screen import Screen
from textual.theme import Theme

from turnhall.client import AsyncClient, AsyncTable, GameInfo, Refusal, User
from turnhall.client.address import read_address
from turnhall.client.terminal.arranging import ArrangingScreen
from turnhall.client.terminal.arrival import AccountScreen, AddressScreen
from turnhall.client.terminal.colours import BACKGROUND, PANEL, TEXT
from turnhall.client.terminal.lobby import LobbyScreen
from turnhall.client.terminal.memory import Memory
from turnhall.client.terminal.rules import RulesScreen
from turnhall.client.terminal.table import TableScreen
from turnhall.client.terminal.text import plain

THEME = Theme(
    "turnhall",
    primary="#3b7de0",
    accent="#f2c12e",
    warning="#f58830",
    success="#41b069",
    error="#e5534b",
    foreground=TEXT.hex,
    background=BACKGROUND.hex,
    surface="#2d3139",
    panel=PANEL.hex,
)


class PlayApp(App[None]):
    TITLE = "Turnhall"
    CSS_PATH = "play.tcss"
    ENABLE_COMMAND_PALETTE = False
    # Textual fails when a selection starts on a widget that has just been replaced.
    ALLOW_SELECT = False
    BINDINGS = [Binding("ctrl+q", "quit", "Quit", priority=True)]

    def __init__(self, address: str | None = None, memory: Memory | None = None) -> None:
        super().__init__()
        self.client: AsyncClient | None = None
        self.user: User | None = None
        self.games: dict[str, GameInfo] = {}
        # The names of the games that need a client of their own.
        self.foreign_games: set[str] = set()
        self._given_address = address
        self._memory = memory or Memory()

    def on_mount(self) -> None:
        self.register_theme(THEME)
        self.theme = THEME.name
        given = self._given_address
        self.push_screen(AddressScreen(given or self._memory.address, connect=bool(given)))

    async def on_unmount(self) -> None:
        if self.client:
            await self.client.close()

    async def connect(self, typed: str) -> None:
        try:
            address = read_address(typed)
        except ValueError as error:
            raise Refusal("bad_request", str(error)) from None
        try:
            client = await self._open(address, self._memory.token(address))
        except (Refusal, ValueError) as error:
            if isinstance(error, Refusal) and error.code != "unauthorized":
                raise
            client = await self._open(address, None)
        await self.learn_games()
        self.become((await client.me()).user if client.token else None)

    async def learn_games(self) -> None:
        assert self.client
        games = await self.client.games()
        self.games = {game.name: game for game in games if game.refereed}
        self.foreign_games = {game.name for game in games if not game.refereed}

    def become(self, user: User | None) -> None:
        assert self.client
        self.user = user
        try:
            self._memory.keep(self.client.address, self.client.token)
        except OSError as error:
            message = f"Cannot remember you in {self._memory.file}: {error.strerror}."
            self.notify(plain(message), severity="warning", markup=False)
        self.show_lobby()

    def show_address(self) -> None:
        self._go_to(AddressScreen(self._memory.address))

    def show_account(self) -> None:
        self._go_to(AccountScreen())

    def show_lobby(self) -> None:
        if not (self.client and self.client.token):
            self.user = None
        self._go_to(LobbyScreen() if self.user else AccountScreen())

    def show_table(self, table: AsyncTable) -> None:
        self._go_to(TableScreen(table))

    def part_from(self, table: AsyncTable) -> None:
        """Leave a table's screen. A seat in a running match is kept, and any other is given up."""

        async def part() -> None:
            with suppress(Refusal):
                if not table.state.in_match:
                    # This is refused if a match has just begun, when leaving would lose it.
                    if table.room.is_ready and not table.room.parked:
                        await table.unready()
                    await table.leave()
            await table.unwatch()

        self.run_worker(part())
        self.show_lobby()

    def _go_to(self, screen: Screen[None]) -> None:
        if isinstance(self.screen, RulesScreen | ArrangingScreen):
            self.pop_screen()
        # Textual would let them run on while the old screen is taken apart.
        self.workers.cancel_node(self.screen)
        self.switch_screen(screen)

    async def _open(self, address: str, token: str | None) -> AsyncClient:
        self.user = None
        if self.client:
            await self.client.close()
        self.client = AsyncClient(address, token)
        await self.client.connect()
        return self.client
