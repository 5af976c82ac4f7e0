"""Bots that play by rules of thumb.

Easy attacks whatever it outnumbers. Medium also goes for continents, guards them and fortifies.
Strong weighs every campaign by its prize and its odds: it breaks continents too, saves its cards
for when they count, and hunts players for theirs.
"""

from collections.abc import Iterator
from time import perf_counter
from typing import Any

from turnhall import Observation
from turnhall.bots import Bot, Level
from turnhall.games.risk import Risk, opening, turn
from turnhall.games.risk.campaigns import Campaign, Front, Goal
from turnhall.games.risk.moves import Attack, Move, Pick, Roll, Trade

__all__ = ["RiskBot"]

# Seconds that a move waits, so that people can take in the one before it.
PACES = {turn.Reinforcing: 0.45, turn.Attacking: 0.25, turn.Battling: 0.25, turn.Occupying: 0.5}
QUICK = 0.2
PATIENCE = 25  # Rounds.


class RiskBot(Bot):
    def __init__(self, level: Level = "medium", seed: int | None = None) -> None:
        super().__init__(level, seed)
        # The attacks still to make, and how many armies the next "how many?" should get.
        self.attacks: list[Attack] = []
        self.armies: int | None = None
        self.deadline = 0.0

    def choose(self, observation: Observation, seconds: float = 1.0) -> Move:
        assert issubclass(observation.game, Risk)
        self.deadline = perf_counter() + seconds / 2
        self.pace = PACES.get(type(observation.view.phase), QUICK)
        front = Front(observation.game.world, observation.view, observation.seat)
        return self.decide(front, observation.moves)

    def decide(self, front: Front, moves: list[Any]) -> Move:
        picks = [move.territory for move in moves if isinstance(move, Pick)]
        match front.view.phase:
            case opening.Claiming() | opening.Garrisoning() | turn.Rewarding():
                return Pick(self.best_territory(front, picks))
            case turn.Trading() | turn.Reinforcing():
                return self.trade(front, moves, forced=not picks) or Pick(self.reinforce(front))
            case turn.Deploying():
                return min(self.armies or front.view.turn.reserve, front.view.turn.reserve)
            case turn.Attacking():
                return self.attack(front, moves) or "done"
            case turn.Battling(source, target):
                # Against two dice, stop short of rolling fewer than three.
                return 3 if front.armies[source] > 4 and front.armies[target] > 2 else 1
            case turn.Defending():
                return Roll(2)
            case turn.Occupying(source, target, least):
                return max(least, front.armies[source] - 1 - self.rearguard(front, source, target))
            case turn.Fortifying():
                idle = [t for t in picks if not front.enemies(t) and self.level != "easy"]
                return Pick(max(idle, key=front.armies.__getitem__)) if idle else "done"
            case turn.Routing(source):
                return Pick(self.destination(front, source, picks))
            case _:  # Marching takes every army that can go.
                return max(move for move in moves if isinstance(move, int))

    def best_territory(self, front: Front, picks: list[int]) -> int:
        """Choose the territory to claim, or to put a free army on."""
        if self.level == "easy":
            return self.random.choice(picks)
        appeal: dict[int, float] = {}
        for continent, members in enumerate(front.world.members):
            appeal |= dict.fromkeys(members, front.appeal(continent))
        if front.owners[picks[0]] not in (front.seat, None):  # A neutral army: hem the rival in.
            return max(picks, key=lambda t: front.threat(t) - front.armies[t])
        return max(picks, key=lambda t: (bool(front.enemies(t)), appeal[t], front.armies[t]))

    def trade(self, front: Front, moves: list[Any], *, forced: bool) -> Trade | None:
        sets = [move for move in moves if isinstance(move, Trade)]
        if not sets or not (forced or self.needs_armies(front)):
            return None

        def worth(trade: Trade) -> tuple[int, bool]:
            cards = [front.view.hand[place] for place in trade.cards]
            wild = sum(card.symbol == "wild" for card in cards)
            return -wild, any(card.territory in front.lands for card in cards)

        return max(sets, key=worth)

    def needs_armies(self, front: Front) -> bool:
        """Whether a set is better traded now than later, when it will be worth more."""
        value, reserve = front.view.set_value, front.view.turn.reserve
        if self.level != "strong" or len(front.rivals) == 1:
            return True
        if sum(front.armies[t] for t in front.lands) < 1.5 * value:
            return True
        gain = self.best_campaign(front, reserve + value)[0] - self.best_campaign(front, reserve)[0]
        return gain > value / 2

    def reinforce(self, front: Front) -> int:
        reserve = front.view.turn.reserve
        self.armies, self.attacks = None, []
        if self.level == "easy":
            return self.random.choice(front.borders)
        _, campaign = self.best_campaign(front, reserve)
        if campaign is None:
            return self.best_territory(front, front.borders)
        [(base, self.armies)] = front.supply(campaign, reserve).most_common(1)
        return base

    def attack(self, front: Front, moves: list[Any]) -> Attack | None:
        armies = front.armies
        legal = [move for move in moves if isinstance(move, Attack)]
        if self.level == "easy":
            wins = [move for move in legal if armies[move.source] > armies[move.target] + 1]
            return self.random.choice(wins) if wins else None
        promising = [move for move in legal if armies[move.source] > front.toll(move.target) + 1]
        if not (self.attacks and self.attacks[0] in promising):
            _, campaign = self.best_campaign(front, 0)
            self.attacks = campaign.attacks if campaign else []
        if self.attacks and self.attacks[0] in legal:
            return self.attacks.pop(0)
        # With no time to plan, or in a stand-off, take any fair fight.
        if perf_counter() > self.deadline or front.view.round > PATIENCE:
            return max(promising, key=lambda move: armies[move.source], default=None)
        return None

    def best_campaign(self, front: Front, reserve: int) -> tuple[float, Campaign | None]:
        """The campaign that should gain the most, if any is worth its losses."""
        # With many rivals, what we and one of them lose profits all the others.
        waste = 0.75 * (1 - 1 / len(front.rivals)) - 0.1
        card = 0 if front.view.turn.conquered else 2 + front.view.set_value / 3
        best: tuple[float, Campaign | None] = 0.0, None
        for goal in self.goals(front, reserve):
            campaign = front.plan(goal.targets, self.deadline)
            if campaign is None:
                break
            chance = front.chance(campaign, reserve)
            prize = goal.prize + card + 0.6 * len(campaign.attacks)
            gain = chance * prize - waste * sum(campaign.needs.values())
            if chance > 0.55 and gain > best[0]:
                best = gain, campaign
            if perf_counter() > self.deadline:
                break
        return best

    def goals(self, front: Front, reserve: int) -> Iterator[Goal]:
        """Yield the goals worth a look. A single territory is first, in case time runs out."""
        armies = front.armies
        edge: dict[int, int] = {}
        for source in front.borders:
            for target in front.enemies(source):
                lead = armies[source] + reserve - armies[target]
                edge[target] = max(lead, edge.get(target, lead))
        weak = [t for t in edge if edge[t] > 1]
        weak.sort(key=lambda t: (edge[t] < 3, armies[t], -edge[t]))
        home = front.world.members[max(range(len(front.world.members)), key=front.appeal)]
        # Land at home is worth a little, and an overwhelming army is no use standing still.
        singles = [
            Goal([t], 1.5 * (t in home) + 0.6 * armies[t] * (edge[t] > 3 * armies[t] + 15))
            for t in weak
        ]
        wanted = [goal for goal in singles if goal.prize]
        yield from wanted[:1] if front.view.turn.conquered else singles[:1]
        if self.level == "strong":
            yield from front.players_to_finish()
            yield from front.continents_to_break()
        yield from front.continents_to_take()
        yield from wanted

    def rearguard(self, front: Front, source: int, target: int) -> int:
        """How many spare armies stay behind after a conquest."""
        spare = front.armies[source] - 1
        if self.level == "easy":
            return 0
        behind, ahead = needs(front, self.attacks, source), needs(front, self.attacks, target)
        if behind or ahead:
            return round(spare * behind / (behind + ahead))
        if not front.enemies(source):
            return 0
        return spare if front.threat(source) > front.threat(target) else 0

    def destination(self, front: Front, source: int, picks: list[int]) -> int:
        """The border to fortify or, with none in reach, the next step towards one."""
        if borders := [t for t in picks if front.enemies(t)]:
            return self.best_territory(front, borders)
        nearest = list(front.borders)
        for territory in nearest:
            if territory in picks:
                break
            nearest += [t for t in front.neighbours[territory] if t not in nearest]
        return territory


def needs(front: Front, attacks: list[Attack], base: int) -> float:
    """The armies that the attacks which lead on from this territory should cost."""
    reached = {base}
    for attack in attacks:
        if attack.source in reached:
            reached.add(attack.target)
    return sum(map(front.toll, reached - {base}))
