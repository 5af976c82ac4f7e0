"""The same world, in which people also hold tournaments and play in them."""

from collections import Counter
from functools import partial
from itertools import combinations

import msgspec
from msgspec.structs import replace

from tests.simulation.store import Row
from tests.simulation.world import World
from turnhall.hall.table.writes import Result, SaveRoom, Scorecard
from turnhall.protocol.refusal import Refusal, unavailable
from turnhall.tournaments import entries, progress, systems, views
from turnhall.tournaments.director import Director
from turnhall.tournaments.interface import Outdated, Parked, Survey
from turnhall.tournaments.live import LiveTournament
from turnhall.tournaments.rows import People
from turnhall.tournaments.terms import CreateTournament, new_tournament

SYSTEMS = "arena", "swiss", "round_robin", "knockout"
_AT_ONCE = 2


class Stored:
    def __init__(self, header, organiser):
        self.header, self.organiser, self.due_at = header, organiser, progress.first_due(header)
        self.entrants, self.users, self.meetings = {}, {}, {}


class TournamentStore:
    """Shares the hall's store: its queue of writes, its failures and its crashes."""

    def __init__(self, world):
        self.tournaments, self.scorecards = {}, {}
        self._world = world
        self._users = {person.user.id: person.user for person in world.people}

    def survey(self, now, done):
        def read():
            stored, rows = self.tournaments.values(), self._world.store.rows
            due = [t.header.id for t in stored if t.due_at is not None and t.due_at <= now]
            parked = [
                Parked(t.header.id, m.table, t.header.terms.settings.is_correspondence)
                for t in stored
                for m in t.meetings.values()
                if t.header.status == "running" and not m.points
                if m.table in rows and rows[m.table].room.parked
            ]
            return Survey(due, list(self.scorecards.values()), parked)

        self._read(read, done)

    def load(self, tournament, done):
        def read():
            stored = self.tournaments[tournament]
            users = {number: self._users[stored.users[number]] for number in stored.entrants}
            entrants = [stored.entrants[number] for number in sorted(stored.entrants)]
            people = People(None, stored.organiser, users)
            return LiveTournament(stored.header, people, entrants, stored.meetings.values())

        self._read(read, done)

    def save(self, change, done):
        self._world.store.write(
            partial(self._save, change),
            lambda result: done(unavailable() if isinstance(result, OSError) else result),
        )

    def _read(self, read, done):
        """What it finds may be out of date by the time that it is answered."""
        store = self._world.store
        found = unavailable() if store.fails else read()
        self._world.loop.call_later(min(store.delay, 0.1), partial(done, found))

    def _save(self, change):
        stored = self.tournaments[change.header.id]
        if stored.header.version != change.header.version - 1:
            return Outdated()
        self._world.results.changed(stored, change)
        stored.header, stored.due_at = change.header, change.due_at
        stored.entrants = {
            n: each for n, each in (stored.entrants | change.entrants).items() if each
        }
        stored.users |= change.newcomers
        stored.meetings |= change.meetings
        for room in change.rooms:
            self._world.store.rows[room.id] = Row(room, 1, is_held=False, wake_at=0)
        self._world.audit.stored([SaveRoom(room, 1) for room in change.rooms])
        for table in change.counted:
            self.scorecards.pop(table, None)
        return None


class Results:
    """Checks that each pairing is made once, and each result counted once."""

    def __init__(self, audit):
        self._counts = audit.counts
        self._require = lambda holds, fault: audit.require(holds, "tournaments", fault)
        self._opened, self._parked, self._places = set(), set(), {}

    def hall_stored(self, writes):
        scored = {write.match for write in writes if isinstance(write, Scorecard)}
        for write in writes:
            if isinstance(write, Result):
                self._places[write.match] = tuple(write.outcome.places), write.settings
            elif isinstance(write, SaveRoom) and (room := write.room).tournament:
                self._parked |= {room.id} if room.parked else set()
        ended = {write.match for write in writes if isinstance(write, Result)}
        rooms = [write.room for write in writes if isinstance(write, SaveRoom)]
        due = {room.match for room in rooms if room.tournament} & ended
        self._require(due <= scored, "a last move and its scorecard were stored apart")

    def changed(self, stored, change):
        tables = [room.id for room in change.rooms]
        self._require(self._opened.isdisjoint(tables), "a table was opened twice")
        self._opened.update(tables)
        self._counts["tournament tables"] += len(tables)
        self._counts["tournaments ended"] += stored.header.status != change.header.status == "over"
        for number, meeting in change.meetings.items():
            old = stored.meetings.get(number)
            self._require(not (old and old.points), "a result was counted twice")
            is_same = not old or (old.table, old.players) == (meeting.table, meeting.players)
            self._require(is_same, "a pairing was made twice")
            is_whole = meeting.is_open == (meeting.table in self._opened)
            self._require(is_whole, "a pairing and its table were stored apart")
            if meeting.table and meeting.points:
                self._check_result(meeting)
        self._check_system(change.header.terms, (stored.meetings | change.meetings).values())

    def shown(self, stored, shown):
        for pairing in shown.pairings:
            meeting = stored.meetings.get(pairing.number)
            is_stored = meeting and meeting.is_open and meeting.table == pairing.table
            is_stored = is_stored and (meeting.points or not pairing.points)
            self._require(is_stored, "a pairing or a result was shown unstored")
        points = Counter(bye.user for bye in shown.byes)
        for pairing in shown.pairings:
            points.update(dict(zip(pairing.users, pairing.points or (), strict=False)))
        is_sum = all(abs(each.points - points[each.user.id]) < 1e-4 for each in shown.standings)
        self._require(is_sum, "the standings are not the sum of the results")

    def _check_result(self, meeting):
        self._counts["tournament results"] += 1
        if meeting.match is None:
            self._require(meeting.table in self._parked, "a table was given up for no reason")
            return
        places, settings = self._places.get(meeting.match, (None, None))
        is_true = places == meeting.places or (settings and settings.fewest_players)
        self._require(is_true, "a result is not its match's")

    def _check_system(self, terms, meetings):
        playing = Counter(player for m in meetings if not m.points for player in m.players)
        self._require(max(playing.values(), default=0) < 2, "someone has two matches at once")
        if terms.system in ("swiss", "round_robin") and terms.sizes == (2,):
            pairs = Counter(p for m in meetings for p in combinations(sorted(m.players), 2))
            pairs.update(m.players for m in meetings if not m.table and terms.system == "swiss")
            self._require(max(pairs.values(), default=0) < 2, "a pair or a bye was repeated")


