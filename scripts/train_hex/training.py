"""Play games and learn from them, by turns."""

import argparse
import threading
from collections import deque
from time import monotonic

import numpy as np
import selfplay
from gradients import LOSSES, gradients
from learner import Learner, untrained

from turnhall.games.hex.engine.network import new_network

BATCH = 256


class Training:
    """Each thread plays games, except for one whenever enough new examples call for a step."""

    def __init__(self, given: argparse.Namespace) -> None:
        self.given, self.start = given, monotonic()
        self.weights_file = given.folder / "weights.npz"
        self.examples_file = given.folder / "examples.npy"
        self.examples = np.zeros(given.window, selfplay.EXAMPLE)
        self.count = self.games = self.owed = self.reports = 0
        self.arrivals, self.learning = deque(), threading.Lock()
        if self.examples_file.exists():
            self.add(np.load(self.examples_file)[-given.window :])
        has_weights = self.weights_file.exists()
        weights = np.load(self.weights_file) if has_weights else untrained(np.random.default_rng(0))
        self.learner, self.player = Learner(weights), new_network(weights)
        self.losses = np.zeros(len(LOSSES))

    def progress(self) -> float:
        return (monotonic() - self.start) / 60 / self.given.minutes

    def work(self) -> None:
        random = np.random.default_rng()
        while self.progress() < 1:
            if self.learning.acquire(blocking=False):
                self.learn(random)
                self.learning.release()
            size = int(random.choice(self.given.sizes))
            self.arrivals.append(selfplay.play(size, self.player, self.given.simulations, random))

    def add(self, examples: np.ndarray) -> None:
        self.examples[(self.count + np.arange(len(examples))) % len(self.examples)] = examples
        self.count += len(examples)

    def learn(self, random: np.random.Generator) -> None:
        while self.progress() < 1:
            while self.arrivals:
                self.add(examples := self.arrivals.popleft())
                self.games += 1
                self.owed = min(self.owed + self.given.reuse * len(examples), 20 * BATCH)
            if self.owed < BATCH or self.count < 8 * BATCH:
                return
            self.owed -= BATCH
            # Early examples come from much weaker play, so the window starts narrow.
            window = min(len(self.examples), self.count // 2 + 4 * BATCH)
            numbers = self.count - 1 - random.integers(window, size=BATCH)
            batch = self.examples[numbers % len(self.examples)]
            found, losses = gradients(self.learner.weights, batch, random.integers(1 << 62))
            self.learner.step(found, float(np.interp(self.progress(), [0, 1], self.given.rate)))
            self.losses += (losses - self.losses) / min(self.learner.steps, 100)
            self.player = new_network(self.learner.mean)
            if monotonic() - self.start > 60 * (self.reports + 1):
                self.reports += 1
                self.report()

    def report(self) -> None:
        weights = {name: each.astype("f2") for name, each in self.learner.mean.items()}
        np.savez_compressed(self.weights_file, **weights)
        losses = ", ".join(f"{n} {loss:.3f}" for n, loss in zip(LOSSES, self.losses, strict=True))
        print(
            f"{self.progress():.0%}: {self.games:,} games, {self.count:,} examples, "
            f"{self.learner.steps:,} steps. Losses: {losses}",
            flush=True,
        )

    def finish(self) -> None:
        self.report()
        order = np.arange(max(0, self.count - len(self.examples)), self.count)
        np.save(self.examples_file, self.examples[order % len(self.examples)])
