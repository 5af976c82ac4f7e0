"""The replies about tournaments. Times are in seconds since 1970."""

from typing import Annotated, Any, Literal, TypeAlias, get_args

from msgspec import Meta

from turnhall.protocol.settings import TimeControl
from turnhall.protocol.user import User
from turnhall.protocol.vocabulary import Reply

System: TypeAlias = Literal["arena", "swiss", "round_robin", "knockout"]
Stage: TypeAlias = Literal["open", "running", "over"]
EntryStatus: TypeAlias = Literal["in", "withdrawn", "absent", "removed"]

# The schema lists our words, and the Python client also reads a newer server's.
_System = Annotated[str, Meta(extra_json_schema={"enum": list(get_args(System))})]
_Stage = Annotated[str, Meta(extra_json_schema={"enum": list(get_args(Stage))})]
_EntryStatus = Annotated[str, Meta(extra_json_schema={"enum": list(get_args(EntryStatus))})]


class TournamentListing(Reply, frozen=True, kw_only=True):
    """A tournament's terms, and how far it has got."""

    id: str
    name: str | None = None
    organiser: User
    system: _System
    game: str
    options: dict[str, Any] = {}
    seats: int
    rated: bool = False
    clock: TimeControl | None = None
    public: bool = False
    programs: bool = False
    weekly: bool = False
    time_zone: str | None = None
    duration: float | None = None
    break_seconds: float = 0
    status: _Stage
    cancelled: bool = False
    round: int = 0
    rounds: int | None = None
    entrants: int = 0
    created: float = 0
    starts_at: float | None = None
    next_round_at: float | None = None
    ends_at: float | None = None
    ended: float | None = None
    next_week: str | None = None


class Placing(Reply, frozen=True, kw_only=True):
    """One entrant's line in the standings."""

    rank: int
    user: User
    points: float
    tiebreak: float = 0
    seed: int = 0
    rating: int = 0
    played: int = 0
    wins: int = 0
    byes: int = 0
    streak: int = 0
    status: _EntryStatus = "in"
    # Where they are playing now.
    table: str | None = None


class Pairing(Reply, frozen=True, kw_only=True):
    """One match of a tournament. `users`, `places` and `points` go by seat."""

    number: int = 0
    round: int
    slot: int = 0
    table: str
    users: list[str]
    match: str | None = None
    # Both are null until it is counted. A match with no result has no places.
    places: list[int] | None = None
    points: list[float] | None = None
    absent: list[str] = []
    through: list[str] = []


class Bye(Reply, frozen=True, kw_only=True):
    round: int
    slot: int = 0
    user: str


class Tournament(TournamentListing, frozen=True, kw_only=True):
    """A tournament, with a page of its standings and a page of its pairings."""

    standings: list[Placing] = []
    pairings: list[Pairing] = []
    byes: list[Bye] = []
    # Those whom `pairings` and `byes` name, and `standings` does not.
    others: list[User] = []
    # The `before` that gives older pairings, if there are any.
    earlier: int | None = None
    playing: int = 0
    you: Placing | None = None
    can_join: bool = False
    tag: str = ""
    now: float = 0


class NextMatch(Reply, frozen=True, kw_only=True):
    """Where an entrant should be. `entry` is null for someone who has not entered."""

    status: _Stage
    entry: _EntryStatus | None = None
    table: str | None = None
    tag: str = ""