class TournamentWorld(World):
    def __init__(self, seed):
        self.cups = None
        super().__init__(seed)
        self.results = Results(self.audit)
        self.store.on_stored = self._hall_stored

    def events(self):
        return super().events() | {self._hold: 10, self._enter: 30, self._go_to_a_pairing: 120}

    def pair(self, field, done):
        self.loop.call_later(self.chance.choice([0, 0.3]), lambda: done(systems.pair(field)))

    def _start(self):
        super()._start()
        self.cups = self.cups or TournamentStore(self)
        self.director = Director(self.hall, self.cups, self, self.loop, lambda: "term")

    def _hall_stored(self, writes):
        self.results.hall_stored(writes)
        for write in writes:
            if isinstance(write, Scorecard):
                self.cups.scorecards.setdefault(write.table, write)

    def _unfinished(self):
        return [each for each in self.cups.tournaments.values() if each.header.status != "over"]

    def _hold(self):
        chance = self.chance
        if len(self._unfinished()) >= _AT_ONCE:
            return
        game = self.hall.games.find(chance.choice(self.games).name)
        counts = [count for count in game.rules.game.seat_counts if count > 1]
        terms = {"game": game.name, "system": chance.choice(SYSTEMS), "rounds": 3, "duration": 20}
        # A larger realtime table that is deserted is called off sooner than the audit allows.
        terms |= {"seats": chance.choice(counts[: 1 if game.tick_seconds else 2])}
        terms |= {"starts_in": 1, "break_seconds": 0}
        asked = msgspec.convert(terms, CreateTournament)
        header = new_tournament(game, asked, self.loop.wall())
        settings = replace(header.terms.settings, countdown=chance.choice([0, 1]))
        header = replace(header, terms=replace(header.terms, settings=settings))
        self.cups.tournaments[header.id] = Stored(header, self.people[0].user)
        for person in chance.sample(self.people, chance.randint(2, 6)):
            self._act(header.id, partial(entries.join, person.user, 1000))

    def _enter(self):
        """Someone enters late, comes back or withdraws."""
        if unfinished := self._unfinished():
            user = self.chance.choice(self.people).user
            acts = [partial(entries.join, user, 1000)] * 4 + [partial(entries.leave, user.id)]
            self._act(self.chance.choice(unfinished).header.id, self.chance.choice(acts))

    def _go_to_a_pairing(self):
        def go(shown):
            for pairing in shown.pairings:
                for person in self.people:
                    is_called = person.user.id in pairing.users and not pairing.points
                    is_there = person.table == pairing.table
                    if is_called and not is_there and self.chance.random() < 0.3:
                        self.loop.call_soon(partial(person.go_to, pairing.table))

        if unfinished := self._unfinished():
            tournament = self.chance.choice(unfinished).header.id
            self.director.read(tournament, self._shown(tournament, go))

    def _act(self, tournament, action):
        self.director.act(tournament, action, self._shown(tournament))

    def _shown(self, tournament, then=lambda _: None):
        reply = self.expect_reply()

        def shown(live):
            is_refused = isinstance(live, Refusal)
            reply(live if is_refused else None)
            if not is_refused:
                view = views.tournament(live, views.Selection(), None, 0)
                self.results.shown(self.cups.tournaments[tournament], view)
                then(view)

        return shown

    def _wind_down(self):
        super()._wind_down()
        is_done = not (self._unfinished() or self.cups.scorecards)
        self.audit.require(is_done, "tournaments", "a tournament never ended")
