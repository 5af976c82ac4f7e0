"""Play matches of one game, run the probes on them, and collect the faults."""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from random import Random
from time import perf_counter
from typing import Any

from turnhall.kit.checking import probing
from turnhall.kit.checking.faults.findings import Finding, Probe
from turnhall.kit.checking.faults.report import Fault, Report, Tally
from turnhall.kit.checking.faults.reproduction import reproduction
from turnhall.kit.checking.faults.shrinking import Shrinker
from turnhall.kit.checking.matches.players import Players, PlayStyle
from turnhall.kit.checking.matches.scenes import Scene, Setup, Step
from turnhall.kit.checking.probes.determinism import entries_repeat, unrepeatable
from turnhall.kit.checking.probes.endings import first_trapped, the_match_can_end
from turnhall.kit.checking.probes.estimates import bot_notes
from turnhall.kit.checking.probes.failures import attempt, begin
from turnhall.kit.checking.probes.other_process import OtherProcessFailed, replay_in_other_processes
from turnhall.kit.checking.probes.spelling import misspellings
from turnhall.kit.checking.probes.stalls import the_match_goes_on
from turnhall.kit.checking.secrets.reveals import Reveals
from turnhall.rules.applying import REASONS
from turnhall.rules.entry import Entry
from turnhall.rules.errors import IllegalMove, RulesError
from turnhall.rules.game import Game
from turnhall.rules.rulebook import Rulebook
from turnhall.rules.secrets import marked_fields

_MOST_FAULTS = 5
_SHORTEST_CUT = 30
_LONGEST = 5000
# A `DropIn` match need not end, so several short ones tell more than a long one.
_LONGEST_DROP_IN = 500
_MOST_BYTES = 20_000_000
_REPEATED = 100
_ENTRIES_KEPT = 2000
_UNFINISHED_STUDIED = 3


