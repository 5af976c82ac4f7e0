"""Try a migration that has no real state to be tried on.

A made-up state may be unlike the old ones, so only what would be wrong with any state is a fault.
"""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from typing import Any, NoReturn

import msgspec

from turnhall.kit.checking.faults.findings import Finding
from turnhall.kit.checking.source_lines import FAULTS, SourceLine, source
from turnhall.rules.migrations import Step, migrations_of
from turnhall.rules.rulebook import Rulebook
from turnhall.rules.watchdog import watched

UNREPEATABLE = (
    "Make the migration depend on the state alone: no random, clock, set order or global. A table "
    "is migrated again each time it wakes, until its next move."
)
_STATES = 3
_MOST_GUESSES = 100


class _StateWasTouched(BaseException):
    """Raised when a migration first reads or writes an `_UntouchableState`."""


class _UntouchableState(dict[str, Any]):
    """A state that raises on any use.

    A migration that fails before it touches its state would fail on every state.
    """

    def __getattribute__(self, *_: Any) -> NoReturn:
        raise _StateWasTouched

    __getitem__ = __setitem__ = __delitem__ = __contains__ = __getattribute__
    __iter__ = __len__ = __eq__ = __or__ = __ror__ = __ior__ = __getattribute__


def line_of(step: Step) -> SourceLine | None:
    code = getattr(step, "__code__", None)
    return code and SourceLine(code.co_filename, code.co_firstlineno)


def try_on_made_up_states(rules: Rulebook, revision: int, todays: Sequence[bytes]) -> None:
    """Run one migration on guesses made from today's states. Raise `Finding` for a fault."""
    steps = migrations_of(rules.game)
    step = steps[revision]

    def fault(what: str, cure: str, error: BaseException | None = None) -> Finding:
        line = (error and source(rules.game).raised(error)) or line_of(step)
        what = f"The migration from revision {revision} {what}."
        return Finding("migration", revision, what, cure, lambda: line)

    try:
        watched(step, _UntouchableState())
    except _StateWasTouched:
        pass
    except FAULTS as error:
        # A library written in C can read the dict without raising, and may fail because it is
        # empty.
        if type(error).__module__ == "builtins" and not isinstance(error, KeyError):
            raise fault(f"fails on any state: {error!r}", "Fix this line.", error) from None
    for packed in todays[:_STATES]:
        today = msgspec.msgpack.decode(packed)
        for old, new in _attempts(step, today):
            if isinstance(new, NameError | ImportError):
                raise fault(f"fails: {new!r}", "Fix this line.", new)
            if isinstance(new, BaseException):
                continue
            if not isinstance(new, dict):
                raise fault(f"returns {type(new).__name__}", "End it with `return state`.")
            if repr(_attempt(step, old)) != repr(new):
                raise fault("gives another state each time", UNREPEATABLE)
            strays = [name for name in new if name not in old and name not in today]
            if strays and revision == max(steps):
                what = f"adds `{strays[0]}`, which {rules.game.__name__} does not have"
                raise fault(what, "Use the name of one of the class's fields.")


def _attempts(step: Step, today: dict[str, Any]) -> Iterator[tuple[dict[str, Any], object]]:
    """Yield each guess at an old state, with the migration's result or error.

    If the migration misses a key, the next guesses add it, with the value of each of today's fields
    in turn.
    """
    guesses = [today]
    for old in guesses:
        yield old, (new := _attempt(step, old))
        is_missing = isinstance(new, KeyError) and new.args and isinstance(new.args[0], str)
        if isinstance(new, KeyError) and is_missing and new.args[0] not in old:
            room = _MOST_GUESSES - len(guesses)
            guesses += [old | {new.args[0]: value} for value in [*today.values()][::-1]][:room]


def _attempt(step: Step, state: dict[str, Any]) -> object:
    try:
        return watched(step, deepcopy(state))
    except FAULTS as error:
        return error
