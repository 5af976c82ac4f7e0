"""What the page of Village lists is what the game does."""

import msgspec

from tests.support.pages import first_column, page, rows
from turnhall import Match
from turnhall.games.village import Village

PAGE = page("games/village.md")


def test_the_roles_at_each_size():
    table = [row for row in rows(PAGE, "players") if " to " in row[0]]
    listed = {}
    for sizes, *counts in table:
        fewest, most = map(int, sizes.split(" to "))
        listed |= {n: [int(count or 0) for count in counts] for n in range(fewest, most + 1)}
    dealt = {seats: Match(Village, seats=seats).state.roles for seats in Village.seat_counts}
    special = "wolf", "seer", "healer"
    assert listed == {seats: [*map(roles.count, special)] for seats, roles in dealt.items()}


def test_the_options_and_the_view():
    match = Match(Village)
    defaults = {name.strip("`"): default.strip("`") for name, default, _ in rows(PAGE, "option")}
    assert defaults == {k: str(v) for k, v in msgspec.structs.asdict(match.options).items()}
    assert first_column(rows(PAGE, "field")) == msgspec.to_builtins(match.view(0)).keys()
