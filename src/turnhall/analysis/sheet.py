"""A match as a list of entries, whatever file it came from, and the way to replay it."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, Literal, TypeAlias

import msgspec
from msgspec import Raw, Struct

from turnhall.analysis.hex_setup import with_stones
from turnhall.rules.entry import Entry, Kind
from turnhall.rules.errors import BadOptions, IllegalMove, RulesError
from turnhall.rules.match import SEED_BYTES
from turnhall.rules.outcome import Outcome, Seat
from turnhall.rules.position import Position
from turnhall.rules.rulebook import Rulebook

# A review asks for the same variation again and again, one move longer each time.
_POSITIONS_KEPT = 2048

# A line of Hex may begin with a `setup`, whose `move` is its stones and whose `seat` is to move.
LineKind: TypeAlias = Literal[Kind, "setup"]


class BadRecord(Exception):
    """A record cannot be read. The message names the cause and, where there is one, the move."""


class LineEntry(Struct, frozen=True, omit_defaults=True):
    """An entry as a record has it, not yet checked."""

    kind: LineKind
    seat: Seat | None = None
    move: Any = None


class Sheet(Struct, frozen=True, kw_only=True):
    """A match's settings, players and entries.

    `log` leaves out a closing resignation, so that its last position can be judged.
    """

    game: str
    options: dict[str, Any]
    seats: int = 2
    seed: str = "0"
    log: list[LineEntry]
    players: list[str | None]
    outcome: Outcome | None


def winner_of(outcome: Outcome | None) -> Seat | None:
    places = outcome.places if outcome else []
    return places.index(1) if places.count(1) == 1 else None


def set_up(rules: Rulebook, options: dict[str, Any], seats: int | None, seed: str) -> Position:
    try:
        key = int(seed, 16).to_bytes(SEED_BYTES, "big")
    except (ValueError, OverflowError):
        raise BadRecord("The seed is not a number of up to 64 hex digits.") from None
    try:
        chosen = msgspec.json.encode(rules.read_options(options))
        return _start(rules, chosen, rules.read_seats(seats), key)
    except (BadOptions, RulesError) as error:
        raise BadRecord(str(error)) from error


def walk(start: Position, log: list[LineEntry]) -> Iterator[list[Position]]:
    """Replay a log. After each entry, yield the positions that no takeback has undone.

    The same list is yielded each time.
    """
    path = [start]
    yield path
    position = start
    for number, entry in enumerate(log, 1):
        position = follow(position, entry, number)
        ply = position.ply
        if entry.kind == "takeback":
            del path[ply + 1 :]
        elif entry.kind == "setup":
            path[0] = position
        else:
            path.append(position)
        yield path


def path_of(rules: Rulebook, sheet: Sheet) -> list[Position]:
    """The start, then the position after each entry that stands. Raises `BadRecord`."""
    *_, path = walk(set_up(rules, sheet.options, sheet.seats, sheet.seed), sheet.log)
    return path


def moves_of(path: list[Position]) -> list[Any]:
    entries = (position.entry for position in path)
    return [msgspec.json.decode(entry.move) for entry in entries if entry and entry.kind == "move"]


def follow(position: Position, entry: LineEntry, number: int = 1) -> Position:
    """The position after the entry that has this number in its log. Raises `BadRecord`."""
    try:
        move = msgspec.json.encode(entry.move)
    except RecursionError:
        raise BadRecord(f"Move {number} is nested too deep.") from None
    try:
        return _after(position, entry.kind, entry.seat, move)
    except (IllegalMove, RulesError) as why:
        written = move.decode()[:40]
        if entry.kind == "move":
            raise BadRecord(f"Move {number}, {written}, cannot be played. {why}") from why
        raise BadRecord(f"Entry {number}, `{entry.kind}`, cannot be played. {why}") from why


@lru_cache(maxsize=64)
def _start(rules: Rulebook, options: bytes, seats: int, seed: bytes) -> Position:
    return Position.start(rules, msgspec.json.decode(options, type=rules.options_type), seats, seed)


@lru_cache(maxsize=_POSITIONS_KEPT)
def _after(position: Position, kind: LineKind, seat: Seat | None, move: bytes) -> Position:
    if kind == "setup":
        if position.length:
            raise IllegalMove("Only a line's first entry can set up a position.")
        return with_stones(position, msgspec.json.decode(move), seat)
    return position.after(Entry(kind, seat, Raw(move)))
