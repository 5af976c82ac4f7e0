"""A name that can be made can be looked up, and means one person."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from urllib.parse import quote

import pytest

from tests.support.client import PASSWORD, Client, start_match
from tests.support.server import Server

IPEK, ISIK, IZMIR = "\u0130pek", "\u0131\u015f\u0131k", "\u0130ZM\u0130R"
SCOTLAND = "\U0001f3f4\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"
ADA, BEN, ZOE = "yshs3mzfp5ua5s", "mtuann2pv26unv", "pe354krx7c2wfe"
RELEASE = Path(__file__).parents[2] / "releases" / "0.1.0"


@pytest.mark.parametrize("path", ["/api/guests", "/api/users"])
def test_a_name_cannot_pose_as_an_id_or_as_the_site(ada, nobody, path):
    theirs = ada.user["id"]
    for name in theirs, theirs.upper(), "23456789abcdef", "host:7", "Strong bot", "B0T":
        assert nobody.refused("POST", path, name=name, password=PASSWORD) == (409, "name_taken")


@pytest.mark.parametrize("name", ["Ann/Bob", "/", "a/matches", "../x", "%2F", "a?b", "a#b", "a\\b"])
def test_a_name_with_a_links_punctuation_can_be_looked_up(server, nobody, name):
    user, segment = Client.guest(server, name=name).user, quote(name, safe="")
    assert nobody.get(f"/api/users/{segment}")["id"] == user["id"]
    assert nobody.get(f"/api/users/{segment}/matches")["items"] == []
    assert nobody.request("GET", f"/u/{segment}").status_code == 200


@pytest.mark.parametrize("text", [".", ".."])
def test_what_a_link_cannot_hold_is_refused(ada, text):
    assert ada.refused("POST", "/api/guests", name=text) == (400, "bad_request")
    assert ada.refused("POST", "/api/tables", game="hex", code=text) == (400, "bad_request")


@pytest.mark.parametrize("code", ["%2F", "a?b", "a#b", "a\\b"])
def test_a_code_with_a_links_punctuation_leads_to_its_table(ada, code):
    table = ada.post("/api/tables", game="hex", code=code)["id"]
    assert ada.request("GET", f"/t/{quote(code, safe='')}").headers["location"] == f"/t/{table}"


def test_turkish_names_and_codes_match_in_any_case(server, nobody, ada):
    for name, typed in (IPEK, "ipek"), (ISIK, "I\u015eIK"):
        user = Client.registered(server, name).user
        assert nobody.post("/api/logins", name=typed, password=PASSWORD)["user"] == user
        assert nobody.refused("POST", "/api/guests", name=typed) == (409, "name_taken")
    table = ada.post("/api/tables", game="hex", code="izmir")["id"]
    assert ada.get(f"/api/tables/{IZMIR}")["id"] == table


def test_scotlands_flag_is_kept_in_a_name_and_in_chat(server, ben):
    ada = Client.guest(server, name=f"Moira {SCOTLAND}")
    (line,) = ada.do(start_match([ada, ben]), "chat", text=SCOTLAND)["chat"]
    assert (line["user"]["name"], line["text"]) == (f"Moira {SCOTLAND}", SCOTLAND)


@pytest.fixture(scope="module")
def old_site(tmp_path_factory):
    """The first release's database, with names and codes that it allowed."""
    server = Server(tmp_path_factory.mktemp("old"))
    shutil.copy(RELEASE / "site.db", server.db)
    with closing(sqlite3.connect(server.db)) as db, db:
        rename = "UPDATE users SET name = ?, name_key = ? WHERE id = ?"
        db.executemany(
            rename, [(IPEK, IPEK.casefold(), ADA), ("ipek", "ipek", BEN), (ADA, ADA, ZOE)]
        )
        tables = db.execute("SELECT id, room FROM rooms WHERE game = 'hex'").fetchall()
        server.codes = dict(zip((IZMIR, "IZMIR", "\u0130ST"), dict(tables), strict=False))
        for code, table in server.codes.items():
            room = json.dumps(json.loads(dict(tables)[table]) | {"code": code})
            db.execute("UPDATE rooms SET code = ?, room = ? WHERE id = ?", (code, room, table))
    with server:
        yield server


def test_old_accounts_whose_names_now_match_both_log_in_and_can_be_named(old_site):
    nobody = Client(old_site)
    for name, user in (IPEK, ADA), ("ipek", BEN), ("\u0130PEK", ADA), ("IPEK", BEN):
        assert nobody.post("/api/logins", name=name, password=PASSWORD)["user"]["id"] == user
    assert [nobody.get(f"/api/users/{name}")["id"] for name in (IPEK, "ipek")] == [ADA, BEN]
    assert nobody.refused("GET", "/api/users/IPEK") == (400, "bad_request")
    assert nobody.refused("POST", "/api/guests", name="\u0131pek") == (409, "name_taken")


def test_old_tables_are_found_by_their_refolded_codes(old_site):
    nobody, codes = Client(old_site), old_site.codes
    assert nobody.get("/api/tables/ist")["id"] == codes["\u0130ST"]
    assert nobody.get("/api/tables/izmir")["id"] == codes["IZMIR"]
    assert nobody.get(f"/api/tables/{codes[IZMIR]}")["code"] == codes[IZMIR]


def test_an_operator_must_say_which_of_two_users_is_meant(old_site, turnhall):
    for argument in ADA, "IPEK":
        code, said = turnhall("users", "reset-password", argument, "--db", old_site.db)
        assert code != 0
        assert "could mean" in said
    assert turnhall("users", "unban", "--id", ADA, "--db", old_site.db)[1].startswith(IPEK)
    assert Client(old_site).get(f"/api/users/{ADA}")["name"] == IPEK
