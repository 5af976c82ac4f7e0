"""A hall, its store and its players, all driven by one seed."""

import logging
import random
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace
from unittest.mock import patch
from zlib import crc32

import msgspec

from tests.hall.bench import FakeLoop
from tests.rules import games as rule_games
from tests.simulation.audit import Audit
from tests.simulation.patches import patched
from tests.simulation.people import Person
from tests.simulation.store import Store
from tests.support import games as table_games
from tests.support import timed_games
from turnhall import load_game
from turnhall.bots.job import Answer
from turnhall.hall import bot_seats
from turnhall.hall.catalogue import Catalogue
from turnhall.hall.hall import Hall
from turnhall.hall.live import LiveTable
from turnhall.hall.matchmaking import seeks
from turnhall.hall.storage import loader
from turnhall.hall.table import first_chairs, starting
from turnhall.hall.timekeeper import BEAT
from turnhall.limits.limiter import Limits
from turnhall.protocol import text
from turnhall.protocol.settings import DAY
from turnhall.protocol.user import User

STEPS = 2000
USERS = 7


class SlowDrift(rule_games.Drift):
    tick_seconds = 0.5


GAMES = [
    load_game("tictactoe"),
    *(rule_games.Heap, rule_games.TeamHeap, rule_games.Pig, SlowDrift),
    *(table_games.Secrets, table_games.Rounds, table_games.Patient),
    *(timed_games.Fuse, timed_games.Builder, timed_games.Cafe),
]
_EXPECTED_ERRORS = "A commit failed", "The rules of"


