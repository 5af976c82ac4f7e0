"""A real `turnhall serve`, in its own process."""

import re
import socket
import subprocess
import sys
import weakref
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from tests.support import forks


class Server:
    """Keeps its port and its database when it is killed and started again."""

    def __init__(self, folder, *args, rate_limits=False, port=0):
        self.db = Path(folder) / "turnhall.db"
        self.args = [*map(str, args), *([] if rate_limits else ["--no-rate-limits"])]
        self.port = port
        self.process = self._keeper = None
        self._log = Path(folder) / "server.log"

    def __enter__(self):
        return self.start()

    def __exit__(self, *error):
        self.kill()

    @property
    def log(self):
        return self._log.read_text()

    def command(self):
        where = ["--db", str(self.db), "--port", str(self.port)]
        return [sys.executable, "-m", "turnhall", "serve", *where, *self.args]

    def start(self):
        with self._log.open("a") as log:
            self.process = forks.start(self.command(), stdout=subprocess.PIPE, stderr=log)
        self.gateways = {}
        while gateway := re.match(
            r"Gateway (\S+) is at (.*)", line := self.process.stdout.readline()
        ):
            self.gateways[gateway[1]] = gateway[2]
        address = re.search(r"(http://\S+:(\d+)\S*)/ ", line)
        assert address, self.log
        self.url, self.port = address[1], int(address[2])
        return self

    def kill(self):
        """SIGKILL: no chance to tidy up."""
        self.process.kill()
        self._reap()

    def stop(self):
        self.process.terminate()
        return self._reap()

    def restart(self):
        self.kill()
        return self.start()

    def _reap(self):
        self.process.stdout.close()
        code = self.process.wait(30)
        self._keep_port()
        return code

    def _keep_port(self):
        """Or another test could take it before the next start."""
        if not self._keeper:
            self._keeper = ExitStack()
            weakref.finalize(self, self._keeper.close)
            self._keeper.enter_context(kept_port(self.port))


@contextmanager
def kept_port(port=0):
    """Stop the system from giving a port away. A server can still listen on it.

    Gives the port, or 0 if it cannot be kept, as on any system but Linux.
    """
    with socket.socket() as keeper:
        keeper.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        if sys.platform == "linux":
            with suppress(OSError):
                keeper.bind(("127.0.0.1", port))
        yield keeper.getsockname()[1] if sys.platform == "linux" else 0


def game_files(folder, **more):
    """A file for each of the tests' games, to name on the command line. `more` gives modules."""
    modules = dict.fromkeys(
        ("Secrets", "Sealed", "Tally", "Bulky", "Rounds"), "tests.support.games"
    )
    modules |= dict.fromkeys(("Faulty", "Drift", "Pig"), "tests.rules.games") | more
    files = []
    for game, module in modules.items():
        files.append(Path(folder) / f"{game.lower()}.py")
        files[-1].write_text(
            f"import sys\nsys.path.append({str(Path(__file__).parents[2])!r})\n"
            f"import {module} as games\nclass {game}(games.{game}): pass\n"
        )
    return files
