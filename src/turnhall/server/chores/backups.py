"""Back the site up whenever its newest backup is old enough."""

import asyncio
import logging
import os
import pickle
import subprocess
import sys
from collections.abc import Callable

from turnhall.bots.tether import environment
from turnhall.server.site import Site
from turnhall.store.backups.rotation import Rotation, Schedule
from turnhall.store.errors import StoreError, cause_of

RETRY_SECONDS = 600
_LOOK_SECONDS = 60
# After this long a backup counts as hung, and is ended so that the next can be tried.
_HUNG_SECONDS = 6 * 3600

log = logging.getLogger(__name__)


class Backups:
    def __init__(self, site: Site, schedule: Schedule) -> None:
        database = site.database
        self._schedule = schedule
        self._rotation = Rotation(schedule, database.backend.name)
        self._location = (
            os.fspath(site.config.db) if database.is_postgres else database.backend.name
        )
        self._metrics = site.metrics
        self._failed_at: float | None = None

    async def keep_making(self, wall: Callable[[], float]) -> None:
        while True:
            await self.make_if_due(wall())
            await asyncio.sleep(min(_LOOK_SECONDS, self._schedule.seconds / 10))

    async def make_if_due(self, now: float) -> None:
        """Make a backup if one is due.

        It goes by the folder's files, so a restart changes nothing.
        """
        rest = min(RETRY_SECONDS, self._schedule.seconds)
        if self._failed_at is not None and 0 <= now - self._failed_at < rest:
            return
        try:
            await self._show_newest(now)
            if await asyncio.to_thread(self._rotation.is_due, now):
                if name := await self._run_worker(now):
                    log.info("Saved the backup %s.", self._schedule.folder / name)
                await self._show_newest(now)
        except (StoreError, OSError, subprocess.TimeoutExpired) as error:
            self._failed_at = now
            self._metrics.backup_failures.inc()
            log.error("The backup to %s failed: %s", self._schedule.folder, cause_of(error))

    async def _show_newest(self, now: float) -> None:
        newest = await asyncio.to_thread(self._rotation.newest, now)
        self._metrics.last_backup.set(newest or 0)

    async def _run_worker(self, now: float) -> str:
        # Not on the command line, since a URL may hold a password.
        job = pickle.dumps((self._rotation, self._location, now))
        worker = _start_worker()
        try:
            name, cause = await asyncio.to_thread(worker.communicate, job, _HUNG_SECONDS)
        finally:
            worker.kill()
        if worker.returncode:
            last_line = cause.decode(errors="replace").strip().rpartition("\n")[2]
            raise StoreError(last_line or f"its process ended with code {worker.returncode}")
        return name.decode().strip()


def _start_worker() -> "subprocess.Popen[bytes]":
    """Start the backup process.

    This runs on the event loop's thread, since the worker ends with the thread that starts it.
    """
    command = [sys.executable, "-P", "-m", "turnhall.store.backups.worker"]
    pipe = subprocess.PIPE
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, env=environment())
