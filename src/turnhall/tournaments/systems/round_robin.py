"""Round robin: everyone meets everyone."""

from turnhall.tournaments.systems.field import Field, Group, Player, numbered, table_sizes
from turnhall.tournaments.systems.groups import fill_tables, with_byes


def rounds_for(entrants: int) -> int:
    """For tables of two seats."""
    return entrants - 1 + entrants % 2


def pair(field: Field) -> list[Group]:
    """The next round, or nothing if nobody is left to meet."""
    present = [player for player in field.players if player.is_in]
    if len(present) < field.sizes[0]:
        return []
    return _by_schedule(field) if field.sizes[-1] == 2 else _until_all_have_met(field, present)


def _by_schedule(field: Field) -> list[Group]:
    """The circle method. Whoever's opponent has withdrawn has a bye."""
    players, turn = field.players, field.round - 1
    circle = rounds_for(len(players))
    places = [(turn, circle) if turn % 2 else (circle, turn)]
    for step in range(1, circle // 2 + 1):
        ahead, behind = (turn + step) % circle, (turn - step) % circle
        places.append((ahead, behind) if step % 2 else (behind, ahead))
    tables = [
        tuple(players[at].number for at in pair if at < len(players) and players[at].is_in)
        for pair in places
    ]
    return [Group(slot, table) for slot, table in enumerate(filter(None, tables))]


def _until_all_have_met(field: Field, present: list[Player]) -> list[Group]:
    """Each round brings at least one new pair together, so there is an end."""
    numbers = {player.number for player in present}
    unmet = {p.number: numbers - {p.number, *p.met} for p in present}
    order = sorted(present, key=lambda player: (-len(unmet[player.number]), -player.byes))
    first = order[0]
    strangers = [player for player in order if player.number in unmet[first.number]]
    if not strangers:
        return []
    second = max(strangers, key=lambda player: player.byes)
    sizes = table_sizes(len(present), field.sizes)
    rest = [player for player in order[1:] if player is not second]
    playing, resting = with_byes(rest, len(present) - sum(sizes))
    tables = fill_tables([first, second, *playing], sizes)
    return numbered([*tables, *([player] for player in resting)])
