"""Compress part of a log into one run. It packs well, since each view is like the one before."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise, repeat

import msgspec
import zstandard
from msgspec import Struct

from turnhall.records.log import Logged, LoggedKind, Run, pack, read_kept, read_seen
from turnhall.rules.outcome import Seat

MOST_ENTRIES = 128
# Deleting a row rewrites a page, which holds up other tables' ticks. So few are deleted at once.
_MOST_REALTIME_ENTRIES = 32
MOST_BYTES = 2 << 20
# This many of a running match's newest entries stay as rows, with the states that a takeback needs.
UNPACKED_ENTRIES = 17


# What many runs contain, so that a short one need not spell it out. It is part of the stored
# format, and must never change.
_COMMON = zstandard.ZstdCompressionDict(
    b'{"cells":[null,null,null,0,1,{"columns":[[],[],[],[],[],[],[]],"last":null,"line":[],"seats":2'
    b',"line":[[0,0],[0,1],[0,2],[0,3]],"reason":"four in a row","scores":null},"to_move":1}'
    b"\x87\xa7columns\x97\x90\x90\x90\x90\xa4last\x00\xa4line\x94\x92\x00\x00\x92\x00\x01"
    b"\xa6reason\xadfour in a row\xa6scores\xc0\x91\xc4"
    b"\x83\xa6places\x92\x01\x02\xa6reason\xa6scores\xc0\xa5seats\x02\xa3out\x90\xa7outcome\xc0"
    b"\xa7to_move\xa5start\xa4move\xa4move\xa4tick\xc0\x00\x01\x00\x01\x00\x01\x00\x01"
    b'"outcome":{"places":[1,2],"reason":"","scores":null},"to_move":0}{"seat":0,"move":'
    b'{"seat":1,"move":[],[],[],[0,1],[1,0],[0],[1],[]],"last":null,"seats":2,"out":[],'
    b'"outcome":null,"to_move":1}\x91\x92\xc0\xc4',
    zstandard.DICT_TYPE_RAWCONTENT,
)
# Beyond this, the dictionary makes zstd look less far back, which costs more than it saves.
_SHORT_BYTES = 16 << 10
_LEVEL = 6
_NUMBERS = int, float


class _Columns(Struct, array_like=True, gc=False):
    """A run's entries as one list for each field, since similar values compress best together."""

    kinds: list[LoggedKind]
    seats: list[Seat | None]
    moves: list[str | None]
    digests: list[bytes]
    # These two have each value less the one before. A record gives times no more exactly.
    milliseconds: list[int]
    versions: list[int]
    seen: list[bytes | None]
    # Only where it is still needed: on a match's last entry, or to draw its board.
    kept: list[bytes | None]
    clocks: list[bytes | None]


_read = msgspec.msgpack.Decoder(_Columns).decode


def is_due(logged: Logged) -> bool:
    """Whether the rows before this one should be packed. Large ones are packed more often.

    Each match has its own rhythm, or realtime matches that start together would all be packed in
    one commit, and miss their ticks.
    """
    every = _MOST_REALTIME_ENTRIES if _is_realtime(logged) else MOST_ENTRIES
    while every > 8 and every * _size(logged) > MOST_BYTES:
        every //= 2
    offset = 8 * int(logged.match[-1], 16)
    return (logged.number + offset) % every == 0 and logged.number >= max(every, UNPACKED_ENTRIES)


def rows_to_keep(newest: Logged) -> int:
    """How many of a running match's rows hold states that a takeback or an undo could need."""
    undone_to = read_kept(newest.kept or b"").undoable + 1
    return undone_to if _is_realtime(newest) else max(UNPACKED_ENTRIES, undone_to)


def pack_runs(log: Sequence[Logged]) -> Iterator[Run]:
    """Pack these rows of one match into runs, in order."""
    first = size = 0
    for at, logged in enumerate(log, 1):
        size += _size(logged)
        if size >= MOST_BYTES or at == len(log):
            yield _run(log[first:at])
            first, size = at, 0


def unpack(run: Run) -> list[Logged]:
    """Unpack a run into its entries. Raises `ValueError` if it is damaged."""
    try:
        c = _read(zstandard.ZstdDecompressor(_COMMON).decompress(run.data))
    except (zstandard.ZstdError, msgspec.DecodeError, TypeError) as error:
        raise ValueError(f"The entries up to {run.last} cannot be read: {error}") from None
    numbers = range(run.last - len(c.kinds) + 1, run.last + 1)
    times = (milliseconds / 1000 for milliseconds in accumulate(c.milliseconds))
    entries = numbers, c.kinds, c.seats, c.moves, times, c.digests, accumulate(c.versions)
    return list(map(Logged, repeat(run.match), *entries, repeat(None), c.clocks, c.seen, c.kept))


def _run(log: Sequence[Logged]) -> Run:
    """Make one run. A damaged row raises nothing, since other tables share the commit."""
    plies: list[int] = []
    kept: list[bytes | None] = [None] * len(log)
    clocks = kept.copy()
    for place, logged in enumerate(log):
        try:
            seen = read_seen(logged.seen or b"")
            if seen.outcome or read_kept(logged.kept or b"").is_drawn:
                kept[place], clocks[place] = logged.kept, logged.clocks if seen.outcome else None
            plies.append(seen.ply)
        except (msgspec.DecodeError, TypeError):
            continue
    columns = _Columns(
        [logged.kind for logged in log],
        [logged.seat for logged in log],
        [logged.move for logged in log],
        [logged.digest for logged in log],
        _steps([round(round(_sound(logged.at), 3) * 1000) for logged in log]),
        _steps([int(_sound(logged.version)) for logged in log]),
        [logged.seen for logged in log],
        kept,
        clocks,
    )
    plies, packed = plies or [0], pack(columns)
    common = _COMMON if len(packed) < _SHORT_BYTES else None
    data = zstandard.ZstdCompressor(_LEVEL, common, write_checksum=True).compress(packed)
    return Run(log[0].match, log[-1].number, min(plies), max(plies), plies[-1], data)


def _steps(values: list[int]) -> list[int]:
    return [value - before for before, value in pairwise([0, *values])]


def _sound(number: object) -> float:
    """Return a stored number, or 0 if it is damaged. SQLite lets a column hold anything."""
    return number if isinstance(number, _NUMBERS) and 0 <= number < 2**52 else 0


def _is_realtime(logged: Logged) -> bool:
    return logged.seen is not None and read_seen(logged.seen).is_realtime


def _size(logged: Logged) -> int:
    return len(logged.seen or b"") + len(logged.kept or b"") + len(logged.move or "")
