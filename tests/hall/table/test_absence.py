"""Who can lose by being away or by stalling, and who cannot."""

import pytest

from tests.hall.bench import play_out
from turnhall.protocol.settings import DAY

TEN_MINUTES = {"initial": 600}


def claimable(player):
    return [each["claimable"] for each in player.room["players"]]


def changes(bench, player):
    return [each.rating_change for each in bench.archived(player.state["match"]).summary.players]


@pytest.mark.parametrize(
    ("terms", "seconds"), [({"clock": TEN_MINUTES, "rated": True}, 40), ({}, 120)]
)
def test_only_the_seat_to_move_can_be_claimed_for_the_time_that_it_held_the_match_up(
    bench, terms, seconds
):
    ada, ben = bench.match(**terms)
    ada.move(0)
    ben.move(1).go_away()
    bench.run(seconds + 30)
    assert (ada.ask("claim"), claimable(ada)) == ("forbidden", [False, False])
    ada.move(2)
    bench.run(seconds - 1)
    assert (ada.ask("claim"), claimable(ada)) == ("forbidden", [False, False])
    bench.run(1.2)
    assert claimable(ada) == [False, True]
    outcome = ada.do("claim").state["outcome"]
    assert (outcome["places"], outcome["reason"]) == ([1, 2], "abandoned")


def test_a_claim_takes_only_the_seat_to_move_of_those_that_are_away(bench):
    ada, ben, cat = bench.match("heap", 3, clock=TEN_MINUTES)
    for player in (ada, ben, cat, ada):
        player.move(1)
    ben.go_away()
    cat.go_away()
    bench.run(41)
    assert ada.do("claim").state["out"] == [1]


def test_whoever_stalls_a_rated_match_with_no_clock_loses_and_both_see_the_limit(bench):
    ada, ben = bench.match(rated=True)
    ada.move(0)
    ben.move(1)
    bench.skip(590)
    ada.move(2)
    for player in (ada, ben):
        assert (player.state["clocks"], player.state["running"]) == ([600, 600], [1])
        assert (player.room["clock"], player.room["move_limit"]) == (None, 600)
    bench.skip(599)
    assert ada.state["outcome"] is None
    bench.run(1)
    assert (ada.state["outcome"]["places"], ada.state["outcome"]["reason"]) == ([1, 2], "timeout")


@pytest.mark.parametrize("clock", [None, {"initial": DAY}, {"days": 3}])
def test_the_seat_to_move_forfeits_a_rated_match_that_nobody_claims(bench, clock):
    ada, ben = bench.match(rated=True, clock=clock)
    ada.move(0)
    ben.move(1)
    ada.move(2).go_away()
    ben.go_away()
    bench.run(61)
    for _ in range(8):
        bench.skip(DAY)
        bench.run(2)
    assert bench.archived(ada.state["match"]).summary.outcome.places == [1, 2]
    assert changes(bench, ada)[0] > 0


@pytest.mark.parametrize("away", [1, 45])
def test_ready_lapses_when_its_player_goes(bench, away):
    ada, ben = bench.match(rated=True, clock={"initial": 60})
    play_out(ada, ben)
    ada.do("ready").go_away()
    bench.run(away)
    assert [player["ready"] for player in ben.room["players"]] == [False, False]
    ben.do("ready")
    bench.run(60)
    assert ada.fresh_state()["status"] == "over"
    assert ada.do("ready").state["status"] == "playing"


def test_ready_outlasts_a_reload_and_the_match_starts_on_the_return(bench):
    ada, ben = bench.match()
    play_out(ada, ben)
    ada.do("ready").go_away()
    assert ben.do("ready").state["status"] == "over"
    bench.run(3)
    ada.watch(ada.table)
    bench.run(0.01)
    assert ada.state["status"] == "playing"


@pytest.mark.parametrize("terms", [{"ready": True}, {"without": ["colours"]}])
def test_a_first_match_does_not_start_without_its_host(bench, terms):
    ada = bench.player().create("tictactoe", rated=True, **terms)
    ada.go_away()
    bench.run(5)
    assert bench.player().watch(ada.table).do("join", ready=True).state["status"] == "choosing"


def test_a_correspondence_match_starts_though_a_player_is_away(bench):
    ada = bench.player().create("tictactoe", ready=True, clock={"days": 1}, countdown=0)
    ada.go_away()
    bench.skip(DAY)
    assert bench.player().watch(ada.table).do("join", ready=True).state["status"] == "playing"


