"""Short playouts that an author's `estimate` judges, for games that alpha-beta does not suit.

Every move is tried against the same secrets and the same dice, so that luck cancels out. The time
goes to the better moves: the worse half is dropped, again and again.
"""

from collections.abc import Sequence
from contextlib import suppress
from math import ceil, log2
from random import Random
from typing import Any, NamedTuple

from turnhall.bots.estimating import BadEstimate, Estimate, lead
from turnhall.bots.sandbox import FAULTS, OutOfTime, Sandbox, pack, rewards
from turnhall.rules.game import Game
from turnhall.rules.outcome import Seat
from turnhall.rules.watchdog import watched

# What the largest lead is worth, where a win is 1 and a loss is -1.
_LEAD_WORTH = 0.8
# The end of a seat's own turn has little luck in it, so it counts as this many playouts.
_TURN_WEIGHT = 3
# A seat in a playout takes the best of a few moves: one more in each trial, up to the most.
_FEWEST_TRIED = 6
_MOST_TRIED = 32
# From this trial on, a playout lasts two laps of the table.
_LONGER_FROM = 8
_MOVES_A_TURN = 6
_TICKS_A_LAP = 6


class _Ending(NamedTuple):
    """Where a playout stopped: with a result from -1 to 1, or else with a lead."""

    result: float
    lead: float


class _Option:
    def __init__(self, move: Any) -> None:
        self.move = move
        self.endings: list[_Ending] = []


