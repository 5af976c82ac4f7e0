"""The probe for a move that shows its mover a secret, and can then be undone.

The move is played again with other secrets. Whatever the mover may learn from an ordinary move, it
must be sent the same after this one.
"""

from contextlib import suppress

from turnhall.kit.checking.faults.findings import Finding, quote
from turnhall.kit.checking.matches.scenes import Scene
from turnhall.kit.checking.matches.stepping import Result, played_again
from turnhall.kit.checking.secrets.marks import Secret, secrets_in
from turnhall.kit.checking.secrets.shown_arrangements import describe_told, difference_told
from turnhall.kit.checking.secrets.twins import Change, Twins
from turnhall.kit.checking.secrets.view_leaks import (
    describe_change,
    difference_sent,
    revealed_to,
    routes_to,
)
from turnhall.kit.checking.source_lines import FAULTS, SourceLine
from turnhall.kit.checking.values import changed
from turnhall.rules.outcome import Seat
from turnhall.rules.secrets import marked_fields
from turnhall.rules.vetting import overrides

# One move may take a card, and a later one turn it up. So this many are played again together.
_MOST_MOVES = 4
_CHANGES = 6


def undos_keep_secrets(scene: Scene) -> None:
    moves, start = list[Scene](), scene
    while start.before and not start.is_takeback:
        if len(moves) == min(scene.position.undoable, _MOST_MOVES):
            break
        moves.insert(0, start)
        start = start.before
    if moves and marked_fields(scene.rules.game):
        _UndoTest(start, moves, scene.position.undo_seats[-1]).run()


class _UndoTest:
    """Plays undoable moves from `start`, on its real state and on twins of it."""

    def __init__(self, start: Scene, moves: list[Scene], mover: Seat) -> None:
        self._start = start
        self._moves = moves
        self._mover = mover
        self._state = start.state()
        random = moves[-1].random()
        self._twins = Twins(start, random)
        self._routes = {scene: [*routes_to(scene, mover, random)] for scene in (start, *moves)}
        self._revealed = revealed_to(start, self._state, mover)

    def run(self) -> None:
        twins, hidden = self._twins, self._hidden()
        for change in (twins.change_all(hidden) for _ in range(_CHANGES)):
            if self._finding(change):
                smaller = (twins.change_one(s, hidden) for s in hidden * 3 if s.path in change)
                tries = *smaller, *twins.split(change, hidden), change
                raise next(filter(None, map(self._finding, tries)))

    def _hidden(self) -> list[Secret]:
        """The secrets that the mover did not know before, by their marks or by `may_know`."""
        hidden = [s for s in secrets_in(self._state) if self._mover not in s.knowers]
        if not overrides(type(self._state), "may_know"):
            return hidden
        return [
            secret
            for secret in hidden
            if any(self._is_unrevealed(self._twins.change_one(secret, hidden)) for _ in range(3))
        ]

    def _is_unrevealed(self, change: Change) -> bool:
        with suppress(*FAULTS):
            twin = changed(self._state, change)
            return bool(change) and revealed_to(self._start, twin, self._mover) == self._revealed
        return False

    def _finding(self, change: Change) -> Finding | None:
        """A finding for the first of the moves that shows this change."""
        twin = changed(self._state, change)
        # A twin may be a state that no match could reach, so a failure on it is no fault.
        with suppress(*FAULTS):
            if not self._is_unrevealed(change):
                return None
            if difference_sent(self._start, self._routes[self._start], self._state, twin):
                return None  # It was no secret to begin with, and another probe reports that.
            state = self._state
            for move in self._moves:
                real, other = played_again(move, state), played_again(move, twin)
                if shown := self._difference(move, real, other):
                    return self._leak(move, real.ref.undoable_line, change, shown)
                state, twin = real.state, other.state
        return None

    def _difference(self, move: Scene, real: Result, other: Result) -> str | None:
        if other.state.outcome:
            return "the move ends the match"
        if sent := difference_sent(move, self._routes[move], real.state, other.state):
            return sent
        told = difference_told(move, real, other, self._mover)
        return f"it is {describe_told(told)}" if told else None

    def _leak(self, move: Scene, line: SourceLine | None, change: Change, shown: str) -> Finding:
        entry = move.position.entry
        return Finding(
            "leak",
            line,
            f"The undoable move {quote(entry and entry.move)} shows seat {self._mover} a secret. "
            "It can look, undo the move, and choose again.\n"
            f"Change {describe_change(secrets_in(self._state), change)} beforehand, and {shown}.",
            "Call ref.undoable() only in a move that tells its mover nothing new.",
            lambda: line,
        )
