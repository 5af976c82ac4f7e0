"""One client's socket. A move goes from here to the hall and back with no task and no await."""

import operator
import time
from codecs import BOM_UTF8
from functools import partial, reduce

import msgspec

from turnhall.accounts.accounts import Caller
from turnhall.protocol.commands import Command, Create, Request, RequestId
from turnhall.protocol.limits import (
    TABLES_PER_SOCKET,
    WATCHES_PER_ADDRESS,
    WATCHES_PER_USER,
    message_cost,
)
from turnhall.protocol.messages import Error, encode
from turnhall.protocol.refusal import Refusal, as_refusal
from turnhall.protocol.socket_only import (
    Echo,
    Envelope,
    Hello,
    Ok,
    Ping,
    Pong,
    Unwatch,
    UnwatchInbox,
    UnwatchLobby,
    Watch,
    WatchAnnouncement,
    WatchInbox,
    WatchLobby,
)
from turnhall.server.api import OPERATIONS, Call
from turnhall.server.api.codes import find_table
from turnhall.server.api.operation import require
from turnhall.server.api.quick_join import QuickJoin
from turnhall.server.guards.billing import Bill, stored_by
from turnhall.server.guards.decoding import decode
from turnhall.server.http.identity import check_token
from turnhall.server.http.language import translated
from turnhall.server.site import Site
from turnhall.server.sockets.intake import Intake
from turnhall.server.wire import BatchWire, Close

REQUESTS = (
    *OPERATIONS,
    Hello,
    Watch,
    Unwatch,
    WatchLobby,
    UnwatchLobby,
    WatchInbox,
    UnwatchInbox,
    WatchAnnouncement,
    Ping,
    Echo,
)
_read_request = msgspec.json.Decoder(reduce(operator.or_, REQUESTS)).decode
_read_envelope = msgspec.json.Decoder(Envelope).decode


class _Watched(msgspec.Struct, gc=False):
    # What a message to the table takes from the socket's rate.
    cost: float
    patches: bool
    lines: bool


