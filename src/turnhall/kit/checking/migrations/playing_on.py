"""Play on from a state that earlier rules stored. That it loads does not show that it plays."""

from random import Random

from turnhall.kit.checking.matches.players import Players
from turnhall.rules.drawing import draw, draws
from turnhall.rules.position import Position

# Every state is migrated. This many of each revision are also played on from.
PLAYED_ON = 30
CURE = (
    "Give the state what these rules expect, in a migration. A new field starts at its default, "
    "since setup is not run again."
)
_ENTRIES = 60


def play_on(position: Position) -> None:
    """Draw it, run its timers, and make random moves. Raises `IllegalMove` or `RulesError`."""
    for seat in (*range(position.seats), None) if draws(position.rules.game) else ():
        draw(position, seat, may_move=True)
    idle = position
    for _ in position.arranged.timers:
        if timed := idle.next_timed():
            idle = idle.after(timed)
    players = Players(Random(position.digest))
    for _ in range(_ENTRIES):
        if not (step := players.choose(position)):
            break
        position = position.after(*step)
