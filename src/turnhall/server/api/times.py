"""The stopwatch of a timed race, and the caller's best times."""

from msgspec import Struct

from turnhall.protocol.commands import Request
from turnhall.protocol.refusal import Refusal
from turnhall.records.timing import Timing
from turnhall.rules.game import Stopwatch
from turnhall.rules.outcome import Seat
from turnhall.server.api.operation import Call, operation
from turnhall.store.play import best_times, history, runs


class GetTimes(Request, tag="times", kw_only=True):
    """The times of a timed race, running or finished, in seconds from its first move."""

    match: str


class Times(Struct):
    now: float | None
    plies: list[float]
    last_moves: dict[Seat, float]
    best: dict[str, float]


@operation("GET", "/api/matches/{match}/times")
async def times(call: Call, request: GetTimes) -> Times:
    match, read = request.match.strip().lower(), call.site.database.read
    name = await read(history.game_of, match)
    game = call.hall.games.get(name) if name else None
    # In other games, when a move was made may be a secret.
    if not (game and issubclass(game.rules.game, Stopwatch)):
        raise Refusal("not_found", "No timed race has that id.")
    await call.bill.queue_as_long()
    best = await read(best_times.of_user, call.user_id) if call.user_id else {}
    timing = Timing()
    while some := await read(runs.log_after, match, timing.length):
        for logged in some:
            timing.add(logged)
        await call.give_way()
    now = timing.seconds_at(call.hall.time.wall())
    return Times(now, timing.plies, timing.last_moves, best.get(game.name, {}))
