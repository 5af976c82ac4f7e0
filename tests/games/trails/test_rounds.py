import msgspec

from tests.games.trails.test_rules import placed, tick
from tests.hall.bench import Bench
from turnhall import Match
from turnhall.bots.job import Answer
from turnhall.games.trails import Trails
from turnhall.games.trails.rules import PAUSE_TICKS, READY_TICKS
from turnhall.records.record import write_record
from turnhall.records.verifying import verify
from turnhall.rules.rulebook import rulebook


def rounds_of(wins, seats=2):
    return Match(Trails, {"arena": "small", "wins": wins}, seats)


def ride_out(match):
    """Tick until the round is over, and give what was last announced."""
    while match.active:
        match.tick()
    return match.events(None)[-1]


def test_one_round_stores_nothing_about_rounds():
    state = msgspec.to_builtins(Match(Trails, {"wins": 1}).state)
    assert (state["options"], "rounds" in state) == ({"arena": "medium"}, False)


def test_rounds_are_played_to_the_score_with_a_pause_between():
    match = rounds_of(2)
    starts = match.state.riders
    for number, loser in (1, 0), (2, 1):
        match.play(loser, "down" if loser else "up")
        assert ride_out(match) == {"type": "round", "seat": 1 - loser, "number": number}
        tick(match, PAUSE_TICKS - READY_TICKS)
        assert (match.state.riders, match.active) == (starts, [])
        tick(match, READY_TICKS)
        assert match.active == [0, 1]
    match.play(0, "up")
    ride_out(match)
    assert msgspec.structs.astuple(match.outcome) == ([2, 1], "most rounds", [1, 2])
    again = rounds_of(2)
    again.replay(match.log)
    assert again.state == match.state


def test_riders_who_only_ever_crash_together_draw():
    match = rounds_of(2)
    assert ride_out(match)["seat"] is None
    tick(match, PAUSE_TICKS)
    ride_out(match)
    assert (match.outcome.places, match.outcome.scores) == ([1, 1], [0, 0])


def test_a_leaver_sits_out_later_rounds_and_places_last_whatever_their_score():
    match = rounds_of(3, seats=3)
    winner = ride_out(match)["seat"]
    match.resign(winner)
    tick(match, PAUSE_TICKS)
    second, first = match.active
    match.resign(second)
    assert [match.outcome.places[seat] for seat in (first, second, winner)] == [1, 2, 3]
    assert match.outcome.reason == "resigned"


def test_skipping_places_the_riders_by_their_room():
    match = placed(("up", (0, 8)), ("left", (4, 1)), ("left", (4, 4)))
    match.tick()
    match.skip()
    assert (match.outcome.places, match.outcome.reason) == ([3, 2, 1], "most room")


def test_a_table_skips_once_its_last_person_is_out_and_the_record_verifies():
    bench = Bench([Trails])
    bench.thinker.answer = lambda job: Answer(b'"%s"' % heading(job), 0)
    ada, ben = bench.match("trails", bots=["easy"] * 2, options={"wins": 2})
    assert ada.heard("table")[-1]["options"] == {"arena": "medium", "wins": 2}
    assert (ada.state["seat"], ben.state["seat"]) == (0, 1)
    # Ben rides into the edge in under a second, and Ada a little later.
    ben.post("move", turn=ben.state["turn"], move="right")
    ada.post("move", turn=ada.state["turn"], move="up")
    bench.run(0.25)
    ben.post("move", turn=ben.state["turn"], move="up")
    bench.run(1.1)
    assert ada.state["active"] == [0, 2, 3]
    bench.run(0.5)
    events = [told["event"]["type"] for state in ada.heard("state") for told in state["events"]]
    assert events == ["crashed", "crashed", "skipped", "round"]
    bench.run(3.6)
    assert ada.state["active"] == [0, 1, 2, 3]
    bench.run(120)
    record = write_record(bench.archived(ada.state["match"]))
    assert "skip" in {entry.kind for entry in record.log}
    assert verify(record, rulebook(Trails)) == []
    bench.disk.engine.dispose()


def heading(job):
    return job.observation.view.riders[job.observation.seat].heading.encode()
