"""Starting with those who are there, and the other controls of a table's creator."""

import random

import msgspec
import pytest

from tests.hall.bench import GAMES, play_out
from tests.support.timed_games import Cafe
from turnhall import OpenGame
from turnhall.protocol import commands


class Party(OpenGame[int]):
    """The first move wins."""

    seat_counts = range(3, 21)

    class Options(msgspec.Struct, frozen=True):
        music: bool = False
        guests: int = 0

    options: Options = Options()

    def moves(self, seat):
        return [0]

    def play(self, seat, move, ref):
        self.declare_winner(seat)


SERVED = [*GAMES, Party, Cafe]


@pytest.fixture(autouse=True)
def _serve_parties(bench):
    bench.restart(SERVED)


def gather(bench, people, game="party", *, ready=False, **settings):
    host = bench.player().create(game, **{"seats": 8, "countdown": 0} | settings)
    guests = [bench.player().watch(host.table) for _ in range(people - 1)]
    return [host, *(guest.do("join", ready=ready) for guest in guests)]


def names(player):
    return [p and (p["bot"] or p["user"]["name"]) for p in player.room["players"]]


def ready(player):
    return [p["ready"] for p in player.room["players"] if p]


def refusal(player, command):
    answers = []
    player.bench.hall.command(player.live, player.user, command, answers.append)
    player.bench.run()
    return answers[0].code, answers[0].message


@pytest.mark.parametrize("public", [False, True])
def test_the_creator_starts_with_those_who_are_there(bench, public):
    host, ben, cy, di = gather(bench, 4, public=public)
    ben.do("leave")
    host.do("add_bot")
    assert [player.ask("start") for player in (ben, cy)] == ["forbidden"] * 2
    match = host.do("start").state["match"]
    assert names(host) == ["p0", "p2", "p3", "medium"]
    assert (di.state["status"], di.state["seat"], di.state["view"]["seats"]) == ("playing", 2, 4)
    assert (host.room["seats"], host.room["most_seats"]) == (4, 8)
    assert (bench.lobby(), len(bench.lobby("playing"))) == ([], public)
    assert host.do("start").state["match"] == match
    bench.restart(SERVED)
    assert host.watch(host.table).move(0).state["outcome"]["places"] == [1, 2, 2, 2]
    assert host.room["creator"] == "p0"


@pytest.mark.parametrize(
    ("game", "seats", "people", "message"),
    [
        ("party", 8, 2, "Party takes 3 to 20 players, not 2."),
        ("teamheap", 6, 5, "TeamHeap takes 4 or 6 players, not 5."),
        ("cafe", 6, 1, "Cafe takes 2 or more players, not 1."),
    ],
)
def test_a_number_that_the_game_does_not_take_is_named(bench, game, seats, people, message):
    host, *_ = gather(bench, people, game, seats=seats)
    assert refusal(host, commands.Start(table=host.table)) == ("bad_request", message)
    assert host.room["seats"] == seats


def test_nobody_who_is_away_is_dealt_in(bench):
    host, ben, *_ = gather(bench, 4, ready=True)
    ben.go_away()
    code, message = refusal(host, commands.Start(table=host.table))
    assert (code, "p1" in message) == ("forbidden", True)
    assert names(host.do("start", unseat_away=True)) == ["p0", "p2", "p3"]
    host.move(0)
    assert ben.watch(host.table).do("join").state["seat"] == 3


def test_by_days_someone_who_is_away_is_dealt_in_only_if_ready(bench):
    host, ben, cy, di = gather(bench, 4, clock={"days": 1})
    for player in ben.do("ready"), cy.do("ready"), di:
        player.go_away()
    assert names(host.do("start", unseat_away=True)) == ["p0", "p1", "p2"]


def test_at_a_rated_table_everyone_agrees_to_the_fewer_seats(bench):
    host, ben, cy = gather(bench, 3, rated=True, ready=True)
    host.do("start")
    assert (host.room["status"], ready(host)) == ("choosing", [True, False, False])
    ben.do("ready")
    assert host.ask("start") == "forbidden"
    assert cy.do("ready").state["status"] == "playing"
    host.move(0)
    ben.do("ready")
    bench.player().watch(host.table).do("join")
    assert (host.room["seats"], ready(host)) == (8, [False] * 4)


