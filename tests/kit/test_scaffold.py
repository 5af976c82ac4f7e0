import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from uv import find_uv_bin

from tests import installed_project
from tests.support.client import Client
from tests.support.pages import blocks, page
from tests.support.server import Server
from turnhall import Match, load_game
from turnhall.cli.new import new

CADDYFILE = Path(__file__).parents[2] / "deploy" / "Caddyfile"


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*command, cwd=None):
    done = subprocess.run(
        command, cwd=cwd, capture_output=True, text=True, stdin=subprocess.DEVNULL
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_a_new_project_passes_its_tests_installs_and_is_served(tmp_path, monkeypatch, turnhall):
    _, said = turnhall("new", "Liar's Den")
    assert 'cd "Liar\'s Den"\n    turnhall dev liars_den/rules.py' in said
    project = tmp_path / "Liar's Den"
    tested = run(sys.executable, "-m", "pytest", "--disable-plugin-autoload", cwd=project)
    assert "2 passed" in tested

    offline = "--offline", "--no-build-isolation", "--no-deps", "--no-cache"
    where = "--python", sys.executable, "--target", "site"
    run(find_uv_bin(), "pip", "install", *offline, *where, project)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"), prepend=os.pathsep)
    with Server(tmp_path) as server:
        player = Client.guest(server)
        table = player.post("/api/tables", game="liars_den", bots=["random"], countdown=0)["id"]
        player.do(table, "ready")
        assert player.get(f"/api/tables/{table}/state")["board"]["piece"]["kind"] == "column"


@pytest.mark.skipif(sys.platform == "win32", reason="Its unit is for systemd.")
def test_its_wheels_alone_serve_its_files_and_a_move_under_its_own_name(tmp_path, monkeypatch):
    new(installed_project.TITLE)
    project = tmp_path / installed_project.TITLE
    installed_project.add_files(project)
    offline = "--offline", "--no-cache", "--python", sys.executable
    run(find_uv_bin(), "build", *offline, "--no-build-isolation", project)
    wheels = [*project.glob("dist/*.whl"), *project.glob("wheels/*.whl")]
    run(find_uv_bin(), "pip", "install", *offline, "--no-deps", "--target", "site", *wheels)
    unit = (project / "deploy/turnhall-liars-5-den-100.service").read_text("utf-8")
    assert '--site-name "Liar\'s $$5 Den, 100%%"' in unit
    shutil.rmtree(project)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    assert str(tmp_path) in run(sys.executable, "-c", "import turnhall; print(turnhall.__file__)")
    installed_project.check([tmp_path / "site/bin/turnhall"], unit, tmp_path)


def test_a_new_project_depends_on_its_own_copy_of_turnhall_and_not_on_the_name(tmp_path):
    new("go")
    [wheel] = (tmp_path / "go" / "wheels").iterdir()
    metadata = tomllib.loads((tmp_path / "go" / "pyproject.toml").read_text(encoding="utf-8"))
    wanted = ["msgspec", f"turnhall @ {{root:uri}}/wheels/{wheel.name}"]
    assert metadata["project"]["dependencies"] == wanted
    assert "install turnhall" not in (tmp_path / "go" / "README.md").read_text("utf-8").lower()


def test_a_new_project_has_the_caddyfile_that_is_tested_and_the_manuals_steps(tmp_path):
    new("mygame")
    project = tmp_path / "mygame"
    assert (project / "deploy/Caddyfile").read_text() == CADDYFILE.read_text()
    steps = blocks((project / "README.md").read_text("utf-8"), "sh")
    assert steps == blocks(page("deployment.md"), "sh")[1:4]
    assert all((project / path).exists() for path in re.findall(r"deploy/\S+", "".join(steps)))


@pytest.mark.parametrize(
    ("given", "package", "name", "title"),
    [
        ("my-game", "my_game", "my_game", "My Game"),
        ("  Crazy EIGHTS ", "crazy_eights", "crazy_eights", "Crazy EIGHTS"),
        ("class", "class_game", "class", "Class"),
        ("None", "none", "none", "None"),
        ("2048", "game_2048", "2048", "2048"),
        ("7 Wonders!", "game_7_wonders", "7_wonders", "7 Wonders!"),
        ("Café", "cafe", "cafe", "Café"),
        ("random", "random_game", "random", "Random"),
        ("turnhall", "turnhall_game", "turnhall", "Turnhall"),
        ("tests/", "tests_game", "tests", "Tests"),
        ("wheels", "wheels_game", "wheels", "Wheels"),
        ("options", "options", "options", "Options"),
        ("$game {x}", "game_x", "game_x", "$game {x}"),
    ],
)
def test_an_ordinary_name_gives_a_game_that_plays(tmp_path, given, package, name, title):
    new(given)
    project = tmp_path / given.strip()
    game = load_game(project / package / "rules.py")
    assert (game.name, game.title, len(Match(game).moves(0))) == (name, title, 36)
    metadata = tomllib.loads((project / "pyproject.toml").read_text(encoding="utf-8"))
    points = metadata["project"]["entry-points"]["turnhall.games"]
    assert points == {name: f"{package}.rules:{game.__name__}"}


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (" ", "needs a letter"),
        ("..", "needs a letter"),
        ("围棋", "needs a letter"),
        ("../up", "cannot have '/'"),
        ('say "hi"', "cannot have '\"'"),
        ("a\x1b[2Jb", r"cannot have '\x1b'"),
        ("x" * 41, "at most 40"),
        ("CON", "would not work as a folder"),
        ("Hex", "installed already"),
    ],
)
def test_a_name_that_cannot_work_is_refused_and_nothing_is_written(tmp_path, capsys, given, cause):
    with pytest.raises(SystemExit):
        new(given)
    assert cause in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []


def test_what_exists_is_never_overwritten(tmp_path, capsys):
    new("my", "game")
    readme = tmp_path / "my game" / "README.md"
    readme.write_text("mine")
    with pytest.raises(SystemExit):
        new("my game")
    assert "exists already" in capsys.readouterr().err
    assert readme.read_text() == "mine"
