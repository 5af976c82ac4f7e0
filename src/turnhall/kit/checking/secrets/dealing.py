"""Learn how a game's secrets are dealt, by setting it up with a few different seeds."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from contextlib import suppress
from typing import Any, NamedTuple, TypeAlias

from turnhall.kit.checking.matches.scenes import Setup
from turnhall.kit.checking.secrets.marks import Secret, secrets_in
from turnhall.rules.errors import RulesError
from turnhall.rules.game import Game
from turnhall.rules.self_play import after_pause, seated

Fields: TypeAlias = tuple[str, ...]

_DEALS = 6


class Dealing(NamedTuple):
    secrets: list[Secret]
    # For a field that is dealt from a pack, which pack.
    packs: dict[Fields, Hashable]
    # For a field that always starts as one value, such as 0 or "", that value.
    blanks: dict[Fields, Any]

    def is_blank(self, field: Fields, value: Any) -> bool:
        """Whether the value stands for "not chosen yet", which is as public as None."""
        return field in self.blanks and self.blanks[field] == value


_studied: dict[Hashable, Dealing] = {}


def dealing(setup: Setup) -> Dealing:
    key = setup.rules, repr(setup.options), setup.seats
    if key not in _studied:
        deals = []
        for seed in range(_DEALS):
            with suppress(RulesError):
                deals.append(secrets_in(_first_deal(setup._replace(seed=seed))))
        secrets = [secret for deal in deals for secret in deal]
        _studied[key] = Dealing(secrets, _packs(deals), _blanks(secrets))
    return _studied[key]


def _first_deal(setup: Setup) -> Game[Any]:
    """The state at the first move, since a game may deal only after joins or on a timer."""
    return setup.rules.unpack(after_pause(seated(setup.start().position)).state)


def _blanks(secrets: list[Secret]) -> dict[Fields, Any]:
    firsts = {secret.field: secret.value for secret in secrets}
    varied = {secret.field for secret in secrets if secret.value != firsts[secret.field]}
    return {
        field: value
        for field, value in firsts.items()
        if field not in varied and not isinstance(value, bool)
    }


def _packs(deals: list[list[Secret]]) -> dict[Fields, Hashable]:
    """Find the fields that are dealt from a pack: the same values each time, or no repeats."""

    def is_pack(fields: set[Fields]) -> bool:
        orders = [[repr(s.value) for s in deal if s.field in fields] for deal in deals]
        if all(order == orders[0] for order in orders):
            return False
        all_differ = all(len(set(order)) == len(order) > 7 for order in orders)
        return all_differ or all(Counter(order) == Counter(orders[0]) for order in orders)

    by_type = defaultdict(set)
    for deal in deals:
        for secret in deal:
            by_type[type(secret.value)].add(secret.field)
    packs: dict[Fields, Hashable] = {}
    for kind, fields in by_type.items():
        if is_pack(fields):
            packs |= dict.fromkeys(fields, kind.__qualname__)
        else:
            packs |= {field: field for field in fields if is_pack({field})}
    return packs
