"""Find the marked text in scripts and templates."""

import io
from collections.abc import Iterator
from typing import Any

from babel.messages.extract import extract

from turnhall.kit.translating.message import Message

# Which of each call's arguments are its text, as Babel takes it.
_MARKS: dict[str, Any] = {
    "tr": None,
    "trNodes": None,
    "trn": (1, 2),
    "trc": ((1, "c"), 2),
}
# Looked for apart, because Babel misses a mark that is the argument of one of these.
_REFUSALS = {"Refusal": (2,)}


def in_script(source: str, place: str) -> Iterator[Message]:
    options = {"parse_template_string": True, "jsx": False}
    yield from _extracted("javascript", source, place, _MARKS, options)
    if "Refusal(" in source:
        yield from _extracted("javascript", source, place, _REFUSALS, options)


def in_template(source: str, place: str) -> Iterator[Message]:
    return _extracted("jinja2.ext:babel_extract", source, place, _MARKS, {"silent": "false"})


def _extracted(
    method: str, source: str, place: str, calls: dict[str, Any], options: dict[str, Any]
) -> Iterator[Message]:
    for _, text, _, context in extract(method, io.BytesIO(source.encode()), calls, (), options):
        one, many = text if isinstance(text, tuple) else (text, None)
        yield Message(one, place, many, context)
