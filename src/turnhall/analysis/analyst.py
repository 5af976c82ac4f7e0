"""Have positions judged in the pool's workers, and cache the answers."""

import asyncio
from collections import OrderedDict
from contextlib import suppress
from functools import partial
from hashlib import blake2b

from turnhall.analysis.appraisal import (
    Judged,
    ReviewJudgement,
    alternative,
    appraise,
    final,
    in_order,
    mover,
)
from turnhall.bots import Judgement
from turnhall.bots.pool import Pool
from turnhall.rules.errors import RulesError
from turnhall.rules.match import observe
from turnhall.rules.outcome import Seat
from turnhall.rules.position import Position
from turnhall.rules.self_play import after_pause

_JUDGEMENTS_KEPT = 4096


class NoJudgement(Exception):
    """The bot failed, and the pool has logged why."""


class Analyst:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._known: OrderedDict[object, Judgement] = OrderedDict()
        # The user and the address of each request that is waiting for a judgement.
        self.waiting: list[tuple[str | None, str]] = []

    def cost(self, path: list[Position], seconds: float) -> float:
        """The seconds of thought that `appraise` still needs, unless it has a mark to check."""
        keys = (_key(*asked, seconds) for asked in _questions(path) if not asked[0].outcome)
        return seconds * sum(key not in self._known for key in keys)

    async def appraise(
        self, path: list[Position], seconds: float, owner: str = ""
    ) -> ReviewJudgement:
        """Judge a variation's last position, and the move that led to it. Cancel this to stop."""
        *earlier, now = [await self._judge(*asked, seconds, owner) for asked in _questions(path)]
        before = earlier[0] if earlier else None
        first = appraise(now, before)
        if before and first.verdict and first.verdict.mark and (other := alternative(before)):
            return appraise(now, before, await self._judge(other, mover(other), seconds, owner))
        return first

    async def _judge(
        self, position: Position, seat: Seat | None, seconds: float, owner: str
    ) -> Judged:
        if position.outcome:
            return Judged(position, final(position.outcome, position.seats), None)
        if seat is None:
            return await self._judge_pause(position, seconds, owner)
        key = _key(position, seat, seconds)
        judgement = self._known.pop(key, None) or await self._think(position, seat, seconds, owner)
        return Judged(position, in_order(self._keep(key, judgement), seat), seat)

    def _keep(self, key: object, judgement: Judgement) -> Judgement:
        if judgement.provisional:
            return judgement
        # If two asked at once, both get the first answer, so that verdicts agree with the chart.
        judgement = self._known.setdefault(key, judgement)
        if len(self._known) > _JUDGEMENTS_KEPT:
            self._known.popitem(last=False)
        return judgement

    async def _judge_pause(self, position: Position, seconds: float, owner: str) -> Judged:
        """Where nobody has a move, the chances are those of the position that timers lead to."""
        judgement, later = Judgement([1 / position.seats] * position.seats, [], []), position
        with suppress(RulesError):
            later = after_pause(position)
        if later.outcome or later.movers():
            found = (await self._judge(later, mover(later), seconds, owner)).judgement
            judgement = Judgement(found.chances, [], [], provisional=found.provisional)
        return Judged(position, judgement, None)

    async def _think(self, position: Position, seat: Seat, seconds: float, owner: str) -> Judgement:
        answer: asyncio.Future[Judgement | None] = asyncio.get_running_loop().create_future()

        def done(judgement: Judgement | None) -> None:
            if not answer.done():
                answer.set_result(judgement)

        # On a busy server the work may outlast the request. It is kept for the next one.
        late = partial(self._keep, _key(position, seat, seconds))
        name, seen = position.rules.game.name, observe(position, seat)
        stop = self._pool.judge(name, seen, seconds, done, owner, late)
        try:
            judgement = await answer
        finally:
            stop()
        if judgement is None:
            raise NoJudgement
        return judgement


def _questions(path: list[Position]) -> list[tuple[Position, Seat | None]]:
    """The positions to judge, with their movers: the last, and the one before if a move led on."""
    last = path[-1]
    before = [(path[-2], last.entry.seat)] if last.entry and last.entry.kind == "move" else []
    return [*before, (last, mover(last))]


def _key(position: Position, seat: Seat | None, seconds: float) -> object:
    return position.rules, blake2b(position.state, digest_size=16).digest(), seat, seconds
