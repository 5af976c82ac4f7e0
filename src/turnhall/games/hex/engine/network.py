"""The network that says which moves look good, and who is winning. `scripts/train_hex` trains it.

It is convolutional, so it serves every size. It runs on 16-bit integers, which a processor
multiplies faster than floats.
"""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files

import numpy as np

from turnhall.bots.kernels import Array, Record, inline, kernel, record
from turnhall.games.hex.engine.board import BOARD, POINTS
from turnhall.games.hex.engine.features import CHANNELS, FEATURES, GRID, ONE, PICTURE, describe
from turnhall.games.hex.engine.vectors import add_products, aligned, load, rectify

# The layers are a stem, two for each residual block, and one each for the policy and the value.
BLOCKS, HIDDEN = 5, 64
POLICY, VALUE, LAYERS = range(2 * BLOCKS + 1, 2 * BLOCKS + 4)
# These layers are told a summary of the whole board too.
POOLED = 3, 7, POLICY
# A cell and its neighbours, as rows and columns. The last two layers see only the cell.
TAPS = (0, 0), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0)
INPUTS = len(TAPS) * CHANNELS

# As training saves them. A layer with fewer inputs leaves its last rows unused.
WEIGHTS = {
    "layers": (LAYERS, INPUTS, CHANNELS),
    "biases": (LAYERS, CHANNELS),
    "pools": (LAYERS, CHANNELS, 2 * CHANNELS),
    "hidden": (HIDDEN, 2 * CHANNELS),
    "hidden_bias": (HIDDEN,),
    "value": (HIDDEN,),
    "policy": (CHANNELS,),
}
# A layer's weights are packed as integers, shifted left by this.
_SHIFT = 11

NETWORK = np.dtype(
    [
        # By layer, half of the outputs, pair of inputs, output and input.
        ("packed", "i2", LAYERS * INPUTS * CHANNELS),
        *((name, "f4", shape) for name, shape in WEIGHTS.items() if name != "layers"),
    ]
)
# What one search needs to run the network.
WORKSPACE = np.dtype(
    [
        # A grid for the output of each layer, and one of zeros.
        ("grids", "i2", (LAYERS + 1) * GRID),
        ("bias", "i4", CHANNELS),
        # For the stem and for other layers, how far from a cell in the grid each input is.
        ("offsets", "i8", (2, INPUTS)),
        # Of a layer's output: the mean of each channel over the board, and then its maximum.
        ("summaries", "f4", (LAYERS, 2 * CHANNELS)),
        ("hidden", "f4", HIDDEN),
        ("logits", "f4", POINTS),
    ],
    align=True,
)


