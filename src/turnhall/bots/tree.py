"""Monte Carlo tree search over imagined states.

A node stands for the moves that led to it, not for a state. Each simulation imagines a new state
and rolls its own dice, so one tree averages over secrets and chance. Seats that move at once each
choose from their own figures at the same node, so none can answer a move that it has not seen.
Where nothing is secret, each fall of the dice has a node of its own.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from math import sqrt
from typing import Any

from turnhall.bots.sandbox import FAULTS, OutOfTime, Sandbox, pack, rewards
from turnhall.rules.game import Game
from turnhall.rules.outcome import Seat
from turnhall.rules.watchdog import watched

EXPLORATION = 1.0
# A playout that lasts this many rounds is judged as it stands.
HORIZON = 200
# Each round fades a result a little, so that a bot hurries to win and is slow to lose.
FADE = 0.997
_TRIES_TO_EXPECT = 3


class _Arm:
    """One seat's figures for one move."""

    __slots__ = ("move", "total", "tried")

    def __init__(self, move: Any) -> None:
        self.move = move
        self.tried = 0
        self.total = 0.0


class _Node:
    __slots__ = ("arms", "children")

    def __init__(self) -> None:
        self.arms: dict[Seat, dict[Hashable, _Arm]] = {}
        self.children: dict[tuple[_Arm | bytes, ...], _Node] = {}


