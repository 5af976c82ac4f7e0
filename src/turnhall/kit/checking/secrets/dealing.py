"""Learn how a game's secrets are dealt: which are cards of one pack, and which are blanks."""

from collections import Counter
from collections.abc import Hashable, Iterator
from contextlib import suppress
from functools import lru_cache
from random import Random
from typing import Any, NamedTuple

from turnhall.kit.checking.matches.players import Players
from turnhall.kit.checking.matches.scenes import Scene, Setup
from turnhall.kit.checking.matches.stepping import played_again, state_before
from turnhall.kit.checking.secrets.marks import Fields, Secret, secrets_at, secrets_in
from turnhall.kit.checking.secrets.packs import Deal, Packs, contents, find_packs
from turnhall.kit.checking.source_lines import FAULTS
from turnhall.kit.checking.values import changed
from turnhall.rules.errors import IllegalMove, RulesError
from turnhall.rules.self_play import after_pause, seated

_DEALS = 6
_ENTRIES_STUDIED = 40


class Dealing(NamedTuple):
    secrets: list[Secret]
    packs: Packs
    # For a field that always starts as one value, such as 0 or "", that value.
    blanks: dict[Fields, Any]
    # The fields that count what is left in a bag from which every draw is public.
    tallies: set[Fields]

    def is_public(self, field: Fields, value: Any) -> bool:
        """Whether anyone can work the value out, or it stands for "not chosen yet"."""
        return field in self.tallies or (field in self.blanks and self.blanks[field] == value)


_studied: dict[Hashable, Dealing] = {}


def dealing(scene: Scene) -> Dealing:
    """What is known of the first deal, and of the fields that this match has filled since."""
    setup = scene.setup
    key = setup.rules, repr(setup.options), setup.seats
    if key not in _studied:
        _studied[key] = _study(setup)
    first = _studied[key]
    dealt = {secret.field for secret in first.secrets} - first.blanks.keys()
    arrivals = {field: _arrival(scene, field, first) for field in _filled(scene, first) - dealt}
    packs = dict(first.packs)
    for field in sorted(arrivals, key=lambda field: (arrivals[field].length, field)):
        if field in packs or arrivals[field].is_takeback:
            continue
        if source := next((f for f in _sources(arrivals[field], field) if f in packs), None):
            packs[field] = packs[source]
        else:
            packs = _packs_made(arrivals[field]) | packs
    return first._replace(packs=packs)


def _study(setup: Setup) -> Dealing:
    """Set the game up with a few seeds. It may deal only after joins, or on a timer."""
    deals = []
    for seed in range(_DEALS):
        with suppress(RulesError):
            start = setup._replace(seed=seed).start()
            state = setup.rules.unpack(after_pause(seated(start.position)).state)
            deals.append(Deal.of(state, _shuffled(start)))
    secrets = [secret for deal in deals for secret in deal.secrets]
    packs, tallies = find_packs(deals), set()
    for field in dict.fromkeys(secret.field for secret in secrets if not secret.knowers):
        values = [deal.values(field) for deal in deals]
        if len(values[0]) < 2:
            continue
        if _is_tally(setup, field, deals):
            tallies.add(field)
            packs.pop(field, None)
        elif values.count(values[0]) == len(values) and _is_drawn_from(setup, field):
            packs[field] = field
    return Dealing(secrets, packs, _blanks(secrets), tallies)


def _shuffled(scene: Scene) -> list[Counter[str]]:
    with suppress(*FAULTS):
        return played_again(scene, state_before(scene)).ref.shuffled
    return []


def _blanks(secrets: list[Secret]) -> dict[Fields, Any]:
    firsts = {secret.field: secret.value for secret in secrets}
    varied = {secret.field for secret in secrets if secret.value != firsts[secret.field]}
    return {
        field: value
        for field, value in firsts.items()
        if field not in varied and not isinstance(value, bool)
    }


