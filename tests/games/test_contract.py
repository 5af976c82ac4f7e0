"""What every installed game must do. A new game is covered as soon as it is registered."""

import json
import os
import random
import subprocess
import sys
from functools import cache
from hashlib import blake2b

import msgspec
import pytest

from tests.bots.support import finish
from tests.support.timed_games import Builder, Cafe
from turnhall import DropIn, IllegalMove, Match, Referee, bots, load_game
from turnhall.rules.entry import Entry
from turnhall.rules.loading import installed_games
from turnhall.rules.position import Position, Snapshot
from turnhall.rules.rulebook import rulebook
from turnhall.rules.self_play import first_joins, idle_entry
from turnhall.rules.vetting import overrides

NAMES = installed_games()
GAMES = {name: load_game(name) for name in NAMES} | {g.name: g for g in (Builder, Cafe)}
TABLES = [(name, seats) for name, game in GAMES.items() for seats in game.seat_counts]
# Other counts add no new case, so most tests take the 3 fewest, the usual and the most.
TELLING = [
    (name, seats)
    for name, game in GAMES.items()
    for seats in sorted({*sorted(game.seat_counts)[:3], game.seat_counts[0], max(game.seat_counts)})
]
# Options under which even random play ends soon.
SHORT = {
    "fifteen": {"size": 3, "slide_limit": 100},
    "hex": {"size": 7},
    "holdem": {"hands": 3},
    "risk": {"rounds": 2},
    "tarnwood": {"tiles": 10},
    "trails": {"arena": "small", "wins": 2},
    "war": {"tricks": 20},
}
LONGEST = 5000
# A `DropIn` match need not end, so it is played for only this many entries.
A_SITTING = 150
SEED = bytes(range(32))

every_game = pytest.mark.parametrize("name", NAMES)
every_table = pytest.mark.parametrize(("name", "seats"), TABLES)
telling_tables = pytest.mark.parametrize(("name", "seats"), TELLING)
encode = msgspec.json.encode


def start(name, seats, options):
    rules = rulebook(GAMES[name])
    return Position.start(rules, rules.read_options(options), seats, SEED)


def play_on(position, most=LONGEST):
    """The positions of a random match from its start. Timers sometimes run before anyone moves."""
    source, positions = random.Random(1), [position, *first_joins(position)]
    position = positions[-1]
    while not position.outcome and len(positions) < most:
        able = [seat for seat in position.active if listed(position, seat)]
        if position.next_timed() and source.random() < 0.05:
            entry = position.next_timed()
        elif position.rules.game.tick_seconds and (not able or source.random() < 0.6):
            entry = Entry("tick")
        elif not able:
            entry = idle_entry(position)
        else:
            seat = source.choice(able)
            entry = Entry("move", seat, source.choice(listed(position, seat)))
        positions.append(position := position.after(entry))
    return positions


def listed(position, seat):
    return msgspec.json.decode(position.moves[seat], type=list[msgspec.Raw])


@cache
def playthrough(name, seats):
    return play_on(start(name, seats, SHORT.get(name)), longest(name))


def longest(name):
    return A_SITTING if issubclass(GAMES[name], DropIn) else LONGEST


