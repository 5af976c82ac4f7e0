"""Work out rounds away from the event loop.

The matching library holds the interpreter's lock while it works, so a large Swiss round is paired
in a process of its own. Running this module is that process.
"""

import asyncio
import os
import subprocess
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress

import msgspec

from turnhall.bots.tether import environment, tether
from turnhall.hall.storage.interface import Done
from turnhall.tournaments import systems
from turnhall.tournaments.systems.field import Field, Group

# A matching of this many takes about a millisecond.
MOST_IN_THREAD = 32
_PATIENCE_SECONDS = 120


class BackgroundPairer:
    def __init__(self) -> None:
        # One of each, so that pairing never takes more than a core, and small rounds never wait.
        self._small = ThreadPoolExecutor(1, "turnhall-pairing")
        self._large = ThreadPoolExecutor(1, "turnhall-pairing")
        self._child: subprocess.Popen[bytes] | None = None

    def pair(self, field: Field, done: Done[list[Group]]) -> None:
        loop = asyncio.get_running_loop()

        def finished(job: Future[list[Group]]) -> None:
            if not job.cancelled():
                error = job.exception()
                with suppress(RuntimeError):  # The loop has closed.
                    result = error if isinstance(error, Exception) else job.result()
                    loop.call_soon_threadsafe(done, result)

        if field.system == "swiss" and len(field.players) > MOST_IN_THREAD:
            self._large.submit(self._in_a_process, field).add_done_callback(finished)
        else:
            self._small.submit(systems.pair, field).add_done_callback(finished)

    def close(self) -> None:
        for threads in (self._small, self._large):
            threads.shutdown(wait=False, cancel_futures=True)
        if self._child:
            self._child.kill()

    def _in_a_process(self, field: Field) -> list[Group]:
        command, pipe = [sys.executable, "-P", "-m", __name__], subprocess.PIPE
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, env=environment()) as child:
            self._child = child
            try:
                said, _ = child.communicate(msgspec.msgpack.encode(field), _PATIENCE_SECONDS)
            finally:
                child.kill()
        if not said:
            raise RuntimeError(f"The pairing process ended with {child.returncode}.")
        return msgspec.msgpack.decode(said, type=list[Group])


def _main() -> None:
    tether()
    if sys.platform != "win32":
        os.nice(10)
    field = msgspec.msgpack.decode(sys.stdin.buffer.read(), type=Field)
    sys.stdout.buffer.write(msgspec.msgpack.encode(systems.pair(field)))


if __name__ == "__main__":
    _main()
