"""Looking back through a running match, and counting down to a claim."""

import json

from tests.support.client import start_match


def past(reader, table, **query):
    """Every frame, read in short pages."""
    frames, page = [], {"next": "0"}
    while page["next"]:
        page = reader.get(f"/api/tables/{table}/past", cursor=page["next"], **query)
        frames += page["items"]
    return frames


def test_the_past_is_what_was_shown_less_what_was_taken_back(ada, ben):
    table = start_match([ada, ben])
    views = [ada.state(table)["view"], ada.move(table, 0)["view"]]
    ben.move(table, 1)
    ben.do(table, "takeback")
    ada.do(table, "takeback")
    assert [frame["view"] for frame in past(ada, table, limit=1)] == views
    views.append(ben.move(table, 8)["view"])
    assert [frame["view"] for frame in past(ada, table, limit=2)] == views
    assert ada.get(f"/api/tables/{table}/past", cursor=3) == {"items": [], "next": None}


def test_a_long_past_is_whole_across_packed_and_unpacked_entries(ada):
    table = start_match([ada], "hex", one_screen=True, options={"size": 19})
    state = ada.state(table)
    views = [state["view"]]
    with ada.socket() as socket:
        socket.do("watch", table=table)
        for cell in range(150):
            socket.do("move", table=table, turn=state["turn"] + cell, move=cell)
            views.append(socket.last("state")["view"])
    assert [frame["view"] for frame in past(ada, table)] == views


def test_each_reader_gets_only_their_own_secrets(ada, ben, nobody):
    table = start_match([ada, ben], "sealed")
    views = [reader.state(table)["view"] for reader in (ada, ben, nobody)]
    assert views[0] != views[2] != views[1]
    for reader, view in zip((ada, ben, nobody), views, strict=True):
        (frame,) = past(reader, table)
        assert frame["view"] == view
        told = [event["event"] for event in reader.state(table)["events"]]
        assert [event["event"] for event in frame["events"]] == told


def test_the_past_has_a_python_board(ada, ben):
    table = start_match([ada, ben], "tarnwood")
    ada.move(table, ada.state(table)["moves"][0])
    start, laid = (json.dumps(frame["board"]) for frame in past(ben, table))
    assert start != laid


def test_there_is_no_past_of_another_match_or_of_none(ada, ben):
    waiting = ada.post("/api/tables", game="hex")["id"]
    assert ada.refused("GET", f"/api/tables/{waiting}/past") == (404, "not_found")
    reply = ada.request("GET", f"/api/tables/{start_match([ada, ben])}/past", params={"match": "0"})
    assert reply.status_code == 404


def test_only_someone_who_is_to_move_and_not_watching_is_counted_down(ada, ben):
    table = start_match([ada, ben])
    (absence,) = ben.get(f"/api/tables/{table}/claims")["absences"]
    assert absence["seat"] == 0
    assert 60 < absence["left"] <= 130
    with ada.socket() as socket:
        socket.do("watch", table=table)
        assert ben.get(f"/api/tables/{table}/claims") == {"absences": []}
    by_days = start_match([ada, ben], clock={"days": 1})
    assert ben.get(f"/api/tables/{by_days}/claims") == {"absences": []}
