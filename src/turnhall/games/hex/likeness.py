"""Say which positions of Hex are the same, to refuse analysis of a running match."""

from collections.abc import Iterator

from msgspec.structs import replace

from turnhall.games.hex.rules import Hex

_EMPTY = 2
_OTHER_COLOUR = bytes.maketrans(b"\0\1", b"\1\0")


def images(game: Hex) -> list[bytes]:
    """The board as it is and turned half way round, with the mover joining top to bottom."""
    cells, size = (
        bytes([_EMPTY if cell is None else cell for cell in game.cells]),
        game.options.size,
    )
    if game.to_move:
        cells = b"".join([cells[column::size] for column in range(size)]).translate(_OTHER_COLOUR)
    return [cells, cells[::-1]]


def earlier(game: Hex) -> Iterator[Hex]:
    mover, cells = 1 - game.to_move, game.cells
    for cell, stone in enumerate(cells):
        if stone == mover:
            yield replace(game, cells=[*cells[:cell], None, *cells[cell + 1 :]], to_move=mover)
