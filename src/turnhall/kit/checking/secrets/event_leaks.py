"""The probe for leaks in what an entry tells: its events, its requests, and copies of a secret.

The entry is played again with one thing changed: an old secret, a draw of the referee's, or the
move. While the difference lies in secrets alone, a viewer must be told the same of both.
"""

from collections import Counter
from collections.abc import Hashable, Iterator
from typing import Any

from turnhall.kit.checking.faults.findings import Finding, quote
from turnhall.kit.checking.matches.scenes import Scene
from turnhall.kit.checking.matches.stepping import RecordingReferee, plain, state_before
from turnhall.kit.checking.secrets.comparison import (
    Comparison,
    SecretResult,
    compare,
    pairs,
    result,
    shows,
)
from turnhall.kit.checking.secrets.marks import Secret, secrets_in
from turnhall.kit.checking.secrets.twins import Change, Twins, changed
from turnhall.kit.checking.secrets.view_leaks import describe_change, revealed_to, viewers
from turnhall.kit.checking.values import leaves
from turnhall.rules.entry import Entry
from turnhall.rules.game import Game
from turnhall.rules.outcome import Seat
from turnhall.rules.secrets import marked_fields

_SUSPECTS = 2
# A small number may turn up in two places by luck, but not in each of several replays.
_REPLAYS = 4


def entries_keep_secrets(scene: Scene) -> None:
    if scene.is_takeback or not marked_fields(scene.rules.game):
        return
    real = result(
        scene, state_before(scene), scene.position.entry, RecordingReferee(scene, scene.length)
    )
    if real:
        replays = _Replays(scene, real)
        for viewer in viewers(scene, scene.before or scene, replays.random):
            for finding in filter(None, replays.findings(viewer)):
                raise finding


