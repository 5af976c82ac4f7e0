"""Call the rules directly on any state, with a referee that records events and draws."""

import sys
from collections import Counter
from collections.abc import Callable, MutableSequence, Sequence
from typing import Any, NamedTuple

import msgspec

from turnhall.kit.checking.matches.scenes import Scene
from turnhall.kit.checking.source_lines import SourceLine, source
from turnhall.rules.applying import apply, check_move
from turnhall.rules.arrangements import NO_ARRANGEMENTS, Arrangements, Request
from turnhall.rules.entry import Entry
from turnhall.rules.game import Game
from turnhall.rules.outcome import Seat
from turnhall.rules.referee import Referee
from turnhall.rules.rulebook import Rulebook
from turnhall.rules.watchdog import watched

pack = msgspec.msgpack.Encoder().encode


class RecordedEvent(NamedTuple):
    hearer: Seat | None
    event: Any
    line: SourceLine | None
    # How it reaches the hearer. What `state` shows of the arrangements is compared like an event.
    route: str = "an event"


class Draw(NamedTuple):
    number: int
    choices: int
    in_shuffle: bool


class _NotedRequests(list[Request]):
    def __init__(self, note: Callable[[Request], None]) -> None:
        self._note = note

    def append(self, request: Request) -> None:
        super().append(request)
        self._note(request)


class RecordingReferee(Referee):
    """A referee that records its random draws, and its events and requests with their lines.

    It draws the same numbers as the match's own referee, except that it adds `by` to the draw
    numbered `nudged`.
    """

    def __init__(self, scene: Scene, entry: int, nudged: int = -1, by: int = 0) -> None:
        super().__init__(scene.position.seed, entry)
        self.recorded: list[RecordedEvent] = []
        self.draws: list[Draw] = []
        self.shuffled: list[Counter[str]] = []
        self.asked: list[tuple[Request, SourceLine | None]] = []
        self.requests = _NotedRequests(lambda request: self.asked.append((request, self._line())))
        self.undoable_line: SourceLine | None = None
        self._shuffling = False
        self._source = source(scene.rules.game)
        self._nudged = nudged
        self._by = by

    def below(self, n: int) -> int:
        number = (super().below(n) + (self._by if len(self.draws) == self._nudged else 0)) % n
        self.draws.append(Draw(number, n, self._shuffling))
        return number

    def shuffle(self, items: MutableSequence[Any]) -> None:
        self.shuffled.append(Counter(map(repr, items)))
        self._shuffling = True
        super().shuffle(items)
        self._shuffling = False

    def announce(self, event: object) -> None:
        super().announce(event)
        self._note(None, event)

    def whisper(self, seat: Seat, event: object) -> None:
        super().whisper(seat, event)
        self._note(seat, event)

    def undoable(self) -> None:
        super().undoable()
        self.undoable_line = self._line()

    def heard(self, viewer: Seat | None) -> list[RecordedEvent]:
        return [noted for noted in self.recorded if noted.hearer in (None, viewer)]

    def _note(self, hearer: Seat | None, event: object) -> None:
        self.recorded.append(RecordedEvent(hearer, plain(event), self._line()))

    def _line(self) -> SourceLine | None:
        return self._source.caller(sys._getframe())


class Result(NamedTuple):
    """What playing an entry led to: the state, and the referee's records."""

    state: Game[Any]
    ref: RecordingReferee


def plain(value: object) -> Any:
    """A copy in lists, dicts, numbers and text."""
    return msgspec.to_builtins(value, builtin_types=(msgspec.Raw,))


def through_json(value: object) -> Any:
    """A value as a client would receive it."""
    return msgspec.json.decode(msgspec.json.encode(value))


def clone(rules: Rulebook, state: Game[Any]) -> Game[Any]:
    return rules.unpack(pack(state))


def state_before(scene: Scene) -> Game[Any]:
    """The state on which the entry that led to this scene was played."""
    if scene.before:
        return scene.before.state()
    return scene.rules.blank(scene.setup.options, scene.setup.seats)


def arranged_before(scene: Scene) -> Arrangements:
    return scene.before.position.arranged if scene.before else NO_ARRANGEMENTS


def played_again(scene: Scene, state: Game[Any], other_chance: int = 0) -> Result:
    """Play the entry that led to a scene on a copy of `state`. Raises whatever the rules do.

    Each number for `other_chance` but 0 gives other draws than the match had.
    """
    state, ref = clone(scene.rules, state), RecordingReferee(scene, scene.length + other_chance)
    step(scene.rules, state, scene.position.entry, ref, arranged_before(scene).empty)
    return Result(state, ref)


def step(
    rules: Rulebook, state: Game[Any], entry: Entry | None, ref: Referee, empty: Sequence[Seat]
) -> None:
    """Change the state by an entry, or with none set it up. Raises whatever the rules do.

    `empty` has the free chairs. The entry is no takeback, since that runs no rule.
    """
    watched(_step, rules, state, entry, ref, empty)


def _step(
    rules: Rulebook, state: Game[Any], entry: Entry | None, ref: Referee, empty: Sequence[Seat]
) -> None:
    if entry is None:
        state.setup(ref)
        return
    move = entry.move
    if entry.kind == "move" and entry.seat is not None:
        move = rules.read_move(entry.move)
        check_move(rules, state, entry.seat, move)
    apply(state, entry.kind, entry.seat, move, ref, out=tuple(state.out), empty=empty)
