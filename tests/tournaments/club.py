"""The hall's bench, with a director on the same hand-turned clock and real database."""

from functools import partial

import msgspec
from sqlalchemy import select, update

from tests.hall.bench import GAMES, Bench
from tests.support.timed_games import Cafe
from turnhall.protocol.refusal import Refusal, unavailable
from turnhall.store import schema
from turnhall.store.tournaments import reading, writing
from turnhall.tournaments import entries, progress, systems, views
from turnhall.tournaments.director import Director
from turnhall.tournaments.interface import Outdated
from turnhall.tournaments.terms import CreateTournament, new_tournament

COUNTDOWN = 3.2
# A look at the scorecards, a break, and a look at what is due.
BREAK = 7.2
DRAWN = 4, 0, 1, 7, 2, 6, 3, 5, 8


class Shelf:
    """The director's storage. It fails when the bench's disk does."""

    def __init__(self, disk):
        self._disk = disk
        self.survey = partial(self._answer, reading.survey)
        self.load = partial(self._answer, reading.load)
        self.people = partial(self._answer, reading.people)
        self.save = partial(self._answer, writing.save)

    def _answer(self, query, argument, done):
        def finish():
            fails = self._disk.fails if query is writing.save else None
            try:
                result = None if fails == "before" else self._disk.run(query, argument)
            except Outdated as error:
                result = error
            done(unavailable() if fails else result)

        self._disk.loop.call_later(self._disk.delay, finish)


class Club(Bench):
    def __init__(self, games=(*GAMES, Cafe)):
        super().__init__(games)

    def restart(self, games=(*GAMES, Cafe), downtime=0.0):
        super().restart(games, downtime)
        self.director = self.new_director()

    def player(self):
        player = super().player()
        self._change_account(player, password_hash="!")
        return player

    def new_director(self):
        return Director(self.hall, Shelf(self.disk), self, self.loop, lambda: "term")

    def pair(self, field, done):
        self.loop.call_soon(lambda: done(systems.pair(field)))

    def hold(self, system, entrants=0, game="tictactoe", **terms):
        return Cup(self, entrants, {"game": game, "system": system, **terms})

    def jump(self, seconds):
        """Let a long time pass, by the day's clock too."""
        self.restart(downtime=seconds)
        self.run(1.2)

    def notices(self, player):
        query = select(schema.inbox.c.kind).where(
            schema.inbox.c.user_id == player.user.id, schema.inbox.c.tournament.is_not(None)
        )
        kinds = self.disk.run(lambda db: db.scalars(query.order_by(schema.inbox.c.id)).all())
        return [kind for kind in kinds if kind == "paired" or kind.startswith("tournament")]

    def ban(self, player):
        self._change_account(player, banned=True)
        self.director.account_changed(player.user.id)

    def _change_account(self, player, **values):
        theirs = update(schema.users).where(schema.users.c.id == player.user.id)
        self.disk.run(lambda db: db.execute(theirs, values))


class Cup:
    """One tournament. Its `players` are in the order of their seeds."""

    def __init__(self, club, entrants, terms):
        self.club, self.organiser = club, club.player()
        asked = msgspec.convert(terms, CreateTournament)
        header = new_tournament(club.hall.games.find(asked.game), asked, club.loop.wall())
        club.disk.run(writing.add, header, self.organiser.user.id, None)
        self.id, self.players = header.id, []
        for _ in range(entrants):
            self.enter()

    def ask(self, action, director=None):
        """Return "ok", or the code that the action is refused with."""
        answers = []
        (director or self.club.director).act(self.id, action, answers.append)
        self.club.run(0.1)
        return answers[0].code if isinstance(answers[0], Refusal) else "ok"

    def enter(self):
        player = self.club.player()
        assert self.join(player) == "ok"
        self.players.append(player)
        return player

    def join(self, player):
        return self.ask(partial(entries.join, player.user, 1000))

    def leave(self, player):
        return self.ask(partial(entries.leave, player.user.id))

    def start(self):
        assert self.ask(partial(progress.start, self.organiser.user.id)) == "ok"
        return self

    def view(self, **page):
        shown, asked = [], views.Selection(**page)
        self.club.director.read(
            self.id, lambda live: shown.append(views.tournament(live, asked, None, 0))
        )
        self.club.run()
        return shown[0]

    def points(self):
        """By seed."""
        return [each.points for each in sorted(self.view().standings, key=lambda s: s.seed)]

    def ranks(self):
        """The seeds from 0, in the order of the standings."""
        return [each.seed - 1 for each in self.view().standings]

    def tables(self):
        """The players at each table that is in play, by seat. They are watching it."""
        by_id = {player.user.id: player for player in self.players}
        pairings = self.view(show="playing").pairings
        return [[by_id[user].watch(each.table) for user in each.users] for each in pairings]

    def play_round(self, tables=None):
        """The better seed wins, since the others resign from the worst up."""
        for players in self.tables() if tables is None else tables:
            for player in sorted(players, key=self.players.index)[:0:-1]:
                player.do("resign")
        self.club.run(BREAK)

    def play_out(self):
        for _ in range(30):
            if self.view().status == "over":
                return self.view()
            self.play_round()
        raise AssertionError("It never ended.")


def draw(players):
    players[0].bench.run(COUNTDOWN)
    for ply, cell in enumerate(DRAWN):
        players[ply % 2].move(cell)
