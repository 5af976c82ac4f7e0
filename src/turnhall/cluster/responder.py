"""The end of a stream that carries out what another node forwards."""

import asyncio
import operator
from collections.abc import Callable
from functools import cache, partial, reduce
from typing import Any

import msgspec

from turnhall.cluster.bus import Bus
from turnhall.cluster.messages import (
    Cancel,
    Closed,
    Deliver,
    Done,
    NotHere,
    Refused,
    RunCommand,
    RunRequest,
    ToResponder,
    Watch,
)
from turnhall.cluster.stream import Stream
from turnhall.hall.live import LiveTable
from turnhall.hall.table.commands import COMMANDS
from turnhall.limits.budgets import Budget
from turnhall.protocol.commands import Request
from turnhall.protocol.limits import MESSAGES
from turnhall.protocol.messages import encode
from turnhall.protocol.refusal import Moved, Refusal, as_refusal
from turnhall.server.api.operation import HANDLERS, Call
from turnhall.server.guards.billing import Bill
from turnhall.server.site import Site


@cache
def _reader(*requests: type[Request]) -> Callable[[bytes], Any]:
    return msgspec.json.Decoder(reduce(operator.or_, requests)).decode


def _read_request(text: bytes) -> Any:
    try:
        # A gateway adds requests of its own as it starts.
        return _reader(*HANDLERS)(text)
    except msgspec.ValidationError:
        raise Refusal("unavailable", "Another server cannot do that yet. Try again.") from None


_read_command = _reader(*COMMANDS)


class RemoteSocket:
    """Stands in for a socket on the other node, which is watching a table or seeking."""

    __slots__ = ("_responder", "live", "n", "user")

    def __init__(
        self, responder: "Responder", n: int, user: str | None, live: LiveTable | None
    ) -> None:
        self._responder = responder
        self.n = n
        self.user = user
        self.live = live

    def send(self, text: bytes) -> None:
        stream = self._responder.stream
        last = stream.outbox[-1] if stream.outbox else None
        if type(last) is Deliver and last.text is text:
            last.others.append(self.n)
        else:
            stream.send(Deliver(self.n, text, self.live.committed.version if self.live else 0, []))

    def table_closed(self, table: str) -> None:
        del self._responder.sockets[self.n]
        self._responder.stream.send(Closed(self.n))

    def table_moved(self) -> None:
        del self._responder.sockets[self.n]
        self._responder.stream.send(NotHere(self.n))


class Responder:
    def __init__(self, site: Site, bus: Bus, requester: str, number: int) -> None:
        self.stream = Stream(
            bus, requester, number, self._receive, self._broken, is_requester=False
        )
        self.sockets: dict[int, RemoteSocket] = {}
        self._site = site
        self._hall = site.hall
        self._running: dict[int, tuple[Call, asyncio.Task[None]]] = {}

    def _receive(self, message: ToResponder) -> None:
        try:
            match message:
                case RunCommand():
                    live, reply = self._table(message.table), partial(self._answer, message.n)
                    command = _read_command(message.command)
                    with Bill(self._budget_of(message.user.id)).timed():
                        self._hall.command(live, message.user, command, reply, message.lag)
                case Watch():
                    live = self._table(message.table)
                    socket = self.sockets[message.n] = RemoteSocket(
                        self, message.n, message.user, live
                    )
                    self._hall.attendance.watch(
                        live, socket, message.user, message.after, message.patches, message.lines
                    )
                    self._answer(message.n, None)
                case RunRequest():
                    self._start(message)
                case Cancel():
                    self._cancel(message.n)
        except Exception as error:
            self._answer(message.n, as_refusal(error))

    def _budget_of(self, user: str | None, address: str | None = None) -> Budget | None:
        """The budget to charge here, since the client's own node cannot know what the work costs.

        That node makes the client wait. This one only refuses a client that is far in debt.
        """
        budget = self._site.limits.budget_of(user, address) if user or address else None
        if budget and budget.is_hopeless:
            raise MESSAGES.refusal()
        return budget

    def _table(self, table: str) -> LiveTable:
        self._site.router.check_lease()
        return self._hall.tables.find(table)

    def _answer(self, n: int, refusal: Refusal | None) -> None:
        if refusal is None:
            self.stream.send(Done(n))
        elif isinstance(refusal, Moved):
            self.stream.send(NotHere(n))
        else:
            self.stream.send(Refused(n, refusal.code, refusal.message))

    def _start(self, message: RunRequest) -> None:
        # A wait is ended by `Cancel`.
        hung_up = asyncio.Event().wait if message.may_wait else None
        user = message.caller.user.id if message.caller else None
        bill = Bill(self._budget_of(user, message.address or None))
        call = Call(
            self._site,
            message.caller,
            message.address,
            bill,
            send=self._socket(message),
            hung_up=hung_up,
        )
        self._running[message.n] = call, asyncio.create_task(bill.run(self._run(message, call)))

    def _socket(self, message: RunRequest) -> Callable[[bytes], None] | None:
        if message.socket is None or message.caller is None:
            return None
        socket = RemoteSocket(self, message.socket, message.caller.user.id, None)
        return self.sockets.setdefault(message.socket, socket).send

    async def _run(self, message: RunRequest, call: Call) -> None:
        try:
            self._site.router.check_lease()
            request = _read_request(message.request)
            if HANDLERS[type(request)].at_leader and not self._site.router.is_leader:
                raise Moved
            self.stream.send(Done(message.n, encode(await call.run_here(request))))
        except Exception as error:
            self._answer(message.n, as_refusal(error))
        del self._running[message.n]
        if call.send and message.socket not in self.sockets:
            # The socket closed while its request waited.
            self._hall.seeks.socket_closed(call.user.id, call.send)

    def _cancel(self, n: int) -> None:
        if n in self._running:
            self._running[n][0].end()
        elif socket := self.sockets.pop(n, None):
            if socket.live:
                self._hall.attendance.unwatch(socket.live, socket)
            elif socket.user:
                self._hall.seeks.socket_closed(socket.user, socket.send)

    def _broken(self) -> None:
        for n in [*self._running, *self.sockets]:
            self._cancel(n)
