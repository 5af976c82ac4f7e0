"""States that earlier rules stored: samples kept beside the game, and a site's running matches."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct

from turnhall.kit.checking.faults.report import relative_path
from turnhall.kit.checking.matches.scenes import Scene, is_seating
from turnhall.rules.arrangements import NO_ARRANGEMENTS, Arrangements
from turnhall.rules.entry import method_of
from turnhall.rules.errors import Disagreement
from turnhall.rules.loading import source_files
from turnhall.rules.match import SEED_BYTES
from turnhall.rules.migrations import carry_on
from turnhall.rules.position import Snapshot
from turnhall.rules.rulebook import Rulebook

_SAMPLES = 24
_SAMPLE_BYTES = 200_000


class OldState(NamedTuple):
    revision: int
    snapshot: Snapshot
    # Such as "table k3v9".
    origin: str
    is_sample: bool


class Sample(Struct, frozen=True):
    """A state, with its timers and chairs. In a file, one that has none is just its state."""

    state: bytes
    arranged: Arrangements = NO_ARRANGEMENTS


class Samples:
    """A game's sample states.

    Each revision has a file in a folder beside the game's file, such as `duel.states/1.json`.
    """

    def __init__(self, rules: Rulebook) -> None:
        self._rules = rules
        files = source_files(rules.game)
        self._folder = files[0].with_suffix(".states") if files else None

    def read(self, notes: list[str]) -> Iterator[OldState]:
        for revision, file in sorted(self._files().items()):
            try:
                samples = _read(file)
            except (OSError, msgspec.DecodeError) as error:
                notes.append(
                    f"{relative_path(str(file))} cannot be read, so restore or delete it: {error}"
                )
                continue
            for sample in samples if revision <= self._rules.game.revision else ():
                snapshot = Snapshot(sample.state, arranged=sample.arranged)
                yield OldState(revision, snapshot, relative_path(str(file)), is_sample=True)

    def keep(self, samples: Sequence[Sample], notes: list[str]) -> None:
        """Save these, if this revision has no samples, or has gained a field or a timer since."""
        if not (self._folder and samples):
            return
        revision = self._rules.game.revision
        file = self._folder / f"{revision}.json"
        try:
            is_new = not file.exists()
            if not (is_new or self._has_grown(_read(file), samples)):
                return
        except (OSError, msgspec.DecodeError, Disagreement):
            return  # `read` has reported it. Keep the file, to try a migration on.
        try:
            self._folder.mkdir(exist_ok=True)
            kept = [s.state if s.arranged == NO_ARRANGEMENTS else s for s in samples]
            file.write_bytes(msgspec.json.format(msgspec.json.encode(kept)) + b"\n")
        except OSError as error:
            notes.append(
                f"No sample states were kept in {relative_path(str(file))}: {error.strerror}."
            )
        else:
            if is_new:
                notes.append(
                    f"Sample states of revision {revision} are kept in {relative_path(str(file))}, "
                    "to try your future migrations on. Commit that file with the game."
                )

    def _has_grown(self, old: Sequence[Sample], new: Sequence[Sample]) -> bool:
        """Raises `Disagreement` if an old sample no longer fits."""
        rules, seed = self._rules, bytes(SEED_BYTES)
        snapshots = (Snapshot(sample.state, arranged=sample.arranged) for sample in old)
        states = [carry_on(rules, seed, each, rules.game.revision).state for each in snapshots]
        had, has = ({m for s in samples for m in _pending(s.arranged)} for samples in (old, new))
        return states != [sample.state for sample in old] or has > had

    def _files(self) -> dict[int, Path]:
        files = self._folder.glob("*.json") if self._folder else ()
        return {int(file.stem): file for file in files if file.stem.isdecimal()}


def choose_samples(ends: Sequence[Scene]) -> list[Sample]:
    """A few states of running matches: one for each timer, and from the start to the last move."""
    played = ([scene.position for scene in end.history()] for end in ends)
    histories = [[p for p in each if not (p.outcome or is_seating(p))] for each in played]
    timed = {m: p for history in histories for p in history for m in _pending(p.arranged)}
    spread = [
        history[round(share * (len(history) - 1))]
        for history in histories
        for share in (1, 0.6, 0.3, 0)
        if history
    ]
    samples = dict.fromkeys(Sample(p.state, p.arranged) for p in (*timed.values(), *spread))
    chosen, size = [], 0
    for sample in list(samples)[:_SAMPLES]:
        if size < _SAMPLE_BYTES:
            chosen.append(sample)
            size += len(sample.state)
    return chosen


def stored_in(db: str | os.PathLike[str], game: str, notes: list[str]) -> Iterator[OldState]:
    """The newest state of each of this game's running matches. Raises `StoreError`."""
    from sqlalchemy.exc import DBAPIError

    from turnhall.hall.storage.interface import StoredTable
    from turnhall.hall.table.entries import snapshot_of
    from turnhall.records.log import holds_its_state, read_kept
    from turnhall.store.backups.making import up_to_date
    from turnhall.store.errors import StoreError, cause_of
    from turnhall.store.forecast import stored_tables

    found = 0
    try:
        with up_to_date(os.fspath(db), "tool") as database:
            for stored, _ in stored_tables(database.backend.reads, game):
                is_running = isinstance(stored, StoredTable) and stored.room.in_match
                log = stored.log[-1:] if isinstance(stored, StoredTable) and is_running else ()
                if log and holds_its_state(log[0]):
                    found += 1
                    revision = read_kept(log[0].kept or b"").revision
                    yield OldState(revision, snapshot_of(log), f"table {stored.table}", False)
    except DBAPIError as error:
        raise StoreError(f"Cannot read the database: {cause_of(error)}.") from error
    if not found:
        notes.append(f"The database holds the state of no running match of {game}.")


def _pending(arranged: Arrangements) -> list[str]:
    return [method_of(timer.entry) for timer in arranged.timers]


def _read(file: Path) -> list[Sample]:
    kept = msgspec.json.decode(file.read_bytes(), type=list[bytes | Sample])
    samples = [Sample(each) if isinstance(each, bytes) else each for each in kept]
    for sample in samples:
        msgspec.msgpack.decode(sample.state, type=dict)
        _pending(sample.arranged)
    return samples
