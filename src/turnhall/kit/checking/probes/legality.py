"""Probes of the next entry: whatever may come must play, and an unlisted move must be refused."""

from contextlib import suppress
from random import Random
from typing import Any

import msgspec
from msgspec import Raw

from turnhall.kit.checking.faults.findings import Finding, quote
from turnhall.kit.checking.matches.scenes import (
    Scene,
    is_between_timers,
    next_moves,
    next_rulings,
    players_can_act,
)
from turnhall.kit.checking.probes.failures import attempt, explain
from turnhall.kit.checking.probes.stalls import the_match_goes_on
from turnhall.kit.checking.source_lines import source
from turnhall.kit.checking.values import leaves, put
from turnhall.rules.entry import Entry
from turnhall.rules.errors import IllegalMove, RulesError
from turnhall.rules.game import SkipsBots

_MOST_TRIED = 24
_MOST_WRONG = 12


def listed_moves_play(scene: Scene) -> None:
    entries = next_moves(scene.position)
    if len(entries) > _MOST_TRIED:  # Mistakes are likeliest at the ends of a list.
        entries = [entries[0], entries[-1], *scene.random().sample(entries, _MOST_TRIED - 2)]
    for entry in entries:
        attempt(scene, entry)


def rulings_play(scene: Scene) -> None:
    """Try the next timer before anyone has moved, a newcomer, and an undo."""
    for entry in next_rulings(scene.position):
        later = _attempt_and_go_on(scene, entry)
        while is_between_timers(later.position) and later.length < scene.length + _MOST_TRIED:
            try:
                later = _attempt_and_go_on(later, *next_rulings(later.position))
            except Finding as finding:
                finding.later = finding.later or later
                raise


def players_can_leave(scene: Scene) -> None:
    position = scene.position
    for seat in range(position.seats) if players_can_act(position) else ():
        if scene.rules.is_drop_in and position.is_taken(seat):
            _attempt_and_go_on(scene, Entry("abandon", seat))
        elif position.in_play(seat):
            attempt(scene, Entry("resign", seat))
        if position.can_time_out(seat):
            attempt(scene, Entry("timeout", seat))


def bots_can_be_skipped(scene: Scene) -> None:
    """A table skips after a tick that leaves a person out and bots active."""
    position = scene.position
    is_after_tick = position.entry is not None and position.entry.kind == "tick"
    is_skipped = issubclass(scene.rules.game, SkipsBots) and is_after_tick
    if is_skipped and 0 < len(position.active) < position.seats:
        _attempt_and_go_on(scene, Entry("skip"))


def _attempt_and_go_on(scene: Scene, entry: Entry) -> Scene:
    later = attempt(scene, entry)
    try:
        the_match_goes_on(later)
    except Finding as finding:
        finding.later = later
        raise
    return later


def other_moves_are_refused(scene: Scene) -> None:
    """Test that the author's `check` refuses unlisted moves.

    It replaces the look in `moves`, so nothing else would stop a cheat.
    """
    if not (
        scene.rules.has_own_check and scene.position.active and players_can_act(scene.position)
    ):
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
        attempt(scene, entry).position.state == state for entry in next_moves(scene.position)
    )
