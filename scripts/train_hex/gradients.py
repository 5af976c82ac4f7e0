"""How the losses change with each weight. The forward pass is the engine's own.

A general library takes twice as long on a processor, for a network this small.
"""

import numpy as np
from llvmlite import ir
from numba import njit

from turnhall.games.hex.engine import network, vectors
from turnhall.games.hex.engine.board import BOTH, EMPTY, new_board
from turnhall.games.hex.engine.features import CHANNELS, GRID, ONE, new_picture
from turnhall.games.hex.engine.network import (
    HIDDEN,
    INPUTS,
    LAYERS,
    POLICY,
    POOLED,
    TAPS,
    VALUE,
    evaluate,
    inputs_of,
    new_network,
    new_workspace,
    output,
    skip_of,
    source_of,
)
from turnhall.games.hex.engine.tree import WHOLE
from turnhall.games.hex.engine.vectors import aligned, load, store

# Only training predicts the opponent's reply, and each player's part in the winning chain.
WEIGHTS = network.WEIGHTS | {"reply": (CHANNELS,), "chains": (2, CHANNELS)}
LOSSES = {"policy": 1.0, "value": 3.0, "reply": 0.15, "chains": 2.0}
_POLICY, _VALUE, _REPLY, _CHAINS = LOSSES.values()

_FLOATS = ir.VectorType(ir.FloatType(), 16)
_LAYOUT = np.dtype([(name, "f4", shape) for name, shape in WEIGHTS.items()])
_SCRATCH = np.dtype(
    [
        # The slope of the loss at each layer's output, and the last layer's input as floats.
        ("slopes", "f4", (LAYERS + 1, GRID)),
        ("inputs", "f4", GRID),
        # The layers as they run backwards: by tap and output, and then input.
        ("reversed", "f4", (LAYERS, INPUTS * CHANNELS)),
    ]
)
_ROWS = np.arange(INPUTS) * CHANNELS

compiled = njit(nogil=True, fastmath=True, error_model="numpy")


def gradients(weights: dict, examples: np.ndarray, seed: int) -> tuple[dict, np.ndarray]:
    """The gradient of each array of weights, and each of the LOSSES, as means over the examples."""
    ours, found, losses = aligned(_LAYOUT), aligned(_LAYOUT), np.zeros(len(LOSSES))
    for name in WEIGHTS:
        ours[name] = weights[name]
    packed, scratch = new_network(weights), aligned(_SCRATCH)
    by_tap = ours.layers.reshape(LAYERS, len(TAPS), CHANNELS, CHANNELS)
    scratch.reversed[:] = by_tap.swapaxes(2, 3).reshape(LAYERS, -1)
    for size in np.unique(examples["size"]).tolist():
        scratch.slopes[:] = 0
        board = new_board(size, [None] * size**2, 0, seed + size)
        engine = board, packed, new_workspace(size), new_picture(size)
        _learn(engine, ours, found, scratch, examples[examples["size"] == size], losses)
    return {name: found[name] / len(examples) for name in WEIGHTS}, losses / len(examples)


@vectors.operation(vectors.VECTOR)
def _add_scaled(builder, sums, vector, array, index):
    """Add 16 floats, times one from the array, to 16 sums."""
    factor = vectors.spread(builder, builder.load(builder.gep(array, [index])), 16)
    floats = [builder.bitcast(each, _FLOATS) for each in (vector, sums)]
    total = vectors.call(builder, "llvm.fmuladd.v16f32", _FLOATS, factor, *floats)
    return builder.bitcast(total, sums.type)


@compiled
def _add_product(target, places, left, rows, columns, right, right_rows):
    """Add a product of two matrices to a third. Each is scattered, so it comes with its offsets."""
    last = len(rows) - 1
    for first in range(0, len(rows), 6):
        i, j, k = first, min(first + 1, last), min(first + 2, last)
        m, n, o = min(first + 3, last), min(first + 4, last), min(first + 5, last)
        p, q, r, s, t, u = rows[i], rows[j], rows[k], rows[m], rows[n], rows[o]
        for half in 0, 16:
            a, b = load(target, places[i] + half), load(target, places[j] + half)
            c, d = load(target, places[k] + half), load(target, places[m] + half)
            e, f = load(target, places[n] + half), load(target, places[o] + half)
            for step in range(len(columns)):
                vector, column = load(right, right_rows[step] + half), columns[step]
                a = _add_scaled(a, vector, left, p + column)
                b = _add_scaled(b, vector, left, q + column)
                c = _add_scaled(c, vector, left, r + column)
                d = _add_scaled(d, vector, left, s + column)
                e = _add_scaled(e, vector, left, t + column)
                f = _add_scaled(f, vector, left, u + column)
            for row, sums in (i, a), (j, b), (k, c), (m, d), (n, e), (o, f):
                store(target, places[row] + half, sums)


@compiled
def _logits(space, layer, places, weights):
    logits = np.empty(len(places), np.float32)
    for cell, place in enumerate(places):
        total = np.float32(0)
        for channel in range(CHANNELS):
            total += weights[channel] * output(space, layer, place, channel)
        logits[cell] = total
    return logits


