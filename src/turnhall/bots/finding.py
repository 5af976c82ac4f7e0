"""Find the bot for a game: its own if it has one, and otherwise the general search."""

import importlib
import inspect
import os
import sys
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from turnhall.bots.bot import LADDER, Bot, Level, RandomBot, nearest
from turnhall.bots.search import SearchBot, has_estimate
from turnhall.rules.errors import BadGame
from turnhall.rules.game import Game
from turnhall.rules.loading import import_file, load_game, source_modules
from turnhall.rules.rulebook import Rulebook, rulebook
from turnhall.rules.vetting import overrides


def make(
    game: str | os.PathLike[str] | type[Game[Any]], level: str = "medium", seed: int | None = None
) -> Bot:
    """A bot for a game, which is given by its name, the path of its file, or its class.

    Raises `ValueError` for an unknown level, and `BadGame` for a bad game or a bad `bot.py`.
    """
    known = _read_level(level)
    rules = _rules(game)
    if known == "random":
        return RandomBot(known, seed)
    own = bot_class(rules.game)
    named = getattr(own, "levels", ())
    return own(
        known if isinstance(named, tuple | list) and known in named else nearest(known), seed
    )


def judge_for(game: str | os.PathLike[str] | type[Game[Any]], seed: int | None = None) -> Bot:
    """A strong bot that can `judge`: the game's own, or else the general search, by its `estimate`.

    Raises `ValueError` for a game that has secrets, no `imagine` and no judge of its own.
    """
    rules = _rules(game)
    own = bot_class(rules.game)
    if own.judge not in (Bot.judge, SearchBot.judge) or own.review not in (
        Bot.review,
        SearchBot.review,
    ):
        return own("strong", seed)
    if not overrides(rules.game, "imagine"):
        raise ValueError(f"Positions of {rules.game.name} cannot be judged: it has no `imagine`.")
    return (own if has_estimate(own) else SearchBot)("strong", seed)


def can_judge(game: str | os.PathLike[str] | type[Game[Any]]) -> bool:
    """Whether a game's positions can be judged. It loads no bot, so a server may call it."""
    found = _rules(game).game
    return found.refereed and not found.tick_seconds and overrides(found, "imagine")


def bot_in_file(game: type[Game[Any]], path: Path, name: str = "") -> type[Bot]:
    """The bot class of this name in any file, or its only one. Raises `BadGame`."""
    rules = source_modules(game)
    module = _import_sharing(rules[0], path) if rules else import_file(path)
    return _only_bot(module, path, name)


def module_beside(game: type[Game[Any]], name: str) -> ModuleType | None:
    """Load a file that is beside a game's rules, or those that it extends. Raises `BadGame`."""
    found = file_beside(game, name)
    return _import_beside(*found) if found else None


def file_beside(game: type[Game[Any]], name: str) -> tuple[ModuleType, Path] | None:
    """The nearest module of a game's rules that has this file beside it, and the file."""
    for rules in source_modules(game):
        path = Path(inspect.getfile(rules)).with_name(f"{name}.py")
        if path.is_file():
            return rules, path
    return None


def _rules(game: str | os.PathLike[str] | type[Game[Any]]) -> Rulebook:
    return rulebook(load_game(game) if isinstance(game, str | os.PathLike) else game)


def _read_level(level: object) -> Level:
    for known in LADDER:
        if isinstance(level, str) and level.strip().lower() == known:
            return known
    raise ValueError(f"There is no level {level!r}. Choose from: {', '.join(LADDER)}.")


@cache
def bot_class(game: Any) -> type[Bot]:
    """The class of a game's own bot, or else the general search. Raises `BadGame`."""
    module = module_beside(game, "bot")
    return _only_bot(module, Path(inspect.getfile(module))) if module else SearchBot


def _import_beside(rules: ModuleType, path: Path) -> ModuleType:
    if rules.__package__:
        try:
            return importlib.import_module(f".{path.stem}", rules.__package__)
        except Exception as error:
            raise BadGame(f"{path} failed to load: {error!r}") from error
    return _import_sharing(rules, path)


def _import_sharing(rules: ModuleType, path: Path) -> ModuleType:
    # In the bot's file, `from rules import Bid` must give the classes that are in play. Running the
    # rules' file again would make new classes, and no move would equal a listed one.
    name = Path(inspect.getfile(rules)).stem
    if rules.__package__ or name in sys.modules:
        return import_file(path)
    sys.modules[name] = rules
    try:
        return import_file(path)
    finally:
        del sys.modules[name]


def _only_bot(module: ModuleType, path: Path, wanted: str = "") -> type[Bot]:
    bots = {
        name: value
        for name, value in vars(module).items()
        if isinstance(value, type) and issubclass(value, Bot)
    }
    if wanted and wanted not in bots:
        raise BadGame(f"{path} has no class {wanted} that extends turnhall.bots.Bot.")
    named = [wanted] if wanted else getattr(module, "__all__", ())
    exported = {bots[name] for name in named if name in bots}
    found = exported or {bot for bot in bots.values() if bot.__module__ == module.__name__}
    if len(found) != 1:
        names = " and ".join(sorted(bot.__name__ for bot in found)) or "none"
        raise BadGame(
            f"{path} must define one class that extends turnhall.bots.Bot, "
            f"or name one in __all__; it has {names}."
        )
    bot = found.pop()
    if inspect.isabstract(bot):
        raise BadGame(f"{bot.__name__} in {path} needs choose(self, observation, seconds).")
    return bot
