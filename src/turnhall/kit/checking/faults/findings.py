"""What a probe raises when it sees a fault."""

from collections.abc import Callable
from typing import Literal, TypeAlias

import msgspec

from turnhall.kit.checking.matches.scenes import Scene
from turnhall.kit.checking.source_lines import Line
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
    "board",
    "migration",
]
Probe: TypeAlias = Callable[[Scene], None]

_QUOTE_LENGTH = 160


class Finding(Exception):
    """`topic` tells two faults of a kind apart. `then` is an entry that fails by itself.

    `locate` may trace the rules, which is slow, so it is called only for what is reported.
    """

    def __init__(
        self,
        kind: Kind,
        topic: object,
        what: str,
        cure: str,
        locate: Callable[[], Line | None],
        then: Entry | None = None,
    ) -> None:
        super().__init__(what)
        self.kind = kind
        self.key = kind, topic
        self.what = what
        self.cure = cure
        self.locate = locate
        self.then = then


def quote(value: object) -> str:
    """A value as it is sent, cut short."""
    try:
        text = msgspec.json.encode(value).decode()
    except (TypeError, ValueError):
        text = repr(value)
    return text if len(text) <= _QUOTE_LENGTH else text[:_QUOTE_LENGTH] + "..."


def who(viewer: int | None) -> str:
    return "a spectator" if viewer is None else f"seat {viewer}"
