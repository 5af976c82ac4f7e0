"""The base class of the terminal's boards."""

from dataclasses import dataclass
from typing import Any

from textual.message import Message
from textual.widget import Widget

from turnhall.client import State
from turnhall.client.terminal.scene import Scene
from turnhall.client.terminal.text import words


class Board(Widget):
    @dataclass
    class Moved(Message):
        move: Any
        # What the player was looking at.
        state: State

    def __init__(self, scene: Scene) -> None:
        super().__init__()
        self.scene = scene

    @classmethod
    def fits(cls, scene: Scene) -> bool:
        return True

    @property
    def hint(self) -> str:
        """A few words on what the player can do now."""
        return ""

    def show(self, scene: Scene) -> None:
        self.scene = scene
        self.refresh()

    def take_keys(self) -> None:
        self.focus()

    def name_move(self, move: Any) -> str:
        return words(move, self.scene.names)

    def play(self, move: Any) -> None:
        self.post_message(self.Moved(move, self.scene.state))
