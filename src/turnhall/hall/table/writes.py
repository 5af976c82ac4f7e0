"""What a change to a table asks to have stored."""

from collections.abc import Sequence
from typing import TypeAlias

from msgspec import Struct

from turnhall.bots.bot import Level
from turnhall.hall.table.chat_log import Line
from turnhall.hall.table.room import Room
from turnhall.protocol.notices import Details
from turnhall.protocol.settings import Settings
from turnhall.records.log import Logged, Run
from turnhall.rules.outcome import Outcome, Seat


class Seated(Struct, frozen=True, omit_defaults=True):
    """Who played a seat, if anyone. Names are looked up when read, since they change."""

    user: str | None = None
    bot: Level | None = None
    colour: int | None = None
    rating: int | None = None
    rating_change: int | None = None

    @property
    def rating_after(self) -> int | None:
        return None if self.rating is None else self.rating + (self.rating_change or 0)


class SaveRoom(Struct, frozen=True):
    room: Room
    version: int


class SaveLine(Struct, frozen=True):
    """A line of chat that is new or has been edited, at this version of its table."""

    table: str
    version: int
    id: int
    line: Line
    is_edit: bool


class DropLine(Struct, frozen=True):
    table: str
    id: int


class Mention(Struct, frozen=True):
    """Whether a user holds a seat at a table, has only their name there, or (None) neither."""

    table: str
    user: str
    seated: bool | None


class CloseTable(Struct, frozen=True):
    table: str


class Opening(Struct, frozen=True):
    """The start of a match."""

    match: str
    table: str
    settings: Settings
    revision: int
    open_record: bool
    seed: bytes
    players: list[Seated]
    at: float
    digest: bytes
    version: int
    first_turn: int


class SaveStay(Struct, frozen=True):
    """Someone has taken a chair of a `DropIn` match at one ply, or given it up at another."""

    match: str
    seat: Seat
    player: Seated
    joined: int
    vacated: int | None


class Reached(Struct, frozen=True, gc=False):
    """The position that a running match is in, or None if it is too early to tell it apart."""

    match: str
    likeness: int | None


class Rebuilt(Struct, frozen=True):
    """A match's whole log, to replace one that did not hold what it showed."""

    match: str
    runs: Sequence[Run]
    rows: Sequence[Logged]


class Result(Struct, frozen=True):
    """The end of a match. The store changes the ratings in the same transaction."""

    match: str
    settings: Settings
    players: list[Seated]
    outcome: Outcome
    teams: list[int]
    at: float
    # The seats that took no part, and so neither win nor lose points.
    idle: tuple[Seat, ...] = ()
    # Of a `Stopwatch` game.
    finishers: tuple[Seat, ...] = ()
    course: str = ""
    # The seats that are rated as last, since a bot played for them.
    stood_in: tuple[Seat, ...] = ()


class Scorecard(Struct, frozen=True):
    """How a tournament's table ended. It waits in the store until the tournament has counted it."""

    tournament: str
    table: str
    match: str | None = None
    # Both by seat. A match with no result has neither.
    places: tuple[int, ...] = ()
    teams: tuple[int, ...] = ()
    # The seats whose players never came.
    absent: tuple[Seat, ...] = ()


class Abandoned(Struct, frozen=True):
    """A user has walked out on a match."""

    user: str
    match: str
    at: float


class Notify(Struct, frozen=True):
    """A notice for a user's inbox. `protocol/notice_kinds.py` has the kinds.

    Users are given by id. `details` holds what the wording needs: no text to translate, no secret.
    """

    user: str
    kind: str
    at: float
    table: str | None = None
    match: str | None = None
    tournament: str | None = None
    game: str | None = None
    sender: str | None = None
    details: Details = {}
    # True if the user saw it happen, so that it is only a record.
    read: bool = False


class Withdraw(Struct, frozen=True):
    """A table's notices of this kind, to one user or to all, can no longer be acted on."""

    table: str
    kind: str
    user: str | None = None


class Uptime(Struct, frozen=True):
    """The hall's time, from which the next start carries on."""

    now: float


Write: TypeAlias = (
    SaveRoom
    | SaveLine
    | DropLine
    | Mention
    | CloseTable
    | Opening
    | SaveStay
    | Logged
    | Reached
    | Rebuilt
    | Result
    | Scorecard
    | Abandoned
    | Notify
    | Withdraw
    | Uptime
)
