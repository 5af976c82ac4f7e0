"""Checks all that is stored and shown against the five rules, and never looks inside the hall."""

import json
import math
import re
from bisect import bisect_right
from collections import Counter, defaultdict
from itertools import pairwise

import msgspec

from tests.simulation import patches
from tests.simulation.fairness import Fairness
from tests.simulation.timers import Timers
from turnhall import DropIn, IllegalMove, Match
from turnhall.hall.table.writes import Opening, Result, SaveLine, SaveRoom, SaveStay
from turnhall.records.log import Logged, read_seen
from turnhall.rules.entry import Entry

RULES = {
    1: "a match is what was stored of it",
    2: "store, then show",
    3: "one writer per table",
    4: "one way out for game state",
    5: "one statement of legality",
    "clocks": "nobody is charged for time in which they could not move",
    "earned": "results are earned",
    "tournaments": "each pairing is made once, each result is counted once, and there is an end",
    "life": "every request is answered, and every table is kept up to date and closed in the end",
}
# A clock is shown as of the last commit, and the next may be under way.
_CLOCK_SLACK = 1.0
# What `Secrets` deals, or a seed.
_SECRET = re.compile(r"[0-9a-f]{13}")


class PlayTime:
    """The seconds in which a move could have been made."""

    def __init__(self, loop):
        self._loop = loop
        self._seconds = self._read_at = 0.0
        self._stops_at = math.inf

    def now(self):
        self._seconds += max(0, min(self._loop.now, self._stops_at) - self._read_at)
        self._read_at = self._loop.now
        return self._seconds

    def stop_in(self, seconds):
        self._stops_at = min(self._stops_at, self._loop.now + seconds)

    def carry_on(self):
        self.now()
        self._stops_at = math.inf

    def lose(self, seconds):
        """Let this long pass with no server."""
        self.now()
        self._read_at = self._loop.now = self._loop.now + seconds

    def skip(self, seconds):
        self._seconds += seconds


class Story:
    """A stored match, replayed by the rules alone."""

    def __init__(self, game, opening):
        settings = opening.settings
        self.opening = opening
        self.is_drop_in = issubclass(game, DropIn)
        players = 0 if self.is_drop_in else None
        self.match = Match(game, settings.options, settings.seats, opening.seed, players)
        # In a drop-in match, by seat and by the ply of the join.
        self.stays = {}
        self.has_result = False
        # The seats whose own players have moved.
        self.movers = set()
        self.versions, self.positions, self.events = [], [], set()
        # The clocks and the time for a first move that were last shown, and the play time then.
        self.clocks = self.firsts = None
        # The position at the last change of rules, under the old rules and under the new.
        self._carried = None, None
        self.note(opening.version)

    def note(self, version):
        position = self.match._position
        self.versions.append(version)
        self.positions.append(position)
        self.events.update((version, hearer, bytes(event)) for hearer, event in position.events)

    def at(self, version):
        return self.positions[bisect_right(self.versions, version) - 1]

    def today(self, version):
        """As `at`, but under the rules that are served now."""
        position = self.at(version)
        return self._carried[1] if position is self._carried[0] else position

    def carry_on_under(self, game):
        self.match._position = patches.under(game, self.match._position)
        self._carried = self.positions[-1], self.match._position

    def user_at(self, seat, position):
        if not self.is_drop_in:
            return self.opening.players[seat].user
        is_empty = seat in position.arranged.empty
        return None if is_empty else self.stays[seat, self.joined(seat, position)]

    def joined(self, seat, position):
        """The ply from which this seat has had its present player."""
        plies = (ply for at, ply in self.stays if at == seat and ply <= position.ply)
        return max(plies, default=0)

    def seats_of(self, user, position):
        seats = range(position.seats)
        return [seat for seat in seats if user and self.user_at(seat, position) == user]