def test_twenty_players_get_twenty_colours(bench):
    host, *_ = gather(bench, 20, seats=20)
    host.do("colour", colour=19).do("start")
    assert [player["colour"] for player in host.room["players"]] == [19, *range(19)]


def test_a_drop_in_table_keeps_its_chairs(bench):
    host, ben = gather(bench, 2, "cafe", seats=6)
    host.do("start")
    assert (ben.state["status"], ben.state["empty"]) == ("playing", [2, 3, 4, 5])


def test_after_a_match_there_is_a_rematch_or_room_for_more(bench):
    host, ben, cy = gather(bench, 3)
    host.do("start").move(0).do("start")
    assert names(host) == ["p1", "p2", "p0"]
    ben.move(0)
    cy.do("leave")
    for _ in range(2):
        bench.player().watch(host.table).do("join")
    assert (host.room["seats"], host.room["most_seats"], host.room["match"]) == (8, None, None)
    assert names(host.do("start")) == ["p1", "p3", "p0", "p4"]
    ben.move(0)
    assert (host.do("configure").room["status"], host.room["seats"]) == ("waiting", 8)


def test_the_table_passes_to_a_player_who_is_here_and_does_not_come_back(bench):
    host, ben, cy = gather(bench, 3)
    ben.go_away()
    assert host.do("leave").room["creator"] == "p2"
    assert host.do("join").ask("configure") == "forbidden"
    assert cy.ask("configure") == "ok"


def test_a_creator_who_stays_away_lends_the_role_until_they_are_back(bench):
    host, ben, cy, *_ = gather(bench, 4)
    host.go_away()
    bench.run(55)
    assert (cy.room["creator"], ben.ask("start")) == ("p0", "forbidden")
    bench.run(20)
    assert (cy.room["creator"], cy.ask("configure")) == ("p1", "forbidden")
    assert ben.do("move_seat", seat=1, to=7).room["creator"] == "p1"
    host.watch(host.table)
    assert (cy.room["creator"], ben.ask("configure")) == ("p0", "forbidden")
    host.go_away()
    bench.run(75)
    assert names(ben.do("start", unseat_away=True)) == ["p2", "p3", "p1"]
    assert cy.room["creator"] == "p1"


def test_a_stand_in_cannot_bar_the_creator_and_by_days_there_is_none(bench):
    (host, ben), (slow_host, cy) = gather(bench, 2), gather(bench, 2, clock={"days": 1})
    host.go_away(), slow_host.go_away()
    bench.run(75)
    assert cy.ask("remove", seat=0) == "forbidden"
    ben.do("remove", seat=0)
    assert host.watch(host.table).ask("join") == "ok"


def test_a_ready_that_crosses_a_change_of_terms_does_not_count(bench):
    host, ben = gather(bench, 2, seats=3)
    seen = ben.room["terms"]
    host.do("configure", options={"music": True}).do("ready")
    bench.restart(SERVED)
    assert ben.watch(ben.table).ask("ready", terms=seen) == "stale_turn"
    bench.player().watch(host.table).do("join", ready=True, terms=seen)
    assert ready(ben)[1:] == [False, False]
    assert ready(ben.do("ready", terms=ben.room["terms"]))[1:] == [True, False]


def test_someone_who_is_removed_cannot_sit_down_again(bench):
    host, ben, cy = gather(bench, 3, bots=["easy"])
    assert host.ask("remove", seat=1, user="p2") == "stale_turn"
    assert [host.ask("remove", seat=seat) for seat in (0, 3, 8, -1)] == ["bad_request"] * 4
    host.do("remove", seat=1, user="p1").do("remove", seat=2, bar=False).do("remove", seat=7)
    assert (names(host), ben.room["yours"], ben.state["seat"]) == (["p0", *[None] * 7], [], None)
    bench.restart(SERVED)
    assert [player.watch(host.table).ask("join") for player in (ben, cy)] == ["forbidden", "ok"]


CONTROLS = [("remove", {"seat": 2}), ("move_seat", {"seat": 2, "to": 1}), ("configure", {})]


@pytest.mark.parametrize(("kind", "fields"), CONTROLS)
def test_only_a_private_tables_creator_has_the_controls_and_not_in_a_match(bench, kind, fields):
    host, ben, _ = gather(bench, 3)
    assert ben.ask(kind, **fields) == "forbidden"
    assert bench.player().watch(host.table).ask(kind, **fields) == "forbidden"
    assert gather(bench, 3, public=True)[0].ask(kind, **fields) == "forbidden"
    assert host.do("start").ask(kind, **fields) == "forbidden"
    assert host.move(0).ask(kind, **fields) == "ok"
    assert (ben.state["match"], ben.state["view"]) == (None, None)