@compiled
def _back_through_head(space, scratch, layer, places, errors, weights, found):
    for cell, place in enumerate(places):
        error, slopes = np.float32(errors[cell]), scratch.slopes[layer, place:]
        for channel in range(CHANNELS):
            found[channel] += error * output(space, layer, place, channel)
        for channel in range(CHANNELS):
            slopes[channel] += error * weights[channel]


@compiled
def _back_through_summary(space, scratch, layer, places, errors):
    means, peaks = errors[:CHANNELS] / np.float32(len(places)), errors[CHANNELS:]
    most = space.summaries[layer, CHANNELS:]
    for place in places:
        slopes = scratch.slopes[layer, place:]
        for channel in range(CHANNELS):
            is_peak = np.float32(output(space, layer, place, channel) == most[channel])
            slopes[channel] += means[channel] + is_peak * peaks[channel]


@compiled
def _back_through_matrix(weights, found, inputs, errors):
    slopes = np.zeros(len(inputs), np.float32)
    for row, error in enumerate(errors):
        for column in range(len(inputs)):
            found[row, column] += error * inputs[column]
            slopes[column] += error * weights[row, column]
    return slopes


@compiled
def _back_through_layer(space, picture, scratch, layer, places, ours, found):
    source, slopes, count = source_of(layer), scratch.slopes[layer], inputs_of(layer)
    sums = np.zeros(CHANNELS, np.float32)
    for place in places:
        here, skipped = slopes[place:], scratch.slopes[skip_of(layer), place:]
        for channel in range(CHANNELS):
            here[channel] *= np.float32(output(space, layer, place, channel) > 0)
        for channel in range(CHANNELS):
            sums[channel] += here[channel]
        for channel in range(CHANNELS):
            skipped[channel] += here[channel]
    found.biases[layer] += sums
    if layer in POOLED:
        summary = space.summaries[source]
        errors = _back_through_matrix(ours.pools[layer], found.pools[layer], summary, sums)
        _back_through_summary(space, scratch, source, places, errors)
    grid, inputs = space.grids[source * GRID :] if layer else picture.grid[:], scratch.inputs[:]
    for index in range(places.max() + places.min() + CHANNELS):
        inputs[index] = np.float32(grid[index]) * np.float32(1 / ONE)
    offsets = space.offsets[min(layer, 1), :count]
    _add_product(found.layers[layer].ravel(), _ROWS, inputs, offsets, places, slopes, places)
    if layer:
        mirrored, weights = 2 * (offsets % CHANNELS) - offsets, scratch.reversed[layer]
        _add_product(scratch.slopes[source], places, slopes, places, mirrored, weights, _ROWS)


@compiled
def _choice_errors(logits, allowed, wanted):
    """The slope of the cross-entropy at each logit, and the entropy that the guess adds."""
    guess = np.exp(logits - logits[allowed].max()) * allowed
    guess /= guess.sum()
    wanted = wanted / WHOLE
    return guess * wanted.sum() - wanted, (wanted * np.log((wanted + 1e-9) / (guess + 1e-9))).sum()


@compiled
def _learn(engine, ours, found, scratch, examples, losses):
    board, _, space, picture = engine
    cells = board.cells
    places = picture.places[:cells]
    for example in examples:
        board.owners[:cells] = example.owners[:cells]
        chance, wanted = evaluate(*engine, np.int64(example.mover)), example.chance
        for layer in range(LAYERS + 1):
            scratch.slopes[layer, : places.max() + CHANNELS] = 0
        empty = example.owners[:cells] == EMPTY
        errors, loss = _choice_errors(space.logits[:cells], empty, example.policy[:cells])
        errors *= _POLICY
        _back_through_head(space, scratch, POLICY, places, errors, ours.policy, found.policy)
        losses[0] += loss
        logits = _logits(space, POLICY, places, ours.reply)
        errors, loss = _choice_errors(logits, empty, example.reply[:cells])
        errors *= _REPLY
        _back_through_head(space, scratch, POLICY, places, errors, ours.reply, found.reply)
        losses[2] += loss
        for whose, colour in enumerate([np.int64(example.mover), BOTH - example.mover]):
            weights = ours.chains[whose]
            guess = 1 / (1 + np.exp(-_logits(space, VALUE, places, weights)))
            errors = guess - (example.chain[:cells] == colour)
            losses[3] -= np.log(1 + 1e-9 - np.abs(errors)).mean()
            errors *= _CHAINS / cells
            _back_through_head(space, scratch, VALUE, places, errors, weights, found.chains[whose])
        losses[1] -= wanted * np.log(chance + 1e-9) + (1 - wanted) * np.log(1 + 1e-9 - chance)
        errors = np.zeros(HIDDEN, np.float32)
        for unit in range(HIDDEN):
            found.value[unit] += _VALUE * (chance - wanted) * space.hidden[unit]
            errors[unit] = _VALUE * (chance - wanted) * ours.value[unit] * (space.hidden[unit] > 0)
            found.hidden_bias[unit] += errors[unit]
        errors = _back_through_matrix(ours.hidden, found.hidden, space.summaries[VALUE], errors)
        _back_through_summary(space, scratch, VALUE, places, errors)
        for layer in range(LAYERS - 1, -1, -1):
            _back_through_layer(space, picture, scratch, layer, places, ours, found)
