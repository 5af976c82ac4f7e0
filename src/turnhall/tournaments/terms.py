"""Check what an organiser asks for, and make the header of a new tournament."""

import secrets
from datetime import UTC, datetime, timedelta, tzinfo
from functools import cache
from typing import Annotated, Any
from zoneinfo import ZoneInfo, available_timezones

from msgspec import Meta
from msgspec.structs import replace

from turnhall.hall.catalogue import Offered
from turnhall.hall.table.teams import fixed_teams
from turnhall.language import tr
from turnhall.protocol.commands import Request
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.settings import DAY, MOVE_LIMIT, Settings, TimeControl, read_settings
from turnhall.protocol.text import random_code
from turnhall.protocol.tournaments import System
from turnhall.rules.errors import BadOptions, RulesError
from turnhall.rules.match import SEED_BYTES
from turnhall.rules.position import Position
from turnhall.tournaments.rows import Header, Terms

# Whoever has the id can look and enter, so it must not be guessed.
_ID_LENGTH = 14
# Long enough to see how a match ended.
SHORTEST_BREAK = 5
_LIVE_ARENA_SECONDS = 3600
_ARENA_DAYS = 30


class CreateTournament(Request, kw_only=True):
    """Hold a tournament."""

    game: str
    system: System
    name: str | None = None
    options: dict[str, Any] | None = None
    seats: int | None = None
    clock: TimeControl | None = None
    rated: bool = False
    rounds: Annotated[int, Meta(ge=1, le=25)] | None = None
    duration: Annotated[float, Meta(ge=1, le=90 * DAY)] | None = None
    starts_in: Annotated[float, Meta(ge=0, le=90 * DAY)] | None = None
    break_seconds: Annotated[float, Meta(ge=0, le=14 * DAY)] = SHORTEST_BREAK
    public: bool = False
    programs: bool = False
    weekly: bool = False
    time_zone: Annotated[str, Meta(max_length=64)] | None = None


def new_tournament(game: Offered, asked: CreateTournament, now: float) -> Header:
    """Raises a `Refusal` that says what is wrong with the request."""
    settings = _read_settings(game, asked)
    duration = _read_duration(asked, settings)
    if asked.weekly and asked.starts_in is None:
        raise Refusal("bad_request", tr("A weekly tournament needs a time to start."))
    terms = Terms(
        system=asked.system,
        settings=settings,
        sizes=_sizes(game, settings),
        rounds=asked.rounds if asked.system == "swiss" else None,
        duration=duration,
        break_seconds=asked.break_seconds,
        programs=asked.programs,
        weekly=asked.weekly,
        time_zone=_read_zone(asked.time_zone),
    )
    starts_at = None if asked.starts_in is None else now + asked.starts_in
    return Header(id=_new_id(), terms=terms, created=now, starts_at=starts_at, rounds=terms.rounds)


def a_week_on(header: Header, now: float, empty_weeks: int) -> Header:
    """The next of a weekly tournament, at the same hour. Weeks that have gone by are skipped."""
    assert header.starts_at is not None
    terms = header.terms
    zone: tzinfo = ZoneInfo(terms.time_zone) if terms.time_zone else UTC
    start = datetime.fromtimestamp(header.starts_at, zone) + timedelta(weeks=1)
    while start.timestamp() <= now:
        start += timedelta(weeks=1)
    return Header(
        id=_new_id(),
        terms=terms,
        created=now,
        starts_at=start.timestamp(),
        rounds=terms.rounds,
        empty_weeks=empty_weeks,
    )


def _new_id() -> str:
    return random_code(_ID_LENGTH).lower()


def _read_settings(game: Offered, asked: CreateTournament) -> Settings:
    rules = game.rules
    if not rules.game.refereed:
        why = tr("Nobody referees {game}, so it has no tournaments.", game=game.title)
        raise Refusal("bad_request", why)
    usual_seats = next((count for count in rules.game.seat_counts if count > 1), None)
    seats = usual_seats if asked.seats is None else asked.seats
    clock = asked.clock
    if not (clock or game.tick_seconds):
        # With no clock, one player could hold everyone up for ever.
        clock = game.clocks[0] or TimeControl(per_turn=MOVE_LIMIT)
    settings = read_settings(rules, asked.options, seats, clock, rated=asked.rated)
    if settings.seats < 2:
        raise Refusal("bad_request", tr("A tournament needs tables of two seats or more."))
    try:
        options = rules.read_options(settings.options)
        Position.start(rules, options, settings.seats, secrets.token_bytes(SEED_BYTES))
    except BadOptions as error:
        raise Refusal("bad_request", str(error)) from None
    except RulesError as error:
        raise Refusal("rules_error", str(error)) from None
    return replace(settings, public=asked.public)


def _sizes(game: Offered, settings: Settings) -> tuple[int, ...]:
    """Smaller tables save byes, but would leave teams uneven."""
    if fixed_teams(game.rules, settings):
        return (settings.seats,)
    fewest = min(settings.seats, max(2, settings.fewest_players or 0))
    return tuple(sorted({n for n in game.rules.game.seat_counts if fewest <= n <= settings.seats}))


def _read_duration(asked: CreateTournament, settings: Settings) -> float | None:
    if asked.system != "arena":
        return None
    if settings.is_correspondence:
        return asked.duration or _ARENA_DAYS * DAY
    if (asked.duration or 0) > DAY:
        raise Refusal("bad_request", tr("A live arena can last up to a day."))
    return asked.duration or _LIVE_ARENA_SECONDS


def _read_zone(given: str | None) -> str | None:
    if not (name := (given or "").strip()):
        return None
    if zone := _zones().get(name.casefold()):
        return zone
    why = tr("There is no time zone {name}. Give one such as Europe/Paris.", name=repr(name))
    raise Refusal("bad_request", why)


@cache
def _zones() -> dict[str, str]:
    return {zone.casefold(): zone for zone in available_timezones()}
