"""The report of a check, and its text."""

import os
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from statistics import median_low

from msgspec import Struct

from turnhall.kit.checking.faults.findings import Kind
from turnhall.kit.checking.source_lines import SourceLine

_HEADINGS: dict[Kind, str] = {
    "load": "The game does not load",
    "exception": "The rules fail",
    "refused": "A listed move is refused",
    "unlisted": "A move that is not listed is accepted",
    "stuck": "A match cannot go on",
    "endless": "A match never ends",
    "replay": "A match does not replay",
    "encoding": "Something does not survive encoding",
    "mutation": "Looking at the state changes it",
    "leak": "A secret leaks",
    "marks": "A secret has no owner",
    "imagine": "An imagined state does not fit the view",
    "estimate": "The bot's estimate cannot be used",
    "board": "The board is drawn wrongly",
    "migration": "A running match would not carry on",
}
_WIDTH = 100


class Fault(Struct, frozen=True):
    kind: Kind
    what: str
    cure: str
    line: SourceLine | None
    # Python that fails for as long as the fault is there.
    reproduction: str

    def __str__(self) -> str:
        parts = [f"{_HEADINGS[self.kind]}.\n{_wrap(self.what)}"]
        if self.line:
            parts.append(
                f"  {relative_path(self.line.path)}:{self.line.number}\n    {self.line.text}"
            )
        if self.cure:
            parts.append(_wrap(f"What to do: {self.cure}"))
        if self.reproduction:  # Not indented, so that it can be pasted.
            parts.append(f"  To see it again, run:\n\n{self.reproduction}")
        return "\n\n".join(parts)


class Reveal(Struct, frozen=True):
    """One way in which a marked secret became known, and how many of the entries studied did it."""

    field: str
    to: str
    through: str
    line: SourceLine
    # The lines that called that one, innermost first.
    callers: tuple[SourceLine, ...]
    after: str
    times: int


class Tally(Struct):
    """The results of the matches of one seat count that were played wholly at random."""

    wins: list[int]
    # The length in entries of each match that ended.
    lengths: list[int] = []
    # How many ended with every side in first place, or with none.
    no_winner: int = 0
    unfinished: int = 0


class Report(Struct):
    game: str
    faults: list[Fault] = []
    # What could not be tested, and what may be a mistake.
    notes: list[str] = []
    tallies: dict[int, Tally] = {}
    reveals: list[Reveal] = []
    matches: int = 0
    # How many of them were played to an end, with nobody leaving or running out of time to end it.
    ended: int = 0
    entries: int = 0
    # How many of them were studied for `reveals`.
    entries_studied: int = 0
    option_sets: int = 0
    seconds: float = 0.0

    def __str__(self) -> str:
        parts = []
        if self.matches:
            parts.append(
                f"{self.game}: {counted(self.matches, 'match', 'matches')}, "
                f"{counted(self.entries, 'entry', 'entries')} and "
                f"{counted(self.option_sets, 'set', 'sets')} of options in {self.seconds:.1f} s."
            )
        if self.tallies:
            parts.append("\n".join(self._figures()))
        if self.reveals:
            parts.append("\n".join(self._reveals()))
        parts += [_wrap(f"Note: {note}", "") for note in self.notes]
        parts += [f"Fault {number}. {fault}" for number, fault in enumerate(self.faults, 1)]
        return "\n\n".join([*parts, self._verdict()])

    def _verdict(self) -> str:
        if self.faults:
            return f"{counted(len(self.faults), 'fault', 'faults')} found."
        if self.ended:
            return "No faults found."
        return _wrap(
            "Checked in part: no match was played to its end.\n"
            "Covered: setting up, and the play that was reached. Nothing was wrong there.\n"
            "Not covered: later play, the ending, the result, and what is shown once it is over.\n"
            "If this game has an end, allow more --seconds, or play a Match to its end and give it "
            "to turnhall.kit.check.",
            "",
        )

    def _reveals(self) -> Iterator[str]:
        studied = counted(self.entries_studied, "entry", "entries")
        yield f"How secrets became known, in a sample of {studied}. Did you mean each of these?"
        for way, rows in groupby(
            self.reveals, lambda r: (r.field, r.to, r.through, r.line, r.callers)
        ):
            field, to, through, line, callers = way
            often = sorted(rows, key=lambda row: -row.times)
            places = [f"{Path(each.path).name}:{each.number}" for each in (line, *callers)]
            yield f"  {field} to {to}, through {through}"
            yield f"    {' from '.join(places)}: {textwrap.shorten(line.text, _WIDTH * 2 // 3)}"
            yield _wrap("after " + ", ".join(f"{r.after} ({r.times:,})" for r in often), " " * 4)

    def _figures(self) -> Iterator[str]:
        rows: list[tuple[str, ...]] = [
            (
                "seats",
                "ended",
                "unfinished",
                "shortest",
                "median",
                "longest",
                "no winner",
                "wins by seat",
            )
        ]
        for seats, tally in sorted(self.tallies.items()):
            lengths, ended = tally.lengths, len(tally.lengths)
            figures = ["-"] * 5
            if ended:
                figures = [f"{pick(lengths):,}" for pick in (min, median_low, max)]
                figures.append(f"{tally.no_winner / ended:.0%}")
                figures.append(" ".join(f"{wins / ended:4.0%}" for wins in tally.wins))
            rows.append((str(seats), f"{ended:,}", f"{tally.unfinished:,}", *figures))
        for *cells, last in rows:
            yield "  ".join(
                [*(c.rjust(len(h)) for c, h in zip(cells, rows[0], strict=False)), last]
            )


class CheckFailed(AssertionError):
    def __init__(self, report: Report) -> None:
        super().__init__(str(report))
        self.report = report


def relative_path(path: str) -> str:
    """The path from the current folder if it is inside that folder, or else unchanged."""
    with suppress(ValueError):
        return os.fspath(Path(path).relative_to(Path.cwd()))
    return path


def counted(number: int, one: str, many: str) -> str:
    return f"{number:,} {one if number == 1 else many}"


def _wrap(text: str, indent: str = "  ") -> str:
    wrapper = textwrap.TextWrapper(
        _WIDTH, indent, indent, break_long_words=False, break_on_hyphens=False
    )
    return "\n".join(map(wrapper.fill, text.splitlines()))
