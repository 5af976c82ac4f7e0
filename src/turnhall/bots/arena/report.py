"""A tournament's results, for people and for programs."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, Self

import msgspec
from msgspec import Struct

from turnhall.bots.arena.matches import MOST_PLIES, Conditions, MatchResult
from turnhall.bots.arena.standings import Estimate, Pairing, Standing, head_to_head, standings

_CAUSES_SHOWN = 3


class Report(Struct, frozen=True):
    game: str
    options: Any
    seats: int
    seconds: float
    opening: int
    matches: int
    # Matches that were cut off, and those that went exactly like an earlier one.
    unfinished: int
    repeats: int
    # Best first.
    bots: list[Standing]
    pairings: list[Pairing]

    @classmethod
    def of(
        cls, conditions: Conditions, names: Sequence[str], history: Sequence[MatchResult]
    ) -> Self:
        names = list(_numbered(names))
        ranking = standings(names, history)
        ranking.sort(key=lambda row: (row.rating.value if row.rating else 0, row.score.value))
        return cls(
            conditions.game.name,
            conditions.options,
            conditions.seats,
            conditions.seconds,
            conditions.opening,
            matches=len(history),
            unfinished=sum(not played.finished for played in history),
            repeats=len(history) - len({played.fingerprint for played in history}),
            bots=ranking[::-1],
            pairings=head_to_head(names, history),
        )

    def json(self) -> str:
        return json.dumps(msgspec.to_builtins(self), indent=2)

    def text(self) -> str:
        title = (
            f"{self.game}: {self.matches} matches of {self.seats} seats, "
            f"{self.seconds:g} s a move, with 95% intervals"
        )
        heading = ["bot", "rating", "score", "won", "drew", "lost", "longest move"]
        parts = [title, _columns([heading, *map(_row, self.bots)])]
        if len(self.pairings) > 1:
            rows = [[f"{p.first} over {p.second}", percent(p.score)] for p in self.pairings]
            parts.append(_columns([["pairing", "score"], *rows]))
        return "\n\n".join(filter(None, [*parts, "\n".join(self._notes())]))

    def _notes(self) -> Iterator[str]:
        if len(self.bots) < self.seats:
            yield "The last bot named took the spare seats, and its score is theirs together."
        for bot in self.bots:
            causes = Counter(bot.forfeits).most_common()
            for cause, count in causes[:_CAUSES_SHOWN]:
                yield f"{bot.name} forfeited {count}: {cause}"
            if others := sum(count for _, count in causes[_CAUSES_SHOWN:]):
                yield f"{bot.name} forfeited {others} more, for other causes."
        if self.unfinished:
            yield f"{self.unfinished} were drawn for lasting {MOST_PLIES:,} moves."
        if self.repeats > self.matches / 10:
            yield (
                f"{self.repeats} matches repeated an earlier one, so the intervals may be too "
                "narrow. A longer --opening varies them."
            )


def percent(share: Estimate) -> str:
    return f"{share.value:.1%} ({100 * share.low:.0f} to {100 * share.high:.0f})"


def _row(bot: Standing) -> list[str]:
    rating = bot.rating and f"{bot.rating.value:.0f} +/- {bot.rating.high - bot.rating.value:.0f}"
    counts = map(str, (bot.won, bot.drew, bot.lost))
    return [bot.name, rating or "-", percent(bot.score), *counts, f"{1000 * bot.longest:.1f} ms"]


def _columns(rows: list[list[str]]) -> str:
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return "\n".join(
        "  ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in rows
    )


def _numbered(names: Sequence[str]) -> Iterator[str]:
    """The names, with a number added to those that occur more than once."""
    for index, name in enumerate(names):
        yield f"{name} {names[:index].count(name) + 1}" if names.count(name) > 1 else name
