"""How much the votes, deaths and claims so far make each player look like a wolf."""

from collections import defaultdict
from collections.abc import Sequence

from turnhall import Seat
from turnhall.games.village.view import Role, View

Known = Sequence[Role | None]


def suspicion(view: View, known: Known) -> list[float]:
    """A number for each seat, from the roles in `known`. 0 is a stranger, and 4 nearly certain."""
    scores = [0.0] * len(known)
    read_votes(view, known, scores)
    read_claims(view, known, scores)
    return scores


def read_votes(view: View, known: Known, scores: list[float]) -> None:
    for votes in view.past_votes:
        targets = [*votes.values()]
        for voter, target in votes.items():
            # Going with the crowd says little.
            daring = 1 - targets.count(target) / len(targets)
            if known[target]:
                scores[voter] += -1.5 * daring if known[target] == "wolf" else 0.5 * daring
            if known[voter] == "wolf":
                scores[target] -= daring
            elif known[voter] == "seer" and voter not in view.living:
                scores[target] += daring
        # Whoever held back while the village found a wolf may have had a reason.
        for target in set(targets):
            if known[target] == "wolf" and 2 * targets.count(target) >= len(targets):
                for voter in votes:
                    scores[voter] += votes[voter] != target


def read_claims(view: View, known: Known, scores: list[float]) -> None:
    """There is one seer, who accuses only wolves."""
    accused: dict[Seat, set[Seat]] = defaultdict(set)
    for accusation in view.accusations:
        accused[accusation.seat].add(accusation.target)
    credible = [
        claimant
        for claimant, targets in accused.items()
        if (known[claimant] == "seer" or (known[claimant] is None and "seer" not in known))
        and all(known[target] in ("wolf", None) for target in targets)
    ]
    for claimant, targets in accused.items():
        if claimant not in credible:
            scores[claimant] += 4
            continue
        is_proved = known[claimant] == "seer" or any(known[target] for target in targets)
        trust = (6 if is_proved else 4) / len(credible)
        scores[claimant] -= trust - 2
        for target in targets:
            scores[target] += trust
