"""Gather what a deploy would do into a few lines for each game."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from msgspec import Struct

from turnhall.hall.catalogue import Catalogue
from turnhall.store.forecast import Fate, Forecast

_MOST_IDS = 20
_MOST_GROUPS = 30
# Faults that differ only in an index or an entry's number are grouped as one.
_PLACES = re.compile(r"\[\d+\]|Entry \d+")
_WORDS: dict[Fate, str] = {
    "unchanged": "would carry on unchanged",
    "rebuilt": "would carry on unchanged, once replayed from the log",
    "changed": "would carry on changed, still at revision {revision}",
    "migrated": "would carry on, migrated from revision {revision}",
    "unparked": "would stop being parked",
    "parked": "would be parked",
    "still parked": "would stay parked",
    "failing": "would load, and then fail in play",
    "damaged": "cannot be read",
    "replayed": "would be replayed and stored",
    "not replayed": "would have no replay with these rules",
    "unplayable": "could not be played",
}
_OF_MATCHES = "replayed", "not replayed"


class _Group(Struct):
    """Tables, matches or tournaments that would have the same outcome, for the same cause."""

    first: Forecast
    count: int = 0
    running: int = 0
    ids: list[str] = []


class Report:
    def __init__(self, games: Catalogue, played: Iterable[str]) -> None:
        self._games = games
        self._groups: defaultdict[str, dict[object, _Group]] = defaultdict(dict)
        self._groups |= {name: {} for name in played if games.get(name) is None}

    def add(self, forecasts: Iterable[Forecast]) -> None:
        for one in forecasts:
            groups = self._groups[one.game]
            key = one.fate, one.changed_from, _PLACES.sub("", one.fault or "")
            if key not in groups and len(groups) >= _MOST_GROUPS:
                key = one.fate, one.changed_from, ""
            group = groups.setdefault(key, _Group(one))
            group.count += 1
            group.running += one.is_running
            if len(group.ids) < _MOST_IDS:
                group.ids.append(one.id)

    def lines(self) -> Iterator[str]:
        if not self._groups:
            yield "There are no open tables."
        for name, groups in sorted(self._groups.items()):
            game = self._games.get(name)
            if game:
                yield f"{name}, revision {game.rules.game.revision}:"
            else:
                yield f"{name} would not be served:"
            for group in sorted(groups.values(), key=lambda g: list(_WORDS).index(g.first.fate)):
                yield from _lines(group)
            if not groups:
                yield "  It has no open tables, and its finished matches keep their replays."

    def harm(self) -> str:
        """A summary of what would be parked or lost. It is empty if nothing would be."""
        harms: list[tuple[int, Fate]] = [
            (self._count("parked", "still parked"), "parked"),
            (self._count("failing"), "failing"),
            (self._count("damaged"), "damaged"),
            (self._count("not replayed"), "not replayed"),
            (self._count("unplayable"), "unplayable"),
        ]
        return " ".join(f"{_subject(n, fate)} {_WORDS[fate]}." for n, fate in harms if n)

    def _count(self, *fates: Fate) -> int:
        groups = (group for some in self._groups.values() for group in some.values())
        return sum(group.count for group in groups if group.first.fate in fates)


def _lines(group: _Group) -> Iterator[str]:
    first = group.first
    running = f" ({group.running:,} in play)" if group.running else ""
    words = _WORDS[first.fate].format(revision=first.changed_from)
    if first.fate == "unparked" and first.changed_from is not None:
        words += f", from a state of revision {first.changed_from}"
    yield f"  {_subject(group.count, first.fate)}{running} {words}."
    if first.fault:
        more = group.count - len(group.ids)
        yield f"    {' '.join(first.fault.split()):.1000}"
        yield f"    {' '.join(group.ids)}{f' and {more:,} more' if more else ''}"


def _subject(count: int, fate: Fate) -> str:
    if fate in _OF_MATCHES:
        return f"{count:,} finished {'match' if count == 1 else 'matches'} from 0.1.0"
    noun = "tournament" if fate == "unplayable" else "table"
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
