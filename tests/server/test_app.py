"""`create_app()` as plain ASGI."""

import asyncio
import subprocess
import sys

import httpx
import pytest

from tests.rules.games import Heap
from turnhall import BadGame
from turnhall.server import create_app


def get(app, path, mounted_at="", *, running=True):
    async def ask():
        transport = httpx.ASGITransport(app, root_path=mounted_at)
        async with httpx.AsyncClient(transport=transport, base_url="http://site") as client:
            return await client.get(path)

    async def run():
        async with app.running():
            return await ask()

    return asyncio.run(run() if running else ask())


def test_until_it_is_running_the_app_says_how_to_run_it(tmp_path):
    reply = get(create_app(db=tmp_path / "db"), "/api/health", running=False)
    assert (reply.status_code, reply.json()["code"]) == (503, "unavailable")
    assert "app.running()" in reply.json()["message"]


@pytest.mark.parametrize(
    ("root_path", "mounted_at", "prefix"),
    [("games/", "", "/games"), ("/games", "", ""), ("", "/games", "/games")],
    ids=["proxy keeps the prefix", "proxy strips it", "mounted"],
)
def test_the_app_knows_its_prefix(tmp_path, root_path, mounted_at, prefix):
    app = create_app(db=tmp_path / "db", root_path=root_path)
    assert get(app, f"{prefix}/api/openapi.json", mounted_at).json()["servers"] == [
        {"url": "/games"}
    ]


def test_a_given_game_replaces_an_installed_one_and_two_given_must_differ():
    class Hex(Heap):
        pass

    class Twin(Heap):
        name = "HEX"

    assert create_app([Hex]).config.games.find("hex").rules.game is Hex
    with pytest.raises(BadGame, match="Two games are called"):
        create_app([Hex, Twin])


@pytest.mark.parametrize(
    "setting", [{"root_path": "/a b"}, {"allow_origins": ["*"]}, {"allow_origins": ["example.com"]}]
)
def test_a_bad_setting_is_refused_with_an_example(setting):
    with pytest.raises(ValueError, match=r"such as|looks like"):
        create_app(**setting)


def test_a_plain_site_starts_without_the_libraries_that_it_does_not_use():
    script = (
        "import sys, turnhall.cli, turnhall.server; turnhall.server.create_app()\n"
        "print(*{'PIL', 'alembic', 'markdown_it', 'numba', 'numpy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == []
