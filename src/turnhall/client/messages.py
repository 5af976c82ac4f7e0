"""Read what a server says. Unknown fields are ignored.

Most replies are read into the structs of `protocol`. Those here have another public type in the
client than on the wire: a status may be a word that a newer server has added, a member that is
left out has a plain default, and a game's values are decoded.
"""

from typing import Any, TypeAlias, TypeVar

import msgspec
from msgspec import Struct

from turnhall import Outcome, Seat
from turnhall.client.refusal import Refusal
from turnhall.protocol import replies
from turnhall.protocol.user import User
from turnhall.protocol.vocabulary import ChatLine, Declined

T = TypeVar("T")
Message: TypeAlias = dict[str, Any]

# These hold a game's own values, in which a null means something.
_OPAQUE = frozenset(("view", "board", "moves", "move", "event", "options"))


class Clock(Struct, frozen=True, omit_defaults=True):
    """Seconds to start with and seconds earned by a turn; or days a move; or seconds a turn."""

    initial: float | None = None
    increment: float | None = None
    days: int | None = None
    per_turn: float | None = None


class GameInfo(replies.GameInfo, frozen=True):
    """A game that the server offers. `options` and `moves` are JSON schemas."""

    clocks: list[Clock] = []  # type: ignore[assignment]
    usual_clock: Clock | None = None  # type: ignore[assignment]


class Player(Struct, frozen=True):
    seat: Seat
    user: User | None = None
    bot: str | None = None
    colour: int | None = None
    cursor: int | None = None
    ready: bool = False
    present: bool = False
    left: bool = False
    claimable: bool = False
    rating: int | None = None
    rating_change: int | None = None
    provisional: bool = False
    points: float | None = None


class Invited(Struct, frozen=True):
    user: User
    # The seat that is kept for them, unless they have declined.
    seat: Seat | None = None
    declined: bool = False


class Listing(Struct, frozen=True, kw_only=True):
    """A table as the lobby lists it. Only `Me.tables` fills in the last three fields."""

    id: str
    game: str
    options: dict[str, Any] = {}
    seats: int
    rated: bool = False
    clock: Clock | None = None
    # The seconds for each move of a rated match that has no clock.
    move_limit: float | None = None
    public: bool = False
    paired: bool = False
    # The id of the tournament that paired it.
    tournament: str | None = None
    # If it is not None, players come and go while the match runs.
    fewest_players: int | None = None
    # The id of the user who can start the table.
    creator: str | None = None
    terms: int | None = None
    most_seats: int | None = None
    teams: list[int] | None = None
    # Why today's rules cannot carry the table on, if they cannot.
    parked: str | None = None
    countdown: float = 0
    without: list[str] = []
    status: str
    match: str | None = None
    players: list[Player | None] = []
    spectators: int = 0
    invited: list[Invited] = []
    your_turn: bool = False
    seconds_left: float | None = None
    counting: bool = False

    @property
    def has_room(self) -> bool:
        """Whether a newcomer would get a seat, in a match that is running or has yet to start."""
        is_open = self.status == "waiting" or (self.fewest_players and self.status != "over")
        kept = sum(not each.declined for each in self.invited)
        return bool(is_open) and self.players.count(None) > kept and not self.parked


class Room(Listing, frozen=True, kw_only=True):
    """The protocol's `table` message."""

    code: str = ""
    edition: str | None = None
    seed_hash: str | None = None
    yours: list[Seat] = []
    draw_offers: list[Seat] = []
    takeback_offers: list[Seat] = []
    offered: list[str] = []
    declined: Declined | None = None
    chat: list[ChatLine] = []
    muted: list[str] = []

    @property
    def is_ready(self) -> bool:
        """Whether the viewer has said that they are ready for a match that has not begun."""
        return any(player.ready for player in self.players if player and player.seat in self.yours)

    @property
    def is_creator(self) -> bool:
        """Whether the viewer is the one who can start the table."""
        users = [p.user.id for p in self.players if p and p.user and p.seat in self.yours]
        return self.creator in users


class Channel(Struct, frozen=True):
    """A chat channel that the rules have defined, and the viewer's part in it."""

    name: str
    can_hear: bool = False
    can_speak: bool = False


class Event(Struct, frozen=True):
    version: int
    ply: int = 0
    event: Any = None