@pytest.mark.parametrize("looks", [False, True])
def test_a_deal_binds_only_a_player_who_has_come_to_see_it(bench, looks):
    seekers = bench.player(), bench.player()
    for seeker in seekers:
        seeker.seek("secrets", rated=True)
    bench.run(0.2)
    table = seekers[0].heard("found")[0]["table"]
    watcher = bench.spectator(table)
    if looks:
        for seeker in seekers:
            seeker.watch(table).go_away()
    bench.restart()
    bench.run(70)
    assert watcher.fresh_state()["outcome"]["reason"] == ("timeout" if looks else "aborted")
    assert any(changes(bench, watcher)) == looks


def test_a_client_that_cannot_show_the_first_deadline_has_five_minutes_from_its_arrival(bench):
    seekers = bench.player(), bench.player()
    for seeker in seekers:
        seeker.seek(without=["deadline", "countdown"])
    bench.run(60)
    first, _ = (seeker.watch(seeker.heard("found")[0]["table"]) for seeker in seekers)
    bench.run(299)
    assert first.state["status"] == "playing"
    bench.run(2)
    assert first.state["outcome"]["reason"] == "aborted"


def test_nobody_aborts_a_match_of_three_once_anyone_has_moved(bench):
    ada, ben, cat = bench.match("heap", 3)
    assert cat.state["can_abort"]
    ada.move(1)
    assert "can_abort" not in cat.state
    assert (ben.ask("abort"), cat.ask("abort")) == ("forbidden", "forbidden")


@pytest.mark.parametrize("moved", [0, 2])
def test_a_missed_first_move_at_a_table_of_three_is_that_seats_timeout(bench, moved):
    players = bench.match("heap", 3, clock=TEN_MINUTES)
    for player in players[:moved]:
        player.move(1)
    bench.run(30.2)
    assert (players[1].state["status"], players[1].state["out"]) == ("playing", [moved])


@pytest.mark.parametrize("moves", [0, 1])
@pytest.mark.parametrize("ending", ["resign", "leave", "draw"])
def test_no_points_are_won_from_a_player_who_has_not_moved(bench, moves, ending):
    ada, ben = bench.match(rated=True)
    if moves:
        ada.move(0)
    ben.do(ending)
    if ending == "draw":
        ada.do("draw")
    assert changes(bench, ada) == [None, None]


def test_a_third_player_who_never_moves_does_not_unrate_the_other_two(bench):
    ada, ben, cat = bench.match("heap", 3, rated=True)
    cat.do("resign")
    ada.move(1)
    ben.move(1).do("resign")
    won, lost, idle = changes(bench, ada)
    assert (won, idle) == (-lost, None)
    assert won > 0


@pytest.mark.parametrize("ending", ["leave", "resign"])
def test_a_match_ends_when_no_person_is_left_in_it(bench, ending):
    (ada,) = bench.match("heap", 1, bots=["easy"] * 5, options={"stones": 99})
    outcome = ada.move(1).do(ending).state["outcome"]
    assert outcome["places"] == [6, 1, 1, 1, 1, 1]
    assert outcome["reason"] == {"leave": "abandoned", "resign": "resigned"}[ending]
    bench.restart()
    assert ada.fresh_state()["outcome"] == outcome


def test_bots_play_on_for_a_player_who_was_put_out_only_while_they_watch(bench):
    bench.thinker.seconds = 10_000
    (ada,) = bench.match("drift", 1, bots=["easy"] * 2)
    ada.post("move", turn=0, move=-1)
    bench.run(60)
    assert (ada.state["out"], ada.state["status"]) == ([0], "playing")
    ada.go_away()
    bench.run(31)
    assert bench.archived(ada.state["match"]).summary.outcome.places == [3, 1, 1]


def test_nobodys_leaving_is_announced_while_the_server_stops(bench):
    ada, ben = bench.match()
    bench.hall.attendance.announces_leaving = False
    ben.inbox.clear()
    ada.go_away()
    bench.run(2)
    assert ben.inbox == []


@pytest.mark.parametrize("public", [False, True])
def test_only_a_private_tables_creator_calls_off_a_deal_to_three(bench, public):
    ada, ben, _ = bench.match("secrets", 3, public=public)
    assert (ben.state.get("can_abort"), ben.ask("abort")) == (None, "forbidden")
    assert ada.ask("abort") == ("forbidden" if public else "ok")


@pytest.mark.parametrize("way_out", ["leave", "resign"])
def test_going_in_the_countdown_does_not_undo_a_deal_to_three(bench, way_out):
    ada, ben, _ = bench.match("secrets", 3, countdown=3)
    ben.do(way_out)
    assert (ada.state["status"], ada.state["out"]) == ("countdown", [1])


def test_a_deal_to_one_person_and_bots_can_be_aborted(bench):
    (ada,) = bench.match("secrets", 1, bots=["easy", "easy"], public=True)
    assert ada.ask("abort") == "ok"
