"""Teams that go by seat: finding them, and keeping them together when the seats change."""

from collections.abc import Sequence
from typing import TypeAlias

from turnhall.hall.table.room import Chair, Seats
from turnhall.protocol.settings import Settings
from turnhall.rules.errors import RulesError
from turnhall.rules.guarding import guarded
from turnhall.rules.outcome import Seat
from turnhall.rules.rulebook import Rulebook
from turnhall.rules.vetting import overrides

# A team's number for each seat.
Teams: TypeAlias = tuple[int, ...]


def fixed_teams(rules: Rulebook, settings: Settings) -> Teams | None:
    """The teams, if they follow from the seats and options alone, and there is a choice of them."""

    def ask() -> Teams:
        game = rules.blank(rules.read_options(settings.options), settings.seats)
        # Any other field may be dealt by chance, or be secret. Reading one now fails.
        for field in {*game.__struct_fields__} - {"seats", "options"}:
            delattr(game, field)
        return tuple(map(int, game.teams()))

    if not overrides(rules.game, "teams"):
        return None
    try:
        teams = guarded(ask)
    except RulesError:
        return None
    return teams if 1 < len(set(teams)) < len(teams) == settings.seats else None


def rotated(chairs: Sequence[Chair | None], teams: Teams | None) -> list[Chair | None]:
    """The chairs for a rematch: moved round by the fewest seats that keep every team whole."""
    count, sides = len(chairs), _sides(teams or range(len(chairs)))
    for step in range(1, count):
        if all(tuple(sorted((seat + step) % count for seat in side)) in sides for side in sides):
            return [*chairs[step:], *chairs[:step]]
    follower = {seat: side[(at + 1) % len(side)] for side in sides for at, seat in enumerate(side)}
    return [chairs[follower[seat]] for seat in range(count)]


def regrouped(chairs: Sequence[Chair | None], old: Teams, new: Teams) -> list[Chair | None]:
    """The chairs under new teams. Teammates stay together as far as a team has room for them."""
    groups = [[chair for seat in side if (chair := chairs[seat])] for side in _sides(old)]
    sides = list(_sides(new))
    placed: dict[Seat, Chair] = {}
    spare: list[Chair] = []
    for group in sorted(groups, key=len, reverse=True):
        side = max(sides, key=len, default=())
        sides = [other for other in sides if other != side]
        placed |= zip(side, group, strict=False)
        spare += group[len(side) :]
    placed |= zip([seat for seat in range(len(new)) if seat not in placed], spare, strict=False)
    return [placed.get(seat) for seat in range(len(new))]


def _sides(teams: Sequence[int]) -> dict[Seats, None]:
    """Each team's seats, as a set that keeps its order."""
    sides: dict[int, Seats] = {}
    for seat, team in enumerate(teams):
        sides[team] = (*sides.get(team, ()), seat)
    return dict.fromkeys(sides.values())
