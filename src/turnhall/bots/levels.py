"""Work out which levels of a game's bots really differ.

The server loads no bot, so a game's `bot.py` is read and never run.
"""

import ast
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from msgspec.inspect import LiteralType, type_info

from turnhall.bots.bot import LADDER, LEVELS, Level
from turnhall.bots.finding import file_beside
from turnhall.rules.rulebook import Rulebook
from turnhall.rules.vetting import overrides


def distinct_levels(rules: Rulebook) -> tuple[Level, ...]:
    """The levels that are worth offering, weakest first. A game without bots has none."""
    if not rules.has_bots:
        return ()
    move = type_info(rules.move_type)
    if isinstance(move, LiteralType) and len(move.values) == 1 and not rules.game.tick_seconds:
        return ("medium",)
    of_search: tuple[Level, ...] = LEVELS if overrides(rules.game, "imagine") else ("random",)
    found = file_beside(rules.game, "bot")
    return _of_file(found[1], of_search) if found else of_search


def _of_file(path: Path, of_search: tuple[Level, ...]) -> tuple[Level, ...]:
    """The usual four levels, unless the file names its own or plainly cannot tell them apart."""
    try:
        nodes = list(ast.walk(ast.parse(path.read_bytes())))
    except (OSError, SyntaxError, ValueError):
        return LEVELS
    bots: dict[str, ast.ClassDef] = {}
    for node in nodes:
        if isinstance(node, ast.ClassDef) and any(b in bots or "Bot" in b for b in _bases(node)):
            bots[node.name] = node
    if declared := next(filter(None, map(_declared, reversed(bots.values()))), None):
        return declared
    bases = {base for bot in bots.values() for base in _bases(bot)} - bots.keys()
    if not bases or bases - {"Bot", "SearchBot"} or ("SearchBot" in bases and of_search == LEVELS):
        return LEVELS
    if not any(isinstance(node, ast.FunctionDef) and node.name == "choose" for node in nodes):
        return of_search
    # A higher level is also given more seconds.
    words = {getattr(node, "attr", None) or getattr(node, "id", None) for node in nodes}
    return LEVELS if words & {"level", "seconds"} else ("random", "medium")


def _bases(bot: ast.ClassDef) -> Iterator[str]:
    return (ast.unparse(base).rpartition(".")[2] for base in bot.bases)


def _declared(bot: ast.ClassDef) -> tuple[Level, ...]:
    """The levels in a class's `levels = (...)`, if it has that."""
    for line in bot.body:
        match line:
            case ast.Assign(
                [ast.Name("levels")], ast.Tuple() | ast.List() as value
            ) | ast.AnnAssign(ast.Name("levels"), _, ast.Tuple() | ast.List() as value):
                with suppress(ValueError, TypeError):
                    named = ast.literal_eval(value)
                    return tuple(level for level in LADDER if level in named)
    return ()
