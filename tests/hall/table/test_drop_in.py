"""Matches that players come to and go from."""

import json

import pytest

from tests.support.kettle import Kettle
from tests.support.timed_games import Cafe
from turnhall import DropIn, OpenGame
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.settings import DAY


class Queue(OpenGame[int], DropIn):
    """Seats move in turn. 1 puts the mover out, 2 bars the door and 3 sets the next a deadline."""

    seat_counts = (2, 3)

    line: list[int] = []
    is_barred: bool = False

    def join(self, seat, ref):
        self.line.append(seat)
        if self.is_barred:
            ref.forfeit(seat)

    def leave(self, seat, ref):
        self.line = [other for other in self.line if other != seat]

    def active(self):
        return self.line[:1]

    def moves(self, seat):
        return [0, 1, 2, 3]

    def play(self, seat, move, ref):
        self.line.append(self.line.pop(0))
        self.is_barred |= move == 2
        if move == 1:
            self.line.pop()
            self.eliminate(seat)
        elif move == 3:
            ref.deadline(self.line[0], 10)


GAMES = [Cafe, Queue]


@pytest.fixture
def bench(bench):
    bench.restart(GAMES)
    return bench


def sitting(viewer):
    return [p and (p["bot"] or p["user"]["id"]) for p in viewer.room["players"]]


def arrival(bench, table, **fields):
    return bench.player().watch(table).do("join", **fields)


def test_it_starts_once_the_fewest_are_ready_and_deals_in_whoever_else_is_seated(bench):
    ada = bench.player().create("cafe", seats=6, countdown=0, ready=True)
    slow = arrival(bench, ada.table)
    assert (ada.room["status"], ada.room["fewest_players"]) == ("waiting", 2)
    arrival(bench, ada.table, seat=4, ready=True)
    assert (ada.state["status"], ada.state["empty"]) == ("playing", [2, 3, 5])
    assert (ada.state["view"]["came"], ada.state["active"]) == (3, [0, 1, 4])
    slow.move("sip")


def test_bots_count_but_do_not_start_without_a_person(bench):
    ada = bench.player().create("cafe", seats=6, countdown=0, bots=["easy", "easy"])
    assert ada.room["status"] == "waiting"
    assert ada.do("ready").room["status"] == "playing"
    ben = bench.player().create("cafe", countdown=0, ready=True)
    assert ben.do("add_bot").room["status"] == "playing"


def test_a_newcomer_chooses_a_free_chair_and_plays_at_once(bench):
    ada, _ = bench.match("cafe", seats=3)
    cy = bench.player().watch(ada.table)
    assert (cy.ask("join", seat=1), cy.ask("join", seat=3)) == ("table_full", "bad_request")
    cy.do("join", seat=2, without=["chat"]).do("join", seat=0).move("sip")
    assert (cy.state["seat"], cy.state["view"]["came"], cy.room["without"]) == (2, 3, [])
    assert len({player["colour"] for player in cy.room["players"]} - {None}) == 3
    assert bench.player().watch(ada.table).ask("join") == "table_full"


@pytest.mark.parametrize("how", ["leave", "resign"])
@pytest.mark.parametrize("countdown", [0, 30])
def test_going_frees_the_chair_at_once_for_no_stand_in(bench, how, countdown):
    ada, ben = bench.match("cafe", seats=3, countdown=countdown)
    ben.do(how)
    assert (sitting(ada), ben.room["yours"]) == ([ada.user.id, None, None], [])
    assert (ben.state["seat"], ben.state["outcome"]) == (None, None)
    assert ben.state["view"] == {"number": None, "came": 2, "went": 1}
    assert ben.ask("move", turn=0, move="sip") == "forbidden"
    ben.do("join", seat=2)
    bench.run(31)
    assert (ben.state["active"], bench.thinker.jobs) == ([0, 2], [])


def test_the_room_follows_the_rules(bench):
    ada, ben = bench.match("cafe", seats=3)
    ada.move("bar")
    assert (sitting(ada), ben.state["seat"]) == ([ada.user.id, None, None], None)
    ada, ben = bench.match("queue", seats=3)
    ada.move(3)
    bench.run(10.1)
    assert sitting(ada) == [ada.user.id, None, None]
    ada.move(2)
    assert (ben.do("join").room["yours"], sitting(ada)) == ([], [ada.user.id, None, None])


def test_someone_who_is_out_can_give_up_the_chair(bench):
    ada, ben = bench.match("queue")
    ada.move(1).do("leave")
    assert arrival(bench, ben.table).state["seat"] == 0
    assert ben.move(0).state["active"] == [0]


