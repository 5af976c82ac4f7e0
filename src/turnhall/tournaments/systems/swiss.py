"""Swiss: each round, players meet others on about the same score.

A round for two seats is the perfect matching of least cost. Two who have met have no edge, and
neither has the bye with someone who has had one.
"""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, combinations, groupby
from typing import TypeAlias

from turnhall.tournaments.systems.field import Field, Group, Player, numbered, table_sizes
from turnhall.tournaments.systems.groups import fill_tables, with_byes

# Two places in the order of the standings. The bye's place is after everyone's.
Edge: TypeAlias = tuple[int, int]

# The costs. Each outweighs any likely sum of those after it.
_BLOCKED = 10**17
_THIRD_LEAD = 10**14
_HALF_POINT_APART = 10**9
_SAME_SEAT_DUE = 10**6
_HIGHEST = 10**19
# In a larger field, a player at first has edges only near themselves and their ideal opponent.
_WHOLE_FIELD = 128
_REACH = 8
# A field this small can run out of pairs before its last round, so the search looks ahead.
_SMALL_FIELD = 16
_TRIES = 12


def default_rounds(entrants: int) -> int:
    """One more than it takes to leave one player with every win."""
    return (entrants - 1).bit_length() + 1


def pair(field: Field) -> list[Group]:
    """The next round, or nothing if there is none within the rules."""
    players = sorted((p for p in field.players if p.is_in), key=lambda p: (-p.points, p.seed))
    sizes = table_sizes(len(players), field.sizes)
    if not sizes:
        return []
    if field.sizes[-1] > 2:
        playing, resting = with_byes(players, len(players) - sum(sizes))
        return numbered([*fill_tables(playing, sizes), *([player] for player in resting)])
    edges = _best_round(players, (field.rounds or 0) - field.round)
    edges.sort(key=lambda edge: (edge[1] == len(players), edge))
    return numbered([players[at] for at in edge if at < len(players)] for edge in edges)


def _best_round(players: Sequence[Player], rounds_after: int) -> list[Edge]:
    count = len(players) + len(players) % 2
    reach = count if count <= _WHOLE_FIELD else _REACH
    while not (best := _perfect_matching(count, costs := dict(_costs(players, reach)))):
        if reach >= count:
            return []
        reach *= 4
    if count > _SMALL_FIELD:
        return best
    fewest_left = min(Counter(chain(*costs)).values()) - 1
    rounds_after = min(rounds_after, fewest_left)
    # There is always a round while everyone has half the field still to meet.
    if rounds_after <= 0 or fewest_left - rounds_after + 1 >= count // 2:
        return best
    for choice in _alternatives(count, costs, best):
        if _can_go_on(count, costs.keys() - set(choice), rounds_after):
            return choice
    return best


def _costs(players: Sequence[Player], reach: int) -> Iterator[tuple[Edge, int]]:
    count, ideals = len(players), _ideal_opponents(players)
    for at, (player, ideal) in enumerate(zip(players, ideals, strict=True)):
        near = {*range(at + 1, at + reach), *range(ideal - reach, ideal + reach)}
        for place in sorted(near):
            if at < place < count and (other := players[place]).number not in player.met:
                yield (at, place), _cost(player, other) + abs(place - ideal) ** 2
    if count % 2:
        rested = [at for at, player in enumerate(players) if not player.byes]
        for at in rested[-4 * reach :]:
            # As if against someone with a point less than the last.
            apart = round(2 * (players[at].points - players[-1].points + 1))
            yield (at, count), _HALF_POINT_APART * apart**2 + _SAME_SEAT_DUE * (count - at)


def _ideal_opponents(players: Sequence[Player]) -> list[int]:
    """Among those on one score, the top half meets the bottom half in order."""
    ideals: list[int] = []
    for _, equals in groupby(players, lambda player: player.points):
        first, size = len(ideals), len(list(equals))
        ideals += range(first + size // 2, first + size // 2 + size)
    return ideals


def _cost(player: Player, other: Player) -> int:
    cost = _HALF_POINT_APART * round(2 * (player.points - other.points)) ** 2
    if other.number in player.avoids:
        cost += _BLOCKED
    if player.lead * other.lead > 0:
        is_third = min(abs(player.lead), abs(other.lead)) > 1
        cost += _THIRD_LEAD if is_third else 10 * _SAME_SEAT_DUE
    elif player.lead == other.lead and player.last_lead * other.last_lead > 0:
        cost += _SAME_SEAT_DUE
    return cost


def _perfect_matching(count: int, costs: dict[Edge, int]) -> list[Edge]:
    """The one of least cost, or nothing."""
    import rustworkx

    graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
    graph.add_nodes_from(range(count))
    graph.add_edges_from([(*edge, _HIGHEST - cost) for edge, cost in costs.items()])
    found = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return sorted((min(edge), max(edge)) for edge in found) if 2 * len(found) == count else []


def _alternatives(count: int, costs: dict[Edge, int], best: list[Edge]) -> Iterator[list[Edge]]:
    """The best round, and then the best without one of its pairs, or two. The lowest go first."""
    yield best
    lowest = best[::-1]
    for dropped in (*combinations(lowest, 1), *combinations(lowest[:4], 2)):
        rest = {edge: cost for edge, cost in costs.items() if edge not in dropped}
        if found := _perfect_matching(count, rest):
            yield found


def _can_go_on(count: int, edges: set[Edge], rounds: int) -> bool:
    """Whether some tries find this many more rounds among these pairs."""
    lot = random.Random(0)
    for _ in range(_TRIES):
        left = {edge: lot.randrange(1000) for edge in sorted(edges)}
        for _ in range(rounds):
            if not (found := _perfect_matching(count, left)):
                break
            left = {edge: cost for edge, cost in left.items() if edge not in found}
        else:
            return True
    return False