class _Replays:
    """Plays one entry again with one thing changed, and compares each result with the real one."""

    def __init__(self, scene: Scene, real: SecretResult) -> None:
        self.random = scene.random()
        self._scene = scene
        self._real = real
        self._entry = scene.position.entry
        self._before = state_before(scene)
        self._old = secrets_in(self._before) if scene.before else []
        self._twins = Twins(scene.before or scene, self.random)

    def findings(self, viewer: Seat | None) -> Iterator[Finding | None]:
        entry, draws, before = self._entry, self._real.ref.draws, self._scene.before
        hidden = [secret for secret in self._old if viewer not in secret.knowers]
        # A shuffle may be of cards that have just been shown and gathered in.
        if hidden and not any(draw.in_shuffle for draw in draws):
            for secret in self._suspects(hidden):
                yield self._with_another_secret(viewer, secret, hidden)
        for number in self._some(list(range(len(draws))), _SUSPECTS):
            yield self._with_another_draw(viewer, number)
        if before and entry and entry.kind == "move" and entry.seat is not None:
            moves = [move for move in before.position.listed(entry.seat) if move != entry.move]
            others = [Entry("move", entry.seat, move) for move in self._some(moves, _REPLAYS)]
            yield self._with_another_move(viewer, entry, others)

    def _suspects(self, hidden: list[Secret]) -> list[Secret]:
        """The secrets to try changing: some that the entry moved or mentioned, and some others."""
        in_events = [leaf for _, leaf in leaves([noted.event for noted in self._real.ref.recorded])]
        kept = {(_place(secret), repr(secret.value)) for secret in self._real.secrets}
        likely = [
            s for s in hidden if s.value in in_events or (_place(s), repr(s.value)) not in kept
        ]
        return self._some(likely, _SUSPECTS) + self._some(hidden, _SUSPECTS)

    def _with_another_secret(
        self, viewer: Seat | None, secret: Secret, hidden: list[Secret]
    ) -> Finding | None:
        scene, copies = self._scene, []
        for _ in range(_REPLAYS):
            change = self._twins.change_one(secret, hidden)
            twin = changed(self._before, change)
            seen = self._contrast(viewer, twin, self._entry) if change else None
            dealt = seen and self._dealt(seen, change)
            if not seen or dealt is None:
                continue
            if revealed_to(scene, twin, viewer) == revealed_to(scene, self._before, viewer):
                cause = f"Change {describe_change(self._old, change)} beforehand"
                copies.append(seen.copy_leak(cause, dealt))
                if (leak := seen.event_leak(cause)) or not copies[-1]:
                    return leak
        return _if_all_leak(copies)

    def _dealt(self, seen: Comparison, change: Change) -> list[tuple[Any, Any]] | None:
        """The changed values that went to another hiding place. None if any came out of hiding."""
        dealt = []
        for old in (secret for secret in self._old if secret.path in change):
            values = old.value, change[old.path]
            now = next((a for a, b in seen.secrets if (a.value, b.value) == values), None)
            if now is None or not (old.knowers or now.knowers or self._stayed_in_pile(old)):
                return None
            if _place(now) != _place(old):
                dealt += pairs(*values)
        return dealt

    def _stayed_in_pile(self, secret: Secret) -> bool:
        """Whether a secret's pile only lost cards from one end, and still holds it.

        A card that is turned up and then put under a pile has been shown, not leaked.
        """
        before, after = (
            [s.value for s in secrets if (s.path[:-1], s.field) == (secret.path[:-1], secret.field)]
            for secrets in (self._old, self._real.secrets)
        )
        return secret.value in after and after in (before[: len(after)], before[-len(after) :])

    def _with_another_draw(self, viewer: Seat | None, number: int) -> Finding | None:
        draw, leaks = self._real.ref.draws[number], []
        for by in range(1, min(draw.choices, _REPLAYS + 1)):
            seen = self._contrast(viewer, self._before, self._entry, number, by)
            if not seen or self._is_running_total(seen):
                continue
            values = [pair for a, b in seen.secrets for pair in pairs(a.value, b.value)]
            if draw.in_shuffle:
                is_secret = not _gains(seen.secrets)
            else:  # A die may be rolled in the open, and then do something secret.
                other = (draw.number + by) % draw.choices
                one, two = (noted and noted.event for noted in seen.events or (None, None))
                is_kept = any((draw.number + base, other + base) in values for base in (0, 1))
                is_secret = is_kept or shows(one, two, values)
            secret, twin = seen.secrets[0]
            cause = f"Let chance change {describe_change([secret], {secret.path: twin.value})}"
            dealt = [pair for a, b in seen.secrets if a.knowers for pair in pairs(a.value, b.value)]
            leak = seen.event_leak(cause) if is_secret else None
            if leak and draw.in_shuffle:
                return leak
            leaks.append(leak or seen.copy_leak(cause, dealt))
            if not leaks[-1]:
                break
        return _if_all_leak(leaks)

    def _with_another_move(
        self, viewer: Seat | None, entry: Entry, others: list[Entry]
    ) -> Finding | None:
        read, leaks = self._scene.rules.read_move, []
        waiting = {*self._before.active()} - {entry.seat}
        # While others have yet to choose, nothing is due to be revealed.
        is_early = bool(waiting) and waiting == {*self._real.state.active()}
        for other in others if viewer != entry.seat else ():
            seen = self._contrast(viewer, self._before, other)
            if not seen or self._is_running_total(seen):
                continue
            chosen = pairs(read(entry.move), read(other.move))
            kept = [(s, pair) for pair in chosen for s, _ in seen.secrets if _keeps(seen, s, pair)]
            if not kept or _was_fetched(seen, entry.seat, [pair for _, pair in kept]):
                return None
            is_last = sum(s.field == kept[0][0].field for s in self._old) >= self._before.seats - 1
            copied = [] if is_last else [pair for _, pair in kept]
            cause = f"Change the secret move from {quote(entry.move)} to {quote(other.move)}"
            leaks.append(
                seen.event_leak(cause) or seen.copy_leak(cause, None if is_early else copied)
            )
        return next(filter(None, leaks), None) if is_early else _if_all_leak(leaks)

    def _is_running_total(self, seen: Comparison) -> bool:
        """Whether the secret is a running total, to which a public number may have been added."""
        totals = {a.path: a.value for a, _ in seen.secrets if type(a.value) is int}
        more = {
            secret.path: secret.value + 1
            for secret in self._old
            if secret.path in totals and type(secret.value) is int
        }
        ref = RecordingReferee(self._scene, self._scene.length)
        after = result(self._scene, changed(self._before, more), self._entry, ref) if more else None
        now = {secret.path: secret.value for secret in after.secrets} if after else {}
        return bool(more) and all(now.get(path) == totals[path] + 1 for path in more)

    def _contrast(
        self, viewer: Seat | None, state: Game[Any], entry: Entry | None, *nudge: int
    ) -> Comparison | None:
        ref = RecordingReferee(self._scene, self._scene.length, *nudge)
        return compare(self._scene, self._real, result(self._scene, state, entry, ref), viewer)

    def _some(self, items: list[Any], most: int) -> list[Any]:
        return self.random.sample(items, min(len(items), most))


def _place(secret: Secret) -> Hashable:
    return secret.field, secret.knowers


def _gains(secrets: list[tuple[Secret, Secret]]) -> Counter[str]:
    """What the first of each pair hold between them, and the second do not."""
    return Counter(repr(a.value) for a, _ in secrets) - Counter(repr(b.value) for _, b in secrets)


def _keeps(seen: Comparison, secret: Secret, chosen: tuple[Any, Any]) -> bool:
    """Whether the place of this secret has gained whichever value was chosen."""
    here = [(a.value, b.value) for a, b in seen.secrets if _place(a) == _place(secret)]
    ones, others = ([leaf for _, leaf in leaves(plain(side))] for side in zip(*here, strict=True))
    one, other = chosen
    return ones.count(one) > others.count(one) and others.count(other) > ones.count(other)


def _was_fetched(seen: Comparison, mover: Seat | None, chosen: list[tuple[Any, Any]]) -> bool:
    """Whether the chosen value was taken from a rival or from a public field.

    The mover then had to name it, so it is no secret.
    """
    lost = [(other, one) for one, other in chosen]
    rivals = (secret for secret, _ in seen.secrets if mover not in secret.knowers)
    return any(_keeps(seen, secret, pair) for secret in rivals for pair in lost) or any(
        shows(one, other, lost) for _, one, other in seen.others
    )


def _if_all_leak(leaks: list[Finding | None]) -> Finding | None:
    return leaks[0] if leaks and all(leaks) else None
