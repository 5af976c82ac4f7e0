"""A real server on each database: killed, backed up, restored and moved to the other."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.client import PASSWORD, Client, start_match
from tests.support.programs import until
from tests.support.server import Server
from turnhall.store.database import Database
from turnhall.store.errors import StoreError


class Club:
    """A site with a little of everything on it."""

    def __init__(self, server):
        self.players = ada, ben = [Client.registered(server, name) for name in ("Åda 100%", "Ben")]
        self.program = ada.post("/api/me/tokens", label="it's mine")["token"]
        self.finished = [self.play_rated(), self.play_rated()]
        self.table = start_match([ada, ben], "hex", public=True, code="Our Club")
        ada.move(self.table, 60)
        ben.do(self.table, "chat", text="'); DROP TABLE users; -- 😀")

    def play_rated(self):
        table = start_match(self.players, rated=True)
        for player, cell in zip(self.players * 3, (0, 3, 1, 4, 2), strict=False):
            state = player.move(table, cell)
        return state["match"]

    def all_that_is_seen(self):
        ada = self.players[0]
        me = f"/api/users/{ada.user['id']}"
        first = ada.get(f"{me}/matches", limit=1)
        paths = [me, f"{me}/ratings/tictactoe", "/api/leaderboards/tictactoe", "/api/me/tokens"]
        return [
            *(ada.get(path) for path in paths),
            *(ada.get(f"/api/matches/{match}") for match in self.finished),
            first["items"] + ada.get(f"{me}/matches", cursor=first["next"])["items"],
            [table["id"] for table in ada.get("/api/tables", status="playing")["items"]],
            ada.get("/api/tables/ourclub")["chat"],
            ada.state(self.table)["view"],
        ]

    def carries_on(self, server):
        ada, ben = self.players
        assert Client(server).post("/api/logins", name="åDA 100%", password=PASSWORD)["token"]
        assert ben.move(self.table, 0)["ply"] == 2
        newest = self.play_rated()
        history = ada.get(f"/api/users/{ada.user['id']}/matches")["items"]
        assert [match["id"] for match in history] == [newest, *reversed(self.finished)]
        assert len(ada.get("/api/me/export")["matches"]) == 3
        ben.post("/api/me/delete", password=PASSWORD)
        assert len(ada.get("/api/leaderboards/tictactoe")["items"]) == 1


@pytest.fixture
def server(tmp_path, place):
    server = Server(tmp_path)
    server.db = place
    with server:
        yield server
    assert "Traceback" not in server.log


def test_a_site_is_killed_backed_up_while_serving_and_restored_in_the_other_database(
    server, place, new_place, tmp_path, turnhall
):
    club, backup = Club(server), tmp_path / "my backup.db"
    seen = club.all_that_is_seen()
    server.restart()
    assert club.all_that_is_seen() == seen
    assert turnhall("backup", backup, "--db", place)[0] == 0
    assert "exists" in turnhall("backup", backup, "--db", place)[1]
    assert "is locked" in turnhall("copy", place, new_place("sqlite"))[1]
    club.players[1].move(club.table, 1)
    assert server.stop() == 0

    server.db = backup
    if "://" not in place:
        server.db = new_place("postgres")
        code, said = turnhall("copy", backup, server.db)
        assert (code, "2 users, 3 matches and 3 open tables" in said) == (0, True)
        assert "already holds a site" in turnhall("copy", backup, server.db)[1]
    server.start()
    assert club.all_that_is_seen() == seen
    club.carries_on(server)


@pytest.mark.parametrize("place", ["postgres"], indirect=True)
def test_a_lone_server_plays_on_after_postgres_restarts(server, postgres):
    ada, ben = Client.guest(server), Client.guest(server)
    table = start_match([ada, ben])
    postgres.stop()
    move = "POST", f"/api/tables/{table}/moves"
    assert ada.refused(*move, turn=0, move=4) == (503, "unavailable")
    postgres.start()
    until(lambda: ada.request(*move, json={"turn": 0, "move": 4}).is_success)
    assert ben.state(table)["ply"] == 1


def test_a_backup_is_served_as_it_is_but_never_with_the_old_files_log(server, tmp_path, turnhall):
    ada, backup = Client.guest(server), tmp_path / "copy.db"
    assert turnhall("backup", backup, "--db", server.db)[0] == 0
    saved = backup.read_bytes()
    assert turnhall("preflight", "--db", backup)[0] == 0
    assert turnhall("copy", backup, tmp_path / "other.db")[0] == 0
    assert (backup.read_bytes(), list(tmp_path.glob("copy.db?*"))) == (saved, [])

    with Server(tmp_path) as crashed:
        assert "in use" in turnhall("backup", crashed.db, "--db", crashed.db, "--force")[1]
        later = Client.guest(crashed)
    crashed.db.unlink()
    with pytest.raises(StoreError, match="moved or replaced"):
        Database(crashed.db)
    crashed.db.write_bytes(saved)
    for role in ("hall", "tool", "source"):
        with pytest.raises(StoreError, match="take away the -wal and -shm files"):
            Database(crashed.db, role)
    for ending in ("-wal", "-shm"):
        Path(f"{crashed.db}{ending}").unlink()
    with crashed:
        ada.url = crashed.url
        assert ada.get("/api/me")["id"] == ada.user["id"]
        assert later.refused("GET", "/api/me") == (401, "unauthorized")


def test_a_damaged_database_is_named_and_gives_no_backup(tmp_path, turnhall):
    site, backup = tmp_path / "site.db", tmp_path / "copy.db"
    Database(site).close()
    site.write_bytes(site.read_bytes()[:-4096] + b"\xff" * 4096)
    code, said = turnhall("backup", backup, "--db", site)
    assert (code, "site.db is damaged" in said, backup.exists()) == (1, True, False)


def test_a_copy_that_differs_is_not_kept(new_place, turnhall):
    source, target = new_place("sqlite"), new_place("sqlite")
    for path in (source, target):
        Database(path).close()
    with closing(sqlite3.connect(source)) as db, db:
        db.execute("INSERT INTO account_changes VALUES (1, 'ada')")
    with closing(sqlite3.connect(target)) as db:
        db.execute(
            "CREATE TRIGGER rot AFTER INSERT ON account_changes "
            "BEGIN UPDATE account_changes SET user_id = 'x'; END"
        )
        assert turnhall("copy", source, target) == (
            1,
            "The copy of account_changes differs, so nothing was kept.\n",
        )
        assert db.execute("SELECT * FROM account_changes").fetchall() == []
    assert "There is no database" in turnhall("copy", Path(source).with_name("no.db"), target)[1]
