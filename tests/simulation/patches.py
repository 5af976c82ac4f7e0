"""A game whose author renames its field and changes its moves at every deploy."""

from functools import cache

import msgspec
from msgspec.structs import replace

from turnhall import Game, migration
from turnhall.rules.position import Position
from turnhall.rules.rulebook import rulebook

NAME = "patched"
_SOURCE = """
class Patched(Game[int]):
    seat_counts = (2, 3)
    revision = {revision}

    total_{revision}: int = 0
    to_move: int = 0

    def active(self):
        return [self.to_move]

    def moves(self, seat):
        return [1, 2 + {revision} % 3]

    def play(self, seat, move, ref):
        self.total_{revision} += move + ref.below(2)
        self.to_move = (seat + 1) % self.seats
        ref.whisper(seat, {{"added": move}})
        if self.total_{revision} >= 40:
            self.declare_winner(seat)

    def view(self, seat):
        return {{"total": self.total_{revision}, "you": seat}}
"""


@cache
def patched(revision):
    made = {"Game": Game, "__name__": "patched"}
    exec(_SOURCE.format(revision=revision), made)
    for old in range(1, revision):

        @migration(made["Patched"], revision=old)
        def rename(state, old=old):
            state[f"total_{old + 1}"] = state.pop(f"total_{old}")
            return state

    return made["Patched"]


def under(game, position):
    """The same position under these rules, worked out with no migration."""

    def convert(old):
        total = {f"total_{game.revision}": getattr(old, f"total_{old.revision}")}
        return game(seats=old.seats, out=old.out, to_move=old.to_move, **total)

    state = msgspec.msgpack.encode(position.ask(convert))
    return Position.resume(rulebook(game), position.seed, replace(position.snapshot, state=state))
