"""One check of one game: each match that is played goes through here."""

from collections.abc import Hashable
from contextlib import suppress
from random import Random
from time import perf_counter
from typing import Any

from turnhall.kit.checking import probing
from turnhall.kit.checking.faults.findings import Finding, Probe
from turnhall.kit.checking.faults.report import Fault, Report, Tally
from turnhall.kit.checking.faults.reproduction import reproduction
from turnhall.kit.checking.faults.shrinking import Shrinker
from turnhall.kit.checking.matches.players import Manner, Players
from turnhall.kit.checking.matches.scenes import Scene, Table
from turnhall.kit.checking.probes.elsewhere import Unreachable, replay_elsewhere
from turnhall.kit.checking.probes.endings import first_trapped, the_match_can_end
from turnhall.kit.checking.probes.failures import attempt, begin
from turnhall.kit.checking.probes.legality import every_active_seat_can_move
from turnhall.kit.checking.probes.repeating import entries_repeat, unrepeatable
from turnhall.kit.checking.probes.spelling import misspellings
from turnhall.rules.entry import Entry
from turnhall.rules.errors import IllegalMove, RulesError
from turnhall.rules.game import Game
from turnhall.rules.rulebook import Rulebook
from turnhall.rules.secrets import marked_fields

_MOST_FAULTS = 5
_SHORTEST_CUT = 30
_LONGEST = 5000
_MOST_BYTES = 20_000_000
_REPEATED = 100
_ENTRIES_ELSEWHERE = 2000
_UNFINISHED_STUDIED = 3


