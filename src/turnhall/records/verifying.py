"""Tell whether a record is sound, was altered, or was played under other rules.

The checksum, the seed and the shape need no rules. An entry's hash also covers the state that it
led to, so other rules fail it too. A record is called altered only if no rules could explain it.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from hashlib import blake2b, sha256
from itertools import chain, islice, pairwise

import msgspec
from msgspec import UNSET, Raw, Struct
from msgspec.structs import replace

from turnhall.records.record import Record, RecordEntry, checksum, link
from turnhall.rules.entry import NO_MOVE, Entry
from turnhall.rules.errors import Disagreement, IllegalMove, RulesError
from turnhall.rules.position import Position
from turnhall.rules.replay import follow, start
from turnhall.rules.rulebook import Rulebook

# How many other entries are tried in the place of one that does not match.
_MOST_RIVALS = 2000
# A match of 0.1.0 that was ended while parked had no state at all.
_NO_STATE = blake2b(b"", digest_size=8).digest()
_INTACT = "Its checksum, its seed and the shape and order of its log are right."


class Altered(Exception):
    """The record is not as a server wrote it. The message says how that is known."""


class _Replay(Struct):
    # For each entry that could be played, whether it led to the state that its hash covers.
    matches: list[bool] = []
    # Why the rest could not be played.
    stop: str | None = None
    has_same_result: bool = False

    @property
    def is_sound(self) -> bool:
        return all(self.matches) and self.has_same_result

    @property
    def first_difference(self) -> int:
        return [*self.matches, False].index(False) + 1


def verify(record: Record, rules: Rulebook | None, seed_hash: str | None = None) -> list[str]:
    """Check a record. Return nothing if it is sound, or else what could and could not be confirmed.

    Raises `Altered`.
    """
    is_intact = checksum(record) == record.hash
    shown = None if seed_hash is None else seed_hash.strip().lower()
    seed = None if record.seed is None else _seed(record.seed, record.seed_hash)
    if shown not in (None, record.seed_hash):
        raise Altered("The seed does not match the hash that was shown at the start.")
    replay = None
    if rules and seed is not None and record.log is not None:
        replay = _replay(record, record.log, rules, seed)
    if not is_intact:
        raise Altered(_where(replay))
    if flaw := next(_flaws_of_shape(record), None):
        raise Altered(flaw)
    if replay and replay.is_sound:
        return []
    for number, (before, entry) in enumerate(pairwise(record.log or ()), 2):
        if entry.at < before.at:
            raise Altered(f"Entry {number} is dated before the entry above it.")
    if seed is None:
        return [
            f"Not replayed: {record.game:.60} keeps its seed and log closed.",
            "Its checksum is right.",
        ]
    if not (rules and replay):
        return [
            f"Other rules: the game {record.game!r:.60} is not installed, so nothing was replayed.",
            _INTACT,
            "To check the rest, name the game's file with --game.",
        ]
    return list(_under_other_rules(record, rules, replay))


def verify_any(
    readings: Sequence[Record], rules: Rulebook | None, seed_hash: str | None
) -> list[str]:
    """Verify a file that can be read in several ways. One sound reading is enough."""
    intact = [record for record in readings if checksum(record) == record.hash]
    doubts, alterations = [], []
    for record in intact or readings[:1]:
        try:
            if not (doubts := verify(record, rules, seed_hash)):
                return []
        except Altered as why:
            alterations.append(why)
    if alterations:
        raise alterations[0]
    return doubts


def _seed(text: str, seed_hash: str) -> bytes:
    try:
        seed = bytes.fromhex(text)
    except ValueError:
        raise Altered("The seed is not written in hex.") from None
    if sha256(seed).hexdigest() != seed_hash:
        raise Altered("The seed does not match the record's seed_hash.")
    return seed


def _flaws_of_shape(record: Record) -> Iterator[str]:
    seats, log = range(len(record.players)), record.log or []
    if len(seats) != record.seats or [player.seat for player in record.players] != list(seats):
        yield "The players are not one for each seat."
    if len(record.outcome.places) not in (0, len(seats)):
        yield "The outcome does not have a place for each seat."
    if (record.seed is None) != (record.log is None):
        yield "It has only one of the seed and the log."
    if len({entry.hash for entry in log}) < len(log):
        yield "Two entries have the same hash."
    for number, entry in enumerate(log, 1):
        needs_seat = entry.kind in ("move", "resign", "timeout", "takeback", "deadline", "join")
        if entry.seat not in seats and (needs_seat or entry.seat is not UNSET):
            yield f"Entry {number} names no seat of this match."
        if (entry.kind in ("move", "timer")) == (entry.move is UNSET):
            yield f"Entry {number} does not have the shape of its kind."
        if entry.kind in ("draw", "abort") and number < len(log):
            yield f"Entry {number + 1} comes after the end of the match."
        if entry.kind == "abort" and record.outcome.places:
            yield "The match was aborted, and yet it has a result."


def _replay(record: Record, log: list[RecordEntry], rules: Rulebook, seed: bytes) -> _Replay:
    """Replay a record and compare its hashes. Raises `Altered`.

    It plays on past a difference, since later hashes may match again.
    """
    replay = _Replay()
    try:
        position = start(rules, record.options, record.seats, seed, None)
        previous = position.digest.hex()
        for number, entry in enumerate(log, 1):
            after = _after(position, entry)
            is_match = after is not None and _matches(previous, entry, position, after)
            if not is_match and all(replay.matches):
                _look_for_original(position, previous, log[number - 1 :], number)
            # If it cannot be played, this raises with the reason.
            position = after or follow(position, _for_rules(entry), None)
            replay.matches.append(is_match)
            previous = entry.hash
            # The outcome is part of the state, so a hash that matches vouches for it.
            if is_match and position.outcome and number < len(log):
                raise Altered(f"Entry {number + 1} comes after the end of the match.")
    except Disagreement as why:
        replay.stop = str(why)
        return replay
    replay.has_same_result = position.outcome == record.outcome
    if log and replay.matches[-1] and not replay.has_same_result:
        if position.outcome is None:
            raise Altered(f"Entry {len(log) + 1} is missing: the match has not ended.")
        raise Altered("The outcome is not the one that the log leads to.")
    return replay


def _matches(previous: str, entry: RecordEntry, before: Position, after: Position) -> bool:
    # A parked match is aborted without its rules, which leaves its state as it was.
    parked = (before.digest, _NO_STATE) if entry.kind == "abort" else ()
    return any(link(previous, entry, digest) == entry.hash for digest in (after.digest, *parked))


def _look_for_original(
    position: Position, previous: str, rest: list[RecordEntry], number: int
) -> None:
    """Raise `Altered` if the record's own hashes show that another entry stood here."""
    entry, *later = rest[:_MOST_RIVALS]
    others = (
        replace(entry, kind="move", seat=seat, move=msgspec.json.decode(move))
        for seat in position.active
        for move in position.listed(seat)
    )
    rulings = (
        replace(entry, kind=kind, seat=seat, move=UNSET)
        for kind in (
            "resign",
            "abandon",
            "timeout",
            "takeback",
            "tick",
            "draw",
            "abort",
            "deadline",
            "join",
            "skip",
        )
        for seat in (UNSET, *range(position.seats))
    )
    # A rival that is this entry in another spelling proves nothing.
    itself = link("", entry, b"")
    for rival in chain(islice(others, _MOST_RIVALS), rulings, later):
        after = _after(position, rival)
        is_original = after and link(previous, rival, after.digest) == rival.hash
        if is_original and link("", rival, b"") != itself:
            raise Altered(f"Entry {number} does not match its hash: another entry stood there.")
    if later and (after := _after(position, entry)) and (second := _after(after, later[0])):
        true_hash = link(previous, entry, after.digest)
        if link(true_hash, later[0], second.digest) == later[0].hash:
            raise Altered(f"Entry {number} does not match its hash: the hash was replaced.")


