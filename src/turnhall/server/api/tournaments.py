"""The requests about tournaments. The leader has them in memory, and the store lists them."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Annotated, TypeVar, cast

from msgspec import Meta
from sqlalchemy import Connection

from turnhall.language import tr
from turnhall.protocol.commands import Request
from turnhall.protocol.limits import (
    ENTRIES,
    ENTRIES_PER_USER,
    NEW_TOURNAMENTS,
    PUBLIC_TOURNAMENTS_PER_USER,
    TOURNAMENTS_PER_USER,
)
from turnhall.protocol.messages import Page
from turnhall.protocol.refusal import Refusal, as_refusal
from turnhall.protocol.text import fold, tidy
from turnhall.protocol.tournaments import NextMatch, Stage, Tournament, TournamentListing
from turnhall.server.api.operation import (
    Call,
    Done,
    Paged,
    Wait,
    age_cursor,
    internal,
    operation,
    read_age,
)
from turnhall.server.router import Answer
from turnhall.store.play.ratings import ratings_in
from turnhall.store.tournaments import reading, writing
from turnhall.store.users.players import lock_users
from turnhall.tournaments import entries, progress, views
from turnhall.tournaments.director import Action
from turnhall.tournaments.live import LiveTournament
from turnhall.tournaments.terms import CreateTournament, new_tournament
from turnhall.tournaments.views import Selection

T = TypeVar("T")
Id = Annotated[str, Meta(max_length=100)]

MAX_NAME = 60
# How much of a tournament the reply to a change has.
_GLANCE = Selection(limit=100, pairings=100)
# How long `start` waits for the first tables.
_STARTING_SECONDS = 2


class ListTournaments(Paged, tag="tournaments", kw_only=True):
    """Public tournaments, newest first."""

    status: Stage | None = None
    game: str | None = None
    organiser: Id | None = None


class MyTournaments(Paged, kw_only=True):
    """The tournaments that you hold or have entered, newest first."""

    status: Stage | None = None


class GetTournament(Selection, tag="tournament", kw_only=True):
    """A tournament with its standings and pairings, as soon as their tag is not `after`."""

    tournament: Id
    after: str | None = None
    wait: Wait = 0


class AtTournament(Request, kw_only=True):
    tournament: Id


class GetNextMatch(AtTournament, tag="next_match", kw_only=True):
    """The table at which a tournament wants you, as soon as the tag is not `after`."""

    after: str | None = None
    wait: Wait = 0


class JoinTournament(AtTournament):
    """Enter a tournament, or come back to it."""


class LeaveTournament(AtTournament):
    """Be paired no more."""


class StartTournament(AtTournament):
    """Start a tournament now. For its organiser."""


class CancelTournament(AtTournament):
    """End a tournament as it stands. For its organiser."""


class RemoveEntrant(AtTournament, kw_only=True):
    """Take someone out of a tournament for good. For its organiser."""

    user: Annotated[str, Meta(max_length=200)]


class TournamentPage(Page[TournamentListing], frozen=True):
    pass


class CallOff(AtTournament, kw_only=True):
    organiser: str


class TellTournaments(Request, kw_only=True):
    user: str


@operation("POST", "/api/tournaments")
async def create_tournament(call: Call, request: CreateTournament) -> Tournament:
    user, limits = call.user, call.site.limits
    if user.guest:
        raise Refusal("forbidden", tr("Only registered users hold tournaments. Register first."))
    name = _read_name(request.name or "")
    if name:
        call.hall.tables.restrictions.check_silence(user.id, call.hall.wall())
    header = new_tournament(call.hall.games.find(request.game), request, call.hall.wall())
    limits.spend(NEW_TOURNAMENTS, user.id)

    def add(db: Connection) -> None:
        lock_users(db, [user.id])
        held, public = reading.count_held(db, user.id)
        is_over_public = request.public and public >= PUBLIC_TOURNAMENTS_PER_USER
        if limits.enabled and (held >= TOURNAMENTS_PER_USER or is_over_public):
            why = tr(
                "You can hold up to {most} tournaments at once, of which {public} can be public.",
                most=TOURNAMENTS_PER_USER,
                public=PUBLIC_TOURNAMENTS_PER_USER,
            )
            raise Refusal("rate_limited", why)
        writing.add(db, header, user.id, name)

    await call.site.database.write_at_once(add)
    return cast("Tournament", await call.run(GetTournament(tournament=header.id)))


@operation("GET", "/api/tournaments")
async def list_tournaments(call: Call, request: ListTournaments) -> TournamentPage:
    game = call.hall.games.find(request.game).name if request.game else None
    return await _page(call, request, None, game, request.organiser)


@operation("GET", "/api/me/tournaments")
async def my_tournaments(call: Call, request: MyTournaments) -> TournamentPage:
    return await _page(call, request, call.user.id, None, None)


@operation("GET", "/api/tournaments/{tournament}", at_leader=True)
async def get_tournament(call: Call, request: GetTournament) -> Tournament:
    read = partial(_ask, call, request.tournament, partial(_view, call, request))
    with call.site.director.followers.following(_key(request.tournament)) as changed:
        return await call.poll(changed, read, request.after, request.wait)


@operation("GET", "/api/tournaments/{tournament}/next", at_leader=True)
async def next_match(call: Call, request: GetNextMatch) -> NextMatch:
    user = call.user.id
    read = partial(_ask, call, request.tournament, partial(views.next_match, user=user))
    with call.site.director.followers.following(_key(request.tournament), user) as changed:
        return await call.poll(changed, read, request.after, request.wait)


@operation("POST", "/api/tournaments/{tournament}/join", at_leader=True)
async def join_tournament(call: Call, request: JoinTournament) -> Tournament:
    user, limits, database = call.user, call.site.limits, call.site.database
    call.hall.tables.restrictions.check_player(user)
    limits.spend(ENTRIES, user.id)
    game, organiser = await _ask(
        call, request.tournament, lambda live: (live.terms.settings.game, live.people.organiser)
    )
    if user.id in call.hall.tables.blocks.blocked_by(organiser.id):
        raise Refusal("forbidden", tr("You cannot enter this tournament."))
    if limits.enabled:
        entered = await database.read(reading.count_entered, user.id, _key(request.tournament))
        if entered >= ENTRIES_PER_USER:
            why = tr("You can be in up to {most} tournaments at once.", most=ENTRIES_PER_USER)
            raise Refusal("rate_limited", why)
    rating = (await database.read(ratings_in, game, [user.id]))[user.id]
    return await _change(call, request, partial(entries.join, user, rating.points))


@operation("POST", "/api/tournaments/{tournament}/leave", at_leader=True)
async def leave_tournament(call: Call, request: LeaveTournament) -> Tournament:
    return await _change(call, request, partial(entries.leave, call.user.id))


@operation("POST", "/api/tournaments/{tournament}/start", at_leader=True)
async def start_tournament(call: Call, request: StartTournament) -> Tournament:
    changed = asyncio.Event()
    with call.site.director.followers.following(_key(request.tournament)) as signal:
        signal.add(changed.set)
        shown = await _change(call, request, partial(progress.start, call.user.id))
        with suppress(TimeoutError):
            async with asyncio.timeout(_STARTING_SECONDS):
                while shown.status == "running" and not shown.pairings:
                    await changed.wait()
                    changed.clear()
                    shown = await _ask(call, shown.id, partial(_view, call, _GLANCE))
    return shown


@operation("POST", "/api/tournaments/{tournament}/cancel", at_leader=True)
async def cancel_tournament(call: Call, request: CancelTournament) -> Tournament:
    return await _change(call, request, partial(progress.cancel, call.user.id))


@operation("POST", "/api/tournaments/{tournament}/remove", at_leader=True)
async def remove_entrant(call: Call, request: RemoveEntrant) -> Tournament:
    return await _change(call, request, partial(entries.remove, call.user.id, request.user.strip()))


@internal(at_leader=True)
async def call_off(call: Call, request: CallOff) -> Done:
    """Cancel a tournament for a moderator, who has erased its name."""
    call.site.director.account_changed(request.organiser)
    await _ask(call, request.tournament, lambda _: None, progress.call_off)
    return Done()


@internal(at_leader=True)
async def tell_tournaments(call: Call, request: TellTournaments) -> Done:
    call.site.director.account_changed(request.user)
    return Done()


async def _page(
    call: Call,
    request: ListTournaments | MyTournaments,
    user: str | None,
    game: str | None,
    organiser: str | None,
) -> TournamentPage:
    before, size = read_age(request.cursor), request.size
    found = await call.site.database.read(
        reading.listed, user, request.status, game, organiser, before, size + 1
    )
    more = age_cursor(found[size - 1].created, found[size - 1].id) if len(found) > size else None
    return TournamentPage(found[:size], more)


async def _change(call: Call, request: AtTournament, action: Action) -> Tournament:
    return await _ask(call, request.tournament, partial(_view, call, _GLANCE), action)


async def _ask(
    call: Call, tournament: str, read: Callable[[LiveTournament], T], action: Action | None = None
) -> T:
    """Read something from a tournament as it is stored, after any action."""
    answer, director = Answer[T](), call.site.director

    def shown(live: LiveTournament | Refusal) -> None:
        try:
            answer.set(live if isinstance(live, Refusal) else read(live))
        except Exception as error:
            answer.set(as_refusal(error))

    if action:
        director.act(_key(tournament), action, shown)
    else:
        director.read(_key(tournament), shown)
    return await answer.get()


def _view(call: Call, asked: Selection, live: LiveTournament) -> Tournament:
    user = call.user if call.caller else None
    return views.tournament(live, asked, user, call.hall.wall())


def _read_name(given: str) -> str | None:
    if len(given) > 8 * MAX_NAME or len(name := tidy(given)) > MAX_NAME:
        why = tr("A tournament's name can have up to {most} characters.", most=MAX_NAME)
        raise Refusal("bad_request", why)
    return name if fold(name) else None


def _key(tournament: str) -> str:
    return tournament.strip().lower()
