"""Replay the variation that each analysis request carries."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

from msgspec import Meta

from turnhall.analysis.sheet import BadRecord, LineEntry, set_up, walk
from turnhall.bots import can_judge
from turnhall.protocol.commands import Request
from turnhall.protocol.refusal import Refusal
from turnhall.rules.position import Position
from turnhall.rules.rulebook import Rulebook
from turnhall.server.api.operation import Call

MAX_ENTRIES = 1000


class OnVariation(Request, kw_only=True):
    game: str
    options: dict[str, Any] = {}
    seats: int | None = None
    seed: str = "0"
    log: Annotated[list[LineEntry], Meta(max_length=MAX_ENTRIES)] = []


def is_judged(rules: Rulebook) -> bool:
    return rules.has_open_record and can_judge(rules.game)


def judged_rules(call: Call, name: str) -> Rulebook:
    game = call.hall.games.find(name)
    if not is_judged(game.rules):
        raise Refusal("bad_request", f"There is no Review or Study for {game.title}.")
    return game.rules


async def follow(call: Call, asked: OnVariation) -> list[Position]:
    rules = judged_rules(call, asked.game)
    await call.bill.queue_as_long()
    with refusing():
        for path in walk(set_up(rules, asked.options, asked.seats, asked.seed), asked.log):  # noqa: B007
            await call.give_way()
    return path


@contextmanager
def refusing() -> Iterator[None]:
    try:
        yield
    except BadRecord as why:
        raise Refusal("bad_request", str(why)) from None
