"""The operator's pages, and the files in `deploy`, against the real command."""

import os
import re
import shlex
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.support.clusters import local_cluster
from tests.support.pages import blocks, page
from tests.support.server import Server
from turnhall.cli import app
from turnhall.cluster import bus
from turnhall.store.engines import postgres, sqlite

ROOT = Path(__file__).parents[2]
HOSTING = page("hosting.md")
FLAGS = [
    argument
    for argument in app["serve"].assemble_argument_collection()
    if argument.name.startswith("--")
]


def test_the_table_of_flags_is_the_commands():
    rows = re.findall(r"^\| `(--\S+)` \| `(\w+)` \|(?: `(\S+)`)? \|", HOSTING, re.MULTILINE)
    assert sorted(rows) == sorted(
        (flag.name, *flag.parameter.env_var, str(flag.field_info.default or "")) for flag in FLAGS
    )


def test_the_oldest_versions_are_those_that_are_let_in():
    rows = re.findall(r"^\| (?:SQLite|PostgreSQL|NATS), .*? \| (\S+) \|", HOSTING, re.MULTILINE)
    oldest = sqlite.OLDEST, [postgres.OLDEST], bus.OLDEST
    assert rows == [".".join(map(str, version)) for version in oldest]


def test_the_files_in_deploy_set_only_real_variables():
    text = "".join(file.read_text() for file in (ROOT / "deploy").iterdir())
    used = set(re.findall(r"TURNHALL_\w+", text))
    assert {"TURNHALL_DB"} <= used <= {name for flag in FLAGS for name in flag.parameter.env_var}


@pytest.mark.parametrize("name", ["hosting", "deployment", "cluster"])
def test_each_command_parses_and_names_files_that_exist(name):
    text = page(f"{name}.md")
    lines = "".join(blocks(text, "sh")).splitlines()
    lines += re.findall(r"`(turnhall users \S+ NAME)`", text)
    assert lines
    for line in lines:
        program, *words = shlex.split(line, comments=True)
        if program == "turnhall":
            app.parse_args(words, exit_on_error=False)
    for path in re.findall(r"\b(?:deploy|requirements|scripts|benchmarks)/[\w.-]*\w", text):
        # That one is in the author's project, whose own tests look for it.
        assert (ROOT / path).exists() or path == "deploy/turnhall-mygame.service"


def test_the_hosting_page_runs_from_top_to_bottom(tmp_path, monkeypatch):
    """On loopback, in a scratch folder, and with a small load."""
    script = local_cluster("postgres", "createdb")
    text = HOSTING.replace("0.0.0.0", "127.0.0.1").replace("/var/lib/turnhall/", "")
    text = text.replace("--matches 500 --rate 2000", "--matches 1 --rate 20 --seconds 0.3")
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    (tmp_path / "my_game.py").write_text(blocks(readme, "python")[0])
    monkeypatch.chdir(tmp_path)
    folders = Path(sys.executable).parent, Path(script.find("createdb")).parent
    monkeypatch.setenv("PATH", os.pathsep.join(map(str, folders)), prepend=os.pathsep)

    with script.scratch_postgres() as database:
        for name, value in ("HOST", "127.0.0.1"), ("PORT", database.port), ("USER", "turnhall"):
            monkeypatch.setenv(f"PG{name}", str(value))
        for block in blocks(text, "sh"):
            run(block, tmp_path)


def run(block, folder):
    """A server lasts until the end of its block."""
    with ExitStack() as stack:
        server = Server(folder)
        for line in block.splitlines():
            words = shlex.split(line, comments=True)
            if words[:2] == ["turnhall", "serve"]:
                server.command = lambda words=words: [sys.executable, "-m", *words, "--port", "0"]
                stack.enter_context(server)
            elif words[0] != "pip":
                command = line.replace(":8000", f":{server.port}")
                subprocess.run(command, shell=True, check=True)
