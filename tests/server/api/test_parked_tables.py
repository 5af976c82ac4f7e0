"""What a table that cannot be played does to its players' accounts, and to the rest of the site."""

import sqlite3
from contextlib import closing

from tests.support.client import PASSWORD, Client, start_match
from tests.support.programs import until
from tests.support.server import Server, game_files


def sql(server, statement, *values):
    with closing(sqlite3.connect(server.db)) as db, db:
        return db.execute(statement, values).fetchall()


def test_a_deletion_a_ban_and_a_new_name_reach_parked_tables(tmp_path, turnhall):
    with Server(tmp_path, *game_files(tmp_path)) as server:
        host = Client.guest(server)
        leaver, cheat = (Client.registered(server, name) for name in ("Leaver", "Cheat"))
        guest = Client.guest(server, name="Oldname")
        tables = [start_match([host, other], "tally") for other in (leaver, cheat, guest)]
        for table, other in zip(tables, (leaver, cheat, guest), strict=True):
            other.do(table, "chat", text=f"said at {table}")
        games, server.args = server.args, ["--no-rate-limits"]
        server.restart()
        until(lambda: len(sql(server, "SELECT 1 FROM rooms WHERE parked IS NOT NULL")) == 3)

        assert leaver.request("POST", "/api/me/delete", json={"password": PASSWORD}).is_success
        renamed = guest.post("/api/users", name="Newname", password=PASSWORD)
        stored = str(sql(server, "SELECT room FROM rooms"))
        gone = "Leaver", "Oldname", f"said at {tables[0]}"
        assert [words for words in gone if words in stored] == []
        assert turnhall("users", "ban", "Cheat", "--db", server.db)[0] == 0
        until(lambda: not sql(server, "SELECT 1 FROM account_changes"))
        assert f"said at {tables[1]}" not in str(sql(server, "SELECT room FROM rooms"))

        server.args = games
        server.restart()
        for table in tables[:2]:
            assert host.until(table, lambda state: state["status"] == "over")
        rooms = [host.get(f"/api/tables/{table}") for table in tables]
        assert (rooms[0]["chat"], rooms[0]["players"][1]["user"]["name"]) == ([], "Deleted player")
        assert rooms[2]["status"] == "playing"
        assert rooms[2]["players"][1]["user"] == rooms[2]["chat"][0]["user"] == renamed["user"]


def test_a_damaged_room_stops_no_list_no_preflight_and_no_start(tmp_path, turnhall):
    with Server(tmp_path) as server:
        ada, ben = Client.guest(server), Client.guest(server)
        bad, good = (ada.post("/api/tables", game="hex", public=True)["id"] for _ in range(2))
        server.stop()
        sql(server, "UPDATE rooms SET room = CAST(x'7bff' AS TEXT) WHERE id = ?", bad)
        code, said = turnhall("preflight", "--db", server.db)
        assert "1 table cannot be read.\n    What is stored of it is damaged" in said
        assert (code, bad in said, good in said) == (1, True, False)
        server.start()
        assert [table["id"] for table in ada.get("/api/me")["tables"]] == [good]
        assert [table["id"] for table in ben.get("/api/tables")["items"]] == [good]
        assert ada.request("GET", "/").is_success
        assert "Traceback" not in server.log


def test_finished_matches_with_damaged_logs_stop_no_history_and_no_export(tmp_path):
    with Server(tmp_path) as server:
        players, played = [Client.registered(server), Client.registered(server)], []
        for _ in range(3):
            table = start_match(players)
            for ply, cell in enumerate((0, 3, 1, 4, 2)):
                state = players[ply % 2].move(table, cell)
            played.append(state["match"])
        lost, garbled, sound = played
        sql(server, "DELETE FROM runs WHERE match_id = ?", int(lost, 16))
        sql(server, "UPDATE runs SET data = x'7bff' WHERE match_id = ?", int(garbled, 16))
        ada = players[0]
        assert len(ada.get(f"/api/users/{ada.user['id']}/matches")["items"]) == 3
        lengths = {each["id"]: len(each["log"]) for each in ada.get("/api/me/export")["records"]}
        assert lengths == {sound: 5, lost: 0, garbled: 0}
        for match in lost, garbled:
            assert ada.request("GET", f"/m/{match}").is_success
            assert ada.refused("GET", f"/api/matches/{match}/replay") == (404, "not_found")
        assert "Traceback" not in server.log
