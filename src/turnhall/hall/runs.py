"""Pack a stretch of a log into one compressed run. Each view is much like the one before."""

from collections.abc import Iterator, Sequence

import msgspec
import zstandard
from msgspec import Struct

from turnhall.hall.entries import pack, read_kept, read_seen
from turnhall.hall.ledger import Logged, LoggedKind, Run
from turnhall.rules.outcome import Seat

MOST_ENTRIES = 128
MOST_BYTES = 2 << 20
# This many of a running match's newest entries stay as rows, with the states that a takeback needs.
UNPACKED_ENTRIES = 17


class _Packed(Struct, array_like=True, gc=False):
    kind: LoggedKind
    seat: Seat | None
    move: str | None
    at: float
    digest: bytes
    version: int
    seen: bytes | None
    # Only where it is still needed: on a match's last entry, or to draw its board.
    kept: bytes | None
    clocks: bytes | None


_read = msgspec.msgpack.Decoder(list[_Packed]).decode


def is_due(logged: Logged) -> bool:
    """Whether the rows before this one should be packed. Large ones are packed more often."""
    every = MOST_ENTRIES
    while every > 8 and every * _size(logged) > MOST_BYTES:
        every //= 2
    return logged.number % every == 0 and logged.number >= UNPACKED_ENTRIES


def pack_runs(log: Sequence[Logged]) -> Iterator[Run]:
    """These rows of one match, in order."""
    first = size = 0
    for at, logged in enumerate(log, 1):
        size += _size(logged)
        if size >= MOST_BYTES or at == len(log):
            yield _run(log[first:at])
            first, size = at, 0


def unpack(run: Run) -> list[Logged]:
    """Raises `ValueError` if it is damaged."""
    try:
        rows = _read(zstandard.decompress(run.data))
    except (zstandard.ZstdError, msgspec.DecodeError, TypeError) as error:
        raise ValueError(f"The entries up to {run.last} cannot be read: {error}") from None
    return [
        Logged(
            run.match,
            n,
            r.kind,
            r.seat,
            r.move,
            r.at,
            r.digest,
            r.version,
            None,
            r.clocks,
            r.seen,
            r.kept,
        )
        for n, r in enumerate(rows, run.last - len(rows) + 1)
    ]


def _run(log: Sequence[Logged]) -> Run:
    rows, plies = [], []
    for logged in log:
        kept = clocks = None
        try:
            seen = read_seen(logged.seen or b"")
            if seen.outcome or read_kept(logged.kept or b"").is_drawn:
                kept, clocks = logged.kept, logged.clocks if seen.outcome else None
            plies.append(seen.ply)
        except (msgspec.DecodeError, TypeError):
            pass  # A damaged row must not fail the commit that other tables share.
        entry = logged.kind, logged.seat, logged.move, logged.at, logged.digest, logged.version
        rows.append(_Packed(*entry, logged.seen, kept, clocks))
    data = zstandard.ZstdCompressor(write_checksum=True).compress(pack(rows))
    plies = plies or [0]
    return Run(log[0].match, log[-1].number, min(plies), max(plies), plies[-1], data)


def _size(logged: Logged) -> int:
    return len(logged.seen or b"") + len(logged.kept or b"") + len(logged.move or "")
