"""Choose and judge the first stone under the swap rule. Playouts cannot, so they go by a rule."""

from msgspec.structs import replace

from turnhall.bots import Candidate
from turnhall.games.hex.endings import Found
from turnhall.games.hex.rules import Hex, Move


def fair_openings(size: int) -> list[int]:
    """First stones near an acute corner, which are about as good to keep as to swap."""
    cells = [size] if size < 6 else [size, size + 2, 2 * size]
    return [*cells, *(size * size - 1 - cell for cell in cells)]


def is_strong_opening(size: int, cell: int) -> bool:
    """Whether a first stone is worth swapping.

    It is weak near its own two sides, unless it lies between the obtuse corners.
    """
    row, column = divmod(cell, size)
    weak_rows = 2 if size == 4 else 1 if size < 8 else 2 if size < 15 else 3
    return row + column == size - 1 or min(row, size - 1 - row) >= weak_rows


def with_swap(game: Hex, candidates: list[Candidate], line: list[Move], *, searched: bool) -> Found:
    """Add the swap to the candidate moves. A swap trades the two sides' chances."""
    chance, proven = candidates[0].chance, candidates[0].proven
    by_rule = is_strong_opening(game.options.size, game.cells.index(0))
    swaps = chance < 0.5 if searched or proven else by_rule
    if swaps != (chance < 0.5):  # The playouts' lean is slight, and the wrong way.
        shift = 1 - 2 * chance
        candidates = [replace(c, chance=min(max(c.chance + shift, 0.01), 0.99)) for c in candidates]
    swap = Candidate("swap", 1 - candidates[0].chance, float(swaps), proven=proven)
    if swaps:
        return [swap, *(replace(each, weight=0.0) for each in candidates)], ["swap"]
    return [*candidates, swap], line
