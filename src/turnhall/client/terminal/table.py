"""The screen of a table, from choosing colours to the rematch."""

import math
import time
from contextlib import suppress

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container, Horizontal, Vertical
from textual.content import Content
from textual.widgets import Footer, Input

from turnhall.client import AsyncTable, Refusal
from turnhall.client.terminal.arranging import SeatsScreen, SettingsScreen
from turnhall.client.terminal.bar import Bar
from turnhall.client.terminal.boards import Board, board_for
from turnhall.client.terminal.boards.palette import Palette
from turnhall.client.terminal.chat import ChatField, chat_lines
from turnhall.client.terminal.choices import CHOICES, Choice
from turnhall.client.terminal.rules import RulesScreen
from turnhall.client.terminal.scene import Scene
from turnhall.client.terminal.screen import PlayScreen
from turnhall.client.terminal.sidebar import (
    Lines,
    Roster,
    Scroll,
    move_lines,
    seat_times,
    timer_lines,
)
from turnhall.client.terminal.text import shown, terms, time_left

CONFIRM_SECONDS = 6


class TableScreen(PlayScreen):
    AUTO_FOCUS = ""
    BINDINGS = [
        *(Binding(c.key, f"choose({number})", c.label) for number, c in enumerate(CHOICES)),
        # No other key does anything with Shift, so neither a slip nor a key held down gives this.
        Binding("Y", "confirm", "Yes"),
        Binding("c", "chat", "Chat"),
        Binding("p", "seats", "Seats"),
        Binding("o", "settings", "Settings"),
        Binding("question_mark", "rules", "Rules"),
        Binding("escape", "back", "Lobby"),
    ]

    def __init__(self, table: AsyncTable) -> None:
        super().__init__()
        self.table = table
        self._game = self.shell.games.get(table.room.game)
        # The edition for which the game's description was last asked.
        self._edition = self._game.edition if self._game else None
        self.scene = Scene(table.room, table.state, self._game)
        self._stage = Container(id="stage")
        self._roster = Roster()
        self._status = Lines(id="status")
        self._moves = Scroll("Moves")
        self._chat = Scroll("Chat")
        self._field = ChatField(self.scene)
        self._board: Board | None = None
        self._offered: list[bool] = []
        # The choice that waits for a yes, and until when.
        self._asking: Choice | None = None
        self._asking_until = 0.0

    def compose(self) -> ComposeResult:
        yield Bar(self.client, self._heading())
        side = Vertical(self._roster, self._status, self._moves, self._chat, self._field, id="side")
        yield Horizontal(self._stage, side)
        yield Footer()

    def on_mount(self) -> None:
        self.run_worker(self._follow())
        self.set_interval(0.1, self._tick)

    def on_resize(self) -> None:
        for footer in self.query(Footer):
            footer.compact = self.size.width < 100
        self.call_after_refresh(self._show_times)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        match action, parameters:
            case "choose", (int(number),):
                return bool(CHOICES[number].when(self.scene))
            case "confirm", _:
                return self._asking is not None
            case "seats", _:
                return len(self.scene.names) > 2 or self.scene.is_gathering
            case "settings", _:
                return self.scene.may_arrange and self._game is not None
            case "rules", _:
                return self._game is not None
            case "chat", _:
                return self.scene.offers("chat")
        return True

    def action_choose(self, number: int) -> None:
        choice = CHOICES[number]
        self._ask(choice if choice.question else None)
        if not choice.question:
            self.attempt(choice.do, self.table)

    def action_confirm(self) -> None:
        if choice := self._asking:
            self._ask(None)
            self.attempt(choice.do, self.table)

    def action_chat(self) -> None:
        self._field.focus()

    def action_seats(self) -> None:
        self.app.push_screen(SeatsScreen(self.table, self._game))

    def action_settings(self) -> None:
        if self._game:
            self.app.push_screen(SettingsScreen(self.table, self._game))

    def action_rules(self) -> None:
        if self._game:
            self.app.push_screen(RulesScreen(self._game))

    def action_back(self) -> None:
        if isinstance(self.focused, Input) and self._board:
            self._board.take_keys()
        else:
            self.shell.part_from(self.table)

    @on(Input.Submitted, "#say")
    def say(self, event: Input.Submitted) -> None:
        if not self._field.can_speak and event.value:
            self.complain("You cannot speak in that channel now.")
            return
        if event.value.strip():
            self.attempt(self._say, event.value, self._field.channel)
        self._field.clear()
        if self._board:
            self._board.take_keys()

    @on(Board.Moved)
    def move(self, event: Board.Moved) -> None:
        self.attempt(self.table.play, event.move, event.state)

    @on(Palette.Pointed)
    def point(self, event: Palette.Pointed) -> None:
        self.attempt(self._point_at, event.colour, group="point")

    @on(Palette.Chosen)
    def choose_colour(self, event: Palette.Chosen) -> None:
        self.attempt(self.table.choose_colour, event.colour)

    def _heading(self) -> Content:
        room = self.table.room
        details = shown(f"  {terms(room)} · Code {room.code}", "$text-muted")
        return shown(self._game.title if self._game else room.game, "bold") + details

    async def _learn_edition(self) -> None:
        """Fetch the game's description again, since a deploy may have changed it."""
        self._edition = self.table.room.edition
        await self.shell.learn_games()
        self._game = self.shell.games.get(self.table.room.game)

    def _ask(self, choice: Choice | None) -> None:
        """Ask the player to confirm this choice, in place of any earlier question."""
        self._asking, self._asking_until = choice, time.monotonic() + CONFIRM_SECONDS
        self.app.clear_notifications()
        if choice:
            message = f"{choice.question} Press Shift+Y for yes."
            self.notify(message, severity="warning", timeout=CONFIRM_SECONDS)
        self.refresh_bindings()

    async def _say(self, text: str, channel: str) -> None:
        try:
            await self.table.chat(text, channel)
        except Refusal:
            self._field.give_back(text, channel)
            raise

    async def _point_at(self, colour: int) -> None:
        # The match may start while the pointer is moving.
        with suppress(Refusal):
            await self.table.point_at(colour)

    async def _follow(self) -> None:
        try:
            async for _ in self.table.changes():
                if self.table.room.edition not in (None, self._edition):
                    await self._learn_edition()
                await self._show(Scene(self.table.room, self.table.state, self._game))
        except Refusal as refusal:
            self.complain(refusal.message)
            self.shell.show_lobby()

    async def _show(self, scene: Scene) -> None:
        self.scene, kind = scene, board_for(scene)
        if self._asking and not self._asking.when(scene):
            self._ask(None)
        if self._board is None or type(self._board) is not kind:
            self._board = kind(scene)
            is_typing = isinstance(self.focused, Input)
            await self._stage.remove_children()
            await self._stage.mount(self._board)
            if not is_typing:
                self._board.take_keys()
        self._board.show(scene)
        self.query_one(Bar).retitle(self._heading())
        self._show_times()
        moves = move_lines(scene, self.table.events, self._board.name_move)
        self._moves.show(moves)
        self._chat.show(chat_lines(scene))
        self._field.show(scene)
        self._moves.display = not scene.is_gathering
        self._chat.display = self._field.display = scene.offers("chat")
        offered = [scene.offers("chat"), scene.is_parked, *(bool(c.when(scene)) for c in CHOICES)]
        offered += scene.may_arrange, scene.is_gathering, bool(scene.mine)
        if offered != self._offered:
            self._offered = offered
            self.refresh_bindings()

    def _tick(self) -> None:
        state = self.scene.state
        if self._asking and time.monotonic() > self._asking_until:
            self._ask(None)
        if state.in_match and (
            state.clocks or state.timers or state.starts_in or state.first_move_in
        ):
            self._show_times()

    def _show_times(self) -> None:
        scene, age = self.scene, self.table.age
        state, headline = scene.state, scene.headline
        # Offline, nobody can tell whether the server's time is running or standing still.
        is_known = self.client.is_online or not state.in_match
        if state.starts_in is not None and is_known:
            headline += f": {max(1, math.ceil(state.starts_in - age))}"
        is_news = scene.is_called or state.outcome
        rows: list[Content] = [shown(headline, "bold $text-accent" if is_news else "bold")]
        timers = [] if scene.is_parked else self.table.timers
        rows += timer_lines(scene, timers) if is_known else []
        if self._board and not scene.is_parked and (hint := self._board.hint):
            rows.append(shown(hint, "$text-muted"))
        if state.first_move_in is not None and state.status == "playing" and is_known:
            left = time_left(max(0, state.first_move_in - age))
            rows.append(shown(f"First move due in {left}", "$text-muted"))
        rows += [shown(notice, "$text-warning") for notice in scene.notices]
        self._status.put(rows)
        self._roster.show(scene, seat_times(scene, self.table.clocks, timers, is_known=is_known))
