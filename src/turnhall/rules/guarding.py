"""Call the author's code, so that nothing that goes wrong in it can stop the caller."""

from collections.abc import Callable
from typing import TypeVar, TypeVarTuple

from turnhall.rules.errors import RulesError
from turnhall.rules.watchdog import Overrun, watched

T = TypeVar("T")
Args = TypeVarTuple("Args")


class Refused(Exception):
    """Carries a move's `IllegalMove` past the guard. One raised anywhere else is a fault."""


def guarded(function: Callable[[*Args], T], *args: *Args) -> T:
    """Call the author's code. Whatever goes wrong in it becomes a `RulesError`."""
    try:
        return watched(function, *args)
    except Refused as refused:
        raise refused.args[0] from None
    except (Exception, SystemExit, Overrun) as fault:
        raise RulesError from fault
