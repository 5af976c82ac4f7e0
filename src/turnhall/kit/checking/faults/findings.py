"""What a probe raises when it sees a fault."""

from collections.abc import Callable
from typing import Literal, TypeAlias

import msgspec

from turnhall.kit.checking.matches.scenes import Scene
from turnhall.kit.checking.source_lines import SourceLine
from turnhall.rules.entry import Entry

Kind: TypeAlias = Literal[
    "load",
    "exception",
    "refused",
    "unlisted",
    "stuck",
    "endless",
    "replay",
    "encoding",
    "mutation",
    "leak",
    "marks",
    "imagine",
    "estimate",
    "board",
    "migration",
]
Probe: TypeAlias = Callable[[Scene], None]

_QUOTE_LENGTH = 160


class Finding(Exception):
    """A fault as a probe raises it, before it is shrunk and reported.

    `topic` tells two faults of one kind apart. `then` is an entry that fails when it is played
    next. `locate` finds the author's line. It may be slow, so it is called only for what is
    reported. A probe that played on to find the fault sets `later` to the scene that shows it.
    """

    def __init__(
        self,
        kind: Kind,
        topic: object,
        what: str,
        cure: str,
        locate: Callable[[], SourceLine | None],
        then: Entry | None = None,
    ) -> None:
        super().__init__(what)
        self.kind = kind
        self.key = kind, topic
        self.what = what
        self.cure = cure
        self.locate = locate
        self.then = then
        self.later: Scene | None = None


def quote(value: object) -> str:
    """A value as JSON, cut short for a message."""
    try:
        text = msgspec.json.encode(value).decode()
    except (TypeError, ValueError):
        text = repr(value)
    return text if len(text) <= _QUOTE_LENGTH else text[:_QUOTE_LENGTH] + "..."


def who(viewer: int | None) -> str:
    return "a spectator" if viewer is None else f"seat {viewer}"
