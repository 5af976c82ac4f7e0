"""Notice a game's member that is never used, and whose name is close to one of `Game`'s."""

from difflib import get_close_matches
from typing import Any

from turnhall.kit.checking.source_lines import source
from turnhall.rules.game import DropIn, Game
from turnhall.rules.vetting import MEMBERS


def misspellings(game: type[Game[Any]]) -> list[str]:
    notes = []
    members = MEMBERS | set(dir(DropIn)) if issubclass(game, DropIn) else MEMBERS
    for name in sorted(set(dir(game)) - members - set(game.__struct_fields__)):
        meant = get_close_matches(name, MEMBERS, n=1, cutoff=0.75)
        if "player" in name and isinstance(getattr(game, name), int):
            meant = ["seat_counts"]
        # A name that appears on a second line is the author's own helper.
        if meant and len(set(source(game).matching(rf"\b{name}\b"))) == 1:
            notes.append(f"Nothing uses {game.__name__}.{name}. Did you mean {meant[0]}?")
    return notes
