"""Who hears a line, what is sent for it, and how it is stored."""

import json
from functools import partial

import pytest
from msgspec.structs import replace
from sqlalchemy import func, select, update

from tests.hall.bench import Player
from tests.support.timed_games import Cafe, Plot
from turnhall.hall.table import chat
from turnhall.hall.table.inheriting import inherit
from turnhall.protocol.commands import Chat
from turnhall.store import schema
from turnhall.store.play import directory, renaming

GAMES = [Plot, Cafe]


@pytest.fixture(autouse=True)
def _serve(bench):
    bench.restart(GAMES)
    bench.hall.limits.enabled = False


def lines(player):
    return [line["text"] for line in player.watch(player.table).room["chat"]]


def numbered(player):
    return [(line["number"], line["text"]) for line in player.watch(player.table).room["chat"]]


def rows(bench):
    return bench.disk.run(lambda db: db.scalar(select(func.count()).select_from(schema.chat_lines)))


def edit(player, action):
    player.bench.hall.changes.act(player.live, action, None)
    player.bench.run()


def refusal(player, channel):
    said = []
    command = Chat(table=player.table, text="hello", channel=channel)
    player.bench.hall.command(player.live, player.user, command, said.append)
    return said[0].code, said[0].message


def test_a_line_reaches_those_who_could_hear_when_it_was_said(bench):
    ada, ben, cy = bench.match("plot", 3)
    ada.do("chat", text="before", channel="plot").move("recruit")
    ada.do("chat", text="after", channel="plot")
    cy.do("chat", text="all")
    for _ in range(2):
        assert numbered(ada) == [(1, "before"), (2, "after"), (3, "all")]
        assert numbered(ben) == [(1, "before"), (2, "all")]
        assert numbered(cy) == [(1, "after"), (2, "all")]
        assert [line["channel"] for line in cy.room["chat"]] == ["plot", "table"]
        assert lines(bench.spectator(ada.table)) == []
        bench.restart(GAMES)


def test_a_closed_channel_is_refused_like_one_that_does_not_exist(bench):
    ada, _, cy = bench.match("plot", 3)
    fan = bench.player().watch(ada.table)
    ada.move("gag")
    tried = [(cy, name) for name in ("plot", "nowhere", "", "spectators", "table", None)]
    tried += [(fan, name) for name in ("plot", "nowhere", "table")]
    (answer,) = {refusal(*attempt) for attempt in tried}
    assert (answer[0], rows(bench)) == ("forbidden", 0)
    ada.do("chat", text="hush")
    assert lines(cy) == ["hush"]
    assert fan.do("chat", text="boo").room["chat"][0]["channel"] == "spectators"


def test_channels_end_with_the_match_and_a_newcomer_gets_only_the_waiting_rooms_lines(bench):
    ada, ben, cy, dee = (bench.player() for _ in range(4))
    ada.create("plot", seats=3, countdown=0, ready=True).do("chat", text="welcome")
    for other in ben, cy:
        other.watch(ada.table).do("join", ready=True)
    ada.do("chat", text="plot", channel="plot").do("chat", text="play").move("gag").move("end")
    assert (ada.ask("chat", text="late", channel="plot"), cy.ask("chat", text="gg")) == (
        "forbidden",
        "ok",
    )
    ben.do("leave")
    dee.watch(ada.table).do("join")
    ada.do("chat", text="again")
    for _ in range(2):
        assert lines(ada) == ["welcome", "plot", "play", "gg", "again"]
        assert (numbered(dee), lines(ben)) == ([(1, "welcome"), (2, "again")], [])
        bench.restart(GAMES)


def test_a_drop_in_newcomer_gets_nothing_from_before_they_sat_down(bench):
    ada, ben, cy = (bench.player() for _ in range(3))
    ada.create("cafe", countdown=0, ready=True).do("chat", text="alone")
    ben.watch(ada.table).do("join", ready=True).do("chat", text="two")
    cy.watch(ada.table).do("join")
    ben.do("leave")
    ada.do("chat", text="he has gone")
    assert (lines(ben), ben.ask("chat", text="wait", channel="table")) == ([], "forbidden")
    ben.do("join").do("chat", text="back")
    for _ in range(2):
        assert numbered(ben) == [(1, "back")]
        assert numbered(cy) == [(1, "he has gone"), (2, "back")]
        assert lines(ada) == ["alone", "two", "he has gone", "back"]
        bench.restart(GAMES)


def test_a_line_is_one_row_and_rows_are_bounded_and_go_with_the_table(bench):
    ada, ben, cy = bench.match("plot", 3)
    stored_room = partial(bench.disk.run, lambda db: db.scalar(select(schema.rooms.c.room)))
    before = stored_room()
    cy.do("chat", text="old")
    for count in range(120):
        ben.do("chat", text=str(count), channel="plot")
    assert (rows(bench), stored_room(), lines(cy)) == (51, before, ["old"])
    assert numbered(ada) == [(count + 2, str(count)) for count in range(70, 120)]
    ada.move("end")
    for player in ada, ben, cy:
        player.do("leave").go_away()
    bench.skip(30 * 86400)
    bench.run(70)
    assert (bench.disk.run(directory.tables_naming, ben.user.id), rows(bench)) == ([], 0)


