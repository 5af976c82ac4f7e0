import json

import msgspec
import pytest

from tests.rules.games import Pig
from turnhall import Match
from turnhall.records.record import Record, write_record
from turnhall.records.replays import ReplayPage
from turnhall.records.verifying import Altered, verify
from turnhall.rules.rulebook import rulebook


def frames_of(match):
    page = ReplayPage(None, 1, 100, lambda *_: None)
    for logged in match.log:
        page.add(logged)
    return page.frames


@pytest.fixture
def played(bench):
    """The hash shown at the start, and the match: two holds, a takeback, rolls, a resignation."""
    players = ada, ben = bench.match("pig")
    shown = ada.room["seed_hash"]
    ada.move("hold")
    ben.move("hold").do("takeback")
    ada.do("takeback")
    for _ in range(3):
        players[ada.state["active"][0]].move("roll")
    return shown, bench.archived(ben.do("resign").state["match"])


def as_json(match):
    return json.loads(msgspec.json.encode(write_record(match)))


def check(record, seed_hash=None):
    text = json.dumps(record, sort_keys=True, indent=2)
    assert verify(msgspec.json.decode(text, type=Record), rulebook(Pig), seed_hash) == []


def test_a_record_verifies_and_its_seed_gives_the_same_dice(played):
    shown, match = played
    record = as_json(match)
    check(record, f" {shown.upper()} ")
    again = Match(Pig, seed=record["seed"])
    for line in record["log"][:-1]:
        if line["kind"] == "takeback":
            again.take_back(line["seat"])
        else:
            again.play(line["seat"], line["move"])
    *_, last_roll, _ = frames_of(match)
    assert again.events(None) == [json.loads(bytes(last_roll.events[0].event))]


@pytest.mark.parametrize(
    ("alter", "cause"),
    [
        (lambda r: r["log"][3].update(move="hold"), "Entry 4 does not match"),
        (lambda r: r["log"][3].update(move=7), "Entry 4 does not match"),
        (lambda r: r["log"][1].update(seat=0), "Entry 2 does not match"),
        (lambda r: r["log"][4].update(at=5), "Entry 5 does not match"),
        (lambda r: r["log"].pop(3), "Entry 4 "),
        (lambda r: r["log"].pop(), "Entry 7 is missing"),
        (lambda r: r["log"].append(r["log"][0]), "Entry 8 comes after the end"),
        (lambda r: r.update(seed="00" * 32), "does not match the record's seed_hash"),
        (lambda r: r.update(seed="xyz"), "not written in hex"),
        (lambda r: r.update(seats=3), "checksum. Entry 1 "),
        (lambda r: r["outcome"].update(places=[2, 1]), "The outcome is not"),
        (lambda r: r["players"][0]["user"].update(name="Eve"), "players, times or settings"),
    ],
)
def test_any_alteration_is_named(played, alter, cause):
    record = as_json(played[1])
    alter(record)
    with pytest.raises(Altered, match=cause):
        check(record)


def test_a_record_with_another_seed_fails_against_the_hash_that_was_shown(played):
    with pytest.raises(Altered, match="shown at the start"):
        check(as_json(played[1]), "ab" * 32)


def test_a_replay_leaves_out_what_was_taken_back(played):
    frames = frames_of(played[1])
    assert [frame.ply for frame in frames] == list(range(1, 6))
    assert [len(frame.events) for frame in frames] == [0, 1, 1, 1, 0]
    assert frames[-1].outcome.reason == "resigned"