@pytest.mark.parametrize("restarts", [False, True])
def test_a_newcomer_hears_no_whisper_to_the_last_occupant(bench, restarts):
    ada, ben = bench.match("cafe", seats=3)
    secret = str(ben.state["view"]["number"])
    assert secret in json.dumps(ben.state["events"])
    ben.do("leave")
    cy = arrival(bench, ada.table)
    if restarts:
        bench.restart(GAMES)
    cy.watch(ada.table, after=0)
    assert [e["event"] for e in cy.state["events"]] == [{"number": cy.state["view"]["number"]}]
    assert secret not in json.dumps([[s["view"], s["events"]] for s in cy.heard("state")])


def test_five_minutes_away_gives_up_the_chair(bench):
    ada, ben = bench.match("cafe", seats=3)
    ben.go_away()
    bench.run(299)
    assert sitting(ada)[1] == ben.user.id
    bench.run(2)
    assert (sitting(ada)[1], ada.state["status"]) == (None, "playing")


def test_absence_counts_from_the_start_and_from_a_restart(bench):
    ada = bench.player().create("cafe", countdown=0)
    ada.go_away()
    bench.skip(1000)
    ben, _ = (arrival(bench, ada.table, ready=True) for _ in range(2))
    bench.run(200)
    bench.restart(GAMES, downtime=1000)
    ben.watch(ada.table)
    bench.run(290)
    assert all(sitting(ben))
    bench.run(20)
    assert sitting(ben) == [None, ben.user.id, None]


def test_nobody_need_stay_at_a_correspondence_table(bench):
    ada, ben = bench.match("queue", clock={"days": 2})
    ben.go_away()
    bench.skip(DAY)
    assert all(sitting(ada))


def test_a_claim_frees_the_chair(bench):
    ada, ben = bench.match("queue")
    ada.go_away()
    bench.run(121)
    assert (sitting(ben.do("claim")), ben.state["status"]) == ([None, ben.user.id], "playing")


def test_nobody_aborts_it_and_no_first_move_is_timed(bench):
    ada, ben = bench.match("queue", clock={"initial": 60})
    assert (ben.ask("abort"), "can_abort" in ben.state) == ("forbidden", False)
    bench.run(59)
    assert all(sitting(ben))
    bench.run(2)
    assert (sitting(ben), ben.state["status"]) == ([None, ben.user.id], "playing")
    assert ada.do("join").state["clocks"][0] == 60


@pytest.mark.parametrize("how", ["leaves", "goes away", "is put out by the rules"])
def test_it_ends_when_no_person_is_left(bench, how):
    (ada,) = bench.match("queue", 1, bots=["easy"], clock={"initial": 600})
    audience = bench.spectator(ada.table)
    if how == "leaves":
        ada.do("leave")
    elif how == "goes away":
        ada.go_away()
        bench.run(301)
    else:
        bench.skip(601)
    assert audience.state["outcome"] == {"places": [], "reason": "everyone left", "scores": None}
    assert arrival(bench, ada.table, ready=True).state["status"] == "playing"


def test_a_table_that_sleeps_ends_when_everyone_has_gone(bench):
    players = bench.match("cafe", seats=3)
    match = players[0].state["match"]
    for player in players:
        player.go_away()
    bench.run(100)
    assert not len(bench.hall.tables)
    bench.run(202)
    assert bench.archived(match).summary.outcome.reason == "everyone left"


def test_a_bot_inherits_nothing_and_moves_for_no_successor(bench):
    ada, ben = bench.match("cafe", seats=3)
    bench.thinker.seconds = 5
    ada.do("add_bot").move("bar").do("add_bot")
    bench.run(5.5)
    assert len({job.key for job in bench.thinker.jobs}) == 2
    ada.move("bar")
    arrival(bench, ada.table)
    ply = ben.state["ply"]
    bench.run(10)
    assert (ply, ben.state["ply"]) == (7, 7)


@pytest.mark.parametrize("public", [False, True])
def test_the_creator_frees_a_bots_chair_for_a_person(bench, public):
    ada, ben = bench.match("queue", seats=3, public=public)
    cy = bench.player().watch(ada.do("add_bot").table)
    assert [p.ask("remove", seat=2) for p in (ben, cy)] == ["forbidden"] * 2
    assert (ada.ask("remove", seat=1), cy.ask("join")) == ("forbidden", "table_full")
    ada.do("remove", seat=2)
    assert cy.do("join").state["seat"] == 2
    assert ada.ask("remove", seat=2) == "forbidden"


def test_the_creator_starts_with_the_fewest_and_keeps_the_other_chairs(bench):
    ada = bench.player().create("cafe", seats=6, countdown=0)
    assert ada.ask("start") == "bad_request"
    arrival(bench, ada.table, seat=3)
    assert (ada.do("start").state["active"], ada.state["empty"]) == ([0, 3], [1, 2, 4, 5])