class Checker:
    """The state of one check. What it has found so far is in `report`."""

    def __init__(self, rules: Rulebook) -> None:
        self.report = Report(
            rules.game.name, notes=misspellings(rules.game) + bot_notes(rules.game)
        )
        self._rules = rules
        self._found: set[Hashable] = set()
        self._options: set[str] = set()
        self._sampler = probing.Sampler()
        self._reveals = Reveals(self.report)
        self._kept: list[Scene] = []
        # The longest unfinished matches. Those of random play come first (True), because players
        # with a habit can stall any game.
        self._unfinished: list[tuple[bool, Scene]] = []

    @property
    def should_stop(self) -> bool:
        """Whether enough faults are found, or a replay fault, which would mislead other probes."""
        faults = self.report.faults
        return len(faults) >= _MOST_FAULTS or any(fault.kind == "replay" for fault in faults)

    @property
    def matches_end(self) -> bool:
        """Whether random play ends most matches, so that more matches would improve the figures."""
        tallies = self.report.tallies.values()
        return sum(len(tally.lengths) - 4 * tally.unfinished for tally in tallies) > 0

    @property
    def kept_matches(self) -> list[Scene]:
        """The last kept scene of each of the first few matches."""
        return self._kept

    def play_unprobed(self, setup: Setup, deadline: float) -> None:
        """Play a match without probes.

        That is many times faster, so it improves the figures and finds rare crashes.
        """
        if start := self._begin(setup):
            end, failed = self._play_on(start, Players(Random(setup.seed)), deadline, _LONGEST)
            self._count_ending(end)
            if failed:
                self._run_probes([end], [failed])
            elif end.position.outcome or perf_counter() < deadline:
                self._tally(end)

    def play(self, setup: Setup, style: PlayStyle, seconds: float | None) -> None:
        """Play a match for about `seconds`, and run the probes on a sample of its scenes."""
        if not (start := self._begin(setup)):
            return
        deadline = None if seconds is None else perf_counter() + seconds
        players = Players(Random(setup.seed), style)
        end, failed = self._play_on(start, players, deadline, self._max_length(style))
        self._count_ending(end)
        history = end.history()
        sample = self._sampler.choose(history)
        # The first scene is repeated last, because the game's `setup` may reset a global that the
        # entries depend on.
        self._run_probes([*history[1:_REPEATED], *sample[::-1]], [entries_repeat])
        if failed:
            self._run_probes([end], [failed])
        elif not end.position.outcome:
            self._unfinished.append((style == "random", end))
            self._unfinished.sort(key=lambda kept: (kept[0], kept[1].length), reverse=True)
            del self._unfinished[_UNFINISHED_STUDIED:]
        if style == "random" and not failed:
            self._tally(end)
        deadline = deadline and deadline + (seconds or 0) / 2
        self._run_probes(self._reveals.sample(history), [self._reveals.study], deadline)
        self._run_probes(sample, probing.ALL, deadline)
        if sum(kept.length + 1 for kept in self._kept) < _ENTRIES_KEPT:
            self._kept.append(history[: _ENTRIES_KEPT // 8][-1])

    def check_given_match(self, setup: Setup, log: list[Step], state: Game[Any]) -> None:
        """Probe every scene of a match that the caller played, and that ended in `state`."""
        scene = None
        with suppress(Finding, IllegalMove, RulesError):
            scene = begin(setup)
            for step in log:
                scene = scene.after(*step)
        if scene is None:
            self.play(setup, "random", None)
            return
        if scene.length != len(log) or scene.state() != state:
            rest = [step.entry for step in log[scene.length :]]
            self._record(setup, scene, unrepeatable(scene, "has two results"), rest)
            return
        history = scene.history()
        self._play_on(scene, Players(Random(setup.seed)), None, _REPEATED)
        self._run_probes([*history[1:], history[0]], [entries_repeat])
        self._run_probes(history[::-1], [the_match_goes_on, *probing.ALL])
        self._run_probes(history, [self._reveals.study])
        self._count_ending(scene)
        self._kept.append(scene)
        self._unfinished.append((True, scene))

    def run_slow_checks(self, processes: int, deadline: float | None) -> None:
        """Replay matches in other processes, and test whether the unfinished ones can end."""
        notes = self.report.notes
        if not self.report.faults:
            try:
                if diverged := replay_in_other_processes(self._kept, processes):
                    self._record(diverged[0].setup, *diverged)
            except OtherProcessFailed as why:
                notes.append(f"The game was not replayed in a second process: {why}.")
        for _, end in () if self.should_stop else self._unfinished:
            try:
                the_match_can_end(end)
            except Finding as finding:
                scene, finding = first_trapped(end, finding)
                self._record(scene.setup, scene, finding)
                break
            if deadline and perf_counter() > deadline:
                break
        if not self.report.faults:
            notes += self._untested_notes()

    def _begin(self, setup: Setup) -> Scene | None:
        self._options.add(repr(setup.options))
        self.report.option_sets = len(self._options)
        try:
            return begin(setup)
        except Finding as finding:
            self._record(setup, None, finding)
            return None

    def _max_length(self, style: PlayStyle) -> int:
        """The most entries that the next match may have.

        Once one match has reached the limit, the others are cut shorter.
        """
        if style == "random" and all(end.length < _LONGEST for _, end in self._unfinished):
            return _LONGEST
        ended = (max(tally.lengths, default=0) for tally in self.report.tallies.values())
        return min(_LONGEST, max(_REPEATED, 2 * max(ended, default=0)))

    def _play_on(
        self, scene: Scene, players: Players, deadline: float | None, most: int
    ) -> tuple[Scene, Probe | None]:
        """Play up to `most` entries.

        Return the last scene, and the probe that fails there if a fault stopped the match.
        """
        self.report.matches += 1
        handled = 0
        for played in range(min(most, _LONGEST_DROP_IN) if self._rules.is_drop_in else most):
            is_late = deadline and played > _SHORTEST_CUT and perf_counter() > deadline
            handled += len(scene.position.state)
            try:
                the_match_goes_on(scene)
            except Finding:
                return scene, the_match_goes_on
            if is_late or handled > _MOST_BYTES or not (step := players.choose(scene.position)):
                break
            try:
                scene = attempt(scene, *step)
            except Finding as finding:
                return scene, probing.failing_like(scene, step.entry, finding)
            self.report.entries += 1
        return scene, None

    def _count_ending(self, end: Scene) -> None:
        """Any match ends if its players give up, which says nothing of the game's own ending."""
        entry = end.position.entry
        if end.position.outcome and not (entry and entry.kind in REASONS):
            self.report.ended += 1

    def _tally(self, end: Scene) -> None:
        seats, outcome = end.setup.seats, end.position.outcome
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

    def _run_probes(
        self, scenes: list[Scene], tests: list[Probe], deadline: float | None = None
    ) -> None:
        """Run the probes on each scene. Only a scene's first finding is recorded."""
        for number, scene in enumerate(scenes):
            if self.should_stop or (deadline and number > 2 and perf_counter() > deadline):
                return
            for probe in map(probing.guarded, tests):
                try:
                    probe(scene)
                except Finding as finding:
                    self._shrink_and_record(scene, probe, finding)
                    break

    def _shrink_and_record(self, scene: Scene, probe: Probe, finding: Finding) -> None:
        if finding.key in self._found:
            return
        if finding.kind != "replay":
            scene, finding = Shrinker(scene, probe, finding).run()
        then = [finding.then] if finding.then else []
        self._record(scene.setup, finding.later or scene, finding, then)

    def _record(
        self, setup: Setup, scene: Scene | None, finding: Finding, then: Sequence[Entry] = ()
    ) -> None:
        """Add a finding to the report, unless the same fault is there already.

        With no scene, the match could not be set up.
        """
        if finding.key in self._found:
            return
        self._found.add(finding.key)
        line = finding.locate()
        if all((fault.kind, fault.line) != (finding.kind, line) for fault in self.report.faults):
            fails_alone = scene is None or finding.then is not None
            script = reproduction(setup, scene, then, fails_alone=fails_alone)
            self.report.faults.append(Fault(finding.kind, finding.what, finding.cure, line, script))

    def _untested_notes(self) -> list[str]:
        """Notes on what the check could not test."""
        game, tallies, notes = self._rules.game, self.report.tallies.values(), []
        if not (self._rules.has_one_view or marked_fields(game)) and game.refereed:
            notes.append(
                "No field is marked Secret, Private or TeamPrivate, so leaks were not looked for."
            )
        must_end = game.refereed and not self._rules.is_drop_in
        if self.report.ended and must_end and tallies and not any(t.lengths for t in tallies):
            notes.append("Random play ended no match, so test your endings yourself.")
        return notes
