"""`turnhall preflight` says what a server then does."""

import json
import re
import shutil
import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import MetaData, create_engine, insert, select

from tests.releases.playing import HERE, game_files
from tests.store.conftest import new_place, postgres  # noqa: F401
from tests.support.client import Client, start_match
from tests.support.duel import ADDED, DUEL, RENAMED, migrated
from tests.support.server import Server
from turnhall import load_game
from turnhall.hall.catalogue import Offered
from turnhall.store.engines.postgres import Postgres
from turnhall.store.migrate import read_revision, upgrade

RELEASE = HERE / "0.1.0"


def dump(file):
    with closing(sqlite3.connect(file)) as db:
        return list(db.iterdump())


def sections(said):
    """The lines under each game's heading."""
    found = re.findall(r"^(\w+)\b.*:\n((?:  .*\n)+)", said, re.MULTILINE)
    return {game: [line.strip() for line in lines.splitlines()] for game, lines in found}


def test_it_says_what_a_server_then_does(turnhall, tmp_path):
    texts = {"same": DUEL, "added": ADDED, "migrated": migrated(), "renamed": RENAMED, "gone": DUEL}
    files = {name: tmp_path / f"{name}.py" for name in texts}

    def save(name, text):
        files[name].write_text(text.replace("Duel", name.title()))

    for name in texts:
        save(name, DUEL)
    with Server(tmp_path, *files.values()) as server:
        ada, ben = Client.guest(server), Client.guest(server)
        tables = {name: [start_match([ada, ben], name) for _ in range(2)] for name in texts}
        for first, _ in tables.values():
            ada.move(first, 2)
        ended = start_match([ada, ben], "gone")
        record = f"/api/matches/{ada.do(ended, 'resign')['match']}"
        kept = ada.get(record), ada.get("/api/me/export")["records"]
        for name, text in texts.items():
            save(name, text)
        server.args.remove(str(files.pop("gone")))

        code, said = turnhall("preflight", *files.values(), "--db", server.db)
        told = sections(said)
        assert code == 1
        assert told["same"] == ["2 tables (2 in play) would carry on unchanged."]
        assert told["added"] == [
            "2 tables (2 in play) would carry on changed, still at revision 1."
        ]
        assert told["migrated"] == [
            "2 tables (2 in play) would carry on, migrated from revision 1."
        ]
        fate, fault, ids = told["renamed"]
        assert fate == "2 tables (2 in play) would be parked."
        assert "`lives`" in fault
        assert "@migration(Renamed, revision=1)" in fault
        assert set(ids.split()) == set(tables["renamed"])
        assert "gone would not be served:\n  3 tables (2 in play) would be parked." in said
        assert said.endswith("5 tables would be parked.\n")

        server.kill()
        before = dump(server.db)
        assert turnhall("preflight", *files.values(), "--db", server.db) == (code, said)
        assert dump(server.db) == before

        server.start()
        everything = [ended, *(table for two in tables.values() for table in two)]
        parked = {table for table in everything if ada.get(f"/api/tables/{table}").get("parked")}
        assert parked == {table for table in everything if table in said}
        assert f"is parked. {fault}" in server.log
        assert ben.state(tables["added"][0])["view"]["unused"] == 0
        assert ben.move(tables["migrated"][0], 1)["view"]["health"] == [4, 3]
        assert (ada.get(record), ada.get("/api/me/export")["records"]) == kept

        told = sections(turnhall("preflight", *files.values(), "--db", server.db)[1])
        assert told["renamed"][0] == "2 tables (2 in play) would stay parked."
        save("renamed", migrated())
        server.args.append(str(tmp_path / "gone.py"))
        code, said = turnhall("preflight", *files.values(), tmp_path / "gone.py", "--db", server.db)
        assert (code, said.splitlines()[-1]) == (0, "Nothing would be parked or lost.")
        assert sections(said)["gone"] == ["3 tables (2 in play) would stop being parked."]
        assert sections(said)["renamed"] == [
            "2 tables (2 in play) would stop being parked, from a state of revision 1."
        ]
        server.restart()
        assert [table for table in parked if ada.get(f"/api/tables/{table}").get("parked")] == []


def test_a_patch_with_a_new_field_and_a_new_option(turnhall, tmp_path):
    file = tmp_path / "duel.py"

    def save(*options, text=DUEL):
        fields = "".join(f"    {option}\n" for option in options)
        head = "import msgspec\nfrom typing import Literal\n"
        head += f"class Options(msgspec.Struct, frozen=True):\n{fields}"
        file.write_text(
            head
            + text.replace("    shout: str", "    options: Options = Options()\n    shout: str")
        )

    save("size: Literal[1, 2] = 1")
    with Server(tmp_path, file, "--only") as server:
        ada, ben = Client.registered(server), Client.registered(server)
        running = start_match([ada, ben], "duel")
        slow = {"game": "duel", "clock": {"days": 1}}
        standing = ada.post("/api/seeks/standing", **slow)["id"]
        public = ada.post("/api/quick_join", game="duel")["id"]
        cup = ada.post("/api/tournaments", game="duel", system="swiss", options={"size": 2})["id"]

        # `setup` fills the new field, but does not run again for a match that has begun.
        counting = (
            DUEL.replace("    lives: list", "    hits: list[int] = []\n    lives: list")
            .replace("self.lives = [5, 5]", "self.lives, self.hits = [5, 5], [0, 0]")
            .replace(
                "        self.to_move =", "        self.hits[seat] += 1\n        self.to_move ="
            )
        )
        save("size: Literal[1] = 1", text=counting)
        code, said = turnhall("preflight", file, "--only", "--db", server.db)
        _, fate, fault, table, cup_fate, cup_fault, tournament = sections(said)["duel"]
        assert (fate, table) == ("1 table (1 in play) would load, and then fail in play.", running)
        line = file.read_text().splitlines().index("        self.hits[seat] += 1") + 1
        assert f"duel.py, line {line}: IndexError" in fault
        assert "in a migration" in fault
        assert (cup_fate, tournament) == ("1 tournament could not be played.", cup)
        assert "`$.size`" in cup_fault
        assert code == 1
        said = turnhall("preflight", "hex", "--only", "--db", server.db)[1]
        assert said.endswith("1 tournament could not be played.\n")

        save("size: Literal[1, 2] = 1", "armour: bool = False")
        assert turnhall("preflight", file, "--only", "--db", server.db)[0] == 0
        server.restart()
        ada.state(public)
        assert ben.post("/api/seeks/standing", **slow)["id"] == standing
        assert ben.post("/api/quick_join", game="duel")["id"] == public


