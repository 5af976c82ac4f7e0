"""What the hall tells clients."""

from collections.abc import Sequence
from hashlib import blake2b
from typing import Any, Generic, TypeVar

import msgspec
from msgspec import UNSET, Raw, Struct, UnsetType

from turnhall.protocol.commands import RequestId
from turnhall.protocol.refusal import Code, Refusal
from turnhall.protocol.settings import TimeControl
from turnhall.protocol.user import User
from turnhall.protocol.vocabulary import (
    AnyLevel,
    AnyOffer,
    AnyProposal,
    AnyStatus,
    ChatLine,
    Declined,
    Reply,
    Status,
)
from turnhall.rules.outcome import Outcome, Seat

T = TypeVar("T")

NOTHING = Raw(b"null")
NO_MOVES = Raw(b"[]")

encode = msgspec.json.Encoder().encode


def tag_of(content: object) -> str:
    """Made from the content alone, so it tells a viewer nothing more and survives a restart."""
    return blake2b(encode(content), digest_size=8).hexdigest()


class Message(Struct, tag_field="type", kw_only=True):
    pass


class Event(Struct, gc=False):
    version: int
    ply: int
    event: Raw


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
    board: Any = UNSET


class Player(Reply, frozen=True):
    seat: Seat
    user: User | None = None
    bot: AnyLevel | None = None
    colour: int | None = None
    cursor: int | None = None
    ready: bool = False
    present: bool = False
    left: bool = False
    claimable: bool = False
    rating: int | None = None
    provisional: bool | None = False


class Listing(Reply, frozen=True, kw_only=True):
    """What anyone may know of a table."""

    id: str
    game: str
    options: dict[str, Any] = {}
    seats: int
    rated: bool = False
    clock: TimeControl | None = None
    # The seconds for each move of a rated match that has no clock.
    move_limit: float | None = None
    public: bool = False
    paired: bool = False
    # Why today's rules cannot carry the table on, if they cannot.
    parked: str | None = None
    countdown: float = 0
    without: Sequence[AnyOffer] = []
    status: AnyStatus
    match: str | None = None
    players: list[Player | None] = []
    spectators: int = 0


class TableMessage(Listing, tag_field="type", tag="table", frozen=True, kw_only=True):
    table: str = ""
    code: str = ""
    edition: str | None = None
    seed_hash: str | None = None
    yours: Sequence[Seat] = []
    draw_offers: Sequence[Seat] = []
    takeback_offers: Sequence[Seat] = []
    offered: Sequence[AnyProposal] = []
    declined: Declined | None = None
    chat: list[ChatLine] = []
    muted: Sequence[str] = []
    tag: str = ""

    @property
    def is_ready(self) -> bool:
        """Whether the viewer has said that they are ready for a match that has not begun."""
        return any(player.ready for player in self.players if player and player.seat in self.yours)


class Page(Reply, Generic[T], frozen=True):
    """Part of a list. Pass `next` as `cursor` for the page after this one."""

    items: list[T] = []
    next: str | None = None


class Sought(Reply, frozen=True):
    """The fields of a `seek`, and how many players are making it."""

    game: str = ""
    options: dict[str, Any] = {}
    any_options: bool = False
    seats: int = 0
    rated: bool = False
    clock: TimeControl | None = None
    players: int = 1


class LobbyPage(Message, tag="lobby", kw_only=True):
    items: list[Listing]
    seeks: list[Sought]
    next: str | None
    tag: str


class Seeking(Sought, tag_field="type", tag="seeking", frozen=True, kw_only=True):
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
