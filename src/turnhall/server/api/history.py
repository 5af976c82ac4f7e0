"""Profiles, leaderboards and finished matches."""

import asyncio
import time
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from turnhall.hall.accounts import Account
from turnhall.hall.commands import Request
from turnhall.hall.messages import Page
from turnhall.hall.records import Archived, Record, Summary, write_record
from turnhall.hall.refusal import Refusal
from turnhall.hall.replays import Frame, add_frame, positions
from turnhall.rules.errors import Disagreement
from turnhall.rules.outcome import Seat
from turnhall.server.api.operation import Call, Paged, operation, read_cursor
from turnhall.store import history, ratings

FRAMES_PER_PAGE = 500
# A replay gives way to the live tables this often.
_SLICE_SECONDS = 0.002


class GetUser(Request, tag="user", kw_only=True):
    """A user, by id or by name."""

    user: str


class GetHistory(Paged, tag="history", kw_only=True):
    """A user's finished matches, newest first. Private, unrated ones are for their players."""

    user: str
    game: str | None = None


class RatingChart(Request, kw_only=True):
    """A user's rating after each of their newest rated matches."""

    user: str
    game: str


class Leaderboard(Paged, kw_only=True):
    """A game's players by rating, with provisional ratings last."""

    game: str


class GetRecord(Request, tag="record", kw_only=True):
    """The record of a finished match."""

    match: str


class Replay(Request, kw_only=True):
    """A finished match, position by position."""

    match: str
    seat: Seat | None = None
    cursor: str | None = None
    limit: Annotated[int, Meta(ge=1)] = FRAMES_PER_PAGE


class GameRating(Struct):
    rating: int
    matches: int
    provisional: bool


class Profile(Struct):
    id: str
    name: str
    guest: bool
    bot: bool
    created: float
    ratings: dict[str, GameRating]


@operation("GET", "/api/users/{user}")
async def profile(call: Call, request: GetUser) -> Profile:
    account = await _account(call, request.user)
    user = account.user
    rated = await call.site.database.read(ratings.ratings_of, user.id)
    shown = {game: GameRating(r.points, r.matches, r.provisional) for game, r in rated.items()}
    return Profile(user.id, user.name, user.guest, user.bot, account.created, shown)


@operation("GET", "/api/users/{user}/matches")
async def matches(call: Call, request: GetHistory) -> Page[Summary]:
    user = (await _account(call, request.user)).user.id
    game = _game_name(call, request.game) if request.game else None
    before = read_cursor(request.cursor)
    asked = user, call.user_id, game, before, request.size
    items, more = await call.site.database.read(history.history, *asked)
    return Page(items, None if more is None else str(more))


@operation("GET", "/api/users/{user}/ratings/{game}")
async def rating_chart(call: Call, request: RatingChart) -> list[ratings.ChartPoint]:
    user = (await _account(call, request.user)).user.id
    return await call.site.database.read(ratings.chart, user, _game_name(call, request.game))


@operation("GET", "/api/leaderboards/{game}")
async def leaderboard(call: Call, request: Leaderboard) -> Page[ratings.Standing]:
    game, size = call.hall.games.find(request.game).name, request.size
    offset = read_cursor(request.cursor) or 0
    found = await call.site.database.read(ratings.leaderboard, game, offset, size + 1)
    return Page(found[:size], str(offset + size) if len(found) > size else None)


@operation("GET", "/api/matches/{match}")
async def record(call: Call, request: GetRecord) -> Record:
    return await asyncio.to_thread(write_record, await find_match(call, request.match))


@operation("GET", "/api/matches/{match}/replay")
async def replay(call: Call, request: Replay) -> Page[Frame]:
    match, seat = await find_match(call, request.match), request.seat
    if seat is not None:
        if not 0 <= seat < match.summary.seats:
            raise Refusal("bad_request", f"The seats are 0 to {match.summary.seats - 1}.")
        player = match.summary.players[seat].user
        if not (match.is_open or (player and player.id == call.user_id)):
            raise Refusal("forbidden", "This game keeps each seat's view to that seat's player.")
    game = call.hall.games.get(match.summary.game)
    if game is None:
        raise Refusal("not_found", "This game is no longer served, so there is no replay.")
    first = read_cursor(request.cursor) or 0
    end = first + min(request.limit, FRAMES_PER_PAGE)
    can_stop_early = all(logged.kind != "takeback" for logged in match.log)
    frames: list[Frame] = []
    pause_at = time.monotonic() + _SLICE_SECONDS
    try:
        for position in positions(match, game.rules):
            add_frame(frames, position, seat)
            if can_stop_early and len(frames) > end:
                break
            if time.monotonic() > pause_at:
                await asyncio.sleep(0)
                pause_at = time.monotonic() + _SLICE_SECONDS
    except Disagreement:
        raise Refusal("not_found", "The rules have changed, so there is no replay.") from None
    return Page(frames[first:end], str(end) if len(frames) > end else None)


async def _account(call: Call, user: str) -> Account:
    """An id comes before a name, so that no name can take over the links to a user."""
    by_id, by_name = await call.site.users.by_id_and_name(user[:256])
    if not by_id and len(by_name) > 1:
        spellings = " and ".join(account.user.name for account in by_name)
        raise Refusal("bad_request", f"That name could be {spellings}. Spell it exactly.")
    account = next(iter(by_id or by_name), None)
    if account is None:
        raise Refusal("not_found", "There is no such user.")
    return account


async def find_match(call: Call, match_id: str) -> Archived:
    """A finished match, closed if its game keeps its records closed today."""
    match = await call.site.database.read(history.archived, match_id)
    if match is None:
        raise Refusal("not_found", "No finished match has that id.")
    game = call.hall.games.get(match.summary.game)
    return replace(match, is_open=False) if game and not game.rules.game.open_record else match


def _game_name(call: Call, name: str) -> str:
    """History outlasts a game that is no longer served."""
    game = call.hall.games.get(name)
    return game.name if game else name
