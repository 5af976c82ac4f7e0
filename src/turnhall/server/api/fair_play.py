"""Keep the positions of running matches from being judged."""

from collections.abc import AsyncIterator

import msgspec
from msgspec import Raw

from turnhall.bots.likeness import DISTINCT_PLY, Likeness
from turnhall.protocol.messages import State
from turnhall.protocol.refusal import Refusal
from turnhall.rules.errors import RulesError
from turnhall.rules.position import Position
from turnhall.server.api.operation import Call
from turnhall.server.api.seeks import GetMe
from turnhall.server.api.tables import GetState


async def refuse_if_running(call: Call, path: list[Position]) -> None:
    """Refuse to judge a position that a running match has reached.

    A judgement covers a variation's last two positions, and tells of the moves that follow.
    """
    game = call.hall.games.find(path[0].rules.game.name)
    if game.likeness:
        try:
            await _refuse_by_likeness(call, path, game.likeness)
        except RulesError as fault:
            raise Refusal("rules_error", "This game could not compare the position.") from fault
        return
    # With secrets, only what the asker can already see may decide the answer.
    async for state in _own_matches(call, game.name):
        views = (p.view(state.seat) for p in path[-2:] if (state.seat or 0) < p.seats)
        if _without_options(state.view) in map(_without_options, views):
            raise _own_position()


async def _refuse_by_likeness(call: Call, path: list[Position], likeness: Likeness) -> None:
    game = path[0].rules.game
    judged = {likeness.key(position) for position in path[-2:]}
    near = judged.union(likeness.earlier_keys(path[-1]))
    passed = set(near)
    # One ply sooner, since a variation can leave out a swap, which changes only the sides.
    # A position that was set up may be that far on from the first.
    for position in path[0 if path[0].length else DISTINCT_PLY - 1 :]:
        passed.add(likeness.key(position))
        await call.give_way()
    if await call.site.is_being_played(passed, judged):
        raise Refusal(
            "forbidden", "This position is in a running match. Come back when it is over."
        )
    async for state in _own_matches(call, game.name):
        if likeness.key_of_state(msgspec.json.decode(state.view, type=game)) in near:
            raise _own_position()


async def _own_matches(call: Call, game: str) -> AsyncIterator[State]:
    for table in (await call.run(GetMe())).tables if call.caller else []:
        if table.game == game and table.status == "playing":
            state = await call.run(GetState(table=table.id, board=False))
            if state.status == "playing":
                yield state


def _without_options(view: Raw) -> object:
    seen = msgspec.json.decode(view)
    return seen | {"options": None} if isinstance(seen, dict) else seen


def _own_position() -> Refusal:
    return Refusal("forbidden", "You are playing this position. Finish that match first.")
