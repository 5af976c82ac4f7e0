"""Migrate old states as a server would, and play on from them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress

from turnhall.kit.checking.faults.findings import Finding
from turnhall.kit.checking.faults.report import Fault, Report, counted
from turnhall.kit.checking.migrations.made_up_states import (
    UNREPEATABLE,
    line_of,
    try_on_made_up_states,
)
from turnhall.kit.checking.migrations.old_states import OldState
from turnhall.kit.checking.migrations.playing_on import CURE, PLAYED_ON, play_on
from turnhall.kit.checking.probes.other_process import (
    OtherProcessFailed,
    migrate_in_other_processes,
)
from turnhall.kit.checking.source_lines import SourceLine, source
from turnhall.rules.errors import Disagreement, IllegalMove, RulesError
from turnhall.rules.match import SEED_BYTES
from turnhall.rules.migrations import carry_on, migrate, migrations_of
from turnhall.rules.position import Position
from turnhall.rules.rulebook import Rulebook


class MigrationTrial:
    """Tries a game's migrations, and adds faults and notes to the report."""

    def __init__(self, rules: Rulebook, report: Report) -> None:
        self._rules = rules
        self._report = report
        self._steps = migrations_of(rules.game)
        # If the rules have a fault, playing on would meet it again and blame an old state.
        self._plays_on = not report.faults
        self._carried: Counter[int] = Counter()
        self._failed: set[tuple[int, bool]] = set()
        self._migrated: list[tuple[OldState, bytes]] = []

    def run(self, old_states: Iterable[OldState], todays: Sequence[bytes], processes: int) -> None:
        for old in old_states:
            if (old.revision, old.is_sample) not in self._failed:
                try:
                    self._try(old)
                except Finding as finding:
                    self._fail(old, finding)
        self._compare_with_other_processes(processes)
        oldest = min([*self._carried, *(r for r, _ in self._failed), self._rules.game.revision])
        for revision in sorted(self._steps):
            try:
                if revision < oldest:
                    try_on_made_up_states(self._rules, revision, todays)
            except Finding as finding:
                self._add(finding.what, finding.cure, finding.locate())
        self._note_what_was_tried(oldest)

    def _try(self, old: OldState) -> None:
        rules, state = self._rules, old.snapshot.state
        try:
            position = carry_on(rules, bytes(SEED_BYTES), old.snapshot, old.revision)
            again = migrate(rules, state, old.revision)
        except Disagreement as why:
            cure = "Make the migrations turn such a state into one that fits the class."
            if "timer is pending" in str(why):
                cure = "Keep each method that a stored timer calls, with the same parameters."
            raise self._finding(old, f"would be parked. {why}", cure, why) from None
        if again != position.state:
            raise self._finding(old, "is migrated differently each time.", UNREPEATABLE)
        if self._carried[old.revision] < PLAYED_ON:
            if self._plays_on:
                self._play_on(old, position)
            if any(revision >= old.revision for revision in self._steps):
                self._migrated.append((old, again))
        self._carried[old.revision] += 1

    def _play_on(self, old: OldState, position: Position) -> None:
        try:
            play_on(position)
        except (IllegalMove, RulesError) as error:
            what = f"loads, but the rules cannot play on from it: {error.__cause__ or error!r}."
            raise self._finding(old, what, CURE, error) from None

    def _compare_with_other_processes(self, processes: int) -> None:
        if not self._migrated or self._report.faults:
            return
        states = [(old.revision, old.snapshot.state) for old, _ in self._migrated]
        try:
            answers = migrate_in_other_processes(self._rules.game, states, processes)
        except OtherProcessFailed as why:
            self._report.notes.append(f"No migration was run in a second process: {why}.")
            return
        for (old, ours), *theirs in zip(self._migrated, *answers, strict=True):
            if set(theirs) != {ours}:
                what = "is migrated differently in a second process."
                self._fail(old, self._finding(old, what, UNREPEATABLE))
                return

    def _finding(
        self, old: OldState, what: str, cure: str, error: BaseException | None = None
    ) -> Finding:
        code, line = source(self._rules.game), None
        while error:
            line, error = code.raised(error) or line, error.__cause__
        # With no traceback, blame the last migration.
        with suppress(ValueError):
            line = line or line_of(self._steps[max(r for r in self._steps if r >= old.revision)])
        what = f"A state of revision {old.revision}, from {old.origin}, {what}"
        return Finding("migration", old.revision, what, cure, lambda: line)

    def _fail(self, old: OldState, finding: Finding) -> None:
        self._failed.add((old.revision, old.is_sample))
        cure = finding.cure
        if old.is_sample:
            cure += f" If no site has matches of those rules, delete {old.origin}."
        # A sample of the current revision that no longer fits is only a note, because an author
        # changes fields freely before a game is launched.
        if old.is_sample and old.revision == self._rules.game.revision:
            self._report.notes.append(f"{finding.what} {cure}")
        else:
            self._add(finding.what, cure, finding.locate())

    def _add(self, what: str, cure: str, line: SourceLine | None) -> None:
        faults = self._report.faults
        if not (line and any((f.kind, f.line) == ("migration", line) for f in faults)):
            faults.append(Fault("migration", what, cure, line, ""))

    def _note_what_was_tried(self, oldest: int) -> None:
        notes, newest = self._report.notes, self._rules.game.revision
        failed = {revision for revision, _ in self._failed}
        for revision, count in sorted(self._carried.items()):
            if revision < newest and revision not in failed:
                states = counted(count, "state", "states")
                notes.append(f"{states} of revision {revision} carried on to revision {newest}.")
        for revision in sorted(r for r in self._steps if r < oldest):
            notes.append(
                f"The migration from revision {revision} was not tried on a real state, since "
                "there is none so old. Give --db a database that has such matches running, or run "
                f"this check once on revision {revision} of the game, which keeps samples."
            )
        untested = range(max(1, oldest - 100), oldest)
        if gaps := [str(revision) for revision in untested if revision not in self._steps]:
            notes.append(
                f"There is no migration from revision {' or '.join(gaps[:10])}, and no state to "
                "show that none is needed. Such a match is parked unless its fields still fit."
            )
