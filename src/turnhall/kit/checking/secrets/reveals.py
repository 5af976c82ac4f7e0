"""List the ways in which secrets become known, for the author to look over.

An entry is played again with one field's secrets changed. If a viewer can tell after the entry, and
could not before, the entry revealed them. The rules may mean that, so it is no fault.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from enum import Enum
from functools import cache, cached_property
from itertools import islice
from random import Random
from types import FrameType
from typing import Any, NamedTuple, TypeAlias

from msgspec import inspect

from turnhall.kit.checking.faults.findings import Finding, quote
from turnhall.kit.checking.faults.report import Report, Reveal
from turnhall.kit.checking.matches.scenes import Scene
from turnhall.kit.checking.matches.stepping import (
    RecordingReferee,
    Result,
    arranged_before,
    clone,
    pack,
    plain,
    played_again,
    step,
)
from turnhall.kit.checking.secrets.comparison import pairs
from turnhall.kit.checking.secrets.marks import Fields, Secret, secrets_at
from turnhall.kit.checking.secrets.packs import contents
from turnhall.kit.checking.secrets.twins import Twins
from turnhall.kit.checking.secrets.view_leaks import revealed_to, unrevealed
from turnhall.kit.checking.source_lines import FAULTS, SourceLine, source
from turnhall.kit.checking.values import PLAIN, Path, changed, differences, leaves, names
from turnhall.rules.entry import method_of
from turnhall.rules.game import Game
from turnhall.rules.outcome import Seat
from turnhall.rules.secrets import marked_fields
from turnhall.rules.watchdog import watched

# A line, and those that called it. One helper may show cards for several reasons.
Calls: TypeAlias = tuple[SourceLine, ...]

_Shown: TypeAlias = tuple[list[str], Calls]

_VIEW, _EVENT = "the view", "an event"
_CALLS = 3
_AT_RANDOM = 4
_MOST_RARE = 12
_TIMES_RARE = 2
_TWINS = 2
_RULINGS = {
    "tick": "a tick",
    "resign": "leaving",
    "abandon": "leaving",
    "timeout": "a timeout",
    "deadline": "a timeout",
    "join": "joining",
}


class Way(NamedTuple):
    field: str
    to: str
    calls: Calls


class Reveals:
    """Studies some of the entries of each match, and keeps the report's `reveals` up to date."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self._met: Counter[Hashable] = Counter()
        self._times: Counter[tuple[Way, str]] = Counter()
        self._routes: dict[Way, set[str]] = defaultdict(set)

    def sample(self, history: list[Scene]) -> list[Scene]:
        """The entries that are unlike those studied so far, the last one, and a few more."""
        rare: list[Scene] = []
        for scene in history[1:] if marked_fields(history[0].rules.game) else ():
            position = scene.position
            words = {tuple(re.findall(rb"[a-z]{3,}", event)[:3]) for _, event in position.events}
            timers = {method_of(timer.entry) for timer in position.arranged.timers}
            look = _after(scene), frozenset(words), frozenset(timers)
            if self._met[look] < _TIMES_RARE:
                self._met[look] += 1
                rare.append(scene)
            if len(rare) == _MOST_RARE:
                break
        some = history[-1].random().choices(history, k=_AT_RANDOM)
        return list(dict.fromkeys([history[-1], *rare, *some]))

    def study(self, scene: Scene) -> None:
        if not (scene.before and marked_fields(scene.rules.game)) or scene.is_takeback:
            return
        self._report.entries_studied += 1
        # The probes report a fault in the rules, or in their marks.
        with suppress(Finding, *FAULTS):
            for way, routes in dict(_Study(scene, scene.before).ways()).items():
                self._times[way, _after(scene)] += 1
                self._routes[way].update(routes)
        self._report.reveals = [
            Reveal(way.field, way.to, self._through(way), way.calls[0], way.calls[1:], after, times)
            for (way, after), times in sorted(self._times.items())
        ]

    def _through(self, way: Way) -> str:
        return " and ".join(sorted(self._routes[way], reverse=True)) or "may_know alone"


