"""One match between bots, under the same checked rules as at a table."""

import random
from collections.abc import Callable, Sequence
from hashlib import blake2b
from math import inf
from time import perf_counter
from typing import Any

import msgspec
from msgspec import Struct

from turnhall.bots.arena.engine import EngineFault
from turnhall.bots.bot import Bot, RandomBot
from turnhall.bots.estimating import BadEstimate
from turnhall.bots.process import timeout_for
from turnhall.rules.errors import BadGame, IllegalMove
from turnhall.rules.game import Game
from turnhall.rules.match import Match
from turnhall.rules.outcome import Seat, rank, survival
from turnhall.rules.self_play import ROUNDING

# A match still going after this many entries is drawn among the seats in play.
MOST_PLIES = 20_000
_LEAST_PACE = 0.001


class Resigns(Exception):
    """Raised by a bot that resigns. It does not count as a fault."""


class Conditions(Struct, frozen=True):
    """What every match of a tournament shares."""

    game: type[Game[Any]]
    options: Any = None
    seats: int = 2
    seconds: float = 0.05
    # How many first moves are made at random.
    opening: int = 0


class SeatStats(Struct):
    """How one seat used its time, and whether it forfeited."""

    moves: int = 0
    late: int = 0
    longest: float = 0.0
    # Why it forfeited.
    fault: str | None = None


class MatchResult(Struct, frozen=True):
    """A finished match. Each list has an item for each seat."""

    entrants: Sequence[int]
    places: list[int]
    teams: list[int]
    stats: list[SeatStats]
    finished: bool = True
    # Equal for matches that went exactly alike.
    fingerprint: bytes = b""


class MatchRunner:
    """Plays one match. `deal` seeds its chance and its opening."""

    def __init__(
        self, conditions: Conditions, deal: int, makers: Sequence[Callable[[], Bot]]
    ) -> None:
        self._conditions = conditions
        self._match = Match(conditions.game, conditions.options, conditions.seats, deal)
        self._chooser = random.Random(deal)
        self._opening = conditions.opening
        self._makers = makers
        self._bots: dict[Seat, Bot] = {}
        self._stats = [SeatStats() for _ in makers]
        # Of a `DropIn` match: the chairs that were freed, in order, and those whose bots gave up.
        self._freed: list[Seat] = []
        self._resigned: list[Seat] = []

    def play(self, entrants: Sequence[int]) -> MatchResult:
        """Play the match.

        Raise `RulesError` if the rules fail, and `BadGame` if they list no moves.
        """
        match = self._match
        if self._conditions.game.tick_seconds:
            self._play_by_ticks()
        else:
            self._play_by_pace()
        state, outcome = match.state, match.outcome
        teams = list(state.teams())
        out = [*dict.fromkeys([*state.out, *self._freed, *match.empty])]
        places = outcome.places if outcome and outcome.places else rank(survival(teams, out))
        if self._resigned:
            # In such a match the rules give no loss for leaving, but the arena must.
            places = rank([*zip(survival(teams, self._resigned), places, strict=True)])
        is_finished = bool(outcome) or len(match.log) < MOST_PLIES
        fingerprint = blake2b(msgspec.msgpack.encode([entrants, state]), digest_size=8)
        fingerprint.update(msgspec.json.encode(match.log))
        return MatchResult(entrants, places, teams, self._stats, is_finished, fingerprint.digest())

    def _going(self) -> bool:
        match = self._match
        self._freed += [seat for seat in match.empty if seat not in self._freed]
        return len(match.log) < MOST_PLIES and not match.outcome

    def _play_by_ticks(self) -> None:
        match = self._match
        while self._going():
            for seat in match.active:
                if match.moves(seat):
                    self._move(seat)
            if self._going():
                match.wait(match.game.tick_seconds or 0)
            if self._going():
                match.tick()

    def _play_by_pace(self) -> None:
        """Play a match that does not tick.

        When several seats may move, the bot with the shorter `pace` moves more often, as at a
        table. Timers run on the same simulated clock.
        """
        match, now = self._match, 0.0
        due: dict[Seat, float] = {}
        while self._going():
            active, timers = match.active, match.timers
            is_sure = len(active) == 1 and not (timers or match.empty)
            able = [seat for seat in active if is_sure or match.moves(seat)]
            if not (able or timers) and match.empty:
                return  # Too few are left to play on, and nobody joins late.
            thinking = able if timers else able or active
            due = {seat: due.get(seat, now + self._pace(seat)) for seat in thinking}
            step = min(due.values(), default=inf) - now
            if timers and timers[0].left <= step + 2 * ROUNDING:
                now += timers[0].left
                match.wait(timers[0].left)
                continue
            seat = min(due, key=due.__getitem__)
            now = due[seat]
            match.wait(max(step, 0))
            self._move(seat)
            due[seat] += self._pace(seat)

    def _pace(self, seat: Seat) -> float:
        return max(self._bots.get(seat, Bot).pace, _LEAST_PACE)

    def _move(self, seat: Seat) -> None:
        match = self._match
        seen = match.observe(seat)
        if not seen.moves:
            raise BadGame(f"{match.game.name} lists no move for seat {seat}, so no bot can play.")
        if self._opening:
            self._opening -= 1
            match.play(seat, self._chooser.choice(seen.moves))
            return
        try:
            move = self._think(seat, seen)
        except Resigns:
            self._give_up(seat, None)
        except (EngineFault, BadEstimate) as fault:
            self._give_up(seat, str(fault))
        except (Exception, SystemExit) as error:
            self._give_up(seat, _describe(error))
        else:
            try:
                match.play(seat, move)
            except IllegalMove as why:
                self._give_up(seat, f"Its move {repr(move)[:40]} was refused: {why}")

    def _think(self, seat: Seat, seen: Any) -> Any:
        if seat not in self._bots:
            self._bots[seat] = self._makers[seat]()
            self._bots[seat].prepare()
        stats, seconds, start = self._stats[seat], self._conditions.seconds, perf_counter()
        move = self._bots[seat].choose(seen, seconds)
        took = perf_counter() - start
        stats.moves += 1
        stats.late += took > seconds
        stats.longest = max(stats.longest, took)
        if took > timeout_for(seconds):
            raise EngineFault(f"It took over {timeout_for(seconds):.3g} s to move.")
        return move

    def _give_up(self, seat: Seat, fault: str | None) -> None:
        """Resign a seat. If the rules keep it in the match, it makes random moves from now on."""
        if isinstance(self._bots.get(seat), _StandIn):
            raise BadGame(f"{self._match.game.name} refused a move that it listed. {fault}")
        self._stats[seat].fault = fault
        self._bots[seat] = _StandIn("random", self._chooser.getrandbits(64))
        self._match.resign(seat)
        if seat in self._match.empty:
            self._resigned.append(seat)


class _StandIn(RandomBot):
    pass


def _describe(error: BaseException) -> str:
    place = error.__traceback__
    while place and place.tb_next:
        place = place.tb_next
    where = f" at {place.tb_frame.f_code.co_filename}, line {place.tb_lineno}" if place else ""
    return f"It raised {repr(error)[:200]}{where}."
