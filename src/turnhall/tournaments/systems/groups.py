"""Fill tables of three seats or more, with as few repeated meetings as a quick search finds."""

from collections import Counter
from collections.abc import Sequence

from turnhall.tournaments.systems.field import Player

# How far down the order a table looks for someone whom its players have not met.
_REACH = 50


def with_byes(players: Sequence[Player], count: int) -> tuple[list[Player], list[Player]]:
    """Split off this many byes: for those who have had fewest, and then the last in the order."""
    resting = sorted(players, key=lambda player: -player.byes)[len(players) - count :]
    numbers = {player.number for player in resting}
    return [player for player in players if player.number not in numbers], resting


def fill_tables(players: Sequence[Player], sizes: Sequence[int]) -> list[list[Player]]:
    """Each table takes the first who is left, and then those who fit it best."""
    left, tables = list(players), []
    for size in sizes:
        table = [left.pop(0)]
        repeats, avoided = Counter(table[0].met), set(table[0].avoids)
        while len(table) < size:
            costs = [(p.number in avoided, repeats[p.number]) for p in left[:_REACH]]
            table.append(chosen := left.pop(costs.index(min(costs))))
            avoided.update(chosen.avoids)
            repeats.update(chosen.met)
        tables.append(table)
    return tables