class Tree:
    """Finds the best of `moves` for the sandbox's seat.

    If there is an `appraise`, it gives each seat's reward at a new node, in place of a playout.
    """

    def __init__(
        self,
        sandbox: Sandbox,
        moves: Sequence[Any],
        appraise: Callable[[Game[Any]], list[float]] | None = None,
    ) -> None:
        self._appraise = appraise
        self._sandbox = sandbox
        self._seat = sandbox.observation.seat
        self._moves = moves
        self._has_secrets = not sandbox.rules.has_one_view
        self._root = self._node = _Node()
        self._path: list[tuple[Seat, _Arm]] = []

    def grow(
        self, simulations: int, watch: Callable[[list[Any], Game[Any]], None] | None = None
    ) -> None:
        """Run this many simulations, or as many as the sandbox's deadline allows.

        `watch` is shown the moves within the tree and the last state of each.
        """
        with suppress(OutOfTime, *FAULTS):  # A fault here is `imagine`'s, and ends the search.
            for _ in range(simulations):
                state = watched(self._sandbox.imagine)
                self._simulate(state)
                if watch and self._path:
                    watch([arm.move for _, arm in self._path], state)

    def best(self) -> Any:
        """The move that was tried most, or a random one if none was tried."""
        arms = self._root.arms.get(self._seat, {})

        def merit(move: Any) -> tuple[int, float, float]:
            arm = arms.get(key(move)) or _Arm(move)
            tried = arm.tried if arm.total >= 0 else -1  # The rules failed on it.
            return tried, arm.total, self._sandbox.random.random()

        return max(self._moves, key=merit)

    def line(self, first: Any) -> list[Any]:
        """This move, and then each most tried reply, while one seat moves at a time."""
        line, node = [first], self._root
        arm = node.arms.get(self._seat, {}).get(key(first))
        while arm and (child := node.children.get((arm,))) and len(child.arms) == 1:
            [replies] = child.arms.values()
            node, arm = child, max(replies.values(), key=lambda reply: reply.tried)
            if arm.tried < _TRIES_TO_EXPECT:
                break
            line.append(arm.move)
        return line

    def _simulate(self, state: Game[Any]) -> None:
        self._node, self._path = self._root, []
        try:
            rounds = watched(self._play_out, state)
            earned = (rewards if state.outcome else self._appraise or rewards)(state)
            result = [0.5 + (reward - 0.5) * FADE**rounds for reward in earned]
        except FAULTS:
            # If the rules fail on our first move, avoid it. A later fault says nothing about who is
            # winning.
            refused = len(self._path) == 1 and self._node is self._root
            result = [-1.0 if refused else 0.5] * state.seats
        for seat, arm in self._path:
            arm.tried += 1
            arm.total += result[seat]

    def _play_out(self, state: Game[Any]) -> int:
        """Go down the tree, add a node, and play on at random. Gives the number of rounds."""
        in_tree = True
        for rounds in range(HORIZON):
            if state.outcome or (self._appraise and not in_tree):
                return rounds
            seats = self._sandbox.movers(state)
            if not rounds:
                seats = [self._seat, *(seat for seat in seats if seat != self._seat)]
            elif not (seats or state.tick_seconds):
                return rounds  # It waits for a newcomer, or for a timer from before the search.
            if in_tree:
                start, draws = len(self._path), self._sandbox.ref.draws
                self._round(state, seats, self._select)
                joint: tuple[_Arm | bytes, ...] = tuple([arm for _, arm in self._path[start:]])
                if self._sandbox.ref.draws != draws and not self._has_secrets:
                    joint += (pack(state),)
                children = self._node.children
                in_tree = joint in children
                self._node = children[joint] if in_tree else children.setdefault(joint, _Node())
            else:
                self._round(state, seats, self._guess)
        return HORIZON

    def _round(
        self, state: Game[Any], seats: Sequence[Seat], pick: Callable[[Seat, Sequence[Any]], Any]
    ) -> None:
        """Each of these seats moves once, if it still may, and then a realtime game ticks."""
        has_moved = False
        for seat in seats:
            if seat != seats[0] and seat not in self._sandbox.movers(state):
                continue
            if moves := state.moves(seat) if self._path else self._moves:
                self._sandbox.play(state, seat, pick(seat, moves))
                has_moved = True
                if state.outcome:
                    return
        if state.tick_seconds:
            self._sandbox.tick(state)
        elif not has_moved:
            self._sandbox.run_timer(state)

    def _guess(self, seat: Seat, moves: Sequence[Any]) -> Any:
        source = self._sandbox.random
        if self._has_secrets:
            kinds = _kinds(moves)
            kind = source.choice(list(dict.fromkeys(kinds)))
            moves = [move for move, its in zip(moves, kinds, strict=True) if its == kind]
        return moves[int(source.random() * len(moves))]

    def _odds(self, moves: Sequence[Any]) -> list[float]:
        """How likely `_guess` is to pick each."""
        if not self._has_secrets:
            return [1 / len(moves)] * len(moves)
        kinds = _kinds(moves)
        sizes = Counter(kinds)
        return [1 / (len(sizes) * sizes[kind]) for kind in kinds]

    def _select(self, seat: Seat, moves: Sequence[Any]) -> Any:
        """The most promising move on offer. An untried one is taken to be as good as the rest."""
        arms = self._node.arms.setdefault(seat, {})
        offered = [arms.get(key(move)) for move in moves]
        tried = 1 + sum([arm.tried for arm in offered if arm])
        usual = (0.5 + sum([arm.total for arm in offered if arm])) / tried
        reach, noise = EXPLORATION * sqrt(tried), self._sandbox.random.random
        best, highest = moves[0], -2.0
        for move, arm, odds in zip(moves, offered, self._odds(moves), strict=True):
            # The noise stops seats that move at once from exploring in step.
            bound = usual + reach * odds * (0.5 + noise())
            if arm:
                bound = (bound + arm.total) / (1 + arm.tried)
            if bound > highest:
                best, highest = move, bound
        if (name := key(best)) not in arms:
            arms[name] = _Arm(self._sandbox.copy(best))
        self._path.append((seat, arms[name]))
        return self._sandbox.copy(best)


def _kinds(moves: Sequence[Any]) -> list[str | type]:
    """Each move's kind: the string itself, or else its type.

    With secrets, a playout picks a kind first. A call or a fold is one move beside dozens of bids,
    and against a rival who almost never calls, any bluff would look safe.
    """
    return [move if type(move) is str else type(move) for move in moves]


def key(move: Any) -> Hashable:
    """Something hashable that stands for a move."""
    return move if isinstance(move, int | str) else pack(move)
