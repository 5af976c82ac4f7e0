"""`turnhall verify` tells a record that was played under other rules from one that was altered."""

import json
from hashlib import sha256

import msgspec
import pytest

from tests.hall.bench import Bench
from tests.support.duel import ADDED, DUEL, RENAMED, migrated
from turnhall import load_game
from turnhall.records.record import Record, checksum, write_record

OTHER_RULES = {
    "a field": ADDED,
    "a word list": DUEL.replace('["jab", "hook"]', '["kick", "feint", "duck"]'),
    "scoring": DUEL.replace("scores=self.lives", "scores=[9, 9]"),
    "moves": DUEL.replace("[1, 2]", "[1]"),
    "seats": DUEL.replace("    lives: list", "    seat_counts = (3,)\n    lives: list"),
    "a migration": migrated(),
}
ALTERATIONS = {
    "a move": lambda r: r["log"][2].update(move=1),
    "an illegal move": lambda r: r["log"][2].update(move=7),
    "a seat": lambda r: r["log"][2].update(seat=1),
    "a hash": lambda r: r["log"][2].update(hash="0" * 16),
    "an entry put in": lambda r: r["log"].insert(2, r["log"][2] | {"move": 1, "hash": "0" * 16}),
    "an entry repeated": lambda r: r["log"].append(r["log"][-1]),
    "the last entry": lambda r: r["log"].pop(),
    "the order": lambda r: r["log"].insert(0, r["log"].pop(2)),
    "a time": lambda r: r["log"][2].update(at=5),
    "the seed": lambda r: r.update(seed="00" * 32),
    "the seats": lambda r: r.update(seats=3),
    "the result": lambda r: r["outcome"].update(places=[2, 1]),
}


class Desk:
    def __init__(self, folder, turnhall):
        self.folder, self.turnhall = folder, turnhall
        self.bench = Bench([load_game(self.save(DUEL))])
        self.players = self.bench.match("duel")

    def save(self, text):
        (self.folder / "duel.py").write_text(text)
        return self.folder / "duel.py"

    def deploy(self, text):
        self.bench.restart([load_game(self.save(text))])
        for player in self.players:
            player.fresh_state()

    def play(self, moves):
        for _ in range(moves):
            self.bench.run(1)
            self.players[self.players[0].state["active"][0]].move(2)

    def record(self):
        match = self.bench.archived(self.players[0].state["match"])
        return json.loads(msgspec.json.encode(write_record(match)))

    def verify(self, record, text, *flags):
        (self.folder / "record.json").write_text(json.dumps(record))
        game = ["--game", self.save(text)] if text else []
        return self.turnhall("verify", self.folder / "record.json", *game, *flags)


@pytest.fixture
def desk(tmp_path, turnhall):
    return Desk(tmp_path, turnhall)


@pytest.fixture
def record(desk):
    desk.play(5)
    return desk.record()


def with_new_checksum(record):
    return record | {"hash": checksum(msgspec.convert(record, Record))}


@pytest.mark.parametrize("text", [*OTHER_RULES.values(), None], ids=[*OTHER_RULES, "gone"])
def test_an_honest_record_is_never_called_altered(desk, record, text):
    code, said = desk.verify(record, text, "--seed-hash", record["seed_hash"])
    assert (code, said[:12], "alter" in said.lower()) == (3, "Other rules:", False)


@pytest.mark.parametrize(
    ("change", "told"),
    [
        ("a field", ["at entry 1.", "0 of its 5 entries", "lead to the same result"]),
        ("scoring", ["at entry 5.", "4 of its 5 entries", "lead to a different result"]),
        ("moves", ["at entry 1.", "Entry 1 cannot be played"]),
        ("a migration", ["began under revision 1, and this is 2"]),
    ],
)
def test_it_says_how_much_other_rules_confirm(desk, record, change, told):
    said = desk.verify(record, OTHER_RULES[change])[1]
    assert [words for words in told if words not in said] == []


def test_each_side_of_a_change_of_rules_confirms_its_own_entries(desk):
    desk.play(2)
    desk.deploy(migrated())
    desk.play(3)
    for text, confirmed in (DUEL, 2), (migrated(), 3):
        code, said = desk.verify(desk.record(), text)
        assert (code, f"{confirmed} of its 5 entries" in said) == (3, True)


def test_a_match_that_was_ended_while_parked_is_sound_under_its_own_rules(desk):
    desk.play(2)
    desk.deploy(RENAMED)
    desk.players[0].do("abort")
    assert desk.verify(desk.record(), DUEL)[0] == 0


def test_a_clock_that_was_set_back_is_no_alteration(desk):
    desk.play(2)
    desk.bench.loop.wall = lambda: 1000.0
    desk.play(3)
    assert [desk.verify(desk.record(), text)[0] for text in (DUEL, ADDED)] == [0, 3]


@pytest.mark.parametrize("alteration", ALTERATIONS)
def test_an_altered_record_is_called_so_under_any_rules(desk, record, alteration):
    ALTERATIONS[alteration](record)
    for text in DUEL, ADDED, None:
        code, said = desk.verify(record, text)
        assert (code, said[:8]) == (1, "Altered:")


@pytest.mark.parametrize("alteration", ALTERATIONS)
def test_a_fresh_checksum_does_not_excuse_an_alteration(desk, record, alteration):
    ALTERATIONS[alteration](record)
    code, said = desk.verify(with_new_checksum(record), DUEL)
    assert (code, said[:8]) == (1, "Altered:")


@pytest.mark.parametrize("alteration", ["an entry repeated", "the order", "the seed", "the seats"])
def test_the_seed_shape_and_order_are_checked_with_no_game(desk, record, alteration):
    ALTERATIONS[alteration](record)
    assert desk.verify(with_new_checksum(record), None)[0] == 1


def test_another_seed_is_caught_by_the_hash_that_was_shown(desk, record):
    forged = record | {"seed": "00" * 32, "seed_hash": sha256(bytes(32)).hexdigest()}
    code, said = desk.verify(with_new_checksum(forged), None, "--seed-hash", record["seed_hash"])
    assert (code, "shown at the start" in said) == (1, True)


def test_a_closed_record_has_only_its_checksum_checked(desk, record):
    closed = record | {"seed": None, "log": None}
    assert desk.verify(closed, DUEL)[0] == 1
    code, said = desk.verify(with_new_checksum(closed), DUEL)
    assert (code, said[:13]) == (3, "Not replayed:")
