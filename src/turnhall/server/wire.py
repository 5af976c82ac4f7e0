"""What a connection asks of its driver."""

from enum import IntEnum
from typing import Protocol

# A reader may fall this far behind for a while.
BEHIND_BYTES = 1 << 20
BEHIND_SECONDS = 10
# How long a client has to answer a close.
GOODBYE_SECONDS = 2


class Close(IntEnum):
    PROTOCOL_ERROR = 1002
    POLICY = 1008
    TOO_BIG = 1009
    RESTARTING = 1012
    REVOKED = 4401


class Wire(Protocol):
    """Neither method blocks or raises. The driver calls the connection's `closed` later."""

    def send(self, message: bytes, /) -> None: ...
    def close(self, code: Close, reason: str) -> None: ...


class BatchWire(Protocol):
    """A wire that takes several messages at once, to write them with one system call."""

    def send_all(self, messages: list[bytes], /) -> None: ...
    def close(self, code: Close, reason: str) -> None: ...


def is_hopeless(unsent: int, seconds_behind: float) -> bool:
    return unsent > BEHIND_BYTES and seconds_behind > BEHIND_SECONDS
