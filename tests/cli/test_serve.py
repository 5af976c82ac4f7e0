"""`serve` and `dev` in the places where they are run: a terminal, nohup and Kubernetes."""

import os
import re
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from types import SimpleNamespace

import httpx
import psutil
import pytest

from tests.support.client import Client
from tests.support.programs import until
from tests.support.server import Server
from turnhall.cli import app

LINKS = {
    "TURNHALL_PORT": "tcp://10.0.0.11:80",
    "TURNHALL_SERVICE_HOST": "10.0.0.11",
    "TURNHALL_SERVICE_PORT": "80",
    "TURNHALL_SERVICE_PORT_HTTP": "80",
    "TURNHALL_PORT_80_TCP": "tcp://10.0.0.11:80",
    "TURNHALL_PORT_80_TCP_ADDR": "10.0.0.11",
    "TURNHALL_DB_PORT": "tcp://10.0.0.12:5432",
    "TURNHALL_DB_SERVICE_HOST": "10.0.0.12",
    "TURNHALL_NAME": "/web/turnhall",
    "TURNHALL_ENV_LANG": "C.UTF-8",
}
IN_A_TERMINAL = (
    "import os, signal, sys; signal.signal(signal.SIGHUP, signal.SIG_DFL); os.login_tty(0);"
    "os.execv(sys.executable, [sys.executable, '-m', 'turnhall', *sys.argv[1:]])"
)

posix = pytest.mark.skipif(sys.platform == "win32", reason="Uses POSIX signals and terminals.")


def test_the_variables_of_a_service_called_turnhall_are_not_settings(tmp_path, monkeypatch):
    for name, value in (LINKS | {"TURNHALL_PROT": "80"}).items():
        monkeypatch.setenv(name, value)
    _, given, _ = app.parse_args(["serve"], exit_on_error=False)
    assert given.arguments["port"] == 8000
    with Server(tmp_path) as server:
        assert re.findall(r"WARNING (\w+)", server.log) == ["TURNHALL_PROT"]


@pytest.mark.parametrize(("flag", "variable"), [("tcp://10.0.0.11:80", ""), ("", "eighty")])
def test_any_other_port_must_be_a_number(turnhall, monkeypatch, flag, variable):
    monkeypatch.setenv("TURNHALL_PORT", variable or "0")
    code, said = turnhall("serve", *(["--port", flag] if flag else []))
    assert (code != 0, (flag or variable) in said) == (True, True)


@pytest.mark.parametrize("flags", ["--port {}", "--port 0 --gateway cards={}"])
def test_a_taken_port_leaves_no_database(turnhall, tmp_path, flags):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        words = flags.format(taken.getsockname()[1]).split()
        code, said = turnhall("serve", "--db", tmp_path / "new.db", *words)
    assert (code, "is in use" in said, list(tmp_path.iterdir())) == (1, True, [])


@contextmanager
def in_a_terminal(*words):
    window, device = os.openpty()
    process = subprocess.Popen([sys.executable, "-c", IN_A_TERMINAL, *words], stdin=device)
    os.close(device)
    with process, os.fdopen(window, errors="replace") as screen:
        try:
            url = next(found[0] for line in screen if (found := re.search(r"http\S+\d", line)))
            yield SimpleNamespace(url=url, process=process, close=screen.close)
        finally:
            process.kill()


@posix
def test_closing_the_terminal_stops_the_server_and_its_workers_and_leaves_one_file(tmp_path):
    db = tmp_path / "turnhall.db"
    with in_a_terminal("serve", "--port", "0", "--db", db) as terminal:
        ada = Client.guest(terminal)
        ada.post("/api/analysis/judgements", game="tictactoe", moves=[], seconds=0.01)
        workers = until(psutil.Process(terminal.process.pid).children)
        terminal.close()
        assert terminal.process.wait(30) == 0
    assert not any(worker.is_running() for worker in workers)
    with closing(sqlite3.connect(shutil.copy(db, tmp_path / "copy.db"))) as copy:
        assert copy.execute("SELECT name FROM users").fetchall() == [(ada.user["name"],)]


@posix
def test_closing_the_terminal_stops_the_workbench():
    with in_a_terminal("dev", "tictactoe", "--port", "0", "--no-browser") as terminal:
        assert httpx.get(terminal.url, trust_env=False, timeout=30).is_success
        terminal.close()
        assert terminal.process.wait(30) == 0


@posix
def test_under_nohup_a_hangup_changes_nothing(tmp_path):
    server = Server(tmp_path)
    server.command = lambda: ["nohup", *Server.command(server)]
    with server:
        server.process.send_signal(signal.SIGHUP)
        with pytest.raises(subprocess.TimeoutExpired):
            server.process.wait(1)
        assert Client.guest(server)


def test_serve_says_why_it_cannot_start(turnhall, tmp_path, monkeypatch):
    with Server(tmp_path) as server:
        monkeypatch.setenv("TURNHALL_DB", str(server.db))
    assert turnhall("serve", tmp_path / "missing.py")[1].startswith("Cannot read")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        monkeypatch.setenv("TURNHALL_PORT", str(port))
        assert turnhall("serve") == (1, f"Port {port} is in use. Choose another with --port.\n")
    assert turnhall("users", "ban", "Nobody") == (1, "No user has the name or id 'Nobody'.\n")


@pytest.mark.parametrize("flag", ["--host", "--db"])
def test_serve_takes_no_empty_setting_for_a_default(turnhall, tmp_path, monkeypatch, flag):
    monkeypatch.chdir(tmp_path)
    assert turnhall("serve", "--port", 0, flag, "")[0] == 1
    assert list(tmp_path.iterdir()) == []


def test_serve_points_out_a_misspelt_variable_and_a_new_database(tmp_path, monkeypatch):
    monkeypatch.setenv("TURNHALL_DATABASE", "mine.db")
    monkeypatch.setenv("TURNHALL_LOG_FORMAT", "text")
    said = []
    for _ in range(2):
        with Server(tmp_path) as server:
            server.process.terminate()
            said.append(server.process.stdout.read())
    assert said == [f"This is a new site, kept in {server.db.resolve()}.\n", ""]
    assert re.findall(r"WARNING (\w+) is set", server.log) == ["TURNHALL_DATABASE"] * 2