class Timer(Struct, frozen=True, kw_only=True):
    """One of the rules' countdowns, which has a `label`, or the deadline of a `seat`."""

    label: str | None = None
    seat: Seat | None = None
    left: float
    seconds: float


class SeatName(Struct, frozen=True):
    """What the rules call a seat, such as "Dealer"."""

    seat: Seat
    name: str = ""
    colour: str | None = None


class State(Struct, frozen=True, kw_only=True):
    """A match as one viewer sees it. `view`, `moves` and events are plain JSON values."""

    table: str
    match: str | None = None
    version: int
    status: str
    seat: Seat | None = None
    turn: int = 0
    ply: int = 0
    active: list[Seat] = []
    out: list[Seat] = []
    stand_ins: list[Seat] = []
    view: Any = None
    # The game's own drawing of the view, if it is drawn in Python.
    board: Any = None
    moves: list[Any] = []
    events: list[Event] = []
    clocks: list[float] = []
    running: list[Seat] = []
    starts_in: float | None = None
    first_move_in: float | None = None
    timers: list[Timer] = []
    seat_names: list[SeatName] = []
    empty: list[Seat] = []
    # The active seats that nobody waits for.
    excused: list[Seat] = []
    can_abort: bool = False
    can_undo: bool = False
    can_take_back: bool = False
    outcome: Outcome | None = None
    channels: list[Channel] = []

    @property
    def your_turn(self) -> bool:
        return self.seat in self.active and self.seat not in self.out

    @property
    def in_match(self) -> bool:
        return self.status in ("countdown", "playing")


class PastEvent(Struct, frozen=True):
    ply: int
    event: Any = None


class Frame(Struct, frozen=True, kw_only=True):
    """An earlier position of a match, as one viewer saw it."""

    ply: int
    active: list[Seat] = []
    view: Any = None
    board: Any = None
    events: list[PastEvent] = []
    outcome: Outcome | None = None
    # Of the rules that gave this view.
    revision: int = 1
    instant: bool = False
    seat_names: list[SeatName] = []
    empty: list[Seat] = []
    excused: list[Seat] = []
    spectating: bool = False


class Absence(Struct, frozen=True):
    """A seat that is away and to move, and can be claimed against in `left` seconds."""

    seat: Seat
    left: float


class Seeking(Struct, frozen=True):
    game: str = ""
    options: dict[str, Any] = {}
    seats: int | None = None
    rated: bool = False
    clock: Clock | None = None
    players: int = 1
    rating_range: tuple[int, int] | None = None
    any_options: bool = False


class Invitation(Listing, frozen=True, kw_only=True):
    """A table at which a seat is kept for you, for `seconds_left` more."""

    inviter: User


class Me(Struct, frozen=True):
    user: User
    id: str = ""
    name: str = ""
    status: str = "idle"
    tables: list[Listing] = []
    seek: Seeking | None = None
    found: str | None = None
    invitations: list[Invitation] = []


class Rating(replies.GameRating, frozen=True):
    pass


class Profile(replies.Profile, frozen=True):
    ratings: dict[str, Rating] = {}  # type: ignore[assignment]


class Stay(Struct, frozen=True, kw_only=True):
    """Who had a chair from the ply `joined` until the ply `vacated`, or else to the end."""

    seat: Seat
    user: User | None = None
    bot: str | None = None
    colour: int | None = None
    joined: int
    vacated: int | None = None


class Summary(Struct, frozen=True, kw_only=True):
    """A finished match."""

    id: str
    game: str
    revision: int = 1
    options: dict[str, Any] = {}
    seats: int | None = None
    rated: bool = False
    clock: Clock | None = None
    started: float = 0
    ended: float = 0
    players: list[Player] = []
    outcome: Outcome
    # Only where players come and go.
    stays: list[Stay] = []
    # A moderator has taken back its changes of rating.
    voided: bool = False


def read(kind: type[T], message: object) -> T:
    """Make a struct of a decoded message. A null member gets its default."""
    try:
        return msgspec.convert(_without_nulls(message), kind)
    except msgspec.ValidationError as error:
        raise Refusal("bad_reply", f"The server's answer makes no sense: {error}.") from None


def _without_nulls(value: object) -> object:
    """Drop the members that are null, which the protocol treats as left out."""
    if isinstance(value, list):
        return [_without_nulls(item) for item in value]
    if not isinstance(value, dict):
        return value
    return {
        name: member if name in _OPAQUE else _without_nulls(member)
        for name, member in value.items()
        if member is not None
    }
