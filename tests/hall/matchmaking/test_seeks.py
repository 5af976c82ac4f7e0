import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from turnhall.hall.matchmaking.pairing import Seeker, wave
from turnhall.protocol.refusal import Refusal


def found(player):
    return [message["table"] for message in player.heard("found")]


def test_two_seekers_are_seated_ready(bench):
    ada, ben = bench.player(), bench.player()
    seeking = ada.seek(rated=True, clock={"initial": 60})
    assert (seeking.players, seeking.rating_range) == (1, (900, 1100))
    bench.run(0.5)
    assert ben.seek(rated=True, clock={"initial": 60.0, "increment": 0}).players == 2
    bench.run(0.15)
    assert found(ada) == found(ben) != []
    state = ada.watch(found(ada)[0]).state
    assert (state["status"], ada.room["rated"]) == ("countdown", True)
    assert len(bench.hall.seeks) == 0


@pytest.mark.parametrize(
    "other",
    [
        {"game": "connect4"},
        {"rated": True},
        {"clock": {"initial": 60}},
        {"options": {"size": 9}},
    ],
)
def test_different_terms_do_not_meet(bench, other):
    ada = bench.player()
    ada.seek(options={"size": 11})
    bench.player().seek(**other)
    bench.run(100)
    assert found(ada) == []


def test_seats_go_by_lot(bench):
    ada, ben, seats = bench.player(), bench.player(), set()
    for _ in range(30):
        ada.seek()
        bench.run(0.01)
        ben.seek()
        bench.run(0.2)
        seats.add(ada.watch(found(ada)[-1]).state["seat"])
    assert seats == {0, 1}


def test_an_option_left_out_means_its_default(bench):
    ada, ben, cat = bench.player(), bench.player(), bench.player()
    ada.seek(options={"size": 3, "swap": False})
    ben.seek()
    bench.run(5)
    assert found(ben) == []
    cat.seek(options={"size": 11})
    bench.run(0.2)
    assert ben.watch(found(ben)[0]).room["options"] == {"size": 11, "swap": True}


def test_a_seeker_who_will_take_any_options_says_so(bench):
    ada, ben = bench.player(), bench.player()
    ada.seek(options={"size": 7}, any_options=True)
    assert ben.seek(options={"swap": False}, any_options=True).any_options
    bench.run(0.2)
    assert ada.watch(found(ada)[0]).room["options"] == {"size": 7, "swap": False}


@pytest.mark.parametrize("clock", [None, {"days": 1}])
def test_one_who_seeks_by_polling_is_given_a_live_match_only_while_they_poll(bench, clock):
    ada, ben = bench.player(), bench.player()
    ada.seek(socket=False, clock=clock)
    bench.run(45)
    ben.seek(clock=clock)
    bench.run(5)
    assert bool(found(ben)) == bool(clock)
    bench.hall.seeks.poll(ada.user.id)
    bench.run(1.1)
    assert found(ben)


@pytest.mark.parametrize("asks_first", [False, True])
def test_a_paired_table_offers_no_rematch_once_a_player_has_left(bench, asks_first):
    ada, ben = bench.player(), bench.player()
    for seeker in (ada, ben):
        seeker.seek(rated=True)
    bench.run(0.2)
    ada.watch(found(ada)[0]).do("abort")
    if asks_first:
        ada.do("ready")
    ben.watch(ada.table).do("leave")
    assert ada.ask("ready") == "forbidden"
    assert bench.player().watch(ada.table).ask("join") == "forbidden"
    assert (ada.room["without"], ada.room["paired"], bench.lobby()) == (["rematch"], True, [])
    assert not any(player["ready"] for player in ada.room["players"])


def test_the_window_widens_with_the_wait(bench):
    ada, ben = bench.player(), bench.player()
    ada.seek(rating=1000)
    ben.seek(rating=1300)
    bench.run(9.5)
    ranges = [message["rating_range"] for message in ada.heard("seeking")]
    assert (found(ada), ranges) == ([], sorted(ranges, reverse=True))
    assert ranges[-1][1] > 1200
    bench.run(1)
    assert found(ada) == found(ben) != []


def test_two_tabs_share_one_ticket_and_never_meet_each_other(bench):
    ada = bench.player()
    tab = type(ada)(bench, ada.user)
    ada.seek()
    assert tab.seek().players == 1
    bench.run(5)
    bench.player().seek()
    bench.run(0.2)
    assert len(found(ada)) == len(bench.hall.tables) == 1
    assert found(tab) == found(ada)


