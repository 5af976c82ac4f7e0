"""The compiled search, against the rules and against a plain solver."""

import random
from functools import cache
from importlib import import_module
from types import SimpleNamespace

import pytest

from turnhall.games.hex import Hex
from turnhall.games.hex.bot import ENGINE
from turnhall.games.hex.playouts import bridges
from turnhall.games.hex.rules import Options


@pytest.fixture(scope="module")
def engine():
    ENGINE.wait()
    names = {}
    for module in "board", "links", "search":
        names |= vars(import_module(f"{ENGINE.package}.{module}"))
    return SimpleNamespace(**names)


def has_won(size, cells, seat):
    return bool(Hex(options=Options(size), cells=list(cells)).shortest_chain(seat))


def with_stone(cells, cell, seat):
    return (*cells[:cell], seat, *cells[cell + 1 :])


@cache
def can_win(size, cells, seat):
    """With best play, for the seat to move."""
    if has_won(size, [seat if owner is None else owner for owner in cells], seat):
        empty = [cell for cell, owner in enumerate(cells) if owner is None]
        return has_won(size, cells, seat) or any(
            not can_win(size, with_stone(cells, cell, seat), 1 - seat) for cell in empty
        )
    return False


def endgames(size, empty, count):
    source = random.Random(size)
    while count:
        cells = [None] * empty + [index % 2 for index in range(size * size - empty)]
        source.shuffle(cells)
        if not any(has_won(size, cells, seat) for seat in (0, 1)):
            count -= 1
            yield tuple(cells)


def last_playout(engine, size, cells, seed):
    """The full board of one simulation, and whether it was counted as won by seat 0, to move."""
    search = engine.Search(size, cells, 0, seed, 0)
    engine.simulate(search._board, *search.tree, search._walk, 1, 99)
    board = [int(owner) - 1 for owner in search._board.owners[: size * size]]
    return board, search.tree.rows[0, engine.WON].max() > 0


@pytest.mark.parametrize("size", [3, 8, 11, 19])
def test_a_playout_fills_the_board_and_names_the_winner(engine, size):
    for seed in range(60):
        board, won = last_playout(engine, size, [None] * size * size, seed)
        assert board.count(0) - board.count(1) == size % 2
        assert won == has_won(size, board, 0)


def test_a_playout_seldom_lets_a_bridge_be_cut(engine):
    cells = [None] * 121
    cells[49] = cells[70] = 0
    [pair] = bridges(11, cells)
    boards = [last_playout(engine, 11, cells, seed)[0] for seed in range(200)]
    assert sum(all(board[cell] == 1 for cell in pair) for board in boards) < 25  # Blindly, 50.


def links(engine, size, cells, seat):
    board = engine.new_board(size, cells, seat, 0)
    return engine.side_to_side(board, engine.new_store(), seat + 1, 10**6)


def test_every_link_found_wins_within_its_carrier(engine):
    found = 0
    for cells in endgames(6, 12, 40):
        for seat in 0, 1:
            for carrier, key in links(engine, 6, cells, seat):
                alone = tuple(
                    1 - seat if owner is None and not carrier >> cell & 1 else owner
                    for cell, owner in enumerate(cells)
                )
                assert not can_win(
                    6, alone if key is None else with_stone(alone, key, seat), 1 - seat
                )
                found += 1
    assert found > 40


@pytest.mark.parametrize("size", [9, 19])
def test_bridges_and_third_row_templates_join_the_sides(engine, size):
    rows = range(2, size - 2, 2)
    stones = [row * size + size * 2 // 3 - row // 2 + 1 for row in rows]
    cells = [0 if cell in stones else None for cell in range(size * size)]
    assert any(link.key is None for link in links(engine, size, cells, 0))
    cells[stones[1]] = 1
    assert all(link.key is not None for link in links(engine, size, cells, 0))


def test_the_search_solves_endgames_as_a_plain_solver_does(engine):
    results = set()
    for cells in endgames(5, 9, 30):
        search = engine.Search(5, cells, 0, 0, 0.1)
        search.run(lambda: 1.0, limit=100_000)
        won = can_win(5, cells, 0)
        assert (search.won, search.lost) == (won, not won)
        assert not won or not can_win(5, with_stone(cells, search.best(), 0), 1)
        results.add(won)
    assert results == {True, False}


def test_a_full_tree_stops_growing_and_the_search_goes_on(engine):
    search = engine.Search(11, [None] * 121, 0, 0, 0)
    search.run(lambda: 1.0, limit=5000)
    assert search._walk.used == len(search.tree.nodes) < 20
    assert search.tree.nodes[0].visits >= 5000
