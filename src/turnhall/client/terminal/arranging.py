"""The screens for arranging a table: who sits where, and its settings."""

from contextlib import suppress

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import Footer, Input, OptionList

from turnhall import Seat
from turnhall.client import AsyncTable, GameInfo, Refusal
from turnhall.client.terminal.plan import TermsForm
from turnhall.client.terminal.scene import Scene
from turnhall.client.terminal.screen import PlayScreen
from turnhall.client.terminal.sidebar import seat_line

_WIDTH = 56


class ArrangingScreen(PlayScreen):
    """Lies over a table's screen, and gets out of the way when a match begins."""

    BINDINGS = [Binding("escape", "close", "Back")]

    def __init__(self, table: AsyncTable, game: GameInfo | None) -> None:
        super().__init__()
        self.table = table
        self.scene = Scene(table.room, table.state, game)
        self._game = game

    def on_mount(self) -> None:
        self.run_worker(self._follow())

    def action_close(self) -> None:
        if self.app.screen is self:
            self.app.pop_screen()

    def show(self) -> None:
        """Bring the screen up to date with `scene`."""

    async def _follow(self) -> None:
        match = self.table.state.match
        # If the table goes, the screen beneath says why.
        with suppress(Refusal):
            async for state in self.table.changes():
                if state.match not in (None, match):
                    self.action_close()
                    return
                self.scene = Scene(self.table.room, state, self._game)
                self.show()


class SeatsScreen(ArrangingScreen):
    BINDINGS = [
        Binding("enter", "take", "Sit here", priority=True),
        Binding("enter", "put", "Put here", priority=True),
        Binding("m", "lift", "Move them"),
        Binding("x", "remove(False)", "Remove"),
        Binding("X", "remove(True)", "Remove for good"),
    ]

    def __init__(self, table: AsyncTable, game: GameInfo | None) -> None:
        super().__init__(table, game)
        self._list = OptionList()
        # The seat whose player is being moved.
        self._lifted: Seat | None = None

    @property
    def _seat(self) -> Seat:
        return self._list.highlighted or 0

    def compose(self) -> ComposeResult:
        yield self._list
        yield Footer()

    def show(self) -> None:
        scene, at = self.scene, self._seat
        if self._lifted is not None and self._lifted >= len(scene.names):
            self._lifted = None
        self._list.set_options(
            seat_line(scene, s, scene.titles(s), _WIDTH) for s in range(len(scene.names))
        )
        self._list.highlighted = min(at, len(scene.names) - 1)
        self._list.border_title = "Seats" if self._lifted is None else "Choose their new seat"
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        scene = self.scene
        player = next(iter(scene.room.players[self._seat :]), None)
        is_rival = player in scene.rivals
        match action:
            case "take" if self._lifted is not None:
                return False
            case "take" if scene.mine:
                may_swap = scene.may_arrange or not (player and player.user)
                return scene.is_gathering and may_swap and player not in scene.mine
            case "take":
                return player is None and scene.room.has_room
            case "put":
                return self._lifted is not None
            case "lift" | "remove":
                return scene.may_arrange and is_rival and self._lifted is None
        return True

    def on_option_list_option_highlighted(self) -> None:
        self.refresh_bindings()

    def action_take(self) -> None:
        if self.scene.mine:
            self.attempt(self.table.move_seat, self.scene.mine[0].seat, self._seat)
        else:
            self.attempt(self._sit, self._seat)

    def action_lift(self) -> None:
        self._lifted = self._seat
        self.show()

    def action_put(self) -> None:
        self.attempt(self.table.move_seat, self._lifted, self._seat)
        self._lifted = None
        self.show()

    def action_remove(self, bar: bool) -> None:
        seat = self._seat
        self.attempt(lambda: self.table.remove(seat, bar=bar))

    async def _sit(self, seat: Seat) -> None:
        await self.table.sit(seat)
        self.action_close()


class SettingsScreen(ArrangingScreen):
    AUTO_FOCUS = "Pick"
    BINDINGS = [Binding("enter", "save", "Save")]

    def __init__(self, table: AsyncTable, game: GameInfo) -> None:
        super().__init__(table, game)
        room = table.room
        seats = room.most_seats or room.seats
        self._form = TermsForm(game, room.clock, seats, room.options, rated=room.rated)
        self._form.border_title = "Settings"

    def compose(self) -> ComposeResult:
        yield self._form
        yield Footer()

    @on(Input.Submitted)
    def action_save(self) -> None:
        self.attempt(self._save, group="save")

    async def _save(self) -> None:
        await self.table.configure(**self._form.terms())
        self.action_close()
