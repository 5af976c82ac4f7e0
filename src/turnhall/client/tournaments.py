"""Hold a tournament, enter one, and follow it."""

import asyncio
from collections.abc import Mapping
from typing import Any, Literal, TypedDict, Unpack

from turnhall.client.messages import Clock, read
from turnhall.client.requests import Requests
from turnhall.protocol import tournaments
from turnhall.protocol.messages import Page
from turnhall.protocol.tournaments import Stage, System

# A socket has no long polls, so a tournament is asked again after this long.
POLL_SECONDS = 0.5


class TournamentListing(tournaments.TournamentListing, frozen=True, kw_only=True):
    """A tournament's terms, and how far it has got."""

    clock: Clock | None = None  # type: ignore[assignment]


class Tournament(tournaments.Tournament, frozen=True, kw_only=True):
    """A tournament, with a page of its standings and a page of its pairings."""

    clock: Clock | None = None  # type: ignore[assignment]


class TournamentTerms(TypedDict, total=False):
    name: str
    options: Mapping[str, Any]
    seats: int
    rated: bool
    clock: Clock
    rounds: int
    duration: float
    starts_in: float
    break_seconds: float
    public: bool
    programs: bool
    weekly: bool
    time_zone: str


class Selection(TypedDict, total=False):
    offset: int
    limit: int
    pairings: int
    before: int
    show: Literal["all", "playing", "page"]
    round: int
    user: str


class TournamentRequests(Requests):
    async def create_tournament(
        self, game: str, system: System, **terms: Unpack[TournamentTerms]
    ) -> Tournament:
        """Hold a tournament. That does not enter you."""
        made = await self.ask("create_tournament", game=game, system=system, **terms)
        return read(Tournament, made)

    async def tournaments(
        self, game: str | None = None, status: Stage | None = None, cursor: str | None = None
    ) -> Page[TournamentListing]:
        """Public tournaments, newest first."""
        page = await self.ask("tournaments", game=game, status=status, cursor=cursor)
        return read(Page[TournamentListing], page)

    async def tournament(self, tournament: str, **page: Unpack[Selection]) -> Tournament:
        return await self._at_tournament("tournament", tournament, **page)

    async def tournament_result(self, tournament: str) -> Tournament:
        """Wait until a tournament is over."""
        while (await self.tournament(tournament, limit=0, pairings=0)).status != "over":  # noqa: ASYNC110
            await asyncio.sleep(POLL_SECONDS)
        return await self.tournament(tournament)

    async def join_tournament(self, tournament: str) -> Tournament:
        """Enter, or come back."""
        return await self._at_tournament("join_tournament", tournament)

    async def leave_tournament(self, tournament: str) -> Tournament:
        """Be paired no more. A match that has been paired is still played."""
        return await self._at_tournament("leave_tournament", tournament)

    async def start_tournament(self, tournament: str) -> Tournament:
        """As its organiser, start a tournament now."""
        return await self._at_tournament("start_tournament", tournament)

    async def _at_tournament(self, kind: str, tournament: str, **fields: Any) -> Tournament:
        """Make a request that is safe to send again."""
        request = {"type": kind, "tournament": tournament, **fields}
        return read(Tournament, await self._connection.ask(request, resend=True))
