"""How two results of one entry differ, as one viewer stands."""

import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import zip_longest
from typing import Any, NamedTuple

from turnhall.kit.checking.faults.findings import Finding, quote, who
from turnhall.kit.checking.matches.scenes import Scene
from turnhall.kit.checking.matches.stepping import Told, Witness, clone, opening_state, plain, step
from turnhall.kit.checking.secrets.marks import Secret, secrets_in
from turnhall.kit.checking.secrets.twins import changed
from turnhall.kit.checking.secrets.view_leaks import IF_MEANT, entitled
from turnhall.kit.checking.source_lines import FAULTS, Line, source
from turnhall.kit.checking.values import Path, differences, spell
from turnhall.rules.entry import Entry
from turnhall.rules.game import Game
from turnhall.rules.outcome import Seat
from turnhall.rules.watchdog import watched


class Result(NamedTuple):
    state: Game[Any]
    ref: Witness
    secrets: list[Secret]


class Contrast(NamedTuple):
    scene: Scene
    viewer: Seat | None
    # The secrets that the viewer may not know, as each result has them.
    secrets: list[tuple[Secret, Secret]]
    # Everything else in the state, and whether the viewer's own secrets are among it.
    others: list[tuple[Path, Any, Any]]
    learns: bool
    events: tuple[Told | None, Told | None] | None
    views: tuple[Any, Any]

    def event_leak(self, cause: str) -> Finding | None:
        """An event may rightly tell of whatever is not secret, so only if there is nothing such."""
        if self.others or not self.events:
            return None
        one, other = (quote(told.event) if told else "nothing" for told in self.events)
        line = next(told.line for told in self.events if told)
        return Finding(
            "leak",
            line,
            f"A secret reaches {who(self.viewer)} through an event.\n"
            f"{cause}, and {who(self.viewer)} is told {other} in place of {one}.",
            f"Leave the secret out of the event, or whisper it to those who may know. {IF_MEANT}",
            lambda: line,
        )

    def copy_leak(self, cause: str, values: list[tuple[Any, Any]] | None) -> Finding | None:
        """Whether these values reach the view by an unmarked field. With None, any trace counts."""
        if self.learns or self.views[0] == self.views[1]:
            return None
        copies = [
            (path, one, other)
            for path, one, other in self.others
            if values is None or (shows(one, other, values) and shows(*self.views, values))
        ]
        if not copies:
            return None
        path, one, other = copies[0]
        return Finding(
            "leak",
            path[0],
            f"A new secret reaches {who(self.viewer)} through the unmarked field {path[0]}.\n"
            f"{cause}, and {spell(path)} is {quote(other)} in place of {quote(one)}.",
            f"Keep all trace of it out of that field until it is revealed. {IF_MEANT}",
            lambda: _writer(self.scene, path[0]),
        )


def result(scene: Scene, state: Game[Any], entry: Entry | None, ref: Witness) -> Result | None:
    """None if the match ends, which frees every secret, or if the rules will not play it."""
    with suppress(*FAULTS):
        state = clone(scene.rules, state)
        step(scene.rules, state, entry, ref)
        if not state.outcome:
            return Result(clone(scene.rules, state), ref, secrets_in(state))
    return None


def contrast(
    scene: Scene, one: Result, other: Result | None, viewer: Seat | None
) -> Contrast | None:
    """None unless both have their secrets in the same places, and differ in one that is hidden."""
    if not other or [(s.path, s.knowers) for s in one.secrets] != [
        (s.path, s.knowers) for s in other.secrets
    ]:
        return None
    differing = [(a, b) for a, b in zip(one.secrets, other.secrets, strict=True) if a != b]
    hidden = [(a, b) for a, b in differing if viewer not in a.knowers]
    with suppress(*FAULTS):
        if hidden and entitled(scene, one.state, viewer) == entitled(scene, other.state, viewer):
            levelled = changed(other.state, {a.path: a.value for a, _ in hidden})
            told = zip_longest(one.ref.heard(viewer), other.ref.heard(viewer))
            return Contrast(
                scene,
                viewer,
                hidden,
                list(differences(one.state, levelled)),
                len(hidden) < len(differing),
                next(((a, b) for a, b in told if not (a and b and a.event == b.event)), None),
                (plain(watched(one.state.view, viewer)), plain(watched(other.state.view, viewer))),
            )
    return None


def _writer(scene: Scene, field: str) -> Line | None:
    before, state, code = opening_state(scene), opening_state(scene), source(scene.rules.game)

    def play() -> None:
        step(scene.rules, state, scene.position.entry, Witness(scene, scene.length))

    line = code.spoiling(play, lambda: getattr(state, field) == getattr(before, field))
    return line or code.definition("play")


def pairs(one: Any, other: Any) -> list[tuple[Any, Any]]:
    return [(a, b) for _, a, b in differences(plain(one), plain(other))]


def shows(one: Any, other: Any, values: Iterable[tuple[Any, Any]]) -> bool:
    """Whether `one` has the first of some pair of values where `other` has the second."""
    found, texts = pairs(one, other), (repr(plain(one)), repr(plain(other)))

    def gain(value: Any) -> int:
        word = rf"(?<![0-9]){re.escape(str(value))}(?![0-9])"
        return len(re.findall(word, texts[0])) - len(re.findall(word, texts[1]))

    return any((a, b) in found or gain(a) > 0 > gain(b) for a, b in values)
