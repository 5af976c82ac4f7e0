"""In a cluster, keep a mailbox at the leader for each relay client. The leader has the lobbies.

Messages are numbered both ways, so that a request between nodes can be made again.
"""

import asyncio
from contextlib import suppress
from weakref import WeakKeyDictionary

from msgspec import Struct

from turnhall.gateways.gateway import Gateway
from turnhall.gateways.relay.lobbies import Lobbies
from turnhall.gateways.relay.member import Member
from turnhall.protocol.commands import Request
from turnhall.protocol.refusal import Refusal
from turnhall.server.api.operation import MAX_PAGE, Call, Done, internal
from turnhall.server.guards.buffers import buffers
from turnhall.server.site import Site
from turnhall.server.wire import Close

# A mailbox that nobody has emptied for this long belongs to a node that has gone.
ABANDONED_SECONDS = 15
_WAIT_SECONDS = 5


class OpenMailbox(Request, kw_only=True):
    mailbox: str


class Post(Request, kw_only=True):
    """Deliver a client's message. With no message, it means that the client has gone."""

    mailbox: str
    number: int
    message: bytes | None


class Collect(Request, kw_only=True):
    mailbox: str
    # How many the client has been given.
    after: int


class Mail(Struct):
    messages: list[bytes]
    farewell: tuple[Close, str] | None


class ListLobbies(Request, kw_only=True):
    """List one lobby by its id, or else the newest that can be joined."""

    lobby: str | None = None


class Relay:
    def __init__(self, gateway: Gateway) -> None:
        self.gateway = gateway
        self.lobbies = Lobbies()
        self.mailboxes: dict[str, Mailbox] = {}
        _relays[gateway.site] = self
        gateway.stack.callback(_relays.pop, gateway.site)


_relays: WeakKeyDictionary[Site, Relay] = WeakKeyDictionary()


class Mailbox:
    """Stands in at the leader for the connection of a client on any node."""

    def __init__(self, relay: Relay, name: str, address: str) -> None:
        self._relay = relay
        self._name = name
        self._mail = Mail([], None)
        self._posted = self._collected = self._bytes = 0
        self._has_mail = asyncio.Event()
        self._timer = asyncio.get_running_loop().call_later(ABANDONED_SECONDS, self._discard)
        self._member = Member(relay.lobbies, relay.gateway, self, address, None)

    def send(self, message: bytes) -> None:
        if self._mail.farewell is None:
            self._bytes += len(message)
            self._mail.messages.append(message)
            self._has_mail.set()
            buffers.note(self)

    def held(self) -> int:
        return self._bytes

    def drop(self) -> None:
        self._mail.messages.clear()
        self._bytes = 0
        self.close(Close.POLICY, "This client has fallen too far behind.")

    def close(self, code: Close, reason: str) -> None:
        self._mail.farewell = self._mail.farewell or (code, reason)
        self._has_mail.set()

    def post(self, number: int, message: bytes | None) -> None:
        if message is None:
            self._discard()
        elif number == self._posted:
            self._posted += 1
            self._member.receive(message)

    async def collect(self, after: int) -> Mail:
        mail, delivered = self._mail, max(0, after - self._collected)
        self._bytes -= sum(map(len, mail.messages[:delivered]))
        del mail.messages[:delivered]
        self._collected += delivered
        self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(ABANDONED_SECONDS, self._discard)
        if not (mail.messages or mail.farewell):
            self._has_mail.clear()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._has_mail.wait(), _WAIT_SECONDS)
        return Mail(list(mail.messages), mail.farewell)

    def _discard(self) -> None:
        self._timer.cancel()
        self._relay.mailboxes.pop(self._name, None)
        buffers.forget(self)
        self._member.closed()


@internal(at_leader=True)
async def open_mailbox(call: Call, request: OpenMailbox) -> Done:
    relay = _relay_of(call)
    if request.mailbox not in relay.mailboxes:
        relay.mailboxes[request.mailbox] = Mailbox(relay, request.mailbox, call.address)
    return Done()


@internal(at_leader=True)
async def post(call: Call, request: Post) -> Done:
    _find(call, request.mailbox).post(request.number, request.message)
    return Done()


@internal(at_leader=True)
async def collect(call: Call, request: Collect) -> Mail:
    return await _find(call, request.mailbox).collect(request.after)


@internal(at_leader=True)
async def list_lobbies(call: Call, request: ListLobbies) -> list[dict[str, object]]:
    lobbies = _relay_of(call).lobbies
    if request.lobby is not None:
        return [lobbies.find(request.lobby).describe()]
    waiting = [lobby for lobby in lobbies if lobby.terms.visible and not lobby.table.match]
    return [lobby.describe() for lobby in waiting[-MAX_PAGE:]]


def _relay_of(call: Call) -> Relay:
    if relay := _relays.get(call.site):
        return relay
    raise Refusal("unavailable", "The relay is not running.")


def _find(call: Call, name: str) -> Mailbox:
    if mailbox := _relay_of(call).mailboxes.get(name):
        return mailbox
    raise Refusal("not_found", "The server that had this game has gone.")
