"""Compare two results of one entry, as one viewer sees them."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable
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
from turnhall.kit.checking.secrets.marks import Fields, Secret, fields_of, public_parts, secrets_in
from turnhall.kit.checking.secrets.shown_arrangements import (
    Difference,
    describe_told,
    difference_told,
)
from turnhall.kit.checking.secrets.twins import Change
from turnhall.kit.checking.secrets.view_leaks import IF_MEANT, revealed_to
from turnhall.kit.checking.source_lines import FAULTS, SourceLine, source
from turnhall.kit.checking.values import Path, changed, differences, path_text
from turnhall.rules.entry import Entry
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
    told: tuple[list[Any], list[Any]]

    def event_leak(self, cause: str) -> Finding | None:
        """A finding if the viewer is told something else although only hidden secrets do."""
        return None if self.others else self.told_leak(cause)

    def told_leak(self, cause: str) -> Finding | None:
        if not self.events:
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
        return self.field_leak(cause, fields_of(copies[0][0])) if copies else None

    def field_leak(self, cause: str, field: Fields) -> Finding | None:
        """A finding for what differs in this unmarked field."""
        for path, one, other in self.others:
            if fields_of(path)[: len(field)] == field:
                return Finding(
                    "leak",
                    path[0],
                    f"A secret that is still marked reaches {who(self.viewer)} through the "
                    f"unmarked field {'.'.join(field)}.\n"
                    f"{cause}, and {path_text(path)} is {quote(other)} in place of {quote(one)}.",
                    f"Keep all trace of it out of that field until it is revealed. {IF_MEANT}",
                    lambda: _writer(self.scene, field),
                )
        return None

    def dealt(
        self, before: list[Secret], after: list[Secret], change: Change
    ) -> list[tuple[Any, Any]] | None:
        """The changed values that went to another hiding place. None if any came out of hiding."""
        dealt = []
        for old in (secret for secret in before if secret.path in change):
            now = self._holder(old.value, change[old.path])
            if now is None or not (old.knowers or now.knowers or _stayed(old, before, after)):
                return None
            if place(now) != place(old):
                dealt += pairs(old.value, change[old.path])
        return dealt

    def _holder(self, one: Any, other: Any) -> Secret | None:
        """The secret that is `one` where the twin has `other`, though its hand may be sorted."""
        if now := next((a for a, b in self.secrets if (a.value, b.value) == (one, other)), None):
            return now
        for now in (a for a, _ in self.secrets if a.value == one and a.knowers):
            here = [(a, b) for a, b in self.secrets if place(a) == place(now)]
            if repr(one) in gains(here) and repr(other) in gains([(b, a) for a, b in here]):
                return now
        return None


def place(secret: Secret) -> Hashable:
    return secret.field, secret.knowers


def gains(secrets: list[tuple[Secret, Secret]]) -> Counter[str]:
    """What the first of each pair hold between them, and the second do not."""
    return Counter(repr(a.value) for a, _ in secrets) - Counter(repr(b.value) for _, b in secrets)


def _stayed(secret: Secret, old: list[Secret], new: list[Secret]) -> bool:
    """Whether a secret's pile only lost cards from one end, and still holds it.

    A card that is turned up and then put under a pile has been shown, not leaked.
    """
    before, after = (
        [s.value for s in secrets if (s.path[:-1], s.field) == (secret.path[:-1], secret.field)]
        for secrets in (old, new)
    )
    return secret.value in after and after in (before[: len(after)], before[-len(after) :])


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
                (_heard(one, viewer), _heard(other, viewer)),
            )
    return None


def _heard(played: SecretResult, viewer: Seat | None) -> list[Any]:
    return [noted.event for noted in played.ref.heard(viewer)]


def _writer(scene: Scene, field: Fields) -> SourceLine | None:
    """The author's line that changed this field during the scene's entry."""
    before, state, code = state_before(scene), state_before(scene), source(scene.rules.game)

    def play() -> None:
        ref = RecordingReferee(scene, scene.length)
        step(scene.rules, state, scene.position.entry, ref, arranged_before(scene).empty)

    def held(state: Game[Any]) -> Any:
        if len(field) == 1:
            return getattr(state, field[0])
        parts = public_parts(state, secrets_in(state))
        return [part for name, part in parts.items() if name[: len(field)] == field[: len(name)]]

    line = code.line_that_breaks(play, lambda: held(state) == held(before))
    state = state_before(scene)
    return line or code.line_mentioning(play, field[-1])


def pairs(one: Any, other: Any) -> list[tuple[Any, Any]]:
    return [(a, b) for _, a, b in differences(plain(one), plain(other))]


def shows(one: Any, other: Any, values: Iterable[tuple[Any, Any]]) -> bool:
    """Whether `one` has the first of some pair of values where `other` has the second."""
    found, texts = pairs(one, other), [repr(plain(side)).casefold() for side in (one, other)]

    def gain(value: Any) -> int:
        word = rf"(?<![0-9]){re.escape(str(value).casefold())}(?![0-9])"
        return len(re.findall(word, texts[0])) - len(re.findall(word, texts[1]))

    return any((a, b) in found or gain(a) > 0 > gain(b) for a, b in values)
