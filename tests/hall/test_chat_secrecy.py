"""All that a user is sent, and when, is the same with and without the lines that they miss."""

import json
import random
import secrets

import pytest

from tests.hall.bench import Bench, Player
from turnhall import DropIn, Game
from turnhall.protocol.messages import encode

CHANNELS = "table", "red", "blue"
# By the number of seats.
STEPS = {4: 360, 17: 160}


class Cliques(Game[int]):
    """Each move deals the channels afresh. A move of 0 ends the match."""

    seat_counts = (4, 17)

    def setup(self, ref):
        self.play(0, 1, ref)

    def active(self):
        return range(self.seats)

    def moves(self, seat):
        return range(10)

    def play(self, seat, move, ref):
        for name in CHANNELS:
            hear, speak = ([s for s in range(self.seats) if ref.below(3)] for _ in range(2))
            ref.channel(name, hear, speak)
        ref.announce(move)
        if move == 0:
            self.declare_draw()

    def view(self, seat):
        return None


class OpenCliques(Cliques, DropIn):
    fewest_players = 2

    def join(self, seat, ref):
        pass

    def leave(self, seat, ref):
        pass


class Tab:
    """A socket that keeps every byte, and follows the chat as docs/protocol.md says."""

    def __init__(self, loop, patches, lines):
        self.loop, self.patches, self.lines = loop, patches, lines
        self.stream, self.chat = [], []

    def send(self, data):
        self.stream.append((self.loop.now, data))
        match json.loads(data):
            case {"type": "table", "chat": chat}:
                self.chat = chat
            case {"type": "table_patch", "members": members} as patch:
                self.chat = (members.get("chat", self.chat) + patch.get("said", []))[-50:]
            case {"type": "chat", "table": _, **line} if self.lines:
                line.pop("tag", None)
                self.chat = [*self.chat, line][-50:]

    def table_closed(self, table):
        pass


class Evening:
    """People talk, play, come and go. The first is watched through every kind of connection."""

    def __init__(self, game, seats, seed, *, with_hidden):
        self.bench = bench = Bench([game])
        bench.hall.limits.enabled = False
        self.game, self.chance, self.with_hidden = game, random.Random(seed), with_hidden
        self.people = [bench.player() for _ in range(seats + 2)]
        self.subject, *others = self.people
        self.subject.create(game.name, seats=seats, countdown=0, ready=True, public=True)
        for other in others:
            other.watch(self.subject.table).ask("join", ready=True)
        self.tabs = [Tab(bench.loop, p, lines) for p in (False, True) for lines in (False, True)]
        self.polled, self.hidden, self.away = [], 0, set()
        self.connect()

    def connect(self):
        live, user = self.subject.live, self.subject.user.id
        for tab in self.tabs:
            self.bench.hall.attendance.watch(live, tab, user, None, tab.patches, tab.lines)
        live.changed.add(self.poll)
        live.table_polls[self.poll] = user
        self.bench.hall.tables.lobby_changed.add(self.poll)

    def poll(self):
        live, user, now = self.subject.live, self.subject.user.id, self.bench.hall.time.now()
        answers = encode(live.table_message(user, now)), live.committed.version
        self.polled.append((self.bench.loop.now, *answers))

    def step(self):
        chance, roll = self.chance, self.chance.random()
        person = chance.choice(self.people)
        if roll < 0.55:
            channel = chance.choice([*CHANNELS, None])
            for _ in range(chance.choice([1] * 12 + [2, 30])):
                self.say(person, channel, str(chance.random()))
        elif roll < 0.75:
            turn = person.live.state(person.user.id, 0, 0, stopped=False).turn
            person.ask("move", turn=turn or 0, move=chance.choice([0, *range(1, 10)] + [1] * 20))
        elif roll < 0.8:
            self.subject.ask("mute", user=person.user.id, muted=chance.random() < 0.3)
        elif roll < 0.88:
            self.come_or_go(person)
        elif roll < 0.9:
            self.bench.restart([self.game])
            self.bench.hall.limits.enabled = False
            self.away = set()
            for each in self.people:
                each.watch(each.table)
            self.connect()
        elif self.game is OpenCliques or not person.live.committed.room.in_match:
            person.ask(chance.choice(["leave", "join", "join"]))
        if not person.live.committed.room.in_match:
            self.gather()
        self.bench.run(chance.choice([0, 0, 0.004, 0.03, 0.4]))

    def come_or_go(self, person):
        self.away ^= {person}
        person.go_away() if person in self.away else person.watch(person.table)

    def gather(self):
        for person in [p for p in self.people if p in self.away]:
            self.come_or_go(person)
        for person in self.chance.sample(self.people, len(self.people)):
            person.ask("join")
            person.ask("ready")

    def say(self, person, name, text):
        table = person.live.committed
        mine, theirs = (table.room.seats_of(p.user.id) for p in (self.subject, person))
        channel = table.position and table.position.arranged.channel(name or "table")
        if theirs and channel:
            is_heard = bool({*mine} & {*channel.hear})
        elif theirs:
            is_heard = bool(mine)
        else:
            # Anyone may read the spectators' chat, so a player who gets up then finds it there.
            is_heard = not mine or self.game is OpenCliques
        if is_heard or self.with_hidden or person is self.subject:
            is_said = person.ask("chat", text=text, channel=name) == "ok"
            self.hidden += is_said and not is_heard

    def check_that_every_tab_has_caught_up(self):
        self.bench.run(6)
        fresh = Player(self.bench, self.subject.user).watch(self.subject.table)
        fresh.go_away()
        assert [tab.chat for tab in self.tabs] == [fresh.room["chat"]] * len(self.tabs)


def spend_evening(monkeypatch, game, seats, seed, *, with_hidden):
    dice = random.Random(seed)
    monkeypatch.setattr(secrets, "choice", dice.choice)
    monkeypatch.setattr(secrets, "randbits", dice.getrandbits)
    monkeypatch.setattr(secrets, "token_bytes", dice.randbytes)
    evening = Evening(game, seats, seed, with_hidden=with_hidden)
    for step in range(1, STEPS[seats] + 1):
        evening.step()
        if step % 40 == 0:
            evening.check_that_every_tab_has_caught_up()
    return evening


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("seats", Cliques.seat_counts)
@pytest.mark.parametrize("game", [Cliques, OpenCliques])
def test_hidden_lines_leave_no_trace(monkeypatch, game, seats, seed):
    loud = spend_evening(monkeypatch, game, seats, seed, with_hidden=True)
    quiet = spend_evening(monkeypatch, game, seats, seed, with_hidden=False)
    assert loud.hidden > quiet.hidden + 10
    for one, other in zip(loud.tabs, quiet.tabs, strict=True):
        assert sum(data.startswith(b'{"type":"chat"') for _, data in one.stream) > 5
        assert one.stream == other.stream
    assert loud.polled == quiet.polled
