"""The probe for a `DropIn` newcomer who is shown the secrets of the chair's last occupant.

A player leaves, and another sits down in the same chair. That is played again with one of the
leaver's own secrets changed, and the newcomer must be sent the same.
"""

from contextlib import suppress

from turnhall.kit.checking.faults.findings import Finding
from turnhall.kit.checking.matches.scenes import Scene, players_can_act
from turnhall.kit.checking.matches.stepping import played_again
from turnhall.kit.checking.secrets.marks import secrets_in
from turnhall.kit.checking.secrets.shown_arrangements import describe_told, difference_told
from turnhall.kit.checking.secrets.twins import Change, Twins
from turnhall.kit.checking.secrets.view_leaks import (
    IF_MEANT,
    describe_change,
    difference_sent,
    revealed_to,
    routes_to,
)
from turnhall.kit.checking.source_lines import FAULTS, source
from turnhall.kit.checking.values import changed
from turnhall.rules.entry import Entry
from turnhall.rules.outcome import Seat
from turnhall.rules.secrets import marked_fields

_SECRETS = 4
# A card that is shuffled back may be dealt to the newcomer by luck, but not every time.
_SHUFFLES = 12


def newcomers_learn_no_old_secrets(scene: Scene) -> None:
    position = scene.position
    if not (scene.rules.is_drop_in and players_can_act(position)):
        return
    if not marked_fields(scene.rules.game):
        return
    random, secrets = scene.random(), secrets_in(scene.state())
    owners = sorted({secret.knowers[0] for secret in secrets if len(secret.knowers) == 1})
    if not (seats := [*filter(position.is_taken, owners)]):
        return
    seat = random.choice(seats)
    left = scene.after(Entry("abandon", seat))
    joined = left if left.position.outcome else left.after(Entry("join", seat))
    if not joined.position.in_play(seat):
        return
    own, twins = [secret for secret in secrets if secret.knowers == (seat,)], Twins(scene, random)
    for secret in random.sample(own, min(len(own), _SECRETS)):
        # Half of a swap, since the newcomer may well be dealt the other card.
        swap = twins.change_one(secret, secrets)
        change = {secret.path: swap[secret.path]} if swap else {}
        shown = _shown(scene, left, joined, seat, change, 0) if change else None
        if shown and all(_shown(scene, left, joined, seat, change, n) for n in range(1, _SHUFFLES)):
            finding = Finding(
                "leak",
                "newcomer",
                f"Whoever takes seat {seat} is shown a secret of its last occupant.\n"
                f"Change {describe_change(secrets, change)} before that player leaves, and after "
                f"the join {shown}.",
                f"Clear what was the seat's own in leave, or replace it in join. {IF_MEANT}",
                lambda: source(scene.rules.game).definition("leave"),
            )
            finding.later = joined
            raise finding


def _shown(
    scene: Scene, left: Scene, joined: Scene, seat: Seat, change: Change, shuffle: int
) -> str | None:
    """Say what the change does to what the newcomer alone is sent."""
    # A twin may be a state that no match could reach, so a failure on it is no fault.
    with suppress(*FAULTS):
        state, twin = (
            played_again(left, before, shuffle).state
            for before in (scene.state(), changed(scene.state(), change))
        )
        # What has gone back to the pack, or to another seat, is no longer the leaver's.
        twin = changed(twin, {s.path: s.value for s in secrets_in(state) if seat not in s.knowers})
        real, other = (played_again(joined, before, shuffle) for before in (state, twin))
        if revealed_to(joined, real.state, seat) != revealed_to(joined, other.state, seat):
            return None

        def difference(viewer: Seat | None) -> str | None:
            routes = list(routes_to(joined, viewer, joined.random()))
            if told := difference_told(joined, real, other, viewer):
                return f"it is {describe_told(told)}"
            return difference_sent(joined, routes, real.state, other.state)

        return None if difference(None) else difference(seat)
    return None
