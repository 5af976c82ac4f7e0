import pytest

from tests.hall.bench import play_out
from turnhall.protocol.refusal import Refusal


def names(player):
    return [p and (p["bot"] or p["user"]["name"]) for p in player.room["players"]]


def colours(player):
    return [p["colour"] for p in player.room["players"]]


def test_a_table_goes_through_every_status_and_a_rematch_rotates_the_seats(bench):
    ada, ben = bench.player(), bench.player()
    ada.create("tictactoe")
    ben.watch(ada.table).do("join")
    ada.do("ready")
    ben.do("ready")
    counting = ada.state
    assert (counting["starts_in"], counting["active"], counting["moves"]) == (3, [], [])
    assert counting["view"]["cells"] == [None] * 9
    assert ada.ask("move", turn=0, move=0) == "not_your_turn"
    bench.run(3.01)
    play_out(ada, ben)
    ada.do("ready")
    ben.do("ready")
    statuses = [state["status"] for state in ada.heard("state")]
    changes = [s for s, before in zip(statuses, [None, *statuses], strict=False) if s != before]
    assert changes == ["waiting", "choosing", "countdown", "playing", "over", "countdown"]
    assert (ada.state["seat"], ben.state["seat"]) == (1, 0)
    assert ada.state["match"] != counting["match"]
    versions = [state["version"] for state in ada.heard("state")]
    assert versions == list(range(1, len(versions) + 1))


def test_ready_may_be_said_while_waiting_and_taken_back(bench):
    ada = bench.player().create("tictactoe", ready=True).do("unready")
    bench.player().watch(ada.table).do("join", ready=True)
    assert ada.state["status"] == "choosing"
    assert ada.do("ready").ask("unready") == "forbidden"


def test_the_creator_chooses_a_seat_and_bots_take_the_last_ones(bench):
    ada = bench.player().create("heap", seats=4, seat=1, bots=["easy"])
    assert names(ada) == [None, "p0", None, "easy"]
    assert names(ada.do("add_bot", level="strong")) == [None, "p0", "strong", "easy"]
    seats = {bench.player().create("tictactoe", seat="random").state["seat"] for _ in range(40)}
    assert seats == {0, 1}


@pytest.mark.parametrize(
    ("game", "settings", "cause"),
    [
        ("hex", {"options": {"size": 20}}, "<= 19"),
        ("hex", {"options": {"colour": 1}}, "no option 'colour'"),
        ("hex", {"seats": 3}, "takes 2 seats"),
        ("hex", {"seat": 2}, "seats are 0 to 1"),
        ("hex", {"bots": ["easy", "easy"]}, "that fit is 1"),
        ("hex", {"bots": ["easy"], "rated": True}, "different person"),
        ("hex", {"clock": {"increment": 2}}, "A clock is"),
        ("hex", {"clock": {"initial": 60, "days": 1}}, "A clock is"),
        ("hex", {"code": "  "}, "cannot be empty"),
        ("hex", {"code": "a/b"}, "cannot hold /"),
        ("drift", {"clock": {"initial": 60}}, "real time"),
        ("drift", {"one_screen": True}, "a screen for each"),
        ("drift", {"seats": 1, "rated": True}, "two players"),
    ],
)
def test_bad_settings_are_refused_with_the_cause(bench, game, settings, cause):
    with pytest.raises(Refusal, match=cause) as refused:
        bench.player().create(game, **settings)
    assert refused.value.code == "bad_request"
    assert len(bench.hall.tables) == 0


def test_a_code_or_an_id_is_found_however_it_is_typed(bench):
    ada = bench.player().create("hex", code="Straße 7")
    for typed in ("strasse7", " STRASSE 7 ", ada.table.lower()):
        assert bench.hall.tables.find(typed).id == ada.table
    with pytest.raises(Refusal, match="Another table has that code"):
        bench.player().create("hex", code="STRASSE7")


def test_one_of_fifty_gets_the_last_seat(bench):
    host = bench.player().create("tictactoe")
    racers = [bench.player().watch(host.table) for _ in range(50)]
    for racer in racers:
        racer.post("join")
    assert not any(racer.replies for racer in racers), "a refusal would reveal an unstored join"
    bench.run()
    assert sorted(racer.replies[0] for racer in racers) == ["ok"] + ["table_full"] * 49


def test_pressing_rematch_together_or_twice_makes_one_match(bench):
    ada, ben = bench.match()
    play_out(ada, ben)
    for player in (ada, ben, ada, ben):
        player.post("ready")
    bench.run()
    assert len({state["match"] for state in ada.heard("state")} - {None}) == 2
    assert ada.do("resign").state["status"] == "over"
    assert [player["ready"] for player in ada.room["players"]] == [False, False]


def test_joining_as_the_last_member_leaves_never_lists_a_dead_table(bench):
    for round_ in range(1000):
        host, guest = bench.player(), bench.player()
        guest.table = host.create("tictactoe", public=True).table
        order = [(host, "leave"), (guest, "join")]
        for player, command in order if round_ % 2 else order[::-1]:
            player.post(command)
        bench.run()
        listed = bench.lobby()
        assert listed == ([host.table] if guest.replies == ["ok"] else [])
        if listed:
            host.do("join").do("leave")
            guest.do("leave")
    assert len(bench.hall.tables) == 0


