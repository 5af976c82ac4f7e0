"""What each release stored still opens, replays and plays on. `keep.py` wrote it."""

import json
import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest

from tests.releases.playing import HERE, game_files, play
from tests.store.conftest import new_place, postgres  # noqa: F401
from tests.support.client import PASSWORD, Client
from tests.support.server import Server

RELEASES = sorted(database.parent for database in HERE.glob("*/site.db"))
RECORDS = sorted(HERE.glob("*/records/*.json"))

every_release = pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)


def read(path):
    return json.loads(path.read_text("utf-8"))


def as_before(today, before, name=None):
    """Today's answer, less the members that have been added since."""
    if isinstance(today, dict) and isinstance(before, dict):
        return {key: as_before(today[key], before[key], key) for key in before if key in today}
    if isinstance(today, list) and isinstance(before, list) and len(today) == len(before):
        # A restart gives back the turn in progress.
        is_clock = name == "clocks"
        return pytest.approx(today, abs=120) if is_clock else [*map(as_before, today, before)]
    # A clock that starts again is a change to its table.
    return min(today, before) if name == "version" else today


def verify(turnhall, release, record):
    file = game_files(release).get(read(record)["game"])
    code, said = turnhall("verify", record, *(["--game", file] if file else []))
    assert (code, said[:6]) == (0, "Sound:"), said


@pytest.fixture(params=["sqlite", "postgres"])
def site(request, release, tmp_path, new_place):  # noqa: F811
    server = Server(tmp_path, *game_files(release).values())
    shutil.copy(release / "site.db", server.db)
    if request.param == "postgres":
        old, server.db = server.db, new_place("postgres")
        subprocess.run([sys.executable, "-m", "turnhall", "copy", old, server.db], check=True)
    with server:
        site = SimpleNamespace(**read(release / "site.json"), server=server)
        site.people = {
            name: Client(server, {"token": token, "user": None})
            for name, token in site.tokens.items()
        }
        yield site
        assert server.stop() == 0
        assert [line for line in server.log.splitlines() if "INFO Upgrading" not in line] == []


def test_the_first_release_is_kept_with_every_game_that_it_had():
    games = {record.stem for record in RECORDS if record.parts[-3] == "0.1.0"}
    shipped = "connect4 fifteen hex lockstep risk tictactoe trails war"
    assert games == {*shipped.split(), "isles", "wager"}
    assert HERE / "0.1.0" in RELEASES


@pytest.mark.parametrize("record", RECORDS, ids=lambda path: f"{path.parts[-3]} {path.stem}")
def test_a_record_replays(turnhall, record):
    verify(turnhall, record.parents[1], record)


@every_release
def test_its_sgf_and_its_record_read_as_one_match(turnhall, release):
    moves = [entry["move"] for entry in read(release / "records/hex.json")["log"]]
    for file in "hex.sgf", "records/hex.json":
        _, said = turnhall("analyse", release / file, "--seconds", "0", "--json")
        assert json.loads(said)["moves"] == moves


@every_release
def test_the_site_answers_as_it_did(site, release):
    for name, path, before in read(release / "answers.json"):
        assert as_before(site.people[name].request("GET", path).json(), before) == before, path
    nobody = Client(site.server)
    for record in map(read, (release / "records").iterdir()):
        assert as_before(nobody.get(f"/api/matches/{record['id']}"), record) == record

    program = Client(site.server, {"token": site.program, "user": None})
    session = nobody.post("/api/logins", name="zoë 李", password=PASSWORD)
    assert session["user"]["id"] == program.get("/api/me")["id"]
    assert nobody.refused("POST", "/api/logins", name="Eve", password=PASSWORD)[1] == "forbidden"
    assert nobody.refused("GET", "/api/users/Gone")[1] == "not_found"


@every_release
def test_its_matches_play_on(site, release, turnhall, tmp_path):
    ada, ben, *_, guest = players = [*site.people.values()]
    for game, kept in site.running.items():
        state = ada.state(kept["table"])
        assert (state["match"], state["outcome"]) == (kept["match"], None)
        assert state["ply"] >= kept["ply"]
        assert play(kept["table"], players[:3])
        record = ada.get(f"/api/matches/{kept['match']}")
        assert record["outcome"]["places"]
        (tmp_path / "record.json").write_text(json.dumps(record))
        verify(turnhall, release, tmp_path / "record.json")
        if record["rated"]:
            assert ada.get("/api/users/Ada")["ratings"][game]["matches"] == 2

    assert guest.do(site.slow, "draw")["status"] == "over"
    assert play(site.against_a_bot, [ada])
    waiting = ben.do("old friends", "join", ready=True)["id"]
    assert ada.do(waiting, "ready")["status"] == "playing"
    ada.do(site.over["hex"], "ready")
    assert ben.do(site.over["hex"], "ready")["players"][0]["user"]["name"] == "Ben"
