"""The first two screens: which server, and who you are there."""

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import HorizontalGroup, VerticalGroup
from textual.widgets import Button, Footer, Input, Label, Static

from turnhall.client import Refusal
from turnhall.client.terminal.screen import PlayScreen
from turnhall.client.terminal.text import shown

LOGO = """\
╺┳╸╻ ╻┏━┓┏┓╻╻ ╻┏━┓╻  ╻
 ┃ ┃ ┃┣┳┛┃┗┫┣━┫┣━┫┃  ┃
 ╹ ┗━┛╹┗╸╹ ╹╹ ╹╹ ╹┗━╸┗━╸"""


class Card(PlayScreen):
    AUTO_FOCUS = "Input"

    def complain(self, message: str) -> None:
        self.query_one("#message", Static).update(shown(message, "$text-error"))

    def typed(self, field: str) -> str:
        return self.query_one(f"#{field}", Input).value


class AddressScreen(Card):
    BINDINGS = [Binding("escape", "back", "Back")]

    def __init__(self, address: str, *, connect: bool = False) -> None:
        super().__init__()
        self._address = address
        self._connect_at_once = connect

    def compose(self) -> ComposeResult:
        with VerticalGroup(id="card"):
            yield Static(LOGO, id="logo")
            yield Label("The server's address")
            yield Input(self._address, "localhost:8000", id="address", max_length=500)
            with HorizontalGroup():
                yield Button("Connect", "primary")
            yield Static(id="message")
        yield Footer()

    def on_mount(self) -> None:
        if self._connect_at_once:
            self.connect()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "back" or bool(self.shell.user)

    def action_back(self) -> None:
        self.shell.show_lobby()

    @on(Input.Submitted)
    @on(Button.Pressed)
    def connect(self) -> None:
        self.query_one("#message", Static).update("Connecting…")
        self.attempt(self.shell.connect, self.typed("address"), group="connect")


class AccountScreen(Card):
    BINDINGS = [Binding("escape", "back", "Back")]

    def compose(self) -> ComposeResult:
        user = self.shell.user
        with VerticalGroup(id="card"):
            who = f"You are {user.name}" if user else "Who are you"
            yield Static(shown(f"{who} at {self.client.address}{'.' if user else '?'}", "bold"))
            yield Input(placeholder="Your name", id="name", max_length=100)
            yield Input(
                placeholder="Password, unless you are a guest", password=True, id="password"
            )
            with HorizontalGroup():
                if user:
                    yield Button("Log out", id="logout")
                else:
                    yield Button("Play as a guest", "primary", id="guest")
                yield Button("Log in", id="login")
                yield Button("Register", id="register")
            yield Static(id="message")
        yield Footer()

    def on_input_submitted(self) -> None:
        self._choose("login" if self.typed("password") or self.shell.user else "guest")

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self._choose(event.button.id or "")

    def action_back(self) -> None:
        if self.shell.user:
            self.shell.show_lobby()
        else:
            self.shell.show_address()

    def _choose(self, way: str) -> None:
        # Not cancelled by a second press: the server may have made the account already.
        if not self.is_busy("account"):
            self.attempt(self._sign_in, way, group="account")

    async def _sign_in(self, way: str) -> None:
        name, password = self.typed("name").strip(), self.typed("password")
        if way == "guest":
            self.shell.become(await self.client.guest(name or None))
        elif way == "logout":
            await self.client.logout()
            self.shell.become(None)
        elif not (name and password):
            raise Refusal("bad_request", "Give a name and a password.")
        else:
            sign_in = self.client.login if way == "login" else self.client.register
            self.shell.become(await sign_in(name, password))
