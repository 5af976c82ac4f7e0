"""The part of a table that outlives its matches: its settings, and who sits where."""

from functools import cached_property, lru_cache
from typing import Final, Literal, TypeAlias

from msgspec import Struct

from turnhall.bots.bot import Level
from turnhall.hall.table.chat_log import ChatLog
from turnhall.protocol.settings import Settings, TimeControl
from turnhall.protocol.user import User
from turnhall.protocol.vocabulary import Declined, Offer, Proposal, Status
from turnhall.rules.outcome import Seat
from turnhall.rules.position import Position

Seats: TypeAlias = tuple[Seat, ...]
Shelf: TypeAlias = Literal["waiting", "playing"]
# A running match that has a free chair is listed on both shelves.
BOTH: Final = "both"

EVERYONE = "*"
FIRST_MOVE_SECONDS = 30
# For a player whose client cannot show that a first move is due.
UNSEEN_FIRST_MOVE_SECONDS = 300

_SHELVES: dict[Status, Shelf] = {"waiting": "waiting", "countdown": "playing", "playing": "playing"}


class Chair(Struct, frozen=True, omit_defaults=True, gc=False):
    """Held by a user or by one of the hall's bots."""

    user: User | None = None
    bot: Level | None = None
    colour: int | None = None
    ready: bool = False
    # The user has gone, but keeps their name on the chair while their match is on show.
    left: bool = False
    without: tuple[Offer, ...] = ()
    # The gateway through which the seat was taken, if one was.
    gateway: str | None = None
    # In a `DropIn` match, the ply of its `join`. That tells one occupant from the next.
    joined: int | None = None
    # Its player's score over the table's matches. None until they have had a result.
    points: float | None = None


class Invitation(Struct, frozen=True, omit_defaults=True, gc=False):
    """It keeps a seat for `user` until then, by the hall's time, unless they decline."""

    user: User
    inviter: str
    until: float
    declined: bool = False


class Timing(Struct, frozen=True, gc=False):
    """A table's clock, as the numbers that each move needs."""

    allowance: float
    is_for_each_move: bool
    is_for_each_turn: bool
    increment: float
    # The lag that can be forgiven: how much each move adds, and the most that can be saved up.
    refill: float
    most_quota: float


