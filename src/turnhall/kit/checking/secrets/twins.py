"""Make twins: states that differ from the real one only in what one viewer may not know."""

from collections import defaultdict
from collections.abc import Hashable
from contextlib import suppress
from enum import Enum
from random import Random
from typing import Any, TypeAlias

from turnhall.kit.checking.matches.scenes import Scene
from turnhall.kit.checking.secrets.dealing import Fields, dealing
from turnhall.kit.checking.secrets.marks import Secret, secrets_in, sort_of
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
        self._dealing = dealing(scene.setup)
        self._packs = self._dealing.packs
        self._others: dict[tuple[Fields, Hashable], list[Any]] = {}
        history = scene.history()
        earlier = [scene, *random.sample(history, min(len(history), 3))]
        self._seen: dict[tuple[Fields, Hashable], dict[str, Any]] = defaultdict(dict)
        for secret in self._dealing.secrets + [
            s for past in earlier for s in secrets_in(past.state())
        ]:
            self._seen[secret.field, secret.sort][repr(secret.value)] = secret.value

    def change_all(self, hidden: list[Secret]) -> Change:
        groups = defaultdict(list)
        for secret in hidden:
            groups[self._group(secret)].append(secret)
        change: Change = {}
        for group in groups.values():
            if group[0].field in self._packs:
                values = self._random.sample([secret.value for secret in group], len(group))
            else:
                values = [self._other(secret) for secret in group]
            change |= {s.path: new for s, new in zip(group, values, strict=True) if new != s.value}
        return change

    def change_one(self, secret: Secret, hidden: list[Secret]) -> Change:
        if secret.field not in self._packs:
            new = self._other(secret)
            return {secret.path: new} if new != secret.value else {}
        group = self._group(secret)
        others = [s for s in hidden if s.value != secret.value and self._group(s) == group]
        if not others:
            return {}
        other = self._random.choice(others)
        return {secret.path: other.value, other.path: secret.value}

    def split(self, change: Change, hidden: list[Secret]) -> list[Change]:
        """Split a change into the parts that can be made alone: one value, or a whole pack."""
        pieces: dict[Hashable, Change] = defaultdict(dict)
        for secret in (secret for secret in hidden if secret.path in change):
            key = self._group(secret) if secret.field in self._packs else secret.path
            pieces[key][secret.path] = change[secret.path]
        return list(pieces.values())

    def _group(self, secret: Secret) -> Hashable:
        return self._packs.get(secret.field, secret.field), secret.sort

    def _other(self, secret: Secret) -> Any:
        value, is_blank = secret.value, self._dealing.is_blank
        if is_blank(secret.field, value):
            return value
        key = secret.field, secret.sort
        if key not in self._others:
            values = [*self._seen[key].values()]
            if isinstance(value, bool | Enum):
                values = [False, True] if isinstance(value, bool) else list(type(value))
            elif len(values) < 3:
                values += self._guesses(secret)
            self._others[key] = [other for other in values if not is_blank(secret.field, other)]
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
        return [value for value in found if sort_of(value) == secret.sort]


def changed(state: Any, change: Change) -> Any:
    for path, value in change.items():
        state = put(state, path, value)
    return state
