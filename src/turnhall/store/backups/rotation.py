"""One database's scheduled backups in a folder. Their names say when they were made."""

import shutil
from contextlib import suppress
from datetime import UTC, datetime
from hashlib import blake2b
from pathlib import Path

import filelock
from msgspec import Struct

from turnhall.store.backups.making import back_up

_TIME = "%Y-%m-%dT%H%M%SZ"
# How far apart the clocks of nodes that share a folder may be.
_SKEW_SECONDS = 600


class Schedule(Struct, frozen=True):
    folder: Path
    seconds: float
    keep: int


class Rotation:
    def __init__(self, schedule: Schedule, database_name: str) -> None:
        self.schedule = schedule
        # So that two sites can share a folder.
        mark = blake2b(database_name.encode(errors="replace"), digest_size=4).hexdigest()
        self._prefix = f"turnhall-{mark}-"

    def newest(self, now: float) -> float | None:
        """When the last backup was made."""
        return max(self._made_by(now), default=None)

    def is_due(self, now: float) -> bool:
        newest = self.newest(now)
        return newest is None or now - newest >= self.schedule.seconds

    def back_up(self, location: str, now: float) -> Path | None:
        """Make a backup, then delete the oldest. Returns None if another node is making it."""
        folder = self.schedule.folder
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with suppress(filelock.Timeout), filelock.FileLock(folder / f".{self._prefix}lock", 0):
            if self.is_due(now):
                # Left by a backup that was killed.
                for draft in folder.glob(f".{self._prefix}*.db.*"):
                    shutil.rmtree(draft)
                back_up(location, self._file(now))
                for made in self._made_by(now)[: -self.schedule.keep]:
                    self._file(made).unlink(missing_ok=True)
                return self._file(now)
        return None

    def _file(self, made: float) -> Path:
        time = datetime.fromtimestamp(int(made), UTC).strftime(_TIME)
        return self.schedule.folder / f"{self._prefix}{time}.db"

    def _made_by(self, now: float) -> list[float]:
        """The times of the backups made up to `now`, oldest first.

        One that a wrong clock dated in the future is left out, or it would stop new backups.
        """
        times = []
        for file in self.schedule.folder.glob(f"{self._prefix}*.db"):
            with suppress(ValueError):
                time = datetime.strptime(file.stem.removeprefix(self._prefix), _TIME)
                times.append(time.replace(tzinfo=UTC).timestamp())
        past = {made for made in times if made <= now + _SKEW_SECONDS}
        return sorted(made for made in past if self._file(made).is_file())