def test_tables_that_nobody_attends_expire_and_attended_ones_stay(bench):
    gone = bench.player().create("hex", public=True)
    private, here = bench.player().create("hex"), bench.player().create("hex", public=True)
    onlooker = bench.spectator(gone.table)
    gone.go_away()
    private.go_away()
    bench.skip(290)
    assert len(bench.hall.tables) == 3
    bench.skip(20)
    assert onlooker.inbox[-1]["code"] == "not_found"
    bench.skip(3600)
    bench.restart()
    assert [live.id for live in bench.hall.tables] == [here.table]


def test_a_finished_table_stays_five_minutes_though_all_leave_and_the_server_restarts(bench):
    ada, ben = bench.match()
    play_out(ada, ben)
    ada.do("leave")
    ben.do("leave")
    bench.restart(downtime=1000)
    bench.skip(301)
    assert bench.spectator(ada.table).state["outcome"]["places"] == [1, 2]
    bench.skip(300)
    assert len(bench.hall.tables) == 0


def test_whoever_takes_a_leavers_seat_sees_none_of_its_secrets(bench):
    ada, ben = bench.match("secrets")
    secret = str(ben.state["view"]["mine"])
    ben.do("leave")
    assert ada.state["outcome"] == {"places": [1, 2], "reason": "abandoned", "scores": None}
    cy = bench.player().watch(ada.table).do("join")
    assert (cy.state["status"], cy.state["view"]) == ("choosing", None)
    ada.do("ready")
    assert cy.do("ready").state["status"] == "playing"
    assert secret not in str(cy.inbox)


def test_asking_for_a_rematch_after_the_opponent_left_reopens_the_table(bench):
    ada, ben = bench.match(public=True)
    ben.do("leave")
    assert names(ada.do("ready")) == ["p0", None]
    assert len(bench.lobby()) == 1


def test_leaving_during_the_countdown_aborts(bench):
    ada, ben = bench.match(countdown=3)
    ben.do("leave")
    assert ada.state["outcome"] == {"places": [], "reason": "aborted", "scores": None}


def test_guests_cannot_sit_at_a_rated_table(bench):
    guest = bench.player(guest=True)
    with pytest.raises(Refusal, match="Only registered"):
        guest.create("hex", rated=True)
    ada = bench.player().create("hex", rated=True)
    assert guest.watch(ada.table).ask("join") == "forbidden"
    assert ada.ask("add_bot") == "forbidden"


def test_colours_are_chosen_live_locked_once_confirmed_and_kept_for_the_rematch(bench):
    ada = bench.player().create("tictactoe", countdown=0)
    ben = bench.player().watch(ada.table).do("join")
    version = ben.state["version"]
    ada.do("colour", cursor=4)
    assert (ben.room["players"][0]["cursor"], ben.state["version"]) == (4, version)
    ada.do("colour", colour=4)
    assert ben.ask("colour", colour=4) == "colour_taken"
    ada.do("colour", colour=None)
    ben.do("colour", colour=4).do("ready")
    assert colours(ada.do("ready")) == [0, 4], "her cursor's colour was taken"
    assert ada.ask("colour", colour=2) == "forbidden"
    play_out(ada, ben)
    ada.do("ready")
    assert colours(ben.do("ready")) == [4, 0]


def test_an_unconfirmed_cursor_is_honoured(bench):
    ada = bench.player().create("tictactoe", bots=["easy"]).do("colour", cursor=7)
    assert colours(ada.do("ready")) == [7, 0]


def test_a_late_close_of_an_old_socket_does_not_mark_the_player_away(bench):
    ada, ben = bench.match()
    second = type(ada)(bench, ada.user).watch(ada.table)
    ada.go_away()
    assert ben.room["players"][0]["present"]
    second.move(4).go_away()
    assert not ben.room["players"][0]["present"]


def test_a_player_on_http_is_present_for_a_while_after_each_request(bench):
    ada, ben = bench.match()
    ada.go_away()
    ada.move(4)
    assert ben.room["players"][0]["present"]
    bench.run(10.2)
    assert not ben.room["players"][0]["present"]


def test_a_crowd_of_spectators_is_announced_once(bench):
    ada, _ = bench.match()
    before = len(ada.heard("table"))
    for _ in range(100):
        bench.spectator(ada.table)
    bench.run(1.1)
    assert [room["spectators"] for room in ada.heard("table")[before:]] == [100]


def test_a_user_has_a_limited_number_of_tables(bench):
    ada = bench.player()
    for _ in range(200):
        ada.create("tictactoe")
        bench.run(0.2)
    with pytest.raises(Refusal, match="up to 200 tables"):
        ada.create("tictactoe")
    assert ada.watch(bench.player().create("hex").table).ask("join") == "rate_limited"
