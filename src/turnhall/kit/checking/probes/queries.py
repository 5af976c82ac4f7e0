"""Probes of read-only methods such as `view`: they change nothing, and return valid JSON."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from math import isfinite
from typing import Any

import msgspec

from turnhall.kit.checking.faults.findings import Finding, quote, who
from turnhall.kit.checking.matches.scenes import Scene
from turnhall.kit.checking.matches.stepping import plain, played_again, state_before
from turnhall.kit.checking.source_lines import source
from turnhall.kit.checking.values import differences, leaves, names, path_text
from turnhall.rules.errors import IllegalMove
from turnhall.rules.game import Game, Stopwatch
from turnhall.rules.watchdog import watched

Query = Callable[[Game[Any]], object]

_LARGEST_IN_A_BROWSER = 2**53
_NO_NAN = "JSON has no NaN or infinity, so it arrives as null. Send None or a real number."


def queries_change_nothing(scene: Scene) -> None:
    before, state = scene.state(), scene.state()
    for name, ask in _queries(scene):
        with suppress(IllegalMove):
            watched(ask, state)
        for path, old, new in differences(before, state):
            raise _mutation(
                scene, name, ask, f"{path_text(path)} from {quote(old)} to {quote(new)}"
            )


def _mutation(scene: Scene, name: str, ask: Query, change: str) -> Finding:
    before, state = scene.state(), scene.state()
    code = source(scene.rules.game)
    return Finding(
        "mutation",
        name,
        f"{name} changes the state: {change}.",
        "Work on a copy, such as sorted(cards) or list(cards), or make the change in play. "
        "What is changed here is not stored, but other views and bots see it.",
        lambda: (
            code.line_that_breaks(lambda: ask(state), lambda: state == before)
            or code.definition(name)
        ),
    )


def _queries(scene: Scene) -> Iterator[tuple[str, Callable[..., object]]]:
    position, rules = scene.position, scene.rules
    yield "teams", lambda game: game.teams()
    if not position.outcome:
        yield "active", lambda game: list(game.active())
    for seat in position.active:
        yield "moves", lambda game, seat=seat: list(game.moves(seat))
        for text in position.listed(seat)[:1] if rules.has_own_check else ():
            yield (
                "check",
                lambda game, seat=seat, text=text: game.check(seat, rules.read_move(text)),
            )
    for viewer in () if rules.has_one_view else (*range(position.seats), None):
        yield "view", lambda game, viewer=viewer: game.view(viewer)


def answers_survive_json(scene: Scene) -> None:
    position, code = scene.position, source(scene.rules.game)
    viewer = scene.random().choice([*range(position.seats), None])
    for path, leaf in leaves(plain(watched(scene.state().view, viewer))):
        if _is_lost(leaf):
            raise Finding(
                "encoding",
                "view",
                f"The view of {who(viewer)} has {leaf} at view{path_text(path)}.",
                _NO_NAN,
                lambda path=path: (  # type: ignore[misc]
                    code.line_mentioning(lambda: scene.state().view(viewer), *names(path))
                    or next(code.matching(rf"\b{names(path)[-1]}\b"), None)
                ),
            )
    for noted in () if scene.is_takeback else played_again(scene, state_before(scene)).ref.recorded:
        if lost := [leaf for _, leaf in leaves(noted.event) if _is_lost(leaf)]:
            what = f"An event has {lost[0]} in it: {noted.event!r:.160}."
            raise Finding("encoding", noted.line, what, _NO_NAN, lambda line=noted.line: line)  # type: ignore[misc]
    for _, leaf in leaves([msgspec.json.decode(moves) for moves in position.moves.values()]):
        if type(leaf) is int and abs(leaf) > _LARGEST_IN_A_BROWSER:
            raise Finding(
                "encoding",
                "moves",
                f"A move holds {leaf}, which a browser would round to another number.",
                "Keep the numbers in a move below 2**53, or write them as text.",
                lambda: code.definition("moves"),
            )


def finishers_are_seats(scene: Scene) -> None:
    """A table asks a `Stopwatch` as it stores the result, so a fault refuses the last move."""
    game, outcome = scene.state(), scene.position.outcome
    if not (isinstance(game, Stopwatch) and outcome and outcome.places):
        return
    watched(game.course)
    given: object = watched(game.finishers)
    seats = watched(list, given) if isinstance(given, Iterable) else [None]
    if not all(seat in range(game.seats) and not isinstance(seat, bool) for seat in seats):
        raise Finding(
            "exception",
            "finishers",
            f"finishers() gives {given!r:.160}, which is not a list of seats.",
            "Return the numbers of the seats that have finished, or an empty list.",
            lambda: source(scene.rules.game).definition("finishers"),
        )


def _is_lost(leaf: object) -> bool:
    return isinstance(leaf, float) and not isfinite(leaf)