def _changes(setup: Setup, field: Fields) -> Iterator[tuple[Scene, Deal, Deal]]:
    """Play a little. Yield each scene at which a field has changed, with before and after."""
    with suppress(IllegalMove, RulesError):
        scene, players = setup._replace(seed=0).start(), Players(Random(0))
        old = Deal.of(scene.state())
        while scene.length < _ENTRIES_STUDIED and (step := players.choose(scene.position)):
            scene = scene.after(*step)
            new = Deal.of(scene.state())
            if old.values(field) and new.values(field) != old.values(field):
                yield scene, old, new
            old = new


def _is_drawn_from(setup: Setup, field: Fields) -> bool:
    """Whether a field is a bag that is never shuffled, from which chance picks."""
    for _, old, new in _changes(setup, field):
        return contents(new.secrets, [field]) < contents(old.secrets, [field])
    return False


def _is_tally(setup: Setup, field: Fields, deals: list[Deal]) -> bool:
    """Whether a field counts the pieces of each kind in a bag, and all see what is drawn."""

    def shows_every_draw(deals: list[Deal]) -> bool:
        others = [[s for s in deal.secrets if s.field != field] for deal in deals]
        is_fixed = all(deal.values(field) == deals[0].values(field) for deal in deals)
        return (
            all(type(value) is int for deal in deals for value in deal.values(field))
            and len({sum(deal.values(field)) for deal in deals}) == 1
            and (is_fixed or others.count(others[0]) == len(others))
            and all(
                one.public != other.public or one.values(field) == other.values(field)
                for one in deals
                for other in deals
            )
        )

    is_drawn_from = False
    for scene, old, new in _changes(setup, field) if shows_every_draw(deals) else ():
        if not scene.position.used_chance:
            if not is_drawn_from:
                return False
        elif not shows_every_draw(_with_other_chances(scene)):
            return False
        is_drawn_from |= sum(new.values(field)) < sum(old.values(field))
    return is_drawn_from


def _with_other_chances(scene: Scene) -> list[Deal]:
    deals = []
    for chance in range(_DEALS if scene.position.used_chance else 0):
        with suppress(*FAULTS):
            state, ref = played_again(scene, state_before(scene), chance)
            deals.append(Deal.of(state, ref.shuffled))
    return deals


def _filled(scene: Scene, first: Dealing) -> set[Fields]:
    return {s.field for s in secrets_at(scene) if not first.is_public(s.field, s.value)}


def _arrival(scene: Scene, field: Fields, first: Dealing) -> Scene:
    """A scene at which the field was filled. Doubling finds the same one for most of a match."""
    history, empty, full = scene.history(), 0, min(1, scene.length)
    while field not in _filled(history[full], first):
        empty, full = full, min(2 * full, scene.length)
    while full - empty > 1:
        middle = (empty + full) // 2
        empty, full = (
            (empty, middle) if field in _filled(history[middle], first) else (middle, full)
        )
    return history[full]


@lru_cache(maxsize=32)
def _packs_made(scene: Scene) -> Packs:
    return find_packs(_with_other_chances(scene))


@lru_cache(maxsize=32)
def _sources(scene: Scene, field: Fields) -> list[Fields]:
    """The fields from which the scene's entry moved something into this one."""
    old, new = secrets_at(scene.before or scene), secrets_at(scene)
    gained, sources = contents(new, [field]) - contents(old, [field]), []
    for source in dict.fromkeys(secret.field for secret in old):
        moved = gained & (contents(old, [source]) - contents(new, [source]))
        cards = [secret for secret in old if secret.field == source]
        if not moved:
            continue
        # A bid may equal a card by luck. A card that really moved takes a change with it.
        spare = next((card.value for card in cards if repr(card.value) not in moved), None)
        change = {card.path: spare for card in cards if repr(card.value) in moved}
        with suppress(*FAULTS):
            after = secrets_in(played_again(scene, changed(state_before(scene), change)).state)
            if contents(after, [field]) == contents(new, [field]):
                continue
        sources.append(source)
    return sources
