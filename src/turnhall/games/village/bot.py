"""Bots that weigh the votes, deaths and claims in their own view.

A wolf votes as it would if it were a villager, so that its votes make no pattern. It spares one of
the pack only at the last call, when its own vote would banish them.
"""

from random import Random

from turnhall import Observation, Seat
from turnhall.bots import Bot, Level
from turnhall.games.village.suspicion import Known, suspicion
from turnhall.games.village.view import Accuse, Move, View, Visit, Vote, clear_leader

__all__ = ["VillageBot"]

# How far a hunch can move a suspicion, and how much a whole village's votes do.
HUNCH = {"easy": 2.0, "medium": 1.5, "strong": 0.7}
CROWD = 5.0
MOST_VOTES = 2  # In one phase, so that bots do not chase each other for ever.


class VillageBot(Bot):
    def __init__(self, level: Level = "medium", seed: int | None = None) -> None:
        super().__init__(level, seed)
        # The pace has its own chance, so nothing that depends on a role can change it.
        self.tempo = Random(self.random.random())
        self.phase: tuple[int, str] | None = None
        self.hunches: list[float] = []
        self.votes_cast = 0

    def choose(self, observation: Observation, seconds: float = 1.0) -> Move:
        view, seat = observation.view, observation.seat
        if self.phase != (view.round, view.phase):
            self.phase, self.votes_cast = (view.round, view.phase), 0
            if view.phase != "last call" or len(self.hunches) != len(view.roles):
                self.hunches = [self.random.random() * HUNCH[self.level] for _ in view.roles]
        is_opening = view.phase != "last call" and not self.votes_cast
        self.pace = self.tempo.uniform(2, 8) if is_opening else self.tempo.uniform(1, 3)
        if view.phase == "midnight":
            return Visit(self.host(view, seat))

        self.votes_cast += 1
        if self.votes_cast > MOST_VOTES:
            return "ready"
        for target in self.accused(view, seat):
            if Accuse(target) in observation.moves:
                return Accuse(target)
        target = self.suspect(view, seat)
        return "ready" if view.votes.get(seat) == target else Vote(target)

    def ranked(self, view: View, seat: Seat, crowd: float = 0.0) -> list[Seat]:
        """The other living players, most suspect first, as an innocent in this seat sees them."""
        known = innocently_known(view, seat)
        scores = [0.0] * len(known) if self.level == "easy" else suspicion(view, known)
        for voter, target in view.votes.items():
            scores[target] += 0.3 if voter == seat else crowd / len(view.living)

        def guilt(other: Seat) -> tuple[int, float]:
            proof = 0 if known[other] is None else 1 if known[other] == "wolf" else -1
            return proof, scores[other] + self.hunches[other]

        return sorted((other for other in view.living if other != seat), key=guilt, reverse=True)

    def host(self, view: View, seat: Seat) -> Seat:
        ranked = self.ranked(view, seat)
        match view.roles[seat]:
            case "seer":
                return next((other for other in ranked if not view.roles[other]), ranked[0])
            case "healer":
                return ranked[-1]
            case "wolf":
                prey = [other for other in ranked if view.roles[other] != "wolf"]
                seers = [a.seat for a in view.accusations if a.seat in prey]
                is_guarded = view.cast["healer"] and "healer" not in view.roles
                if self.level == "strong" and is_guarded:
                    return ([other for other in prey if other not in seers] or prey)[-1]
                return seers[-1] if seers and self.level != "easy" else prey[-1]
        return ranked[0]

    def accused(self, view: View, seat: Seat) -> list[Seat]:
        """Whom it would accuse as the seer, if anyone."""
        wolves = [other for other in view.living if view.roles[other] == "wolf"]
        if view.roles[seat] == "seer" and self.level != "easy":
            return wolves
        is_pack_quiet = all(a.seat not in wolves for a in view.accusations)
        if view.roles[seat] != "wolf" or self.level != "strong" or not is_pack_quiet:
            return []
        rivals = [a.seat for a in view.accusations if a.target == seat]
        # A lie is found out by the next day, so tell it when there need not be one.
        is_last_day = len(view.living) - 2 <= 2 * len(wolves) and "seer" not in view.roles
        if not rivals and is_last_day and self.random.random() < 0.5:
            rivals = [other for other in self.ranked(view, seat) if other not in wolves]
        return rivals

    def suspect(self, view: View, seat: Seat) -> Seat:
        first, *rest = self.ranked(view, seat, CROWD)
        is_betrayal = view.roles[seat] == view.roles[first] == "wolf"
        if is_betrayal and view.phase == "last call":
            others = [target for voter, target in view.votes.items() if voter != seat]
            if clear_leader(others) != first == clear_leader([*others, first]):
                return next(other for other in rest if view.roles[other] != "wolf")
        return first


def innocently_known(view: View, seat: Seat) -> Known:
    """The roles that a seat knows. A wolf forgets the living wolves, and its own guilt."""
    if view.roles[seat] != "wolf":
        return view.roles
    known = [None if other in view.living else role for other, role in enumerate(view.roles)]
    known[seat] = "villager"
    return known