def test_a_newcomer_has_agreed_to_no_draw(bench):
    ada, ben = bench.match("queue", seats=3)
    ben.do("draw").do("leave")
    cy = arrival(bench, ada.table)
    assert ada.do("draw").state["outcome"] is None
    assert cy.do("draw").state["outcome"]["reason"] == "agreed"


def test_a_rematch_needs_only_the_fewest(bench):
    ada, ben = bench.match("cafe", seats=6)
    cy, di = arrival(bench, ada.table), arrival(bench, ada.table)
    first = ada.move("close").state["match"]
    di.do("leave")
    ada.do("ready")
    ben.do("ready")
    assert ada.state["match"] not in (first, None)
    assert (ada.state["view"]["came"], bool(cy.room["yours"]), di.room["yours"]) == (3, True, [])
    second = ada.move("close").do("ready").state["match"]
    assert ben.do("ready").state["match"] != second
    assert (ben.state["view"]["came"], sum(map(bool, sitting(ben)))) == (3, 3)


def test_it_is_never_rated(bench):
    with pytest.raises(Refusal, match="never rated"):
        bench.player().create("cafe", rated=True)
    with pytest.raises(Refusal, match="never rated"):
        bench.player().seek("cafe", rated=True)


def test_seekers_are_seated_as_soon_as_there_are_enough(bench):
    ada, ben = bench.player(), bench.player()
    for seeker in ada, ben:
        seeker.seek("cafe", seats=6)
    bench.run(1)
    ada.watch(ada.heard("found")[0]["table"])
    bench.run(4)
    assert (ada.state["status"], ada.state["empty"]) == ("playing", [2, 3, 4, 5])
    ada.do("add_bot")
    assert bench.player().watch(ada.table).ask("remove", seat=5) == "forbidden"
    assert ada.do("remove", seat=5).state["empty"] == [2, 3, 4, 5]


def test_one_screen_can_make_room_for_someone_else(bench):
    ada = bench.player().create("queue", seats=3, one_screen=True, ready=True, countdown=0)
    assert ada.do("resign").room["yours"] == [1, 2]
    ben = arrival(bench, ada.table)
    ada.move(0).move(0)
    assert ben.move(0).state["active"] == [1]


def test_a_parked_table_takes_no_newcomer_and_carries_on_later(bench):
    ada, ben = bench.match("cafe", seats=3)
    bench.restart([Queue])
    cy = bench.player().watch(ada.table)
    bench.run(400)
    assert (cy.ask("join"), sitting(cy)) == ("unavailable", [ada.user.id, ben.user.id, None])
    bench.restart(GAMES)
    assert cy.watch(ada.table).do("join").state["active"] == [0, 1, 2]
    bench.restart([Queue])
    assert cy.watch(ada.table).do("leave").state["outcome"]["reason"] == "aborted"


def test_a_table_follows_a_change_of_fewest_players_but_not_of_the_kind_of_chairs(bench):
    class Alone(Queue):
        name, fewest_players = "queue", 1

    class Fixed(OpenGame[int]):
        name, seat_counts = "queue", (2, 3)
        line: list[int] = []
        is_barred: bool = False
        active, moves, play = Queue.active, Queue.moves, Queue.play

    waiting = bench.player().create("queue", countdown=0)
    playing, _ = bench.match("queue")
    bench.restart([Alone])
    assert waiting.watch(waiting.table).do("ready").state["status"] == "playing"
    bench.restart([Fixed])
    assert playing.watch(playing.table).room["parked"]


def test_a_move_from_one_chair_does_not_count_again_from_another(bench):
    ada, _ = bench.match("cafe", seats=3)
    turn = ada.state["turn"]
    ada.move("sip").do("leave").do("join", seat=2)
    assert ada.ask("move", turn=turn, move="sip") == "stale_turn"


def test_a_departure_that_is_never_stored_does_not_count_as_a_long_absence(bench):
    ada, ben = bench.match("cafe", seats=3)
    bench.skip(400)
    bench.disk.fails, bench.disk.delay = "before", 0.1
    ben.post("leave")
    ben.go_away()
    bench.run(0.2)
    bench.disk.fails = None
    bench.run(5)
    assert sitting(ada) == [ada.user.id, ben.user.id, None]


@pytest.mark.parametrize(("game", "is_open"), [(Cafe, False), (Kettle, True), (Queue, True)])
def test_a_record_with_secrets_is_closed_unless_the_game_opens_it(bench, game, is_open):
    bench.restart([game])
    ada, ben = bench.match(game.name, seats=game.seat_counts[0])
    match = ada.state["match"]
    ada.do("leave")
    ben.do("leave")
    assert bench.archived(match).is_open == is_open
