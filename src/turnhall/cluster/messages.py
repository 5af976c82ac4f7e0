"""The messages between nodes. The requester has the client, and the responder has the table.

Nodes of two versions meet during an upgrade. So a tag never changes, and a field is only ever
added, last, with a default.
"""

from typing import TypeAlias

from msgspec import Struct

from turnhall.accounts.accounts import Caller
from turnhall.protocol.refusal import Code
from turnhall.protocol.user import User


class Message(Struct, array_like=True, tag=True, gc=False):
    # The requester's number for a request, a watcher or a socket. Answers quote it.
    n: int


class RunCommand(Message, tag="Obey"):
    """Run a player's command at a table."""

    table: str
    user: User
    command: bytes
    lag: float


class Watch(Message, tag="Look"):
    """Start sending a table's messages to a socket."""

    table: str
    user: str | None
    after: int | None
    patches: bool = False
    lines: bool = False


class RunRequest(Message, tag="Ask"):
    """Run a request, at its table or as the leader."""

    caller: Caller | None
    address: str
    request: bytes
    may_wait: bool
    # The number of the socket that it came on, to which a seek sends its news.
    socket: int | None


class Cancel(Message, tag="HangUp"):
    """Forget a watcher, a socket or a long poll, because its client has gone."""


class Done(Message):
    result: bytes = b""


class Refused(Message):
    code: Code
    message: str


class NotHere(Message, tag="Bounced"):
    """The table is not here, or this is not the leader. Nothing was done."""


class Deliver(Message, tag="Show"):
    """A message for a client, and for `others` who are sent the same."""

    text: bytes
    version: int
    others: list[int]


class Closed(Message):
    """The table has closed."""


class Lost(Message):
    """The stream broke, so the outcome is unknown. A requester makes this, and never sends it."""


ToResponder: TypeAlias = RunCommand | Watch | RunRequest | Cancel
ToRequester: TypeAlias = Done | Refused | NotHere | Deliver | Closed | Lost
