"""The blocking client, for code with no event loop.

It runs the asyncio client on a thread of its own, which keeps the connection alive while the caller
is busy.
"""

import asyncio
import math
import threading
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from concurrent.futures import wait
from functools import wraps
from operator import attrgetter
from typing import Any, Concatenate, Generic, ParamSpec, Self, TypeAlias, TypeVar, cast

from turnhall.client.client import AsyncClient
from turnhall.client.messages import Event, Room, State, Timer
from turnhall.client.refusal import Refusal
from turnhall.client.table import AsyncTable

P = ParamSpec("P")
T = TypeVar("T")
Work: TypeAlias = Coroutine[Any, Any, T]


class _Thread:
    def __init__(self) -> None:
        self.is_running = True
        self._loop = asyncio.new_event_loop()
        self._stopped = asyncio.Event()
        self._thread = threading.Thread(target=self._serve, name="turnhall.client", daemon=True)
        self._thread.start()

    def run(self, work: Work[T]) -> T:
        if not self.is_running:
            work.close()
            raise Refusal("offline", "The client is closed.")
        if threading.current_thread() is self._thread:
            work.close()
            raise RuntimeError("A callback cannot make a request: it would wait for itself.")
        future = asyncio.run_coroutine_threadsafe(work, self._loop)
        try:
            # On Windows, Ctrl+C cannot interrupt a wait that has no timeout.
            while not future.done():
                wait([future], timeout=0.25)
            return future.result()
        finally:
            future.cancel()

    def stop(self) -> None:
        self.is_running = False
        self._loop.call_soon_threadsafe(self._stopped.set)
        self._thread.join()

    def _serve(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._stopped.wait())


class _Blocking:
    def __init__(self, inner: Any, thread: _Thread) -> None:
        self._inner = inner
        self._thread = thread


