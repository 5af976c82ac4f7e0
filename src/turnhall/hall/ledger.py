"""What the hall stores about tables and matches, and what it asks of a store."""

from collections.abc import Callable, Sequence
from typing import Literal, Protocol, TypeAlias, TypeVar

from msgspec import Struct

from turnhall.bots.bot import Level
from turnhall.hall.ratings import Rating
from turnhall.hall.room import Room
from turnhall.hall.settings import Settings
from turnhall.hall.user import User
from turnhall.rules.entry import Kind
from turnhall.rules.outcome import Outcome, Seat

T = TypeVar("T")
Done: TypeAlias = Callable[[T | Exception], None]
# Entry 0 is the start.
LoggedKind: TypeAlias = Kind | Literal["start"]


class Seated(Struct, frozen=True, omit_defaults=True):
    """Who played a seat. Names are looked up when read, since they change."""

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


class Logged(Struct, frozen=True, gc=False):
    """An entry, and what the table must remember of it: the `turn` quoted and the clocks after."""

    match: str
    number: int
    kind: LoggedKind
    seat: Seat | None
    move: str | None
    at: float
    digest: bytes
    version: int
    turn: int | None
    clocks: bytes | None
    # As `hall/entries.py` packs them. 0.1.0 stored neither.
    seen: bytes | None = None
    kept: bytes | None = None


class Reached(Struct, frozen=True, gc=False):
    """The position that a running match is in, or None if it is too early to tell it apart."""

    match: str
    likeness: int | None


class Run(Struct, frozen=True):
    """A stretch of a log that ends with entry `last`, compressed. Takebacks make plies go back."""

    match: str
    last: int
    lowest_ply: int
    highest_ply: int
    last_ply: int
    data: bytes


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


class Uptime(Struct, frozen=True):
    """The hall's time, from which the next start carries on."""

    now: float


Write: TypeAlias = (
    SaveRoom | Mention | CloseTable | Opening | Logged | Reached | Rebuilt | Result | Uptime
)


class StoredTable(Struct, frozen=True):
    room: Room
    version: int
    quiet_since: float | None
    opening: Opening | None = None
    # The newest entries; or all of them, if the last does not hold its state.
    log: Sequence[Logged] = ()
    outcome: Outcome | None = None
    # Those with a seat whose accounts have been banned or deleted.
    expelled: Sequence[User] = ()
    # In a cluster, whether newer rules than this node's have had it.
    is_ahead: bool = False

    @property
    def table(self) -> str:
        return self.room.id

    @property
    def code(self) -> str:
        return self.room.code

    @property
    def game(self) -> str:
        return self.room.settings.game


class Damaged(Struct, frozen=True):
    """A table whose rows cannot be read. `why` quotes none of them."""

    table: str
    code: str
    game: str
    why: str


Loaded: TypeAlias = StoredTable | Damaged


class Rest(Struct, frozen=True):
    """A table that leaves memory. Times are the hall's."""

    table: str
    wake_at: float | None
    # Its last change, or its players' last visit. None: its wait for them starts afresh.
    quiet_since: float | None
    parked: str | None = None


class Exchange(Struct, frozen=True):
    """Give up some tables, and take those that are wanted or due."""

    rested: Sequence[Rest]
    # If given, every table that the hall has. Any other that it is thought to have is freed.
    holding: Sequence[str] | None
    # Ids and codes.
    wanted: Sequence[str]
    now: float
    most_due: int


class Elsewhere(Struct, frozen=True):
    """A table that another node has, or (with no `node`) is taking just now."""

    table: str
    code: str
    game: str
    node: str | None


class Exchanged(Struct, frozen=True):
    tables: Sequence[Loaded]
    elsewhere: list[Elsewhere]


class Ledger(Protocol):
    """Each call returns at once, and calls `done` later, on the hall's thread."""

    def commit(self, writes: Sequence[Write], done: Done[None]) -> None:
        """Store all of these durably, or none. After an error, either may have happened."""

    def exchange(self, asked: Exchange, done: Done[Exchanged]) -> None:
        """One transaction, in its turn among the commits."""

    def reload(self, tables: Sequence[str], done: Done[list[Loaded]]) -> None:
        """Read those of these tables that are open."""

    def ratings(self, game: str, users: Sequence[str], done: Done[dict[str, Rating]]) -> None: ...