def _after(position: Position, entry: RecordEntry) -> Position | None:
    with suppress(IllegalMove, RulesError):
        return position.after(_for_rules(entry))
    return None


def _for_rules(entry: RecordEntry) -> Entry:
    move = NO_MOVE if entry.move is UNSET else Raw(msgspec.json.encode(entry.move))
    return Entry(entry.kind, None if entry.seat is UNSET else entry.seat, move)


def _where(replay: _Replay | None) -> str:
    """Say as closely as the rules allow what was altered in a record whose checksum fails."""
    if replay and replay.is_sound:
        return "The log is sound, but the players, times or settings were altered."
    said = "The record does not match its checksum."
    if replay and not all(replay.matches):
        return f"{said} Entry {replay.first_difference} does not match its hash under these rules."
    return f"{said} {replay.stop:.300}" if replay and replay.stop else said


def _under_other_rules(record: Record, rules: Rulebook, replay: _Replay) -> Iterator[str]:
    first, entries = replay.first_difference, len(record.log or ())
    yield f"Other rules: these rules of {record.game:.60} differ from the record at entry {first}."
    if record.revision != rules.game.revision:
        yield f"It began under revision {record.revision}, and this is {rules.game.revision}."
    yield _INTACT
    yield f"{sum(replay.matches)} of its {entries} entries lead to the states that were recorded."
    if replay.stop:
        yield f"{replay.stop:.300}"
    else:
        result = "the same result" if replay.has_same_result else "a different result, or to none"
        yield f"Every entry is legal under these rules, and they lead to {result}."
    yield (
        "The game, its data or Python may have changed. To check the rest, name the rules that "
        "played it with --game, or compare it with the site's own copy."
    )
