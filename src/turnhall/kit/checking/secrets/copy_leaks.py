"""The probe for a secret that an entry copies into the open, while it is still marked.

An entry may keep a clue such as "too high", and a move may ask for a card to be turned up. So what
follows from a secret is a copy only if no move steers it, and then only if it gives the secret's
value away, in any spelling, or is worked out afresh by entry after entry.
"""

import re
from collections import Counter
from collections.abc import Hashable, Sequence
from contextlib import suppress
from functools import cached_property
from random import Random
from typing import Any, NamedTuple

from turnhall.kit.checking.faults.findings import Finding
from turnhall.kit.checking.matches.players import Players
from turnhall.kit.checking.matches.scenes import Scene, next_moves
from turnhall.kit.checking.matches.stepping import (
    RecordingReferee,
    plain,
    played_again,
)
from turnhall.kit.checking.secrets.comparison import (
    Comparison,
    SecretResult,
    compare,
    pairs,
    result,
    shows,
)
from turnhall.kit.checking.secrets.marks import Fields, Secret, public_parts, secrets_at, secrets_in
from turnhall.kit.checking.secrets.twins import Change, Twins
from turnhall.kit.checking.secrets.typed import other_moves
from turnhall.kit.checking.secrets.view_leaks import describe_change, unrevealed, viewers
from turnhall.kit.checking.source_lines import FAULTS
from turnhall.kit.checking.values import changed
from turnhall.rules.entry import Entry
from turnhall.rules.errors import IllegalMove, RulesError
from turnhall.rules.outcome import Seat
from turnhall.rules.secrets import marked_fields

# Stands for an entry's events, among the unmarked fields.
_EVENTS: Fields = ()
_SUSPECTS = 2
_OTHER_MOVES = 12
_EARLIER_SCENES = 3
_LATER_SCENES = 8
# A result that tells this many other values apart tells the secret.
_VALUES = 3
# A vote may decide a result by luck, but not whatever the other secrets are.
_SURROUNDINGS = 8


class _Played(NamedTuple):
    result: SecretResult
    # What each unmarked field holds, and the events.
    parts: dict[Fields, Any]


def copies_keep_secrets(scene: Scene) -> None:
    if not (marked_fields(scene.rules.game) and (replays := _Replays.of(scene, scene.random()))):
        return
    for field in replays.fields_that_follow_secrets():
        if finding := replays.copy_in(field):
            raise finding


