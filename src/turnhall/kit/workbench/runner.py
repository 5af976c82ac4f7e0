"""Keep a worker process that has the author's newest rules."""

import asyncio
import sys
from asyncio.subprocess import PIPE, Process
from contextlib import suppress
from pathlib import Path
from secrets import token_hex

import msgspec

from turnhall.kit.workbench.faults import crash_fault
from turnhall.kit.workbench.messages import Plan, Reply
from turnhall.kit.workbench.watching import Watcher

TIMEOUT_SECONDS = 10.0
_LONGEST_LINE = 1 << 30


class Runner:
    """Sends plans to the worker, and restarts it when a file is saved.

    `game` is what `load_game` takes. `timeout` is how long one call into the game may last.
    """

    def __init__(self, game: str, timeout: float = TIMEOUT_SECONDS) -> None:
        self.folders: list[Path] = []
        self.draws = False
        self.game = game
        self._timeout = timeout
        self._watcher = Watcher()
        self._version = token_hex(4)
        self._process: Process | None = None
        self._loaded = ""
        self._lock = asyncio.Lock()
        if Path(game).is_file():
            self._watcher.watch([Path(game).resolve()])

    def version(self) -> str:
        """A token that changes when a file is saved. Noticing a save also kills the worker."""
        if self._watcher.has_changed():
            self._version = token_hex(4)
            self.interrupt()
        return self._version

    async def show(self, plan: Plan) -> Reply:
        async with self._lock:
            while True:
                version = self.version()
                reply = await self._ask(plan, version)
                if version == self._version:
                    break
        reply.version = version
        blamed = [place.file for place in reply.fault.places] if reply.fault else []
        self._watcher.watch(map(Path, reply.files + blamed))
        if reply.game:
            self.folders = [Path(folder) for folder in reply.game.folders]
            self.draws = reply.game.draws
        return reply

    async def close(self) -> None:
        self.interrupt()
        if self._process:
            await self._process.communicate()
            self._process = None

    async def _ask(self, plan: Plan, version: str) -> Reply:
        if self._process is None or self._process.returncode is not None or self._loaded != version:
            await self.close()
            self._loaded = version
            # -P keeps the author's folder from hiding a library that the worker needs.
            command = "-P", "-m", f"{__package__}.worker", self.game, str(self._timeout)
            self._process = await asyncio.create_subprocess_exec(
                sys.executable, *command, stdin=PIPE, stdout=PIPE, limit=_LONGEST_LINE
            )
        stdin, stdout = self._process.stdin, self._process.stdout
        assert stdin is not None
        assert stdout is not None
        # A move is kept as the page wrote it, and JSON may have line ends between its values.
        stdin.write(msgspec.json.encode(plan).replace(b"\n", b" ") + b"\n")
        line = await stdout.readline()
        if line.startswith(b"{") and line.endswith(b"\n"):
            return msgspec.json.decode(line, type=Reply)
        dump = line + await stdout.read()
        await self.close()
        return Reply(fault=crash_fault(dump.decode(errors="replace")))

    def interrupt(self) -> None:
        """End whatever the rules are doing."""
        if self._process:
            with suppress(ProcessLookupError):
                self._process.kill()
