"""What `state` shows a viewer of the arrangements: timers, names, its channels and `can_undo`."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import Any, TypeAlias, TypeVar

from msgspec.structs import replace

from turnhall.kit.checking.faults.findings import quote
from turnhall.kit.checking.matches.scenes import Scene
from turnhall.kit.checking.matches.stepping import (
    RecordedEvent,
    RecordingReferee,
    Result,
    arranged_before,
)
from turnhall.kit.checking.source_lines import SourceLine
from turnhall.rules.arrangements import (
    TABLE,
    Channel,
    Excuse,
    Request,
    SeatName,
    Timer,
    Withdrawal,
    spent_by_move,
)
from turnhall.rules.outcome import Seat
from turnhall.rules.timers import method_called

R = TypeVar("R", bound=Request)
Difference: TypeAlias = tuple[RecordedEvent | None, RecordedEvent | None]

# Each thing that is shown, and the requests that change it.
_REQUESTS: dict[str, tuple[type, ...]] = {
    "a countdown": (Timer, Withdrawal),
    "an excuse": (Excuse,),
    "a seat's name": (SeatName,),
    "its channels": (Channel,),
    "can_undo": (),
}


def difference_told(
    scene: Scene, one: Result, other: Result, viewer: Seat | None
) -> Difference | None:
    """The first event, or else arrangement, by which a viewer can tell two results apart."""
    for a, b in zip_longest(one.ref.heard(viewer), other.ref.heard(viewer)):
        if not (a and b and a.event == b.event):
            return a, b
    if not any(
        ref.requests or ref.is_undoable or ref.keeps_deadline for ref in (one.ref, other.ref)
    ):
        return None
    shown = zip(_REQUESTS, _shown(scene, one, viewer), _shown(scene, other, viewer), strict=True)
    for route, ours, theirs in shown:
        for pair in zip_longest(ours, theirs):
            if pair[0] != pair[1]:
                line = _line(route, one.ref, other.ref)
                a, b = (RecordedEvent(viewer, item, line, route) if item else None for item in pair)
                return a, b
    return None


def describe_told(difference: Difference) -> str:
    old, new = (quote(noted.event) if noted else "nothing" for noted in difference)
    return f"told {new} in place of {old}"


def _shown(scene: Scene, result: Result, viewer: Seat | None) -> Iterator[list[dict[str, Any]]]:
    """The items of each of `_REQUESTS`, in the order in which they are sent."""
    state, ref, entry = result.state, result.ref, scene.position.entry
    before = arranged_before(scene)
    spent, waited = list[Request](), scene.waited
    if entry and (timer := before.timer_of(entry)):
        spent, waited = [Withdrawal(timer.call, timer.seat)], max(waited, timer.due - before.time)
    elif entry and entry.kind == "move" and entry.seat is not None:
        spent = spent_by_move(entry.seat, before, ref.keeps_deadline)
    pending = replace(before, timers=tuple(map(_without_arguments, before.timers)))
    now = pending.after(map(_without_arguments, (*spent, *ref.requests)), waited, state.seats)
    active = [seat for seat in state.active() if seat not in (*state.out, *now.empty)]
    now = now.while_active(active)
    yield [
        {"label": t.label, "seat": t.seat, "seconds": t.seconds, "left": round(t.due - now.time, 3)}
        for t in now.timers
        if t.is_shown
    ]
    yield [{"excused": seat} for seat in now.excused]
    yield [{"seat": n.seat, "name": n.name, "colour": n.colour} for n in now.names]
    yield [
        {"name": c.name, "can_hear": viewer in c.hear, "can_speak": viewer in c.speak}
        for c in now.channels
        if viewer is not None and (viewer in c.hear + c.speak or c.name == TABLE)
    ]
    is_mover = entry and (entry.kind, entry.seat) == ("move", viewer)
    yield [{"can_undo": bool(is_mover and ref.is_undoable and not ref.used_chance)}]


def _without_arguments(request: R) -> R:
    """Nobody sees a timer's arguments. They may hold a secret that a twin has changed since."""
    if isinstance(request, Timer | Withdrawal) and request.call:
        return replace(request, call=method_called(request.call))
    return request


def _line(route: str, one: RecordingReferee, other: RecordingReferee) -> SourceLine | None:
    """The line of the first such request that the two referees were not given alike."""
    kinds = _REQUESTS[route]
    ours, theirs = (
        [
            (_without_arguments(asked), line)
            for asked, line in ref.asked
            if isinstance(asked, kinds) and not (isinstance(asked, Timer) and not asked.is_shown)
        ]
        for ref in (one, other)
    )
    unshared = [item for item in ours + theirs if (item in ours) != (item in theirs)]
    lines = [line for _, line in unshared or ours]
    return lines[0] if lines else one.undoable_line or other.undoable_line
