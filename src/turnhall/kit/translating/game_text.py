"""Find a game's text: in its description, its rules, its data and its board."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any

import msgspec

from turnhall.hall.catalogue import Offered, paragraphs
from turnhall.hall.fingerprints import rule_files
from turnhall.kit.translating import web_text
from turnhall.kit.translating.message import Message, has_words
from turnhall.kit.translating.python_text import PythonText
from turnhall.protocol.options import options_schema
from turnhall.rules.loading import read_source
from turnhall.server.boards import board_names
from turnhall.text_files import decode_text
from turnhall.web.game_files import folders_of, locate

_NAME_IN_DATA = re.compile(r'"(?:name|title)"\s*:\s*("(?:[^"\\]|\\.)*")')


def game_messages(game: Offered) -> list[Message]:
    """All that its files tell. `played.unfound` has what only shows in a match."""
    about = [game.title, game.summary, *paragraphs(game.how_to_play)]
    messages = [Message(text, "description") for text in about]
    messages += [Message(text, "options") for text in _of_options(options_schema(game.rules))]
    worded = [message for message in messages if has_words(message.text)]
    return [*worded, *_of_rules(game), *_of_scripts(game)]


def _of_options(schema: dict[str, Any]) -> Iterator[str]:
    for option in schema["properties"].values():
        shapes = [option, *option.get("anyOf", ())]
        named = (shape["$ref"].rpartition("/")[2] for shape in shapes if "$ref" in shape)
        yield from (s[key] for s in shapes for key in ("title", "description") if key in s)
        for shape in [*shapes, *(schema.get("$defs", {}).get(name, {}) for name in named)]:
            yield from (choice for choice in shape.get("enum", ()) if isinstance(choice, str))


def _of_rules(game: Offered) -> Iterator[Message]:
    files = rule_files(game.rules.game)
    modules = [PythonText(read_source(f.read_bytes()), f.name) for f in files if f.suffix == ".py"]
    # A game that marks its text is spared the guessing.
    has_marks = any(module.has_marks for module in modules)
    for module in modules:
        yield from (*module.marked(), *module.of_rules(), *(() if has_marks else module.prose()))
    for file in (file for file in files if file.suffix == ".json"):
        for quoted in _NAME_IN_DATA.findall(decode_text(file.read_bytes())):
            with suppress(msgspec.DecodeError):
                yield Message(msgspec.json.decode(quoted), file.name)


def _of_scripts(game: Offered) -> Iterator[Message]:
    folders = folders_of(game.rules.game)
    for name in sorted(board_names(folders)):
        if name.endswith(".js") and (file := locate(folders, PurePosixPath(name))):
            yield from web_text.in_script(decode_text(file.read_bytes()), name)
