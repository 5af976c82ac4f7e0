"""How a request is declared, and what its handler is given."""

import asyncio
import re
import time
import typing
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress
from typing import Annotated, Any, Literal, Protocol, TypeAlias, TypeVar

from msgspec import Meta, Struct
from msgspec.structs import replace

from turnhall.accounts.accounts import Caller
from turnhall.hall.live import LiveTable
from turnhall.hall.signal import Signal
from turnhall.hall.table.draft import Action
from turnhall.protocol.commands import Request
from turnhall.protocol.refusal import ClientGone, Moved, Refusal
from turnhall.protocol.user import User
from turnhall.server.api.codes import find_table
from turnhall.server.guards.billing import Bill
from turnhall.server.router import FOLLOW_SECONDS, RETRY_SECONDS, Answer
from turnhall.server.site import Site

MAX_WAIT = 50
MAX_PAGE = 100
# How long one of many tables is waited for, since its node may have gone silent.
REACH_SECONDS = 2.0

Method: TypeAlias = Literal["GET", "POST", "DELETE"]
Handler = TypeVar("Handler", bound=Callable[..., Awaitable[Any]])
PartHandler = TypeVar("PartHandler", bound=Callable[..., AsyncIterator[bytes]])
Wait: TypeAlias = Annotated[float, Meta(ge=0, description="Seconds to wait for a change.")]


class Paged(Request, kw_only=True):
    cursor: str | None = None
    limit: Annotated[int, Meta(ge=1)] = 50

    @property
    def size(self) -> int:
        return min(self.limit, MAX_PAGE)


def read_cursor(cursor: str | None) -> int | None:
    if not cursor:
        return None
    if not re.fullmatch(r"[0-9]{1,18}", cursor):
        raise Refusal("bad_request", "A cursor is the `next` of the page before.")
    return int(cursor)


def age_cursor(created: float, last: str) -> str:
    """The cursor for what is older than the item with this time and id."""
    return f"{created!r}_{last}"


def read_age(cursor: str | None) -> tuple[float, str] | None:
    """Read an `age_cursor`."""
    if not cursor:
        return None
    created, _, last = cursor.partition("_")
    try:
        return float(created), last
    except ValueError:
        raise Refusal("bad_request", "A cursor is the `next` of the page before.") from None


class HasTag(Protocol):
    @property
    def tag(self) -> str: ...


Tagged = TypeVar("Tagged", bound=HasTag)


class Done(Struct):
    """The reply when there is nothing to say."""


