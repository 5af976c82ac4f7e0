"""The fast, unchecked way to play: straight on an imagined state, with no log and no views."""

import random
from collections.abc import Iterable, MutableSequence, Sequence
from time import perf_counter
from typing import Any

import msgspec
from msgspec.structs import replace

from turnhall.bots.work import Meter
from turnhall.rules.applying import apply
from turnhall.rules.arrangements import Arrangements, Withdrawal
from turnhall.rules.entry import Kind
from turnhall.rules.game import Game
from turnhall.rules.match import Observation
from turnhall.rules.outcome import Seat, rank, survival
from turnhall.rules.referee import Referee
from turnhall.rules.rulebook import rulebook
from turnhall.rules.watchdog import Overrun

# A search reaches states that no match has, so it must outlive rules that fail there.
FAULTS = (Exception, Overrun)
# The most timers that run with no move between them.
_LONGEST_PAUSE = 50

pack = msgspec.msgpack.Encoder().encode
_json = msgspec.json.Encoder().encode


class OutOfTime(BaseException):
    """The sandbox's deadline has passed. It is no `Exception`, so `FAULTS` does not catch it."""


class QuietReferee(Referee):
    """A referee for search: it uses a fast generator, counts its draws, and drops events.

    It drops deadlines, channels and names too. In a search, every seat moves in time.
    """

    __slots__ = ("_random", "draws")

    def __init__(self, source: random.Random) -> None:
        super().__init__(b"", 0)
        self._random = source
        self.draws = 0

    def below(self, n: int) -> int:
        self.draws += 1
        return self._random.randrange(n)

    def shuffle(self, items: MutableSequence[Any]) -> None:
        self.draws += 1
        self._random.shuffle(items)

    def announce(self, event: object) -> None:
        pass

    def whisper(self, seat: Seat, event: object) -> None:
        pass

    def deadline(self, seat: Seat, seconds: float) -> None:
        pass

    def channel(self, name: str, hear: Iterable[Seat], speak: Iterable[Seat] | None = None) -> None:
        pass

    def name_seat(self, seat: Seat, name: str | None, colour: str | None = None) -> None:
        pass


class Sandbox:
    """Where one seat tries moves out, until a deadline on `perf_counter`, or on `meter`.

    It knows only the timers that are set in the variation being tried.
    """

    def __init__(
        self,
        observation: Observation,
        source: random.Random,
        deadline: float,
        meter: Meter | None = None,
    ) -> None:
        self.meter = meter
        self.now = meter or perf_counter
        self.observation = observation
        self.rules = rulebook(observation.game)
        self.random = source
        self.ref = QuietReferee(source)
        self.deadline = deadline
        self._arranged = self._first_arranged = Arrangements(empty=observation.empty)

    def imagine(self) -> Game[Any]:
        """A fresh state that fits what the seat sees."""
        self.check_time()
        seen = self.observation
        state: Any = seen.game.imagine(seen.view, seen.seat, self.ref)
        if hasattr(state, "options"):
            state.options = seen.options
        self.begin_variation()
        # Copied, since an author's `imagine` is likely to share its lists with the view.
        return self.rules.unpack(pack(state))

    def begin_variation(self) -> None:
        """Forget the forfeits, timers and freed chairs of what was tried before."""
        self.ref.forfeits.clear()
        self.ref.requests.clear()
        self._arranged = self._first_arranged

    def copy(self, move: Any) -> Any:
        """Copy a move that will be needed again, since `play` may change it."""
        return move if isinstance(move, int | str) else self.rules.read_move(_json(move))

    def movers(self, state: Game[Any]) -> Sequence[Seat]:
        """The seats that may move in an unfinished match."""
        seats, empty = state.active(), self._arranged.empty
        if state.out or empty:
            return [seat for seat in seats if seat not in state.out and seat not in empty]
        return seats

    def play(self, state: Game[Any], seat: Seat, move: Any) -> None:
        """Make a move, and wait out any pause that follows it."""
        self._apply(state, "move", seat, move)
        if self._arranged.timers and not state.tick_seconds:
            for _ in range(_LONGEST_PAUSE):
                if state.outcome or self.movers(state) or not self.run_timer(state):
                    break

    def tick(self, state: Game[Any]) -> None:
        self._apply(state, "tick", None, None)
        if self._arranged.timers:
            now = self._arranged.time + (state.tick_seconds or 0)
            while (timers := self._arranged.timers) and timers[0].due <= now and not state.outcome:
                self.run_timer(state)
            self._arranged = replace(self._arranged, time=now)

    def run_timer(self, state: Game[Any]) -> bool:
        """Run the next timer, and say whether there was one."""
        if not self._arranged.timers:
            return False
        timer = self._arranged.timers[0]
        spent, waited = Withdrawal(timer.call, None), timer.due - self._arranged.time
        self._arranged = self._arranged.after([spent], waited, state.seats)
        self._apply(state, "timer", None, timer.call)
        return True

    def after(self, share: float) -> float:
        """The time at which this share of what is left will have passed."""
        now = self.now()
        return min(self.deadline, now + share * (self.deadline - now))

    def check_time(self) -> None:
        if self.now() > self.deadline:
            raise OutOfTime

    def _apply(self, state: Game[Any], kind: Kind, seat: Seat | None, move: Any) -> None:
        self.check_time()
        ref = self.ref
        apply(state, kind, seat, move, ref, (), (), self._arranged.empty)
        if ref.requests:
            self._arranged = self._arranged.after(ref.requests, 0.0, state.seats)
            ref.requests.clear()


def rewards(state: Game[Any]) -> list[float]:
    """For each seat, the share of its rivals that it beat: from 0 to 1, a tie counting half.

    An unfinished match is judged by who is still in play.
    """
    teams = state.teams()
    if len(set(teams)) == 1:
        return win_shares(state)
    places = _places(state)
    shares = []
    for place, team in zip(places, teams, strict=True):
        rivals = [rival for rival, other in zip(places, teams, strict=True) if other != team]
        beaten = sum((place < rival) + (place == rival) / 2 for rival in rivals)
        shares.append(beaten / len(rivals) if 1 in places else 0.0)
    return shares


def win_shares(state: Game[Any]) -> list[float]:
    """For each seat, its side's share of first place."""
    teams, places = state.teams(), _places(state)
    if len(set(teams)) == 1 and not state.outcome:
        return [0.5] * state.seats
    first = {team for team, place in zip(teams, places, strict=True) if place == 1}
    return [1 / len(first) if team in first else 0.0 for team in teams]


def _places(state: Game[Any]) -> list[int]:
    if state.outcome and state.outcome.places:
        return state.outcome.places
    return rank(survival(state.teams(), state.out))
