"""The lobby: start a match, or pick a table."""

import asyncio
import re
from urllib.parse import unquote

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, HorizontalGroup, Vertical
from textual.content import Content
from textual.widgets import Button, Footer, Input, OptionList, Static
from textual.widgets.option_list import Option

from turnhall.bots import LADDER
from turnhall.client import Listing, Refusal, Seeking
from turnhall.client.terminal.bar import Bar
from turnhall.client.terminal.plan import Plan
from turnhall.client.terminal.scene import names_at
from turnhall.client.terminal.screen import PlayScreen
from turnhall.client.terminal.text import rating_range, shown, terms
from turnhall.protocol.wording import plural

REFRESH_SECONDS = 3
# A code cannot hold a slash, so this is a link, whatever is around it.
_LINK = re.compile(r"""/t/([^\s/?#<>"']*[^\s/?#<>"'.,;:!)\]])""", re.IGNORECASE)


class LobbyScreen(PlayScreen):
    AUTO_FOCUS = "#games"
    BINDINGS = [
        Binding("p", "play", "Play"),
        Binding("enter", "play", show=False),
        Binding("up", "app.focus_previous", show=False),
        Binding("down", "app.focus_next", show=False),
        Binding("t", "go_to('tables')", "Tables"),
        Binding("c", "go_to('code')", "Code"),
        Binding("a", "account", "Account"),
        Binding("s", "server", "Server"),
        Binding("escape", "stop", "Stop searching"),
        Binding("escape", "go_to('games')", show=False),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._form = Vertical(id="form")
        self._news = Static(id="seeking")
        self._listing = OptionList(id="tables")
        self._listing.border_title = "Tables"
        self._plan: Plan | None = None
        self._mine: list[Listing] = []
        self._open: list[Listing] = []
        self._live: list[Listing] = []
        self._rows: list[tuple[str, Content]] | None = None

    def compose(self) -> ComposeResult:
        name = self.shell.user.name if self.shell.user else ""
        where = shown(f"  {name} at {self.client.address}", "$text-muted")
        yield Bar(self.client, shown("Turnhall", "bold") + where)
        with Horizontal(id="start"):
            titles = [shown(game.title or game.name) for game in self.shell.games.values()]
            yield OptionList(*titles, id="games")
            with self._form, HorizontalGroup(id="go"):
                yield Button("Play", "primary", id="play", compact=True)
                yield self._news
        yield self._listing
        yield Input(placeholder="A friend's code", id="code", compact=True, max_length=200)
        yield Footer()

    def on_mount(self) -> None:
        self.query_one("#games").border_title = "Games"
        self.attempt(self._follow_open_tables)
        self.attempt(self._follow_other_tables)

    @on(OptionList.OptionHighlighted, "#games")
    async def show_plan(self, event: OptionList.OptionHighlighted) -> None:
        game, before = list(self.shell.games.values())[event.option_index], self._plan
        self._plan = Plan(game, before)
        self._form.border_title = shown(game.title or game.name)
        if before:
            await before.remove()
        if self._form.children:
            await self._form.mount(self._plan, before=0)

    @on(OptionList.OptionSelected, "#games")
    def go_to_plan(self) -> None:
        self.query("#opponent").focus()

    @on(Button.Pressed, "#play")
    @on(Input.Submitted, "Plan Input")
    def action_play(self) -> None:
        if self._plan and not self.is_busy("start"):
            self.attempt(self._start, self._plan, group="start")

    @on(OptionList.OptionSelected, "#tables")
    def pick_table(self, event: OptionList.OptionSelected) -> None:
        self.attempt(self._enter, event.option_id, group="start")

    @on(Input.Submitted, "#code")
    def type_code(self, event: Input.Submitted) -> None:
        link = _LINK.search(event.value)
        if code := unquote(link[1]) if link else event.value.strip():
            self.attempt(self._enter, code, group="start")
        else:
            self.complain("Type your friend's code, or paste their link.")

    def action_go_to(self, part: str) -> None:
        self.query_one(f"#{part}").focus()

    def action_stop(self) -> None:
        self.workers.cancel_group(self, "start")
        self.action_go_to("games")

    def action_account(self) -> None:
        self.shell.show_account()

    def action_server(self) -> None:
        self.shell.show_address()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "stop" or self.has_class("seeking")

    async def _start(self, plan: Plan) -> None:
        try:
            client, game, chosen = self.client, plan.game.name, plan.terms()
            way, seats = plan.opponent.value, plan.seats.value
            if way == "seek":
                table = await client.seek(game, on_news=self._show_seek, **chosen)
            elif way in LADDER or way == "one_screen" or seats == 1:
                table = await client.create(
                    game,
                    bots=[way] * (seats - 1) if way in LADDER else [],
                    one_screen=way == "one_screen",
                    countdown=3 if plan.game.tick_seconds else 0,
                    **chosen,
                )
            else:
                table = await client.create(game, ready=False, public=way == "public", **chosen)
        finally:
            self._show_seek(None)
        self.shell.show_table(table)

    async def _enter(self, code: str) -> None:
        """Sit if there is a free seat, and otherwise watch."""
        table = await self.client.watch(code)
        if table.room.game in self.shell.foreign_games:
            await table.unwatch()
            raise Refusal("forbidden", "That table's game needs a client of its own.")
        if not table.room.yours and table.room.has_room:
            try:
                await table.sit()
            except Refusal as refusal:
                self.complain(refusal.message)
        self.shell.show_table(table)

    def _show_seek(self, seeking: Seeking | None) -> None:
        news = ""
        if seeking:
            news = f"{plural(seeking.players, 'player')} searching"
            news += f", {rating_range(*seeking.rating_range)}" if seeking.rating_range else ""
        self._news.update(news)
        self.set_class(bool(seeking), "seeking")
        self.refresh_bindings()

    async def _follow_open_tables(self) -> None:
        try:
            async for tables in self.client.lobby():
                self._open = tables
                self._list_tables()
        except Refusal:
            if self.client.token:
                raise
            self.complain("You have been logged out.")
            self.shell.become(None)

    async def _follow_other_tables(self) -> None:
        while self.client.token:
            self._mine = (await self.client.me()).tables
            self._live = (await self.client.tables(status="playing")).items
            self._list_tables()
            await asyncio.sleep(REFRESH_SECONDS)

    def _list_tables(self) -> None:
        rows: dict[str, Content] = {}
        for tables, verb in (self._mine, "Return"), (self._open, "Join"), (self._live, "Watch"):
            for table in tables:
                if table.game not in self.shell.foreign_games:
                    rows.setdefault(table.id, self._row(table, verb))
        if list(rows.items()) == self._rows:
            return
        self._rows = list(rows.items())
        listing, chosen = self._listing, self._listing.highlighted_option
        nothing = Option("No tables yet. Open one, or play a bot.", disabled=True)
        listing.set_options([Option(row, table) for table, row in rows.items()] or [nothing])
        if rows:
            listing.highlighted = list(rows).index(chosen.id) if chosen and chosen.id in rows else 0

    def _row(self, table: Listing, verb: str) -> Content:
        game = self.shell.games.get(table.game)
        seats = zip(names_at(table, game), table.players, strict=True)
        names, title = (
            [name for name, player in seats if player],
            game.title if game else table.game,
        )
        if table.parked and table.status != "over":
            verb = "Parked"
        return Content.assemble(
            shown(f"{'Your turn' if table.your_turn else verb:10}", "bold $text-accent"),
            shown(f"{title:14} {len(names)}/{table.seats}  "),
            shown(f"{terms(table):21} ", "$text-muted"),
            shown(", ".join(names)),
        )