def test_a_different_seek_replaces_the_first(bench):
    ada = bench.player()
    ada.seek("hex")
    type(ada)(bench, ada.user).seek("connect4")
    bench.player().seek("hex")
    bench.run(2)
    assert [message["type"] for message in ada.inbox] == ["seek_ended"]


def test_a_seek_goes_with_its_last_socket(bench):
    ada = bench.player()
    tab = type(ada)(bench, ada.user)
    ada.seek()
    tab.seek()
    bench.hall.seeks.socket_closed(ada.user.id, ada.send)
    assert len(bench.hall.seeks) == 1
    bench.hall.seeks.socket_closed(ada.user.id, tab.send)
    assert len(bench.hall.seeks) == 0


def test_a_seek_over_http_lasts_while_it_is_polled(bench):
    ada = bench.player()
    ada.seek(socket=False)
    for _ in range(3):
        bench.run(60)
        assert bench.hall.seeks.poll(ada.user.id)[0]
    bench.run(92)
    assert bench.hall.seeks.poll(ada.user.id) == (None, None)


def test_a_table_for_four_waits_for_four(bench):
    players = [bench.player() for _ in range(5)]
    for player in players:
        bench.run(2)
        assert len(bench.hall.tables) == (player is players[4])
        player.seek("heap", seats=4)
    assert [len(found(player)) for player in players] == [1, 1, 1, 1, 0]


def test_seekers_keep_their_place_when_the_store_fails(bench):
    ada, ben = bench.player(), bench.player()
    bench.disk.fails = "before"
    ada.seek()
    ben.seek()
    bench.run(3)
    bench.disk.fails = None
    bench.run(2)
    assert len(found(ada)) == len(found(ben)) == len(bench.hall.tables) == 1


def test_a_guest_cannot_seek_a_rated_match(bench):
    with pytest.raises(Refusal, match="Only registered"):
        bench.player(guest=True).seek(rated=True)


WANTS = st.dictionaries(st.sampled_from("ab"), st.sampled_from([b"1", b"2"]))
SEEKERS = st.builds(
    Seeker, st.integers(700, 1300), st.floats(0, 10), WANTS.map(lambda w: frozenset(w.items()))
)


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(SEEKERS, max_size=20), st.integers(2, 4))
def test_a_wave_seats_nobody_twice_or_against_their_wishes(seekers, seats):
    tables = wave(seekers, seats, 10)
    seated = [seeker for table in tables for seeker in table]
    assert len(set(seated)) == len(seated) == seats * len(tables)
    for table in tables:
        assert all(abs(a.rating - b.rating) <= a.window(10) for a in table for b in table)
        wants = {want for seeker in table for want in seeker.wants}
        assert len(dict(wants)) == len(wants)
    if seats == 2:
        assert wave([seeker for seeker in seekers if seeker not in seated], 2, 10) == []


def listed(bench):
    return [(each.sought.options, each.sought.players) for each in bench.hall.seeks.demand.listed]


def test_the_lobby_counts_like_seeks_until_they_are_met_or_withdrawn(bench):
    ada, ben, cy = bench.player(), bench.player(), bench.player()
    ada.seek(rating=5000, options={"size": 7})
    ben.seek(rating=1000)
    cy.seek(rating=1200)
    bench.run(0.5)
    assert listed(bench) == [({}, 2), ({"size": 7}, 1)]
    assert [each.only for each in bench.hall.seeks.demand.listed] == [None, ada.user.id]
    bench.run(8)
    assert listed(bench) == [({"size": 7}, 1)]
    bench.hall.seeks.unseek(ada.user.id)
    bench.run(1.5)
    assert listed(bench) == []


def test_a_stream_of_seeks_makes_a_short_list_and_few_changes(bench):
    changes = []
    bench.hall.tables.lobby_changed.add(lambda: changes.append(listed(bench)))
    for seconds in range(60, 90):
        bench.player().seek(clock={"initial": seconds})
        bench.run(0.05)
    bench.player().seek("connect4")
    bench.run(2)
    assert len(changes) <= 3
    games = [each.sought.game for each in bench.hall.seeks.demand.listed]
    assert games == ["hex"] * 20 + ["connect4"]


def test_two_with_a_block_between_them_are_paired_only_with_others(bench):
    ada, ben, cy = (bench.player() for _ in range(3))
    ada.seek(), ben.seek()
    bench.hall.update_blocks([ben.user.id], [(ben.user.id, ada.user.id)])
    bench.run(30)
    assert found(ada) == found(ben) == []
    cy.seek()
    bench.run(2)
    assert found(ada) + found(ben) == found(cy) != []
