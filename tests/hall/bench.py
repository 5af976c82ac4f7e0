"""A hall with a clock that is turned by hand, on a real database that can be made to fail."""

import heapq
import itertools
import json
import sqlite3
from functools import cache

import msgspec
from sqlalchemy import Engine, StaticPool, create_engine, insert

from tests.rules import games as rule_games
from tests.support import games as table_games
from turnhall import load_game
from turnhall.bots.job import Answer
from turnhall.hall.catalogue import Catalogue
from turnhall.hall.directory import new_code
from turnhall.hall.hall import Hall
from turnhall.hall.table.commands import COMMANDS
from turnhall.limits.limiter import Limits
from turnhall.protocol import commands
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.text import read_code
from turnhall.protocol.user import User
from turnhall.records.ratings import Rating
from turnhall.store import schema
from turnhall.store.play import committing, directory, history, loading, ownership, ratings
from turnhall.store.play.committing import Writer

GAMES = [
    *map(load_game, ("tictactoe", "connect4", "hex")),
    *(getattr(rule_games, name) for name in ("Heap", "TeamHeap", "Pig", "Drift", "Faulty")),
    *(
        getattr(table_games, name)
        for name in ("Secrets", "Tally", "Rounds", "Patient", "Stuck", "StuckTicking")
    ),
]
KINDS = {kind.__struct_config__.tag: kind for kind in COMMANDS}


class Timer:
    def __init__(self, callback):
        self.callback = callback

    def cancel(self):
        self.callback = None


class FakeLoop:
    def __init__(self):
        self.now = 0.0
        self.timers = []
        self._order = itertools.count()

    def time(self):
        return self.now

    def wall(self):
        return 1_800_000_000 + self.now

    def call_soon(self, callback):
        return self.call_later(0, callback)

    def call_later(self, delay, callback):
        timer = Timer(callback)
        heapq.heappush(self.timers, (self.now + delay, next(self._order), timer))
        return timer

    def run(self, seconds=0.0):
        end = self.now + seconds
        while self.timers and self.timers[0][0] <= end:
            when, _, timer = heapq.heappop(self.timers)
            self.now = max(self.now, when)
            if timer.callback:
                timer.callback()
        self.now = end


@cache
def _empty_site():
    engine = create_engine("sqlite://", poolclass=StaticPool)
    schema.metadata.create_all(engine)
    return engine.execution_options(compiled_cache={})


def new_engine():
    """A copy of an empty site. Copies share their compiled queries, which cost more than a test."""
    empty = _empty_site()

    def connect():
        db = sqlite3.connect(":memory:")
        empty.pool.connection.dbapi_connection.backup(db)
        empty.dialect.on_connect()(db)
        return db

    pool = StaticPool(connect, dialect=empty.dialect)
    return Engine(pool, empty.dialect, empty.url, execution_options=empty.get_execution_options())


class Disk:
    """The real schema and queries, answering on the fake loop."""

    def __init__(self, loop):
        self.loop = loop
        self.engine = new_engine()
        self.delay = 0.0
        self.commits = 0
        # "before": the commit fails. "after": it is stored, but reported as failed.
        self.fails = None

    def run(self, query, *args):
        with self.engine.begin() as db:
            return query(db, *args)

    def commit(self, writes, done):
        def finish():
            if self.fails != "before":
                self.run(committing.commit, self.writer, writes)
                self.commits += 1
            done(OSError("the disk is full") if self.fails else None)

        self.loop.call_later(self.delay, finish)

    def exchange(self, asked, done):
        def finish():
            result = self.fails != "before" and self.run(ownership.exchange, self.writer, asked)
            done(OSError("the disk is full") if self.fails else result)

        self.loop.call_later(self.delay, finish)

    def reload(self, tables, done):
        self.loop.call_soon(lambda: done(self.run(loading.load_tables, tables)))

    def ratings(self, game, users, done):
        self.loop.call_soon(lambda: done(self.run(ratings.ratings_in, game, users)))


class FirstMove:
    """Stands in for the workers: answers with the first legal move, or with `answer`."""

    def __init__(self, loop):
        self.loop = loop
        self.jobs = []
        self.seconds = 0.01
        self.answer = lambda job: Answer(msgspec.json.encode(job.observation.moves[0]), 0.4)

    def think(self, job, done):
        self.jobs.append(job)
        self.loop.call_later(self.seconds, lambda: done(self.answer(job)))


