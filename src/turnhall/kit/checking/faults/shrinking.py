"""Look for a shorter match that shows the same fault."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import combinations
from random import Random
from time import thread_time

from turnhall.kit.checking.faults.findings import Finding, Probe
from turnhall.kit.checking.matches.players import Players
from turnhall.kit.checking.matches.scenes import Scene, follow, ways_on
from turnhall.rules.errors import IllegalMove, RulesError

_CPU_SECONDS = 0.5  # For each way of looking.
_NEAREST_SCENES = 200
_OTHER_SEEDS = 30


class Shrinker:
    def __init__(self, scene: Scene, probe: Probe, finding: Finding) -> None:
        self.scene = scene
        self.finding = finding
        self._probe = probe
        self._deadline = 0.0

    def run(self) -> tuple[Scene, Finding]:
        self._take_first(self.scene.history())
        self._take_first(self._nearest())
        for shorter in self._with_other_luck, self._with_parts_cut:
            self._deadline = thread_time() + _CPU_SECONDS
            while self._shows(shorter()):
                pass
        return self.scene, self.finding

    def _take_first(self, scenes: Iterable[Scene]) -> None:
        self._deadline = thread_time() + _CPU_SECONDS
        self._shows(scenes)

    def _shows(self, scenes: Iterable[Scene]) -> bool:
        """Move to the first of these scenes that is nearer the start and has the fault."""
        for scene in scenes if self.scene.length else ():
            if thread_time() > self._deadline:
                break
            try:
                if scene.length < self.scene.length:
                    self._probe(scene)
            except Finding as finding:
                if finding.key == self.finding.key:
                    self.scene, self.finding = scene, finding
                    return True
        return False

    def _nearest(self) -> Iterator[Scene]:
        """Breadth first, so that a fault near the start is met by the very shortest way."""
        queue, seen = deque(self.scene.history()[:1]), set[bytes]()
        while queue and queue[0].length < self.scene.length - 1:
            scene = queue.popleft()
            for entry in ways_on(scene.position):
                if len(seen) == _NEAREST_SCENES:
                    return
                with suppress(IllegalMove, RulesError):
                    child = scene.after(entry)
                    if child.position.digest not in seen:
                        seen.add(child.position.digest)
                        queue.append(child)
                        yield child

    def _with_other_luck(self) -> Iterator[Scene]:
        for seed in range(_OTHER_SEEDS):
            players = Players(Random(seed), "habit" if seed % 2 else "random")
            with suppress(IllegalMove, RulesError):
                scene = self.scene.table._replace(seed=seed).start()
                yield scene
                while scene.length < self.scene.length - 1 and (
                    entry := players.choose(scene.position)
                ):
                    scene = scene.after(entry)
                    yield scene

    def _with_parts_cut(self) -> Iterator[Scene]:
        history, log = self.scene.history(), self.scene.log
        sizes = [len(log) >> shift for shift in range(1, len(log).bit_length())]
        cuts: list[Iterable[int]] = [
            range(start, start + size) for size in sizes for start in range(0, len(log), size)
        ]
        # One move of each side, so that the turns still fall as they did.
        cuts += combinations(range(len(log)), 2) if len(log) < 30 else ()
        for cut in map(set, cuts):
            rest = [log[i] for i in range(min(cut), len(log)) if i not in cut]
            yield [history[min(cut)], *follow(history[min(cut)], rest)][-1]
