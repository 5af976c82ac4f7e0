"""The bot of every game that has none of its own."""

import sys
from collections import Counter
from collections.abc import Hashable, Sequence
from functools import cached_property
from random import Random
from time import perf_counter
from typing import Any, NamedTuple

from msgspec.structs import replace

from turnhall.bots.alpha_beta import AlphaBeta
from turnhall.bots.bot import Bot, Judgement, Level
from turnhall.bots.estimating import Estimate
from turnhall.bots.judging import Judge
from turnhall.bots.lookahead import Lookahead
from turnhall.bots.playouts import Playouts
from turnhall.bots.sandbox import Sandbox
from turnhall.bots.step_cost import meter_for
from turnhall.bots.tree import Tree
from turnhall.rules.match import Observation
from turnhall.rules.vetting import overrides


class Skill(NamedTuple):
    depth: int  # How many moves ahead it sees exactly.
    simulations: int  # For each move that it considers.
    slips: float  # How often it plays with no simulations at all.
    # The largest share of its time for simulations, so that levels differ even with slow rules.
    share: float
    # With an estimate: the longest variation of alpha-beta, and the share of the moves that get
    # playouts.
    plies: int
    sight: float


SKILLS: dict[Level, Skill] = {
    "random": Skill(depth=0, simulations=0, slips=1.0, share=0.0, plies=0, sight=0.0),
    "easy": Skill(depth=1, simulations=3, slips=0.3, share=0.1, plies=1, sight=0.25),
    "medium": Skill(depth=2, simulations=20, slips=0.0, share=0.25, plies=4, sight=0.5),
    "strong": Skill(depth=64, simulations=sys.maxsize, slips=0.0, share=1.0, plies=128, sight=1.0),
}

# The rest of its time is a margin for the last step of the rules, and for freeing the tree.
_THINKING_SHARE = 0.9
_MARGIN_SECONDS = 0.0005
_LOOKAHEAD_SHARE = 0.35
# No level overlooks a move when it has no more than this many.
_ALWAYS_SEEN = 6
_MOST_PLAYOUTS = 2000
_TACTICS_SHARE = 0.15


class SearchBot(Bot):
    """Plays any game that has `imagine`, as every `OpenGame` does, and any other at random."""

    def choose(self, observation: Observation, seconds: float = 1.0) -> Any:
        start, seconds = perf_counter(), seconds * _THINKING_SHARE - _MARGIN_SECONDS
        moves = observation.moves
        if len(moves) < 2 or not overrides(observation.game, "imagine"):
            return self.random.choice(moves)
        skill = SKILLS[self.level]
        if has_estimate(type(self)):
            return self._choose_by_estimate(observation, skill, start + seconds)
        sandbox = Sandbox(observation, self.random, start + seconds * _LOOKAHEAD_SHARE)
        lookahead = Lookahead(sandbox)
        if sandbox.rules.has_one_view:
            lookahead.run(skill.depth)
        moves = lookahead.moves
        if len(moves) == 1 or self.random.random() < skill.slips:
            return self.random.choice(moves)
        if lookahead.is_complete:  # These moves are equally good, so thinking longer gains nothing.
            skill = min(skill, SKILLS["medium"])
        sandbox.deadline = min(start + seconds, perf_counter() + seconds * skill.share)
        tree = Tree(sandbox, moves)
        tree.grow(skill.simulations * len(moves))
        return tree.best()

    def estimate(self, game: Any) -> Sequence[float]:
        """A number for each seat of an unfinished match: higher is better, on any scale. Optional.

        `game` is a whole state, as `imagine` makes it.
        """
        raise NotImplementedError

    def judge(self, observation: Observation, seconds: float = 1.0) -> Judgement:
        """Judge a position at full strength, whatever the level. The game must have `imagine`."""
        deadline = perf_counter() + seconds * _THINKING_SHARE - _MARGIN_SECONDS
        return Judge(Sandbox(observation, self.random, deadline), self._own_estimate).judgement()

    def review(self, observation: Observation, seconds: float = 1.0, seed: int = 0) -> Judgement:
        meter = meter_for(observation, self._own_estimate, seconds)
        sandbox = Sandbox(observation, Random(seed), seconds, meter)
        judgement = Judge(sandbox, self._own_estimate).judgement()
        return replace(judgement, provisional=meter.was_cut_short)

    @property
    def _own_estimate(self) -> Estimate | None:
        return self.estimate if has_estimate(type(self)) else None

    def _choose_by_estimate(self, observation: Observation, skill: Skill, deadline: float) -> Any:
        moves, slips = observation.moves, self.random.random() < skill.slips
        sandbox = Sandbox(observation, self.random, deadline)
        if sandbox.rules.has_one_view:
            search = AlphaBeta(sandbox, self.estimate, self._played)
            if search.run(skill.plies, skill.share):
                return self.random.choice(moves) if slips and not search.is_won else search.choose()
            sandbox.deadline = deadline
            lookahead = Lookahead(Sandbox(observation, self.random, sandbox.after(_TACTICS_SHARE)))
            lookahead.run(min(skill.depth, SKILLS["medium"].depth))
            moves = lookahead.moves
        if slips or len(moves) == 1:
            return self.random.choice(moves)
        seen = min(len(moves), max(_ALWAYS_SEEN, round(len(moves) * skill.sight)))
        sandbox.deadline = sandbox.after(skill.share)
        playouts = Playouts(sandbox, self.estimate, self.random.sample(moves, seen))
        return playouts.choose(min(skill.simulations, _MOST_PLAYOUTS))

    @cached_property
    def _played(self) -> Counter[tuple[float, Hashable]]:
        return Counter()


def has_estimate(bot: type[Bot]) -> bool:
    return issubclass(bot, SearchBot) and bot.estimate is not SearchBot.estimate