class _Moment(NamedTuple):
    """A line after which the state had changed, or there were more events."""

    calls: Calls
    state: bytes
    events: int


class _Study:
    """Finds what one entry revealed."""

    def __init__(self, scene: Scene, before: Scene) -> None:
        self._scene = scene
        self._before = before
        self._state = before.state()
        self._real = played_again(scene, self._state)
        self._random: Random = scene.random()
        self._twins = Twins(before, self._random)

    def ways(self) -> Iterator[tuple[Way, list[str]]]:
        """Yield each way in which a field became known, and what carried it."""
        scene, public = self._scene, set[Fields]()
        for viewer, to in self._audiences():
            marked = [
                secret
                for secret in secrets_at(self._before)
                if viewer not in secret.knowers and secret.field not in public
            ]
            hidden = unrevealed(scene, self._state, marked, viewer)
            for field in dict.fromkeys(secret.field for secret in hidden):
                for routes, calls in self._shown([s for s in hidden if s.field == field], viewer):
                    if viewer is None:
                        public.add(field)
                    yield Way(".".join(field), to, calls), routes

    def _audiences(self) -> Iterator[tuple[Seat | None, str]]:
        """A spectator, the mover, and one more seat: one that was whispered to, if any was."""
        position = self._scene.position
        mover = position.entry.seat if position.entry and position.entry.kind == "move" else None
        yield None, "everyone"
        if mover is not None:
            yield mover, "the mover"
        seats = [
            seat for seat in range(position.seats) if position.is_taken(seat) and seat != mover
        ]
        hearers = [seat for seat, _ in position.events if seat in seats]
        if seats:
            to = "a seat" if mover is None else "another seat"
            yield self._random.choice(hearers or seats), to

    def _shown(self, secrets: list[Secret], viewer: Seat | None) -> list[_Shown]:
        """Through what, and by which lines, a viewer learns of these secrets."""
        field = [secrets[0].field]
        gone = contents(secrets_at(self._before), field) - contents(secrets_at(self._scene), field)
        for _ in range(_TWINS):
            change = self._twins.replace(secrets)
            twin = changed(self._state, change)
            try:
                other = played_again(self._scene, twin)
            except FAULTS:  # As when the move names a card, which the twin does not hold.
                if played := [secret for secret in secrets if repr(secret.value) in gone]:
                    return self._played(played, viewer)
                continue
            values = [
                p for s in secrets if s.path in change for p in pairs(s.value, change[s.path])
            ]
            with suppress(*FAULTS):
                if ways := self._differences(twin, other, viewer, values):
                    return ways
                if not gone:
                    break
        return []

    def _differences(
        self, twin: Game[Any], other: Result, viewer: Seat | None, values: list[tuple[Any, Any]]
    ) -> list[_Shown]:
        def news(read: Callable[[Game[Any], Seat | None], Any]) -> list[Path]:
            """Where the twin has come to differ. What is known already may move along a list."""
            old, new = (
                [path for path, _, _ in differences(read(one, viewer), read(two, viewer))]
                for one, two in ((self._state, twin), (self._real.state, other.state))
            )
            grown = Counter(map(_named, new)) - Counter(map(_named, old))
            return [path for path in new if _named(path) in grown]

        theirs, recorded = other.ref.heard(viewer), self._real.ref.recorded
        heard = [n for n, noted in enumerate(recorded) if noted.hearer in (None, viewer)]
        events = [noted.event for noted in theirs]
        told = [n for at, n in enumerate(heard) if [recorded[n].event] != events[at : at + 1]]
        in_view = news(self._view)
        routes = [_VIEW] * bool(in_view) + [_EVENT] * bool(told)
        # Much in a view may follow from one reveal, so only the first line to show it counts.
        views = (self._view(state, viewer) for state in (self._real.state, other.state))
        copies = [path for path, *pair in differences(*views) if tuple(pair) in values]
        in_view = [path for path in in_view if path in copies] or in_view
        lines = [calls for calls, _ in self._writes(self._may_know, news(self._may_know), viewer)]
        if not lines:
            writes = self._writes(self._view, in_view, viewer)
            lines = [*islice((calls for calls, is_final in writes if is_final), 1)]
        if lines or not told:
            return [(routes, calls) for calls in lines]
        return [([_EVENT], next(m.calls for m in self._moments if m.events > told[0]))]

    def _writes(
        self, read: Callable[[Game[Any], Seat | None], Any], paths: list[Path], viewer: Seat | None
    ) -> Iterator[tuple[Calls, bool]]:
        """The lines that change what is read at these paths, and whether each has the last word."""
        old, final = read(self._state, viewer), read(self._real.state, viewer)
        for calls, state, _ in self._moments if paths else ():
            try:
                new = read(self._scene.rules.unpack(state), viewer)
            except FAULTS:  # Halfway through an entry, there may be no view to give.
                continue
            if written := _differing(paths, old, new):
                yield calls, _differing(written, new, final) != written
            old = new

    def _played(self, secrets: list[Secret], viewer: Seat | None) -> list[_Shown]:
        """The line after which a viewer has been sent more of these values than before."""
        values = [leaf for secret in secrets for _, leaf in leaves(plain(secret.value))]
        word = "|".join(rf"(?<!\w){re.escape(str(value))}(?!\w)" for value in values)

        def mentions(sent: Any) -> Counter[tuple[str, ...]]:
            return Counter(_named(at) for at, leaf in leaves(sent) if re.search(word, str(leaf)))

        before, recorded = mentions(self._view(self._state, viewer)), self._real.ref.recorded
        for calls, state, count in self._moments:
            with suppress(*FAULTS):
                if mentions(self._view(self._scene.rules.unpack(state), viewer)) - before:
                    return [([_VIEW], calls)]
            if mentions([e.event for e in recorded[:count] if e.hearer in (None, viewer)]):
                return [([_EVENT], calls)]
        return []

    @cached_property
    def _moments(self) -> list[_Moment]:
        scene, code = self._scene, source(self._scene.rules.game)
        state, ref = clone(scene.rules, self._state), RecordingReferee(scene, scene.length)
        moments = [_Moment((), pack(state), 0)]

        def look(line: SourceLine, frame: FrameType, value: object) -> None:
            with suppress(TypeError):
                now = pack(state), len(ref.recorded)
                if now != moments[-1][1:]:
                    moments.append(_Moment(code.calls(line, frame)[:_CALLS], *now))

        entry, empty = scene.position.entry, arranged_before(scene).empty
        code.trace(lambda: step(scene.rules, state, entry, ref, empty), look)
        return moments[1:]

    def _view(self, state: Game[Any], viewer: Seat | None) -> Any:
        return plain(watched(state.view, viewer))

    def _may_know(self, state: Game[Any], viewer: Seat | None) -> Any:
        return revealed_to(self._scene, state, viewer)


