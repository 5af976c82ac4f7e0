"""What nodes say to each other. A guest has the client, and a host has the table.

Nodes of two versions meet during an upgrade, so a field is only ever added, last, with a default.
"""

from typing import TypeAlias

from msgspec import Struct

from turnhall.accounts.accounts import Caller
from turnhall.protocol.refusal import Code
from turnhall.protocol.user import User


class Message(Struct, array_like=True, tag=True, gc=False):
    # The guest's number for a request, a watcher or a socket. Answers quote it.
    n: int


class Obey(Message):
    table: str
    user: User
    command: bytes
    lag: float


class Look(Message):
    table: str
    user: str | None
    after: int | None


class Ask(Message):
    """Run a request, at its table or as the leader."""

    caller: Caller | None
    address: str
    request: bytes
    may_wait: bool
    # The number of the socket that it came on, to which a seek sends its news.
    socket: int | None


class HangUp(Message):
    """The watcher, socket or long poll has gone."""


class Done(Message):
    result: bytes = b""


class Refused(Message):
    code: Code
    message: str


class Bounced(Message):
    """The table is not here, or this is not the leader. Nothing was done."""


class Show(Message):
    """A message for a client, and for `others` who are sent the same."""

    text: bytes
    version: int
    others: list[int]


class Closed(Message):
    """The table has closed."""


class Lost(Message):
    """Never sent. A guest tells itself this when the line breaks, and the outcome is unknown."""


ToHost: TypeAlias = Obey | Look | Ask | HangUp
ToGuest: TypeAlias = Done | Refused | Bounced | Show | Closed | Lost