class World(logging.Handler):
    def __init__(self, seed):
        super().__init__(logging.ERROR)
        self.chance = random.Random(seed)
        self.loop = FakeLoop()
        self.revision = 1
        self.games = [*GAMES, patched(1), patched(1)]
        self.audit = Audit(self.loop, self.games)
        self.store = Store(self.loop, self.chance, self.audit)
        users = [User(f"u{n}", f"User {n}", False) for n in range(USERS)]
        self.people = [Person(self, user) for user in [*users, users[0]]]
        self.steps = 0
        # Of every message, to show that a seed always gives the same run.
        self.checksum = 0
        self._unanswered = set()
        self._start()

    def run(self, steps=STEPS):
        """Stops at the first fault."""
        acts = {
            Person.carry_on: 600,
            Person.resend: 30,
            Person.guess: 30,
            Person.aside: 40,
            Person.chat: 10,
            Person.disconnect: 15,
            Person.wander: 4,
            Person.seek: 6,
        }
        events = self.events()
        every = acts | events
        for act in self.chance.choices(list(every), list(every.values()), k=steps):
            self.steps += 1
            if act in events:
                act()
            elif (person := self.chance.choice(self.people)).back_at <= self.steps:
                act(person)
            if self.audit.faults:
                return
        self._wind_down()

    def events(self):
        """What happens that is not one person's doing, and how often."""
        return {
            self._moment: 230,
            self._wait: 8,
            self._change_speed: 4,
            self._break_store: 3,
            self._mend_store: 20,
            self._crash: 2,
            self._stall: 2,
            self._skip: 0.5,
            self._walk_out: 15,
            self._offer_and_go: 4,
        }

    def hear(self, user, data):
        self.checksum = crc32(data, self.checksum)
        self.audit.shown(user, message := msgspec.json.decode(data))
        return message

    def expect_reply(self, answered=None):
        def reply(refusal):
            self.audit.require(reply in self._unanswered, "life", "a request was answered twice")
            self._unanswered.discard(reply)
            if refusal:
                self.audit.refused(refusal)
            if answered:
                answered(refusal)

        self.audit.counts["requests"] += 1
        self._unanswered.add(reply)
        return reply

    def think(self, job, done):
        """The bots' workers, which sometimes fail."""
        self.audit.bot_asked(job)
        answer = Answer(msgspec.json.encode(self.chance.choice(job.observation.moves)), 0.5)
        answer = self.chance.choice([answer] * 9 + [None])
        self.loop.call_later(self.chance.uniform(0.05, 1), lambda: done(answer))

    def emit(self, record):
        is_expected = record.msg.startswith(_EXPECTED_ERRORS)
        self.audit.require(is_expected, "life", f"the hall logged: {self.format(record)}")

    def _start(self):
        limits = Limits(self.loop.time, lambda: 0.0, enabled=False)
        self.hall = Hall(
            Catalogue(self.games), self.store, self.loop, self, limits, self.store.uptime
        )

    def _moment(self):
        self.loop.run(self.chance.choice([0, 0.003, 0.01, 0.05, 0.2]))

    def _wait(self):
        asked, seconds = self._unanswered.copy(), self.chance.choice([1, 2, 3, 10])
        self.loop.run(seconds)
        if seconds == 10 and self.store.delay < 1:
            self.audit.require(not asked & self._unanswered, "life", "a request was never answered")

    def _change_speed(self):
        self.store.delay = self.chance.choice([0, 0.002, 0.005, 0.02, 0.1, 3])

    def _break_store(self):
        self.store.fails = self.chance.choice(["before", "after"])

    def _mend_store(self):
        self.store.fails, self.store.delay = None, min(self.store.delay, 0.1)

    def _stall(self):
        self.audit.counts["stalls"] += 1
        self.audit.play_time.lose(self.chance.choice([1, 30]))
        self.audit.play_time.skip(BEAT)

    def _skip(self, seconds=None):
        """Time passes for the hall, without a turn of the loop for each of its beats."""
        self.loop.run(4 * self.store.delay)
        if self.hall.commits.is_idle and not self.hall.commits.is_down:
            seconds = seconds or self.chance.choice([50, 700, 2 * DAY])
            self.audit.play_time.skip(seconds)
            self.hall.time.catch_up(self.hall.time.now() + seconds)
            # Its heartbeats would have stored that time, so no crash can take it back.
            self.store.uptime += seconds

    def _walk_out(self):
        """Someone leaves in mid-match. The others wait, move, and try to claim."""
        playing = [p for p in self.people if p.is_watching and p.state["status"] == "playing"]
        playing = [p for p in playing if p.room["yours"] and "first_move_in" not in p.state]
        pairs = [
            (a, b) for a in playing for b in playing if a.table == b.table and a.user != b.user
        ]
        if pairs:
            leaver, other = self.chance.choice(pairs)
            leaver.doze()
            self._skip(45 if other.room["clock"] else 125)
            for act in self.chance.choice([[Person.claim], [Person.carry_on, Person.claim]]):
                self.loop.run(0.3)
                act(other)

    def _offer_and_go(self):
        """Someone asks for a rematch and leaves. The others accept later."""
        done = [p for p in self.people if p.is_watching and p.state["status"] == "over"]
        if done := [p for p in done if p.room["yours"] and p.table == done[0].table]:
            done[0].ready()
            done[0].doze()
            self.loop.run(12)
            for person in done[1:]:
                person.ready()

    def _crash(self):
        self.audit.counts["crashes"] += 1
        self.store.crash()
        self.loop.timers.clear()
        self._unanswered.clear()
        self.audit.play_time.lose(self.chance.choice([1, 500, 3 * DAY]))
        self.audit.play_time.carry_on()
        for person in self.people:
            person.stop_watching()
        self._deploy(self.chance.choice([None, 0, 0, 1, 1, 2]))
        self._start()

    def _deploy(self, revisions_on):
        """With None, the patched game is taken off the site until the next start."""
        self.revision += revisions_on or 0
        game = None if revisions_on is None else patched(self.revision)
        self.games = [*GAMES, *([game] * 2 if game else [])]
        self.audit.deploy(game)

    def _start_an_endless_match(self):
        """Its timeouts are forgiven, so only its player's absence can end it."""
        person = self.people[0]
        terms = {"game": "patient", "seats": 2, "clock": {"days": 1}, "rated": False}
        person.create(**terms, bots=["easy"], one_screen=False, countdown=0)
        for _ in range(3):
            self.loop.run(2)
            person.carry_on()
        self.loop.run(10)

    def _wind_down(self):
        require = self.audit.require
        self.store.fails, self.store.delay = None, 0
        self.loop.run(10)
        self._start_an_endless_match()
        for person in self.people:
            if person.is_watching:
                is_fresh = person.state["version"] == self.audit.versions[person.table]
                require(is_fresh, "life", "a watcher was left behind")
            person.disconnect()
        self.loop.run(1)
        require(not self._unanswered, "life", "a request was never answered")
        for _ in range(12):
            for person in self.people:
                person.disconnect()
            self._skip(61 * DAY)
            # Long enough for a bot's turn of several moves.
            self.loop.run(10)
        require(not (self.store.rows or len(self.hall.tables)), "life", "a table never closed")


def simulate(seed, steps=STEPS, kind=World):
    world = kind(seed)
    with _seeded(world):
        world.run(steps)
    return world


@contextmanager
def _seeded(world):
    """Take over the hall's chance, and make its rarer paths common."""
    chance, log = world.chance, logging.getLogger("turnhall")
    secrets = SimpleNamespace(
        token_bytes=chance.randbytes,
        randbelow=chance.randrange,
        randbits=chance.getrandbits,
        choice=chance.choice,
    )
    with ExitStack() as stack:
        for owner, name, value in (
            (first_chairs, "secrets", secrets),
            (starting, "secrets", secrets),
            (text, "secrets", secrets),
            (bot_seats, "random", chance),
            (seeks, "_lot", chance),
            (LiveTable, "__hash__", lambda live: int(live.id, 36)),
            (loader, "IDLE_LOOKS", 2),
            (log, "handlers", [world]),
            (log, "propagate", False),
        ):
            stack.enter_context(patch.object(owner, name, value))
        yield
