"""Whether a game has any chance in it.

This reads the rules and does not play them, since trial matches could miss a rare roll.
"""

import ast
import inspect
import textwrap
from functools import cache

from turnhall.hall.catalogue import Offered

# The methods that are given the referee, and its place among their parameters.
_HOOKS = {"setup": 1, "tick": 1, "leave": 2, "time_out": 2, "play": 3}
_CERTAIN = "announce", "whisper", "forfeit"


@cache
def has_chance(game: Offered) -> bool:
    """True unless every use of the referee can be seen to draw nothing."""
    waiting, seen = set(_HOOKS.items()), set[tuple[str, int]]()
    while waiting:
        method, place = waiting.pop()
        seen.add((method, place))
        handed_on = _follow(getattr(game.rules.game, method, None), place)
        if handed_on is None:
            return True
        waiting |= handed_on - seen
    return False


def _follow(method: object, place: int) -> set[tuple[str, int]] | None:
    """The game's methods to which this one hands the referee. None if it may draw from it."""
    if not inspect.isfunction(method):
        return None
    try:
        tree = ast.parse(textwrap.dedent(inspect.getsource(method)))
        parameters = list(inspect.signature(method).parameters)
        owner, referee = parameters[0], parameters[place]
    except (OSError, SyntaxError, IndexError):
        return None
    uses = {node for node in ast.walk(tree) if isinstance(node, ast.Name) and node.id == referee}
    handed_on = set()
    for node in ast.walk(tree):
        match node:
            case ast.Attribute(value=ast.Name() as name, attr=used) if used in _CERTAIN:
                uses.discard(name)
            case ast.Call(func=ast.Attribute(ast.Name(id=on), helper), args=given) if on == owner:
                for at, argument in enumerate(given, 1):
                    if isinstance(argument, ast.Starred):
                        break
                    if isinstance(argument, ast.Name) and argument in uses:
                        uses.remove(argument)
                        handed_on.add((helper, at))
    return None if uses or owner != "self" else handed_on
