"""The messages between the workbench's page and the process that runs the rules."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Raw, Struct

from turnhall.bots import Level
from turnhall.rules.arrangements import SeatName
from turnhall.rules.entry import NO_MOVE, Entry, Kind
from turnhall.rules.outcome import Outcome, Seat
from turnhall.rules.position import Snapshot

NULL = Raw(b"null")

Seconds = Annotated[float, Meta(ge=0, le=1e9)]


class Logged(Struct, frozen=True, omit_defaults=True):
    """An entry, and the seconds that passed before it while a timer was pending."""

    kind: Kind
    seat: Seat | None = None
    move: Raw = NO_MOVE
    waited: Seconds = 0.0

    @property
    def entry(self) -> Entry:
        return Entry(self.kind, self.seat, self.move)


class Step(Struct, frozen=True):
    """An entry to add to the log, or a way to find some.

    For `bot`, a bot chooses that seat's move. `wait` lets `seconds` pass, `next_timer` waits for
    one, and `first_joins` fills the chairs of a `DropIn` match.
    """

    kind: Kind | Literal["bot", "wait", "next_timer", "first_joins"]
    seat: Seat | None = None
    move: Raw = NO_MOVE
    seconds: Seconds = 0.0


class SentEvent(Struct, frozen=True):
    """An event of entry number `entry`, for `hearer` alone or else for all."""

    entry: int
    hearer: Seat | None
    event: Raw


class StoredState(Struct, frozen=True):
    """The match after `length` entries, as the rules that played the last of them stored it."""

    length: int
    revision: int
    snapshot: Snapshot
    events: list[SentEvent]


class Plan(Struct, frozen=True):
    """Carry on from `start`, or else set a match up. Then play `log`, and take `steps`."""

    seed: Annotated[str, Meta(pattern=r"^(\d{1,63}|[\da-fA-F]{64})$")] = "1"
    seats: int | None = None
    options: dict[str, Any] = {}
    start: StoredState | None = None
    log: list[Logged] = []
    # Since the last entry of `log`.
    waited: Seconds = 0.0
    steps: list[Step] = []
    level: Level = "medium"


class Excerpt(Struct, frozen=True):
    """A line of the author's, with those around it from line `first` on."""

    file: str
    line: int
    function: str | None
    first: int
    source: list[str]


class Fault(Struct, frozen=True):
    doing: str
    message: str
    # The innermost first.
    places: list[Excerpt] = []


class GameInfo(Struct, frozen=True):
    name: str
    title: str
    seat_counts: list[int]
    tick_seconds: float | None
    is_drop_in: bool
    options_schema: dict[str, Any]
    folders: list[str]
    draws: bool
    has_pictures: bool


class Viewer(Struct, frozen=True):
    seat: Seat | None
    view: Raw
    moves: Raw
    board: Raw


class PendingTimer(Struct, frozen=True):
    """A timer, secret or not, or else a seat's deadline."""

    method: str
    args: list[Any]
    label: str | None
    seat: Seat | None
    left: float
    seconds: float


class ShownChannel(Struct, frozen=True):
    name: str
    hear: tuple[Seat, ...]
    speak: tuple[Seat, ...]


class ShownMatch(Struct, frozen=True):
    """The match after `length` entries, which are all that could be played."""

    length: int
    options: Any
    active: tuple[Seat, ...]
    out: list[Seat]
    outcome: Outcome | None
    state: Raw
    viewers: list[Viewer]
    # The seconds since the last entry.
    waited: float
    timers: list[PendingTimer]
    channels: list[ShownChannel]
    seat_names: tuple[SeatName, ...]
    empty: tuple[Seat, ...]
    excused: tuple[Seat, ...]
    # The seat that may take the last move back alone.
    undoer: Seat | None


class Reply(Struct):
    game: GameInfo | None = None
    match: ShownMatch | None = None
    # What the steps added to the log. One on which the rules failed is kept, to be tried again.
    added: list[Logged] = []
    # Each position that was made, for the page to keep.
    kept: list[StoredState] = []
    refusal: str | None = None
    fault: Fault | None = None
    # The author's files that are loaded, and so worth watching.
    files: list[str] = []
    has_board: bool = False
    # Changes whenever a file is saved.
    version: str = ""
