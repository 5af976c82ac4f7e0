"""Start Python processes by forking one that has already imported the server.

Importing takes two seconds, and the tests start hundreds of servers. A fork is still a process of
its own, which runs the real command, takes signals and leaves an exit code.
"""

import atexit
import gc
import itertools
import json
import os
import runpy
import select
import signal
import socket
import subprocess
import sys
import threading
from contextlib import ExitStack, suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryFile

# What a server imports only when it needs it.
_LAZY = (
    *("turnhall.cli", "turnhall.cluster", "turnhall.gateways", "turnhall.server.uvicorn.serving"),
    *("alembic.command", "alembic.config", "babel.messages.pofile", "uvloop"),
    *("nats.aio.client", "psycopg", "sqlalchemy.dialects.postgresql.psycopg"),
    "confusable_homoglyphs.confusables",
)
_LONGEST_ORDER = 1 << 17
_ENVIRONMENT = dict(os.environ)
# Two parents take turns, so that a restart or a second node hashes its strings differently.
_turns = itertools.cycle(range(2))
_lock = threading.Lock()


def run(command, **options):
    """Like `subprocess.run` with `capture_output` and `text`."""
    with TemporaryFile("w+") as stdout, TemporaryFile("w+") as stderr:
        process = start(command, stdout=stdout, stderr=stderr, **options)
        try:
            code = process.wait(60)
        finally:
            process.kill()
        stdout.seek(0)
        stderr.seek(0)
        return subprocess.CompletedProcess(command, code, stdout.read(), stderr.read())


def start(command, *, stdout, stderr, **options):
    """Like `Popen` with `text=True`. Outside a test, as in a benchmark, it never forks."""
    command = [*map(str, command)]
    can_fork = (
        sys.platform == "linux"
        and "PYTEST_CURRENT_TEST" in os.environ
        and command[0] == sys.executable
        and options.keys() <= {"start_new_session", "cwd", "env"}
        and _read_at_start(options.get("env", os.environ)) == _read_at_start(_ENVIRONMENT)
    )
    if can_fork:
        return _Fork(command, stdout, stderr, **options)
    return subprocess.Popen(command, stdout=stdout, stderr=stderr, text=True, **options)


def _read_at_start(environment):
    return {k: v for k, v in environment.items() if k.startswith(("PYTHON", "LANG", "LC_", "TZ"))}


class _Fork:
    """As much of `Popen` as the tests use."""

    def __init__(self, command, stdout, stderr, start_new_session=False, cwd=".", env=os.environ):
        self.args, self.returncode, self.stdout = command, None, None
        order = [command[1:], str(Path(cwd).absolute()), dict(env), start_new_session]
        with ExitStack() as stack, _lock:
            if stdout == subprocess.PIPE:
                ours, theirs = os.pipe()
                self.stdout, stdout = os.fdopen(ours), stack.enter_context(os.fdopen(theirs, "w"))
            ours, theirs = os.pipe()
            # The process's id comes down this pipe, and in the end its exit code.
            self._news = os.fdopen(ours, "rb", buffering=0)
            stack.callback(os.close, theirs)
            files = [stdout.fileno(), stderr.fileno(), theirs]
            socket.send_fds(_parent(next(_turns)), [json.dumps(order).encode()], files)
        self.pid = int(self._news.readline())

    def wait(self, timeout=None):
        if self.returncode is None:
            news = select.poll()
            news.register(self._news)
            if not news.poll(timeout and timeout * 1000):
                raise subprocess.TimeoutExpired(self.args, timeout)
            with self._news:
                self.returncode = int(self._news.readline())
        return self.returncode

    def poll(self):
        with suppress(subprocess.TimeoutExpired):
            self.wait(0)
        return self.returncode

    def send_signal(self, number):
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)


@cache
def _parent(_turn):
    """A socket to a process that forks for each order, and ends when the socket closes."""
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    with theirs:
        command = [sys.executable, "-P", __file__]
        parent = subprocess.Popen(
            command, stdin=theirs, stdout=subprocess.DEVNULL, env=_ENVIRONMENT
        )
    atexit.register(parent.wait)
    atexit.register(ours.close)
    return ours


def _warm_up():
    """Do what every server would. It must start no thread, since a fork would lack it."""
    gc.disable()
    for module in _LAZY:
        import_module(module)
    import_module("turnhall.cli").app.parse_args(["serve"])
    import_module("turnhall.server").create_app()
    templates = import_module("turnhall.server.pages.rendering")._templates()
    for name in templates.list_templates(["html"]):
        templates.get_template(name)
    import_module("turnhall.server.api.devices").device_name("Unknown/1")
    import_module("turnhall.server.pages.assets").assets_at("")
    assert threading.active_count() == 1
    gc.freeze()
    gc.enable()


def _await_order():
    """Returns only in a fork. Between the two stands a third, which reports the exit code."""
    with socket.socket(fileno=os.dup(0)) as orders:
        while True:
            order, files, *_ = socket.recv_fds(orders, _LONGEST_ORDER, 3)
            with suppress(ChildProcessError):
                while os.waitpid(-1, os.WNOHANG)[0]:
                    pass
            if not order:
                os._exit(0)
            if os.fork() == 0:
                break
            for file in files:
                os.close(file)
    *streams, news = files
    if pid := os.fork():
        try:
            for stream in streams:
                os.close(stream)
            os.write(news, b"%d\n" % pid)
            os.write(news, b"%d\n" % os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
        finally:
            os._exit(0)
    os.close(news)
    for number, stream in enumerate([os.open(os.devnull, os.O_RDONLY), *streams]):
        os.dup2(stream, number)
        os.close(stream)
    return json.loads(order)


def _run(words, folder, environment, is_new_session):
    """As `python [-u] -m MODULE ...` or `python [-u] -c SOURCE ...` would."""
    if is_new_session:
        os.setsid()
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    sys.path.insert(0, folder)
    if words[0] == "-u":
        sys.stdout.reconfigure(line_buffering=True)
        del words[0]
    flag, target, *arguments = words
    sys.argv = [flag, *arguments]
    if flag == "-m":
        runpy.run_module(target, run_name="__main__", alter_sys=True)
    else:
        assert flag == "-c", flag
        exec(target, {"__name__": "__main__"})


if __name__ == "__main__":
    _warm_up()
    _run(*_await_order())
