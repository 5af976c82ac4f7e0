"""Probes for leaks in what a position shows: views, moves, who is active, and refusals."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from random import Random
from typing import Any, NamedTuple

from turnhall.kit.checking.faults.findings import Finding, quote, who
from turnhall.kit.checking.matches.scenes import Scene
from turnhall.kit.checking.matches.stepping import clone, step, through_json
from turnhall.kit.checking.probes.legality import unlisted
from turnhall.kit.checking.secrets.marks import Secret, secrets_in
from turnhall.kit.checking.secrets.twins import Change, Twins
from turnhall.kit.checking.source_lines import FAULTS, SourceLine, source
from turnhall.kit.checking.values import changed, differences, names, path_text
from turnhall.rules.entry import Entry
from turnhall.rules.errors import IllegalMove
from turnhall.rules.game import Game
from turnhall.rules.outcome import Seat
from turnhall.rules.referee import Referee
from turnhall.rules.secrets import marked_fields
from turnhall.rules.vetting import overrides
from turnhall.rules.watchdog import watched

IF_MEANT = "If the rules mean it to be known by now, return it from may_know(self, seat)."
_CURES = {
    "view": "Leave it out of this view, with all that is worked out from it.",
    "moves": "List the same moves whatever the secret is, and let play decide what comes of one.",
    "active": "Everyone sees who is active. Keep the other seats active too, and give each a pass.",
    "check": "Refuse a move only for reasons that the player already knows, and quote no secret.",
}
_SORT_IT = "Only the order differs. Sort it, even if it comes from a set."
_VIEWERS = 4
_SINGLE_CHANGES = 4


class Route(NamedTuple):
    """One thing that a viewer is sent."""

    method: str
    name: str
    read: Callable[[Game[Any]], Any]


def positions_keep_secrets(scene: Scene) -> None:
    if scene.position.outcome or not marked_fields(scene.rules.game):
        return
    random, state = scene.random(), scene.state()
    secrets, twins = secrets_in(state), Twins(scene, random)
    for viewer in viewers(scene, scene, random):
        hidden = [secret for secret in secrets if viewer not in secret.knowers]
        if not hidden:
            continue
        test = _LeakTest(scene, viewer, list(routes_to(scene, viewer, random)))
        few = random.choices(hidden, k=_SINGLE_CHANGES if overrides(type(state), "may_know") else 1)
        changes = [twins.change_one(secret, hidden) for secret in few]
        for change in (*changes, twins.change_all(hidden), twins.change_all(hidden)):
            if test.finding(change):
                smaller = (twins.change_one(s, hidden) for s in hidden * 3 if s.path in change)
                tries = *smaller, *twins.split(change, hidden), change
                raise next(filter(None, map(test.finding, tries)))


def viewers(scene: Scene, asked: Scene, random: Random) -> list[Seat | None]:
    """A few of a scene's viewers: a seat that is active in `asked`, others, and a spectator."""
    seats = random.sample(range(scene.setup.seats), scene.setup.seats)
    seats = [*filter(scene.position.is_taken, seats)]
    seats.sort(key=lambda seat: seat not in asked.position.active)
    rest = random.sample(seats[1:], min(len(seats[1:]), _VIEWERS - 2))
    return [*seats[:1], *rest, None]


def revealed_to(scene: Scene, state: Game[Any], viewer: Seat | None) -> Any:
    """What the game's `may_know` gives for this viewer, or None if it has none."""
    if not overrides(type(state), "may_know"):
        return None
    answer = watched(clone(scene.rules, state).may_know, viewer)
    return list(answer) if isinstance(answer, Iterator) else answer


def unrevealed(
    scene: Scene, state: Game[Any], secrets: list[Secret], viewer: Seat | None
) -> list[Secret]:
    """Those of a state's secrets that `may_know` has nothing of for this viewer."""
    if not (secrets and overrides(type(state), "may_know")):
        return secrets
    twins, known = Twins(scene, scene.random()), revealed_to(scene, state, viewer)

    def sift(some: list[Secret]) -> list[Secret]:
        with suppress(*FAULTS):
            if revealed_to(scene, changed(state, twins.replace(some)), viewer) == known:
                return some
        half = len(some) // 2
        return sift(some[:half]) + sift(some[half:]) if half else []

    return sift(secrets)


def describe_change(secrets: list[Secret], change: Change) -> str:
    old = {secret.path: secret.value for secret in secrets}
    steps = [f"{path_text(p)} from {quote(old[p])} to {quote(new)}" for p, new in change.items()]
    return " and ".join(steps) if len(steps) < 3 else f"{steps[0]}, and {len(steps) - 1} more"


