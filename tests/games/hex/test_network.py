"""The compiled network, against plain arithmetic, and what it has learnt."""

import os
import random
import subprocess
import sys
from importlib import import_module
from importlib.resources import files
from pathlib import Path

import numpy as np
import pytest

from turnhall.games.hex import Hex
from turnhall.games.hex.rules import Options

WEIGHTS = Path(str(files("turnhall.games.hex")), "engine", "weights.npz")


def scattered(size, seed=0):
    return random.Random(seed).choices([0, 1, *[None] * 6], k=size * size)


def evaluate(engine, size, cells, seat, seed=0):
    board = engine.new_board(size, cells, seat, seed)
    space, picture = engine.new_workspace(size), engine.new_picture(size)
    chance = engine.evaluate(board, engine.trained(), space, picture, seat + 1)
    return chance, space.logits[: size * size], picture


def plainly(engine, size, picture):
    """The chance, and the logits as the grid lies, worked out in floats."""
    net = {name: each.astype(float) for name, each in np.load(WEIGHTS).items()}

    def summary(x):
        return np.append(x.mean((0, 1)), x.max((0, 1)))

    def layer(number, x, taps=engine.TAPS, skip=0):
        padded = np.pad(x, [(1, 1), (1, 1), (0, 0)]) if number else x
        rows = np.dstack([padded[1 + r : size + 1 + r, 1 + c : size + 1 + c] for r, c in taps])
        total = rows @ net["layers"][number, : rows.shape[2]] + net["biases"][number] + skip
        told = net["pools"][number] @ summary(x) if number in engine.POOLED else 0
        return np.maximum(total + told, 0)

    grid = picture.grid[: (size + 2) ** 2 * 32].reshape(size + 2, size + 2, 32)
    x = layer(0, grid[..., : engine.FEATURES] / engine.ONE)
    for first in range(1, engine.POLICY, 2):
        x = layer(first + 1, layer(first, x), skip=x)
    hidden = net["hidden"] @ summary(layer(engine.VALUE, x, [(0, 0)])) + net["hidden_bias"]
    chance = 1 / (1 + np.exp(-net["value"] @ np.maximum(hidden, 0)))
    return chance, np.pad(layer(engine.POLICY, x, [(0, 0)]) @ net["policy"], 1).ravel()


@pytest.mark.parametrize("size", [3, 8, 11, 19])
@pytest.mark.parametrize("seat", [0, 1])
def test_integers_give_what_floats_do(engine, size, seat):
    chance, logits, picture = evaluate(engine, size, scattered(size), seat)
    plain_chance, plain_logits = plainly(engine, size, picture)
    assert chance == pytest.approx(plain_chance, abs=0.01)
    assert logits == pytest.approx(plain_logits[picture.places[: size * size] // 32], abs=0.15)


def test_a_processor_without_avx2_multiplies_alike():
    program = f"""
import numba, numpy as np, runpy
names = runpy.run_path({str(WEIGHTS.with_name("vectors.py"))!r})
add_products, load, store = names["add_products"], names["load"], names["store"]
sums, pairs, pair = np.arange(16, dtype="i4"), np.arange(-16, 16, dtype="i2"), np.int16([9000, -7])
expected = sums + pairs.reshape(16, 2) @ pair.astype(int)
add = numba.njit(lambda s, p, q: store(s, 0, add_products(load(s, 0), load(p, 0), q, 0)))
add(sums, pairs, pair)
assert (sums == expected).all()
"""
    environment = os.environ | {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}
    subprocess.run([sys.executable, "-c", program], env=environment, check=True)


@pytest.mark.parametrize("size", [3, 8, 13])
def test_the_fillings_keep_the_stones_and_find_the_chains(engine, size):
    cells = scattered(size)
    picture, missed = evaluate(engine, size, cells, 0)[2], 0
    black = picture.black[: 8 * size * size].reshape(-1, 8)
    joined = picture.joined.reshape(4, -1, 8)[0, size * size - size : size * size]
    for bit in range(64):
        full = (1 - (black[:, 7] >> bit & 1)).tolist()
        assert all(stone in (None, owner) for stone, owner in zip(cells, full, strict=True))
        won = bool(Hex(options=Options(size), cells=full).shortest_chain(0))
        found = bool((joined[:, 7] >> bit & 1).any())
        assert won >= found
        missed += won > found
    assert missed <= 2


def test_no_filling_cuts_a_bridge(engine):
    cells = [0 if cell in (15, 36) else None for cell in range(121)]
    picture = evaluate(engine, 11, cells, 1)[2]
    assert picture.grid[picture.places[36] + engine.SURE + 1] == engine.ONE


@pytest.mark.parametrize("size", [7, 11, 13, 19])
@pytest.mark.parametrize("seat", [0, 1])
def test_a_first_stone_is_strong_in_the_middle_and_weak_in_an_acute_corner(engine, size, seat):
    def chance(stone):
        cells = [seat if cell == stone else None for cell in range(size * size)]
        return 1 - evaluate(engine, size, cells, 1 - seat)[0]

    assert chance(0) < 0.5 < chance(size * size // 2)


def test_the_weights_are_small():
    assert WEIGHTS.stat().st_size < 5_000_000


def test_training_finds_the_slope_of_its_losses(engine, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[3] / "scripts" / "train_hex")
    selfplay, learner, slopes = map(import_module, ["selfplay", "learner", "gradients"])
    for name in "_play", "_search", "_corrections", "_label":  # Compiling them takes far longer.
        monkeypatch.setattr(selfplay, name, getattr(selfplay, name).py_func)
    source = np.random.default_rng(0)
    examples = np.concatenate([selfplay.play(6, engine.trained(), 8, source) for _ in range(8)])
    weights = learner.untrained(source)
    weights |= {name: 8 * weights[name] for name in ("policy", "reply", "chains", "value")}

    def loss(name, step):
        losses = slopes.gradients(weights | {name: weights[name] + step}, examples, 0)[1]
        return losses @ list(slopes.LOSSES.values())

    for name, gradient in slopes.gradients(weights, examples, 0)[0].items():
        # A smaller step would be lost in the rounding to integers.
        step = np.sign(gradient) / (2048 if name == "layers" else 256)
        rise = (loss(name, step) - loss(name, -step)) / 2
        assert rise == pytest.approx((gradient * step).sum(), rel=0.2), name
