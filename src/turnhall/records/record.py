"""A finished match as a document that anyone can check against the rules."""

from collections.abc import Sequence
from hashlib import blake2b, sha256
from typing import Any

import msgspec
from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import asdict, replace

from turnhall.protocol.replies import MatchSummary
from turnhall.records.log import Logged
from turnhall.rules.entry import Kind
from turnhall.rules.outcome import Seat

FORMAT = 1


class RecordEntry(Struct, frozen=True, kw_only=True):
    """One entry of a record.

    `hash` covers this entry, the state that it led to, and every entry before it.
    """

    kind: Kind
    seat: Seat | UnsetType = UNSET
    move: Any = UNSET
    at: float
    hash: str = ""


class Record(MatchSummary, frozen=True, kw_only=True):
    """A finished match's record. `seed` and `log` are null if the game keeps its records closed."""

    format: int = FORMAT
    seed_hash: str
    seed: str | None = None
    log: list[RecordEntry] | None = None
    # Covers all the rest: the players, the times, the result.
    hash: str = ""


class Archived(Struct, frozen=True):
    """A finished match as it is stored, secrets and all."""

    summary: MatchSummary
    is_open: bool
    seed: bytes
    digest: bytes
    log: Sequence[Logged] = ()


def read_json(text: str | bytes) -> Any:
    """Decode JSON, with every whole number as an int, since some tools write 12 as 12.0."""
    return msgspec.json.Decoder(float_hook=_number).decode(text)


def is_newer(document: Any) -> bool:
    """Whether a document has a later format. Ask this first, since its shape may differ."""
    version = document.get("format") if isinstance(document, dict) else None
    return isinstance(version, int) and version > FORMAT


class RecordWriter:
    """Makes a record entry by entry, so that a long one need never be whole in memory."""

    def __init__(self, match: Archived) -> None:
        record = Record(**asdict(match.summary), seed_hash=sha256(match.seed).hexdigest())
        # The record with no entries and no hash.
        self.heading = replace(record, seed=match.seed.hex(), log=[]) if match.is_open else record
        self._chain = match.digest.hex()
        # The keys that sort before `log` hold nothing that could look like it.
        before, log, self._after = _canonical(self.heading).partition(b'"log":[')
        self._checksum = blake2b(before + log, digest_size=8)
        self._comma = b""
        self._at = 0.0

    def add(self, logged: Logged) -> RecordEntry:
        assert logged.kind != "start"
        # A server's clock can be set back, and a record's times must be in order.
        self._at = max(self._at, round(logged.at, 3))
        entry = RecordEntry(
            kind=logged.kind,
            seat=UNSET if logged.seat is None else logged.seat,
            move=UNSET if logged.move is None else msgspec.json.decode(logged.move),
            at=self._at,
        )
        self._chain = link(self._chain, entry, logged.digest)
        entry = replace(entry, hash=self._chain)
        self._checksum.update(self._comma + _canonical(entry))
        self._comma = b","
        return entry

    def finish(self, entries: list[RecordEntry]) -> Record:
        """The record with its hash, holding whichever of the entries the caller has kept."""
        self._checksum.update(self._after)
        log = None if self.heading.log is None else entries
        return replace(self.heading, log=log, hash=self._checksum.hexdigest())


def write_record(match: Archived) -> Record:
    writer = RecordWriter(match)
    return writer.finish([writer.add(logged) for logged in match.log if match.is_open])


def link(chain: str, entry: RecordEntry, digest: bytes) -> str:
    """The hash of an entry, from the one before it and the digest of the state that it led to."""
    return _hash([chain, replace(entry, hash=""), digest.hex()])


def checksum(record: Record) -> str:
    return _hash(replace(record, hash=""))


def _hash(content: object) -> str:
    return blake2b(_canonical(content), digest_size=8).hexdigest()


def _canonical(content: object) -> bytes:
    """Encode a value so that the order of keys and the spelling of numbers make no difference."""
    return msgspec.json.encode(read_json(msgspec.json.encode(content)), order="sorted")


def _number(text: str) -> float:
    number = float(text)
    return int(number) if number.is_integer() else number
