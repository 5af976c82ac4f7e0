"""Deepening alpha-beta search by an author's `estimate`, for open games of two rivals.

An author's rules are slow beside the search, so each position is worked out once and kept.
"""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from math import inf
from statistics import median_low
from typing import Any, TypeAlias

from turnhall.bots.estimating import Estimate, estimated
from turnhall.bots.sandbox import FAULTS, OutOfTime, Sandbox, pack, rewards
from turnhall.bots.tree import key
from turnhall.rules.game import Game
from turnhall.rules.outcome import Seat
from turnhall.rules.watchdog import watched

# For the searching seat: 1 for a win, -1 for a loss or else 0, and then its lead. So a result
# outranks an estimate of any size.
Value: TypeAlias = tuple[int, float]
_LOWEST: Value = -1, -inf
_HIGHEST: Value = 1, inf

# A move is sharp if it gains more than this many times the median change of the estimate.
_SHARP = 3
# A search this many turns deep is kept, even though the next one met chance.
_TRUSTED_TURNS = 4
# How many moves that did well before are searched before the rest are even played.
_FAVOURITES = 3
_MOST_BYTES = 16_000_000
_BYTES_A_NODE = 500


class _Uncertain(BaseException):
    """The search has met chance, or a moment when not exactly one seat is to move."""


class _Node:
    __slots__ = ("best", "children", "moves", "seat", "state", "value")

    def __init__(self, state: bytes, seat: Seat | None, value: Value) -> None:
        self.state = state
        # Who is to move, or None once the match is over.
        self.seat = seat
        self.value = value
        self.moves: dict[Hashable, Any] | None = None
        # The state after each move that was tried, or None if the rules failed on it.
        self.children: dict[Hashable, bytes | None] = {}
        self.best: Hashable = None


