"""Give each position a key, which is equal for positions that are the same to a player.

The server uses the keys to refuse analysis of a running match. A game may say which positions are
the same in a `likeness.py` beside its rules. That file is separate from `bot.py` because the server
loads it, and the server loads no bot.
"""

from collections.abc import Callable, Iterable
from hashlib import blake2b
from typing import Any

import msgspec

from turnhall.bots.finding import can_judge, module_beside
from turnhall.rules.errors import BadGame
from turnhall.rules.game import Game
from turnhall.rules.position import Position
from turnhall.rules.rulebook import Rulebook

# Positions before this ply are not guarded: too many unrelated matches pass through them.
DISTINCT_PLY = 8

_pack = msgspec.msgpack.Encoder().encode


class Likeness:
    """Makes the keys of one game's positions.

    Raises `BadGame` for a bad `likeness.py`. Its methods raise `RulesError` if that file's code
    fails.
    """

    def __init__(self, rules: Rulebook) -> None:
        game = rules.game
        self._name = game.name
        self._fields = [
            name
            for name in game.__struct_fields__
            if name not in ("options", "last") and not name.startswith("last_")
        ]
        self._images: Callable[[Any], Iterable[object]] = self._plain_image
        self._earlier: Callable[[Any], Iterable[Game[Any]]] = lambda _: ()
        if module := module_beside(game, "likeness"):
            if not hasattr(module, "images"):
                raise BadGame(f"{module.__file__} must define images(game).")
            self._images = module.images
            self._earlier = getattr(module, "earlier", self._earlier)

    def key(self, position: Position) -> int:
        return position.peek(self.key_of_state)

    def earlier_keys(self, position: Position) -> list[int]:
        """The keys of the positions from which one move could have led to this one."""
        return position.ask(lambda game: [*map(self.key_of_state, self._earlier(game))])

    def key_of_state(self, game: Game[Any]) -> int:
        least = min(map(_pack, self._images(game)))
        return int.from_bytes(
            blake2b(_pack((self._name, least)), digest_size=8).digest(), signed=True
        )

    def _plain_image(self, game: Game[Any]) -> Iterable[object]:
        return [[_unordered(getattr(game, name)) for name in self._fields]]


def _unordered(value: object) -> object:
    """Sort a dict's items, since their order would depend on the order of the moves."""
    return sorted(map(_pack, value.items())) if isinstance(value, dict) else value


def likeness_for(rules: Rulebook) -> Likeness | None:
    """A game's `Likeness`, or None if it has no analysis or has secrets.

    With secrets, refusing to analyse a position would confirm a player's guess.
    """
    is_guarded = rules.has_one_view and rules.has_open_record and can_judge(rules.game)
    return Likeness(rules) if is_guarded else None
