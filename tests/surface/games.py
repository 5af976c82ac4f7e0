"""What each shipped game takes, shows and announces."""

import ast
import inspect
import sys
from importlib import metadata

from msgspec import Struct

from tests.surface.protocol import given_out, schema_of, taken
from turnhall import load_game
from turnhall.rules.rulebook import rulebook


def facts():
    for point in metadata.distribution("turnhall").entry_points.select(group="turnhall.games"):
        game = load_game(point.name)
        owner, rules = f"game {game.name}", rulebook(game)
        yield from (f"{owner} | seats {count}" for count in game.seat_counts)
        yield from taken(owner, "move", *schema_of(rules.move_type))
        yield from taken(owner, "options", *schema_of(rules.options_type))
        shown = [game] if rules.has_one_view else [_returned(game.view)]
        for module in _modules(point.module):
            yield from _announced(owner, module)
            shown += [kind for kind in vars(module).values() if _is_event(kind, module)]
        for kind in shown:
            for fact in given_out("schema", kind.__name__, *schema_of(kind)):
                yield fact.replace("schema", owner, 1)


def _returned(function):
    return inspect.get_annotations(function, eval_str=True)["return"]


def _modules(package):
    names = (f"{package}.{name}" for name in ("rules", "events"))
    return [sys.modules[name] for name in names if name in sys.modules]


def _is_event(kind, module):
    is_own = inspect.isclass(kind) and kind.__module__ == module.__name__
    return is_own and issubclass(kind, Struct) and bool(kind.__struct_config__.tag)


def _announced(owner, module):
    """The events that are plain dicts."""
    for node in ast.walk(ast.parse(inspect.getsource(module))):
        match node:
            case ast.Call(ast.Attribute(attr="announce"), [ast.Dict(keys, values)]):
                members = {key.value: value for key, value in zip(keys, values, strict=True)}
                kind = getattr(members.get("type"), "value", "")
                yield from (f"{owner} event<{kind}> | has {name}" for name in members)
