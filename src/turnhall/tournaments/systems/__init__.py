"""The four systems. Each is a function from a `Field` to the groups of its next round."""

from turnhall.tournaments.systems import arena, knockout, round_robin, swiss
from turnhall.tournaments.systems.field import Field, Group

_SYSTEMS = {
    "arena": arena.pair,
    "swiss": swiss.pair,
    "round_robin": round_robin.pair,
    "knockout": knockout.pair,
}


def pair(field: Field) -> list[Group]:
    return _SYSTEMS[field.system](field)
