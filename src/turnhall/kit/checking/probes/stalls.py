"""Probes for a match that is not over, and yet cannot go on."""

from turnhall.kit.checking.faults.findings import Finding, quote
from turnhall.kit.checking.matches.scenes import Scene, is_seating
from turnhall.kit.checking.source_lines import source
from turnhall.rules.entry import method_of
from turnhall.rules.errors import RulesError
from turnhall.rules.self_play import seconds_to_timer, timers_within


def the_match_goes_on(scene: Scene) -> None:
    """It is quick, so it is run after every entry."""
    position = scene.position
    if not (position.outcome or scene.rules.game.tick_seconds or is_seating(position)):
        _every_active_seat_can_move(scene)
        if not position.arranged.timers:
            _those_seated_can_play(scene)
            _a_missed_deadline_has_an_effect(scene)


def time_passes(scene: Scene) -> None:
    position = scene.position
    if is_seating(position) or not (timed := position.next_timed()):
        return
    last = position
    try:
        for last, _ in timers_within(position, seconds_to_timer(position)):  # noqa: B007
            pass
    except RulesError as error:
        if "for ever" in str(error.__cause__):  # Other probes explain a timer that fails.
            method = method_of(last.entry)
            raise Finding(
                "endless",
                None,
                f"Timers of 0 seconds follow each other for ever, by way of {method}.",
                "Give one of them some seconds, or stop asking for it.",
                lambda: source(scene.rules.game).definition(method),
                timed,
            ) from None


def _every_active_seat_can_move(scene: Scene) -> None:
    position = scene.position
    for seat in position.active:
        if seat not in position.able:
            raise Finding(
                "stuck",
                "one",
                f"Seat {seat} is active but has no move, so its clock runs while it waits.",
                "Leave the seat out of active(), or list a pass.",
                lambda: source(scene.rules.game).definition("active", "moves"),
            )


def _those_seated_can_play(scene: Scene) -> None:
    position, fewest = scene.position, scene.rules.fewest_players
    if fewest is None or position.able:
        return
    seated = [*filter(position.in_play, range(position.seats))]
    if len(seated) >= fewest:
        method = method_of(position.entry)
        raise Finding(
            "stuck",
            "all",
            f"After {method}, the seats {quote(seated)} are in play and fewest_players is "
            f"{fewest}. But none of them may move, and no timer is pending.",
            "Start play here, pass the turn on from an empty chair, or set a timer that does. If "
            "the game needs more players, raise fewest_players.",
            lambda: source(scene.rules.game).definition(method),
        )


def _a_missed_deadline_has_an_effect(scene: Scene) -> None:
    position, entry = scene.position, scene.position.entry
    if not (scene.before and entry and entry.kind == "deadline" and entry.seat is not None):
        return
    seat, asked = entry.seat, scene.before.position.moves[entry.seat]
    if position.in_play(seat) and position.moves.get(seat) == asked:
        raise Finding(
            "stuck",
            "deadline",
            f"Seat {seat} has missed its deadline, but it still has the same moves, and no timer "
            "is pending. The match would wait for that player for ever.",
            "In time_out, move for the seat, pass it over, call ref.forfeit, or set another "
            "deadline.",
            lambda: source(scene.rules.game).definition("time_out"),
        )
