"""The general search's opinion of a position: proofs where it has them, and otherwise averages."""

import sys
from collections import defaultdict
from collections.abc import Hashable
from contextlib import suppress
from functools import partial
from operator import itemgetter
from typing import Any

from msgspec.structs import replace

from turnhall.bots.bot import Candidate, Judgement
from turnhall.bots.estimating import Estimate
from turnhall.bots.log_odds import chance_of, log_odds
from turnhall.bots.lookahead import LOSS, WIN, Lookahead, Proof
from turnhall.bots.odds import Odds
from turnhall.bots.sandbox import FAULTS, OutOfTime, Sandbox, win_shares
from turnhall.bots.tree import Tree, key
from turnhall.rules.game import Game
from turnhall.rules.watchdog import watched

_DEPTH = 64
# Shares of the time, each of what is left.
_LOOKAHEAD_SHARE, _ODDS_SHARE, _FIRST_LOOK_SHARE, _SECOND_LOOK_SHARE = 0.35, 0.2, 0.5, 0.95
# A move's average starts with this many results that are like those of all the moves.
_PRIOR_VISITS = 5


class _Tally:
    """How the simulations that began in one way ended."""

    def __init__(self) -> None:
        self.visits = 0
        self._wins: defaultdict[int, float] = defaultdict(float)

    def add(self, shares: list[float]) -> None:
        self.visits += 1
        for seat, share in enumerate(shares):
            self._wins[seat] += share

    def mean(self, prior: list[float]) -> list[float]:
        total = self.visits + _PRIOR_VISITS
        return [(self._wins[seat] + _PRIOR_VISITS * p) / total for seat, p in enumerate(prior)]


class _Look:
    """A tree search, with a tally for each move at one depth of it."""

    def __init__(
        self, sandbox: Sandbox, moves: list[Any], odds: Odds | None, even: list[float], depth: int
    ) -> None:
        self.tree = Tree(sandbox, moves, odds.shares if odds else None)
        self.whole = _Tally()
        self.tallies: defaultdict[Hashable, _Tally] = defaultdict(_Tally)
        self._odds, self._even, self._depth = odds, even, depth

    def run(self, simulations: int) -> None:
        self.tree.grow(simulations, self._count)

    def chances(self, name: Hashable) -> list[float]:
        return self.tallies[name].mean(self.whole.mean(self._even))

    def _count(self, moves: list[Any], end: Game[Any]) -> None:
        shares = self._odds.shares(end) if self._odds and not end.outcome else win_shares(end)
        self.whole.add(shares)
        if len(moves) > self._depth:
            self.tallies[key(moves[self._depth])].add(shares)


