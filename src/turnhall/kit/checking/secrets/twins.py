"""Make twins: states that differ from the real one only in what one viewer may not know."""

from collections import defaultdict
from collections.abc import Hashable
from contextlib import suppress
from enum import Enum
from random import Random
from typing import Any, TypeAlias

from turnhall.kit.checking.matches.scenes import Scene
from turnhall.kit.checking.secrets.dealing import dealing
from turnhall.kit.checking.secrets.marks import Fields, Secret, secrets_at, sort_of
from turnhall.kit.checking.secrets.typed import others
from turnhall.kit.checking.values import Path, leaves, put
from turnhall.rules.errors import RulesError

# New values for some of the secrets.
Change: TypeAlias = dict[Path, Any]


class Twins:
    """Chooses new values for secrets.

    Cards from a pack are only swapped with each other, because players may count them. Other
    secrets, such as dice, get a new value.
    """

    def __init__(self, scene: Scene, random: Random) -> None:
        self._random = random
        self._scene = scene
        self._dealing = dealing(scene)
        self._packs = self._dealing.packs
        self._others: dict[tuple[Fields, Hashable], list[Any]] = {}
        history = scene.history()
        earlier = [scene, *random.sample(history, min(len(history), 3))]
        self._seen: dict[tuple[Fields, Hashable], dict[str, Any]] = defaultdict(dict)
        for secret in self._dealing.secrets + [s for past in earlier for s in secrets_at(past)]:
            self._seen[secret.field, secret.sort][repr(secret.value)] = secret.value

    def change_all(self, hidden: list[Secret]) -> Change:
        groups = defaultdict(list)
        for secret in hidden:
            groups[self._group(secret)].append(secret)
        change: Change = {}
        for group in groups.values():
            if self._is_card(group[0]):
                values = self._random.sample([secret.value for secret in group], len(group))
            else:
                values = [self._other(secret) for secret in group]
            change |= {s.path: new for s, new in zip(group, values, strict=True) if new != s.value}
        return change

    def change_one(self, secret: Secret, hidden: list[Secret]) -> Change:
        if not self._is_card(secret):
            new = self._other(secret)
            return {secret.path: new} if new != secret.value else {}
        group = self._group(secret)
        cards = [s for s in hidden if s.value != secret.value and self._group(s) == group]
        if not cards:
            return {}
        other = self._random.choice(cards)
        return {secret.path: other.value, other.path: secret.value}

    def replace(self, secrets: list[Secret]) -> Change:
        """Give each a new value. No card is swapped, so that no other secret changes."""
        return {s.path: new for s in secrets if (new := self._other(s)) != s.value}

    def split(self, change: Change, hidden: list[Secret]) -> list[Change]:
        """Split a change into the parts that can be made alone: one value, or a whole pack."""
        pieces: dict[Hashable, Change] = defaultdict(dict)
        for secret in (secret for secret in hidden if secret.path in change):
            key = self._group(secret) if self._is_card(secret) else secret.path
            pieces[key][secret.path] = change[secret.path]
        return list(pieces.values())

    def is_in_bag(self, secret: Secret) -> bool:
        """Whether a secret is a card of a pack, or a count of them."""
        return secret.field in self._packs or secret.field in self._dealing.tallies

    def _is_card(self, secret: Secret) -> bool:
        is_public = self._dealing.is_public(secret.field, secret.value)
        return secret.field in self._packs and not is_public

    def _group(self, secret: Secret) -> Hashable:
        if self._is_card(secret):
            return "pack", self._packs[secret.field], secret.sort
        return secret.field, secret.sort

    def _other(self, secret: Secret) -> Any:
        value, is_public = secret.value, self._dealing.is_public
        if is_public(secret.field, value):
            return value
        key = secret.field, secret.sort
        if key not in self._others:
            values = [*self._seen[key].values()]
            if isinstance(value, bool | Enum):
                values = [False, True] if isinstance(value, bool) else list(type(value))
            elif len(values) < 3:
                values += self._guesses(secret)
            self._others[key] = [other for other in values if not is_public(secret.field, other)]
        return self._random.choice([it for it in self._others[key] if it != value] or [value])

    def _guesses(self, secret: Secret) -> list[Any]:
        """More values for a field that has shown few: those of other fields, and of moves."""
        found = [
            v
            for (_, sort), seen in self._seen.items()
            if sort == secret.sort
            for v in seen.values()
        ]
        for scene in self._scene.history()[-self._scene.setup.seats - 1 :]:
            for moves in scene.position.moves.values():
                with suppress(RulesError):
                    for move in sorted(scene.rules.read_moves(moves), key=repr)[:20]:
                        found += [move, *(leaf for _, leaf in leaves(move))]
        if type(secret.value) in (int, float):
            found.append(secret.value + 1)
        game = self._scene.rules.game
        if not game.lists_all_moves:
            for path, leaf in leaves(secret.value):
                found += [put(secret.value, path, new) for new in others(game, leaf)]
        return [value for value in found if sort_of(value) == secret.sort]