@pytest.fixture
def old_file(tmp_path):
    return shutil.copy(RELEASE / "site.db", tmp_path / "turnhall.db")


def test_it_names_the_matches_of_the_first_release_that_would_have_no_replay(
    turnhall, tmp_path, old_file
):
    files, before = game_files(RELEASE), old_file.read_bytes()
    code, said = turnhall("preflight", *files.values(), "--db", old_file)
    assert code == 0, said
    assert "1 finished match from 0.1.0 would be replayed and stored." in sections(said)["wager"]

    wager = tmp_path / "wager.py"
    wager.write_text(files["wager"].read_text().replace("roll(2)", "roll(3)"))
    code, said = turnhall("preflight", wager, "--db", old_file)
    assert (code, old_file.read_bytes()) == (1, before)
    assert said.endswith("2 finished matches from 0.1.0 would have no replay with these rules.\n")
    assert "isles would not be served:" in said

    site = json.loads((RELEASE / "site.json").read_text("utf-8"))
    matches = [json.loads(file.read_bytes())["id"] for file in (RELEASE / "records").iterdir()]
    with Server(tmp_path, wager) as server:
        anyone = Client(server)
        for match in matches:
            has_replay = anyone.request("GET", f"/api/matches/{match}/replay").is_success
            assert has_replay == (match not in said), match
        ada = Client(server, {"token": site["tokens"]["Ada"], "user": None})
        for table in [*site["over"].values(), *(one["table"] for one in site["running"].values())]:
            assert bool(ada.get(f"/api/tables/{table}").get("parked")) == (table in said), table


def test_it_reads_the_first_schema_in_postgresql_and_leaves_it_so(turnhall, old_file, new_place):  # noqa: F811
    url = new_place("postgres")
    source, target = create_engine(f"sqlite:///{old_file}"), Postgres(url, "tool").reads
    with source.begin() as old, target.begin() as new:
        upgrade(new, "0001")
        schema = MetaData()
        schema.reflect(new)
        for table in schema.sorted_tables:
            new.execute(table.delete())
            for row in old.execute(select(table)):
                new.execute(insert(table), row._asdict())
    told = turnhall("preflight", "--db", url)
    assert told == turnhall("preflight", "--db", old_file)
    assert "wager would not be served:" in told[1]
    backup = old_file.with_name("backup.db")
    assert turnhall("backup", backup, "--db", url)[0] == 0
    assert turnhall("preflight", "--db", backup) == told
    with target.begin() as db:
        assert read_revision(db, "") == 1
    source.dispose()
    target.dispose()


def test_it_knows_that_a_cluster_keeps_a_table_from_older_rules(turnhall, tmp_path):
    texts = {"older": DUEL + "#", "running": DUEL, "unknown": ADDED}
    files = {name: tmp_path / f"{name}.py" for name in texts}
    for name, text in texts.items():
        files[name].write_text(text)
    with Server(tmp_path, files["running"]) as server:
        start_match([Client.guest(server), Client.guest(server)], "duel")
    with closing(sqlite3.connect(server.db)) as db, db:
        for heard, name in enumerate(["older", "running"]):
            db.execute(
                "INSERT INTO editions (fingerprint, game, revision, first_heard, lease_until)"
                " VALUES (?, 'duel', 1, ?, 0)",
                (Offered(load_game(files[name])).fingerprint, heard),
            )
    told = [turnhall("preflight", file, "--db", server.db) for file in files.values()]
    assert [code for code, _ in told] == [1, 0, 0]
    assert "turnhall rollback" in told[0][1]


def test_it_counts_every_table_and_lists_only_some(turnhall, tmp_path, monkeypatch):
    monkeypatch.setattr("turnhall.store.forecast._TABLES_AT_ONCE", 2)
    monkeypatch.setattr("turnhall.cli.preflight_report._MOST_IDS", 3)
    with Server(tmp_path) as server:
        assert "no open tables" in turnhall("preflight", "--db", server.db)[1]
        for _ in range(5):
            Client.guest(server).post("/api/tables", game="hex")
        code, said = turnhall("preflight", "tictactoe", "--only", "--db", server.db)
    fate, _, ids = sections(said)["hex"]
    assert (code, fate, ids.split()[3:]) == (1, "5 tables would be parked.", ["and", "2", "more"])
