"""The list of probes, and the choice of the scenes that they run on."""

import re
from collections import Counter
from collections.abc import Hashable

from turnhall.kit.checking.faults.findings import Finding, Probe
from turnhall.kit.checking.matches.scenes import Scene
from turnhall.kit.checking.probes import legality, queries, stalls
from turnhall.kit.checking.probes.determinism import the_clock_is_not_read, unrepeatable
from turnhall.kit.checking.probes.drawings import the_board_draws
from turnhall.kit.checking.probes.estimates import estimates_are_numbers
from turnhall.kit.checking.probes.failures import attempt, raised
from turnhall.kit.checking.probes.imagining import imagined_states_fit
from turnhall.kit.checking.secrets.chair_leaks import newcomers_learn_no_old_secrets
from turnhall.kit.checking.secrets.copy_leaks import copies_keep_secrets
from turnhall.kit.checking.secrets.event_leaks import entries_keep_secrets
from turnhall.kit.checking.secrets.undo_leaks import undos_keep_secrets
from turnhall.kit.checking.secrets.view_leaks import positions_keep_secrets
from turnhall.kit.checking.source_lines import FAULTS, source
from turnhall.rules.entry import Entry, method_of
from turnhall.rules.errors import IllegalMove, RulesError

# Only a scene's first finding is reported, so a probe for a cause comes before those for its
# effects.
ALL: list[Probe] = [
    the_clock_is_not_read,
    queries.queries_change_nothing,
    legality.listed_moves_play,
    legality.rulings_play,
    stalls.time_passes,
    legality.players_can_leave,
    legality.bots_can_be_skipped,
    legality.other_moves_are_refused,
    queries.answers_survive_json,
    queries.finishers_are_seats,
    positions_keep_secrets,
    entries_keep_secrets,
    copies_keep_secrets,
    undos_keep_secrets,
    newcomers_learn_no_old_secrets,
    imagined_states_fit,
    the_board_draws,
    estimates_are_numbers,
]

_AT_RANDOM = 4
_MOST_RARE = 8
_TIMES_RARE = 3


class Sampler:
    """Chooses the scenes to probe: a match's start and end, its rare moments, and a few more.

    Probes are too slow to run on every scene.
    """

    def __init__(self) -> None:
        self._met: Counter[Hashable] = Counter()

    def choose(self, history: list[Scene]) -> list[Scene]:
        rare: list[Scene] = []
        for scene in history:
            look = _kind_of_moment(scene)
            if self._met[look] < _TIMES_RARE and len(rare) < _MOST_RARE:
                self._met[look] += 1
                rare.append(scene)
        some = history[-1].random().choices(history, k=_AT_RANDOM + len(history) // 100)
        return list(dict.fromkeys([history[0], *history[:-3:-1], *some[:1], *rare, *some]))


def guarded(probe: Probe) -> Probe:
    """Wrap a probe so that an exception from the author's code becomes a `Finding`."""

    def run(scene: Scene) -> None:
        try:
            probe(scene)
        except Finding:
            raise
        except (IllegalMove, RulesError):  # Playing the listed moves will explain it.
            return
        except FAULTS as error:
            code = source(scene.rules.game)
            if code.raised(error) is None:
                raise
            raise raised(code, error) from None

    return run


def failing_like(failed: Scene, entry: Entry, finding: Finding) -> Probe:
    """A probe for the fault that stopped a match at this entry."""

    def probe(scene: Scene) -> None:
        if scene is not failed:
            if entry.kind in ("move", "tick"):
                legality.listed_moves_play(scene)
            elif entry.kind in ("resign", "abandon", "timeout"):
                legality.players_can_leave(scene)
            else:
                legality.rulings_play(scene)
            return
        attempt(scene, entry)
        change = f"fails once and then works. The failure was: {finding.what.rstrip('.')}"
        raise unrepeatable(scene, change, lambda: scene.after(entry))

    return probe


def _kind_of_moment(scene: Scene) -> Hashable:
    """A key that similar scenes share, such as the words of the move and events without numbers."""
    position = scene.position
    words = [event for _, event in position.events]
    words.append(bytes(position.entry.move) if position.entry else b"")
    said = re.sub(rb"[^a-z]+", b"", b"".join(words))[:80]
    kind, arranged = position.entry and position.entry.kind, position.arranged
    pending = frozenset(method_of(timer.entry) for timer in arranged.timers)
    return said, len(position.active), len(position.out), kind, pending, bool(position.undoable)
