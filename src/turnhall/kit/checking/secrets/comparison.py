"""Compare two results of one entry, as one viewer sees them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, NamedTuple

from turnhall.kit.checking.faults.findings import Finding, quote, who
from turnhall.kit.checking.matches.scenes import Scene
from turnhall.kit.checking.matches.stepping import (
    RecordingReferee,
    Result,
    arranged_before,
    clone,
    plain,
    state_before,
    step,
)
from turnhall.kit.checking.secrets.marks import Secret, secrets_in
from turnhall.kit.checking.secrets.shown_arrangements import (
    Difference,
    describe_told,
    difference_told,
)
from turnhall.kit.checking.secrets.twins import changed
from turnhall.kit.checking.secrets.view_leaks import IF_MEANT, revealed_to
from turnhall.kit.checking.source_lines import FAULTS, SourceLine, source
from turnhall.kit.checking.values import Path, differences, path_text
from turnhall.rules.entry import Entry, method_of
from turnhall.rules.game import Game
from turnhall.rules.outcome import Seat
from turnhall.rules.watchdog import watched

_CURES = {
    "an event": "Leave the secret out of the event, or whisper it to those who may know.",
    "a countdown": "Everyone sees deadlines and labelled timers. Set the same ones, for the same "
    "time and in the same order, whatever the secret is.",
    "a seat's name": "Everyone sees a seat's name and colour. Show the secret in its view instead.",
}


class SecretResult(NamedTuple):
    """What playing an entry led to: the state, the referee's records, and the secrets."""

    state: Game[Any]
    ref: RecordingReferee
    secrets: list[Secret]


class Comparison(NamedTuple):
    """The differences between two results that differ in a secret hidden from `viewer`."""

    scene: Scene
    viewer: Seat | None
    # The secrets that the viewer may not know, as each result has them.
    secrets: list[tuple[Secret, Secret]]
    # The other differences in the state. `learns` says whether the viewer's own secrets are among
    # them.
    others: list[tuple[Path, Any, Any]]
    learns: bool
    events: Difference | None
    views: tuple[Any, Any]

    def event_leak(self, cause: str) -> Finding | None:
        """A finding if the viewer is told something else although only hidden secrets do."""
        if self.others or not self.events:
            return None
        _, _, line, route = next(noted for noted in self.events if noted)
        cure = _CURES.get(route, "Ask the referee for the same, whatever the secret is.")
        return Finding(
            "leak",
            line,
            f"A secret reaches {who(self.viewer)} through {route}.\n"
            f"{cause}, and {who(self.viewer)} is {describe_told(self.events)}.",
            f"{cure} {IF_MEANT}",
            lambda: line,
        )

    def copy_leak(self, cause: str, values: list[tuple[Any, Any]] | None) -> Finding | None:
        """A finding if these values reach the view through an unmarked field.

        With None for `values`, any difference in such a field counts.
        """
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
            f"{cause}, and {path_text(path)} is {quote(other)} in place of {quote(one)}.",
            f"Keep all trace of it out of that field until it is revealed. {IF_MEANT}",
            lambda: _writer(self.scene, path[0]),
        )


def result(
    scene: Scene, state: Game[Any], entry: Entry | None, ref: RecordingReferee
) -> SecretResult | None:
    """Play an entry on a copy of `state`.

    Return None if the rules fail, or if the match ends, since that frees every secret.
    """
    with suppress(*FAULTS):
        state = clone(scene.rules, state)
        step(scene.rules, state, entry, ref, arranged_before(scene).empty)
        if not state.outcome:
            return SecretResult(clone(scene.rules, state), ref, secrets_in(state))
    return None


def compare(
    scene: Scene, one: SecretResult, other: SecretResult | None, viewer: Seat | None
) -> Comparison | None:
    """Compare two results.

    Return None unless both have their secrets in the same places, and differ in one that is hidden
    from `viewer`.
    """
    if not other or [(s.path, s.knowers) for s in one.secrets] != [
        (s.path, s.knowers) for s in other.secrets
    ]:
        return None
    differing = [(a, b) for a, b in zip(one.secrets, other.secrets, strict=True) if a != b]
    hidden = [(a, b) for a, b in differing if viewer not in a.knowers]
    with suppress(*FAULTS):
        if hidden and revealed_to(scene, one.state, viewer) == revealed_to(
            scene, other.state, viewer
        ):
            levelled = changed(other.state, {a.path: a.value for a, _ in hidden})
            return Comparison(
                scene,
                viewer,
                hidden,
                list(differences(one.state, levelled)),
                len(hidden) < len(differing),
                difference_told(scene, Result(*one[:2]), Result(*other[:2]), viewer),
                (plain(watched(one.state.view, viewer)), plain(watched(other.state.view, viewer))),
            )
    return None


def _writer(scene: Scene, field: str) -> SourceLine | None:
    """The author's line that changed this field during the scene's entry."""
    before, state, code = state_before(scene), state_before(scene), source(scene.rules.game)

    def play() -> None:
        ref = RecordingReferee(scene, scene.length)
        step(scene.rules, state, scene.position.entry, ref, arranged_before(scene).empty)

    line = code.line_that_breaks(play, lambda: getattr(state, field) == getattr(before, field))
    return line or code.definition(method_of(scene.position.entry))


def pairs(one: Any, other: Any) -> list[tuple[Any, Any]]:
    return [(a, b) for _, a, b in differences(plain(one), plain(other))]


def shows(one: Any, other: Any, values: Iterable[tuple[Any, Any]]) -> bool:
    """Whether `one` has the first of some pair of values where `other` has the second."""
    found, texts = pairs(one, other), (repr(plain(one)), repr(plain(other)))

    def gain(value: Any) -> int:
        word = rf"(?<![0-9]){re.escape(str(value))}(?![0-9])"
        return len(re.findall(word, texts[0])) - len(re.findall(word, texts[1]))

    return any((a, b) in found or gain(a) > 0 > gain(b) for a, b in values)