def _differing(paths: list[Path], one: Any, other: Any) -> list[Path]:
    found = [path for path, _, _ in differences(one, other)]
    return [path for path in paths if any(path[: len(at)] == at[: len(path)] for at in found)]


def _named(path: Path) -> tuple[str, ...]:
    return tuple(names(path))


def _after(scene: Scene) -> str:
    """The kind of entry that led to a scene, in words."""
    entry = scene.position.entry
    if entry is None or scene.position.outcome:
        return "the end of the match"
    if entry.kind == "timer":
        return f"the timer {method_of(entry)}"
    if entry.kind != "move":
        return _RULINGS.get(entry.kind, entry.kind)
    move = scene.rules.read_move(entry.move)
    if isinstance(move, Enum) or (type(move) is str and move in _words(scene.rules.move_type)):
        return f"the move {quote(move)}"
    is_plain = type(move) in (*PLAIN, list, tuple, dict)
    return "a move" if is_plain else f"the move {type(move).__name__}"


@cache
def _words(move_type: Any) -> set[object]:
    """The `Literal` moves."""
    shape = inspect.type_info(move_type)
    shapes = shape.types if isinstance(shape, inspect.UnionType) else [shape]
    return {word for s in shapes if isinstance(s, inspect.LiteralType) for word in s.values}
