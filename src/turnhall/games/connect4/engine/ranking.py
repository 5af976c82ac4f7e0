"""Guess which move is best. The solver is exact in any order, but far quicker in a good one."""

from turnhall.bots.kernels import count_bits, inline
from turnhall.games.connect4.engine.bitboard import (
    BOARD,
    EVEN_ROWS,
    ODD_ROWS,
    fours,
    playable,
    safe_moves,
)


@inline
def promise(own: int, taken: int, move: int, made: int, dangers: int) -> int:
    """Score a move by how likely it is to be the best.

    `made` is the mover's threats after the move, and `dangers` is the opponent's. The weights are
    those that searched the fewest nodes in random openings.
    """
    if not safe_moves(taken | move, made):
        return 1000
    now = playable(taken | move)
    lasting = made & ~now & ~(dangers << 1)
    own_rows = EVEN_ROWS if count_bits(taken) & 1 else ODD_ROWS
    lines = _lines(own, taken, move, 6) + _lines(own, taken, move, 7) + _lines(own, taken, move, 8)
    return (
        28 * count_bits(made & now)
        - 10 * count_bits(made & move << 1)
        + 16 * count_bits(lasting)
        + 12 * count_bits(lasting & own_rows)
        + 2 * lines
        - abs(count_bits(move - 1) // 7 - 3)
    )


@inline
def _lines(own: int, taken: int, move: int, step: int) -> int:
    """How many possible fours a move begins or blocks in one direction. One begun counts twice."""
    through = _reaching(move, step)
    ours = fours(own | BOARD ^ taken, step) & through
    theirs = fours(BOARD ^ own, step) & through
    return count_bits(ours) + count_bits(ours & _reaching(own, step)) + count_bits(theirs)


@inline
def _reaching(places: int, step: int) -> int:
    """The first place of each line of four that has any of these."""
    pairs = places | places >> step
    return pairs | pairs >> 2 * step
