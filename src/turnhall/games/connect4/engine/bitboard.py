"""A position as two integers: `own`, the discs of the side to move, and `taken`, all the discs.

Bit `7 * column + row` is one place. The spare bit on top of each column stops lines wrapping.
"""

from collections.abc import Sequence

from turnhall import Seat
from turnhall.bots.kernels import count_bits, inline

PLACES = 42
COLUMN = 0b111111
BOTTOM = sum(1 << 7 * column for column in range(7))
BOARD = BOTTOM * COLUMN
# Counting from 1 at the bottom. When columns fill in turn, the first player gets the odd rows.
ODD_ROWS = BOTTOM * 0b010101
EVEN_ROWS = BOTTOM * 0b101010


def position(columns: Sequence[Sequence[Seat]], seat: Seat) -> tuple[int, int]:
    own = taken = 0
    for column, discs in enumerate(columns):
        for row, disc in enumerate(discs):
            taken |= 1 << 7 * column + row
            own |= (disc == seat) << 7 * column + row
    return own, taken


def drop(taken: int, column: int) -> int:
    """The place where a disc would land in this column, or 0 if the column is full."""
    return playable(taken) & COLUMN << 7 * column


@inline
def playable(taken: int) -> int:
    return (taken + BOTTOM) & BOARD


@inline
def threats(discs: int, taken: int) -> int:
    """The empty places that would give these discs a line of four."""
    upright = (discs << 1) & (discs << 2) & (discs << 3)
    return (upright | _gaps(discs, 6) | _gaps(discs, 7) | _gaps(discs, 8)) & (BOARD ^ taken)


@inline
def _gaps(discs: int, step: int) -> int:
    before, after = discs << step, discs >> step
    two_before, two_after = before & (before << step), after & (after >> step)
    return two_before & (after | discs << 3 * step) | two_after & (before | discs >> 3 * step)


@inline
def fours(discs: int, step: int) -> int:
    """The first place of each line of four. Steps of 1, 6, 7 and 8 go in the four directions."""
    pairs = discs & discs >> step
    return pairs & pairs >> 2 * step


@inline
def has_four(discs: int) -> bool:
    return fours(discs, 1) | fours(discs, 6) | fours(discs, 7) | fours(discs, 8) != 0


@inline
def safe_moves(taken: int, dangers: int) -> int:
    """The moves after which the opponent, whose threats are `dangers`, cannot win at once."""
    moves = playable(taken)
    forced = moves & dangers
    if forced:
        moves = 0 if forced & (forced - 1) else forced
    return moves & ~(dangers >> 1)


@inline
def _above(places: int) -> int:
    """Everything over the lowest of these places in each column."""
    spread = places | BOTTOM << 6
    return ~(spread ^ (spread - BOTTOM)) & BOARD


@inline
def follow_up(discs: int, taken: int, own_threats: int) -> int:
    """The result that the last mover can force by always playing on top of the opponent's disc.

    1 is a win, 0 is at least a draw, and -1 means that nothing is sure. Columns with an odd number
    of free places pair off, so their next places are counted as the opponent's.
    """
    now = playable(taken)
    rows = EVEN_ROWS
    if count_bits(taken) & 1:
        # The first player needs a threat in an odd row, whose column then fills the other way.
        anchors = own_threats & ODD_ROWS & ~now
        if not anchors:
            return -1
        lowest = anchors & -anchors
        rows ^= COLUMN << 7 * (count_bits(lowest - 1) // 7)
    ours = rows & ~taken & ~now
    theirs = BOARD & ~discs & ~ours & ~_above(own_threats & ours)
    if has_four(theirs):
        return -1
    return 1 if has_four(discs | ours) else 0


@inline
def mirror(bits: int) -> int:
    flipped = 0
    for column in range(7):
        flipped |= (bits >> 7 * column & 0x7F) << 7 * (6 - column)
    return flipped
