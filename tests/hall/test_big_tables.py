"""A table with many seats shows its changes in rounds, and as patches to those who ask."""

import json
import random
from functools import partial

import msgspec
import pytest

from tests.hall.bench import Player
from turnhall import Game, OpenGame, Private
from turnhall.hall.live import SMALL_TABLE_SEATS
from turnhall.hall.table import listing, seating
from turnhall.protocol.commands import Leave
from turnhall.protocol.messages import encode

SEATS = 20
# Longer than any rest.
QUIET = 6


class Poll(Game[int]):
    """Each has a secret, and all vote at once. A vote is announced that many times. 99 wins."""

    seat_counts = range(2, 201)

    class Options(msgspec.Struct, frozen=True):
        padding: int = 0

    options: Options = Options()
    secrets: Private[list[int]] = []
    voted: tuple[int, ...] = ()

    def setup(self, ref):
        self.secrets = [10**12 + ref.below(10**12) for _ in range(self.seats)]

    def active(self):
        return [seat for seat in range(self.seats) if seat not in self.voted]

    def moves(self, seat):
        return [0, 1, 30, 99]

    def play(self, seat, move, ref):
        self.voted = (*self.voted, seat) if len(self.voted) < self.seats - 1 else ()
        ref.whisper(seat, self.secrets[seat])
        for count in range(move):
            ref.announce([seat, count, "." * self.options.padding])
        if move == 99:
            self.declare_winner(seat)

    def view(self, seat):
        return {"secret": None if seat is None else self.secrets[seat]}


class TickingPoll(Poll):
    tick_seconds = 0.05

    def tick(self, ref):
        pass


class Crowd(OpenGame[int]):
    """Everyone is always to move."""

    seat_counts = (SEATS,)

    def active(self):
        return range(self.seats)

    def moves(self, seat):
        return [0]

    def play(self, seat, move, ref):
        pass


class Patcher(Player):
    """Watches with `patches`, and applies them as docs/protocol.md says."""

    def watch(self, table, after=None):
        self.table = table
        self.bench.hall.attendance.watch(self.live, self, self.user and self.user.id, after, True)
        return self

    def send(self, message):
        super().send(message)
        message = json.loads(message)
        if message["type"] == "table":
            self.known = message
        elif message["type"] == "table_patch":
            self.known |= message["members"]
            players = self.known["players"]
            for seat, members in message.get("players", {}).items():
                players[int(seat)] = members and (players[int(seat)] or {}) | members
            self.known["chat"] = (self.known["chat"] + message.get("said", []))[-50:]

    @property
    def room(self):
        return self.known


@pytest.fixture(autouse=True)
def _serve_polls(bench):
    bench.restart([Poll, TickingPoll])


def seated(bench, seats=SEATS, game=Poll, **settings):
    """Players in a match at a table that has rested, who have heard nothing since."""
    players = bench.match(game.name, seats, **settings)
    bench.run(QUIET)
    for player in players:
        player.inbox[:] = [player.room, player.state]
    return players


def news(player):
    return player.inbox[2:]


def vote(player, move=0):
    player.post("move", turn=player.state["turn"], move=move)


def truth(player):
    now = player.bench.hall.time.now()
    return json.loads(encode(player.live.table_message(player.user and player.user.id, now)))


def test_people_who_sit_down_in_a_burst_are_one_message_to_the_others(bench):
    host = bench.player().create(Poll.name, seats=SEATS)
    bench.run(QUIET)
    for _ in range(SEATS - 1):
        guest = bench.player()
        guest.table = host.table
        guest.do("join").watch(host.table)
    bench.run(QUIET)
    assert [sum(map(bool, table["players"])) for table in host.heard("table")] == [1, 2, SEATS]
    assert [state["status"] for state in host.heard("state")] == ["waiting", "choosing"]


def test_between_matches_only_those_whose_state_has_changed_are_sent_it(bench):
    host = bench.player().create(Poll.name, seats=SEATS)
    guest = bench.player().watch(host.table)
    guest.do("join")
    assert guest.state["seat"] == 1
    guest.do("ready")
    assert guest.state["version"] == guest.live.committed.version
    # As when an account is deleted: it is not the user's own command.
    leave = partial(seating.leave, user=guest.user, command=Leave(table=host.table))
    bench.hall.changes.act(guest.live, leave, None)
    bench.run(QUIET)
    assert guest.state["seat"] is None
    assert len(host.heard("state")) == 1


