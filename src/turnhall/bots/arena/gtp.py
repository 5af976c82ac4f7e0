"""A Hex bot that asks a GTP engine. Black is seat 0, and `c2` is column 2 of row 1, from 0."""

import re
from contextlib import suppress
from math import ceil
from string import ascii_lowercase

from turnhall.bots.arena.engine import EngineFault, GtpEngine, Refused
from turnhall.bots.arena.matches import Resigns
from turnhall.bots.bot import Bot
from turnhall.bots.process import timeout_for
from turnhall.rules.match import Observation

COLOURS = "black", "white"
# The words that engines use for taking over the first stone.
SWAPS = "swap", "swap-pieces", "swap-sides"
_SETUP_SECONDS = 30.0


class GtpBot(Bot):
    def __init__(self, engine: GtpEngine) -> None:
        super().__init__("strong")
        self._engine = engine
        # The seat of each stone on the engine's board, or None if it needs setting up.
        self._stones: dict[int, int] | None = None

    def prepare(self) -> None:
        self._engine.start()

    def choose(self, observation: Observation, seconds: float = 1.0) -> int | str:
        self._sync_board(observation, seconds)
        assert self._stones is not None
        answer = self._engine.ask(f"genmove {COLOURS[observation.seat]}", timeout_for(seconds))
        word = answer.lower()
        if word == "resign":
            raise Resigns
        move = "swap" if word in SWAPS else _read_cell(word, observation.options.size)
        if move is None or move not in observation.moves:
            raise EngineFault(f"Its move {answer[:40]!r} is not legal.")
        if isinstance(move, int):
            self._stones[move] = observation.seat
        else:
            self._stones = None
        return move

    def _sync_board(self, observation: Observation, seconds: float) -> None:
        """Bring the engine's board up to date.

        Engines differ in how they swap, so after a swap the board is set up again.
        """
        size, cells = observation.options.size, observation.view.cells
        stones = {cell: seat for cell, seat in enumerate(cells) if seat is not None}
        if self._stones is None or not self._stones.items() <= stones.items():
            self._set_up(size, seconds, may_swap="swap" in observation.moves)
            self._stones = {}
        fresh = [cell for cell in stones if cell not in self._stones]
        # Send the stones in alternate colours, ending with the rival's.
        ours, theirs = (
            [cell for cell in fresh if (stones[cell] == observation.seat) == own]
            for own in (True, False)
        )
        while theirs or ours:
            cell = (theirs if len(theirs) > len(ours) else ours).pop()
            self._ask(f"play {COLOURS[stones[cell]]} {_name_cell(cell, size)}")
        self._stones = stones

    def _set_up(self, size: int, seconds: float, *, may_swap: bool) -> None:
        try:
            self._ask(f"boardsize {size} {size}")
        except Refused:
            self._ask(f"boardsize {size}")
        self._ask("clear_board")
        for optional in (
            f"time_settings 0 {ceil(seconds)} 1",
            f"param_mohex max_time {seconds:g}",
            f"param_game allow_swap {may_swap:d}",
        ):
            with suppress(Refused):
                self._ask(optional)

    def _ask(self, command: str) -> None:
        self._engine.ask(command, _SETUP_SECONDS)


def _name_cell(cell: int, size: int) -> str:
    row, column = divmod(cell, size)
    return f"{ascii_lowercase[column]}{row + 1}"


def _read_cell(word: str, size: int) -> int | None:
    if not re.fullmatch(r"[a-z][0-9]{1,2}", word):
        return None
    row, column = int(word[1:]) - 1, ascii_lowercase.index(word[0])
    return row * size + column if 0 <= row < size and column < size else None
