"""Arena: whoever is free meets someone near them in the standings."""

from bisect import bisect_left

from turnhall.tournaments.systems.field import Field, Group, Player, numbered

# How long someone waits for a new opponent or a full table, before they take what there is.
PATIENCE_SECONDS = 15
# How far up and down the standings a player looks.
_REACH = 6


def pair(field: Field) -> list[Group]:
    """Tables for as many as can be seated now. Those who have waited longest choose first."""
    players = sorted(field.players, key=lambda player: (-player.points, player.seed))
    free = list(range(len(players)))
    tables = []
    for place in sorted(free, key=lambda place: -players[place].waited):
        at = bisect_left(free, place)
        if at == len(free) or free[at] != place:
            continue
        reach = _REACH + field.sizes[-1] + len(players[place].avoids)
        near = sorted(free[max(0, at - reach) : at + reach + 1], key=lambda n: abs(n - place))
        if table := _table_for(field, [players[each] for each in near]):
            tables.append(table)
            taken = {player.number for player in table}
            for each in near:
                if players[each].number in taken:
                    del free[bisect_left(free, each)]
    return numbered(tables)


def _table_for(field: Field, near: list[Player]) -> list[Player]:
    """A table for the first of these players, or nothing if they should wait."""
    first, *others = near
    can_wait = field.expects_more and first.waited < PATIENCE_SECONDS
    table = [first]
    for other in sorted(others, key=lambda other: other.number in first.met):
        is_repeat = can_wait and other.number in first.met
        if not (is_repeat or any(other.number in player.avoids for player in table)):
            table.append(other)
        if len(table) == field.sizes[-1]:
            return table
    fits = [] if can_wait else [size for size in field.sizes if size <= len(table)]
    return table[: max(fits, default=0)]
