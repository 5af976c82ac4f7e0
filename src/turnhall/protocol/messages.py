"""What the hall tells clients."""

from collections.abc import Sequence
from hashlib import blake2b
from typing import Any, Generic, TypeVar

import msgspec
from msgspec import UNSET, Raw, Struct, UnsetType

from turnhall.bots.bot import Level
from turnhall.protocol.commands import RequestId
from turnhall.protocol.refusal import Code, Refusal
from turnhall.protocol.settings import TimeControl
from turnhall.protocol.user import User
from turnhall.protocol.vocabulary import ChatLine, Declined, Offer, Proposal, Reply, Status
from turnhall.rules.arrangements import SeatName
from turnhall.rules.outcome import Outcome, Seat

T = TypeVar("T")

NOTHING = Raw(b"null")
NO_MOVES = Raw(b"[]")

encode = msgspec.json.Encoder().encode


def tag_of(content: object) -> str:
    """Make a short hash of some content, by which a client can tell that it has changed.

    It depends only on the content, so it gives no secret away and is the same after a restart.
    """
    return blake2b(encode(content), digest_size=8).hexdigest()


class Message(Struct, tag_field="type", kw_only=True):
    pass


class Event(Struct, gc=False):
    version: int
    ply: int
    event: Raw


class Countdown(Struct, gc=False):
    """A timer that has a `label`, or the deadline of a `seat`. It has `left` of its `seconds`."""

    label: str | None
    seat: Seat | None
    left: float
    seconds: float


class HeardChannel(Struct, gc=False):
    name: str
    can_hear: bool
    can_speak: bool


class State(Message, tag="state", gc=False):
    table: str
    match: str | None
    version: int
    status: Status
    seat: Seat | None
    view: Raw
    moves: Raw
    turn: int | None = None
    ply: int = 0
    active: tuple[Seat, ...] = ()
    events: Sequence[Event] = ()
    clocks: list[float] | None = None
    running: Sequence[Seat] = ()
    outcome: Outcome | None = None
    out: list[Seat] | UnsetType = UNSET
    stand_ins: list[Seat] | UnsetType = UNSET
    starts_in: float | UnsetType = UNSET
    first_move_in: float | UnsetType = UNSET
    can_abort: bool | UnsetType = UNSET
    can_take_back: bool | UnsetType = UNSET
    # `takeback` would take this seat's last move back at once.
    can_undo: bool | UnsetType = UNSET
    timers: list[Countdown] | UnsetType = UNSET
    seat_names: Sequence[SeatName] | UnsetType = UNSET
    empty: Sequence[Seat] | UnsetType = UNSET
    excused: Sequence[Seat] | UnsetType = UNSET
    channels: list[HeardChannel] | UnsetType = UNSET
    board: Any = UNSET


class Player(Struct, kw_only=True):
    seat: Seat
    user: User | None
    bot: Level | None
    colour: int | None
    cursor: int | None
    ready: bool
    present: bool
    left: bool
    claimable: bool
    rating: int | None
    provisional: bool | None
    # Over the table's matches.
    points: float | None = None


class Invited(Struct, frozen=True):
    """Someone who has been invited, and the seat kept for them. None is, once they decline."""

    user: User
    seat: Seat | None
    declined: bool


class Listing(Struct, kw_only=True):
    """What anyone may know of a table."""

    id: str
    game: str
    options: dict[str, Any]
    seats: int
    # If it is not null, players come and go while the match runs.
    fewest_players: int | None
    rated: bool
    clock: TimeControl | None
    move_limit: float | None
    public: bool
    paired: bool
    tournament: str | None = None
    creator: str | None = None
    # Goes up whenever Ready is taken back, because what it agrees to has changed.
    terms: int = 0
    # What `seats` goes back to in the waiting room, if `start` has lowered it.
    most_seats: int | None = None
    teams: tuple[int, ...] | None = None
    parked: str | None
    countdown: float
    without: tuple[Offer, ...]
    status: Status
    match: str | None
    players: list[Player | None]
    spectators: int
    invited: list[Invited] = []

    @property
    def has_room(self) -> bool:
        """Whether a newcomer would get a seat, in a match that is running or has yet to start."""
        if self.invited and self.players.count(None) <= sum(not i.declined for i in self.invited):
            return False
        if self.fewest_players and self.status in ("countdown", "playing"):
            return None in self.players
        return self.status == "waiting"


class TableMessage(Listing, tag_field="type", tag="table", kw_only=True):
    table: str
    code: str
    edition: str | None
    seed_hash: str | None
    yours: tuple[Seat, ...]
    draw_offers: tuple[Seat, ...]
    takeback_offers: tuple[Seat, ...]
    offered: list[Proposal]
    declined: Declined | None
    chat: list[ChatLine]
    muted: tuple[str, ...]
    tag: str = ""


class TablePatch(Message, tag="table_patch", omit_defaults=True):
    """How `table` differs from the last one, for a socket that watches with `patches`."""

    table: str
    members: dict[str, Any]
    players: dict[Seat, dict[str, Any] | None] = {}
    said: list[ChatLine] = []


class ChatMessage(Message, tag="chat"):
    """A line that has just been said at a table."""

    table: str
    number: int
    user: User
    text: str
    channel: str
    # The table's new tag, if this is the last that is sent of its change.
    tag: str | UnsetType = UNSET

    @classmethod
    def of(cls, table: str, line: ChatLine) -> "ChatMessage":
        return cls(table, line.number, line.user, line.text, line.channel)


class Page(Reply, Generic[T], frozen=True):
    """Part of a list. Pass `next` as `cursor` for the page after this one."""

    items: list[T] = []
    next: str | None = None


class Sought(Struct, kw_only=True):
    """The fields of a `seek`, and how many players are making it."""

    game: str
    options: dict[str, Any]
    any_options: bool
    seats: int
    rated: bool
    clock: TimeControl | None
    players: int


class LobbyPage(Message, tag="lobby", kw_only=True):
    items: list[Listing]
    seeks: list[Sought]
    next: str | None
    tag: str


class Seeking(Sought, tag_field="type", tag="seeking", kw_only=True):
    rating_range: tuple[int, int]


class Found(Message, tag="found"):
    table: str


class SeekEnded(Message, tag="seek_ended"):
    pass


class Error(Message, tag="error", omit_defaults=True):
    code: Code
    message: str
    table: str | None = None
    id: RequestId | None = None

    @classmethod
    def of(cls, refusal: Refusal, table: str | None = None, id: RequestId | None = None) -> "Error":
        return cls(refusal.code, refusal.message, table and table[:64], id)
