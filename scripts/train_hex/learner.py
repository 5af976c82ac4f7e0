"""Change the weights along their gradients: the layers by Muon, and the rest by Adam."""

import numpy as np
from gradients import WEIGHTS

from turnhall.games.hex.engine.network import LAYERS, POOLED, inputs_of, skip_of

MOMENTUM, DECAY = 0.95, 0.03
# Adam's rate, beside Muon's.
ADAM_SHARE = 0.2
# Games are played by a running mean of the weights, to which each step adds this share.
FRESHNESS = 0.03


def untrained(random: np.random.Generator) -> dict:
    weights = {name: random.normal(0, 0.02, shape) for name, shape in WEIGHTS.items()}
    weights["hidden"] *= 6
    for layer, matrix in enumerate(weights["layers"]):
        # Each block starts out doing almost nothing.
        gain = 1.4 if skip_of(layer) == LAYERS else 0.15
        matrix *= gain / 0.02 / inputs_of(layer) ** 0.5
        matrix[inputs_of(layer) :] = 0
        weights["pools"][layer] *= layer in POOLED
    return weights


class Learner:
    def __init__(self, weights: dict) -> None:
        self.weights = {name: weights[name].astype("f4") for name in WEIGHTS}
        self.mean, self.steps = dict(self.weights), 0
        self._momenta, self._squares = dict.fromkeys(WEIGHTS, 0), dict.fromkeys(WEIGHTS, 0)

    def step(self, gradients: dict, rate: float) -> None:
        self.steps += 1
        rate *= min(1, self.steps / 50)
        for name, gradient in gradients.items():
            self._momenta[name] = MOMENTUM * self._momenta[name] + (1 - MOMENTUM) * gradient
            ahead = MOMENTUM * self._momenta[name] + (1 - MOMENTUM) * gradient
            if name == "layers":
                change = orthogonal(ahead) + DECAY * self.weights[name]
            else:
                squares = self._squares[name] = 0.99 * self._squares[name] + 0.01 * gradient**2
                scale = np.sqrt(squares / (1 - 0.99**self.steps)) + 1e-8
                change = ADAM_SHARE * (ahead / scale + DECAY * self.weights[name])
            self.weights[name] = self.weights[name] - rate * change
            self.mean[name] = (1 - FRESHNESS) * self.mean[name] + FRESHNESS * self.weights[name]


def orthogonal(matrices: np.ndarray) -> np.ndarray:
    """Bring the singular values of each matrix near 1, by Newton-Schulz iteration."""
    x = matrices / (np.linalg.norm(matrices, axis=(1, 2), keepdims=True) + 1e-12)
    for _ in range(5):
        gram = x.mT @ x
        x = 3.4445 * x + x @ (2.0315 * gram @ gram - 4.775 * gram)
    return x
