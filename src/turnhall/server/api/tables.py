"""Read a table, and give it commands. These run on the node that has it."""

from collections.abc import Callable
from typing import TypeVar

from msgspec import UNSET, Struct, UnsetType

from turnhall.hall.live import BEFORE_ALL, LiveTable
from turnhall.hall.signal import Signal
from turnhall.hall.table.commands import COMMANDS
from turnhall.hall.table.events import KEPT_EVENTS, announced_since, heard_by
from turnhall.protocol import commands
from turnhall.protocol.commands import Request
from turnhall.protocol.messages import Event, State, TableMessage
from turnhall.protocol.refusal import Moved, no_table
from turnhall.protocol.replies import Stay
from turnhall.server.api.operation import Call, Wait, operation
from turnhall.server.router import Answer
from turnhall.store import stays
from turnhall.store.rows import match_key

T = TypeVar("T")

_MOST_STAYS = 200


class GetTable(Request, tag="table", kw_only=True):
    """Who is at a table, as soon as its tag is not `after`."""

    table: str
    after: str | None = None
    wait: Wait = 0


class GetState(Request, tag="state", kw_only=True):
    """The match as you may see it, as soon as its version is not `after`."""

    table: str
    after: int | None = None
    wait: Wait = 0
    # False leaves out a board that the game draws in Python, and saves drawing it.
    board: bool = True


class GetEvents(Request, tag="events", kw_only=True):
    """The match's newest events, of those that you may see."""

    table: str


class Events(Struct):
    """A match's newest events. `earlier` counts the entries that had events before these."""

    match: str | None
    version: int
    events: list[Event]
    earlier: int
    # Only where players come and go: who has lately sat where.
    stays: list[Stay] | UnsetType = UNSET


@operation("GET", "/api/tables/{table}")
async def table(call: Call, request: GetTable) -> TableMessage:
    def message(live: LiveTable) -> TableMessage:
        return live.table_message(call.user_id, call.hall.time.now())

    return message(await _poll(call, request, lambda live: message(live).tag))


@operation("GET", "/api/tables/{table}/state")
async def state(call: Call, request: GetState) -> State:
    live = await _poll(call, request, lambda live: live.committed.version)
    after = BEFORE_ALL if request.after is None else request.after
    return _state(call, live, after, draws=request.board)


@operation("GET", "/api/tables/{table}/events")
async def events(call: Call, request: GetEvents) -> Events:
    live = call.hall.tables.find(request.table)
    call.hall.attendance.look(live, call.user_id)
    table, now = live.committed, call.hall.time.now()
    seat = live.state(call.user_id, table.version, now, stopped=False, draws=False).seat
    heard = heard_by(table.events, seat, BEFORE_ALL, KEPT_EVENTS)
    shown = announced_since(table.events, heard[0].ply - 1) if heard else table.announced
    earlier = max(0, table.announced - shown)
    reply = Events(table.room.match, table.version, heard, earlier)
    if table.room.is_drop_in and reply.match:
        key = match_key(reply.match)
        reply.stays = await call.site.database.read(stays.of_match, key, _MOST_STAYS)
    return reply


@operation("POST", "/api/tables/{table}/moves")
async def move(call: Call, request: commands.Move) -> State:
    before = call.hall.tables.find(request.table).committed.version
    return await _obey(call, request, lambda live: _state(call, live, before))


async def command(call: Call, request: commands.Command) -> TableMessage:
    now = call.hall.time.now
    return await _obey(call, request, lambda live: live.table_message(call.user_id, now()))


for _kind in COMMANDS:
    if _kind is not commands.Move:
        operation("POST", f"/api/tables/{{table}}/{_kind.__struct_config__.tag}", _kind)(command)


async def _obey(call: Call, request: commands.Command, show: Callable[[LiveTable], T]) -> T:
    """Run a command at its table.

    The reply is made as the command is committed, before any later one is shown.
    """
    user, live, done = call.user, call.hall.tables.find(request.table), Answer[T]()
    call.hall.command(
        live,
        user,
        request,
        lambda refusal: done.set(refusal or show(live)),
        gateway=call.me.gateway,
    )
    return await done.get()


async def _poll(
    call: Call, request: GetTable | GetState, mark: Callable[[LiveTable], object]
) -> LiveTable:
    hall, user = call.hall, call.user_id
    live = hall.tables.find(request.table)
    if user:
        hall.attendance.arrive(live, user)
    woken = Signal()
    live.changed.add(woken.fire)
    if isinstance(request, GetTable):
        live.table_polls[woken.fire] = user
    try:
        await call.wait(woken, lambda: live.is_gone or mark(live) != request.after, request.wait)
    finally:
        live.changed.discard(woken.fire)
        live.table_polls.pop(woken.fire, None)
        if user:
            hall.attendance.depart(live, user)
    if live.is_gone:
        raise no_table() if live.committed.closed else Moved()
    return live


def _state(call: Call, live: LiveTable, after: int, *, draws: bool = True) -> State:
    now, stopped = call.hall.time.now(), call.hall.commits.is_down
    return live.state(call.user_id, after, now, stopped=stopped, draws=draws)
