"""Exact tactics for open games: find a forced win, and rule out moves that lose by force.

Random playouts judge a position well but overlook single sharp lines, which this finds.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from turnhall.bots.sandbox import FAULTS, OutOfTime, Sandbox, pack, rewards
from turnhall.rules.outcome import Seat
from turnhall.rules.watchdog import watched

WIN, LOSS = 1.0, 0.0


class Proof(NamedTuple):
    move: Any
    result: float  # WIN or LOSS
    plies: int


class Lookahead:
    """Proves what it can of each move. Nothing is proved past chance or a joint move.

    Unless it is `thorough`, it stops as soon as it knows which move to play.
    """

    def __init__(self, sandbox: Sandbox, *, thorough: bool = False) -> None:
        moves = sandbox.observation.moves
        self.unproved = sandbox.random.sample(moves, len(moves))
        # Shortest first.
        self.proofs: list[Proof] = []
        self._thorough = thorough
        # Whether looking further would change nothing.
        self.is_complete = False
        self._cut_short = False
        self._sandbox = sandbox
        self._seat = sandbox.observation.seat
        self._teams: Sequence[int] = ()
        self._known: dict[tuple[bytes, float, int], bool] = {}
        # The move that last decided matters at each depth is likely to do so again.
        self._killers: dict[tuple[float, int], Any] = {}

    @property
    def moves(self) -> list[Any]:
        """The moves worth playing: the quickest win, else the unproved, else the slowest losses."""
        wins = [proof.move for proof in self.proofs if proof.result == WIN]
        slowest = [proof.move for proof in self.proofs if proof.plies == self.proofs[-1].plies]
        return wins[:1] or self.unproved or slowest

    def run(self, depth: int) -> None:
        """Look one move ahead, then two, and so on up to `depth` or the sandbox's deadline."""
        with suppress(OutOfTime, *FAULTS):
            state = self._sandbox.imagine()
            self._teams = state.teams()
            if state.tick_seconds or len(self._sandbox.movers(state)) > 1:
                return
            sides = len(set(self._teams))
            # With more than two sides, a deep proof would assume that all rivals work together.
            for ahead in range(1, 1 + (min(depth, sides) if sides > 2 else depth)):
                self._narrow(pack(state), ahead)
                if self.is_complete or (len(self.moves) == 1 and not self._thorough):
                    return

    def _narrow(self, state: bytes, depth: int) -> None:
        self._known.clear()
        self._cut_short = False
        for goal in WIN, LOSS:
            for move in self.unproved:
                if self._forces(goal, state, self._seat, move, depth):
                    self.proofs.append(Proof(move, goal, depth))
                    self.unproved = [other for other in self.unproved if other is not move]
                    if goal == WIN and not self._thorough:
                        return
        self.is_complete = not (self._cut_short and self.unproved)

    def _forces(self, goal: float, before: bytes, seat: Seat, move: Any, depth: int) -> bool:
        """Whether this move brings our seat to `goal`, whatever those who resist it do."""
        sandbox = self._sandbox
        state, draws = sandbox.rules.unpack(before), sandbox.ref.draws
        sandbox.begin_variation()
        try:
            watched(sandbox.play, state, seat, sandbox.copy(move))
        except FAULTS:
            return False
        certain = sandbox.ref.draws == draws
        if certain and state.outcome:
            return rewards(state)[self._seat] == goal
        if not certain or depth == 1 or len(seats := sandbox.movers(state)) != 1:
            self._cut_short = True
            return False
        key = pack(state), goal, depth
        if key not in self._known:
            self._known[key] = self._follows(goal, key[0], seats[0], state.moves(seats[0]), depth)
        return self._known[key]

    def _follows(
        self, goal: float, state: bytes, seat: Seat, moves: Sequence[Any], depth: int
    ) -> bool:
        wants_it = (self._teams[seat] == self._teams[self._seat]) == (goal == WIN)
        killer = self._killers.get((goal, depth))
        for move in [killer, *moves] if killer in moves else moves:
            if self._forces(goal, state, seat, move, depth - 1) == wants_it:
                self._killers[goal, depth] = move
                return wants_it
        return not wants_it
