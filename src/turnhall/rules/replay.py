"""Replay a log, and check that each entry leads to the state that was recorded."""

from collections.abc import Mapping
from typing import Any

from turnhall.rules.entry import Entry
from turnhall.rules.errors import BadOptions, Disagreement, IllegalMove, RulesError
from turnhall.rules.position import Position
from turnhall.rules.rulebook import Rulebook


def start(
    rules: Rulebook, options: Mapping[str, Any], seats: int, seed: bytes, digest: bytes | None
) -> Position:
    try:
        position = Position.start(rules, rules.read_options(options), rules.read_seats(seats), seed)
    except (BadOptions, RulesError) as error:
        raise Disagreement(f"The match cannot be set up: {_cause(error)}") from error
    if digest not in (None, position.digest):
        raise Disagreement("The match is set up differently from how it was.")
    return position


def follow(position: Position, entry: Entry, digest: bytes | None) -> Position:
    number = position.length + 1
    try:
        position = position.after(entry)
    except (IllegalMove, RulesError) as error:
        raise Disagreement(f"Entry {number} cannot be played: {_cause(error)}") from error
    if digest not in (None, position.digest):
        raise Disagreement(f"Entry {number} leads to a different state from the one recorded.")
    return position


def _cause(error: Exception) -> str:
    return repr(error.__cause__) if isinstance(error, RulesError) else str(error)
