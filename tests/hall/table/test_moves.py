import pytest

from tests.hall.bench import play_out


@pytest.mark.parametrize("move", [True, 1.0, "1", None, 9, -1, [1], {"cell": 1}])
def test_a_wrong_move_is_refused_and_uses_no_turn(bench, move):
    ada, _ = bench.match()
    before = ada.state
    assert ada.ask("move", turn=0, move=move) == "illegal_move"
    assert ada.fresh_state() == before


def test_only_the_active_seat_may_move(bench):
    ada, ben = bench.match()
    assert ben.ask("move", turn=0, move=0) == "not_your_turn"
    assert ada.ask("move", turn=0, move=0, seat=1) == "forbidden"
    assert bench.player().watch(ada.table).ask("move", turn=0, move=0) == "forbidden"
    assert (ada.state["moves"], ben.state["moves"]) == (list(range(9)), [])


def test_resending_a_move_rolls_no_second_die_even_after_a_restart(bench):
    ada, _ = bench.match("pig")
    rolled = ada.move("roll").state
    for _ in range(2):
        assert ada.ask("move", turn=0, move="roll") == "ok"
        assert ada.ask("move", turn=0, move="hold") == "stale_turn"
        assert ada.ask("move", turn=2, move="roll") == "stale_turn"
        assert ada.fresh_state() == rolled
        bench.restart()


def test_a_late_winning_move_or_resignation_leaves_the_rematch_alone(bench):
    ada, ben = bench.match()
    play_out(ada, ben)
    old = ada.state["match"]
    assert ada.ask("move", turn=2, move=2) == "ok"
    ada.do("ready")
    started = ben.do("ready").state
    assert ada.ask("move", turn=2, move=2) == "stale_turn"
    assert ben.ask("move", turn=2, move=2) == "stale_turn"
    assert ben.ask("resign", match=old) == "stale_turn"
    assert ben.fresh_state() == started


def test_a_hundred_moves_sent_ahead_are_stored_together_and_shown_in_order(bench):
    ada, ben = bench.match("tally")
    commits, seen = bench.disk.commits, len(ben.heard("state"))
    for turn in range(100):
        ada.post("move", turn=turn, move=turn)
    bench.run()
    assert [state["view"][0][-1] for state in ben.heard("state")[seen:]] == list(range(100))
    assert bench.disk.commits == commits + 1
    bench.restart()
    assert ben.fresh_state()["view"][0] == list(range(100))


def test_simultaneous_moves_each_count_once_and_none_shows_early(bench):
    ada, ben = bench.match("rounds")
    for turn in range(500):
        move = 7001 + turn % 2
        for player in (ada, ben, ada):
            player.post("move", turn=turn, move=move)
        bench.run()
        halfway, revealed = ben.heard("state")[-2:]
        assert revealed["view"] == {"revealed": turn + 1, "last": [move, move]}
        assert str(move) not in str([halfway["view"], halfway["events"]])
        ben.inbox.clear()


def test_each_viewer_gets_only_their_own_secrets_and_nobody_the_seed(bench, caplog):
    ada, ben = bench.match("secrets")
    onlooker = bench.spectator(ada.table)
    hers, his = (str(player.state["view"]["mine"]) for player in (ada, ben))
    ada.move(0)
    assert ben.ask("move", turn=0, move=2) == "rules_error"
    assert hers in caplog.text, "the log has the traceback"
    ben.move(0)
    seed = ada.live.committed.position.seed.hex()
    bench.restart()
    for viewer, sees in ((ada, [hers]), (ben, [his]), (onlooker, [])):
        heard = str(viewer.watch(ada.table).inbox)
        assert [secret for secret in (hers, his, seed) if secret in heard] == sees
    assert bench.archived(ada.state["match"]) is None


def test_deals_differ_across_tables_rematches_and_restarts(bench):
    deals = []
    for _ in range(2):
        for _ in range(50):
            ada, ben = bench.match("secrets")
            deals.append(ada.state["view"]["mine"])
            ada.move(1).do("ready")
            deals.append(ben.do("ready").state["view"]["mine"])
        bench.restart()
    assert len(set(deals)) == 200


def test_events_run_from_the_version_last_seen_and_are_capped(bench):
    ada, ben = bench.match("tally")
    for turn in range(450):
        ada.move(turn)
    assert [event["event"] for event in ben.state["events"]] == [[0, 449]]
    version = ben.state["version"]
    for _ in range(2):
        missed = ben.watch(ben.table, version - 3).state["events"]
        assert [event["version"] for event in missed] == [version - 2, version - 1, version]
        assert [e["event"][1] for e in ben.fresh_state()["events"]] == list(range(250, 450))
        bench.restart()


def test_rules_that_raise_change_nothing(bench):
    ada, _ = bench.match("faulty")
    assert ada.ask("move", turn=0, move="raise") == "rules_error"
    assert ada.move("pass").state["view"]["passes"] == 1


