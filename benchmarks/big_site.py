"""Fills a database with a long history, far faster than playing it would."""

import json
import random
import sqlite3
from contextlib import closing

from msgspec.structs import astuple

from turnhall import Outcome
from turnhall.records.log import Kept, Logged, Seen, pack
from turnhall.records.runs import pack_runs
from turnhall.store.database import Database
from turnhall.store.rows import to_json

GAMES = "hex", "connect4", "tictactoe"


def fill(path, matches, entries=0):
    """A user for each ten matches. The first user played a twentieth of them."""
    Database(path).close()
    chance = random.Random(1)
    ids = [f"u{number:013}" for number in range(matches // 10)]
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("PRAGMA cache_size = -1000000")
        db.executemany(
            "INSERT INTO users (id, name, name_key, password_hash, bot, banned, created) "
            "VALUES (?, ?, ?, 'x', 0, 0, 0)",
            zip(ids, ids, ids, strict=True),
        )
        db.executemany(
            "INSERT INTO ratings VALUES (?, ?, ?, 80, 20, 1, 1)",
            ((user, game, chance.gauss(1000, 250)) for user in ids for game in GAMES),
        )
        for match in range(1, matches + 1):
            game, users = chance.choice(GAMES), chance.sample(ids, 2)
            if match % 20 == 0:
                users[0] = ids[0]
            settings = to_json({"game": game, "options": {}, "seats": 2, "rated": True})
            players = json.dumps([{"user": u, "rating": 1000, "rating_change": 8} for u in users])
            db.execute(
                "INSERT INTO matches VALUES (?, '', ?, 1, 1, ?, ?, 0, ?, 1, 0, 1, ?)",
                (match, settings, chance.randbytes(32), players, bytes(8), '{"places":[1,2]}'),
            )
            db.executemany(
                "INSERT INTO results (user_id, game, match_id, ended, rating, place, verdict, "
                "listed) VALUES (?, ?, ?, 1, 1008, 1, 'won', true)",
                [(user, game, match) for user in users],
            )
        for run in pack_runs(_log(entries, chance)) if entries else ():
            db.execute("INSERT INTO runs SELECT id, ?, ?, ?, ?, ? FROM matches", astuple(run)[1:])
    return ids


def _log(length, chance):
    """Made-up entries, whose views grow as a board's do."""
    kept, moves, log = pack(Kept(b"", 1, False, (), (), (), [], [], [], 0, 0, 0)), [], []
    for n in range(length + 1):
        outcome = Outcome([1, 2]) if n == length else None
        seen = pack(Seen(n, (), outcome, [to_json({"moves": moves}).encode()], [], False))
        entry = ("move", n % 2, str(moves[-1])) if n else ("start", None, None)
        at, digest = chance.random(), chance.randbytes(8)
        log.append(Logged("", n, *entry, at, digest, n, None, None, seen, kept))
        moves.append(chance.randrange(7))
    return log
