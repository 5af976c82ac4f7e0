"""What a player can ask of a table. The same structs are read from HTTP and from the socket."""

import re
from typing import Annotated, Any, Literal, TypeAlias

from msgspec import UNSET, Meta, Raw, Struct, UnsetType

from turnhall.bots.bot import Level
from turnhall.protocol.settings import TimeControl
from turnhall.protocol.vocabulary import COLOURS, Offer
from turnhall.rules.outcome import Seat

RequestId: TypeAlias = Annotated[str, Meta(max_length=200)] | int
ColourNumber: TypeAlias = Annotated[int, Meta(ge=0, lt=COLOURS)]
CountdownSeconds: TypeAlias = Annotated[float, Meta(ge=0, le=60)]
Without: TypeAlias = Annotated[tuple[Offer, ...], Meta(max_length=20)]
# Each is a name or an id.
Invitees: TypeAlias = Annotated[list[str], Meta(max_length=200)]


def _snake_case(name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", name).lower()


class Request(Struct, tag_field="type", tag=_snake_case, kw_only=True):
    id: RequestId | None = None


class Terms(Request, kw_only=True):
    game: str
    options: dict[str, Any] | None = None
    seats: int | None = None
    rated: bool = False
    clock: TimeControl | None = None
    without: Without = ()


class Create(Terms, kw_only=True):
    """Open a table, and sit at it unless `seat` is null."""

    public: bool = False
    code: str | None = None
    countdown: CountdownSeconds = 3
    bots: list[Level] = []
    seat: Seat | Literal["random"] | None = 0
    ready: bool = False
    one_screen: bool = False
    invite: Invitees = []


class Seek(Terms, kw_only=True):
    """Look for opponents of about your rating."""

    # Whether the options that are left out can be anything, and need not be the defaults.
    any_options: bool = False


class Command(Request, kw_only=True):
    table: str
    match: str | None = None


class Move(Command, kw_only=True):
    """Make a move. Sending the last one again is safe."""

    turn: int
    move: Raw
    seat: Seat | None = None


class Join(Command, kw_only=True):
    """Take a free seat. In a game that players drop in to, the match may be running."""

    seat: Seat | None = None
    ready: bool = False
    # If it is given and is not the table's `terms` now, you are seated but not ready.
    terms: int | None = None
    without: Without = ()


class Leave(Command):
    """Give up your seat, and any match in progress."""


class Decline(Command):
    """Turn down your invitation, which frees the seat that was kept for you."""


class Uninvite(Command, kw_only=True):
    """Withdraw an invitation. For the table's creator."""

    user: Annotated[str, Meta(max_length=256)]


class AddBot(Command, kw_only=True):
    """Fill a free seat with a bot."""

    level: Level = "medium"


class Ready(Command, kw_only=True):
    """Say that you are ready for the match, or for a rematch."""

    # If it is given and is not the table's `terms` now, nothing is done.
    terms: int | None = None


class Unready(Command):
    """Say that you are no longer ready."""


class Colour(Command, kw_only=True):
    """Show where you are looking, confirm a colour, or (with null) take that back."""

    colour: ColourNumber | UnsetType | None = UNSET
    cursor: ColourNumber | UnsetType = UNSET
    seat: Seat | None = None


class Start(Command, kw_only=True):
    """Begin with those who are there. For the table's creator."""

    # Free the seats of players who are away. Without it, their absence refuses the start.
    unseat_away: bool = False


class Remove(Command, kw_only=True):
    """Take a player or a bot from their seat. For the creator of a private table."""

    seat: Seat
    # If it is given and is not who sits there now, nothing is done.
    user: Annotated[str, Meta(max_length=40)] | None = None
    # Whether to keep them from sitting down again.
    bar: bool = True


class MoveSeat(Command, kw_only=True):
    """Move to a free seat or a bot's. The creator of a private table can swap any two."""

    seat: Seat
    to: Seat


class Configure(Command, kw_only=True):
    """Change the settings that are given. For the creator of a private table."""

    options: dict[str, Any] | None = None
    seats: int | None = None
    clock: TimeControl | UnsetType | None = UNSET
    rated: bool | None = None
    public: bool | None = None
    countdown: CountdownSeconds | None = None


class Resign(Command):
    """Give up the match."""


class Abort(Command):
    """End the match unrated, before your first move."""


class Claim(Command):
    """Make the opponents forfeit who are to move, and have been away for too long."""


class Draw(Command, kw_only=True):
    """Offer a draw, agree to one or decline it."""

    accept: bool = True


class Takeback(Command, kw_only=True):
    """Ask to undo your last move, agree to the request or decline it."""

    accept: bool = True
    # If it is given and is not your present `turn`, nothing is done. So one tap undoes one move.
    turn: int | None = None


class Hurry(Command, kw_only=True):
    """Ask the bots not to pause before their moves, for the rest of this match."""

    on: bool = True


class Chat(Command, kw_only=True):
    """Say something: to the players if you are one, else to the spectators; or in a channel."""

    text: str
    channel: str | None = None


class Mute(Command, kw_only=True):
    """Hide one user's chat from yourself, or everyone's."""

    user: Annotated[str, Meta(max_length=40)] | None = None
    muted: bool = True