class Audit:
    def __init__(self, loop, games):
        self.faults = []
        self.counts = Counter()
        self.play_time = PlayTime(loop)
        self.fairness = Fairness(self.require, self.play_time, self.counts)
        self.timers = Timers(self.require, self.play_time, self.counts)
        # By table: the newest version that is stored, and that anyone has been shown.
        self.versions, self._shown = {}, defaultdict(int)
        self._games = {game.name: game for game in games}
        self._stories = {}
        self._rooms, self._chat = defaultdict(set), set()
        # As table, user, turn and move: those that may be stored, and those that have been.
        self._sent, self._played = Counter(), set()

    def require(self, holds, rule, fault):
        """The hall would swallow an exception, so faults are gathered."""
        if not holds:
            self.faults.append((rule, fault))
        return holds

    def deploy(self, game):
        """The patched game is now this, or with None it is no longer served."""
        self.counts["changes of rules"] += 1
        self._games[patches.NAME] = game
        for story in self._stories.values():
            if game and story.match.game.name == patches.NAME and not story.has_result:
                story.carry_on_under(game)

    def stored(self, writes):
        before = self.versions.copy()
        for write in writes:
            match write:
                case Opening():
                    self._open(write, writes)
                case Logged():
                    if write.number:
                        self._enter(write, before)
                    self._check_seen(write)
                    self.timers.stored(write)
                case SaveRoom():
                    self._save(write.room, write.version)
                    self.timers.saved(write.room)
                case SaveStay(match, seat, player, joined):
                    self._stories[match].stays[seat, joined] = player.user
                case SaveLine():
                    self._chat.add(write.line.text)
                case Result():
                    self._end(write)
        for write in writes:
            if isinstance(write, Logged):
                story = self._stories[write.match]
                is_whole = story.has_result == bool(story.positions[-1].outcome)
                self.require(is_whole, 2, "a last entry and its result were stored apart")

    def sent(self, table, user, turn, move):
        self._sent[table, user, turn, json.dumps(move)] += 1

    def answered(self, table, user, turn, move, refusal, *, was_listed):
        key = table, user, turn, json.dumps(move)
        if refusal is None:
            self.require(key in self._played, 2, "a move was accepted before it was stored")
        elif refusal.code != "unavailable":
            self._sent[key] -= 1
            is_lawful = not (was_listed and refusal.code == "illegal_move")
            self.require(is_lawful, 5, "a listed move was refused as illegal")

    def refused(self, refusal):
        self.require(refusal.code != "server_error", "life", "a command failed")
        self.require(not _SECRET.search(refusal.message), 4, "an error gave a secret away")

    def shown(self, user, message):
        self.counts["messages checked"] += 1
        if message["type"] == "state":
            self._check_state(user, message)
        elif message["type"] == "table":
            self._check_table(message)
        elif message["type"] == "chat":
            self.require(message["text"] in self._chat, 2, "a line was shown unstored")
        elif message["type"] == "found":
            self.require(message["table"] in self.versions, 2, "a table was found before stored")

    def bot_asked(self, job):
        story, seen = self._stories.get(job.key.partition("/")[0]), job.observation
        view = msgspec.json.encode(seen.view)
        views = (bytes(p.view(seen.seat)) for p in reversed(story.positions if story else ()))
        self.require(view in views, 4, "a bot was shown what no stored position shows its seat")

    def _open(self, opening, writes):
        self.counts["matches"] += 1
        self.require(opening.match not in self._stories, 3, "a match was opened twice")
        story = self._stories[opening.match] = Story(self._games[opening.settings.game], opening)
        self.require(story.positions[0].digest == opening.digest, 1, "a deal does not replay")
        rooms = (write.room for write in writes if isinstance(write, SaveRoom))
        self.fairness.opened(story, next(room for room in rooms if room.id == opening.table))

    def _enter(self, logged, versions_before):
        self.counts["entries"] += 1
        story = self._stories[logged.match]
        table, seat, before = story.opening.table, logged.seat, story.match._position
        is_parked = self._is_parked(story.opening.settings)
        self.require(not is_parked or logged.kind == "abort", 1, "a parked match was played")
        self.require(logged.number == len(story.positions), 3, "a log has a gap or a repeat")
        self.require(logged.version > versions_before.get(table, 0), 3, "a version was reused")
        self.versions[table] = logged.version
        if logged.kind == "move":
            listed = json.loads(bytes(before.moves.get(seat, b"[]")))
            self.require(json.loads(logged.move) in listed, 5, "an unlisted move was stored")
        if logged.turn is not None:
            key = table, story.user_at(seat, before), logged.turn, logged.move
            self.require(key not in self._played, 3, "a move was played twice")
            self.require(self._sent[key], 3, "a move was stored that was refused or never sent")
            self._played.add(key)
            story.movers.add(seat)
        if logged.kind == "timeout":
            self.counts["flags"] += 1
            self._check_charge(story.clocks if seat in story.movers else story.firsts, seat, 0)
        if story.clocks and _sets_a_clock_back(logged.kind, seat, before):
            story.clocks[0][seat] = 0
        if not is_parked:
            self.fairness.entered(story, logged)
        try:
            story.match.replay([Entry(logged.kind, seat, msgspec.Raw(logged.move or "null"))])
        except IllegalMove as why:
            self.require(False, 1, f"an entry does not replay: {why}")
        story.note(logged.version)
        self.fairness.moved_on(story)
        is_same = is_parked or story.positions[-1].digest == logged.digest
        self.require(is_same, 1, "a replay went another way")

    def _check_seen(self, logged):
        position, seen = self._stories[logged.match].positions[-1], read_seen(logged.seen)
        shown = position.ply, position.active, position.views, list(position.events)
        is_same = (seen.ply, seen.active, seen.views, seen.events) == shown
        self.require(is_same, 1, "an entry does not hold what it showed")

    def _is_parked(self, settings):
        return self._games[settings.game] is None

    def _save(self, room, version):
        self.require(version >= self.versions.get(room.id, 0), 3, "a room's version fell")
        if room.id not in self.versions:
            for user in room.members():
                self.fairness.asked(room.id, user, "create")
        self.versions[room.id] = version
        self.counts["parked rooms stored"] += bool(room.parked)
        self.require(not room.parked or self._is_parked(room.settings), 1, "a table was parked")
        chairs = tuple(c and (c.user and c.user.id, c.left) for c in room.chairs)
        ready = frozenset(seat for seat, c in enumerate(room.chairs) if c and c.ready)
        self._rooms[room.id, room.match, chairs, room.draw_offers, room.takeback_offers].add(ready)

    def _end(self, result):
        story = self._stories[result.match]
        self.require(not story.has_result, 3, "a match has two results")
        self.require(result.outcome == story.positions[-1].outcome, 1, "a result is not its log's")
        story.has_result = True
        if result.settings.rated:
            self.fairness.ended(story, result)

    def _check_table(self, table):
        players = table["players"]
        chairs = tuple(p and (p["user"] and p["user"]["id"], p["left"]) for p in players)
        offers = tuple(table["draw_offers"]), tuple(table["takeback_offers"])
        # Someone who is away from a live table is shown as not ready, whatever is stored.
        away = {p["seat"] for p in players if p and not (p["present"] or p["ready"])}
        ready = {p["seat"] for p in players if p and p["ready"]}
        stored = self._rooms[table["id"], table["match"], chairs, *offers]
        is_stored = ready in (seats - away for seats in stored)
        said = all(line["text"] in self._chat for line in table["chat"])
        self.require(said and is_stored, 2, "a room was shown unstored")

    def _check_state(self, user, state):
        table, version, seat = state["table"], state["version"], state["seat"]
        if not self.require(
            version <= self.versions.get(table, 0), 2, "a state was shown unstored"
        ):
            return
        self.require(version >= self._shown[table], 2, "a state that was shown has been lost")
        self._shown[table] = version
        if state["match"] is None:
            self.require(state["view"] is None, 4, "a view was shown with no match")
            return
        story = self._stories[state["match"]]
        position = story.today(version)
        mine = story.seats_of(user, position)
        self.require(seat in mine if mine else seat is None, 4, "a viewer was given another seat")
        self.require(state["ply"] == position.ply, 1, "a state is not its log's")
        self.require(state["view"] == _plain(position.view(seat)), 4, "a view is not the seat's")
        for told in state["events"]:
            at, event = told["version"], msgspec.json.encode(told["event"])
            hearers = {None, seat if told["ply"] >= story.joined(seat, position) else None}
            may_hear = {(at, hearer, event) for hearer in hearers} & story.events
            self.require(may_hear, 4, "an event went to the wrong ears")
        is_parked = self._is_parked(story.opening.settings)
        may_move = state["status"] == "playing" and seat not in position.gone and not is_parked
        moves = _plain(position.moves.get(seat, b"[]")) if may_move else []
        self.require(state["moves"] == moves, 5, "the moves on offer are not the rules'")
        self.require(state["outcome"] == _plain(position.outcome), 1, "an outcome is not its log's")
        self.fairness.shown(story, state)
        self.timers.shown(position, state)
        if state["clocks"]:
            for each, left in enumerate(state["clocks"]):
                self._check_charge(story.clocks, each, left)
            story.clocks = [*state["clocks"]], self.play_time.now()
            # A flag that is stored and not yet shown has been checked already.
            for earlier, later in pairwise(
                story.positions[bisect_right(story.versions, version) - 1 :]
            ):
                if _sets_a_clock_back(later.entry.kind, later.entry.seat, earlier):
                    story.clocks[0][later.entry.seat] = 0
        if "first_move_in" in state:
            story.firsts = [state["first_move_in"]] * position.seats, self.play_time.now()

    def _check_charge(self, shown, seat, left):
        if shown:
            clocks, then = shown
            extra = clocks[seat] - left - (self.play_time.now() - then)
            self.require(extra <= _CLOCK_SLACK, "clocks", f"a clock lost {extra:.1f} s too much")


def _sets_a_clock_back(kind, seat, before):
    """An undo takes away what its move gave, and a newcomer's clock starts afresh."""
    return kind in ("timeout", "join") or (kind == "takeback" and before.can_undo(seat))


def _plain(value):
    return msgspec.json.decode(value if isinstance(value, bytes) else msgspec.json.encode(value))