def test_with_three_seats_a_bot_plays_on_for_a_leaver_who_places_last(bench):
    ada, ben, cy = bench.match("heap", 3, options={"stones": 4})
    assert ada.do("resign").state["moves"] == []
    assert ben.state["out"] == [0]
    assert ada.ask("resign") == "ok"
    assert ada.ask("move", turn=0, move=1) == "not_your_turn"
    bench.run(0.5)
    ben.move(1)
    cy.move(1)
    bench.run(0.5)
    assert cy.state["outcome"]["places"] == [3, 1, 1], "the stand-in took the last stone"


def test_a_resignation_loses_for_the_whole_team(bench):
    players = bench.match("teamheap", 4)
    outcome = players[2].do("resign").state["outcome"]
    assert (outcome["places"], outcome["reason"]) == ([3, 1, 3, 1], "resigned")
    assert players[1].ask("resign") == "forbidden"


def test_abort_is_for_those_who_have_not_moved(bench):
    ada, ben = bench.match()
    assert "can_abort" not in ada.move(0).state
    assert ada.ask("abort") == "forbidden"
    assert ben.state["can_abort"]
    assert ben.do("abort").state["outcome"]["reason"] == "aborted"


@pytest.mark.parametrize(
    ("way_out", "reason"), [("resign", "resigned"), ("leave", "abandoned"), ("wait", "timeout")]
)
def test_nobody_walks_away_from_a_rated_deal(bench, way_out, reason):
    ada, ben = bench.match("secrets", rated=True, countdown=3, clock={"initial": 60})
    assert "can_abort" not in ada.state
    assert ada.ask("abort") == "forbidden"
    if way_out == "wait":
        bench.run(34)
    else:
        ada.do(way_out)
    assert (ben.state["outcome"]["places"], ben.state["outcome"]["reason"]) == ([2, 1], reason)
    assert bench.archived(ben.state["match"]).summary.rated


def test_a_casual_deal_may_be_aborted(bench):
    ada, _ = bench.match("secrets")
    assert ada.do("abort").state["outcome"]["reason"] == "aborted"


def test_a_draw_needs_everyone_and_an_opponents_move_declines_it(bench):
    ada, ben = bench.match()
    ada.do("draw").move(0)
    assert ben.room["draw_offers"] == [0]
    assert ben.move(1).room["draw_offers"] == []
    ben.do("draw")
    assert ada.do("draw", accept=False).room["draw_offers"] == []
    ada.do("draw")
    bench.restart()
    outcome = ben.do("draw").fresh_state()["outcome"]
    assert (outcome["places"], outcome["reason"]) == ([1, 1], "agreed")


def test_a_takeback_needs_consent_and_stales_moves_in_flight(bench):
    ada, ben = bench.match()
    assert ada.ask("takeback") == "forbidden"
    ada.move(0)
    ben.move(4)
    assert ada.do("takeback").do("takeback").state["ply"] == 2
    ben.do("takeback")
    for _ in range(2):
        state = ada.fresh_state()
        assert (state["ply"], state["events"], state["view"]["cells"]) == (0, [], [None] * 9)
        assert ada.ask("move", turn=1, move=8) == "stale_turn"
        bench.restart()


def test_a_move_ends_a_takeback_offer(bench):
    ada, ben = bench.match()
    ada.move(0).do("takeback")
    assert ben.move(1).room["takeback_offers"] == []


def test_chance_and_secrets_are_never_taken_back(bench):
    ada, _ = bench.match("pig")
    assert ada.move("roll").ask("takeback") == "forbidden"
    ada, _ = bench.match("secrets")
    assert ada.move(0).ask("takeback") == "forbidden"


def test_bots_allow_takebacks_and_refuse_draws(bench):
    (ada,) = bench.match(people=1, bots=["easy"])
    ada.move(4).do("takeback")
    bench.run(1)
    assert ada.state["view"]["cells"] == [None] * 9, "the bot's answer came too late to count"
    assert ada.ask("draw") == "forbidden"


def test_two_people_at_one_screen_share_a_turn_number_and_see_the_movers_view(bench):
    ada = bench.player().create("connect4", one_screen=True, ready=True, countdown=0)
    seats = [ada.move(3).state["seat"] for _ in range(3)]
    assert (seats, ada.state["view"]["columns"][3]) == ([1, 0, 1], [0, 1, 0])
    assert ada.ask("move", turn=2, move=3) == "ok"
    assert ada.do("takeback").state["view"]["columns"][3] == [0, 1]
    assert ada.do("resign").state["outcome"]["places"] == [2, 1]


def test_downtime_does_not_make_anyone_claimable(bench):
    ada, ben = bench.match(clock={"initial": 300})
    ada.move(0)
    ben.move(1)
    ada.move(2)
    bench.restart(downtime=500)
    assert ada.watch(ada.table).ask("claim") == "forbidden"
