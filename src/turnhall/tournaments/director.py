"""Run every tournament. In a cluster, only the leader's director does.

A tournament has one writer, which stores and then shows, as a table does. All that is still to be
done can be read from the store, so after any failure the tournament is simply loaded again.
"""

import logging
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, TypeAlias

from msgspec import Struct

from turnhall.hall.hall import Hall
from turnhall.hall.table.writes import Scorecard
from turnhall.hall.timekeeper import Loop
from turnhall.language import tr
from turnhall.protocol.refusal import Moved, Refusal, server_error, unavailable
from turnhall.tournaments import progress, rounds
from turnhall.tournaments.followers import Followers
from turnhall.tournaments.interface import Outdated, Pairer, Parked, Survey, TournamentStorage
from turnhall.tournaments.live import LiveTournament
from turnhall.tournaments.rows import Change, People
from turnhall.tournaments.systems.field import Group

# One change to a tournament, at this time of day. It raises a `Refusal` before it changes anything.
Action: TypeAlias = Callable[[LiveTournament, float], None]
# Given the tournament as it is stored. It must be read at once, and not kept.
Shown: TypeAlias = Callable[[LiveTournament | Refusal], None]

LOOK_SECONDS = 1.0
# How long a parked table is given to carry on: in a live tournament, and in one by days.
PARKED_SECONDS = 120, 6 * 3600
# Between the transactions of a large round.
_PAUSE_SECONDS = 0.03
# An arena is in no hurry, so it rests for this many times as long as a transaction took.
_ARENA_REST, _LONGEST_PAUSE_SECONDS = 4, 0.25
_IDLE_SECONDS = 120
# After a fault of our own, so that the log is not flooded.
_BROKEN_SECONDS = 30
# With more entrants than this, those who follow a tournament are told at each look, and no sooner.
_SMALL_FIELD = 50
# Once this many meetings are in memory, idle tournaments leave it at once.
_KEPT_MEETINGS = 200_000

log = logging.getLogger(__name__)


class _Desk(Struct, eq=False):
    """One tournament, and all that waits for it."""

    id: str
    live: LiveTournament | None = None
    readers: list[Shown] = []
    actions: list[tuple[Action, Shown | None]] = []
    # The answers that wait for the change that is being stored.
    answers: list[tuple[Shown, Refusal | None]] = []
    is_busy: bool = False
    is_pairing: bool = False
    has_stale_people: bool = False
    has_news: bool = False
    wanted_at: float = 0
    saving_since: float = 0


