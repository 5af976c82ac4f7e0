"""What the bot and the review say of a position whose result is already known."""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeAlias

from msgspec.structs import replace

from turnhall.bots import Candidate
from turnhall.games.hex.rules import Move

if TYPE_CHECKING:
    from turnhall.games.hex.engine import Search

# The candidate moves, best first, and the expected line of play.
Found: TypeAlias = tuple[list[Candidate], list[Move]]

# In a lost position, enough simulations to find a move that is easy to answer wrongly.
_LAST_STAND = 300


def at_once(wins: list[int], threats: list[int]) -> Found | None:
    """The mover wins with one stone, or else cannot block two threats."""
    if wins:
        return [Candidate(cell, 1.0, 1 / len(wins), 1) for cell in wins], [wins[0]]
    if len(threats) > 1:
        return [Candidate(cell, 0.0, 1 / len(threats), 2) for cell in threats], [*threats[:2]]
    return None


def last_stand(search: "Search", left: Callable[[], float], limit: int) -> Found:
    """Find stubborn moves in a position that is proved lost. `search` must be a fresh one."""
    search.run(left, proving=False, limit=min(limit, _LAST_STAND))
    return [replace(each, chance=0.0, proven=True) for each in search.candidates()], [
        *search.line()
    ]
