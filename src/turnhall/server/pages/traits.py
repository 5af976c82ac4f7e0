"""Find out what kind of game this is, so that pages offer only what matters in it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import islice
from random import Random

from msgspec import Struct
from msgspec.inspect import BoolType, EnumType, LiteralType, Metadata, Type, type_info
from msgspec.structs import fields

from turnhall.hall.catalogue import Offered
from turnhall.rules.entry import Entry
from turnhall.rules.errors import BadOptions, IllegalMove, RulesError
from turnhall.rules.match import SEED_BYTES
from turnhall.rules.position import Position
from turnhall.rules.rulebook import Rulebook
from turnhall.rules.self_play import after_pause, first_joins, random_entry, seated

# More than a game that takes turns lets everyone make at once, in setting up.
_HEAD_START = 30
# The most entries of one trial match. The first page that shows a game waits for its trials.
_TRIAL_ENTRIES = 200
_MOST_TRIALS = 12
_SEED = bytes(SEED_BYTES)


@cache
def is_race(game: Offered) -> bool:
    """Whether nobody waits for anybody, so that nobody starts and no screen can be passed round.

    Either all move at once against a timer, or one seat can play on and on while the rest may too.
    """
    if game.tick_seconds:
        return True
    seats = next((count for count in game.rules.game.seat_counts if count > 1), None)
    if seats is None:
        return False
    try:
        start = Position.start(game.rules, game.rules.default_options, seats, _SEED)
        position = after_pause(seated(start))
        if len(position.active) == seats and position.next_timed():
            return True
        for _ in range(_HEAD_START):
            if len(position.active) < seats or not (moves := position.listed(0)):
                return False
            position = position.after(Entry("move", 0, moves[0]))
    except (IllegalMove, RulesError):
        return False
    return True


@cache
def has_chance(game: Offered) -> bool:
    """Whether the rules draw a random number in a few short trial matches.

    A roll that is rare, or late in a match, can be missed. If a trial cannot be played, this is
    true, because a needless note about fair dice does less harm than a missing one.
    """
    try:
        setups = islice(_setups(game.rules), _MOST_TRIALS)
        trials = (_trial(game.rules, *setup, Random(n)) for n, setup in enumerate(setups))
        return any(position.used_chance for trial in trials for position in trial)
    except (IllegalMove, RulesError):
        return True


def _setups(rules: Rulebook) -> Iterator[tuple[Struct, int]]:
    """The options and seats to try: the usual, the most seats, and each option's other choices."""
    usual, counts = rules.default_options, rules.game.seat_counts
    yield usual, counts[0]
    yield usual, max(counts)
    for option in fields(usual):
        for value in _choices(type_info(option.type)):
            with suppress(BadOptions):
                if (options := rules.read_options({option.encode_name: value})) != usual:
                    yield options, counts[0]


def _choices(kind: Type) -> Sequence[object]:
    match kind:
        case Metadata():
            return _choices(kind.type)
        case BoolType():
            return False, True
        case LiteralType():
            return kind.values
        case EnumType():
            return list(kind.cls)
    return ()


def _trial(rules: Rulebook, options: Struct, seats: int, random: Random) -> Iterator[Position]:
    """The positions of a match that is played at random."""
    start = Position.start(rules, options, seats, _SEED)
    opening = [start, *first_joins(start)]
    yield from opening
    position, has_turned_aside = opening[-1], False
    while not position.outcome and position.length < _TRIAL_ENTRIES:
        if position.active and not has_turned_aside:
            # The rules may also play at random for someone who leaves or runs out of time.
            has_turned_aside = True
            for kind in "resign", "timeout":
                yield position.after(Entry(kind, position.active[0]))
        yield (position := position.after(random_entry(position, random)))
