"""What the rules have asked of the referee, and still stands: timers, channels, names and chairs.

It lies beside the game's state, and is stored with it. So these shapes are a stored format, and a
field may be added only at the end, with a default.
"""

from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import TypeAlias

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from turnhall.rules.entry import Entry
from turnhall.rules.outcome import Seat

# The players' ordinary chat.
TABLE = "table"
MOST_TIMERS = 1000
MOST_CHANNELS = 1000


class Timer(Struct, frozen=True, array_like=True, gc=False):
    """A call to make later, as JSON, or else the deadline of a seat."""

    call: str | None
    seat: Seat | None
    seconds: float
    label: str | None = None
    # By `Arrangements.time`.
    due: float = 0.0

    @property
    def entry(self) -> Entry:
        """The entry that it makes when its time comes."""
        if self.call is None:
            return Entry("deadline", self.seat)
        return Entry("timer", None, Raw(self.call.encode()))

    @property
    def is_shown(self) -> bool:
        return self.call is None or self.label is not None


class Channel(Struct, frozen=True, array_like=True, gc=False):
    name: str
    hear: tuple[Seat, ...]
    speak: tuple[Seat, ...]


class SeatName(Struct, frozen=True, gc=False):
    seat: Seat
    name: str
    colour: str | None = None


class Withdrawal(Struct, frozen=True, gc=False):
    """The end of the timer that has this call and this seat."""

    call: str | None
    seat: Seat | None


class Seating(Struct, frozen=True, gc=False):
    """In a `DropIn` match, someone has taken a chair or given it up."""

    seat: Seat
    is_taken: bool


class Excuse(Struct, frozen=True, gc=False):
    """Nobody waits for this seat to move, or they do again."""

    seat: Seat
    is_excused: bool


Request: TypeAlias = Timer | Withdrawal | Channel | SeatName | Seating | Excuse


class Arrangements(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    # Soonest first, and then in the order in which they were asked for.
    timers: tuple[Timer, ...] = ()
    # In seconds. It passes only while a timer is pending, and the rules never see it.
    time: float = 0.0
    names: tuple[SeatName, ...] = ()
    channels: tuple[Channel, ...] = ()
    # The free chairs of a `DropIn` match.
    empty: tuple[Seat, ...] = ()
    # The active seats that nobody waits for.
    excused: tuple[Seat, ...] = ()

    def channel(self, name: str) -> Channel | None:
        return next((channel for channel in self.channels if channel.name == name), None)

    def timer_of(self, entry: Entry) -> Timer | None:
        """The pending timer that makes this entry. A record may spell its call another way."""
        if exact := next((timer for timer in self.timers if timer.entry == entry), None):
            return exact
        if entry.kind != "timer" or entry.seat is not None:
            return None
        call = msgspec.json.decode(entry.move)
        return next(
            (t for t in self.timers if t.call and msgspec.json.decode(t.call) == call), None
        )

    def after(self, requests: Iterable[Request], waited: float, seats: int) -> "Arrangements":
        """The arrangements so many seconds later, with these changes. Raises `ValueError`."""
        time = self.time + waited
        timers = {(timer.call, timer.seat): timer for timer in self.timers}
        names, channels, empty, excused = self.names, self.channels, self.empty, self.excused
        for request in requests:
            match request:
                case Timer(call, seat):
                    _check_seats("deadline", () if seat is None else (seat,), seats)
                    timers.pop((call, seat), None)
                    timers[call, seat] = replace(request, due=time + request.seconds)
                case Withdrawal(call, seat):
                    timers.pop((call, seat), None)
                case Channel(name, hear, speak):
                    _check_seats("channel", hear + speak, seats)
                    channels = tuple(({c.name: c for c in channels} | {name: request}).values())
                case SeatName(seat, name, colour):
                    _check_seats("name_seat", (seat,), seats)
                    others = [other for other in names if other.seat != seat]
                    named = [*others, request] if name or colour else others
                    names = tuple(sorted(named, key=attrgetter("seat")))
                case Seating(seat, is_taken):
                    empty = tuple(sorted({*empty} - {seat} if is_taken else {*empty, seat}))
                case Excuse(seat, is_excused):
                    _check_seats("excuse", (seat,), seats)
                    excused = tuple(sorted({*excused, seat} if is_excused else {*excused} - {seat}))
        if len(timers) > MOST_TIMERS or len(channels) > MOST_CHANNELS:
            raise ValueError(
                f"a match can have {MOST_TIMERS:,} timers pending and {MOST_CHANNELS:,} channels"
            )
        soonest_first = tuple(sorted(timers.values(), key=attrgetter("due")))
        return Arrangements(soonest_first, time, names, channels, empty, excused)

    def while_active(self, active: Sequence[Seat]) -> "Arrangements":
        """Without the deadlines and excuses of the seats that are no longer active."""
        timers = tuple(timer for timer in self.timers if timer.call or timer.seat in active)
        excused = self.excused and tuple(seat for seat in self.excused if seat in active)
        if len(timers) == len(self.timers) and excused == self.excused:
            return self
        return replace(self, timers=timers, excused=excused)

    def at_the_end(self) -> "Arrangements":
        """What is left once the match is over: no timer runs, and everyone may talk again."""
        if self.timers or self.channels or self.excused:
            return Arrangements(names=self.names, empty=self.empty)
        return self


NO_ARRANGEMENTS = Arrangements()


def spent_by_move(seat: Seat, arranged: Arrangements, keeps_deadline: bool) -> list[Request]:
    """What a seat's move ends, before the rules' own requests."""
    spent: list[Request] = [] if keeps_deadline else [Withdrawal(None, seat)]
    return [*spent, Excuse(seat, is_excused=False)] if seat in arranged.excused else spent


def _check_seats(method: str, given: Iterable[Seat], seats: int) -> None:
    for seat in given:
        if seat not in range(seats):
            raise ValueError(f"ref.{method} needs seats below {seats}, not {seat!r}")
