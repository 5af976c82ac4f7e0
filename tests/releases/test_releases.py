"""What each release stored still opens, replays and plays on. `keep.py` wrote it."""

import json
import shutil
import sqlite3
import sys
import time
from contextlib import closing
from types import SimpleNamespace

import pytest

from tests.releases.playing import HERE, game_files, play, play_tournament
from tests.store.conftest import new_place, postgres  # noqa: F401
from tests.support import forks
from tests.support.client import PASSWORD, Client
from tests.support.programs import until
from tests.support.server import Server
from turnhall.kit import check

RELEASES = sorted(database.parent for database in HERE.glob("*/site.db"))
RECORDS = sorted(HERE.glob("*/records/*.json"))

every_release = pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
since_the_second = pytest.mark.parametrize(
    "release", RELEASES[1:], ids=lambda release: release.name
)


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
    if name == "left" and isinstance(before, float):
        return pytest.approx(today, abs=240)
    if name == "edition":  # It is a hash of today's rules and board, and is not stored.
        return today and before
    # A clock that starts again is a change to its table.
    return min(today, before) if name == "version" else today


def age(release):
    return time.time() - read(release / "site.json")["acts"][0]["at"]


def verify(turnhall, release, record):
    file = game_files(release).get(read(record)["game"])
    code, said = turnhall("verify", record, *(["--game", file] if file else []))
    if read(record)["log"] is None:
        assert (code, "Its checksum is right." in said) == (3, True), said
    else:
        assert (code, said[:6]) == (0, "Sound:"), said


@pytest.fixture(params=["sqlite", "postgres"])
def site(request, release, tmp_path, new_place):  # noqa: F811
    server = Server(tmp_path, *game_files(release).values())
    shutil.copy(release / "site.db", server.db)
    if release != RELEASES[0]:
        # Or the server would prune them, once the release is a year old.
        with closing(sqlite3.connect(server.db)) as db, db:
            db.execute("UPDATE reports SET created = created + ?", [age(release)])
            db.execute("UPDATE acts SET at = at + ?", [age(release)])
    if request.param == "postgres":
        old, server.db = server.db, new_place("postgres")
        done = forks.run([sys.executable, "-m", "turnhall", "copy", old, server.db])
        assert done.returncode == 0, done.stderr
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
    assert RELEASES[:2] == [HERE / "0.1.0", HERE / "0.2.0"]


@pytest.mark.parametrize("record", RECORDS, ids=lambda path: f"{path.parts[-3]} {path.stem}")
def test_a_record_replays(turnhall, record):
    verify(turnhall, record.parents[1], record)


@every_release
def test_its_sgf_and_its_record_read_as_one_match(turnhall, release):
    moves = [entry["move"] for entry in read(release / "records/hex.json")["log"]]
    for file in "hex.sgf", "records/hex.json":
        _, said = turnhall("analyse", release / file, "--seconds", "0", "--json")
        assert json.loads(said)["moves"] == moves


@since_the_second
def test_its_sample_states_try_a_migration(release, tmp_path):
    shutil.copytree(release / "siege.states", tmp_path / "siege.states")
    notes = check(shutil.copy(HERE / "siege.py", tmp_path), matches=1).notes
    assert any("of revision 1 carried on to revision 2" in note for note in notes)


@every_release
def test_the_site_answers_as_it_did_and_plays_on(site, release, turnhall, tmp_path):
    """One test, since a server is slow to start."""
    assert_answers_as_it_did(site, release)
    assert_its_matches_play_on(site, release, turnhall, tmp_path)
    # Those that would soonest end by themselves come first.
    if release != RELEASES[0]:
        assert_its_drop_in_table_plays_on(site)
        assert_its_timers_run(site)
        assert_its_migrated_matches_play_on(site)
        assert_its_tournament_plays_on(site)
        assert_keeps_invitations_and_reports(site)


def assert_answers_as_it_did(site, release):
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


def assert_its_matches_play_on(site, release, turnhall, tmp_path):
    ada, ben, *_, guest = players = [*site.people.values()]
    # In the youngest, a first move may be due.
    for game, kept in sorted(site.running.items(), key=lambda each: each[1]["ply"]):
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


def assert_keeps_invitations_and_reports(site):
    for path, kept, dated in ("reports", site.reports, "created"), ("log", site.acts, "at"):
        before = [{key: value for key, value in item.items() if key != dated} for item in kept]
        today = site.people["Ada"].get(f"/api/moderation/{path}")["items"]
        assert before
        assert as_before(today, before) == before
    assert site.people["Ben"].refused("POST", f"/api/tables/{site.invited}/join")[1] == "table_full"
    assert site.people["Dan"].do(site.invited, "join")["status"] == "choosing"


def assert_its_timers_run(site):
    ada, ben, *_ = site.people.values()
    before = ada.state(site.drumming)
    after = ada.until(site.drumming, lambda state: state["ply"] > before["ply"])
    assert after["view"]["beats"] > before["view"]["beats"]
    assert play(site.drumming, [ada, ben])
    for table in site.village, site.sieges["unmoved"]:
        first = ada.state(table)["timers"][0]["left"]
        assert until(lambda: (left := ada.state(table)["timers"][0]["left"]) < first and left) > 0  # noqa: B023


def assert_its_migrated_matches_play_on(site):
    ada, ben, *_ = site.people.values()
    unmoved, moved = site.sieges["unmoved"], site.sieges["moved"]
    ada.do(unmoved, "takeback")
    view = ada.state(unmoved)["view"]
    assert (view["walls"], view["is_aimed"]) == ([4, 4], False)
    assert ben.move(moved, "fire")["view"]["walls"] == [2, 1]
    for table in unmoved, moved:
        assert play(table, [ada, ben])
        replay = ada.get(f"/api/matches/{ada.state(table)['match']}/replay")["items"]
        assert (replay[0]["view"]["lives"], replay[0]["revision"]) == ([5, 5], 1)
        assert (min(replay[-1]["view"]["walls"]) <= 0, replay[-1]["revision"]) == (True, 2)


def assert_its_drop_in_table_plays_on(site):
    ada, ben, _, dan, _ = site.people.values()
    match = ada.state(site.drop_in)["match"]
    assert dan.do(site.drop_in, "join")["yours"]
    assert play(site.drop_in, [ada, ben], 1)
    for player in ada, ben, dan:
        player.do(site.drop_in, "leave")
    record = ada.get(f"/api/matches/{match}")
    assert [stay["user"]["name"] for stay in record["stays"]] == ["Ada", "Ben", "Zoë 李", "Dan"]


def assert_its_tournament_plays_on(site):
    players = [*site.people.values()][:4]
    shown = play_tournament(site.tournament, players, lambda shown: shown["status"] == "over")
    assert len({frozenset(pairing["users"]) for pairing in shown["pairings"]}) == 6
    assert sum(placing["points"] for placing in shown["standings"]) == 6
