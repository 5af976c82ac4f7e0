"""One client's socket. A move goes from here to the hall and back with no task and no await."""

import asyncio
import operator
import time
from collections import deque
from collections.abc import Callable, Coroutine
from functools import partial, reduce
from typing import Any

import msgspec

from turnhall.hall.accounts import Caller
from turnhall.hall.commands import Command, Create, Request, RequestId
from turnhall.hall.limits import MESSAGES, TABLES_PER_SOCKET, Bucket, message_cost
from turnhall.hall.messages import Error, encode
from turnhall.hall.refusal import Refusal, as_refusal
from turnhall.server.api import OPERATIONS, Call
from turnhall.server.api.operation import require
from turnhall.server.api.quick_join import QuickJoin
from turnhall.server.codes import find_table
from turnhall.server.decoding import decode
from turnhall.server.identity import check_token
from turnhall.server.site import Site
from turnhall.server.sockets.requests import (
    Echo,
    Envelope,
    Hello,
    Ok,
    Ping,
    Pong,
    Unwatch,
    UnwatchLobby,
    Watch,
    WatchLobby,
)
from turnhall.server.sockets.wire import Close, Wire

# A client that is this far past its rate, or has this much waiting behind one request, is closed.
_REFUSALS = 1000
_BACKLOG_BYTES = 4 << 20

REQUESTS = (*OPERATIONS, Hello, Watch, Unwatch, WatchLobby, UnwatchLobby, Ping, Echo)
_read_request = msgspec.json.Decoder(reduce(operator.or_, REQUESTS)).decode
_read_envelope = msgspec.json.Decoder(Envelope).decode


