"""People and bots come and go at random, through kills and failed commits."""

import random

import pytest

from tests.support.kettle import Kettle
from turnhall.records.record import write_record
from turnhall.records.verifying import verify
from turnhall.rules.rulebook import rulebook


class Urn(Kettle):
    seat_counts = (20,)


class Whistling(Kettle):
    tick_seconds = 0.5

    def tick(self, ref): ...


@pytest.mark.parametrize("game", [Kettle, Urn, Whistling])
def test_the_room_the_rules_and_the_stays_agree_and_nobody_sees_anothers_cup(bench, game):
    lot, owners = random.Random(1), {}
    bench.restart([game])
    bench.thinker.seconds = 2
    people = bench.match(game.name, seats=game.seat_counts[0])
    table, matches = people[0].table, {}
    people += [bench.player().watch(table) for _ in range(3)]
    for _ in range(150):
        person = lot.choice(people)
        kind, fields = lot.choice(
            [
                *[(kind, {}) for kind in ("leave", "resign", "add_bot", "ready", "claim", "draw")],
                *[("join", {"ready": True})] * 3,
                ("remove", {"seat": lot.randrange(3)}),
                ("move", {"turn": person.state["turn"] or 0, "move": lot.choice([5, -1])}),
            ]
        )
        bench.disk.fails = lot.choice([None] * 20 + ["before", "after"])
        person.post(kind, **fields)
        bench.run(0.6)
        bench.disk.fails = None
        bench.run(lot.choice([1, 4]))
        if lot.random() < 0.05:
            bench.restart([game])
            for each in people:
                each.watch(table, after=0)
        now = person.live.committed
        if now.room.in_match:
            free = tuple(seat for seat, chair in enumerate(now.room.chairs) if not chair)
            assert free == now.position.arranged.empty
            matches[now.room.match] = None

    for person in people:
        assert "server_error" not in person.replies
        for state in person.heard("state"):
            for shown in state["view"] or {}, *(told["event"] for told in state["events"]):
                if cup := shown.get("cup"):
                    assert owners.setdefault(cup, person) is person
        person.post("leave")
    bench.run(10)
    assert len(owners) > 10
    for match in matches:
        record = write_record(bench.archived(match))
        joins = [(at, entry.seat) for at, entry in enumerate(record.log, 1) if entry.kind == "join"]
        assert [(stay.joined, stay.seat) for stay in record.stays] == joins
        stayed = {stay.seat for stay in record.stays if stay.vacated is None}
        assert stayed == {player.seat for player in record.players if player.user or player.bot}
        assert verify(record, rulebook(game)) == []