def test_a_player_moves_to_a_free_seat_or_a_bots_and_the_creator_swaps_any(bench):
    host, ben = gather(bench, 2, seats=4, bots=["easy"], ready=True)
    assert ben.ask("move_seat", seat=1, to=0) == "forbidden"
    ben.do("move_seat", seat=1, to=2).do("move_seat", seat=2, to=3)
    assert names(host.do("move_seat", seat=3, to=0)) == ["p1", None, "easy", "p0"]
    assert (ben.state["seat"], ready(ben)) == (0, [True, True, False])
    assert host.ask("move_seat", seat=1, to=0) == host.ask("move_seat", seat=0, to=4)
    assert host.replies[-1] == "bad_request"


def test_at_a_rated_table_new_seats_need_a_new_ready(bench):
    host, ben = gather(bench, 2, "tictactoe", seats=2, rated=True, ready=True, seat=1)
    assert ready(host.do("move_seat", seat=1, to=0)) == [False, False]
    host.do("ready")
    play_out(host, ben.do("ready"))


@pytest.mark.parametrize(
    "change",
    [
        {"options": {"music": True}},
        {"seats": 3},
        {"clock": None},
        {"rated": True},
        {"public": True},
    ],
)
def test_a_change_of_terms_takes_back_the_others_ready(bench, change):
    host, *_ = gather(bench, 3, ready=True, options={"guests": 2}, clock={"days": 1})
    before = host.do("ready").do("configure", countdown=5, seats=8).room
    assert ready(host) == [True] * 3
    assert ready(host.do("configure", **change)) == [True, False, False]
    bench.restart(SERVED)
    after = host.watch(host.table).room
    wanted = before | change | {"options": before["options"] | change.get("options", {})}
    for setting in "options", "seats", "clock", "rated", "public", "countdown":
        assert after[setting] == wanted[setting]
    assert bench.lobby() == [host.table] * after["public"]


def test_settings_that_do_not_suit_those_who_are_seated_are_refused(bench):
    host, *_ = gather(bench, 3, bots=["easy"])
    for change in {"seats": 3}, {"seats": 21}, {"options": {"cake": 1}}, {"rated": True}:
        assert host.ask("configure", **change) == "bad_request"
    bench.player(guest=True).watch(host.table).do("join")
    assert host.do("remove", seat=7).ask("configure", rated=True) == "forbidden"


def test_the_terms_cannot_change_under_a_client_that_would_not_be_asked(bench):
    (host,) = gather(bench, 1)
    bench.player().watch(host.table).do("join", without=["colours"])
    assert host.ask("configure", options={"music": True}) == "forbidden"


@pytest.mark.parametrize("game", ["party", "teamheap", "cafe"])
def test_no_order_of_commands_muddles_the_seats(bench, game):
    chance = random.Random(game)
    host = bench.player().create(game, seats=6, countdown=0)
    people = [host, *(bench.player().watch(host.table) for _ in range(5))]
    matches = set()
    for _ in range(300):
        room = host.live.committed.room
        creator = next(player for player in people if player.user.id == room.creator)
        seat, to = chance.randrange(7), chance.randrange(7)
        kind, fields = chance.choice(
            [
                *[("join", {})] * 4,
                *[(kind, {}) for kind in ("leave", "ready", "resign", "add_bot", "start")],
                ("move", {"turn": creator.state["turn"] or 0, "move": "close"}),
                ("remove", {"seat": seat, "bar": False}),
                ("move_seat", {"seat": seat, "to": to}),
                ("configure", {"seats": chance.choice([None, 3, 4, 6, 20])}),
            ]
        )
        player = chance.choice(people if kind == "join" else [creator, chance.choice(people)])
        if kind not in ("leave", "resign") or len(room.held) > 1:
            assert player.ask(kind, **fields) != "server_error"
        table = host.live.committed
        seats = table.position.seats if table.position else table.room.settings.seats
        assert len(table.room.chairs) == table.room.settings.seats == seats
        assert all(len(held) == 1 for held in table.room.held.values())
        assert table.room.creator in table.room.held
        matches.add(table.room.match)
    assert len(matches) > 3
