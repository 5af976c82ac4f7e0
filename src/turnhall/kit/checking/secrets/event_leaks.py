"""The probe for leaks in what an entry tells: its events, its requests, and copies of a secret.

The entry is played again with one thing changed: an old secret, a draw of the referee's, or the
move. While the difference lies in secrets alone, a viewer must be told the same of both.
"""

from collections.abc import Iterator
from typing import Any

from turnhall.kit.checking.faults.findings import Finding, quote
from turnhall.kit.checking.matches.scenes import Scene
from turnhall.kit.checking.matches.stepping import RecordingReferee, plain, state_before
from turnhall.kit.checking.secrets.comparison import (
    Comparison,
    SecretResult,
    compare,
    gains,
    pairs,
    place,
    result,
    shows,
)
from turnhall.kit.checking.secrets.marks import Secret, secrets_in
from turnhall.kit.checking.secrets.twins import Twins
from turnhall.kit.checking.secrets.typed import letters, other_moves
from turnhall.kit.checking.secrets.view_leaks import describe_change, revealed_to, viewers
from turnhall.kit.checking.values import changed, leaves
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
            if not before.rules.game.lists_all_moves:
                moves = self._some(other_moves(before.rules.game, entry.move), 2 * _REPLAYS)
                others = [Entry("move", entry.seat, move) for move in moves]
                yield self._with_another_move(viewer, entry, others)

    def _suspects(self, hidden: list[Secret]) -> list[Secret]:
        """The secrets to try changing: some that the entry moved or mentioned, and some others."""
        in_events = [leaf for _, leaf in leaves([noted.event for noted in self._real.ref.recorded])]
        kept = {(place(secret), repr(secret.value)) for secret in self._real.secrets}
        likely = [
            s for s in hidden if s.value in in_events or (place(s), repr(s.value)) not in kept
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
            dealt = seen and seen.dealt(self._old, self._real.secrets, change)
            if not seen or dealt is None:
                continue
            if revealed_to(scene, twin, viewer) == revealed_to(scene, self._before, viewer):
                cause = f"Change {describe_change(self._old, change)} beforehand"
                copies.append(seen.copy_leak(cause, dealt))
                if (leak := seen.event_leak(cause)) or not copies[-1]:
                    return leak
        return _if_all_leak(copies)

    def _with_another_draw(self, viewer: Seat | None, number: int) -> Finding | None:
        draw, leaks, trials = self._real.ref.draws[number], [], []
        for by in range(1, min(draw.choices, _REPLAYS + 1)):
            seen = self._contrast(viewer, self._before, self._entry, number, by)
            if not seen or self._is_running_total(seen):
                continue
            values = [pair for a, b in seen.secrets for pair in pairs(a.value, b.value)]
            if draw.in_shuffle:
                is_secret = is_kept = not gains(seen.secrets)
            else:  # A die may be rolled in the open, and then do something secret.
                other = (draw.number + by) % draw.choices
                one, two = (noted and noted.event for noted in seen.events or (None, None))
                is_kept = any((draw.number + base, other + base) in values for base in (0, 1))
                is_secret = is_kept or shows(one, two, values)
            secret, twin = seen.secrets[0]
            cause = f"Let chance change {describe_change([secret], {secret.path: twin.value})}"
            # What is left in a bag changes with a draw that is made in the open.
            is_hidden = is_kept if draw.in_shuffle else not self._twins.is_in_bag(secret)
            dealt = [
                pair
                for a, b in seen.secrets
                if a.knowers or is_hidden
                for pair in pairs(a.value, b.value)
            ]
            leak = seen.event_leak(cause) if is_secret else None
            if leak and draw.in_shuffle:
                return leak
            leaks.append(leak or seen.copy_leak(cause, dealt))
            if is_kept and (is_hidden or secret.knowers) and (leak := seen.copy_leak(cause, None)):
                trials.append((seen, leak))
            elif not leaks[-1]:
                break
        return _if_all_leak(leaks) or self._if_told_apart(trials)

    def _with_another_move(
        self, viewer: Seat | None, entry: Entry, others: list[Entry]
    ) -> Finding | None:
        read, leaks, trials = self._scene.rules.read_move, [], []
        waiting = {*self._before.active()} - {entry.seat}
        # While others have yet to choose, nothing is due to be revealed.
        is_early = bool(waiting) and waiting == {*self._real.state.active()}
        for other in others if viewer != entry.seat else ():
            seen = self._contrast(viewer, self._before, other)
            if not seen or self._is_running_total(seen):
                continue
            chosen = pairs(read(entry.move), read(other.move))
            kept = [pair for pair in chosen if any(_keeps(seen, s, pair) for s, _ in seen.secrets)]
            if not kept or _was_fetched(seen, entry.seat, kept):
                return None
            cause = f"Change the secret move from {quote(entry.move)} to {quote(other.move)}"
            leak = seen.event_leak(cause) or seen.copy_leak(cause, None if is_early else kept)
            is_told = not seen.learns and shows(*seen.told, kept)
            leaks.append(leak or (seen.told_leak(cause) if is_told else None))
            if leak := seen.copy_leak(cause, None):
                trials.append((seen, leak))
        if is_early:
            return next(filter(None, leaks), None)
        leak = _if_all_leak(leaks) or self._if_told_apart(trials * (len(trials) == len(leaks)))
        return leak if leak and not (trials and self._may_settle(viewer, others)) else None

    def _may_settle(self, viewer: Seat | None, others: list[Entry]) -> bool:
        """Whether what is shown of a move depends on other secrets, as a winning bid does."""
        scene, hidden = self._scene, [s for s in self._old if s.knowers]

        def shown(state: Game[Any]) -> list[Any]:
            real = result(scene, state, self._entry, RecordingReferee(scene, scene.length))
            played = (
                result(scene, state, e, RecordingReferee(scene, scene.length)) for e in others
            )
            seen = (real and compare(scene, real, other, viewer) for other in played)
            return [both and pairs(*both.views) for both in seen]

        ours = shown(self._before)
        twins = (changed(self._before, self._twins.change_all(hidden)) for _ in range(2 * _REPLAYS))
        return any(
            a is not None and b is not None and a != b
            for twin in twins
            for a, b in zip(ours, shown(twin), strict=True)
        )

    def _if_told_apart(self, trials: list[tuple[Comparison, Finding]]) -> Finding | None:
        """A finding if each value of a new secret gives another view, as a copy in words would.

        A seat's number is no copy: whoever holds a certain card may go first.
        """
        views = {repr(seen.views[1]) for seen, _ in trials}
        values = [new for seen, _ in trials for _, _, new in seen.others]
        are_seats = all(type(new) is int and 0 <= new < self._before.seats for new in values)
        return trials[0][1] if len(views) == len(trials) > 2 and not are_seats else None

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


def _keeps(seen: Comparison, secret: Secret, chosen: tuple[Any, Any]) -> bool:
    """Whether the place of this secret has gained whichever value was chosen."""
    here = [(a.value, b.value) for a, b in seen.secrets if place(a) == place(secret)]
    ones, others = ([leaf for _, leaf in leaves(plain(side))] for side in zip(*here, strict=True))
    one, other = chosen
    if isinstance(one, str) and isinstance(other, str) and one not in ones:
        # A typed text may be tidied, or split into words.
        return letters(ones) == letters(one) != letters(other) == letters(others)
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
