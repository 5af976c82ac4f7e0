"""A widget that chooses one of a few values, on one line.

Textual's `Select` fails if its screen goes while it is being mounted, and keeps the up and down
keys to itself.
"""

from collections.abc import Mapping
from typing import Generic, TypeVar

from textual import events
from textual.binding import Binding
from textual.content import Content
from textual.message import Message
from textual.widget import Widget

from turnhall.client.terminal.text import shown

T = TypeVar("T")


class Pick(Widget, Generic[T], can_focus=True):
    BINDINGS = [
        Binding("left", "step(-1)", show=False),
        Binding("right,space", "step(1)", "Change", key_display="← →"),
    ]

    class Changed(Message):
        pass

    def __init__(self, labels: Mapping[T, str], value: T, id: str | None = None) -> None:
        super().__init__(id=id)
        self.value = value
        self._labels = labels

    def render(self) -> Content:
        label = shown(self._labels[self.value])
        fitted = label.truncate(max(1, self.size.width - 4), ellipsis=True, pad=True)
        return Content.assemble("◂ ", fitted, " ▸")

    def action_step(self, step: int) -> None:
        values = list(self._labels)
        self.value = values[(values.index(self.value) + step) % len(values)]
        self.refresh()
        self.post_message(self.Changed())

    def on_click(self, event: events.Click) -> None:
        self.action_step(-1 if event.x < 2 else 1)
