"""A table's chat: its lines, and the field to write in."""

from textual.binding import Binding
from textual.content import Content
from textual.widgets import Input

from turnhall.client import ChatLine
from turnhall.client.terminal.scene import Scene
from turnhall.client.terminal.text import shown
from turnhall.protocol.text import MAX_CHAT


def chat_lines(scene: Scene) -> list[Content]:
    def row(line: ChatLine) -> Content:
        is_ordinary = line.channel == _ordinary(scene)
        channel = shown("" if is_ordinary else f"[{line.channel}] ", "$text-warning")
        return channel + shown(f"{line.user.name}: ", "bold") + shown(line.text)

    return list(map(row, scene.room.chat))


class ChatField(Input):
    """What is typed goes to the channel that it was typed in, or nowhere."""

    BINDINGS = [Binding("tab", "next_channel", "Next channel")]

    def __init__(self, scene: Scene) -> None:
        super().__init__(placeholder="Say something", id="say", compact=True, max_length=MAX_CHAT)
        self.channel = _ordinary(scene)
        # By channel, whether the viewer may speak there.
        self._channels = {self.channel: True}
        # What was typed in each of the other channels, and not sent.
        self._drafts: dict[str, str] = {}

    @property
    def can_speak(self) -> bool:
        return self._channels.get(self.channel, False)

    def show(self, scene: Scene) -> None:
        self._channels = {_ordinary(scene): True}
        self._channels |= {channel.name: channel.can_speak for channel in scene.state.channels}
        if self.channel not in self._channels and not (self.value or self.has_focus):
            self.channel = _ordinary(scene)
        self._label()

    def give_back(self, text: str, channel: str) -> None:
        """Keep a line that was refused, so that it can be sent again."""
        if channel == self.channel:
            self.value = self.value or text
        else:
            self._drafts[channel] = self._drafts.get(channel) or text

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "next_channel" or self._has_choice

    def action_next_channel(self) -> None:
        names = [*self._channels]
        self._drafts[self.channel] = self.value
        following = names.index(self.channel) + 1 if self.channel in names else 0
        self.channel = names[following % len(names)]
        self.value = self._drafts.pop(self.channel, "")
        self.cursor_position = len(self.value)
        self._label()

    @property
    def _has_choice(self) -> bool:
        return [*self._channels] != [self.channel]

    def _label(self) -> None:
        title = f"To {self.channel}" if self.can_speak else f"Silenced in {self.channel}"
        self.border_title = shown(title)
        self.set_class(self._has_choice or not self.can_speak, "labelled")
        self.placeholder = "Tab changes channel" if self._has_choice else "Say something"


def _ordinary(scene: Scene) -> str:
    return "spectators" if scene.state.seat is None else "table"
