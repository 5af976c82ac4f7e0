"""The replies about games, users and finished matches."""

from typing import Any, Literal

from msgspec import UNSET, Struct, UnsetType, field

from turnhall.bots.bot import LEVELS, Level
from turnhall.protocol.messages import Listing, Seeking
from turnhall.protocol.settings import TimeControl
from turnhall.protocol.user import User
from turnhall.protocol.vocabulary import Reply
from turnhall.rules.outcome import Outcome, Seat


class Session(Struct, frozen=True):
    token: str
    user: User


class GameInfo(Reply, frozen=True):
    """A game that the server offers. `options` and `moves` are JSON schemas."""

    name: str
    title: str = ""
    summary: str = ""
    how_to_play: str = ""
    seat_counts: list[int] = []
    revision: int = 1
    edition: str = ""
    tick_seconds: float | None = None
    open: bool = False
    refereed: bool = True
    drawable: bool = True
    has_board: bool = False
    has_icon: bool = False
    options: dict[str, Any] = {}
    moves: dict[str, Any] = {}
    fewest_players: int | None = None
    # Those that suit the game, and the one that a search starts with.
    clocks: list[TimeControl] = []
    usual_clock: TimeControl | None = None
    # Those that really differ, weakest first. Empty if the game has no bots.
    bot_levels: list[Level] = field(default_factory=lambda: list(LEVELS))


class MyTable(Listing, kw_only=True):
    your_turn: bool
    seconds_left: float | None
    # Whether `seconds_left` is running down.
    counting: bool


class MyInvitation(Listing, kw_only=True):
    """A table at which a seat is kept for you, for `seconds_left` more."""

    inviter: User
    seconds_left: float


class Me(Struct, kw_only=True):
    id: str
    name: str
    user: User
    status: Literal["idle", "seeking", "playing"]
    tables: list[MyTable]
    invitations: list[MyInvitation]
    seek: Seeking | None
    found: str | None
    tag: str


class GameRating(Reply, frozen=True):
    rating: int
    matches: int = 0
    provisional: bool = False


class Profile(User, Reply, frozen=True, gc=True):
    created: float = 0
    ratings: dict[str, GameRating] = {}


class Standing(GameRating, frozen=True, kw_only=True):
    rank: int
    user: User


class MatchPlayer(Struct, frozen=True):
    """`rating` is from before the match. An empty chair has neither a `user` nor a `bot`."""

    seat: Seat
    user: User | None
    bot: Level | None
    colour: int | None
    rating: int | None
    rating_change: int | None


class Stay(Struct, frozen=True):
    """Who had a chair from the ply `joined` until the ply `vacated`, or else to the end."""

    seat: Seat
    user: User | None
    bot: Level | None
    colour: int | None
    joined: int
    vacated: int | None


class MatchSummary(Struct, frozen=True, kw_only=True):
    id: str
    game: str
    revision: int
    options: dict[str, Any]
    seats: int
    rated: bool
    clock: TimeControl | None
    started: float
    ended: float
    players: list[MatchPlayer]
    outcome: Outcome
    # Only where players come and go. `players` then has those who were there at the end.
    stays: list[Stay] | UnsetType = UNSET


class PastMatch(MatchSummary, frozen=True, kw_only=True):
    """A match in a user's history."""

    # A moderator has undone what it did to their rating.
    voided: bool | UnsetType = UNSET
