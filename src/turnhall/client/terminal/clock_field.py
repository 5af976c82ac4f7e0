"""The rows of a form that choose a clock: one that suits the game, or any that is typed."""

import re
from collections.abc import Sequence

from textual.widgets import Input

from turnhall.client import Clock, Refusal
from turnhall.client.terminal.pick import Pick
from turnhall.protocol.wording import clock_name

EXAMPLES = "15+10, 45s or 2d"

_CUSTOM = "Custom"
_NUMBER = r"(\d{1,5}(?:\.\d{1,3})?)"
_FOR_THE_MATCH = re.compile(rf"{_NUMBER}(s?)\+{_NUMBER}")
_FOR_A_TURN = re.compile(rf"{_NUMBER}(s|m|min)(?:aturn)?")
_BY_DAYS = re.compile(r"(\d{1,2})(?:d|days?)(?:amove)?")


class ClockField:
    def __init__(self, offered: Sequence[Clock], chosen: Clock | None) -> None:
        self._listed = {clock_name(clock): clock for clock in (None, *offered)}
        names, name = [*self._listed, _CUSTOM], clock_name(chosen)
        is_listed = name in self._listed
        self.pick = Pick({n: n for n in names}, name if is_listed else _CUSTOM, "clock")
        self.typed = Input(
            "" if is_listed else name, EXAMPLES, id="custom", compact=True, max_length=30
        )

    @property
    def is_custom(self) -> bool:
        return self.pick.value == _CUSTOM

    @property
    def listed(self) -> Clock | None:
        """The clock that is chosen, unless it is a custom one."""
        return self._listed.get(self.pick.value)

    def read(self) -> Clock | None:
        """The clock that is chosen. Raises a `Refusal` if it is unreadable."""
        return read_clock(self.typed.value) if self.is_custom else self.listed


def read_clock(text: str) -> Clock:
    """Read a clock's name, or a short form of it. The server checks that it is within bounds."""
    text = "".join(text.lower().split())
    if found := _FOR_THE_MATCH.fullmatch(text):
        return Clock(round(float(found[1]) * (1 if found[2] else 60), 3), float(found[3]))
    if found := _FOR_A_TURN.fullmatch(text):
        return Clock(per_turn=round(float(found[1]) * (1 if found[2] == "s" else 60), 3))
    if found := _BY_DAYS.fullmatch(text):
        return Clock(days=int(found[1]))
    raise Refusal(
        "bad_request",
        "Type a clock as 15+10 for minutes and increment, 45s for each turn, or 2d for each move.",
    )
