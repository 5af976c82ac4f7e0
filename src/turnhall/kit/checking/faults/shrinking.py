"""Look for a shorter match that shows the same fault."""

from collections import deque
from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from itertools import combinations
from random import Random
from time import thread_time

from turnhall.kit.checking.faults.findings import Finding, Probe
from turnhall.kit.checking.matches.players import Players
from turnhall.kit.checking.matches.scenes import Scene, next_moves, next_rulings, play_what_fits
from turnhall.rules.errors import IllegalMove, RulesError

_CPU_SECONDS = 0.5  # For each method of search.
_NEAREST_SCENES = 200
_OTHER_SEEDS = 30


class Shrinker:
    """Searches for the earliest scene at which a probe raises the same finding."""

    def __init__(self, scene: Scene, probe: Probe, finding: Finding) -> None:
        self.scene = scene
        self.finding = finding
        self._probe = probe
        self._deadline = 0.0

    def run(self) -> tuple[Scene, Finding]:
        self._take_first(self.scene.history())
        self._take_first(self._nearest())
        for shorter in self._with_other_seeds, self._with_parts_cut:
            self._deadline = thread_time() + _CPU_SECONDS
            while self._adopt_shorter(shorter()):
                pass
        return self.scene, self.finding

    def _take_first(self, scenes: Iterable[Scene]) -> None:
        self._deadline = thread_time() + _CPU_SECONDS
        self._adopt_shorter(scenes)

    def _adopt_shorter(self, scenes: Iterable[Scene]) -> bool:
        """Adopt the first of these scenes that is shorter and has the fault. Say if one was."""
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
        """Yield the scenes near the start, breadth first, so that the shortest comes first."""
        queue, seen = deque(self.scene.history()[:1]), set[Hashable]()
        while queue and queue[0].length < self.scene.length - 1:
            scene = queue.popleft()
            for entry in next_moves(scene.position) + next_rulings(scene.position):
                if len(seen) == _NEAREST_SCENES:
                    return
                with suppress(IllegalMove, RulesError):
                    child = scene.after(entry)
                    if (key := (child.position.digest, child.position.arranged)) not in seen:
                        seen.add(key)
                        queue.append(child)
                        yield child

    def _with_other_seeds(self) -> Iterator[Scene]:
        for seed in range(_OTHER_SEEDS):
            players = Players(Random(seed), "habit" if seed % 2 else "random")
            with suppress(IllegalMove, RulesError):
                scene = self.scene.setup._replace(seed=seed).start()
                yield scene
                while scene.length < self.scene.length - 1 and (
                    step := players.choose(scene.position)
                ):
                    scene = scene.after(*step)
                    yield scene

    def _with_parts_cut(self) -> Iterator[Scene]:
        """Yield the end of the match with different parts of its log left out."""
        history, log = self.scene.history(), self.scene.steps
        sizes = [len(log) >> shift for shift in range(1, len(log).bit_length())]
        cuts: list[Iterable[int]] = [
            range(start, start + size) for size in sizes for start in range(0, len(log), size)
        ]
        # Also cut pairs of entries: one move of each side keeps the order of turns.
        cuts += combinations(range(len(log)), 2) if len(log) < 30 else ()
        for cut in map(set, cuts):
            rest = [log[i] for i in range(min(cut), len(log)) if i not in cut]
            yield [history[min(cut)], *play_what_fits(history[min(cut)], rest)][-1]