class Room(Struct, frozen=True, kw_only=True, omit_defaults=True, dict=True):
    """Stored whole, as JSON, whenever it changes. An ordinary move does not change it."""

    id: str
    code: str
    created: float
    settings: Settings
    chairs: tuple[Chair | None, ...]
    status: Status = "waiting"
    match: str | None = None
    # Strangers met here by seeking, so a first move is due even with no clock.
    paired: bool = False
    # The tournament that paired it. It then has one match, which its players cannot avoid.
    tournament: str | None = None
    # Who opened it, or has taken over from them. None if a seek did, or 0.1.0.
    creator: str | None = None
    # Who opened it without sitting down. It stays open while it is empty, and counts as theirs.
    keeper: str | None = None
    # The users whom the creator has removed for good.
    barred: tuple[str, ...] = ()
    invited: tuple[Invitation, ...] = ()
    # How many seats it had before `start` took the free ones away.
    most_seats: int | None = None
    # How often Ready has been taken back, because what it agrees to has changed.
    terms: int = 0
    # Where `turn` starts in the next match.
    next_turn: int = 0
    draw_offers: tuple[Seat, ...] = ()
    takeback_offers: tuple[Seat, ...] = ()
    # Since the last move: who has asked for what, and the newest refusal.
    offered: tuple[tuple[Proposal, Seat], ...] = ()
    declined: Declined | None = None
    # In a match that counts from the deal, the users who have yet to come and see theirs.
    yet_to_look: tuple[str, ...] = ()
    # The seats that a bot has played for someone who went, and that the rules may yet place well.
    stood_in: tuple[Seat, ...] = ()
    # Clocks that changed with no entry to say so: after which entry, and as an entry packs them.
    started_clocks: tuple[int, bytes] | None = None
    # Timers that were held up with no entry to say so: after which entry, and `timers_since`.
    started_timers: tuple[int, float] | None = None
    # Why today's rules cannot carry it on, in the players' words.
    parked: str | None = None
    mutes: dict[str, tuple[str, ...]] = {}

    @property
    def in_match(self) -> bool:
        return self.status in ("countdown", "playing")

    @property
    def is_drop_in(self) -> bool:
        return self.settings.fewest_players is not None

    @property
    def shelf(self) -> Shelf | Literal["both"] | None:
        """Where the lobby lists it."""
        if self.parked or not self.settings.public:
            return None
        if self.open_seats:
            return BOTH if self.in_match else _SHELVES.get(self.status)
        return "playing" if self.in_match else None

    @property
    def pending(self) -> dict[str, Invitation]:
        """By user, the invitations that await an answer."""
        return {each.user.id: each for each in self.invited if not each.declined}

    @property
    def free_seats(self) -> list[Seat]:
        return [seat for seat, chair in enumerate(self.chairs) if chair is None]

    @property
    def kept(self) -> dict[str, Seat]:
        """By invited user, the seat that is kept for them. These are the first free seats."""
        return dict(zip(self.pending, self.free_seats, strict=False))

    @property
    def open_seats(self) -> list[Seat]:
        """The free seats that anyone may take."""
        return self.free_seats[len(self.pending) :]

    @property
    def countdown(self) -> float:
        return 0 if "countdown" in self.without else self.settings.countdown

    @property
    def is_standing_seek(self) -> bool:
        """Whether a seek by days made the table, and it waits for opponents."""
        return self.paired and self.status == "waiting" and self.settings.is_correspondence

    @property
    def seats_lacking(self) -> int:
        """How many more must sit down before a match can start."""
        needed = self.settings.fewest_players or len(self.chairs)
        return needed - sum(chair is not None for chair in self.chairs)

    @property
    def has_parted(self) -> bool:
        """Whether a seek made the table, and one of those that it paired has left."""
        is_fixed = self.paired and not self.is_drop_in
        return is_fixed and any(chair and chair.left for chair in self.chairs)

    # Every move asks these, and a room outlasts many moves.

    @cached_property
    def without(self) -> tuple[Offer, ...]:
        unspoken = {o for c in self.chairs if c and not c.left for o in c.without}
        if self.tournament:
            return "abort", "rematch"
        return tuple(sorted(unspoken | {"rematch"} if self.has_parted else unspoken))

    @cached_property
    def has_offers(self) -> bool:
        return bool(self.draw_offers or self.takeback_offers or self.offered or self.declined)

    @cached_property
    def moves_need_draft(self) -> bool:
        """Whether a move does more than add an entry: it ends offers, or sends notices."""
        return self.has_offers or self.settings.is_correspondence

    @cached_property
    def first_move_seconds(self) -> tuple[float, ...]:
        """By seat."""
        if self.settings.is_correspondence:
            return (self.settings.allowance,) * len(self.chairs)
        return tuple(
            UNSEEN_FIRST_MOVE_SECONDS if c and "deadline" in c.without else FIRST_MOVE_SECONDS
            for c in self.chairs
        )

    @cached_property
    def timing(self) -> Timing:
        return _timing(self.settings.clock, self.settings.allowance, self.settings.times_each_move)

    @cached_property
    def has_bots(self) -> bool:
        return any(chair and chair.bot for chair in self.chairs)

    @cached_property
    def named(self) -> dict[str, Seats]:
        """By user, the seats that have their name on."""
        found: dict[str, Seats] = {}
        for seat, chair in enumerate(self.chairs):
            if chair and chair.user:
                found[chair.user.id] = (*found.get(chair.user.id, ()), seat)
        return found

    @cached_property
    def held(self) -> dict[str, Seats]:
        """By user, those of their seats that they have not left."""
        left = {seat for seat, chair in enumerate(self.chairs) if chair and chair.left}
        if not left:
            return self.named
        held = {
            user: tuple(s for s in seats if s not in left) for user, seats in self.named.items()
        }
        return {user: seats for user, seats in held.items() if seats}

    @cached_property
    def first_seats(self) -> Seats:
        """By seat, the first seat of whoever has it."""
        seats = range(len(self.chairs))
        return tuple((self.seats_of(self.user_at(seat)) or (seat,))[0] for seat in seats)

    def seats_of(self, user: str | None) -> Seats:
        return self.named.get(user or "", ())

    def held_by(self, user: str | None) -> Seats:
        return self.held.get(user or "", ())

    def user_at(self, seat: Seat) -> str | None:
        chair = self.chairs[seat]
        return chair.user.id if chair and chair.user else None

    def agreed_to(self, proposal: Proposal) -> Seats:
        """The seats that want it, with the one that asked first."""
        return self.draw_offers if proposal == "draw" else self.takeback_offers

    def people_in_play(self, position: Position) -> list[Seat]:
        return [s for s in range(position.seats) if self.user_at(s) and position.in_play(s)]

    def waits_for(self, position: Position) -> Seats:
        """The seats whose people are holding the match up. The hall's bots never do."""
        if self.status != "playing":
            return ()
        if self.has_bots or position.gone or position.arranged.excused:
            return self._people_of(position)
        return position.able

    def _people_of(self, position: Position) -> Seats:
        spared = position.gone + position.arranged.excused
        return tuple(s for s in position.able if self.user_at(s) and s not in spared)

    def members(self) -> frozenset[str]:
        """The users who hold a seat."""
        return frozenset(self.held)

    def mentions(self, chat: ChatLog) -> dict[str, bool]:
        """The users whom this room or its chat names, and whether it counts as their table."""
        invited = (each.user.id for each in self.invited)
        named = dict.fromkeys((*chat.speakers(), *self.named, *invited, *self.barred), False)
        if self.keeper and not self.held:
            named[self.keeper] = True
        return named | dict.fromkeys(self.members(), True)


@lru_cache(256)
def _timing(clock: TimeControl | None, allowance: float, is_for_each_move: bool) -> Timing:
    if clock is None:
        return Timing(allowance, is_for_each_move, False, 0.0, 0.0, 0.0)
    refill = min(1.0, 0.15 + clock.expected_seconds / 250)
    is_for_each_turn, increment = bool(clock.per_turn), clock.increment or 0.0
    return Timing(allowance, is_for_each_move, is_for_each_turn, increment, refill, 7 * refill)
