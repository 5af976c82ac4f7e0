"""Tell a match that cannot end from one that random play is merely bad at ending.

Length alone proves nothing: a puzzle is never solved by luck. So a match is endless only if it
has run long, and a search of everywhere that it can still go finds no result.
"""

from bisect import bisect_left
from collections import deque
from collections.abc import Hashable
from contextlib import suppress
from random import Random
from typing import Any

from msgspec.structs import replace

from turnhall.kit.checking.faults.findings import Finding
from turnhall.kit.checking.faults.shrinking import Shrinker
from turnhall.kit.checking.matches.players import Players
from turnhall.kit.checking.matches.scenes import Scene, next_moves
from turnhall.kit.checking.source_lines import source
from turnhall.kit.checking.values import Path, parts
from turnhall.rules.entry import Entry
from turnhall.rules.errors import IllegalMove, RulesError
from turnhall.rules.position import Position

_ENDS_A_MATCH = r"\bdeclare_(winner|draw|scores|places)\b|\.outcome\s*=[^=]|\.forfeit\("
_LONG = 12_000
_LONG_IN_SECONDS = 3600
# A state that grows makes each entry slower, so a run also stops after handling this many bytes.
_MOST_BYTES = 60_000_000
_LONG_IF_GROWING = 2000
_SAMPLED = 400
_SEARCHED = 3000
_KEPT_OF_A_LIST = 8


def the_match_can_end(scene: Scene) -> None:
    """Raise a `Finding` if no result can be reached from this scene. A `DropIn` needs none."""
    game, code = scene.rules.game, source(scene.rules.game)
    if scene.position.outcome or scene.rules.is_drop_in or not game.refereed:
        return
    ending = next(code.matching(_ENDS_A_MATCH), None)
    what = None
    if ending is None and code.modules() and _run(scene.position, _SAMPLED, Random(0)):
        what = "No match can end: nothing in the rules declares a result."
    elif game.lists_all_moves:
        what = _why_trapped(scene)
    if what is None:
        return
    raise Finding(
        "endless",
        None,
        what,
        "Declare a result in this case too, as with declare_winner or declare_draw. Look for a "
        "missing draw, or an == that play can step past. A limit on turns ends any game.",
        lambda: ending or code.definition("play"),
    )


def first_trapped(end: Scene, finding: Finding) -> tuple[Scene, Finding]:
    """Find an earlier scene from which the match cannot end, or else return `end`.

    A quick guess picks the scene, and the full test confirms it.
    """

    def seems_endless(scene: Scene) -> None:
        if all(_run(scene.position, 100, Random(seed)) for seed in range(12)):
            raise finding

    def seems_so(scene: Scene) -> bool:
        with suppress(Finding):
            seems_endless(scene)
            return False
        return True

    history = end.history()
    first = history[bisect_left(history, True, hi=end.length, key=seems_so)]
    shortest, _ = Shrinker(first, seems_endless, finding).run()
    for scene in dict.fromkeys((shortest, first, history[min(end.length, 2 * first.length + 9)])):
        try:
            the_match_can_end(scene)
        except Finding as confirmed:
            return scene, confirmed
    return end, finding


