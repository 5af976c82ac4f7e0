"""An outside record of what every client saw, and its check against the database.

The check reads the tables with plain SQL and replays them with the rules alone.
"""

import json
from collections import Counter, defaultdict
from itertools import pairwise

import msgspec
from sqlalchemy import create_engine, text

from tests.support.patching import meaning
from turnhall import IllegalMove, Match
from turnhall.games.connect4 import Connect4
from turnhall.records.log import Run, read_seen
from turnhall.records.runs import unpack


class Witness:
    """For Connect 4, plain or patched, in which a view and an outcome tell the whole story."""

    def __init__(self):
        # By match and ply, the views that were shown.
        self.views = defaultdict(set)
        # By match, ply and seat, each `turn` that was shown.
        self.turns = defaultdict(set)
        self.finished = set()
        # By match, the frames of each reading of its replay, for each seat and a spectator.
        self.replays = defaultdict(list)
        self.states = 0
        self.complaints = []

    def __call__(self, player, state):
        if state.match:
            self.states += 1
            self.views[state.match, state.ply].add(bytes(state.view))
            if state.turn is not None:
                self.turns[state.match, state.ply, state.seat].add(state.turn)
            if state.status == "over":
                self.finished.add(state.match)

    def read_replays(self, client, matches):
        for match in matches:
            path, viewers = f"/api/matches/{match}/replay", ({"seat": 0}, {"seat": 1}, {})
            self.replays[match].append([client.get(path, **who)["items"] for who in viewers])

    def check(self, url):
        """Figures, with a list of `faults`."""
        tables = _read_tables(url)
        matches = {f"{row.id:016x}": row for row in tables["matches"]}
        logs = defaultdict(list)
        for row in tables["runs"]:
            logs[f"{row.match_id:016x}"] += unpack(Run(*row))
        for row in tables["entries"]:
            logs[f"{row.match_id:016x}"].append(row)
        seen = {match for match, _ in self.views}
        faults = self.complaints.copy()
        faults += [f"Match {match} was seen and is not stored." for match in seen - matches.keys()]
        for match in seen & matches.keys():
            log = sorted(logs[match], key=lambda entry: entry.number)
            faults += [f"Match {match}: {f}" for f in self._faults(match, matches[match], log)]
        faults += _rating_faults(matches, tables["results"], tables["ratings"], tables["users"])
        return {
            "states seen": self.states,
            "matches": len(seen),
            "moves": sum(entry.kind == "move" for match in seen for entry in logs[match]),
            "matches that outlived their rules": sum(_has_outlived(logs[m]) for m in seen),
            "replays read under two sets of rules": sum(len(r) > 1 for r in self.replays.values()),
            "changes of rating": sum(row.rating is not None for row in tables["results"]),
            "faults": faults,
        }

    def _faults(self, match, row, log):
        if [entry.number for entry in log] != list(range(len(log))) or not log:
            yield "its log has a gap."
            return
        moves = [entry for entry in log if entry.kind == "move"]
        stored = [_view(entry) for entry in (log[0], *moves)]
        replay, made = Match(Connect4), Counter()
        for ply, view in enumerate(stored):
            if ply:
                try:
                    replay.play(moves[ply - 1].seat, json.loads(moves[ply - 1].move))
                except IllegalMove:
                    yield f"move {ply} is not legal."
                    return
                made[moves[ply - 1].seat] += 1
            due = json.loads(msgspec.json.encode(replay.view(None))), meaning(view)[1]
            if any(meaning(each) != due for each in (view, *self._shown(match, ply))):
                yield f"a client saw another position after {ply} moves."
            for seat in (0, 1):
                if self.turns.get((match, ply, seat), set()) - {row.first_turn + made[seat]}:
                    yield f"seat {seat} has a move missing, or played twice."
        for (_, before), (_, after) in pairwise(map(meaning, stored)):
            if after is not None and (after[:-1] != before or after != sorted(after)):
                yield "it did not carry on from the state that was stored."
        if (match, len(log)) in self.views:
            yield "a move that was seen is lost."
        if match in self.finished and row.ended is None:
            yield "its result was seen, and is lost."
        if (
            replay.outcome
            and json.loads(row.outcome or "{}").get("places") != replay.outcome.places
        ):
            yield "its result is not the one that its moves lead to."
        yield from self._replay_faults(match, log)

    def _replay_faults(self, match, log):
        readings = self.replays.get(match, [])
        if any(reading != readings[0] for reading in readings):
            yield "its replay changed with the rules."
        for frames in readings[0] if readings else ():
            # The other checks compare these stored views with what the clients saw.
            if [frame["view"] for frame in frames] != list(map(_view, log)):
                yield "its replay is not as it was seen."

    def _shown(self, match, ply):
        return map(json.loads, self.views.get((match, ply), ()))


def _read_tables(url):
    engine = create_engine(url.replace("postgresql:", "postgresql+psycopg:"))
    with engine.connect() as db:
        # One snapshot, since the server may still be writing.
        is_sqlite = url.startswith("sqlite")
        db.execute(text("BEGIN" if is_sqlite else "SET TRANSACTION ISOLATION LEVEL SERIALIZABLE"))
        names = "matches", "entries", "runs", "results", "ratings", "users"
        tables = {name: db.execute(text(f"SELECT * FROM {name}")).all() for name in names}
    engine.dispose()
    return tables


def _view(entry):
    return json.loads(read_seen(entry.seen).views[0])


def _has_outlived(log):
    """Whether its views have two sets of fields, or two kinds of mark."""
    views = list(map(_view, log))
    marks = {mark for view in views for mark in meaning(view)[1] or ()}
    return len({tuple(view) for view in views}) > 1 or len(marks) > 1


def _rating_faults(matches, results, ratings, users):
    """Each user's changes must form one chain, from 1000 to their rating now."""
    counted = Counter((row.user_id, row.match_id) for row in results)
    deleted = {row.id for row in users if row.name_key is None}
    for row in matches.values():
        for user in {player.get("user") for player in json.loads(row.players)} - {None}:
            if counted[user, row.id] != (row.ended is not None and user not in deleted):
                yield f"Match {row.id:016x} is not in a history exactly once."
    now, played = defaultdict(lambda: 1000), Counter()
    for row in sorted(results, key=lambda row: row.id):
        if row.rating is not None:
            players = json.loads(matches[f"{row.match_id:016x}"].players)
            [player] = (player for player in players if player["user"] == row.user_id)
            key = row.user_id, row.game
            if player["rating"] != now[key]:
                yield f"A change to the rating of {row.user_id} does not follow from the last."
            now[key] = player["rating"] + player["rating_change"]
            played[key] += 1
    for row in matches.values():
        is_due = json.loads(row.settings)["rated"] and json.loads(row.outcome or "{}").get("places")
        if is_due and any("rating_change" not in player for player in json.loads(row.players)):
            yield f"Match {row.id:016x} is rated, and changed no rating."
    for user, _ in played.keys() - {(row.user_id, row.game) for row in ratings}:
        yield f"The rating of {user} is lost."
    for row in ratings:
        key = row.user_id, row.game
        if (round(row.skill), row.matches) != (now[key], played[key]):
            yield f"The rating of {row.user_id} is not the sum of its changes."
