"""The requests that start and stop a seek, and tell what the caller is doing now."""

from turnhall.hall.signal import Signal
from turnhall.hall.table.room import Room
from turnhall.protocol import commands
from turnhall.protocol.commands import Request
from turnhall.protocol.messages import Seeking, TableMessage, encode, tag_of
from turnhall.protocol.replies import Me
from turnhall.protocol.settings import Settings, read_settings, with_every_option
from turnhall.server.api.invitations import invitations_of
from turnhall.server.api.lobby import glance_at
from turnhall.server.api.opening import check_room
from turnhall.server.api.operation import Call, Done, Wait, internal, operation
from turnhall.server.api.quick_join import join_first
from turnhall.server.api.waiting import check_wait
from turnhall.store.play import directory
from turnhall.store.play.ratings import ratings_in


class Unseek(Request):
    """Stop looking for opponents."""


class GetMe(Request, tag="me", kw_only=True):
    """Your status, tables and seek, as soon as their tag is not `after`."""

    after: str | None = None
    wait: Wait = 0


class PollSeek(Request):
    pass


@operation("POST", "/api/seeks", at_leader=True)
async def seek(call: Call, request: commands.Seek) -> Seeking:
    user, game = call.user, call.hall.games.find(request.game)
    await check_wait(call)
    await check_room(call)
    ratings = await call.site.database.read(ratings_in, game.name, [user.id])
    may_join = game.rules.is_drop_in or (request.clock and request.clock.days)
    table = await _join_waiting(call, request) if may_join else None
    seeking = call.hall.seeks.seek(user, ratings[user.id], request, call.send, call.me.gateway)
    if call.send:
        call.send(encode(seeking))
    if table:
        call.hall.seeks.end_at(user.id, table.id)
    return seeking


async def _join_waiting(call: Call, seek: commands.Seek) -> TableMessage | None:
    """Seat a seeker who can play at once: in a running match, or in a standing seek's last seat."""
    rooms = await suited_rooms(call, seek, any_options=seek.any_options)
    ready = (r for r in rooms if r.in_match or (r.is_standing_seek and r.seats_lacking == 1))
    return await join_first(call, ready, ready=True, without=seek.without)


async def suited_rooms(call: Call, terms: commands.Terms, *, any_options: bool) -> list[Room]:
    """The public tables that have these terms and a free seat, oldest first."""
    rules = call.hall.games.find(terms.game).rules
    wanted = read_settings(rules, terms.options, terms.seats, terms.clock, rated=terms.rated)
    needed = (terms.options or {}) if any_options else wanted.options

    def suits(given: Settings) -> bool:
        has_options = all(given.options.get(name) == wanted.options.get(name) for name in needed)
        is_alike = (given.seats, given.clock) == (wanted.seats, wanted.clock)
        return has_options and is_alike and given.rated == wanted.rated

    rooms = await call.site.database.read(directory.waiting, wanted.game)
    return [room for room in rooms if suits(with_every_option(rules, room.settings))]


@operation("DELETE", "/api/seeks", at_leader=True)
async def unseek(call: Call, request: Unseek) -> Done:
    call.hall.seeks.unseek(call.user.id, call.send)
    return Done()


@internal(at_leader=True)
async def poll_seek(call: Call, request: PollSeek) -> tuple[Seeking | None, str | None]:
    return call.hall.seeks.poll(call.user.id)


@operation("GET", "/api/me")
async def me(call: Call, request: GetMe) -> Me:
    user, signals = call.user.id, call.hall.tables.user_signals
    signal = signals.setdefault(user, Signal())
    try:
        return await call.poll(signal, lambda: _me(call), request.after, request.wait)
    finally:
        if not signal:
            signals.pop(user, None)


async def _me(call: Call) -> Me:
    # In this order, a table that was found is among the tables.
    seeking, found = await call.run(PollSeek())
    rooms = await call.site.database.read(directory.tables_of, call.user.id)
    user, tables = call.user, await glance_at(call, (room.id for room in rooms))
    tables.sort(key=lambda table: (not table.your_turn, table.status == "over"))
    found = found if any(room.id == found for room in rooms) else None
    is_playing = any(table.status in ("countdown", "playing") for table in tables)
    # Leaves out what changes with every moment.
    steady = [
        (t.id, t.status, t.parked, t.your_turn, [p and p.user for p in t.players]) for t in tables
    ]
    searching = seeking and (seeking.game, seeking.players, seeking.rating_range[0] // 40)
    invitations = await invitations_of(call)
    return Me(
        id=user.id,
        name=user.name,
        user=user,
        status="seeking" if seeking else "playing" if is_playing else "idle",
        tables=tables,
        invitations=invitations,
        seek=seeking,
        found=found,
        tag=tag_of([user, steady, searching, found, [table.id for table in invitations]]),
    )