class Call:
    """One request: who made it, and how it came."""

    def __init__(
        self,
        site: Site,
        caller: Caller | None,
        address: str,
        bill: Bill | None = None,
        *,
        send: Callable[[bytes], None] | None = None,
        hung_up: Callable[[], Awaitable[object]] | None = None,
        hello: Callable[[str], Awaitable[None]] | None = None,
        agent: str = "",
        language: Callable[[], str] = lambda: "en",
    ) -> None:
        self.site = site
        self.hall = site.hall
        self.caller = caller
        self.address = address
        self.bill = bill or Bill()
        # A socket's way of sending; or, on HTTP, something that returns when the client goes.
        self.send = send
        self.hung_up = hung_up
        # A socket's way of changing its token; or, on HTTP, the User-Agent.
        self.hello = hello
        self.agent = agent
        # Gives the language that its client reads. Few requests need to know.
        self.language = language
        self._woken = asyncio.Event()
        self._is_over = self._is_revoked = False

    @property
    def me(self) -> Caller:
        return require(self.caller)

    @property
    def user(self) -> User:
        return self.me.user

    @property
    def user_id(self) -> str | None:
        return self.caller.user.id if self.caller else None

    async def run(self, request: Request) -> Any:
        """Carry out any request, and return its reply. Raises `Refusal`."""
        router, handling = self.site.router, HANDLERS[type(request)]
        give_up_at = time.monotonic() + FOLLOW_SECONDS + min(getattr(request, "wait", 0), MAX_WAIT)
        while True:
            try:
                if handling.at_leader:
                    return await router.run_at_leader(self, request)
                if (name := getattr(request, "table", None)) is None:
                    return await handling.handler(self, request)
                table = await find_table(self.site, name, self.user_id, self.address)
                return await router.run_at_table(table, self, replace(request, table=table))
            except Moved:
                if router.is_alone or time.monotonic() > give_up_at:
                    raise
            await asyncio.sleep(RETRY_SECONDS)

    async def try_to_run(self, request: Request) -> Any:
        """Like `run`, but gives None if the request is refused or its table is out of reach."""
        with suppress(Refusal, TimeoutError):
            async with asyncio.timeout(REACH_SECONDS):
                return await self.run(request)
        return None

    def run_here(self, request: Request) -> Awaitable[Any]:
        return HANDLERS[type(request)].handler(self, request)

    async def change(self, live: LiveTable, action: Action) -> None:
        """Change a table that is on this node, and wait until that is stored. Raises `Refusal`."""
        stored = Answer[None]()
        self.hall.changes.act(live, action, stored.set)
        await stored.get()

    async def give_way(self) -> None:
        """Let other tasks run, and raise if the client has gone. Call this often in long work."""
        if not self.bill.is_due_to_give_way:
            return
        gone = asyncio.ensure_future(self.hung_up()) if self.hung_up else None
        try:
            await self.bill.give_way()
            if gone and gone.done():
                raise ClientGone
        finally:
            if gone:
                gone.cancel()

    async def poll(
        self,
        signal: Signal,
        read: Callable[[], Awaitable[Tagged]],
        after: str | None,
        seconds: float,
    ) -> Tagged:
        """Read something again at each signal, until its tag is not `after` or the time is up."""
        until, has_news = time.monotonic() + min(seconds, MAX_WAIT), asyncio.Event()
        signal.add(has_news.set)
        try:
            while (found := await read()).tag == after:
                await self.wait(signal, has_news.is_set, until - time.monotonic())
                if self._is_over or not has_news.is_set() or time.monotonic() >= until:
                    break
                has_news.clear()
            return found
        finally:
            signal.discard(has_news.set)

    async def wait(self, signal: Signal, has_changed: Callable[[], bool], seconds: float) -> None:
        """Wait for a change, as a long poll. A socket has `watch` for this, so it does not wait."""
        connections, limits, user = self.site.connections, self.site.limits, self.user_id
        if self.hung_up is None or seconds <= 0 or connections.are_ending or has_changed():
            return
        limits.check_connections(user, self.address)
        limits.count_connection(user, self.address, +1)
        timer = asyncio.get_running_loop().call_later(min(seconds, MAX_WAIT), self.end)
        gone = asyncio.ensure_future(self.hung_up())
        gone.add_done_callback(lambda _: None if gone.cancelled() else self.end())
        signal.add(self._woken.set)
        connections.add(self)
        self.bill.rest()
        try:
            while not (self._is_over or has_changed()):
                self._woken.clear()
                await self._woken.wait()
        finally:
            limits.count_connection(user, self.address, -1)
            connections.open.discard(self)
            signal.discard(self._woken.set)
            timer.cancel()
            gone.cancel()
        if self._is_revoked:
            raise Refusal("unauthorized", "That token has been revoked.")
        await self.bill.take_turn()

    async def linger(self) -> None:
        """Wait until the client goes, the server stops or the longest wait is over."""
        await self.wait(Signal(), lambda: False, MAX_WAIT)

    def end(self) -> None:
        self._is_over = True
        self._woken.set()

    def revoke(self) -> None:
        self._is_revoked = True
        self.end()


def require(caller: Caller | None) -> Caller:
    if caller is None:
        raise Refusal("unauthorized", "This needs a token. POST /api/guests gives you one.")
    return caller


class Handling(Struct, frozen=True):
    """How a request is run: on the node with its `table`, on the leader, or where it arrived."""

    request: type[Request]
    reply: Any
    handler: Callable[[Call, Any], Awaitable[Any]]
    at_leader: bool


class Operation(Struct, frozen=True):
    method: Method
    path: str
    request: type[Request]
    reply: Any

    @property
    def name(self) -> str:
        return str(self.request.__struct_config__.tag)

    @property
    def path_fields(self) -> list[str]:
        return re.findall(r"{(\w+)}", self.path)


HANDLERS: dict[type[Request], Handling] = {}
# Those that clients may send.
OPERATIONS: dict[type[Request], Operation] = {}
# Those whose replies may be too large to build, and how HTTP sends each in parts.
PART_HANDLERS: dict[type[Request], Callable[[Call, Any], AsyncIterator[bytes]]] = {}


def in_parts(request: type[Request]) -> Callable[[PartHandler], PartHandler]:
    """Declare a second handler for HTTP, which yields the same reply's JSON bit by bit."""

    def declare(handler: PartHandler) -> PartHandler:
        PART_HANDLERS[request] = handler
        return handler

    return declare


def internal(
    request: type[Request] | None = None, *, at_leader: bool = False
) -> Callable[[Handler], Handler]:
    """Declare a handler with no route. Its annotations give its request and its reply."""

    def declare(handler: Handler) -> Handler:
        hints = typing.get_type_hints(handler)
        taken = request or hints["request"]
        HANDLERS[taken] = Handling(taken, hints["return"], handler, at_leader)
        return handler

    return declare


def operation(
    method: Method, path: str, request: type[Request] | None = None, *, at_leader: bool = False
) -> Callable[[Handler], Handler]:
    """Declare a handler, and offer it on HTTP and the socket."""

    def declare(handler: Handler) -> Handler:
        taken = request or typing.get_type_hints(handler)["request"]
        internal(taken, at_leader=at_leader)(handler)
        OPERATIONS[taken] = Operation(method, path, taken, HANDLERS[taken].reply)
        return handler

    return declare