class Judge:
    """Makes a `Judgement` by a lookahead, and then tree searches of the unproved moves."""

    def __init__(self, sandbox: Sandbox, estimate: Estimate | None) -> None:
        self._sandbox, self._estimate, self._end = sandbox, estimate, sandbox.deadline
        self._lookahead = Lookahead(sandbox, thorough=True)
        seen = sandbox.observation
        self._seat = seen.seat
        self._teams = list(watched(seen.game.imagine, seen.view, seen.seat, sandbox.ref).teams())
        self._sides = len(set(self._teams))
        self._even = [1 / max(2, self._sides)] * len(self._teams)
        self._odds: Odds | None = None
        self._proofs: dict[Hashable, Proof] = {}
        # What is added to each seat's log-odds, so that the mover is not flattered.
        self._shifts = [0.0] * len(self._teams)

    def judgement(self) -> Judgement:
        """Search until the sandbox's deadline."""
        sandbox, lookahead = self._sandbox, self._lookahead
        if sandbox.rules.has_one_view:
            self._allow(_LOOKAHEAD_SHARE)
            lookahead.run(_DEPTH)
            self._proofs = {key(proof.move): proof for proof in lookahead.proofs}
        if self._estimate and self._sides > 1:
            self._allow(_ODDS_SHARE)
            odds = Odds(sandbox, self._estimate)
            self._odds = odds if odds.drift else None
        self._allow(_FIRST_LOOK_SHARE)
        look = _Look(sandbox, lookahead.unproved, self._odds, self._even, 0)
        if lookahead.unproved:
            look.run(200 if lookahead.is_complete else sys.maxsize)
        moves = sorted(sandbox.observation.moves, key=partial(self._merit, look), reverse=True)
        best, tree = moves[0], look.tree
        if look.whole.visits and not (key(best) in self._proofs or lookahead.is_complete):
            self._allow(_SECOND_LOOK_SHARE)
            tree = self._look_again(best, look.chances(key(best)))
        candidates = [self._candidate(look, move) for move in moves]
        self._allow(1)
        line = self._trace(tree.line(best), candidates[0].ends_in)
        return Judgement(self._chances(look, best), candidates, line, candidates[0].ends_in)

    def _allow(self, share: float) -> None:
        self._sandbox.deadline = self._end
        self._sandbox.deadline = self._sandbox.after(share)

    def _look_again(self, best: Any, first: list[float]) -> Tree:
        """Search the best move alone, and correct the first look by what that finds.

        The best of many averages is partly luck, and counts the poor replies too. So it flatters
        the mover. The best reply's average flatters the rival as much, and the truth is between.
        """
        rival = self._rival_after(best)
        look = _Look(self._sandbox, [best], self._odds, first, 1)
        look.run(sys.maxsize)
        fair = look.whole.mean(first)
        if rival is not None and look.tallies:
            answered = max(map(look.chances, look.tallies), key=itemgetter(rival))
            fair = [(a + b) / 2 for a, b in zip(first, answered, strict=True)]
        self._shifts = [log_odds(a) - log_odds(b) for a, b in zip(fair, first, strict=True)]
        return look.tree

    def _rival_after(self, move: Any) -> int | None:
        """The rival who will answer this move, if one will, with no chance or secret between."""
        sandbox = self._sandbox
        with suppress(OutOfTime, *FAULTS):
            state, draws = watched(sandbox.imagine), sandbox.ref.draws
            [_] = sandbox.movers(state)
            watched(sandbox.play, state, self._seat, sandbox.copy(move))
            [seat] = sandbox.movers(state)
            is_plain = sandbox.rules.has_one_view and sandbox.ref.draws == draws
            return seat if is_plain and self._teams[seat] != self._teams[self._seat] else None
        return None

    def _candidate(self, look: _Look, move: Any) -> Candidate:
        proof, worthy = self._proofs.get(key(move)), self._lookahead.moves
        if look.whole.visits and key(worthy[0]) not in self._proofs:
            weight = look.tallies[key(move)].visits / look.whole.visits
        else:
            weight = (move in worthy) / len(worthy)
        return Candidate(move, self._chances(look, move)[self._seat], weight, proof and proof.plies)

    def _merit(self, look: _Look, move: Any) -> tuple[float, ...]:
        if proof := self._proofs.get(key(move)):
            return (1, -proof.plies) if proof.result == WIN else (-1, proof.plies)
        return 0, self._chances(look, move)[self._seat], look.tallies[key(move)].visits

    def _chances(self, look: _Look, move: Any) -> list[float]:
        ours, sides = self._teams[self._seat], self._sides
        if proof := self._proofs.get(key(move)):
            # With more sides, a proof that we come last does not say who comes first.
            theirs = (proof.result == LOSS) / max(1, sides - 1)
            return [proof.result if team == ours else theirs for team in self._teams]
        if self._lookahead.is_complete and sides == 2:
            return self._even
        chances = zip(look.chances(key(move)), self._shifts, strict=True)
        return [chance_of(log_odds(chance) + shift) for chance, shift in chances]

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
        lookahead = Lookahead(Sandbox(seen, before.random, before.deadline, before.meter))
        lookahead.run(plies)
        before.check_time()
        return lookahead.moves[0]