def test_a_quiet_table_shows_a_change_at_once(bench):
    ada, ben, *_ = seated(bench)
    ada.do("chat", text="hello")
    assert [line["text"] for line in ben.room["chat"]] == ["hello"]
    assert [message["type"] for message in news(ben)] == ["chat", "table"]
    bench.run(QUIET)
    ada.move(0)
    assert ben.state["ply"] == 1


def test_a_small_table_shows_every_change_and_sends_no_patch(bench):
    players = seated(bench, SMALL_TABLE_SEATS)
    onlooker = Patcher(bench, None).watch(players[0].table)
    for player in players[:5]:
        player.move(0)
    players[0].go_away()
    assert [state["ply"] for state in onlooker.heard("state")] == [0, 1, 2, 3, 4, 5]
    assert onlooker.inbox[-1]["type"] == "table"


def test_a_reply_follows_the_messages_that_show_it_on_each_of_the_users_sockets(bench):
    ada, ben, cy, *_ = seated(bench)
    other_tab = Player(bench, ben.user).watch(ben.table)
    ada.do("chat", text="first").move(0)
    seen = cy.inbox[:]
    ben.replies = other_tab.replies = ben.inbox
    ben.post("move", turn=0, move=0)
    ben.post("chat", text="second")
    bench.run()
    kinds = [m if m == "ok" else m["type"] for m in ben.inbox[-5:]]
    assert kinds == ["state", "ok", "chat", "table", "ok"]
    assert (other_tab.state["turn"], len(other_tab.room["chat"])) == (1, 2)
    assert cy.inbox == seen


def test_a_round_of_votes_is_a_few_states_each_with_every_event_and_only_ones_own_secret(bench):
    players = seated(bench)
    onlooker = bench.spectator(players[0].table)
    for player in players:
        vote(player, 1)
        bench.run()
    secrets = [str(player.state["view"]["secret"]) for player in players]
    assert len(set(secrets)) == SEATS
    for seat, player in (*enumerate(players), (None, onlooker)):
        assert player.state["ply"] == SEATS
        assert len(news(player)) <= 3
        events = [event["event"] for state in news(player) for event in state["events"]]
        assert [event[0] for event in events if type(event) is list] == list(range(SEATS))
        heard = json.dumps(player.inbox)
        known = [other for other, secret in enumerate(secrets) if secret in heard]
        assert known == ([] if seat is None else [seat])


@pytest.mark.parametrize("padding", [0, 3000])
def test_events_that_one_state_cannot_hold_do_not_wait_for_a_round(bench, padding):
    *voters, last = seated(bench, options={"padding": padding})
    for voter in voters:
        vote(voter, 30)
    bench.run(QUIET)
    heard = [event["event"][:2] for state in news(last) for event in state["events"]]
    assert heard == [[seat, count] for seat in range(SEATS - 1) for count in range(30)]


def test_the_end_of_a_match_does_not_wait(bench):
    ada, ben, cy, *_ = seated(bench)
    ada.move(0)
    ben.move(99)
    assert (cy.room["status"], cy.state["status"]) == ("over", "over")


def test_a_takeback_does_not_wait(bench):
    bench.restart([Crowd])
    ada, *others, last = seated(bench, game=Crowd)
    ada.move(0).do("takeback")
    for other in others:
        other.do("takeback")
    assert ada.state["ply"] == 1
    last.do("takeback")
    assert ada.state["ply"] == 0


def test_a_player_sees_their_own_cursor_without_waiting(bench):
    host = bench.player().create(Poll.name, seats=SEATS)
    for cursor in 3, 4:
        assert host.do("colour", cursor=cursor).room["players"][0]["cursor"] == cursor


def test_every_tick_is_shown(bench):
    ada, *_ = seated(bench, 100, TickingPoll)
    first = ada.state["ply"]
    bench.run(0.5)
    plies = [state["ply"] for state in news(ada)]
    assert len(plies) >= 9
    assert plies == list(range(first + 1, first + 1 + len(plies)))


def test_a_round_shows_only_what_is_stored_and_comes_while_the_store_is_down(bench):
    ada, ben, cy, last, *_ = seated(bench)
    ada.move(0)
    ben.move(0)
    assert last.state["ply"] == 1
    bench.disk.fails = "before"
    vote(cy)
    cy.post("chat", text="lost")
    bench.run(QUIET)
    assert cy.replies[-2:] == ["unavailable"] * 2
    assert (last.state["ply"], cy.state["ply"], last.room["chat"]) == (2, 2, [])


