"""What the hall asks of a database, and what it gets back."""

from collections.abc import Callable, Sequence
from typing import Protocol, TypeAlias, TypeVar

from msgspec import Struct

from turnhall.hall.table.chat_log import Line
from turnhall.hall.table.room import Room
from turnhall.hall.table.writes import Opening, Write
from turnhall.protocol.user import User
from turnhall.records.log import Logged
from turnhall.records.ratings import Rating
from turnhall.rules.outcome import Outcome

T = TypeVar("T")
Done: TypeAlias = Callable[[T | Exception], None]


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
    # Its chat, by id.
    lines: dict[int, Line] = {}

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


class Storage(Protocol):
    """Each call returns at once, and calls `done` later, on the hall's thread."""

    def commit(self, writes: Sequence[Write], done: Done[None]) -> None:
        """Store all of these durably, or none. After an error, either may have happened."""

    def exchange(self, asked: Exchange, done: Done[Exchanged]) -> None:
        """One transaction, in its turn among the commits."""

    def reload(self, tables: Sequence[str], done: Done[list[Loaded]]) -> None:
        """Read those of these tables that are open."""

    def ratings(self, game: str, users: Sequence[str], done: Done[dict[str, Rating]]) -> None: ...