class Playouts:
    """Finds the best of `moves` for the sandbox's seat."""

    def __init__(self, sandbox: Sandbox, estimate: Estimate, moves: Sequence[Any]) -> None:
        self._estimate, self._random = estimate, sandbox.random
        self._seat = sandbox.observation.seat
        self._whole = sandbox
        # The dice of a playout are apart from those of the moves that its seats only consider.
        self._sandbox = Sandbox(sandbox.observation, Random(0), sandbox.deadline)
        self._scratch = Sandbox(sandbox.observation, Random(0), sandbox.deadline)
        # Best first.
        self._options = [_Option(move) for move in moves]
        self._trials = 0

    def choose(self, trials: int) -> Any:
        """The best move after this many playouts of each, or at the sandbox's deadline."""
        self._allow(0.7)
        self._first_look(None)
        self._allow(0.5)
        self._first_look(0)
        while len(self._options) > 1 and self._trials < trials:
            halvings = ceil(log2(len(self._options)))
            self._allow(1 / halvings)
            until = self._trials + ceil((trials - self._trials) / halvings)
            while self._trials < until and self._trial():
                self._trials += 1
            self._rank()
            del self._options[ceil(len(self._options) / 2) :]
        return self._options[0].move

    def _allow(self, share: float) -> None:
        self._sandbox.deadline = self._scratch.deadline = self._whole.after(share)

    def _first_look(self, laps: int | None) -> None:
        """Rank the moves afresh. Drop those that the rules fail on, or that time does not reach."""
        reached = []
        for option, ending in zip(self._options, self._play_each(laps), strict=False):
            if ending:
                option.endings = [ending] * _TURN_WEIGHT
                reached.append(option)
        self._options = reached or self._options
        self._rank()

    def _trial(self) -> bool:
        """Give each move one more playout, and say whether there was time for them all."""
        endings = self._play_each(1 + (self._trials >= _LONGER_FROM))
        is_whole = len(endings) == len(self._options)
        if not (is_whole or self._trials) and endings:
            del self._options[len(endings) :]
        if len(endings) == len(self._options):
            for option, ending in zip(self._options, endings, strict=True):
                option.endings += [ending] if ending else option.endings[:1]
        return is_whole

    def _rank(self) -> None:
        leads = [abs(ending.lead) for option in self._options for ending in option.endings]
        largest = max(leads, default=0) or 1

        def merit(option: _Option) -> float:
            return sum(end.result + _LEAD_WORTH * end.lead / largest for end in option.endings)

        self._options.sort(key=merit, reverse=True)

    def _play_each(self, laps: int | None) -> list[_Ending | None]:
        """A playout for each move that there is time for. None stands for a fault in the rules."""
        sandbox, seed = self._sandbox, self._random.getrandbits(62)
        endings: list[_Ending | None] = []
        sandbox.random.seed(seed)
        try:
            start = pack(watched(sandbox.imagine))
        except (OutOfTime, *FAULTS):
            return endings
        with suppress(OutOfTime):
            for option in self._options:
                sandbox.random.seed(seed + 1)
                self._scratch.random.seed(seed + 2)
                sandbox.begin_variation()
                try:
                    endings.append(self._play_out(sandbox.rules.unpack(start), option.move, laps))
                except BadEstimate:
                    raise
                except FAULTS:
                    endings.append(None)
        return endings

    def _play_out(self, state: Game[Any], move: Any, laps: int | None) -> _Ending:
        """Make a move and finish the turn. Then play until the turn has come back `laps` times.

        With None, only make the move.
        """
        sandbox, alone = self._sandbox, [self._seat]
        seats = list(watched(sandbox.movers, state))
        watched(sandbox.play, state, self._seat, sandbox.copy(move))
        if laps is None:
            return self._ending(state, self._seat)
        self._round(state, [seat for seat in seats if seat != self._seat], blind=True)
        lap = _TICKS_A_LAP if state.tick_seconds else _MOVES_A_TURN * state.seats
        for _ in range(laps * lap or (0 if state.tick_seconds else _MOVES_A_TURN)):
            if state.outcome:
                break
            before, seats = seats, list(watched(sandbox.movers, state))
            if not (state.tick_seconds or before == seats == alone):
                laps -= self._seat in seats
                if laps <= 0 or not seats:
                    break
            self._round(state, seats, blind=len(seats) > 1)
        return self._ending(state, self._seat)

    def _round(self, state: Game[Any], seats: Sequence[Seat], *, blind: bool) -> None:
        """Each of these seats moves once, if it still may, and then a realtime game ticks.

        Seats that move at once are `blind`, or one would answer a move that it has not seen.
        """
        sandbox = self._sandbox
        for seat in seats:
            if state.outcome or seat not in watched(sandbox.movers, state):
                continue
            if moves := watched(_listed, state, seat):
                count = 1 if blind else min(_FEWEST_TRIED + self._trials, _MOST_TRIED, len(moves))
                move = self._best(state, seat, self._scratch.random.sample(moves, count))
                watched(sandbox.play, state, seat, sandbox.copy(move))
        if state.tick_seconds and not state.outcome:
            watched(sandbox.tick, state)

    def _best(self, state: Game[Any], seat: Seat, moves: list[Any]) -> Any:
        """The move that leaves its seat best off at once."""
        if len(moves) == 1:
            return moves[0]
        scratch, before = self._scratch, pack(state)

        def ending(move: Any) -> _Ending:
            after = scratch.rules.unpack(before)
            scratch.begin_variation()
            try:
                watched(scratch.play, after, seat, scratch.copy(move))
            except FAULTS:
                return _Ending(-2, 0)
            return self._ending(after, seat)

        return max(moves, key=ending)

    def _ending(self, state: Game[Any], seat: Seat) -> _Ending:
        if state.outcome or (seat in state.out and _has_fallen(state, seat)):
            return _Ending(2 * rewards(state)[seat] - 1, 0)
        return _Ending(0, lead(self._estimate, state, seat))


def _listed(state: Game[Any], seat: Seat) -> list[Any]:
    return list(state.moves(seat))


def _has_fallen(state: Game[Any], seat: Seat) -> bool:
    """Whether all of this seat's side are out of play."""
    teams = state.teams()
    return all(other in state.out for other, team in enumerate(teams) if team == teams[seat])