def test_many_whole_tables_rest_for_longer_and_hold_no_state_back(bench):
    ada, ben, *_ = seated(bench, 100)
    ada.do("chat", text="one").do("chat", text="two")
    bench.run(0.2)
    ada.move(0)
    bench.run(0.2)
    assert (len(ben.room["chat"]), ben.state["ply"]) == (1, 1)
    bench.run(QUIET)
    assert len(ben.room["chat"]) == 2


def test_a_long_poll_is_woken_by_each_round(bench):
    ada, ben, *_ = seated(bench)
    woken = []
    ada.live.changed.add(lambda: woken.append(ada.live.committed.position.ply))
    ada.move(0)
    ben.move(0)
    bench.run(QUIET)
    assert woken == [1, 2]


def test_the_players_are_listed_once_for_all_who_are_sent_them(bench, monkeypatch):
    ada, *_ = seated(bench)
    listings, make = [], listing.listing
    monkeypatch.setattr(listing, "listing", lambda *args: listings.append(1) or make(*args))
    ada.do("draw")
    # Once for the asker, whose reply cannot wait, and once for the rest.
    assert len(listings) == 2


def test_a_chat_line_is_a_small_patch_however_long_the_chat(bench):
    players = seated(bench)
    for count in range(60):
        players[count % SEATS].do("chat", text=f"line {count}")
    reader = Patcher(bench, players[1].user).watch(players[1].table)
    onlooker = Patcher(bench, None).watch(reader.table)
    bench.run(QUIET)
    onlooker.inbox.clear()
    players[0].do("chat", text="the last")
    patch = reader.inbox[-1]
    assert ([line["text"] for line in patch["said"]], list(patch["members"])) == (
        ["the last"],
        ["tag"],
    )
    assert "players" not in patch
    assert reader.room == truth(reader)
    assert onlooker.inbox == []


@pytest.mark.parametrize("seed", range(4))
def test_patches_lead_to_the_whole_table_whatever_happens(bench, seed):
    chance = random.Random(seed)
    bench.hall.limits.enabled = False
    host = bench.player().create(Poll.name, seats=17, countdown=1)
    people = [Patcher(bench, host.user), *(Patcher(bench, bench.player().user) for _ in range(19))]
    for person in people:
        person.watch(host.table)
    statuses = set()
    for step in range(500):
        person = chance.choice(people)
        kind, fields = chance.choice(
            [
                *[("join", {"ready": True}), ("chat", {"text": f"line {step}"})] * 3,
                ("ready", {}),
                ("draw", {}),
                ("colour", {"cursor": step % 9}),
                ("mute", {"user": chance.choice(people).user.id, "muted": step % 3 > 0}),
                ("move", {"turn": person.state["turn"] or 0, "move": 99 * (step % 3 == 0)}),
                ("leave" if step % 7 == 0 and person is not people[0] else "ready", {}),
            ]
        )
        person.ask(kind, **fields)
        if step % 11 == 0:
            person.go_away()
            person.watch(host.table)
        bench.run(chance.choice([0, 0, 0.01, 0.1]))
        if step % 10 == 0:
            bench.run(1.5)
            assert [each.room for each in people] == [truth(each) for each in people]
        statuses.add(person.room["status"])
    assert {"waiting", "playing", "over"} <= statuses
    assert all(len(person.heard("table_patch")) > 50 for person in people)


def test_a_table_is_paced_and_patched_for_as_long_as_it_is_big(bench):
    host = bench.player().create(Poll.name, seats=4, countdown=0)
    onlooker = Patcher(bench, None).watch(host.table)
    for seats, kind in (SEATS, "table_patch"), (30, "table_patch"), (16, "table"), (SEATS, None):
        host.do("configure", seats=seats)
        assert (host.room["seats"], onlooker.room) == (seats, truth(onlooker))
        if kind:
            bench.player().watch(host.table).do("join")
            host.do("colour", cursor=seats % 9)
            bench.run(QUIET)
            assert [m["type"] for m in onlooker.inbox if m["type"] != "state"][-1] == kind
    # The first is shown at once, and the second is still owed when the table shrinks.
    for _ in range(2):
        bench.player().watch(host.table).do("join")
    host.do("start").move(1)
    assert (onlooker.room["seats"], onlooker.state["ply"]) == (6, 1)
    bench.run(QUIET)
    assert onlooker.room == truth(onlooker)
