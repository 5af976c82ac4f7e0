"""The trials of `bot_strength.py` that are particular to Hex, all on 11x11."""

import random
from time import perf_counter
from typing import NamedTuple

import pyspiel

from turnhall import Match, bots
from turnhall.games.hex import Hex

SIZE = 11
SPIEL = pyspiel.load_game("hex", {"board_size": SIZE})


def rival(seed: int, seconds: float) -> pyspiel.MCTSBot:
    return pyspiel.MCTSBot(
        SPIEL,
        pyspiel.RandomRolloutEvaluator(1, seed),
        uct_c=1.4,
        max_simulations=10**9,
        max_memory_mb=1000,
        solve=True,
        seed=seed,
        verbose=False,
        max_wall_clock_time=seconds,
    )


class Boards:
    """One match, kept by both programs. OpenSpiel's has no swap."""

    def __init__(self, stones: int, seed: int) -> None:
        self.match, self.state = Match(Hex, {"swap": False}), SPIEL.new_initial_state()
        for cell in random.Random(seed).sample(range(SIZE * SIZE), stones):
            self.play(cell)

    def play(self, cell: int) -> None:
        self.match.play(self.match.active[0], cell)
        self.state.apply_action(cell)
        assert self.state.is_terminal() == bool(self.match.outcome)


class Duel(NamedTuple):
    won: bool
    # The seconds that each move took.
    ours: list[float]
    theirs: list[float]


def duel(ours: float, theirs: float, seed: int) -> Duel:
    """Two seeds in a row play the same two random stones from opposite sides."""
    boards, thinks = Boards(2, seed // 2), ([], [])
    bot, other, seat = bots.make(Hex, "strong", seed), rival(seed, theirs), seed % 2
    while not (outcome := boards.match.outcome):
        our_turn = boards.match.active[0] == seat
        seen, start = boards.match.observe(seat), perf_counter()
        cell = bot.choose(seen, ours) if our_turn else other.step(boards.state)
        thinks[not our_turn].append(perf_counter() - start)
        boards.play(cell)
    return Duel(outcome.places[seat] == 1, *thinks)


def second_player_wins(seconds: float, seed: int) -> bool:
    """After a random first stone, between equals. Only a good swap makes this better than even."""
    match = Match(Hex)
    players = [bots.make(Hex, "strong", 2 * seed + seat) for seat in range(2)]
    match.play(0, random.Random(seed).randrange(SIZE * SIZE))
    while not (outcome := match.outcome):
        [seat] = match.active
        match.play(seat, players[seat].choose(match.observe(seat), seconds))
    return outcome.places[1] == 1
