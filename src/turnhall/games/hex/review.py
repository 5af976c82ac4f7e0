"""Judge a position for a review: by a fixed amount of work, and fairly to both players.

A search flatters whoever is to move. So half of the work goes to the position after the best move,
where it flatters the opponent, and the two opinions are averaged.
"""

from random import Random

from msgspec.structs import replace

from turnhall import Seat
from turnhall.bots import Candidate, Judgement
from turnhall.bots.log_odds import chance_of, log_odds
from turnhall.bots.work import Meter
from turnhall.games.hex.openings import fair_openings
from turnhall.games.hex.playouts import winning_cells
from turnhall.games.hex.rules import Hex, Move

# The log-odds of winning, over those of the search's win rate. From scripts/calibrate_hex.py.
SLOPE = 1.5
# What the engine does between two looks at the clock takes an ordinary core about this long.
_STEP_SECONDS = 0.0002
# In a lost position, enough simulations to find a stubborn move.
_LAST_STAND = 2000


def review(game: Hex, seconds: float, seed: int) -> Judgement:
    """The engine must be ready."""
    size, seat = game.options.size, game.to_move
    looker = _Looker(size, seconds, seed)
    line: list[Move]
    if game.options.swap and game.played == 0:
        cells = fair_openings(size)
        candidates, line = [Candidate(cell, 0.5, 1 / len(cells)) for cell in cells], [cells[0]]
    else:
        candidates, line = looker.look_twice(game.cells, seat)
    if game.options.swap and game.played == 1:
        # A swap hands this very position to the opponent.
        best = candidates[0]
        swap = Candidate("swap", 1 - best.chance, best.weight, proven=best.proven)
        candidates = sorted([*candidates, swap], key=lambda each: -each.chance)
        candidates = [replace(each, weight=each.weight / (1 + swap.weight)) for each in candidates]
        line = line if candidates[0].move == line[0] else [candidates[0].move]
    best = candidates[0]
    chances = [best.chance, 1 - best.chance][:: -1 if seat else 1]
    return Judgement(
        chances, candidates, line, best.ends_in, best.proven, looker.meter.was_cut_short
    )


class _Looker:
    def __init__(self, size: int, seconds: float, seed: int) -> None:
        self._size, self._seconds, self._random = size, seconds / 2, Random(seed)
        self.meter = Meter(_STEP_SECONDS, seconds)

    def look_twice(
        self, cells: list[Seat | None], seat: Seat
    ) -> tuple[list[Candidate], list[Move]]:
        """The candidates, best first, and the expected line."""
        candidates = self._look(cells, seat)[0]
        if candidates[0].ends_in == 1:
            return candidates, [candidates[0].move]
        # A move that was tried far less has a less sure win rate, so it cannot be the best.
        enough = candidates[0].weight / 2
        best = max((c for c in candidates if c.weight >= enough), key=lambda c: c.chance)
        if best.proven or best.ends_in:
            return candidates, [best.move]
        others = [each for each in candidates if each is not best]
        [reply, *_], line = self._look(
            [*cells[: best.move], seat, *cells[best.move + 1 :]], 1 - seat
        )
        if reply.proven or reply.ends_in:
            best = replace(best, chance=1 - reply.chance, proven=True)
            if reply.chance == 0 or not others:
                # Other moves may never have been tried, so only a win is a proof of the position.
                sure = best if best.chance else replace(best, chance=0.01, proven=False)
                return [replace(sure, weight=1.0)], [best.move, *line]
            # The second opinion is 0, and the first look liked the other moves even less.
            others = [replace(c, chance=_corrected(c, 0).chance / 2) for c in others]
            return [*others, best], [others[0].move]
        shift = -(log_odds(best.chance) + log_odds(reply.chance)) / 2
        others = [replace(each, chance=min(each.chance, best.chance)) for each in others]
        return [_corrected(each, shift) for each in (best, *others)], [best.move, *line]

    def _look(self, cells: list[Seat | None], seat: Seat) -> tuple[list[Candidate], list[int]]:
        from turnhall.games.hex.engine import Search

        if wins := winning_cells(self._size, cells, seat):
            return [Candidate(cell, 1.0, 1 / len(wins), 1) for cell in wins], wins[:1]
        blocks = winning_cells(self._size, cells, 1 - seat)
        if len(blocks) > 1:
            return [Candidate(cell, 0.0, 1 / len(blocks), 2) for cell in blocks], blocks[:2]
        deadline = self.meter() + self._seconds

        def begin() -> Search:
            return Search(self._size, cells, seat, self._random.getrandbits(63), self._seconds)

        search = begin()
        search.run(lambda: max(deadline - self.meter(), 0))
        if search.lost:
            if blocks:
                return [Candidate(blocks[0], 0.0, 1.0, proven=True)], blocks
            search = begin()
            search.run(lambda: 1, proving=False, limit=_LAST_STAND)
            return [replace(c, chance=0.0, proven=True) for c in search.candidates()], search.line()
        return search.candidates(), search.line()


def _corrected(candidate: Candidate, shift: float) -> Candidate:
    return replace(candidate, chance=chance_of(SLOPE * (log_odds(candidate.chance) + shift)))
