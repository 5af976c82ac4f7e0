"""The screen that shows how to play a game, in its author's words."""

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Footer, Static

from turnhall.client import GameInfo
from turnhall.client.terminal.text import shown


class RulesScreen(ModalScreen[None]):
    BINDINGS = [Binding("escape,question_mark,enter", "dismiss", "Back")]

    def __init__(self, game: GameInfo) -> None:
        super().__init__()
        self._game = game

    def compose(self) -> ComposeResult:
        game = self._game
        with VerticalScroll() as page:
            page.border_title = shown(game.title or game.name)
            for paragraph in (game.summary, *game.how_to_play.split("\n\n")):
                yield Static(shown(paragraph))
        yield Footer()
