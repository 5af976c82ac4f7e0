"""The sheet's pictures show what the tiles' names say."""

from functools import cache
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from turnhall.games.tarnwood import board
from turnhall.games.tarnwood.land import TILES

SIZE = 100
COLOURS = {"L": "#3a97c4", "W": "#37855b", "P": "#f6e7bd", ".": "#b4cf70"}


@cache
def whole_sheet():
    size = board.ART.columns * SIZE, board.ART.rows * SIZE
    with Image.open(Path(board.__file__).parent / board.ART.file) as image:
        return np.asarray(image.resize(size, Image.Resampling.BOX), dtype=float)


def side_up(tile, side):
    """A tile's pixels, turned so that this side is at the top."""
    x, y, *_ = board.ART[tile].cell
    return np.rot90(whole_sheet()[y * SIZE : (y + 1) * SIZE, x * SIZE : (x + 1) * SIZE], side)


def ground(pixels):
    """The letter of the terrain whose colour is nearest."""
    mean = pixels.mean(axis=(0, 1))
    return min(COLOURS, key=lambda k: np.linalg.norm(mean - [*bytes.fromhex(COLOURS[k][1:])]))


def test_each_edge_shows_its_terrain():
    shown = ["".join(ground(side_up(tile, n)[1:3, 48:52]) for n in range(4)) for tile in TILES]
    assert shown == [tile.upper() for tile in TILES]


@pytest.mark.parametrize("letter", COLOURS)
def test_any_two_like_edges_join(letter):
    sides = [(tile, n) for tile in TILES for n in range(4) if tile[n].upper() == letter]
    edges = np.array([side_up(*side)[0] for side in sides])
    # A neighbour's edge runs the other way. Means of five pixels forgive the leaves of a tree.
    steps = (edges[:, None] - edges[None, :, ::-1]).reshape(len(sides), len(sides), -1, 5, 3)
    assert np.abs(steps.mean(axis=3)).max() < 24
