"""The requests and replies that exist only on the socket."""

from typing import Any

import msgspec
from msgspec import Raw, Struct

from turnhall.protocol.commands import Request, RequestId
from turnhall.protocol.messages import Message


class Hello(Request, kw_only=True):
    token: str


class Watch(Request, kw_only=True):
    table: str
    after: int | None = None
    patches: bool = False
    # The client adds each `chat` message to its `table`, so a line needs no new `table`.
    lines: bool = False


class Unwatch(Request, kw_only=True):
    table: str


class WatchLobby(Request):
    pass


class UnwatchLobby(Request):
    pass


class WatchInbox(Request):
    pass


class UnwatchInbox(Request):
    pass


class WatchAnnouncement(Request):
    pass


class Ping(Request):
    pass


class Echo(Request, kw_only=True):
    probe: int


class Pong(Message, tag="pong"):
    probe: int


class Ok(Message, tag="ok", omit_defaults=True):
    id: RequestId
    table: str | None = None
    result: Any = None


class Envelope(Struct):
    """The id and table of a message that is not a valid request, for the error that answers it."""

    id: RequestId | None = None
    table: Raw = Raw(b"null")

    @property
    def table_name(self) -> str | None:
        try:
            return msgspec.json.decode(self.table, type=str)
        except ValueError:
            return None