def test_a_watcher_who_adds_lines_is_sent_no_table_for_one(bench):
    ada, ben, _ = bench.match("plot", 3)
    tab = Player(bench, ben.user)
    bench.hall.attendance.watch(ben.live, tab, ben.user.id, None, lines=True)
    tab.inbox.clear()
    ben.inbox.clear()
    ada.do("chat", text="psst", channel="plot")
    (line,) = ben.room["chat"]
    message = {"type": "chat", "table": ada.table, **line}
    assert ben.inbox == [message, ben.room]
    assert tab.inbox == [message | {"tag": ben.room["tag"]}]


@pytest.mark.parametrize(("fails", "kept"), [("before", []), ("after", ["doubt"])])
def test_after_a_failed_commit_the_store_decides(bench, fails, kept):
    ada, ben, _ = bench.match("plot", 3)
    bench.disk.fails = fails
    assert ada.ask("chat", text="doubt", channel="plot") == "unavailable"
    assert ben.heard("chat") == []
    bench.disk.fails = None
    bench.run(1)
    ada.do("chat", text="sure", channel="plot")
    assert [line["text"] for line in ben.heard("chat")] == [*kept, "sure"]
    bench.restart(GAMES)
    assert lines(ben) == [*kept, "sure"]


def test_a_parked_table_keeps_its_channels_until_it_is_ended(bench):
    ada, ben, cy = bench.match("plot", 3)
    ada.move("gag")
    bench.restart([Cafe])
    ada.do("chat", text="still", channel="plot")
    assert (lines(ben), lines(cy), cy.ask("chat", text="hi")) == (["still"], [], "forbidden")
    assert cy.room["parked"]
    assert cy.do("abort").ask("chat", text="hi") == "ok"


def test_erasing_a_users_lines_brings_back_none_that_others_still_keep(bench):
    ada, ben, cy = bench.match("plot", 3)
    cy.do("chat", text="old")
    for _ in range(50):
        ben.do("chat", text="rude", channel="plot")
    edit(ada, partial(chat.rename, user=ben.user, erase_chat=True))
    stored = bench.disk.run(lambda db: db.scalars(select(schema.chat_lines.c.line)).all())
    assert "rude" not in "".join(stored)
    bench.restart(GAMES)
    ada.do("chat", text="new")
    assert (numbered(ada), lines(cy)) == ([(52, "new")], ["old", "new"])


def test_a_sleeping_tables_lines_follow_a_new_name(bench):
    ada, ben, _ = bench.match("plot", 3)
    ada.do("chat", text="psst", channel="plot")
    rename = partial(chat.renamed, user=replace(ada.user, name="Ada"), erase_chat=False)
    bench.disk.run(renaming.edit_rooms, ada.user.id, rename)
    bench.restart(GAMES)
    assert ben.watch(ben.table).room["chat"][0]["user"]["name"] == "Ada"


@pytest.mark.parametrize("heir_sits", [False, True])
def test_an_account_gets_what_its_guest_heard(bench, heir_sits):
    ada, guest, cy = bench.match("plot", 3)
    heir = cy if heir_sits else bench.player().watch(ada.table)
    guest.do("chat", text="mine", channel="plot")
    ada.move("recruit").do("chat", text="later", channel="plot").do("chat", text="all")
    edit(ada, partial(inherit, guest.user.id, heir.user))
    for _ in range(2):
        heard = ["mine", "later", "all"] if heir_sits else ["mine", "all"]
        assert (numbered(heir), lines(guest)) == ([*enumerate(heard, 1)], [])
        assert heir.room["chat"][0]["user"]["id"] == heir.user.id
        bench.restart(GAMES)
    assert heir.ask("chat", text="any seat", channel="plot") == ("ok" if heir_sits else "forbidden")


def test_an_export_in_a_match_does_not_depend_on_what_others_still_keep(bench):
    ada, ben, cy = bench.match("plot", 3)
    ben.do("chat", text="mine")
    for _ in range(50):
        ada.do("chat", text="more", channel="plot")

    def exported():
        (stored,) = bench.disk.run(renaming.chats_naming, ben.user.id)
        return chat.said_by(*stored, ben.user.id)

    assert (exported(), lines(cy)) == ([], ["mine"])
    ada.move("end")
    assert exported() == ["mine"]


def test_a_damaged_line_costs_only_itself(bench):
    ada, *_ = bench.match("plot", 3)
    ada.do("chat", text="one").do("chat", text="two")
    damage = update(schema.chat_lines).where(schema.chat_lines.c.id == 2).values(line=json.dumps(7))
    bench.disk.run(lambda db: db.execute(damage))
    bench.restart(GAMES)
    ada.do("chat", text="three")
    bench.restart(GAMES)
    assert lines(ada) == ["one", "three"]
