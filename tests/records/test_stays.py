"""What is stored of a match that players came to and went from."""

import msgspec
import pytest
from msgspec.structs import replace
from sqlalchemy import select, update

from tests.support.kettle import Kettle
from tests.support.timed_games import Cafe
from turnhall.protocol.wording import result_in_full
from turnhall.records.record import Record, checksum, write_record
from turnhall.records.verifying import Altered, verify
from turnhall.rules.outcome import EVERYONE_LEFT, Outcome
from turnhall.rules.rulebook import rulebook
from turnhall.store import schema
from turnhall.store.play import history
from turnhall.store.users import pruning


@pytest.fixture
def bench(bench):
    bench.restart([Kettle, Cafe])
    return bench


def test_a_record_with_joins_timers_and_deadlines_is_sound(bench):
    ada, ben = bench.match("kettle", seats=3)
    ada.move(5).move(-1)
    bench.run(11)
    ben.do("join")
    for player in ada, ben:
        player.do("leave")
    text = msgspec.json.encode(write_record(bench.archived(ada.state["match"])))
    record = msgspec.json.decode(text, type=Record)
    kinds = "join join move move timer deadline join abandon abandon abandon"
    assert [entry.kind for entry in record.log] == kinds.split()
    assert verify(record, rulebook(Kettle)) == []
    with pytest.raises(Altered):
        verify(replace(record, stays=record.stays[1:]), rulebook(Kettle))
    forged = replace(record, log=[*record.log[:6], replace(record.log[6], seat=2), *record.log[7:]])
    with pytest.raises(Altered, match="Entry 7"):
        verify(replace(forged, hash=checksum(forged)), rulebook(Kettle))


def test_a_closed_record_says_who_sat_where_and_no_more(bench):
    ada, _ = bench.match("cafe", seats=3)
    record = write_record(bench.archived(ada.move("close").state["match"]))
    assert (record.seed, record.log, [stay.seat for stay in record.stays]) == (None, None, [0, 1])


def test_a_history_lists_only_the_newest_stays(bench):
    ada, ben = bench.match("cafe", seats=3)
    for _ in range(40):
        ben.do("leave").do("join")
    match = ada.move("close").state["match"]
    (listed,), _ = bench.disk.run(history.history, ben.user.id, ben.user.id, None, None, 10)
    every = bench.archived(match).summary.stays
    assert (len(every), listed.stays) == (42, every[-30:])


def test_nobody_takes_chairs_without_end(bench):
    _, ben = bench.match("cafe", seats=3)
    assert [ben.do("leave").ask("join") for _ in range(61)] == ["ok"] * 60 + ["rate_limited"]


def test_a_guest_who_has_left_a_running_match_is_not_pruned(bench):
    _, ben = bench.match("cafe", seats=3)
    idle = bench.player()
    ben.do("leave")
    assert bench.disk.run(pruning.unused_after, "", 10, 1.0)[0] == [idle.user.id]


def test_a_stay_that_was_stored_after_its_guest_logged_in_goes_to_the_account(bench):
    ada, ben = bench.match("cafe", seats=3)
    heir = bench.player().user
    ben.do("leave").do("join").do("leave")
    bench.player().watch(ada.table).do("join")
    logged_in = update(schema.users).where(schema.users.c.id == ben.user.id)
    bench.disk.run(lambda db: db.execute(logged_in.values(name_key=None, heir=heir.id)))
    stays = bench.archived(ada.move("close").state["match"]).summary.stays
    assert [stay.user.id for stay in stays[1:3]] == [heir.id] * 2
    listed = bench.disk.run(lambda db: db.scalars(select(schema.results.c.user_id)).all())
    assert (listed.count(heir.id), listed.count(ben.user.id)) == (1, 0)


@pytest.mark.parametrize(
    ("outcome", "words"),
    [
        (Outcome([], EVERYONE_LEFT), "Match over. Everyone has left."),
        (Outcome([1, 2, 2]), "Ada wins."),
        (Outcome([1, 1, 3]), "Ada wins."),
        (Outcome([1, 3, 1]), "Ada and Cy win."),
        (Outcome([1, 1, 1]), "Draw."),
    ],
)
def test_a_result_names_no_empty_chair(outcome, words):
    assert result_in_full(outcome, ["Ada", None, "Cy"]) == words