class Inquiry:
    def __init__(self, rules: Rulebook) -> None:
        self.report = Report(rules.game.name, notes=misspellings(rules.game))
        self._rules = rules
        self._found: set[Hashable] = set()
        self._options: set[str] = set()
        self._sampler = probing.Sampler()
        self._kept: list[Scene] = []
        # The longest, those of random play first, since a habit can stall any game.
        self._unfinished: list[tuple[bool, Scene]] = []

    @property
    def is_void(self) -> bool:
        """Whether to stop. Rules that do not replay would mislead every other probe."""
        faults = self.report.faults
        return len(faults) >= _MOST_FAULTS or any(fault.kind == "replay" for fault in faults)

    @property
    def matches_end(self) -> bool:
        """Whether random play ends most matches, so that more would sharpen the figures."""
        tallies = self.report.tallies.values()
        return sum(len(tally.lengths) - 4 * tally.unfinished for tally in tallies) > 0

    @property
    def some_matches(self) -> list[Scene]:
        """Where each of the first few matches had got to."""
        return self._kept

    def skim(self, table: Table, deadline: float) -> None:
        """Play with no probes, which is many times faster: for the figures, and rare failures."""
        if start := self._begin(table):
            end, failed = self._play_on(start, Players(Random(table.seed)), deadline, _LONGEST)
            if failed:
                self._examine([end], [failed])
            elif end.position.outcome or perf_counter() < deadline:
                self._tally(end)

    def play(self, table: Table, manner: Manner, seconds: float | None) -> None:
        if not (start := self._begin(table)):
            return
        deadline = None if seconds is None else perf_counter() + seconds
        players = Players(Random(table.seed), manner)
        end, failed = self._play_on(start, players, deadline, self._patience(manner))
        history = end.history()
        sample = self._sampler.choose(history)
        # The setup comes last, since it may reset a global that the entries depend on.
        self._examine([*history[1:_REPEATED], *sample[::-1]], [entries_repeat])
        if failed:
            self._examine([end], [failed])
        elif not end.position.outcome:
            self._unfinished.append((manner == "random", end))
            self._unfinished.sort(key=lambda kept: (kept[0], kept[1].length), reverse=True)
            del self._unfinished[_UNFINISHED_STUDIED:]
        if manner == "random" and not failed:
            self._tally(end)
        self._examine(sample, probing.ALL, deadline and deadline + (seconds or 0) / 2)
        if sum(kept.length + 1 for kept in self._kept) < _ENTRIES_ELSEWHERE:
            self._kept.append(history[: _ENTRIES_ELSEWHERE // 8][-1])

    def retrace(self, table: Table, log: list[Entry], state: Game[Any]) -> None:
        """Examine a match that was played by hand, and that came to this state."""
        scene = None
        with suppress(Finding, IllegalMove, RulesError):
            scene = begin(table)
            for entry in log:
                scene = scene.after(entry)
        if scene is None:
            self.play(table, "random", None)
            return
        if scene.length != len(log) or scene.state() != state:
            self._record(table, log, unrepeatable(scene, "has two results"))
            return
        history = scene.history()
        self._play_on(scene, Players(Random(table.seed)), None, _REPEATED)
        self._examine([*history[1:], history[0]], [entries_repeat])
        self._examine(history[::-1], [every_active_seat_can_move, *probing.ALL])
        self._kept.append(scene)
        self._unfinished.append((True, scene))

    def conclude(self, processes: int, deadline: float | None) -> None:
        """Do the slow tests, which a game with a known fault is spared."""
        notes = self.report.notes
        if not self.report.faults:
            try:
                if parted := replay_elsewhere(self._kept, processes):
                    self._record(parted[0].table, parted[0].log, parted[1])
            except Unreachable as why:
                notes.append(f"The game was not replayed in a second process: {why}.")
        for _, end in () if self.is_void else self._unfinished:
            try:
                the_match_can_end(end)
            except Finding as finding:
                scene, finding = first_trapped(end, finding)
                self._record(scene.table, scene.log, finding)
                break
            if deadline and perf_counter() > deadline:
                break
        if not self.report.faults:
            notes += self._blind_spots()

    def _begin(self, table: Table) -> Scene | None:
        self._options.add(repr(table.options))
        self.report.option_sets = len(self._options)
        try:
            return begin(table)
        except Finding as finding:
            self._record(table, [], finding, fails_alone=True)
            return None

    def _patience(self, manner: Manner) -> int:
        """How long a match may get. Once one has gone on for ever, more would tell nothing new."""
        if manner == "random" and all(end.length < _LONGEST for _, end in self._unfinished):
            return _LONGEST
        ended = (max(tally.lengths, default=0) for tally in self.report.tallies.values())
        return min(_LONGEST, max(_REPEATED, 2 * max(ended, default=0)))

    def _play_on(
        self, scene: Scene, players: Players, deadline: float | None, most: int
    ) -> tuple[Scene, Probe | None]:
        """Gives the last scene, and the probe that fails there if one stopped the match."""
        self.report.matches += 1
        handled = 0
        for played in range(most):
            is_late = deadline and played > _SHORTEST_CUT and perf_counter() > deadline
            handled += len(scene.position.state)
            try:
                every_active_seat_can_move(scene)
            except Finding:
                return scene, every_active_seat_can_move
            if is_late or handled > _MOST_BYTES or not (entry := players.choose(scene.position)):
                break
            try:
                scene = attempt(scene, entry)
            except Finding as finding:
                return scene, probing.failing_like(scene, entry, finding)
            self.report.entries += 1
        return scene, None

    def _tally(self, end: Scene) -> None:
        seats, outcome = end.table.seats, end.position.outcome
        tally = self.report.tallies.setdefault(seats, Tally([0] * seats))
        if outcome is None:
            tally.unfinished += 1
            return
        tally.lengths.append(end.length)
        firsts = [seat for seat, place in enumerate(outcome.places) if place == 1]
        if not firsts or (len(firsts) == seats and len(set(end.state().teams())) > 1):
            tally.no_winner += 1
        else:
            for seat in firsts:
                tally.wins[seat] += 1

    def _examine(
        self, scenes: list[Scene], tests: list[Probe], deadline: float | None = None
    ) -> None:
        for number, scene in enumerate(scenes):
            if self.is_void or (deadline and number > 2 and perf_counter() > deadline):
                return
            for probe in map(probing.guarded, tests):
                try:
                    probe(scene)
                except Finding as finding:
                    self._pursue(scene, probe, finding)
                    break

    def _pursue(self, scene: Scene, probe: Probe, finding: Finding) -> None:
        if finding.key in self._found:
            return
        if finding.kind != "replay":
            scene, finding = Shrinker(scene, probe, finding).run()
        log = [*scene.log, finding.then] if finding.then else scene.log
        self._record(scene.table, log, finding, fails_alone=bool(finding.then))

    def _record(
        self, table: Table, log: list[Entry], finding: Finding, *, fails_alone: bool = False
    ) -> None:
        if finding.key in self._found:
            return
        self._found.add(finding.key)
        line = finding.locate()
        if all((fault.kind, fault.line) != (finding.kind, line) for fault in self.report.faults):
            script = reproduction(table, log, fails_alone=fails_alone)
            self.report.faults.append(Fault(finding.kind, finding.what, finding.cure, line, script))

    def _blind_spots(self) -> list[str]:
        game, tallies, notes = self._rules.game, self.report.tallies.values(), []
        if not (self._rules.has_one_view or marked_fields(game)) and game.refereed:
            notes.append(
                "No field is marked Secret, Private or TeamPrivate, so leaks were not looked for."
            )
        if tallies and game.refereed and not any(tally.lengths for tally in tallies):
            notes.append("Random play ended no match, so test your endings yourself.")
        return notes