def _why_trapped(scene: Scene) -> str | None:
    """The message for a match that cannot end from here, or None if that is not shown."""
    seconds = scene.rules.game.tick_seconds
    length = max(_LONG, int(2 * _LONG_IN_SECONDS / seconds)) if seconds else _LONG
    start = _run(scene.position, _SAMPLED, Random(0))
    if not start:
        return None
    growing = _growing([_state(position) for position in start])
    seen = [_state_key(position, growing) for position in start]
    fresh = len(set(seen)) - len(set(seen[: _SAMPLED // 2]))
    forced = all(len(_next_entries(position)) == 1 for position in start[_SAMPLED // 2 :])
    if fresh > _SAMPLED // 3 and not forced:  # There are too many states to search.
        return None
    lucky = any(position.used_chance for position in start[1:])
    if not (growing or lucky):
        if _search(scene.position, growing, 1) is not False:
            return None
        return "From here the match can never end: every line of play goes round in circles."

    ends = _search(start[-1], growing, 4 if lucky else 1)
    # With dice a search never runs out of new states, so it is enough that play finds few.
    if ends or not (ends is False or forced or (lucky and fresh < _SAMPLED // 8)):
        return None
    rest = _run(start[-1], length, Random(1), keep=1)
    played = rest[-1].length - scene.length if rest else 0
    if played < (length if seconds else _LONG_IF_GROWING):
        return None
    return (
        f"From here the match does not end. It was played on for {played:,} more entries, "
        "and a search of the other moves found no result either."
    )


def _run(
    position: Position, length: int, random: Random, keep: int | None = None
) -> list[Position]:
    """The positions of random play, or nothing if it ends or fails."""
    players, handled = Players(random), 0
    positions = deque([position], keep)
    for _ in range(length):
        try:
            if not (step := players.choose(position)):
                return []
            position = position.after(*step)
        except (IllegalMove, RulesError):
            return []
        positions.append(position)
        handled += len(position.state)
        if handled > _MOST_BYTES:
            break
    return [] if position.outcome else list(positions)


def _search(start: Position, growing: set[Path], rolls: int) -> bool | None:
    """Search breadth first, and say whether the match can end.

    None means that there are too many states, or that the rules failed.
    """
    queue, seen, left = deque([start]), {_state_key(start, growing)}, _SEARCHED
    while queue:
        position = queue.popleft()
        for entry in _next_entries(position) * rolls:
            left -= 1
            if left < 0:
                return None
            try:
                # Random draws depend on the entry's number, so another number gives another roll.
                snapshot = replace(position.snapshot, length=left)
                child = Position.resume(position.rules, position.seed, snapshot).after(entry)
            except (IllegalMove, RulesError):
                return None
            if child.outcome:
                return True
            if (key := _state_key(child, growing)) not in seen:
                seen.add(key)
                queue.append(child)
    return False


def _next_entries(position: Position) -> list[Entry]:
    """Every move, and every pending timer: with slow enough players, any may be due first."""
    return [*next_moves(position), *(timer.entry for timer in position.arranged.timers)]


def _growing(samples: list[Any], path: Path = ()) -> set[Path]:
    """The paths of counters and logs.

    These only ever grow or shrink, so they make every state look new.
    """
    if all(type(sample) in (int, float) for sample in samples):
        sizes = samples
    elif all(isinstance(sample, list | str) for sample in samples):
        sizes = [len(sample) for sample in samples]
    else:
        sizes = [0] * len(samples)
    marks = sizes[:: _SAMPLED // 8]
    if sizes in (sorted(sizes), sorted(sizes, reverse=True)) and len(set(marks)) == len(marks):
        return {path}
    insides = [dict(parts(sample) or ()) for sample in samples]
    return {
        found
        for key in insides[0]
        if all(key in inside for inside in insides)
        for found in _growing([inside[key] for inside in insides], (*path, key))
    }


def _state_key(position: Position, growing: set[Path]) -> Hashable:
    """A key for the state that leaves out its counters, and all but the end of each log."""
    pending = frozenset((timer.call, timer.seat) for timer in position.arranged.timers)
    if not growing:
        return position.state, pending
    ways = {path[:depth] for path in growing for depth in range(len(path))}

    def trimmed(value: Any, path: Path) -> Any:
        if path in growing:
            return value[-_KEPT_OF_A_LIST:] if isinstance(value, list | str) else None
        inside = parts(value) if path in ways else None
        return value if inside is None else [trimmed(part, (*path, key)) for key, part in inside]

    return repr(trimmed(_state(position), ())), pending


def _state(position: Position) -> Any:
    return position.rules.unpack(position.state)
