"""Say which positions of Connect 4 are the same, to refuse analysis of a running match."""

from collections.abc import Iterator

from msgspec.structs import replace

from turnhall.games.connect4.rules import Connect4


def images(game: Connect4) -> list[object]:
    return [game.columns, game.columns[::-1]]


def earlier(game: Connect4) -> Iterator[Connect4]:
    mover, columns = 1 - game.to_move, game.columns
    for at, discs in enumerate(columns):
        if discs[-1:] == [mover]:
            yield replace(game, columns=[*columns[:at], discs[:-1], *columns[at + 1 :]])