def sample(name, seats, count=12):
    """Unfinished positions from all through a match."""
    positions = playthrough(name, seats)[:-1]
    return positions[:: max(1, len(positions) // count)]


def digests():
    return {f"{n} {s}": [p.digest.hex() for p in playthrough(n, s)] for n, s in TELLING}


def assert_sound(outcome, seats):
    assert len(outcome.places) == seats
    best = min(outcome.places)
    assert best in (1, 2)
    assert outcome.places == [best + sum(p < own for p in outcome.places) for own in outcome.places]


@every_game
def test_it_describes_itself(name):
    game = load_game(name)
    summary, _, how_to_play = game.__doc__.partition("\n")
    assert game.name == name
    assert 0 < len(summary) <= 80
    assert how_to_play.strip()
    options = msgspec.json.schema(rulebook(game).options_type)["$defs"]
    assert msgspec.json.schema(rulebook(game).move_type)
    for field in options[rulebook(game).options_type.__name__]["properties"].values():
        assert "title" in field


@every_table
def test_random_play_ends_with_a_place_for_every_seat(name, seats):
    last = playthrough(name, seats)[-1]
    if last.outcome or not last.rules.is_drop_in:
        assert_sound(last.outcome, seats)
        assert last.active == ()


@every_table
def test_the_default_options_play_and_fit_in_a_message(name, seats):
    for position in play_on(start(name, seats, None), most=40):
        for seat in position.active:
            assert len(position.view(seat)) + len(position.moves[seat]) < 100_000


@telling_tables
def test_listed_moves_are_distinct_and_accepted(name, seats):
    source = random.Random(2)
    for position in sample(name, seats):
        for seat in position.active:
            moves = listed(position, seat)
            assert len({bytes(move) for move in moves}) == len(moves)
            for move in source.sample(moves, min(len(moves), 6)):
                assert position.after(Entry("move", seat, move)).entry.move == move


@telling_tables
def test_moves_that_are_not_listed_are_refused(name, seats):
    positions = sample(name, seats)
    odd = {b"-1", b"1000000", b"true", b"0.5", b"null", b'""', b"[]", b"{}"}
    elsewhere = {bytes(m) for p in positions for s in p.active for m in listed(p, s)[:3]}
    for position in positions if GAMES[name].lists_all_moves else ():
        for seat in {*position.active[:1], seats - 1}:
            legal = {bytes(m) for m in listed(position, seat)} if seat in position.active else set()
            for move in (odd | elsewhere) - legal:
                with pytest.raises(IllegalMove):
                    position.after(Entry("move", seat, msgspec.Raw(move)))


@telling_tables
def test_asking_changes_nothing(name, seats):
    for position in sample(name, seats):
        game = position.rules.unpack(position.state)
        game.teams()
        for seat in (*range(seats), None):
            assert encode(game.view(seat)) == bytes(position.view(seat))
        assert set(game.active()) >= set(position.active)
        for seat in position.active:
            moves = list(game.moves(seat))
            assert encode(moves) == bytes(position.moves[seat])
            for move in moves[:3]:
                game.check(seat, move)
        assert msgspec.msgpack.encode(game) == position.state


@telling_tables
def test_a_stored_snapshot_carries_on_as_the_match_did(name, seats):
    positions = playthrough(name, seats)
    for before in sample(name, seats):
        after = positions[before.length + 1]
        stored = msgspec.msgpack.decode(msgspec.msgpack.encode(before.snapshot), type=Snapshot)
        again = Position.resume(before.rules, SEED, stored).after(after.entry)
        assert (again.snapshot, again.events) == (after.snapshot, after.events)


@telling_tables
def test_a_log_replays(name, seats):
    positions = playthrough(name, seats)
    match = Match(GAMES[name], SHORT.get(name), seats, SEED)
    match.replay(position.entry for position in positions[1:])
    assert msgspec.msgpack.encode(match.state) == positions[-1].state


def test_another_process_reaches_the_same_digests(pytestconfig):
    script = f"import json, {__name__} as suite; print(json.dumps(suite.digests()))"
    env = os.environ | {"PYTHONHASHSEED": "random"}
    command = [sys.executable, "-c", script]
    theirs = subprocess.check_output(command, env=env, cwd=pytestconfig.rootpath)
    assert json.loads(theirs) == digests()


@telling_tables
def test_the_seed_is_never_shown(name, seats):
    for position in playthrough(name, seats)[:-1]:
        shown = [bytes(position.view(seat)) for seat in (*range(seats), None)]
        shown += [event for _, event in position.events]
        assert not any(SEED.hex().encode() in text or encode(SEED) in text for text in shown)


@pytest.mark.parametrize(
    ("name", "seats"), [table for table in TELLING if overrides(GAMES[table[0]], "imagine")]
)
def test_an_imagined_state_fits_the_view(name, seats):
    for position in sample(name, seats):
        for seat in position.active:
            game = position.rules.unpack(position.state)
            imagined = game.imagine(game.view(seat), seat, Referee(bytes(32), 0))
            assert encode(imagined.view(seat)) == bytes(position.view(seat))
            assert encode(list(imagined.moves(seat))) == bytes(position.moves[seat])


@telling_tables
@pytest.mark.parametrize("kind", ["resign", "abandon", "timeout"])
def test_players_may_go_at_any_time(name, seats, kind):
    for position in sample(name, seats, count=3):
        for seat in range(seats):
            if position.in_play(seat):
                position = position.after(Entry(kind, seat))
        if not (position.outcome or position.rules.is_drop_in or kind == "timeout"):
            # A game's own `leave` may hand every seat to a bot. The hall then ends the match.
            assert not any(map(position.in_play, range(seats)))
            position = position.after(Entry("abandon"))
        if position.outcome:
            assert_sound(position.outcome, seats)
        elif kind != "timeout":  # A game's own `time_out` may leave the seat in play.
            assert position.rules.is_drop_in
            assert not any(map(position.in_play, range(seats)))


@pytest.mark.parametrize("name", GAMES)
@pytest.mark.parametrize("level", bots.LEVELS)
def test_bots_finish_a_match_at_five_milliseconds_a_move(name, level):
    game = GAMES[name]
    seats = sorted(game.seat_counts)[:3][-1]
    players = [bots.make(game, level if seat == 0 else "easy", seat) for seat in range(seats)]
    match = Match(game, SHORT.get(name), seats, seed=3)
    finish(match, players, 0.005, longest(name))
    if match.outcome or not issubclass(game, DropIn):
        assert_sound(match.outcome, seats)


@pytest.mark.parametrize(
    ("name", "revision", "digest"),
    [
        ("connect4", 1, "78fede01cc3e611d"),
        ("hex", 1, "5bca6d8b8dcccadc"),
        ("tictactoe", 1, "7a5126ecc20daf25"),
    ],
)
def test_the_rules_have_not_changed_without_a_new_revision(name, revision, digest):
    """Stored matches replay only under the rules that wrote them. Change both columns together."""
    assert (load_game(name).revision, fingerprint(name)) == (revision, digest)


def fingerprint(name):
    """A hash of every state and list of moves in 20 matches, chosen by frozen chance."""
    total = blake2b(digest_size=8)
    for number in range(20):
        position, ref = start(name, 2, SHORT.get(name)), Referee(SEED, number)
        while not position.outcome:
            [seat] = position.active
            moves = listed(position, seat)
            # The last move listed comes up often, so that Hex's swap is played.
            move = ref.choice(moves) if ref.below(4) else moves[-1]
            position = position.after(Entry("move", seat, move))
            total.update(position.digest + b"".join(map(bytes, moves)))
    return total.hexdigest()