class Connection(Intake):
    __slots__ = (
        "_address",
        "_counted_as",
        "_language",
        "_probe",
        "_site",
        "_watching",
        "caller",
        "lag",
    )

    def __init__(
        self, site: Site, caller: Caller | None, address: str, wire: BatchWire, language: str = "en"
    ) -> None:
        self.caller = caller
        # The round trip, as the server last measured it.
        self.lag = 0.0
        self._site = site
        self._address = address
        self._language = language
        self._probe = (0, 0.0)
        self._watching: dict[str, _Watched] = {}
        self._counted_as = self._user_id
        super().__init__(wire, site.outbox, site.limits.budget_of(self._user_id, address))
        site.connections.add(self)
        self._count(+1)

    def closed(self) -> None:
        self._count(-1)
        self._site.connections.open.discard(self)
        super().closed()

    def table_closed(self, table: str) -> None:
        if table in self._watching:
            del self._watching[table]
            self._count_watch(-1)

    def revoke(self) -> None:
        self._site.inboxes.unwatch(self.send)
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

    def _take(self, data: bytes) -> None:
        try:
            request = decode(_read_request, data)
        except Refusal as refusal:
            self._refuse_unread(data, refusal)
            return
        try:
            if self._budget:
                self._budget.store(stored_by(request, len(data)))
            if isinstance(request, Command) and request.table in self._watching and self.caller:
                self._command(request, request.table, self.caller)
            else:
                self._handle(request)
        except Exception as error:
            self._fail(request, error)

    def _command(self, command: Command, table: str, caller: Caller) -> None:
        if self._bucket:
            watched = self._watching.get(table)
            if (cost := watched.cost if watched else self._cost_at(table)) < 1:
                self._bucket.take(time.monotonic(), cost - 1)
        reply = partial(self._answer, command, table)
        self._site.router.command(table, caller.user, command, reply, self.lag)

    def _cost_at(self, table: str) -> float:
        game = self._site.router.game_at(table)
        return message_cost(game.tick_seconds if game else None)

    def _handle(self, request: Request) -> None:
        if isinstance(request, Command | Watch):
            table = self._site.router.at_hand(request.table)
            # A code may be a guess, which `find_table` charges for.
            if table and (table == request.table or table in self._watching):
                self._at_table(request, table)
            else:
                self._start(lambda _: self._fetch_table(request), partial(self._fail, request))
        elif isinstance(request, Hello | WatchLobby | WatchInbox) or type(request) in OPERATIONS:
            self._start(partial(self._run, request), partial(self._fail, request))
        else:
            self._handle_own(request)
            self._answer(request, None, None)

    def _at_table(self, request: Command | Watch, table: str) -> None:
        if isinstance(request, Command):
            self._command(request, table, require(self.caller))
            return
        if table not in self._watching:
            limits = self._site.limits
            limits.cap(len(self._watching), TABLES_PER_SOCKET, "tables in view")
            if self._budget:
                most = WATCHES_PER_USER if self._counted_as else WATCHES_PER_ADDRESS
                limits.cap(self._budget.watches, most, "tables in view on all your sockets")
            self._count_watch(+1)
        self._watching[table] = _Watched(self._cost_at(table), request.patches, request.lines)
        reply = partial(self._answer, request, table)
        self._site.router.watch(
            table, self, self._user_id, request.after, request.patches, request.lines, reply
        )

    async def _fetch_table(self, request: Command | Watch) -> None:
        if isinstance(request, Command):
            require(self.caller)
        table = await find_table(self._site, request.table, self._user_id, self._address)
        self._at_table(request, table)

    async def _run(self, request: Request, bill: Bill) -> None:
        table = result = None
        if isinstance(request, Hello):
            await self._hello(request.token)
        elif isinstance(request, WatchLobby):
            await self._site.lobby.watch(self.send, self._user_id)
        elif isinstance(request, WatchInbox):
            await self._site.inboxes.watch(self.send, require(self.caller).user.id, self._language)
        else:
            ours = self._site, self.caller, self._address
            call = Call(
                *ours, bill, send=self.send, hello=self._hello, language=lambda: self._language
            )
            result = await call.run(request)
            table = result.id if isinstance(request, Create | QuickJoin) else None
        if request.id is not None:
            self.send(encode(Ok(request.id, table, result)))

    def _handle_own(self, request: Request) -> None:
        site = self._site
        match request:
            case Unwatch():
                if table := site.router.watched_as(request.table, self._watching):
                    self.table_closed(table)
                    site.router.unwatch(table, self)
            case UnwatchLobby():
                site.lobby.unwatch(self.send)
            case UnwatchInbox():
                site.inboxes.unwatch(self.send)
            case WatchAnnouncement():
                site.announcer.watch(self.send)
            case Ping():
                self._probe = self._probe[0] + 1, time.monotonic()
                self.send(encode(Pong(self._probe[0])))
            case Echo() if request.probe and request.probe == self._probe[0]:
                self.lag = time.monotonic() - self._probe[1]

    @property
    def _user_id(self) -> str | None:
        return self.caller.user.id if self.caller else None

    async def _hello(self, token: str) -> None:
        caller, watched = await check_token(self._site, token, self._address), dict(self._watching)
        if caller.user.id != self._counted_as:
            self._site.limits.check_user_connections(caller.user.id)
        self._leave_all()
        self._count(-1)
        self.caller, self._counted_as = caller, caller.user.id
        self._budget = self._site.limits.budget_of(caller.user.id, self._address)
        self._count(+1)
        if self in self._site.connections.open:
            self._site.connections.add(self)
        self._site.lobby.change_user(self.send, caller.user.id)
        self._site.inboxes.change_user(self.send, caller.user.id)
        for table in filter(self._site.router.at_hand, watched):
            asked = watched[table]
            self._at_table(Watch(table=table, patches=asked.patches, lines=asked.lines), table)

    def _count(self, change: int) -> None:
        if self in self._site.connections.open:
            self._site.limits.count_connection(self._counted_as, self._address, change)

    def _count_watch(self, change: int) -> None:
        if self._budget:
            self._budget.watches += change

    def _leave_all(self) -> None:
        router = self._site.router
        while self._watching:
            self._count_watch(-1)
            router.unwatch(self._watching.popitem()[0], self)
        if self.caller:
            router.socket_closed(self.caller.user.id, self.send)

    def _tidy_up(self) -> None:
        self._site.announcer.unwatch(self.send)
        self._site.inboxes.unwatch(self.send)
        self._site.lobby.unwatch(self.send)
        self._leave_all()

    def _answer(self, request: Request, table: str | None, refusal: Refusal | None) -> None:
        if refusal:
            self._refuse(refusal, table, request.id)
        elif request.id is not None:
            self.send(encode(Ok(request.id, table)))

    def _fail(self, request: Request, error: Exception) -> None:
        self._answer(request, getattr(request, "table", None), as_refusal(error))

    def _refuse_unread(self, data: bytes, refusal: Refusal) -> None:
        try:
            envelope = _read_envelope(data.removeprefix(BOM_UTF8))
        except (ValueError, RecursionError):
            envelope = Envelope()
        self._refuse(refusal, envelope.table_name, envelope.id)

    def _refuse(self, refusal: Refusal, table: str | None, id: RequestId | None) -> None:
        self._site.metrics.refusals.labels(refusal.code).inc()
        refusal = translated(refusal, self._site, self._language, table)
        self.send(encode(Error.of(refusal, table, id)))
