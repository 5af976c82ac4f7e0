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
from turnhall.rules.applying import apply
from turnhall.rules.entry import Entry
from turnhall.rules.errors import BadOptions, IllegalMove, RulesError
from turnhall.rules.match import SEED_BYTES, Match
from turnhall.rules.position import Position, guarded
from turnhall.rules.referee import Referee
from turnhall.rules.rulebook import Rulebook

# More than a game that takes turns lets everyone make at once, in setting up.
_HEAD_START = 30
# The most entries of one trial match. The first page that shows a game waits for its trials.
_TRIAL_ENTRIES = 200
_MOST_TRIALS = 12
_SEED = bytes(SEED_BYTES)


@cache
def is_race(game: Offered) -> bool:
    """Whether nobody waits for anybody: one seat can play on and on while the rest stay active."""
    if game.tick_seconds:
        return True
    seats = next((count for count in game.rules.game.seat_counts if count > 1), None)
    if seats is None:
        return False
    try:
        match = Match(game.rules.game, seats=seats, seed=0)
        for _ in range(_HEAD_START):
            if len(match.active) < seats or not (moves := match.moves(0)):
                return False
            match.play(0, moves[0])
    except (IllegalMove, RulesError):
        return False
    return True


@cache
def has_choices(game: Offered) -> bool:
    """False if there is only one move, and so no way for a bot to play well or badly."""
    move = type_info(game.rules.move_type)
    return bool(game.tick_seconds) or not (isinstance(move, LiteralType) and len(move.values) == 1)


@cache
def has_chance(game: Offered) -> bool:
    """Whether the rules draw a random number in a few short trial matches.

    A roll that is rare, or late in a match, can be missed. If a trial cannot be played, this is
    true, because a needless note about fair dice does less harm than a missing one.
    """
    try:
        trials = islice(_setups(game.rules), _MOST_TRIALS)
        return any(_draws(game.rules, *setup, Random(n)) for n, setup in enumerate(trials))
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


def _draws(rules: Rulebook, options: Struct, seats: int, random: Random) -> bool:
    """Play at random, and tell whether the referee was asked for a random number."""
    ref = Referee(_SEED, 0)

    def try_out(position: Position, entry: Entry) -> None:
        move = rules.read_move(entry.move) if entry.kind == "move" else None
        position.ask(lambda state: apply(state, entry.kind, entry.seat, move, ref))

    guarded(rules.blank(options, seats).setup, ref)
    position = Position.start(rules, options, seats, _SEED)
    # The rules may also play at random for someone who leaves or runs out of time.
    for seat in position.active[:1]:
        try_out(position, Entry("resign", seat))
        try_out(position, Entry("timeout", seat))
    while not (ref.used_chance or position.outcome or position.length == _TRIAL_ENTRIES):
        entry = _any_entry(position, random)
        try_out(position, entry)
        position = position.after(entry)
    return ref.used_chance


def _any_entry(position: Position, random: Random) -> Entry:
    movers = position.movers()
    if position.rules.game.tick_seconds and (position.length % 2 or not movers):
        return Entry("tick")
    if not movers:
        raise IllegalMove("No move is listed.")
    seat = random.choice(movers)
    return Entry("move", seat, random.choice(position.listed(seat)))
