"""The general search's opinion of a position: proofs where it has them, and otherwise averages."""

import sys
from collections.abc import Hashable
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from turnhall.bots.bot import Candidate, Judgement
from turnhall.bots.lookahead import LOSS, WIN, Lookahead, Proof
from turnhall.bots.sandbox import FAULTS, OutOfTime, Sandbox, win_shares
from turnhall.bots.tree import Tree, key
from turnhall.rules.game import Game
from turnhall.rules.watchdog import watched


class _Tally:
    """How the simulations that began with one move ended."""

    def __init__(self, seats: int) -> None:
        self.visits = 0
        self.wins = [0.0] * seats


class Judge:
    """Makes a `Judgement` from a finished lookahead, and a tree search of the unproved moves."""

    def __init__(self, sandbox: Sandbox, lookahead: Lookahead) -> None:
        self._sandbox, self._lookahead = sandbox, lookahead
        seen = sandbox.observation
        self._seat = seen.seat
        self._teams = list(watched(seen.game.imagine, seen.view, seen.seat, sandbox.ref).teams())
        self._sides = len(set(self._teams))
        self._tallies = {key(move): _Tally(len(self._teams)) for move in seen.moves}
        self._proofs: dict[Hashable, Proof] = {key(p.move): p for p in lookahead.proofs}

    def judgement(self, deadline: float) -> Judgement:
        """Search until the sandbox's deadline, and then find the expected moves by `deadline`."""
        lookahead = self._lookahead
        tree = Tree(self._sandbox, lookahead.unproved)
        if lookahead.unproved:
            tree.grow(200 if lookahead.is_complete else sys.maxsize, self._count)
        visits = sum(tally.visits for tally in self._tallies.values())
        candidates = [self._candidate(move, visits) for move in self._sandbox.observation.moves]
        candidates.sort(key=self._merit, reverse=True)
        best = candidates[0]
        self._sandbox.deadline = deadline
        line = self._trace(tree.line(best.move), best.ends_in)
        return Judgement(self._chances(best.move), candidates, line, best.ends_in)

    def _count(self, move: Any, end: Game[Any]) -> None:
        tally = self._tallies[key(move)]
        tally.visits += 1
        tally.wins = [a + b for a, b in zip(tally.wins, win_shares(end), strict=True)]

    def _candidate(self, move: Any, visits: int) -> Candidate:
        proof, worthy = self._proofs.get(key(move)), self._lookahead.moves
        if visits and key(worthy[0]) not in self._proofs:
            weight = self._tallies[key(move)].visits / visits
        else:
            weight = (move in worthy) / len(worthy)
        return Candidate(move, self._chances(move)[self._seat], weight, proof and proof.plies)

    def _merit(self, candidate: Candidate) -> tuple[float, ...]:
        if proof := self._proofs.get(key(candidate.move)):
            return (1, -proof.plies) if proof.result == WIN else (-1, proof.plies)
        return 0, candidate.weight, candidate.chance

    def _chances(self, move: Any) -> list[float]:
        ours, sides = self._teams[self._seat], self._sides
        if proof := self._proofs.get(key(move)):
            # With more sides, a proof that we come last does not say who comes first.
            theirs = (proof.result == LOSS) / max(1, sides - 1)
            return [proof.result if team == ours else theirs for team in self._teams]
        even, tally = 1 / max(2, sides), self._tallies[key(move)]
        if self._lookahead.is_complete and sides == 2:
            return [even] * len(self._teams)
        # One even result is added, so that only a proof gives a chance of 0 or 1.
        return [(wins + even) / (tally.visits + 1) for wins in tally.wins]

    def _trace(self, expected: list[Any], ends_in: int | None) -> list[Any]:
        """The expected moves, as far as they are sure to be legal: up to chance or a secret."""
        sandbox, line = self._sandbox, expected[:1]
        with suppress(OutOfTime, *FAULTS):
            state, seat, draws = sandbox.imagine(), self._seat, sandbox.ref.draws
            while sandbox.rules.has_one_view and len(line) < (ends_in or len(expected)):
                watched(sandbox.play, state, seat, sandbox.copy(line[-1]))
                if state.outcome or sandbox.ref.draws != draws or state.tick_seconds:
                    break
                [seat] = sandbox.movers(state)
                if ends_in:
                    line.append(self._forced(state, seat, ends_in - len(line)))
                else:
                    line.append(expected[len(line)])
        return line

    def _forced(self, state: Game[Any], seat: int, plies: int) -> Any:
        """The quickest win, or the longest defence."""
        before = self._sandbox
        seen = replace(before.observation, seat=seat, view=state, moves=list(state.moves(seat)))
        lookahead = Lookahead(Sandbox(seen, before.random, before.deadline))
        lookahead.run(plies)
        before.check_time()
        return lookahead.moves[0]