class _Shared(Generic[T]):
    """An attribute that is read from the object on the thread."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._read = attrgetter(f"_inner.{name}")

    def __get__(self, instance: _Blocking | None, owner: type) -> T:
        return cast(T, self if instance is None else self._read(instance))


def _waits(method: Callable[Concatenate[Any, P], Work[T]]) -> Callable[Concatenate[Any, P], T]:
    @wraps(method)
    def call(self: _Blocking, /, *args: P.args, **kwargs: P.kwargs) -> T:
        return self._thread.run(method(self._inner, *args, **kwargs))

    return call


def _yields(
    method: Callable[Concatenate[Any, P], AsyncIterator[T]],
) -> Callable[Concatenate[Any, P], Iterator[T]]:
    async def step(items: AsyncIterator[T]) -> T | None:
        return await anext(items, None)

    @wraps(method)
    def call(self: _Blocking, /, *args: P.args, **kwargs: P.kwargs) -> Iterator[T]:
        items = method(self._inner, *args, **kwargs)
        while (item := self._thread.run(step(items))) is not None:
            yield item

    return call


class Table(_Blocking):
    """An `AsyncTable` whose methods block."""

    id = _Shared[str]()
    room = _Shared[Room]()
    state = _Shared[State]()
    events = _Shared[list[Event]]()
    clocks = _Shared[list[float]]()
    timers = _Shared[list[Timer]]()
    age = _Shared[float]()

    turns = _yields(AsyncTable.turns)
    changes = _yields(AsyncTable.changes)
    wait = _waits(AsyncTable.wait)
    play = _waits(AsyncTable.play)
    undo = _waits(AsyncTable.undo)
    play_with = _waits(AsyncTable.play_with)
    sit = _waits(AsyncTable.sit)
    stand = _waits(AsyncTable.stand)
    start = _waits(AsyncTable.start)
    remove = _waits(AsyncTable.remove)
    invite = _waits(AsyncTable.invite)
    uninvite = _waits(AsyncTable.uninvite)
    move_seat = _waits(AsyncTable.move_seat)
    configure = _waits(AsyncTable.configure)
    ready = _waits(AsyncTable.ready)
    unready = _waits(AsyncTable.unready)
    point_at = _waits(AsyncTable.point_at)
    choose_colour = _waits(AsyncTable.choose_colour)
    add_bot = _waits(AsyncTable.add_bot)
    draw = _waits(AsyncTable.draw)
    takeback = _waits(AsyncTable.takeback)
    hurry = _waits(AsyncTable.hurry)
    resign = _waits(AsyncTable.resign)
    abort = _waits(AsyncTable.abort)
    claim = _waits(AsyncTable.claim)
    claims = _waits(AsyncTable.claims)
    past = _yields(AsyncTable.past)
    chat = _waits(AsyncTable.chat)
    mute = _waits(AsyncTable.mute)
    leave = _waits(AsyncTable.leave)
    unwatch = _waits(AsyncTable.unwatch)


def _gives_table(
    method: Callable[Concatenate[Any, P], Work[AsyncTable]],
) -> Callable[Concatenate[Any, P], Table]:
    @wraps(method, assigned=("__name__", "__doc__"))
    def call(self: _Blocking, /, *args: P.args, **kwargs: P.kwargs) -> Table:
        return Table(self._thread.run(method(self._inner, *args, **kwargs)), self._thread)

    return call


class Client(_Blocking):
    """An `AsyncClient` whose methods block."""

    def __init__(
        self, address: str, token: str | None = None, *, patience: float = math.inf
    ) -> None:
        super().__init__(AsyncClient(address, token, patience=patience), _Thread())

    def __enter__(self) -> Self:
        try:
            self.connect()
        except BaseException:
            self.close()
            raise
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        """Disconnect. Seats are kept."""
        if self._thread.is_running:
            self._thread.run(self._inner.close())
            self._thread.stop()

    def play_tournament(self, tournament: str) -> Iterator[Table]:
        """Enter a tournament, and yield the table of each of your matches until it is over."""
        for table in _yields(AsyncClient.play_tournament)(self, tournament):
            yield Table(table, self._thread)

    address = _Shared[str]()
    token = _Shared[str | None]()
    is_online = _Shared[bool]()

    connect = _waits(AsyncClient.connect)
    ask = _waits(AsyncClient.ask)
    guest = _waits(AsyncClient.guest)
    register = _waits(AsyncClient.register)
    login = _waits(AsyncClient.login)
    logout = _waits(AsyncClient.logout)
    me = _waits(AsyncClient.me)
    inbox = _waits(AsyncClient.inbox)
    mark_read = _waits(AsyncClient.mark_read)
    notices = _yields(AsyncClient.notices)
    games = _waits(AsyncClient.games)
    tables = _waits(AsyncClient.tables)
    lobby = _yields(AsyncClient.lobby)
    user = _waits(AsyncClient.user)
    stats = _waits(AsyncClient.stats)
    online = _waits(AsyncClient.online)
    find_users = _waits(AsyncClient.find_users)
    follows = _waits(AsyncClient.follows)
    follow = _waits(AsyncClient.follow)
    blocks = _waits(AsyncClient.blocks)
    block = _waits(AsyncClient.block)
    decline = _waits(AsyncClient.decline)
    history = _waits(AsyncClient.history)
    leaderboard = _waits(AsyncClient.leaderboard)
    record = _waits(AsyncClient.record)
    create_tournament = _waits(AsyncClient.create_tournament)
    tournaments = _waits(AsyncClient.tournaments)
    tournament = _waits(AsyncClient.tournament)
    tournament_result = _waits(AsyncClient.tournament_result)
    join_tournament = _waits(AsyncClient.join_tournament)
    leave_tournament = _waits(AsyncClient.leave_tournament)
    start_tournament = _waits(AsyncClient.start_tournament)
    create = _gives_table(AsyncClient.create)
    join = _gives_table(AsyncClient.join)
    quick_join = _gives_table(AsyncClient.quick_join)
    seek = _gives_table(AsyncClient.seek)
    watch = _gives_table(AsyncClient.watch)