def difference_sent(
    scene: Scene, routes: Iterable[Route], state: Game[Any], twin: Game[Any]
) -> str | None:
    """Say how what these routes send differs between two states. Raises whatever the rules do."""
    for route in routes:
        real, other = (watched(route.read, clone(scene.rules, each)) for each in (state, twin))
        if real != other:
            return _describe_sent(route, real, other, route.name)
    return None


def _describe_sent(route: Route, real: Any, other: Any, name: str) -> str:
    path, old, new = next(differences(real, other))
    if route.method != "view":
        path, old, new = (), real, other
    return f"{'view' + path_text(path) if path else name} goes from {quote(old)} to {quote(new)}"


class _LeakTest:
    """Compares what a viewer is sent from the real state with what it is sent from a twin."""

    def __init__(self, scene: Scene, viewer: Seat | None, routes: list[Route]) -> None:
        self._scene = scene
        self._viewer = viewer
        self._state = scene.state()
        self._revealed = revealed_to(scene, self._state, viewer)
        self._real = []
        for route in routes:
            with suppress(*FAULTS):  # Another probe reports it.
                self._real.append((route, watched(route.read, scene.state())))

    def finding(self, change: Change) -> Finding | None:
        scene, twin = self._scene, changed(self._state, change)
        # A twin may be a state that no match could reach, so a failure on it is no fault.
        with suppress(*FAULTS):
            if not change or revealed_to(scene, twin, self._viewer) != self._revealed:
                return None
            for route, real in self._real:
                other = watched(route.read, clone(scene.rules, twin))
                if other != real:
                    return self._leak(route, change, real, other)
        return None

    def _leak(self, route: Route, change: Change, real: Any, other: Any) -> Finding:
        scene, code = self._scene, source(self._scene.rules.game)
        path = next(differences(real, other))[0] if route.method == "view" else ()
        fields = dict.fromkeys(name for secret in change for name in names(secret))

        def locate() -> SourceLine | None:
            refusals = [answer.line for answer in (real, other) if isinstance(answer, _Refusal)]
            states = self._state, changed(self._state, change)
            read, read_twin = (lambda s=s: route.read(clone(scene.rules, s)) for s in states)
            likely = code.lines_that_differ(read, read_twin)
            return (
                next(filter(None, refusals), None)
                or code.line_mentioning(read, *names(path), *fields, likely=likely)
                or code.definition(route.method)
            )

        return Finding(
            "leak",
            route.method,
            f"A secret reaches {who(self._viewer)} through {route.name}.\n"
            f"Change {describe_change(secrets_in(self._state), change)}, and "
            f"{_describe_sent(route, real, other, 'it')}.",
            f"{_SORT_IT if _is_reordered(real, other) else _CURES[route.method]} {IF_MEANT}",
            locate,
        )


def _is_reordered(real: Any, other: Any) -> bool:
    """Whether a list that is sent has the same items in another order."""
    if isinstance(real, dict) and isinstance(other, dict):
        return all(_is_reordered(real[k], other.get(k)) for k in real if real[k] != other.get(k))
    are_lists = isinstance(real, list) and isinstance(other, list)
    return are_lists and sorted(map(repr, real)) == sorted(map(repr, other))


class _Refusal(str):
    line: SourceLine | None


def routes_to(scene: Scene, viewer: Seat | None, random: Random) -> Iterator[Route]:
    def answer(game: Game[Any], entry: Entry) -> str:
        ref = Referee(scene.position.seed, scene.length + 1)
        try:
            step(scene.rules, game, entry, ref, scene.position.arranged.empty)
        except IllegalMove as error:
            refusal = _Refusal(error)
            refusal.line = source(scene.rules.game).raised(error)
            return refusal
        return "accepted"

    yield Route("view", "its view", lambda game: through_json(game.view(viewer)))
    yield Route("active", "the list of active seats", lambda game: list(game.active()))
    if viewer is None or viewer not in scene.position.active:
        return
    yield Route("moves", "its list of moves", lambda game: through_json(list(game.moves(viewer))))
    if scene.rules.has_own_check:
        moves = scene.position.listed(viewer)
        entries = [Entry("move", viewer, move) for move in random.sample(moves, min(len(moves), 2))]
        wrong = unlisted(scene, viewer, random)
        for entry in entries + random.sample(wrong, min(len(wrong), 6)):
            name = f"the answer to the move {quote(entry.move)}"
            yield Route("check", name, lambda game, entry=entry: answer(game, entry))  # type: ignore[misc]
