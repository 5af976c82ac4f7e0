"""Refuse, on loading, a game that lacks a method or has one that could not be called."""

from inspect import getattr_static, iscoroutinefunction, signature
from types import FunctionType
from typing import Any

from turnhall.rules.errors import BadGame
from turnhall.rules.game import DropIn, Game, OpenGame, SkipsBots, Stopwatch
from turnhall.rules.vetting import overrides

# `draw_board` is vetted by whatever shows a board, since a match can be played without one.
_METHODS = (
    "setup",
    "active",
    "moves",
    "check",
    "play",
    "view",
    "may_know",
    "imagine",
    "tick",
    "teams",
    "leave",
    "time_out",
)
_MIXINS = {"join": DropIn, "skip": SkipsBots, "finishers": Stopwatch, "course": Stopwatch}


def vet_methods(game: type[Game[Any]]) -> None:
    cures = {
        "moves": "Write moves(self, seat), which lists the legal moves.",
        "play": "Write play(self, seat, move, ref), which carries out a move.",
    }
    if not issubclass(game, OpenGame):
        cures["active"] = "Write active(self), which lists the seats that may move."
        cures["view"] = "Write view(self, seat), or extend OpenGame if nothing is secret."
    if game.tick_seconds is not None:
        cures["tick"] = "Write tick(self, ref), or remove tick_seconds."
    if not game.lists_all_moves:
        cures["check"] = "Write check(self, seat, move), since moves lists only a sample."
    if issubclass(game, DropIn):
        cures["join"] = "Write join(self, seat, ref), which deals with someone sitting down."
        cures["leave"] = "Write leave(self, seat, ref), which deals with someone going."
    if issubclass(game, SkipsBots):
        cures["skip"] = "Write skip(self, ref), which settles what only bots are left to play."
    if issubclass(game, Stopwatch):
        cures["finishers"] = "Write finishers(self), which lists the seats that have finished."
        vet_signature(game, "course")
    for method, cure in cures.items():
        if not overrides(game, method, _base(method)):
            raise BadGame(f"{game.__name__} has no {method} method. {cure}")
    for method in dict.fromkeys((*_METHODS, *cures)):
        vet_signature(game, method)


def vet_signature(game: type[Game[Any]], method: str) -> None:
    """Raise `BadGame` unless the game's method can be called as Turnhall calls it."""
    if not overrides(game, method, _base(method)) or _fits(game, method):
        return
    model = vars(_base(method))[method]
    decorator = "" if isinstance(model, FunctionType) else f", under `@{type(model).__name__}`"
    parameters = ", ".join(signature(getattr(model, "__func__", model)).parameters)
    raise BadGame(
        f"{game.__name__}.{method} is called by Turnhall, so it must be declared as "
        f"`def {method}({parameters})`{decorator}. If it is your own helper, rename it."
    )


def _base(method: str) -> type:
    return _MIXINS.get(method, Game)


def _fits(game: type[Game[Any]], method: str) -> bool:
    needs_self = isinstance(getattr_static(game, method), FunctionType)
    is_given_self = isinstance(vars(_base(method))[method], FunctionType)
    function = getattr(game, method)
    if (needs_self and not is_given_self) or iscoroutinefunction(function):
        return False
    model = signature(getattr(_base(method), method))
    arguments = len(model.parameters) - is_given_self + needs_self
    try:
        signature(function).bind(*[None] * arguments)
    except TypeError:
        return False
    return True
