"""The compiled search, against the rules and against a plain solver."""

import random
from functools import cache

import pytest

from turnhall.games.hex import Hex
from turnhall.games.hex.rules import Options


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
        search = engine.Search(5, cells, 0, 0)
        search.run(lambda: 1.0, limit=100_000)
        won = can_win(5, cells, 0)
        assert (search.won, search.lost) == (won, not won)
        assert not won or not can_win(5, with_stone(cells, search.best(), 0), 1)
        results.add(won)
    assert results == {True, False}


def test_a_search_ends_when_its_tree_is_full(engine, monkeypatch):
    monkeypatch.setattr("turnhall.games.hex.engine.search.TREE_BYTES", 10_000)
    search = engine.Search(11, [None] * 121, 0, 0)
    search.run(lambda: 1.0)
    assert search.tree.nodes[0].visits == len(search.tree.nodes) == 19


def test_a_position_reached_by_two_orders_of_moves_is_judged_once(engine):
    search, values = engine.Search(11, [None] * 121, 0, 0), []
    for cells in [60, 40, 50], [50, 40, 60], [40, 60, 50]:
        for given in 1, 2, 3:
            search._walk.cells[:3], search._walk.given = cells, given
            search._simulate(1, 99)
        values.append(search.tree.nodes[search._walk.nodes[3]].total)
    assert values[0] == values[1] != values[2]


def test_a_kept_tree_holds_the_busiest_nodes_with_their_links(engine, monkeypatch):
    monkeypatch.setattr("turnhall.games.hex.engine.tree.KEPT_BYTES", 10_000)
    search = engine.Search(11, [None] * 121, 0, 0)
    search.run(lambda: 1.0, limit=300)
    best, *line = search.line()
    kept = search.tree.after(best)
    assert len(kept.nodes) == 19
    later = engine.Search(11, with_stone([None] * 121, best, 0), 1, 0, kept)
    assert later.line()[:2] == line[:2]
