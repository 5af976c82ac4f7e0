"""This node's end of a line from a node whose clients want what it has."""

import asyncio
import operator
from collections.abc import Callable
from functools import cache, partial, reduce
from typing import Any

import msgspec

from turnhall.cluster.bus import Bus
from turnhall.cluster.line import Line
from turnhall.cluster.messages import (
    Ask,
    Bounced,
    Closed,
    Done,
    HangUp,
    Look,
    Obey,
    Refused,
    Show,
    ToHost,
)
from turnhall.hall.hall import COMMANDS
from turnhall.hall.live import LiveTable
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


class Visitor:
    """Stands here for one of the guest's sockets: watching a table, or seeking."""

    __slots__ = ("_host", "live", "n", "user")

    def __init__(self, host: "Host", n: int, user: str | None, live: LiveTable | None) -> None:
        self._host = host
        self.n = n
        self.user = user
        self.live = live

    def send(self, text: bytes) -> None:
        line = self._host.line
        last = line.outbox[-1] if line.outbox else None
        if type(last) is Show and last.text is text:
            last.others.append(self.n)
        else:
            line.send(Show(self.n, text, self.live.committed.version if self.live else 0, []))

    def table_closed(self, table: str) -> None:
        del self._host.visitors[self.n]
        self._host.line.send(Closed(self.n))

    def table_moved(self) -> None:
        del self._host.visitors[self.n]
        self._host.line.send(Bounced(self.n))


class Host:
    def __init__(self, site: Site, bus: Bus, guest: str, number: int) -> None:
        self.line = Line(bus, guest, number, self._hear, self._broken, is_guest=False)
        self.visitors: dict[int, Visitor] = {}
        self._site = site
        self._hall = site.hall
        self._running: dict[int, tuple[Call, asyncio.Task[None]]] = {}

    def _hear(self, message: ToHost) -> None:
        try:
            match message:
                case Obey():
                    live, reply = self._table(message.table), partial(self._answer, message.n)
                    command = _read_command(message.command)
                    with Bill(self._budget_of(message.user.id)).timed():
                        self._hall.command(live, message.user, command, reply, message.lag)
                case Look():
                    live = self._table(message.table)
                    visitor = self.visitors[message.n] = Visitor(
                        self, message.n, message.user, live
                    )
                    self._hall.attendance.watch(live, visitor, message.user, message.after)
                    self._answer(message.n, None)
                case Ask():
                    self._start(message)
                case HangUp():
                    self._hang_up(message.n)
        except Exception as error:
            self._answer(message.n, as_refusal(error))

    def _budget_of(self, user: str | None, address: str | None = None) -> Budget | None:
        """The client's own node makes it wait, but cannot know what its requests cost here."""
        budget = self._site.limits.budget_of(user, address) if user or address else None
        if budget and budget.is_hopeless:
            raise MESSAGES.refusal()
        return budget

    def _table(self, table: str) -> LiveTable:
        self._site.router.check_lease()
        return self._hall.tables.find(table)

    def _answer(self, n: int, refusal: Refusal | None) -> None:
        if refusal is None:
            self.line.send(Done(n))
        elif isinstance(refusal, Moved):
            self.line.send(Bounced(n))
        else:
            self.line.send(Refused(n, refusal.code, refusal.message))

    def _start(self, ask: Ask) -> None:
        # A wait is ended by `HangUp`.
        hung_up = asyncio.Event().wait if ask.may_wait else None
        user = ask.caller.user.id if ask.caller else None
        bill = Bill(self._budget_of(user, ask.address or None))
        call = Call(
            self._site, ask.caller, ask.address, bill, send=self._socket(ask), hung_up=hung_up
        )
        self._running[ask.n] = call, asyncio.create_task(bill.run(self._run(ask, call)))

    def _socket(self, ask: Ask) -> Callable[[bytes], None] | None:
        if ask.socket is None or ask.caller is None:
            return None
        visitor = Visitor(self, ask.socket, ask.caller.user.id, None)
        return self.visitors.setdefault(ask.socket, visitor).send

    async def _run(self, ask: Ask, call: Call) -> None:
        try:
            self._site.router.check_lease()
            request = _read_request(ask.request)
            if HANDLERS[type(request)].at_leader and not self._site.router.is_leader:
                raise Moved
            self.line.send(Done(ask.n, encode(await call.run_here(request))))
        except Exception as error:
            self._answer(ask.n, as_refusal(error))
        del self._running[ask.n]
        if call.send and ask.socket not in self.visitors:
            # The socket closed while its request waited.
            self._hall.seeks.socket_closed(call.user.id, call.send)

    def _hang_up(self, n: int) -> None:
        if n in self._running:
            self._running[n][0].end()
        elif visitor := self.visitors.pop(n, None):
            if visitor.live:
                self._hall.attendance.unwatch(visitor.live, visitor)
            elif visitor.user:
                self._hall.seeks.socket_closed(visitor.user, visitor.send)

    def _broken(self) -> None:
        for n in [*self._running, *self.visitors]:
            self._hang_up(n)
