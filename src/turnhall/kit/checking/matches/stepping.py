"""Call the rules directly on any state, with a referee that records events and draws."""

import sys
from collections.abc import MutableSequence
from typing import Any, NamedTuple

import msgspec

from turnhall.kit.checking.matches.scenes import Scene
from turnhall.kit.checking.source_lines import SourceLine, source
from turnhall.rules.applying import apply, check_move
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


class Draw(NamedTuple):
    number: int
    choices: int
    in_shuffle: bool


class RecordingReferee(Referee):
    """A referee that records its events and its random draws.

    It draws the same numbers as the match's own referee, except that it adds `by` to the draw
    numbered `nudged`.
    """

    def __init__(self, scene: Scene, entry: int, nudged: int = -1, by: int = 0) -> None:
        super().__init__(scene.position.seed, entry)
        self.recorded: list[RecordedEvent] = []
        self.draws: list[Draw] = []
        self._shuffling = False
        self._source = source(scene.rules.game)
        self._nudged = nudged
        self._by = by

    def below(self, n: int) -> int:
        number = (super().below(n) + (self._by if len(self.draws) == self._nudged else 0)) % n
        self.draws.append(Draw(number, n, self._shuffling))
        return number

    def shuffle(self, items: MutableSequence[Any]) -> None:
        self._shuffling = True
        super().shuffle(items)
        self._shuffling = False

    def announce(self, event: object) -> None:
        super().announce(event)
        self._note(None, event)

    def whisper(self, seat: Seat, event: object) -> None:
        super().whisper(seat, event)
        self._note(seat, event)

    def heard(self, viewer: Seat | None) -> list[RecordedEvent]:
        return [noted for noted in self.recorded if noted.hearer in (None, viewer)]

    def _note(self, hearer: Seat | None, event: object) -> None:
        line = self._source.caller(sys._getframe())
        self.recorded.append(RecordedEvent(hearer, plain(event), line))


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


def step(rules: Rulebook, state: Game[Any], entry: Entry | None, ref: Referee) -> None:
    """Change the state by an entry, or with none set it up. Raises whatever the rules do."""
    watched(_step, rules, state, entry, ref)


def _step(rules: Rulebook, state: Game[Any], entry: Entry | None, ref: Referee) -> None:
    if entry is None:
        state.setup(ref)
        return
    move = None
    if entry.kind == "move" and entry.seat is not None:
        move = rules.read_move(entry.move)
        check_move(rules, state, entry.seat, move)
    apply(state, entry.kind, entry.seat, move, ref, out=tuple(state.out))
