"""Judge a position for a review: by a fixed number of simulations, with calibrated chances."""

from collections import defaultdict
from random import Random
from statistics import fmean
from typing import NamedTuple

from msgspec.structs import replace

from turnhall.bots import Candidate, Judgement
from turnhall.bots.log_odds import chance_of, log_odds
from turnhall.games.hex.endings import Found, at_once, last_stand
from turnhall.games.hex.openings import fair_openings
from turnhall.games.hex.playouts import winning_cells
from turnhall.games.hex.rules import Hex, Move

# The log-odds of winning, over those that the search gives. From scripts/calibrate_hex.py.
SLOPE = 1.5
# A simulation takes an ordinary core about this long for each cell of the board.
_CELL_SECONDS = 1.8e-6
# The work is shared among searches. One long search is stronger, but its chances vary far more.
_SEARCHES = 6


class _Opinion(NamedTuple):
    chance: float
    candidates: list[Candidate]
    line: list[int]


def review(game: Hex, seconds: float, seed: int) -> Judgement:
    """The engine must be ready."""
    seat = game.to_move
    line: list[Move]
    if game.options.swap and game.played == 0:
        cells = fair_openings(game.options.size)
        candidates, line = [Candidate(cell, 0.5, 1 / len(cells)) for cell in cells], [cells[0]]
    else:
        candidates, line = _look(game, int(seconds / _CELL_SECONDS / len(game.cells)), seed)
    if game.options.swap and game.played == 1:
        # A swap hands this very position to the opponent.
        best = candidates[0]
        swap = Candidate("swap", 1 - best.chance, best.weight, proven=best.proven)
        candidates = sorted([*candidates, swap], key=lambda each: -each.chance)
        candidates = [replace(each, weight=each.weight / (1 + swap.weight)) for each in candidates]
        line = line if candidates[0].move == line[0] else [candidates[0].move]
    best = candidates[0]
    chances = [best.chance, 1 - best.chance][:: -1 if seat else 1]
    return Judgement(chances, candidates, line, best.ends_in, best.proven)


def _look(game: Hex, simulations: int, seed: int) -> Found:
    from turnhall.games.hex.engine import Search

    size, cells, seat = game.options.size, game.cells, game.to_move
    if found := at_once(winning_cells(size, cells, seat), winning_cells(size, cells, 1 - seat)):
        return found
    opinions, random = [], Random(seed)
    for _ in range(_SEARCHES):
        search = Search(size, cells, seat, random.getrandbits(63))
        search.run(lambda: 1, limit=2 + simulations // _SEARCHES)
        if search.won:
            return search.candidates(), [*search.line()]
        if search.lost:
            search = Search(size, cells, seat, random.getrandbits(63))
            return last_stand(search, lambda: 1, 2 + simulations)
        opinions.append(_Opinion(search.chance, search.candidates(), search.line()))
    return _combined(opinions)


def _combined(opinions: list[_Opinion]) -> Found:
    by_move = defaultdict(list)
    for opinion in opinions:
        for each in opinion.candidates:
            by_move[each.move].append(each)
    lines = {opinion.line[0]: opinion.line for opinion in opinions}
    weights = {move: sum(c.weight for c in each) / len(opinions) for move, each in by_move.items()}
    odds = {
        move: log_odds(fmean([c.chance for c in each], [c.weight for c in each]))
        for move, each in by_move.items()
    }
    best = max(lines, key=weights.__getitem__)
    # A move's chance counts the opponent's poor tries, and the position's counts the mover's own.
    # The truth lies between them.
    fair = log_odds(fmean((each.chance + each.candidates[0].chance) / 2 for each in opinions))
    # A move that was tried less has a less sure chance, so it is given no more than the best.
    return [
        Candidate(move, chance_of(SLOPE * (fair + min(0, odds[move] - odds[best]))), weights[move])
        for move in sorted(weights, key=lambda move: (move != best, -weights[move]))
    ], [*lines[best]]
