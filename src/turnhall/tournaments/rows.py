"""What is stored of a tournament. Times are the time of day, and entrants go by their numbers."""

from typing import Literal

from msgspec import Struct

from turnhall.hall.table.room import Room
from turnhall.hall.table.writes import Notify
from turnhall.protocol.settings import Settings
from turnhall.protocol.tournaments import EntryStatus, Stage, System
from turnhall.protocol.user import User


class Terms(Struct, frozen=True, kw_only=True):
    """What the organiser chose."""

    system: System
    settings: Settings
    # The numbers of seats that a table may have, in order. The last is the usual one.
    sizes: tuple[int, ...]
    rounds: int | None = None
    duration: float | None = None
    break_seconds: float = 0
    programs: bool = False
    weekly: bool = False
    time_zone: str | None = None


class Header(Struct, frozen=True, kw_only=True):
    id: str
    terms: Terms
    created: float
    # With None, it waits for its organiser. Once it has started, this is when it did.
    starts_at: float | None
    # Each change is stored only on top of the version before it.
    version: int = 0
    status: Stage = "open"
    cancelled: bool = False
    round: int = 0
    rounds: int | None = None
    entrants: int = 0
    next_round_at: float | None = None
    ends_at: float | None = None
    ended: float | None = None
    next_week: str | None = None
    # How many weeks in a row have had too few entrants, before this one.
    empty_weeks: int = 0
    # Entrants up to this number have been told that it is over.
    told: int = 0


class Entrant(Struct, frozen=True, gc=False):
    number: int
    # When they entered. It decides the seeds.
    rating: int
    # Someone who was removed before the start is "barred", and is shown nowhere.
    status: EntryStatus | Literal["barred"] = "in"


class Meeting(Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False):
    """A pairing or, with no table, a bye. `players`, `places`, `shares` and `points` go by seat."""

    number: int
    round: int
    slot: int
    players: tuple[int, ...]
    table: str | None = None
    # Whether its table is stored. Until then nobody is shown it.
    is_open: bool = False
    is_replay: bool = False
    match: str | None = None
    places: tuple[int, ...] | None = None
    # From 0 for last to 1 for a win. With the points, they are None until it is counted.
    shares: tuple[float, ...] | None = None
    points: tuple[float, ...] | None = None
    absent: tuple[int, ...] = ()
    # In a knockout, who goes on to the next round.
    through: tuple[int, ...] = ()
    ended: float = 0


class People(Struct):
    """The accounts behind a tournament. They change apart from it, so they are read afresh."""

    name: str | None
    organiser: User
    users: dict[int, User] = {}
    # The ids of those who have been banned or deleted.
    gone: set[str] = set()


class Change(Struct):
    """One transaction. A table is stored in the same one as the meeting that says it is open."""

    header: Header
    # When the tournament next has something to do, unless a result or a request comes first.
    due_at: float | None = None
    # By number. None is an entrant who left before the start.
    entrants: dict[int, Entrant | None] = {}
    # The user's id for each entrant who is new.
    newcomers: dict[int, str] = {}
    meetings: dict[int, Meeting] = {}
    rooms: list[Room] = []
    # The tables whose scorecards have been read.
    counted: list[str] = []
    notices: list[Notify] = []
    next_week: Header | None = None
    # The ids of the users whose own entries or matches it changes.
    concerns: set[str] = set()