def new_network(weights: Mapping[str, Array]) -> Record:
    network = aligned(NETWORK)
    pairs = weights["layers"].astype("f4").reshape(LAYERS, INPUTS // 2, 2, 2, CHANNELS // 2)
    network.packed[:] = np.rint(pairs.transpose(0, 3, 1, 4, 2).ravel() * (1 << _SHIFT))
    for name in WEIGHTS.keys() - {"layers"}:
        network[name] = weights[name]
    return network


@cache
def trained() -> Record:
    with files(__package__).joinpath("weights.npz").open("rb") as file, np.load(file) as weights:
        return new_network(weights)


def new_workspace(size: int) -> Record:
    space, taps = aligned(WORKSPACE), np.array(TAPS) @ [size + 2, 1] * CHANNELS
    for offsets, channels in zip(space.offsets, (FEATURES, CHANNELS), strict=True):
        offsets[: len(taps) * channels] = np.add.outer(taps, range(channels)).ravel()
    return space


@inline
def inputs_of(layer: int) -> int:
    return len(TAPS) * FEATURES if layer == 0 else INPUTS if layer < POLICY else CHANNELS


@inline
def source_of(layer: int) -> int:
    """The layer whose output a layer reads. The stem reads the picture instead."""
    return min(layer, POLICY) - 1


@inline
def skip_of(layer: int) -> int:
    """The layer whose output is added to a layer's, or else the grid of zeros."""
    return layer - 2 if 0 < layer < POLICY and layer % 2 == 0 else LAYERS


@kernel(record(NETWORK), record(WORKSPACE), record(PICTURE), 0, 0)
def _convolve(network: Record, space: Record, picture: Record, layer: int, cells: int) -> None:
    """Run a layer. It takes six cells at a time, whose sums just fit in AVX2's registers."""
    source = space.grids[source_of(layer) * GRID :] if layer else picture.grid[:]
    grids, places, last = space.grids, picture.places, cells - 1
    for first in range(0, cells, 6):
        p, q, r = places[first], places[min(first + 1, last)], places[min(first + 2, last)]
        s, t = places[min(first + 3, last)], places[min(first + 4, last)]
        u = places[min(first + 5, last)]
        for half in range(2):
            a = b = c = d = e = f = load(space.bias, 16 * half)
            for each in range(0, inputs_of(layer), 2):
                pairs = load(network.packed, ((2 * layer + half) * INPUTS + each) * 16)
                offset = space.offsets[min(layer, 1), np.uint64(each)]
                a = add_products(a, pairs, source, p + offset)
                b = add_products(b, pairs, source, q + offset)
                c = add_products(c, pairs, source, r + offset)
                d = add_products(d, pairs, source, s + offset)
                e = add_products(e, pairs, source, t + offset)
                f = add_products(f, pairs, source, u + offset)
            target, skip = layer * GRID + 16 * half, skip_of(layer) * GRID + 16 * half
            rectify(grids, target + p, a, _SHIFT, skip + p)
            rectify(grids, target + q, b, _SHIFT, skip + q)
            rectify(grids, target + r, c, _SHIFT, skip + r)
            rectify(grids, target + s, d, _SHIFT, skip + s)
            rectify(grids, target + t, e, _SHIFT, skip + t)
            rectify(grids, target + u, f, _SHIFT, skip + u)


@inline
def output(space: Record, layer: int, place: int, channel: int) -> np.float32:
    number = space.grids[np.uint64(layer * GRID + place + channel)]
    return np.float32(number) * np.float32(1 / ONE)


@inline
def _summarise(space: Record, picture: Record, layer: int, cells: int) -> None:
    summary = space.summaries[layer]
    for each in range(2 * CHANNELS):
        summary[each] = 0
    for cell in range(cells):
        place = picture.places[cell]
        for channel in range(CHANNELS):
            number = output(space, layer, place, channel)
            summary[channel] += number * np.float32(1 / cells)
            summary[CHANNELS + channel] = max(summary[CHANNELS + channel], number)


@kernel(record(BOARD), record(NETWORK), record(WORKSPACE), record(PICTURE), 0)
def evaluate(board: Record, network: Record, space: Record, picture: Record, colour: int) -> float:
    """The mover's chance of winning. It leaves each cell's logit in the workspace."""
    describe(board, picture, colour)
    for layer in range(LAYERS):
        is_pooled, source = layer in POOLED, source_of(layer)
        if is_pooled:
            _summarise(space, picture, source, board.cells)
        for channel in range(CHANNELS):
            bias = network.biases[layer, channel]
            for each in range(2 * CHANNELS if is_pooled else 0):
                bias += network.pools[layer, channel, each] * space.summaries[source, each]
            space.bias[channel] = (bias * ONE + 0.5) * (1 << _SHIFT)  # The half rounds a shift.
        _convolve(network, space, picture, layer, board.cells)
    for cell in range(board.cells):
        logit = np.float32(0)
        for channel in range(CHANNELS):
            logit += network.policy[channel] * output(space, POLICY, picture.places[cell], channel)
        space.logits[cell] = logit
    _summarise(space, picture, VALUE, board.cells)
    odds = 0.0
    for unit in range(HIDDEN):
        total = network.hidden_bias[unit]
        for each in range(2 * CHANNELS):
            total += network.hidden[unit, each] * space.summaries[VALUE, each]
        space.hidden[unit] = max(total, 0)
        odds += network.value[unit] * space.hidden[unit]
    return float(1 / (1 + np.exp(-odds)))
