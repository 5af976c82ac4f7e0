"""Tell whether players can put words of their own into a game."""

from collections.abc import Iterator
from functools import cache

import msgspec

from turnhall.rules.rulebook import Rulebook


@cache
def takes_text(rules: Rulebook) -> bool:
    """Whether a move or an option can hold any text. The rules see no other: not even names."""
    schemas = map(msgspec.json.schema, (rules.move_type, rules.options_type))
    return any(_is_free(node) for schema in schemas for node in _nodes(schema))


def _nodes(schema: object) -> Iterator[dict[str, object]]:
    if isinstance(schema, dict):
        yield schema
    for part in schema.values() if isinstance(schema, dict) else ():
        for inner in part if isinstance(part, list) else [part]:
            yield from _nodes(inner)


def _is_free(node: dict[str, object]) -> bool:
    return node.get("type") == "string" and "enum" not in node
