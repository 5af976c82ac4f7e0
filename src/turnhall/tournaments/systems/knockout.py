"""Knockout: only those who come through a round play in the next."""

from turnhall.tournaments.systems.field import (
    Field,
    Group,
    Player,
    numbered,
    seated,
    table_sizes,
)
from turnhall.tournaments.systems.groups import with_byes


def rounds_for(entrants: int) -> int:
    """For tables of two seats."""
    return (entrants - 1).bit_length()


def pair(field: Field) -> list[Group]:
    """The next round, or nothing if fewer than two are left."""
    alive = [p for p in field.players if p.is_in and (field.round == 1 or p.slot is not None)]
    if len(alive) < 2:
        return []
    return _by_bracket(field, alive) if field.sizes[-1] == 2 else _in_heats(field, alive)


def _by_bracket(field: Field, alive: list[Player]) -> list[Group]:
    """Slots 0 and 1 lead to slot 0 of the next round, and so on. Someone alone there has a bye."""
    lines = {seed: line for line, seed in enumerate(_bracket(rounds_for(len(field.players))))}
    slots: dict[int, list[Player]] = {}
    for player in alive:
        line = lines[player.seed] if player.slot is None else player.slot
        slots.setdefault(line // 2, []).append(player)
    return [seated(slots[slot], slot) for slot in sorted(slots)]


def _bracket(rounds: int) -> list[int]:
    """The seeds from top to bottom, so that the best meet as late as they can."""
    seeds = [0]
    for _ in range(rounds):
        seeds = [each for seed in seeds for each in (seed, 2 * len(seeds) - 1 - seed)]
    return seeds


def _in_heats(field: Field, alive: list[Player]) -> list[Group]:
    """Deal the seeds to the tables, back and forth. The best losers fill a final that is short."""
    losers = [p for p in field.players if p.is_in and p.slot is None and p.share is not None]
    losers.sort(key=lambda player: -(player.share or 0))
    alive = alive + losers[: max(0, field.sizes[0] - len(alive))]
    sizes = table_sizes(len(alive), field.sizes)
    if not sizes:
        return []
    playing, resting = with_byes(alive[::-1], len(alive) - sum(sizes))
    tables: list[list[Player]] = [[] for _ in sizes]
    order = list(range(len(sizes)))
    while playing:
        for at in order:
            if len(tables[at]) < sizes[at]:
                tables[at].append(playing.pop())
        order.reverse()
    return numbered([*tables, *([player] for player in resting)])