class AlphaBeta:
    """Finds the best move for the sandbox's seat.

    `played` counts the moves that the seat has made, by the lead that it had at the time.
    """

    def __init__(
        self, sandbox: Sandbox, estimate: Estimate, played: Counter[tuple[float, Hashable]]
    ) -> None:
        self._sandbox, self._estimate, self._played = sandbox, estimate, played
        self._seat = sandbox.observation.seat
        moves = sandbox.observation.moves
        self._moves = {key(move): move for move in sandbox.random.sample(moves, len(moves))}
        # The first moves, best first.
        self._ranked: list[tuple[Hashable, _Node]] = []
        self._lead = 0.0
        self.is_won = False
        self._nodes: dict[bytes, _Node] = {}
        self._bytes = 0
        self._changes: list[float] = []
        self._sharp = 0.0
        # How well each seat's moves have done elsewhere in the search.
        self._merits: list[Counter[Hashable]] = [Counter(), Counter()]
        self._most_plies = 0
        self._met_horizon = self._met_most_plies = False

    def run(self, plies: int, share: float) -> bool:
        """Try each move, and then search up to `plies` deep in this share of the time left.

        Return whether the game suits this search.
        """
        searched = 0
        try:
            with suppress(OutOfTime):
                self._try_each()
                self._sandbox.deadline = self._sandbox.after(share)
                if plies > 1 and not self.is_won:
                    self._ranked.sort(key=self._promise, reverse=True)
                    for turns in self._deepen(plies):
                        searched = turns
        except _Uncertain:
            return searched >= _TRUSTED_TURNS
        return True

    def choose(self) -> Any:
        """The best move found, which is counted as played."""
        name = self._ranked[0][0] if self._ranked else next(iter(self._moves))
        self._played[self._lead, name] += 1
        return self._moves[name]

    def _try_each(self) -> None:
        try:
            state = watched(self._sandbox.imagine)
        except FAULTS:
            raise _Uncertain from None
        if state.seats != 2 or len(set(state.teams())) != 2 or state.tick_seconds:
            raise _Uncertain
        root = self._node(state)
        self._lead = root.value[1]
        try:
            for name, move in self._moves.items():
                if child := self._child(root, name, move):
                    self._ranked.append((name, child))
        finally:
            self._ranked.sort(key=lambda option: option[1].value, reverse=True)
        self.is_won = any(child.value[0] > 0 for _, child in self._ranked)

    def _promise(self, option: tuple[Hashable, _Node]) -> tuple[Value, float]:
        """The order of the first moves, which also decides between those that prove equal.

        An estimate seldom says how to finish a won game. Hemming the rival in does, as long as
        the same moves are not tried again and again.
        """
        name, child = option
        replies = len(self._listed(child)) if child.seat == 1 - self._seat else inf
        return child.value, -replies - 2 * self._played[self._lead, name]

    def _deepen(self, plies: int) -> Iterator[int]:
        """Search deeper and deeper, and yield the turns of each finished search."""
        for turns in range(1, plies // 2 + 1 if len(self._ranked) > 1 else 0):
            # An even limit gives the rival the last word in an exchange that is cut short.
            for self._most_plies in range(2 * turns, min(2 * turns + 2, plies) + 1, 2):
                self._met_horizon = self._met_most_plies = False
                self._sharp = _SHARP * median_low(self._changes or [0.0])
                if self._search_first_moves(turns)[0]:
                    return
                if not self._met_most_plies:
                    break
            if not (self._met_horizon or self._met_most_plies):
                return
            yield turns

    def _search_first_moves(self, turns: int) -> Value:
        best = _LOWEST
        for at, (_, child) in enumerate(self._ranked[:]):
            value = self._search(child, turns - (child.seat != self._seat), 1, best, _HIGHEST)
            if value > best:
                best = value
                self._ranked.insert(0, self._ranked.pop(at))
        return best

    def _search(self, node: _Node, turns: int, ply: int, low: Value, high: Value) -> Value:
        """The node's value. It is exact only between `low` and `high`.

        With no turns left, a seat may rest on the estimate or make a sharp move.
        """
        seat = node.seat
        if seat is None:
            return node.value[0], -node.value[0] * ply
        if ply >= self._most_plies:
            self._met_most_plies = True
            return node.value
        is_ours, best = seat == self._seat, None
        if turns <= 0:
            self._met_horizon, best = True, node.value
            if best >= high if is_ours else best <= low:
                return best
        self._sandbox.check_time()
        for name, child in self._options(node, seat, only_sharp=turns <= 0):
            if best is not None:
                low, high = (max(low, best), high) if is_ours else (low, min(high, best))
            value = self._search(child, turns - (child.seat != seat), ply + 1, low, high)
            if best is None or (value > best if is_ours else value < best):
                best, node.best = value, name
                if best >= high if is_ours else best <= low:
                    self._merits[seat][name] += 1
                    break
        return node.value if best is None else best

    def _options(
        self, node: _Node, seat: Seat, *, only_sharp: bool
    ) -> Iterator[tuple[Hashable, _Node]]:
        """The moves to search and where they lead, likeliest first.

        A move is not played until it is wanted, since an earlier one often settles the matter.
        """
        moves, merits = self._listed(node), self._merits[seat]
        sign = 1 if seat == self._seat else -1
        names = sorted(moves, key=lambda name: (name == node.best, merits[name]), reverse=True)
        favourites = names[:_FAVOURITES]
        later: list[tuple[Value, Hashable, _Node]] = []
        for name in names:
            if not (child := self._child(node, name, moves[name])):
                continue
            gain = sign * child.value[0], sign * (child.value[1] - node.value[1])
            if only_sharp and gain <= (0, self._sharp) and child.seat not in (seat, None):
                continue
            if gain[0] > 0 or (name in favourites and (merits[name] or name == node.best)):
                yield name, child
            else:
                later.append((gain, name, child))
        later.sort(key=lambda option: option[0], reverse=True)
        for _, name, child in later:
            yield name, child

    def _listed(self, node: _Node) -> dict[Hashable, Any]:
        if node.moves is None:
            self._sandbox.check_time()
            node.moves, state = {}, self._sandbox.rules.unpack(node.state)
            with suppress(*FAULTS):
                listed: Sequence[Any] = watched(lambda: list(state.moves(node.seat or 0)))
                node.moves = {key(move): move for move in listed}
                self._bytes += 100 * len(listed)
        return node.moves

    def _child(self, node: _Node, name: Hashable, move: Any) -> _Node | None:
        """Where a move leads, or None if the rules fail on it."""
        if name in node.children:
            known = node.children[name]
            return self._nodes[known] if known else None
        sandbox = self._sandbox
        state, draws = sandbox.rules.unpack(node.state), sandbox.ref.draws
        sandbox.begin_variation()
        try:
            watched(sandbox.play, state, node.seat or 0, sandbox.copy(move))
            packed = pack(state)
        except FAULTS:
            node.children[name] = None
            return None
        if sandbox.ref.draws != draws:
            raise _Uncertain
        child = self._nodes.get(packed) or self._node(state)
        if self._bytes < _MOST_BYTES:
            self._bytes += len(packed) + _BYTES_A_NODE
            self._nodes[child.state], node.children[name] = child, child.state
            if child.seat is not None and len(self._changes) < 1000:
                self._changes.append(abs(child.value[1] - node.value[1]))
        return child

    def _node(self, state: Game[Any]) -> _Node:
        packed = pack(state)
        if state.outcome:
            return _Node(packed, None, (round(2 * rewards(state)[self._seat] - 1), 0.0))
        try:
            [seat] = self._sandbox.movers(state)
        except FAULTS:
            raise _Uncertain from None
        numbers = estimated(self._estimate, state)
        return _Node(packed, seat, (0, numbers[self._seat] - numbers[1 - self._seat]))
