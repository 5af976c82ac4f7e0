"""Let a game say which clocks suit it."""

from collections.abc import Callable, Mapping
from typing import Any, TypeAlias, TypeVar
from weakref import WeakKeyDictionary

from turnhall.rules.errors import BadGame
from turnhall.rules.game import Game

G = TypeVar("G", bound=type[Game[Any]])
# Each is written as the API takes it. None is no clock.
Suited: TypeAlias = tuple[Mapping[str, float] | None, ...]

_STANDARD: Suited = (
    {"initial": 300, "increment": 3},
    {"initial": 60},
    {"initial": 180, "increment": 2},
    {"initial": 600, "increment": 5},
    {"initial": 1800, "increment": 20},
    {"per_turn": 30},
    {"days": 1},
    {"days": 3},
)

_declared: WeakKeyDictionary[type, Suited] = WeakKeyDictionary()


def clocks(
    usual: Mapping[str, float] | None, /, *others: Mapping[str, float] | None
) -> Callable[[G], G]:
    """Declare the clocks that the site offers for a game, in place of the standard ones.

    Write `@clocks({"per_turn": 120}, {"days": 1})` above the class. A search for an opponent
    starts with the first, so `@clocks(None)` suits a game that keeps time by itself.
    """
    for clock in (usual, *others):
        if not isinstance(clock, Mapping | None):
            raise BadGame(
                'Write @clocks({"per_turn": 60}, {"initial": 300, "increment": 3}, {"days": 1}), '
                f"with a dict or None for each clock, not {clock!r:.60}."
            )

    def declare(game: G) -> G:
        _declared[game] = (usual, *others)
        return game

    return declare


def clocks_of(game: type[Game[Any]]) -> Suited:
    """The clocks that suit a game or the game that it extends, with the usual one first."""
    standard = (None,) if game.tick_seconds else _STANDARD
    return next((_declared[cls] for cls in game.__mro__ if cls in _declared), standard)
