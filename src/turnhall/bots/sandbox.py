"""The fast, unchecked way to play: straight on an imagined state, with no log and no views."""

import random
from collections.abc import MutableSequence, Sequence
from time import perf_counter
from typing import Any

import msgspec

from turnhall.rules.applying import apply
from turnhall.rules.game import Game
from turnhall.rules.match import Observation
from turnhall.rules.outcome import Seat, rank, survival
from turnhall.rules.referee import Referee
from turnhall.rules.rulebook import rulebook
from turnhall.rules.watchdog import Overrun

# A search reaches states that no match has, so it must outlive rules that fail there.
FAULTS = (Exception, Overrun)

pack = msgspec.msgpack.Encoder().encode
_json = msgspec.json.Encoder().encode


class OutOfTime(BaseException):
    """The sandbox's deadline has passed. It is no `Exception`, so `FAULTS` does not catch it."""


class QuietReferee(Referee):
    """A referee for search: it uses a fast generator, counts its draws, and drops events."""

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


class Sandbox:
    """Where one seat tries moves out, until a deadline on `perf_counter`."""

    def __init__(self, observation: Observation, source: random.Random, deadline: float) -> None:
        self.observation = observation
        self.rules = rulebook(observation.game)
        self.random = source
        self.ref = QuietReferee(source)
        self.deadline = deadline

    def imagine(self) -> Game[Any]:
        """A fresh state that fits what the seat sees."""
        self.check_time()
        seen = self.observation
        state: Any = seen.game.imagine(seen.view, seen.seat, self.ref)
        if hasattr(state, "options"):
            state.options = seen.options
        self.ref.forfeits.clear()
        # Copied, since an author's `imagine` is likely to share its lists with the view.
        return self.rules.unpack(pack(state))

    def copy(self, move: Any) -> Any:
        """Copy a move that will be needed again, since `play` may change it."""
        return move if isinstance(move, int | str) else self.rules.read_move(_json(move))

    def play(self, state: Game[Any], seat: Seat, move: Any) -> None:
        self.check_time()
        apply(state, "move", seat, move, self.ref)

    def tick(self, state: Game[Any]) -> None:
        self.check_time()
        apply(state, "tick", None, None, self.ref)

    def check_time(self) -> None:
        if perf_counter() > self.deadline:
            raise OutOfTime


def movers(state: Game[Any]) -> Sequence[Seat]:
    """The seats that may move in an unfinished match."""
    seats = state.active()
    return [seat for seat in seats if seat not in state.out] if state.out else seats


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
