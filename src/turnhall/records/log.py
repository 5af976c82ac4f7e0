"""A match's stored log. Each entry holds what everyone saw, and the state that it led to.

So a replay needs no rules, and a table wakes from its newest entry. These shapes are a stored
format. A field may be added only at the end, with a default.
"""

from collections.abc import Sequence
from hashlib import blake2b
from typing import Literal, TypeAlias

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from turnhall.rules.applying import Forfeit
from turnhall.rules.arrangements import NO_ARRANGEMENTS, Arrangements, SeatName, Timer
from turnhall.rules.entry import NO_MOVE, Entry, Kind
from turnhall.rules.outcome import Outcome, Seat
from turnhall.rules.position import Snapshot

# Entry 0 is the start.
LoggedKind: TypeAlias = Kind | Literal["start"]


class Logged(Struct, frozen=True, gc=False):
    """An entry, and what the table must remember of it: the `turn` quoted and the clocks after."""

    match: str
    number: int
    kind: LoggedKind
    seat: Seat | None
    move: str | None
    at: float
    digest: bytes
    version: int
    turn: int | None
    clocks: bytes | None
    # A packed `Seen` and a packed `Kept`. 0.1.0 stored neither.
    seen: bytes | None = None
    kept: bytes | None = None


class Run(Struct, frozen=True):
    """A compressed part of a log that ends with entry `last`. Takebacks make plies go back."""

    match: str
    last: int
    lowest_ply: int
    highest_ply: int
    last_ply: int
    data: bytes


class Seen(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """What an entry showed. `views` has one for everyone, or each seat's and then a spectator's."""

    ply: int
    active: tuple[Seat, ...]
    outcome: Outcome | None
    views: Sequence[bytes]
    events: Sequence[tuple[Seat | None, bytes]]
    is_realtime: bool
    revision: int = 1
    names: tuple[SeatName, ...] = ()
    empty: tuple[Seat, ...] = ()
    excused: tuple[Seat, ...] = ()


class Kept(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """What a table needs to carry on after an entry."""

    state: bytes
    revision: int
    # A board in Python is drawn from the state, so a replay needs it too.
    is_drawn: bool
    out: tuple[Seat, ...]
    forfeits: tuple[Forfeit, ...]
    departed: tuple[Seat, ...]
    # The seats whose moves could be taken back, oldest first.
    movers: Sequence[Seat]
    turns: Sequence[int]
    last_moves: Sequence[tuple[int, bytes] | None]
    furthest: int
    announced: int
    move_bytes: int
    undoable: int = 0
    arranged: Arrangements = NO_ARRANGEMENTS
    # On the hall's time. None if no timer is pending.
    timers_since: float | None = None


read_seen = msgspec.msgpack.Decoder(Seen).decode
read_kept = msgspec.msgpack.Decoder(Kept).decode
pack = msgspec.msgpack.Encoder().encode

# It calls a method that every game has, and is never run.
_ANY_TIMER = Timer('{"method":"setup","args":[]}', None, 0.0)


def entry_of(logged: Logged) -> Entry:
    assert logged.kind != "start"
    return Entry(logged.kind, logged.seat, NO_MOVE if logged.move is None else Raw(logged.move))


def shown_snapshot(kept: Kept) -> Snapshot:
    """Enough of a position to show it."""
    # The stored timers may call methods that have gone. But a pause is legal only with a timer.
    timers = (_ANY_TIMER,) if kept.arranged.timers else ()
    return Snapshot(kept.state, arranged=replace(kept.arranged, timers=timers))


def holds_its_state(logged: Logged) -> bool:
    return read_sound(logged) is not None


def read_sound(logged: Logged) -> tuple[Seen, Kept] | None:
    """Unpack an entry. None if its state is damaged, or it is from 0.1.0, which stored no state."""
    try:
        seen, kept = read_seen(logged.seen or b""), read_kept(logged.kept or b"")
    except (msgspec.DecodeError, TypeError):
        return None
    is_sound = blake2b(kept.state, digest_size=8).digest() == logged.digest
    return (seen, kept) if is_sound else None
