"""PostgreSQL, NATS, three nodes and nginx on loopback. Other arguments go to `turnhall serve`."""

import argparse
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psycopg

DEPLOY = Path(__file__).parents[1] / "deploy"
PROGRAMS = "postgres", "nats-server", "nginx"
START_SECONDS = 120


def find(program):
    """Debian keeps these off the PATH."""
    folders = [*map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"))[::-1]), "/usr/sbin"]
    return shutil.which(program) or shutil.which(program, path=os.pathsep.join(folders))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Service:
    """A program that keeps its port when it is stopped and started again."""

    stop_signal = signal.SIGTERM
    spawn = staticmethod(subprocess.Popen)

    def __init__(self, log, port, command, **options):
        self.port = port
        self.command = [str(word) for word in command]
        self.process = None
        self._log = log
        self._options = options

    def __enter__(self):
        return self.start()

    def __exit__(self, *error):
        self.stop()

    @property
    def log(self):
        return self._log.read_text(errors="replace")

    @property
    def is_running(self):
        return self.process is not None and self.process.poll() is None

    def launch(self):
        with self._log.open("a") as log:
            self.process = self.spawn(
                self.command, stdout=log, stderr=log, start_new_session=True, **self._options
            )

    def wait(self):
        give_up_at = time.monotonic() + START_SECONDS
        while not self.is_ready():
            if not self.is_running or time.monotonic() > give_up_at:
                raise RuntimeError(f"{self._log.stem} did not start:\n{self.log[-2000:]}")
            time.sleep(0.02)
        return self

    def start(self):
        self.launch()
        return self.wait()

    def is_ready(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def send(self, number):
        if self.is_running:
            self.process.send_signal(number)

    def stop(self, number=None):
        self.send(number or self.stop_signal)
        self.send(signal.SIGCONT)
        return self.process and self.process.wait(60)

    def kill(self):
        self.stop(signal.SIGKILL)


class Postgres(Service):
    # A fast shutdown, which does not wait for its clients.
    stop_signal = signal.SIGINT

    def __init__(self, folder, name="postgres", primary=None):
        """With a `primary`, it is a replica of that."""
        port, data, binary = free_port(), folder / name, Path(find("postgres")).resolve()
        data.mkdir(mode=0o700)
        options = {"cwd": data}
        if os.geteuid() == 0:  # It refuses to run as root.
            options["user"] = "nobody"
            folder.chmod(0o711)
            shutil.chown(data, "nobody")
        setup = [binary.with_name("initdb"), "-Uturnhall", "-Atrust", "-EUTF8", "-N", data]
        if primary:
            setup = [binary.with_name("pg_basebackup"), "-d", primary, "-RNcfast", "-D", data]
        subprocess.run(setup, check=True, stdout=subprocess.DEVNULL, **options)
        command = [binary, "-D", data, "-h", "127.0.0.1", "-p", port, "-k", ""]
        super().__init__(folder / f"{name}.log", port, command, **options)

    def url(self, database="postgres", port=None):
        return f"postgresql://turnhall@127.0.0.1:{port or self.port}/{database}"

    def query(self, sql, *values, database="postgres"):
        with psycopg.connect(self.url(database), autocommit=True) as connection:
            cursor = connection.execute(sql, values or None)
            return cursor.fetchall() if cursor.description else None

    def is_ready(self):
        with suppress(psycopg.OperationalError):
            return bool(self.query("SELECT 1"))
        return False


class Nats(Service):
    def __init__(self, folder, *flags):
        port = free_port()
        command = [find("nats-server"), "-a", "127.0.0.1", "-p", port, *flags]
        super().__init__(folder / "nats.log", port, command)


class Nginx(Service):
    """One worker, with the main file from `deploy` and its paths moved into a folder."""

    def __init__(self, folder, port, site):
        kinds = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
        temporary = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
        main = (DEPLOY / "nginx-main.conf").read_text()
        main = main.replace("include /etc/nginx/conf.d/*.conf;", temporary + site)
        main = re.sub(r"(?m)^ *(user|include /etc/nginx)\b.*|/run/|/var/log/nginx/", "", main)
        main = main.replace("error.log", "stderr")
        (folder / "nginx.conf").write_text(f"daemon off; master_process off;\n{main}")
        command = [find("nginx"), "-p", folder, "-c", "nginx.conf", "-e", "stderr"]
        super().__init__(folder / "nginx.log", port, command)


class Node(Service):
    def __init__(self, log, db, bus, flags, **options):
        port = free_port()
        self.url = f"http://127.0.0.1:{port}"
        serve = [sys.executable, "-u", "-m", "turnhall", "serve", "--port", port]
        where = ["--db", db, "--bus", bus]
        super().__init__(log, port, [*serve, *where, *flags], **options)

    @property
    def gateways(self):
        return dict(re.findall(r"Gateway (\S+) is at (.*)", self.log))

    @property
    def address(self):
        """The name by which the other nodes know this process."""
        return self.log.rpartition("joined the cluster as ")[2].partition(".")[0]


class Cluster:
    """`route(port)` gives the port by which one node is to reach a service."""

    def __init__(self, folder, stack, *flags, nodes=3, port=None, route=lambda port: port):
        self.postgres = stack.enter_context(Postgres(folder))
        self.nats = stack.enter_context(Nats(folder))
        self.nodes = []
        for number in range(1, nodes + 1):
            db = self.postgres.url(port=route(self.postgres.port))
            bus = f"nats://127.0.0.1:{route(self.nats.port)}"
            self.nodes.append(node := Node(folder / f"node{number}.log", db, bus, flags))
            stack.callback(node.kill)
            node.launch()
        for node in self.nodes:
            node.wait()
        self.port = port or free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        site = (DEPLOY / "nginx-cluster.conf").read_text()
        for number in (1, 2, 3):
            node = self.nodes[(number - 1) % nodes]
            site = site.replace(f"node{number}:8000", f"127.0.0.1:{node.port}")
        site = site.replace("listen 8000", f"listen 127.0.0.1:{self.port}")
        self.nginx = stack.enter_context(Nginx(folder, self.port, site))

    def owner_of(self, table):
        """None while it has none."""
        [[owner]] = self.postgres.query("SELECT owner FROM rooms WHERE id = %s", table)
        return self._node(owner or "")

    def tables_of(self, node):
        rows = self.postgres.query("SELECT id FROM rooms WHERE owner LIKE %s", f"{node.address}.%")
        return {table for [table] in rows}

    def leader(self):
        return self._node(self.postgres.query("SELECT id FROM nodes ORDER BY joined, id")[0][0])

    def _node(self, name):
        return next((node for node in self.nodes if name.startswith(f"{node.address}.")), None)


@contextmanager
def scratch_postgres():
    with tempfile.TemporaryDirectory() as folder, Postgres(Path(folder)) as postgres:
        yield postgres


@contextmanager
def running(*flags, **options):
    with tempfile.TemporaryDirectory(prefix="turnhall-") as folder, ExitStack() as stack:
        yield Cluster(Path(folder), stack, *flags, **options)


def main():
    parser = argparse.ArgumentParser(prog="scripts/cluster", description=__doc__)
    parser.add_argument("--port", type=int, default=8000, help="nginx's")
    given, flags = parser.parse_known_args()
    if missing := [program for program in PROGRAMS if not find(program)]:
        sys.exit(f"This needs {', '.join(missing)}. On Debian: postgresql nats-server nginx-light")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), running(*flags, port=given.port) as cluster:
        for node in cluster.nodes:
            print(f"A node is at {node.url}/, as process {node.process.pid}.")
        print(
            f"The cluster is at {cluster.url}/. Ctrl-C stops it, and deletes its data.", flush=True
        )
        signal.pause()


if __name__ == "__main__":
    main()