class Director:
    def __init__(
        self,
        hall: Hall,
        storage: TournamentStorage,
        pairer: Pairer,
        loop: Loop,
        term: Callable[[], Hashable],
    ) -> None:
        """`term` is None while this node does not lead, and changes if its memory is in doubt."""
        self._hall = hall
        self._storage = storage
        self._pairer = pairer
        self._loop = loop
        self._term_now = term
        self._term: Hashable = None
        self._desks: dict[str, _Desk] = {}
        self.followers = Followers(loop)
        self._parked_since: dict[str, float] = {}
        self._broken_until: dict[str, float] = {}
        self._is_surveying = False
        self._timer = loop.call_soon(self._look)

    def read(self, tournament: str, shown: Shown) -> None:
        if desk := self._desk_for(tournament, shown):
            desk.readers.append(shown)
            self._serve(desk)

    def act(self, tournament: str, action: Action, shown: Shown | None = None) -> None:
        """Make a change. Those that come while another is being stored share the next commit."""
        if desk := self._desk_for(tournament, shown):
            desk.actions.append((action, shown))
            self._serve(desk)

    def account_changed(self, user: str) -> None:
        """Follow a new name, a ban, a deletion or a guest's login, in the tournaments in memory."""
        for desk in list(self._desks.values()):
            live = desk.live
            if live is None or user in live.numbers or user == live.people.organiser.id:
                desk.has_stale_people = True
                self._serve(desk)

    def close(self) -> None:
        self._timer.cancel()
        self._term_now = lambda: None
        self._leads()

    def _leads(self) -> bool:
        if (term := self._term_now()) != self._term:
            self._term = term
            for desk in list(self._desks.values()):
                self._drop(desk, unavailable())
            self.followers.tell_everyone()
        return term is not None

    def _desk_for(self, tournament: str, shown: Shown | None) -> _Desk | None:
        if not self._leads():
            if shown:
                shown(Moved())
            return None
        desk = self._desks.get(tournament) or self._desks.setdefault(tournament, _Desk(tournament))
        desk.wanted_at = self._loop.time()
        return desk

    def _look(self) -> None:
        self._timer = self._loop.call_later(LOOK_SECONDS, self._look)
        if not self._leads():
            return
        held = sum(len(desk.live.meetings) for desk in self._desks.values() if desk.live)
        idle_at = self._loop.time() - (_IDLE_SECONDS if held < _KEPT_MEETINGS else 2 * LOOK_SECONDS)
        for desk in list(self._desks.values()):
            self._announce(desk)
            if desk.wanted_at < idle_at and not (desk.is_busy or desk.is_pairing):
                del self._desks[desk.id]
        if not (self._is_surveying or self._hall.commits.is_down):
            self._is_surveying = True
            self._storage.survey(self._loop.wall(), self._surveyed)

    def _surveyed(self, survey: Survey | Exception) -> None:
        self._is_surveying = False
        if isinstance(survey, Exception):
            return
        work: dict[str, list[Scorecard]] = {tournament: [] for tournament in survey.due}
        for scorecard in (*survey.scorecards, *self._given_up(survey.parked)):
            work.setdefault(scorecard.tournament, []).append(scorecard)
        now = self._loop.time()
        self._broken_until = {key: at for key, at in self._broken_until.items() if at > now}
        for tournament, scorecards in work.items():
            if tournament not in self._broken_until and (desk := self._desk_for(tournament, None)):
                desk.actions += [
                    (partial(progress.count, scorecard), None) for scorecard in scorecards
                ]
                desk.actions.append((partial(self._pair_if_due, desk), None))
                self._loop.call_soon(partial(self._serve, desk))

    def _given_up(self, parked: list[Parked]) -> list[Scorecard]:
        """A scorecard of no result, for each table that has been parked for too long."""
        now = self._hall.time.now()
        since = self._parked_since = {p.table: self._parked_since.get(p.table, now) for p in parked}
        late = (p for p in parked if now - since[p.table] >= PARKED_SECONDS[p.is_correspondence])
        return [Scorecard(each.tournament, each.table) for each in late]

    def _serve(self, desk: _Desk) -> None:
        if desk.is_busy or self._desks.get(desk.id) is not desk:
            return
        if desk.live is None:
            self._storage.load(desk.id, self._waiting(desk, self._loaded))
        elif desk.has_stale_people:
            desk.has_stale_people = False
            self._storage.people(desk.id, self._waiting(desk, self._know))
        else:
            self._guarded(desk, partial(self._work, desk, desk.live))

    def _work(self, desk: _Desk, live: LiveTournament) -> None:
        while desk.readers:
            desk.readers.pop()(live)
        if not desk.actions:
            return
        now, status = self._loop.wall(), live.header.status
        while desk.actions:
            action, shown = desk.actions[0]
            refusal = None
            try:
                action(live, now)
            except Refusal as error:
                refusal = error
            del desk.actions[0]
            desk.answers += [(shown, refusal)] if shown else []
        progress.advance(live, now)
        if change := live.take_change():
            change.due_at = progress.due_at(live)
            saved = partial(self._saved, change, live.header.status != status)
            desk.saving_since = self._loop.time()
            self._storage.save(change, self._waiting(desk, saved))
        else:
            self._answer(desk, live)

    def _loaded(self, desk: _Desk, live: LiveTournament | None) -> None:
        if live is None:
            self._drop(desk, Refusal("not_found", tr("There is no such tournament.")))
            return
        desk.live = live
        desk.actions.append((_only_advance, None))

    def _know(self, desk: _Desk, people: People) -> None:
        assert desk.live
        desk.live.know(people)
        desk.has_news = True
        desk.actions.append((_only_advance, None))

    def _saved(self, change: Change, is_new_status: bool, desk: _Desk, _: None) -> None:
        live = desk.live
        assert live
        self._answer(desk, live)
        desk.has_news = True
        if is_new_status and live.header.status == "over":
            self.followers.tell_everyone(desk.id)
        elif is_new_status or len(live.entrants) <= _SMALL_FIELD:
            self._announce(desk)
        self.followers.tell_users(desk.id, change.concerns)
        if not self._hall.loader.passes_on:
            # In a cluster they are left for every node to take its share.
            for room in change.rooms:
                self._hall.loader.fetch(room.id, lambda _: None)
        has_more = live.unopened if live.header.status == "running" else change.due_at == 0
        if is_new_status or has_more or live.header.next_round_at:
            again = partial(self.act, desk.id, partial(self._pair_if_due, desk))
            self._loop.call_later(self._pause(desk, live) if has_more else 0, again)

    def _pause(self, desk: _Desk, live: LiveTournament) -> float:
        """A slow transaction shows that the server is busy."""
        took = self._loop.time() - desk.saving_since if live.terms.system == "arena" else 0
        return min(max(_PAUSE_SECONDS, _ARENA_REST * took), _LONGEST_PAUSE_SECONDS)

    def _pair_if_due(self, desk: _Desk, live: LiveTournament, now: float) -> None:
        """Begin to work out a round. The tournament takes other changes meanwhile."""
        if desk.live is not live or desk.is_pairing or not rounds.is_time_to_pair(live, now):
            return
        if self._hall.games.get(live.terms.settings.game) is None:
            progress.call_off(live, now)
        elif not (live.terms.system == "arena" and self._hall.limits.is_overloaded):
            desk.is_pairing = True
            field = rounds.field_of(live, self._hall.tables.blocks, now)
            self._pairer.pair(field, partial(self._paired, desk))

    def _paired(self, desk: _Desk, groups: list[Group] | Exception) -> None:
        if isinstance(groups, Exception):
            self._fail(desk, groups)
        elif self._leads():
            desk.actions.append((partial(self._seat, desk, groups), None))
            self._serve(desk)

    def _seat(self, desk: _Desk, groups: list[Group], live: LiveTournament, now: float) -> None:
        desk.is_pairing = False
        if live.header.status != "running":
            return
        if groups or live.terms.system == "arena":
            progress.begin_round(live, groups, now)
        else:
            progress.finish(live, now)

    def _waiting(self, desk: _Desk, then: Callable[[_Desk, Any], None]) -> Callable[[Any], None]:
        """Hold a desk until the store answers. After an error, nothing in memory is trusted."""
        desk.is_busy = True

        def answered(result: object) -> None:
            if not self._leads() or self._desks.get(desk.id) is not desk:
                return
            if isinstance(result, Refusal | Outdated):
                self._drop(desk, unavailable())
            elif isinstance(result, Exception):
                self._fail(desk, result)
            else:
                self._guarded(desk, partial(then, desk, result))
                desk.is_busy = False
                self._serve(desk)

        return answered

    def _guarded(self, desk: _Desk, work: Callable[[], None]) -> None:
        try:
            work()
        except Exception as error:
            self._fail(desk, error)

    def _fail(self, desk: _Desk, error: Exception) -> None:
        log.error("Tournament %s failed, and will be loaded again", desk.id, exc_info=error)
        self._broken_until[desk.id] = self._loop.time() + _BROKEN_SECONDS
        self._drop(desk, server_error())

    def _drop(self, desk: _Desk, why: Refusal) -> None:
        if self._desks.get(desk.id) is desk:
            del self._desks[desk.id]
        waiting = [*desk.readers, *(s for _, s in desk.actions), *(s for s, _ in desk.answers)]
        desk.readers, desk.actions, desk.answers = [], [], []
        for shown in filter(None, waiting):
            shown(why)
        if desk.live:
            # A change that failed may have been stored all the same.
            self.followers.tell_everyone(desk.id)

    def _answer(self, desk: _Desk, live: LiveTournament) -> None:
        while desk.answers:
            shown, refusal = desk.answers.pop()
            shown(refusal or live)

    def _announce(self, desk: _Desk) -> None:
        if desk.has_news:
            desk.has_news = False
            self.followers.tell_audience(desk.id)


def _only_advance(live: LiveTournament, now: float) -> None:
    """An action that does nothing. Every batch of actions ends with `advance`."""
