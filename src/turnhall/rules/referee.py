"""The rules' only source of chance and time, and their only way to tell players what happened."""

import re
from collections.abc import Callable, Iterable, MutableSequence, Sequence
from hashlib import blake2b
from typing import Any, TypeAlias, TypeVar, get_args

import msgspec

from turnhall.rules.arrangements import Channel, Excuse, Request, SeatName, Timer, Withdrawal
from turnhall.rules.native import native
from turnhall.rules.outcome import Seat
from turnhall.rules.piece import Colour
from turnhall.rules.timers import write_call

T = TypeVar("T")

# The seat that may hear it (None: everyone), and the event as JSON.
Event: TypeAlias = tuple[Seat | None, bytes]

_MOST_SECONDS = 365 * 86_400
_LONGEST_LABEL = 80
_LONGEST_NAME = 40


class Referee:
    """Gives the rules random numbers and takes their events and requests, for one entry of the log.

    Chance is a keyed hash of the seed and the entry's number, so a replay draws the same numbers
    and the rolls seen so far predict nothing. Stored matches depend on every bit of it.
    """

    __slots__ = (
        "_blocks",
        "_entry",
        "_seed",
        "_unused",
        "events",
        "forfeits",
        "is_undoable",
        "keeps_deadline",
        "requests",
    )

    def __init__(self, seed: bytes, entry: int) -> None:
        self._seed = seed
        self._entry = entry
        self._blocks = 0
        self._unused = b""
        self.events: list[Event] = []
        self.forfeits: list[Seat] = []
        self.requests: list[Request] = []
        self.is_undoable = self.keeps_deadline = False

    @property
    def used_chance(self) -> bool:
        return self._blocks > 0

    def below(self, n: int) -> int:
        """A whole number from 0 to `n - 1`, each as likely as the next."""
        if n < 1:
            raise ValueError(f"ref.below(n) needs n to be at least 1, not {n}")
        bits = (n - 1).bit_length()
        while True:
            number = int.from_bytes(self._take((bits + 7) // 8), "big") >> (-bits % 8)
            if number < n:
                return number

    def roll(self, count: int, sides: int = 6) -> list[int]:
        """Roll `count` dice, each from 1 to `sides`."""
        return [self.below(sides) + 1 for _ in range(count)]

    def shuffle(self, items: MutableSequence[Any]) -> None:
        """Put `items` in a random order, in place."""
        for last in range(len(items) - 1, 0, -1):
            other = self.below(last + 1)
            items[last], items[other] = items[other], items[last]

    def choice(self, items: Sequence[T]) -> T:
        """One of `items`."""
        if not items:
            raise ValueError("ref.choice(items) needs at least one item")
        return items[self.below(len(items))]

    def announce(self, event: object) -> None:
        """Tell every player and spectator that something happened."""
        self.events.append((None, msgspec.json.encode(event)))

    def whisper(self, seat: Seat, event: object) -> None:
        """Tell one seat that something happened."""
        if not isinstance(seat, int):  # None would tell everyone.
            raise TypeError(f"ref.whisper(seat, event) needs a seat, not {seat!r}")
        self.events.append((seat, msgspec.json.encode(event)))

    def forfeit(self, seat: Seat) -> None:
        """Place this seat's team last. The match ends unless two or more sides remain.

        In a `DropIn` match, its player leaves the chair instead.
        """
        self.forfeits.append(seat)

    def after(
        self, seconds: float, method: Callable[..., object], *args: object, label: str | None = None
    ) -> None:
        """Call `method(*args, ref)` later, in place of any pending call that is the same.

        With a label everyone sees it count down. Without one, it is secret.
        """
        label = None if label is None else _text("A timer's label", label, _LONGEST_LABEL)
        self.requests.append(Timer(write_call(method, args), None, _seconds(seconds), label))

    def cancel(self, method: Callable[..., object], *args: object) -> None:
        """Withdraw the timer for this call, if it is pending."""
        self.requests.append(Withdrawal(write_call(method, args), None))

    def deadline(self, seat: Seat, seconds: float) -> None:
        """Call `time_out(seat, ref)` later, unless that seat moves or stops being active first."""
        self.requests.append(Timer(None, _seat(seat), _seconds(seconds)))

    def keep_deadline(self) -> None:
        """Let the mover's deadline run on after this move, if they stay active."""
        self.keeps_deadline = True

    def excuse(self, seat: Seat) -> None:
        """Let nobody wait for this active seat, until it moves or stops being active."""
        self.requests.append(Excuse(_seat(seat), is_excused=True))

    def undoable(self) -> None:
        """Let the mover take this move back alone. It has no effect if the move uses chance."""
        self.is_undoable = True

    def channel(self, name: str, hear: Iterable[Seat], speak: Iterable[Seat] | None = None) -> None:
        """Open or redefine a chat channel. The players' ordinary chat is the channel "table"."""
        hearers = _seats(hear)
        speakers = hearers if speak is None else _seats(speak)
        name = _text("A channel's name", name, _LONGEST_NAME)
        self.requests.append(Channel(name, hearers, speakers))

    def name_seat(self, seat: Seat, name: str | None, colour: str | None = None) -> None:
        """Show everyone a name for this seat, such as "Dealer". With None, take its name away."""
        name = _text("A seat's name", name, _LONGEST_NAME) if name else ""
        self.requests.append(SeatName(_seat(seat), name, _colour(colour)))

    def _take(self, size: int) -> bytes:
        while len(self._unused) < size:
            where = self._entry.to_bytes(8, "big") + self._blocks.to_bytes(8, "big")
            self._unused += blake2b(where, key=self._seed).digest()
            self._blocks += 1
        taken, self._unused = self._unused[:size], self._unused[size:]
        return taken


def _seconds(given: float) -> float:
    seconds = native(given)
    if type(seconds) not in (int, float) or not 0 <= seconds <= _MOST_SECONDS:
        raise ValueError(f"a timer takes a number of seconds from 0 to a year, not {given!r:.60}")
    return float(seconds)


def _seat(given: Seat) -> Seat:
    seat = native(given)
    if isinstance(seat, bool) or not isinstance(seat, int):
        raise TypeError(f"expected a seat's number, not {given!r:.60}")
    return int(seat)


def _seats(given: Iterable[Seat]) -> tuple[Seat, ...]:
    if not isinstance(given, Iterable):
        raise TypeError(f"ref.channel takes lists of seats, even of one, not {given!r:.60}")
    return tuple(sorted(set(map(_seat, given))))


def _text(what: str, given: str, longest: int) -> str:
    if not (isinstance(given, str) and given.isprintable() and 0 < len(given.strip()) <= longest):
        raise ValueError(f"{what} is one line of 1 to {longest} characters, not {given!r:.100}")
    return given.strip()


def _colour(given: str | None) -> str | None:
    if given is None:
        return None
    colour = str(given).strip().lower()
    if not (colour in get_args(Colour) or re.fullmatch(r"#([0-9a-f]{3}){1,2}", colour)):
        names = ", ".join(get_args(Colour))
        raise ValueError(f"there is no colour {given!r:.40}. Use #rrggbb, or one of: {names}")
    return colour