class Connection:
    __slots__ = (
        "_address",
        "_backlog",
        "_backlog_bytes",
        "_bucket",
        "_counted_as",
        "_is_closed",
        "_probe",
        "_refusals",
        "_site",
        "_task",
        "_watching",
        "_wire",
        "caller",
        "lag",
        "send",
    )

    def __init__(self, site: Site, caller: Caller | None, address: str, wire: Wire) -> None:
        self.caller = caller
        self.send: Callable[[bytes], None] = partial(site.outbox.send, wire)
        # The round trip, as the server last measured it.
        self.lag = 0.0
        self._site = site
        self._address = address
        self._wire = wire
        self._bucket = Bucket(MESSAGES, time.monotonic()) if site.limits.enabled else None
        self._refusals = 0
        self._probe = (0, 0.0)
        self._watching: set[str] = set()
        # While a request waits for the database, later ones wait here, to keep their order.
        self._task: asyncio.Task[None] | None = None
        self._backlog: deque[tuple[Request, int]] | None = None
        self._backlog_bytes = 0
        self._is_closed = False
        self._counted_as = self._user_id
        site.sessions.open.add(self)
        self._count(+1)

    # From the driver.

    def receive(self, data: bytes) -> None:
        if self._is_closed:
            return
        try:
            request = decode(_read_request, data)
        except Refusal as refusal:
            self._refuse_unread(data, refusal)
            return
        if self._bucket and not self._is_within_rate(self._bucket, request):
            self._fail(request, MESSAGES.refusal())
        elif self._backlog is None:
            self._handle(request)
        elif self._backlog_bytes > _BACKLOG_BYTES:
            self._close(Close.POLICY, "Too many requests are waiting.")
        else:
            self._backlog.append((request, len(data)))
            self._backlog_bytes += len(data)

    def receive_binary(self) -> None:
        self._refuse_unread(b"", Refusal("bad_request", "Send JSON in a text message, not binary."))

    def closed(self) -> None:
        self._is_closed = True
        self._count(-1)
        self._site.sessions.open.discard(self)
        self._site.lobby.unwatch(self.send)
        self._leave_all()

    # From the hall and the site.

    def table_closed(self, table: str) -> None:
        self._watching.discard(table)

    def revoke(self) -> None:
        self._leave_all()
        self.caller = None
        close = partial(self._close, Close.REVOKED, "The token was revoked.")
        if self._task:
            # If this socket asked for it, its `ok` goes first.
            self._task.add_done_callback(lambda _: close())
        else:
            close()

    def end(self) -> None:
        self._close(Close.RESTARTING, "The server is stopping.")

    def _handle(self, request: Request) -> None:
        try:
            if isinstance(request, Command | Watch):
                table = self._site.usher.at_hand(request.table)
                # A code may be a guess, which `find_table` charges for.
                if table and (table == request.table or table in self._watching):
                    self._at_table(request, table)
                else:
                    self._await(request, self._fetch_table(request))
            elif isinstance(request, Hello | WatchLobby) or type(request) in OPERATIONS:
                self._await(request, self._run(request))
            else:
                self._handle_own(request)
                self._answer(request, None, None)
        except Exception as error:
            self._fail(request, error)

    def _at_table(self, request: Command | Watch, table: str) -> None:
        usher, reply = self._site.usher, partial(self._answer, request, table)
        if isinstance(request, Command):
            usher.command(table, require(self.caller).user, request, reply, self.lag)
            return
        if table not in self._watching:
            self._site.limits.cap(len(self._watching), TABLES_PER_SOCKET, "tables in view")
        self._watching.add(table)
        usher.watch(table, self, self._user_id, request.after, reply)

    async def _fetch_table(self, request: Command | Watch) -> None:
        if isinstance(request, Command):
            require(self.caller)
        table = await find_table(self._site, request.table, self._user_id, self._address)
        self._at_table(request, table)

    async def _run(self, request: Request) -> None:
        table = result = None
        if isinstance(request, Hello):
            await self._hello(request.token)
        elif isinstance(request, WatchLobby):
            await self._site.lobby.watch(self.send, self._user_id)
        else:
            call = Call(self._site, self.caller, self._address, send=self.send, hello=self._hello)
            result = await call.run(request)
            table = result.id if isinstance(request, Create | QuickJoin) else None
        if request.id is not None:
            self.send(encode(Ok(request.id, table, result)))

    def _handle_own(self, request: Request) -> None:
        site = self._site
        match request:
            case Unwatch():
                if table := site.usher.watched_as(request.table, self._watching):
                    self._watching.remove(table)
                    site.usher.unwatch(table, self)
            case UnwatchLobby():
                site.lobby.unwatch(self.send)
            case Ping():
                self._probe = self._probe[0] + 1, time.monotonic()
                self.send(encode(Pong(self._probe[0])))
            case Echo() if request.probe and request.probe == self._probe[0]:
                self.lag = time.monotonic() - self._probe[1]

    @property
    def _user_id(self) -> str | None:
        return self.caller.user.id if self.caller else None

    async def _hello(self, token: str) -> None:
        caller, watched = await check_token(self._site, token, self._address), set(self._watching)
        if caller.user.id != self._counted_as:
            self._site.limits.check_user_connections(caller.user.id)
        self._leave_all()
        self._count(-1)
        self.caller, self._counted_as = caller, caller.user.id
        self._count(+1)
        self._site.lobby.change_user(self.send, caller.user.id)
        for table in filter(self._site.usher.at_hand, watched):
            self._at_table(Watch(table=table), table)

    def _count(self, change: int) -> None:
        if self in self._site.sessions.open:
            self._site.limits.count_connection(self._counted_as, self._address, change)

    def _leave_all(self) -> None:
        usher = self._site.usher
        while self._watching:
            usher.unwatch(self._watching.pop(), self)
        if self.caller:
            usher.socket_closed(self.caller.user.id, self.send)

    def _await(self, request: Request, work: Coroutine[Any, Any, None]) -> None:
        async def finish() -> None:
            try:
                await work
            except Exception as error:
                self._fail(request, error)
            self._carry_on()

        if self._backlog is None:
            self._backlog = deque()
        self._task = asyncio.get_running_loop().create_task(finish())

    def _carry_on(self) -> None:
        self._task = None
        while self._backlog and not (self._task or self._is_closed):
            request, size = self._backlog.popleft()
            self._backlog_bytes -= size
            self._handle(request)
        if self._task is None:
            self._backlog = None
        if self._is_closed:
            # Undo what the request did for a socket that closed while it waited.
            self._site.lobby.unwatch(self.send)
            self._leave_all()

    def _answer(self, request: Request, table: str | None, refusal: Refusal | None) -> None:
        if refusal:
            self._site.metrics.refusals.labels(refusal.code).inc()
            self.send(encode(Error.of(refusal, table, request.id)))
        elif request.id is not None:
            self.send(encode(Ok(request.id, table)))

    def _fail(self, request: Request, error: Exception) -> None:
        self._answer(request, getattr(request, "table", None), as_refusal(error))

    def _refuse_unread(self, data: bytes, refusal: Refusal) -> None:
        request_id: RequestId | None = None
        table = None
        try:
            envelope = decode(_read_envelope, data)
            request_id, table = envelope.id, envelope.table
        except Refusal:
            pass
        if self._bucket and not self._is_within_rate(self._bucket, None):
            refusal = MESSAGES.refusal()
        self.send(encode(Error.of(refusal, table if isinstance(table, str) else None, request_id)))

    def _is_within_rate(self, bucket: Bucket, request: Request | None) -> bool:
        game = self._site.usher.game_at(request.table) if isinstance(request, Command) else None
        cost = message_cost(game.tick_seconds if game else None)
        if bucket.take(time.monotonic(), cost):
            if self._refusals:
                self._refusals -= 1
            return True
        self._refusals += 1
        if self._refusals > _REFUSALS:
            self._close(Close.POLICY, "Too many messages.")
        return False

    def _close(self, code: Close, reason: str) -> None:
        self._is_closed = True
        self._site.outbox.settle(self._wire)
        self._wire.close(code, reason)
