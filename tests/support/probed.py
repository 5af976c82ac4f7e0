"""A real `turnhall serve` that has some constants changed, and tells what it holds in memory."""

import asyncio
import gc
import json
import signal
import sys
from importlib import import_module

from tests.support.server import Server


class Probed(Server):
    """`constants` go by their names under `turnhall`, such as `hall.opener.TABLES_PER_USER`."""

    def __init__(self, folder, *args, constants=None, **more):
        super().__init__(folder, *args, **more)
        self._constants = json.dumps(constants or {})

    def command(self):
        start = f"import sys; sys.path += {sys.path!r}; import {__name__} as it; it.serve()"
        return [sys.executable, "-c", start, self._constants, *super().command()[3:]]

    def census(self):
        """Garbage that waits for the collector counts too."""
        self.process.send_signal(signal.SIGUSR1)
        return json.loads(next(line for line in self.process.stdout if line.startswith("{")))


def serve():
    for path, value in json.loads(sys.argv.pop(1)).items():
        module, _, name = f"turnhall.{path}".rpartition(".")
        assert hasattr(import_module(module), name), path
        setattr(import_module(module), name, value)
    signal.signal(signal.SIGUSR1, _tell)
    import_module("turnhall.cli").main()


def _tell(*_):
    kinds = [type(thing).__name__ for thing in gc.get_objects()]
    counts = {kind: kinds.count(kind) for kind in ("Connection", "LiveTable")}
    print(json.dumps(counts | {"Task": len(asyncio.all_tasks())}), flush=True)
