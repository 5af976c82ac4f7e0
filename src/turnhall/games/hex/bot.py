"""A Hex player. The upper levels search with a network, and the lower ones go by playouts."""

from time import perf_counter
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from turnhall import Observation, Seat
from turnhall.bots import Bot, Candidate, Judgement, Level, SearchBot
from turnhall.bots.compiling import Engine
from turnhall.games.hex.endings import Found, at_once, last_stand
from turnhall.games.hex.openings import fair_openings, with_swap
from turnhall.games.hex.playouts import fill, weigh, winning_cells
from turnhall.games.hex.review import review
from turnhall.games.hex.rules import Hex, Move

if TYPE_CHECKING:
    from turnhall.games.hex.engine import Search, Tree

__all__ = ["HexBot"]

ENGINE = Engine("turnhall.games.hex.engine")

PLAYOUTS: dict[Level, int] = {"beginner": 10, "easy": 30, "casual": 90, "medium": 1000}
# These neither save bridges nor block a win.
CARELESS = "beginner", "easy"
# The most that each level searches for a move, if it has the time.
SIMULATIONS: dict[Level, int] = {
    "skilled": 1,
    "advanced": 4,
    "tough": 100,
    "strong": 10_000_000,
}
# `skilled` draws its move by the network's priors, raised to this power.
CARE = 1.15


class Plan(NamedTuple):
    """The position after the bot's last move, and what its search found there."""

    cells: list[Seat | None]
    seat: Seat
    tree: "Tree"


class HexBot(Bot):
    levels = ("beginner", "easy", "casual", "medium", "skilled", "advanced", "tough", "strong")

    def __init__(self, level: Level = "medium", seed: int | None = None) -> None:
        super().__init__(level, seed)
        self.plan: Plan | None = None
        if level in SIMULATIONS:
            ENGINE.start()

    def prepare(self) -> None:
        if self.level in SIMULATIONS:
            ENGINE.wait()

    def choose(self, observation: Observation, seconds: float = 1.0) -> Move:
        moves: list[Move] = observation.moves
        move = moves[0] if len(moves) == 1 else self._think(observation, _deadline(seconds))[1][0]
        # A variant that extends Hex inherits this bot, and may not allow its choice.
        return move if move in moves else self.random.choice(moves)

    def judge(self, observation: Observation, seconds: float = 1.0) -> Judgement:
        was_ready = ENGINE.ready
        candidates, line = self._think(observation, _deadline(seconds))
        candidates = [each for each in candidates if each.move in observation.moves]
        best = candidates[0] if candidates else Candidate(observation.moves[0], 0.5, 1.0)
        chances = [best.chance, 1 - best.chance][:: -1 if observation.seat else 1]
        line = line if line[0] == best.move else [best.move]
        stood_in = self.level in SIMULATIONS and not was_ready
        return Judgement(chances, candidates or [best], line, best.ends_in, best.proven, stood_in)

    def review(self, observation: Observation, seconds: float = 1.0, seed: int = 0) -> Judgement:
        if observation.game is not Hex:  # A variant may have other ways to win.
            return SearchBot().review(observation, seconds, seed)
        ENGINE.wait()
        return review(observation.view, seconds, seed)

    def _think(self, observation: Observation, deadline: float) -> Found:
        game: Hex = observation.view
        size, seat = game.options.size, observation.seat
        if game.options.swap and game.played == 0:
            cells = fair_openings(size)
            self.random.shuffle(cells)
            return [Candidate(cell, 0.5, 1 / len(cells)) for cell in cells], [cells[0]]
        blocks = [] if self.level in CARELESS else winning_cells(size, game.cells, 1 - seat)
        if found := at_once(winning_cells(size, game.cells, seat), blocks):
            return found
        line: list[Move]
        searches = self.level in SIMULATIONS and ENGINE.ready
        if searches:
            candidates, line = self._search(game, seat, deadline)
        else:
            candidates = self._glance(game, seat, deadline)
            line = [candidates[0].move]
        if blocks and line[0] != blocks[0]:
            return [replace(candidates[0], move=blocks[0], weight=1.0)], [blocks[0]]
        if "swap" in observation.moves:
            return with_swap(game, candidates, line, searched=searches)
        return candidates, line

    def _glance(self, game: Hex, seat: Seat, deadline: float) -> list[Candidate]:
        size, careful = game.options.size, self.level not in CARELESS
        count = PLAYOUTS.get(self.level, PLAYOUTS["medium"])
        owned = fill(size, game.cells, count, self.random, careful=careful)
        return weigh(size, game.cells, seat, owned, count, deadline)

    def _search(self, game: Hex, seat: Seat, deadline: float) -> Found:
        from turnhall.games.hex.engine import Search

        def left() -> float:
            return deadline - perf_counter()

        def begin(kept: "Tree | None") -> "Search":
            seed = self.random.getrandbits(63)
            return Search(game.options.size, game.cells, seat, seed, kept)

        search = begin(self._recall(game.cells, seat))
        if self.level == "skilled":
            [cell] = self.random.choices(range(len(game.cells)), (search.priors**CARE).tolist())
            return [Candidate(cell, search.candidates()[0].chance, 1.0)], [cell]
        search.run(left, limit=SIMULATIONS[self.level])
        if search.lost:
            return last_stand(begin(None), left, SIMULATIONS[self.level])
        if tree := search.tree.after(best := search.best()):
            self.plan = Plan([*game.cells[:best], seat, *game.cells[best + 1 :]], seat, tree)
        return search.candidates(), [*search.line()]

    def _recall(self, cells: list[Seat | None], seat: Seat) -> "Tree | None":
        """The kept tree, if all that has happened since is one stone of the opponent's."""
        plan, self.plan = self.plan, None
        if not plan or plan.seat != seat or len(plan.cells) != len(cells):
            return None
        changes = [cell for cell, owner in enumerate(plan.cells) if owner != cells[cell]]
        if [(plan.cells[cell], cells[cell]) for cell in changes] != [(None, 1 - seat)]:
            return None
        return plan.tree.after(changes[0])


def _deadline(seconds: float) -> float:
    """When to stop searching. It leaves time for the last batch of work and for the result."""
    return perf_counter() + 0.97 * seconds - 0.002
