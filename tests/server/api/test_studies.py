"""Saved studies on a real server."""

import json

from tests.support.client import PASSWORD, Client
from tests.support.pages import blocks, first_column, page, rows
from turnhall.analysis.study import StudyNode
from turnhall.protocol.limits import STUDIES_PER_GUEST

MANUAL = page("study.md")
STUDY = json.loads(*blocks(MANUAL, "json"))
MISSING, BAD = (404, "not_found"), (400, "bad_request")


def saying(comment):
    return STUDY | {"nodes": [{"kind": "note", "comment": comment}]}


def create(client, study=STUDY):
    return f"/api/studies/{client.post('/api/studies', name=' Forks ', study=study)['id']}"


def test_the_manual_lists_the_members_of_a_node():
    assert first_column(rows(MANUAL, "a node's member")) == set(StudyNode.__struct_fields__)


def test_a_study_is_private_until_it_is_shared_and_only_its_owner_changes_it(ada, ben, nobody):
    path = create(ada)
    assert ada.get(path)["study"] == STUDY
    assert [each["name"] for each in ada.get("/api/me/studies")] == ["Forks"]
    for other in ben, nobody:
        assert other.refused("GET", path) == MISSING
        assert other.request("GET", path.removeprefix("/api")).status_code == 404
    ada.post(f"{path}/settings", shared=True, name="Mine")
    assert [nobody.get(path)[key] for key in ("name", "yours", "study")] == ["Mine", False, STUDY]
    assert ben.refused("POST", path, version=1, study=STUDY) == MISSING
    assert ben.refused("POST", f"{path}/settings", shared=False) == MISSING
    assert ben.refused("DELETE", path) == MISSING
    ada.post(f"{path}/settings", shared=False)
    assert nobody.refused("GET", path) == MISSING
    ada.delete(path)
    assert ada.get("/api/me/studies") == []


def test_a_save_from_an_older_version_is_refused(ada):
    path = create(ada)
    assert ada.post(path, version=1, study=saying("first\0"))["version"] == 2
    assert ada.refused("POST", path, version=1, study=STUDY) == (409, "stale_version")
    assert ada.get(path)["study"] == saying("first\0")


def test_the_limits(ada, ben):
    for _ in range(STUDIES_PER_GUEST):
        create(ada)
    assert ada.refused("POST", "/api/studies", name="More", study=STUDY) == (403, "forbidden")
    small, large = create(ben), saying("x" * 240_000)
    for _ in range(8):
        create(ben, large)
    assert ben.refused("POST", small, version=1, study=large) == (403, "forbidden")
    loop = STUDY | {"nodes": [{"kind": "note"}, {"parent": 1}]}
    for study in saying("x" * 246_000), loop, STUDY | {"game": "trails"}:
        assert ben.refused("POST", small, version=1, study=study) == BAD


def test_studies_are_inherited_exported_and_deleted(server, ada):
    path, heir = create(ada), Client.registered(server, "Heir of studies")
    ada.post("/api/logins", name=heir.user["name"], password=PASSWORD)
    assert heir.get("/api/me/export")["studies"] == [heir.get(path)]
    heir.post("/api/me/delete", password=PASSWORD)
    assert Client.guest(server).refused("GET", path) == MISSING


def test_a_move_that_cannot_be_played_is_pointed_out(nobody):
    study = STUDY | {"nodes": [*STUDY["nodes"], {"seat": 0, "move": 4}, {"seat": 1, "move": 8}]}
    events = nobody.post("/api/study/events", study=study)
    assert [each is None for each in events] == [False] * 4 + [True] * 2


def test_only_a_line_of_hex_may_begin_with_a_set_up(nobody):
    path, set_up = "/api/analysis/positions", {"kind": "setup", "seat": 1, "move": "00......."}
    line = {"game": "hex", "options": {"size": 3}}
    (shown,) = nobody.post(path, **line, log=[set_up])
    assert (shown["seat"], shown["moves"]) == (1, [2, 3, 4, 5, 6, 7, 8])
    assert nobody.refused("POST", path, **line, log=[set_up, set_up]) == BAD
    assert nobody.refused("POST", path, **line, log=[set_up | {"move": "0"}]) == BAD
    assert nobody.refused("POST", path, game="tictactoe", log=[set_up]) == BAD
