"""Describe a game's options, for the forms that ask for them."""

from typing import Any

import msgspec

from turnhall.protocol.wording import capital
from turnhall.rules.rulebook import Rulebook


def options_schema(rules: Rulebook) -> dict[str, Any]:
    """Their JSON schema, with `properties` at the top, each with a title and its real default."""
    schema = msgspec.json.schema(rules.options_type)
    definitions = schema["$defs"]
    options: dict[str, Any] = definitions.pop(schema["$ref"].rpartition("/")[2])
    for name, option in options["properties"].items():
        if not any("title" in shape for shape in (option, *option.get("anyOf", ()))):
            option["title"] = capital(name.replace("_", " "))
    for name, default in msgspec.to_builtins(rules.default_options).items():
        if name in options["properties"]:
            options["properties"][name]["default"] = default
    return (
        options | {"additionalProperties": False} | ({"$defs": definitions} if definitions else {})
    )
