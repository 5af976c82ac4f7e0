"""Probes of the list of moves: what is on it must play, and what is not must be refused."""

from contextlib import suppress
from random import Random
from typing import Any

import msgspec
from msgspec import Raw

from turnhall.kit.checking.faults.findings import Finding, quote
from turnhall.kit.checking.matches.scenes import Scene, next_entries
from turnhall.kit.checking.probes.failures import attempt, explain
from turnhall.kit.checking.source_lines import source
from turnhall.kit.checking.values import leaves, put
from turnhall.rules.entry import Entry
from turnhall.rules.errors import IllegalMove, RulesError

_MOST_TRIED = 24
_MOST_WRONG = 12


def every_active_seat_can_move(scene: Scene) -> None:
    game = scene.rules.game
    if game.tick_seconds or not game.lists_all_moves:
        return
    movers = scene.position.movers()
    for seat in scene.position.active:
        if seat not in movers:
            raise Finding(
                "stuck",
                "one",
                f"Seat {seat} is active but has no move, so its clock runs while it waits.",
                "Leave the seat out of active(), or list a pass.",
                lambda: source(game).definition("active", "moves"),
            )


def listed_moves_play(scene: Scene) -> None:
    entries = next_entries(scene.position)
    if len(entries) > _MOST_TRIED:  # Mistakes are likeliest at the ends of a list.
        entries = [entries[0], entries[-1], *scene.random().sample(entries, _MOST_TRIED - 2)]
    for entry in entries:
        attempt(scene, entry)


def players_can_leave(scene: Scene) -> None:
    position = scene.position
    for seat in filter(position.in_play, range(position.seats)):
        attempt(scene, Entry("resign", seat))
        if seat in position.active:
            attempt(scene, Entry("timeout", seat))


def other_moves_are_refused(scene: Scene) -> None:
    """Test that the author's `check` refuses unlisted moves.

    It replaces the look in `moves`, so nothing else would stop a cheat.
    """
    if not (scene.rules.has_own_check and scene.position.active):
        return
    random = scene.random()
    seat = random.choice(scene.position.active)
    for entry in unlisted(scene, seat, random):
        try:
            state = scene.position.after(entry).state
        except IllegalMove:
            continue
        except RulesError as error:
            finding = explain(scene, entry, error)
            finding.what += f"\nSeat {seat} sent {quote(entry.move)}, which check did not refuse."
            raise finding from None
        if scene.rules.game.lists_all_moves and not _is_another_spelling(scene, state):
            raise Finding(
                "unlisted",
                None,
                f"Seat {seat} can play {quote(entry.move)}, which moves({seat}) does not list.",
                "Your check replaces the look in moves: end it with super().check(seat, move). "
                "If moves gives only a sample, set lists_all_moves = False.",
                lambda: source(scene.rules.game).definition("check"),
            )


def unlisted(scene: Scene, seat: int, random: Random) -> list[Entry]:
    """Moves that are not listed but nearly are: those of earlier turns, and small changes."""
    legal = [bytes(move) for move in scene.position.listed(seat)]
    history = scene.history()
    found: list[bytes] = []
    for earlier in (history[0], *history[-3:], *random.choices(history, k=3)):
        for mover in earlier.position.active:
            found += map(bytes, earlier.position.listed(mover))
    known = set(legal)
    found = _some([move for move in found if move not in known], random)
    near = [miss for move in (*legal[:1], *legal[-1:], *found[:1]) for miss in _near(move)]
    entries = []
    for move in found + _some([move for move in near if move not in known], random):
        with suppress(IllegalMove):
            scene.rules.read_move(move)
            entries.append(Entry("move", seat, Raw(move)))
    return entries


def _some(moves: list[bytes], random: Random) -> list[bytes]:
    moves = sorted(set(moves))
    return random.sample(moves, min(len(moves), _MOST_WRONG))


def _near(move: bytes) -> list[bytes]:
    value = msgspec.json.decode(move)
    misses = []
    for path, leaf in leaves(value):
        others: tuple[Any, ...] = ()
        if type(leaf) is int:
            others = leaf - 1, leaf + 1, -1, 99
        elif type(leaf) is str:
            others = "", leaf[:-1] + "?", leaf[::-1]
        misses += [msgspec.json.encode(put(value, path, other)) for other in others]
    return misses


def _is_another_spelling(scene: Scene, state: bytes) -> bool:
    """Whether a listed move does the same, as (2, 1) may for (1, 2)."""
    return any(
        attempt(scene, entry).position.state == state for entry in next_entries(scene.position)
    )
