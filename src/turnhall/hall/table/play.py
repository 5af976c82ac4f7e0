"""A match as a table holds it: the position, with turn numbers, clocks and recent events."""

from collections.abc import Sequence
from hashlib import blake2b
from typing import TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from turnhall.hall.table.clocks import Clocks
from turnhall.rules.outcome import Seat
from turnhall.rules.position import Position

KEPT_EVENTS = 400
KEPT_EVENT_BYTES = 128 << 10
# Far more moves than anyone could have in flight.
_TURN_JUMP = 100_000
_BRIEF_BYTES = 16

# The table's version, the ply, the seat that may hear it (None: everyone), and its JSON.
Told: TypeAlias = tuple[int, int, Seat | None, bytes]


class Play(Struct, frozen=True, gc=False):
    """`turns` and `last_moves` go by seat, and a user with several seats uses their first."""

    position: Position
    turns: Sequence[int]
    last_moves: Sequence[tuple[int, bytes] | None]
    events: tuple[Told, ...]
    clocks: Clocks | None
    # The highest ply so far. A move below it repeats one taken back, and earns no increment.
    furthest: int = 0
    # How many standing entries announced something. It outlasts `events`, to number a move list.
    announced: int = 0
    # The size of all the moves so far; and at least that of the events, once they are measured.
    move_bytes: int = 0
    event_bytes: int = KEPT_EVENT_BYTES

    @classmethod
    def start(cls, position: Position, version: int, turn: int, clocks: Clocks | None) -> "Play":
        seats = position.seats
        return cls(position, (turn,) * seats, (None,) * seats, _told(position, version), clocks)

    def after(
        self,
        position: Position,
        at: Seat | None,
        version: int,
        turn: int | None,
        clocks: Clocks | None,
    ) -> "Play":
        """Follow one entry. `at` is the first seat of the user whose entry it is, if anyone's."""
        entry, ply = position.entry, position.snapshot.ply
        assert entry is not None
        turns, last_moves, events = self.turns, self.last_moves, self.events
        announced = self.announced + any(hearer is None for hearer, _ in position.events)
        if entry.kind == "takeback":
            announced -= self.announced_since(ply)
            turns = (turn_beyond(turns),) * len(turns)
            events = tuple(told for told in events if told[1] <= ply)
        elif at is not None:
            if turn is not None:
                turns, last_moves = [*turns], [*last_moves]
                turns[at], last_moves[at] = turn + 1, (turn, brief(bytes(entry.move)))
            elif entry.kind == "timeout":
                turns = [*turns[:at], turn_beyond(turns), *turns[at + 1 :]]
        event_bytes = self.event_bytes
        if position.events:
            new = _told(position, version)
            events = events[-KEPT_EVENTS:] + new
            event_bytes += sum([len(told[3]) for told in new])
            if event_bytes > KEPT_EVENT_BYTES:
                events, event_bytes = _newest(events, len(new))
        furthest = ply if ply > self.furthest else self.furthest
        sizes = self.move_bytes + len(entry.move), event_bytes
        return Play(position, turns, last_moves, events, clocks, furthest, announced, *sizes)

    def trimmed(self) -> "Play":
        """With no more events than a table keeps."""
        events, size = _newest(self.events[-KEPT_EVENTS:], 1)
        return replace(self, events=events, event_bytes=size)

    def announced_since(self, ply: int) -> int:
        """How many entries after that ply announced something, as far back as `events` goes."""
        return len({at for _, at, hearer, _ in self.events if at > ply and hearer is None})


def brief(move: bytes) -> bytes:
    """Enough of a move to know it again when it is resent."""
    return move if len(move) <= _BRIEF_BYTES else blake2b(move, digest_size=_BRIEF_BYTES).digest()


def turn_beyond(turns: Sequence[int]) -> int:
    return (max(turns) // _TURN_JUMP + 2) * _TURN_JUMP


def _newest(events: tuple[Told, ...], fewest: int) -> tuple[tuple[Told, ...], int]:
    """As many as fit, or else this many, and their size."""
    size = 0
    for count, told in enumerate(reversed(events)):
        if count >= fewest and size + len(told[3]) > KEPT_EVENT_BYTES:
            return events[-count:], size
        size += len(told[3])
    return events, size


def _told(position: Position, version: int) -> tuple[Told, ...]:
    ply = position.snapshot.ply
    return tuple([(version, ply, hearer, event) for hearer, event in position.events])
