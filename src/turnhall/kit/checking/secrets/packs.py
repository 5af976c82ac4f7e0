"""Compare a few deals, to find which marked fields hold the cards of one pack."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from functools import reduce
from itertools import combinations
from operator import and_, or_
from typing import Any, NamedTuple, TypeAlias

from turnhall.kit.checking.secrets.marks import Fields, Secret, public_parts, secrets_in
from turnhall.kit.checking.values import parts
from turnhall.rules.game import Game

# For a field that is dealt from a pack, which pack.
Packs: TypeAlias = dict[Fields, Hashable]

# Fewer values than this could look like a pack by luck.
_MANY = 8
_MOST_FIELDS = 3


class Deal(NamedTuple):
    secrets: list[Secret]
    public: dict[Fields, list[Any]]
    # What was in each list that the referee shuffled.
    shuffled: Sequence[Counter[str]]

    @staticmethod
    def of(state: Game[Any], shuffled: Sequence[Counter[str]] = ()) -> "Deal":
        secrets = secrets_in(state)
        return Deal(secrets, public_parts(state, secrets), shuffled)

    def values(self, field: Fields) -> list[Any]:
        return [secret.value for secret in self.secrets if secret.field == field]


def contents(secrets: Iterable[Secret], fields: Collection[Fields]) -> Counter[str]:
    return Counter(repr(secret.value) for secret in secrets if secret.field in fields)


def find_packs(deals: list[Deal]) -> Packs:
    by_type = defaultdict(list)
    for kind, field in dict.fromkeys((type(s.value), s.field) for d in deals for s in d.secrets):
        if any(deal.values(field) != deals[0].values(field) for deal in deals):
            by_type[kind].append(field)
    public = [Counter(_pieces([*deal.public.values()])) for deal in deals if by_type]
    face_up = [pieces - reduce(and_, public) for pieces in public]
    packs: Packs = {}
    for fields in by_type.values():
        for size in (*range(1, _MOST_FIELDS + 1), len(fields)):
            for group in combinations(fields, size):
                if packs.keys().isdisjoint(group) and _adds_up(deals, group, face_up):
                    packs |= dict.fromkeys(group, group)
        rest = tuple(field for field in fields if field not in packs)
        for group in (rest, *combinations(rest, 1)):
            if packs.keys().isdisjoint(group) and _is_most_of_a_pack(deals, group, group == rest):
                packs |= dict.fromkeys(group, group)
    return packs


def _adds_up(deals: list[Deal], fields: Collection[Fields], face_up: list[Counter[str]]) -> bool:
    """Whether these fields hold the same values in every deal, but for some that are face up."""
    held = [contents(deal.secrets, fields) for deal in deals]
    whole = reduce(or_, held)
    return whole.total() > 2 * any(cards != whole for cards in held) and all(
        whole - cards <= shown for cards, shown in zip(held, face_up, strict=True)
    )


def _is_most_of_a_pack(deals: list[Deal], fields: Collection[Fields], is_all: bool) -> bool:
    """Whether these fields hold many values with no repeats, or most of one shuffle.

    The rest of a shuffle may be in another marked field, unless this `is_all` of them.
    """
    held = [contents(deal.secrets, fields) for deal in deals]
    if any(cards.total() < _MANY for cards in held):
        return False
    if all(len(cards) == cards.total() for cards in held):
        return True
    is_rest_shown = is_all and any(deal.public != deals[0].public for deal in deals)
    return is_rest_shown and any(
        all(
            pack in deal.shuffled and cards <= pack and 2 * cards.total() > pack.total()
            for deal, cards in zip(deals, held, strict=True)
        )
        for pack in deals[0].shuffled
    )


def _pieces(value: Any) -> Iterator[str]:
    """Everything inside a value that could be a card."""
    if isinstance(value, dict):
        yield from map(repr, value)
    elif not isinstance(value, list):
        yield repr(value)
    for _, part in parts(value) or ():
        yield from _pieces(part)
