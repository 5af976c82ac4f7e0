"""What a table puts in its players' inboxes, and takes out again."""

import pytest

from tests.hall.bench import play_out
from turnhall.hall.table.writes import Notify, Withdraw
from turnhall.protocol.settings import DAY
from turnhall.store.users import inboxes

SLOW = {"days": 1}


def notices(player):
    return player.bench.disk.run(inboxes.newest, player.user.id, 500)


def unread(*players):
    return [[notice.kind for notice in notices(each) if not notice.read] for each in players]


def away(player):
    player.go_away()
    player.bench.run()


def test_a_slow_game_calls_whoever_is_to_move_and_nobody_else(bench):
    ada, ben = bench.match(clock=SLOW)
    assert unread(ada, ben) == [["turn"], []]
    ada.move(0)
    assert notices(ada) == []
    [call] = notices(ben)
    assert (call.table, call.match, call.sender.id) == (ada.table, ada.state["match"], ada.user.id)
    assert (call.path, call.game, call.details) == (f"/t/{ada.table}", "tictactoe", {})
    ben.move(1)
    assert unread(ada, ben) == [["turn"], []]


def test_a_turn_at_a_bigger_table_does_not_say_who_moved(bench):
    players = bench.match("heap", 3, clock=SLOW)
    players[0].move(players[0].state["moves"][0])
    assert [[notice.sender for notice in notices(each)] for each in players] == [[], [None], []]


def test_a_bots_move_calls_its_opponent_and_a_shared_screen_calls_nobody(bench):
    [ada] = bench.match(people=1, bots=["easy"], clock=SLOW)
    [first] = notices(ada)
    ada.move(4)
    bench.run(5)
    [second] = notices(ada)
    assert second.id > first.id
    solo = bench.player()
    solo.create("tictactoe", one_screen=True, clock=SLOW, countdown=0, ready=True).move(0)
    assert notices(solo) == []


def test_a_live_match_stores_nothing_for_the_inbox_until_it_ends(bench):
    stored, commit = [], bench.disk.commit
    bench.disk.commit = lambda writes, done: (stored.extend(writes), commit(writes, done))
    ada, ben = bench.match(clock={"initial": 60})
    play_out(ada, ben)
    told = [(w.user, w.kind, w.read, w.details) for w in stored if type(w) in (Notify, Withdraw)]
    assert told == [
        (ada.user.id, "finished", True, {"result": "won"}),
        (ben.user.id, "finished", True, {"result": "lost"}),
    ]


def test_a_result_is_unread_for_a_player_who_was_away(bench):
    ada, ben = bench.match()
    ada.move(0), ben.move(1)
    away(ben)
    ada.do("resign")
    assert unread(ada, ben) == [[], ["finished"]]
    assert notices(ben)[0].details == {"result": "won"}


def test_a_flag_at_a_sleeping_table_replaces_the_turn_with_the_result(bench):
    ada, ben = bench.match(clock=SLOW)
    ada.move(0), ben.move(1)
    away(ada), away(ben)
    bench.restart()
    bench.run(5)
    bench.skip(DAY + 10)
    bench.run(5)
    assert [[(n.kind, n.read, n.details) for n in notices(each)] for each in (ada, ben)] == [
        [("finished", False, {"result": "lost"})],
        [("finished", False, {"result": "won"})],
    ]


def test_an_old_result_leads_to_its_replay(bench):
    ada, ben = bench.match()
    play_out(ada, ben)
    assert notices(ada)[0].path == f"/t/{ada.table}"
    match = ada.state["match"]
    ada.do("ready"), ben.do("ready")
    assert notices(ada)[0].path == f"/m/{match}"


@pytest.mark.parametrize("offer", ["draw", "takeback"])
def test_an_offer_lasts_until_it_is_answered_or_passed_over(bench, offer):
    ada, ben = bench.match(clock=SLOW)
    ada.move(0).do(offer)
    assert unread(ada, ben) == [[], [f"{offer}_offered", "turn"]]
    assert notices(ben)[0].sender.id == ada.user.id
    ben.do(offer, accept=False)
    assert unread(ada, ben) == [[], ["turn"]]
    ben.move(1).do(offer)
    ada.move(2)
    assert unread(ada, ben) == [[], ["turn"]]


def test_a_live_table_tells_only_an_absent_player_of_offers(bench):
    ada, ben = bench.match()
    ada.move(0).do("draw")
    assert notices(ben) == []
    ben.do("draw")
    away(ben)
    ada.do("ready")
    assert unread(ben) == [["rematch_offered"]]
    ada.do("unready")
    assert [notice.details for notice in notices(ben)] == [{"result": "drawn"}]


def test_a_host_who_has_wandered_off_is_called_when_the_table_fills(bench):
    ada = bench.player().create("tictactoe")
    away(ada)
    bench.run(20)
    ben = bench.player().watch(ada.table).do("join")
    assert unread(ada, ben) == [["awaited"], []]
    ben.do("leave")
    assert notices(ada) == []


@pytest.mark.parametrize(
    ("fails", "called"), [("before", [["turn"], []]), ("after", [[], ["turn"]])]
)
def test_a_notice_is_stored_with_its_move_or_not_at_all(bench, fails, called):
    ada, ben = bench.match(clock=SLOW)
    bench.disk.fails = fails
    assert ada.ask("move", turn=0, move=0) == "unavailable"
    bench.disk.fails = None
    bench.restart()
    assert unread(ada, ben) == called
    ada.watch(ada.table).do("move", turn=0, move=0)
    assert unread(ada, ben) == [[], ["turn"]]