class Bench:
    def __init__(self, games=GAMES):
        self.loop = FakeLoop()
        self.disk = Disk(self.loop)
        self.thinker = FirstMove(self.loop)
        self.run = self.loop.run
        self._names = itertools.count()
        # Each reading of the CPU's clock. Give it a step, and all work takes that long.
        self.cpu = itertools.count(step=0)
        self.restart(games)

    def restart(self, games=GAMES, downtime=0.0):
        """As after `kill -9`: whatever was not committed is gone."""
        self.loop.timers.clear()
        self.loop.now += downtime
        catalogue = Catalogue(games)
        self.disk.run(ownership.free, schema.rooms.c.owner.is_not(None))
        self.disk.writer = Writer("node", fingerprints=catalogue.fingerprints())
        self.disk.run(ownership.recheck, catalogue.fingerprints())
        self.hall = Hall(
            catalogue,
            self.disk,
            self.loop,
            self.thinker,
            Limits(self.loop.time, lambda: next(self.cpu)),
            self.disk.run(loading.load_uptime),
        )
        self.run()

    def fetch(self, name):
        found = []
        self.hall.loader.fetch(name, found.append)
        if not found:
            self.run(self.disk.delay)
        if isinstance(found[0], Refusal):
            raise found[0]
        return found[0]

    def lobby(self, shelf="waiting"):
        return [table for _, table in self.disk.run(directory.lobby, shelf, None, None, 100)]

    def skip(self, seconds):
        """Let a long time pass in the hall, without turning the loop through every beat."""
        self.hall.time._now += seconds
        self.run(0.2)

    def player(self, *, guest=False):
        name = f"p{next(self._names)}"
        row = {"id": name, "name": name, "name_key": name, "bot": False, "banned": False}
        self.disk.run(lambda db: db.execute(insert(schema.users), row | {"created": 0}))
        return Player(self, User(name, name, guest))

    def spectator(self, table):
        return Player(self, None).watch(table)

    def match(self, game="tictactoe", people=2, **settings):
        """Players who are watching a match that has begun, by seat."""
        host, *others = players = [self.player() for _ in range(people)]
        seats = people + len(settings.get("bots", ()))
        host.create(game, **{"seats": seats, "countdown": 0, "ready": True} | settings)
        for other in others:
            other.watch(host.table).do("join", ready=True)
        return players

    def archived(self, match):
        return self.disk.run(history.archived, match)


class Player:
    """A socket, without the socket."""

    def __init__(self, bench, user):
        self.bench = bench
        self.user = user
        self.inbox = []
        self.replies = []
        self.lag = 0.0

    def send(self, message):
        self.inbox.append(json.loads(message))

    def table_closed(self, table):
        pass

    def heard(self, kind):
        return [message for message in self.inbox if message["type"] == kind]

    @property
    def live(self):
        return self.bench.fetch(self.table)

    @property
    def state(self):
        return self.heard("state")[-1]

    @property
    def room(self):
        return self.heard("table")[-1]

    def fresh_state(self):
        return self.watch(self.table).state

    def create(self, game, **settings):
        opened = []
        request = msgspec.convert({"type": "create", "game": game, **settings}, commands.Create)
        code = new_code() if request.code is None else read_code(request.code)
        self.bench.hall.opener.create(self.user, request, code, opened.append)
        self.bench.run()
        if isinstance(opened[0], Refusal):
            raise opened[0]
        return self.watch(opened[0].id)

    def watch(self, table, after=None):
        self.table = table
        self.bench.hall.attendance.watch(self.live, self, self.user and self.user.id, after)
        self.bench.run()
        return self

    def go_away(self):
        self.bench.hall.attendance.unwatch(self.live, self)

    def post(self, kind, **fields):
        """Send a command, and leave the loop as it is. The reply will go to `replies`."""
        text = json.dumps({"type": kind, "table": self.table, **fields})
        command = msgspec.json.decode(text, type=KINDS[kind])

        def reply(refusal):
            self.replies.append(refusal.code if refusal else "ok")

        self.bench.hall.command(self.live, self.user, command, reply, self.lag)

    def ask(self, kind, **fields):
        """Send a command, and return "ok" or the code that it is refused with."""
        before = len(self.replies)
        self.post(kind, **fields)
        self.bench.run()
        (reply,) = self.replies[before:]
        return reply

    def do(self, kind, **fields):
        assert self.ask(kind, **fields) == "ok"
        return self

    def move(self, move):
        return self.do("move", turn=self.state["turn"], move=move)

    def seek(self, game="hex", rating=1000, *, socket=True, **terms):
        request = msgspec.convert({"type": "seek", "game": game, **terms}, commands.Seek)
        send = self.send if socket else None
        return self.bench.hall.seeks.seek(self.user, Rating(rating), request, send)


def play_out(first, second):
    """The first wins at tic-tac-toe."""
    for player, cell in zip(itertools.cycle((first, second)), (0, 3, 1, 4, 2)):
        player.move(cell)