class _Replays:
    """Plays one entry again, with changes to the secrets that are still hidden after it."""

    def __init__(self, scene: Scene, before: Scene, random: Random) -> None:
        self._scene = scene
        self._before = before
        self._random = random
        self._state = before.state()
        self._twins = Twins(before, random)
        self._played: dict[Hashable, _Played | None] = {}
        self._kept = self._still_hidden(self._play({}))

    @staticmethod
    def of(scene: Scene, random: Random) -> "_Replays | None":
        if not scene.before or scene.is_takeback or scene.position.outcome:
            return None
        return _Replays(scene, scene.before, random)

    def fields_that_follow_secrets(self) -> list[Fields]:
        """If that is only the events, another probe judges them."""
        changes = self._mixed_changes(self._kept, 3)
        real = self._play({})
        fields = [
            field
            for field in (real.parts if real else ())
            if field != ("out",) and any(self._effect(field, change) for change in changes)
        ]
        return fields if fields != [_EVENTS] else []

    def copy_in(self, field: Fields) -> Finding | None:
        if self._is_steered(field):
            return None
        for secret in filter(None, (self._suspect(field) for _ in range(_SUSPECTS))):
            for viewer in viewers(self._scene, self._before, self._random)[::-1]:
                if viewer in secret.knowers or not (seen := self._vary(field, viewer, secret, {})):
                    continue
                if self._is_copied(field, viewer, secret) or self._is_kept_up(field, seen[0][0]):
                    change, first = seen[0]
                    cause = f"Change {describe_change(self._kept, change)} beforehand"
                    is_event = field == _EVENTS
                    leak = first.told_leak(cause) if is_event else first.field_leak(cause, field)
                    is_steered = self._is_steered(field, [secret]) or self._was_steered(field)
                    return None if is_steered else leak
        return None

    def _is_copied(self, field: Fields, viewer: Seat | None, secret: Secret) -> bool:
        """Whether the secret can be read from the field, whatever the other secrets are."""
        rest = [s for s in self._kept if s is not secret]
        tested = 0
        for number in range(_SURROUNDINGS):
            around = self._twins.change_all(rest) if number else {}
            seen = self._vary(field, viewer, secret, around)
            if seen is None:
                continue
            played = [self._play(around | change) for change in ({}, *(c for c, _ in seen))]
            held = [each.parts.get(field) for each in played if each]
            sent = [self._sent(field, comparison) for _, comparison in seen]
            values = [pairs(secret.value, change[secret.path]) for change, _ in seen]
            is_spelt_out = all(
                shows(held[0], other, value) and shows(*both, value)
                for other, both, value in zip(held[1:], sent, values, strict=True)
            )
            is_told_apart = len(seen) >= _VALUES and _all_differ(held)
            if not (seen and (is_spelt_out or (is_told_apart and _all_differ(sent)))):
                return False
            tested += 1
        return 2 * tested >= _SURROUNDINGS

    def _vary(
        self, field: Fields, viewer: Seat | None, secret: Secret, around: Change
    ) -> list[tuple[Change, Comparison]] | None:
        """Give the secret other values, and return those that the viewer can tell by the field.

        Return None if no value could be tried.
        """
        old = [s._replace(value=around.get(s.path, s.value)) for s in secrets_at(self._before)]
        paths = {s.path for s in self._kept if viewer not in s.knowers}
        hidden, real = [s for s in old if s.path in paths], self._play(around)
        seen: dict[str, tuple[Change, Comparison]] = {}
        was_tried = False
        for _ in range(4 * _VALUES):
            change = self._twins.change_one(secret, hidden)
            if not (real and change) or (value := repr(change[secret.path])) in seen:
                continue
            other = self._play(around | change)
            both = other and compare(self._scene, real.result, other.result, viewer)
            if not (other and both) or both.learns:
                continue
            if both.dealt(old, real.result.secrets, change) is None:
                continue
            was_tried = True
            if real.parts.get(field) != other.parts.get(field):
                if field != _EVENTS and both.views[0] == both.views[1]:
                    both = self._shown_later(both, real.result, other.result) or both
                if _all_differ(self._sent(field, both)):
                    seen[value] = change, both
                elif not seen:
                    break
            if len(seen) > _VALUES:
                break
        return [*seen.values()] if was_tried else None

    def _shown_later(
        self, seen: Comparison, real: SecretResult, other: SecretResult
    ) -> Comparison | None:
        """Play on, in case the view comes to show the field while the secret is still hidden."""
        for scene in self._next_scenes:
            one, two = (
                result(scene, state, scene.position.entry, RecordingReferee(scene, scene.length))
                for state in (real.state, other.state)
            )
            now = one and compare(scene, one, two, seen.viewer)
            if not (one and two and now):
                return None
            if (now.secrets, now.others) != (seen.secrets, seen.others):
                return None
            if now.views[0] != now.views[1]:
                return seen._replace(views=now.views)
            real, other = one, two
        return None

    @cached_property
    def _next_scenes(self) -> list[Scene]:
        scenes, players = [self._scene], Players(self._random)
        with suppress(IllegalMove, RulesError):
            while len(scenes) <= _LATER_SCENES and (step := players.choose(scenes[-1].position)):
                scenes.append(scenes[-1].after(*step))
        return scenes[1:]

    def _sent(self, field: Fields, seen: Comparison) -> tuple[Any, Any]:
        return seen.told if field == _EVENTS else seen.views

    def _is_kept_up(self, field: Fields, change: Change) -> bool:
        """Whether the last two entries worked the field out from the same secret too."""
        earlier = [self._scene.before, self._before.before]
        suspects = [secret for secret in self._kept if secret.path in change]
        for scene in earlier if field != _EVENTS else [None]:
            replays = scene and _Replays.of(scene, self._random)
            if not (replays and all(secret in replays._kept for secret in suspects)):
                return False
            if not replays._effect(field, change):
                return False
        return True

    def _suspect(self, field: Fields) -> Secret | None:
        """One of the secrets that the field follows from, found by halves."""
        suspects = self._random.sample(self._kept, len(self._kept))
        while len(suspects) > 1:
            half, rest = suspects[::2], suspects[1::2]
            changes = (self._twins.replace(half) for _ in range(2))
            suspects = half if any(self._effect(field, change) for change in changes) else rest
        return suspects[0] if suspects else None

    def _is_steered(self, field: Fields, suspects: Sequence[Secret] = ()) -> bool:
        """Whether another move would have put something else of the secrets in the field."""
        entry = self._scene.position.entry
        moves = [move for move in next_moves(self._before.position) if move != entry]
        game = self._scene.rules.game
        if entry and entry.kind == "move" and not game.lists_all_moves:
            moves += [Entry("move", entry.seat, move) for move in other_moves(game, entry.move)]
        for move in self._random.sample(moves, min(len(moves), _OTHER_MOVES)):
            if not (other := self._play({}, move)):
                continue
            hidden = self._still_hidden(other)
            paths = {secret.path for secret in hidden}
            kept = [secret for secret in self._kept if secret.path in paths]
            # A shuffle leaves most of a sparse board as it was, so some changes are not swaps.
            groups = kept, [secret for secret in suspects if secret in kept]
            changes = [*self._mixed_changes(kept, 4), *map(self._twins.replace, groups * 2)]
            if not any(theirs := [self._effect(field, change, move) for change in changes]):
                continue
            ours = [self._effect(field, change) for change in changes]
            # If the moves leave other cards in hand, even a copy of the hand differs.
            are_alike = hidden == self._kept
            if any(ours) and any(
                a != b if are_alike else bool(a) != bool(b)
                for a, b in zip(ours, theirs, strict=True)
                if a is not None and b is not None
            ):
                return True
        return False

    def _was_steered(self, field: Fields) -> bool:
        """Whether moves steered the field earlier. By the end there may be few to choose from."""
        history = self._scene.history()[1:-1]
        for scene in history[:_EARLIER_SCENES] + history[-_EARLIER_SCENES * 2 :]:
            if (replays := _Replays.of(scene, self._random)) and replays._is_steered(field):
                return True
        return False

    def _effect(self, field: Fields, change: Change, entry: Entry | None = None) -> Any:
        """The words that a change takes from a field and adds to it. None if the rules fail."""
        real, other = self._play({}, entry), self._play(change, entry)
        if not (real and other):
            return None
        if real.parts.get(field) == other.parts.get(field):
            return ()
        old, new = (Counter(re.findall(r"\w+", repr(p.parts.get(field)))) for p in (real, other))
        return old - new, new - old

    def _mixed_changes(self, secrets: list[Secret], count: int) -> list[Change]:
        """Changes to all of these secrets, and to half of them."""
        halves = (self._random.sample(secrets, (len(secrets) + 1) // 2) for _ in range(count))
        return [self._twins.change_all(half if n % 2 else secrets) for n, half in enumerate(halves)]

    def _still_hidden(self, played: _Played | None) -> list[Secret]:
        """The secrets from before the entry that are marked after it, and not revealed to all."""
        if not played:
            return []
        state, ref, after = played.result
        old, after = secrets_at(self._before), unrevealed(self._scene, state, after, None)
        places = {(s.path, repr(s.value)) for s in after}
        lost = Counter(repr(s.value) for s in old) - Counter(repr(s.value) for s in after)
        if not any(draw.in_shuffle for draw in ref.draws):
            return [
                s for s in old if (s.path, repr(s.value)) in places or repr(s.value) not in lost
            ]
        # A shuffle may be of cards that have just been shown and gathered in.
        for chance in range(1, _SURROUNDINGS):
            with suppress(*FAULTS):
                again = secrets_in(played_again(self._scene, self._state, chance).state)
                places &= {(s.path, repr(s.value)) for s in again}
        return [s for s in old if (s.path, repr(s.value)) in places]

    def _play(self, change: Change, entry: Entry | None = None) -> _Played | None:
        scene, key = self._scene, (repr(change), entry and (entry.seat, bytes(entry.move)))
        if key not in self._played:
            state, ref = changed(self._state, change), RecordingReferee(scene, scene.length)
            self._played[key] = None
            if played := result(scene, state, entry or scene.position.entry, ref):
                parts = public_parts(played.state, played.secrets)
                parts[_EVENTS] = [noted.event for noted in ref.recorded]
                self._played[key] = _Played(played, parts)
        return self._played[key]


def _all_differ(values: Any) -> bool:
    return len({repr(plain(value)) for value in values}) == len(values)
