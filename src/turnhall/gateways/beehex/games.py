"""Hex matches in BeeHex's terms.

Its board is the transpose of ours, so its number for a cell, `x + y * size`, is ours too.
"""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import Annotated, Any

from msgspec import Meta, Struct
from sqlalchemy import Connection

from turnhall.games.hex.rules import neighbours
from turnhall.protocol.messages import Listing
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.replies import MatchSummary
from turnhall.protocol.settings import DAY, Settings, TimeControl
from turnhall.records.log import Logged
from turnhall.rules.outcome import Outcome
from turnhall.store.database import Database
from turnhall.store.play.open_matches import OpenMatch, open_match
from turnhall.store.play.runs import whole_log

HEX = "hex"
SMALLEST, LARGEST = 5, 13


class Status(IntEnum):
    IN_PROGRESS = 0
    FIRST_WON = 1
    SECOND_WON = 2
    DRAW = 3
    ABORTED = 4


class Parameters(Struct, frozen=True):
    board_size: Annotated[int, Meta(ge=SMALLEST, le=LARGEST)]
    ranked: bool = False
    time_limit: Annotated[int, Meta(ge=0, le=DAY)] = 0

    @property
    def terms(self) -> dict[str, Any]:
        """These parameters as the fields of a `seek` or a `create`."""
        return {
            "game": HEX,
            "options": {"size": self.board_size, "swap": False},
            "rated": self.ranked,
            "clock": TimeControl(self.time_limit, 0) if self.time_limit else None,
        }


def parameters_of(terms: Settings | MatchSummary | Listing) -> Parameters | None:
    """A match's settings in BeeHex's terms, or None if BeeHex cannot express them."""
    if terms.game != HEX or terms.options["swap"]:
        return None
    size, clock = terms.options["size"], terms.clock
    seconds = clock.allowance if clock else 0
    if (
        not SMALLEST <= size <= LARGEST
        or seconds % 1
        or (clock and (clock.increment or not clock.initial))
    ):
        return None
    return Parameters(size, terms.rated, int(seconds))


class Game(Struct):
    """A match, with the cells played so far."""

    match: OpenMatch
    parameters: Parameters
    moves: list[int]

    @property
    def players(self) -> list[str | None]:
        return [seated.user for seated in self.match.players]

    def place(self, cell: int) -> tuple[int, int]:
        y, x = divmod(cell, self.parameters.board_size)
        return x, y

    def cell(self, x: int, y: int) -> int:
        size = self.parameters.board_size
        if not (0 <= x < size and 0 <= y < size):
            raise Refusal("illegal_move", "That cell is off the board.")
        return x + y * size

    def grid(self) -> list[list[int]]:
        size = self.parameters.board_size
        grid = [[0] * size for _ in range(size)]
        for number, (x, y) in enumerate(map(self.place, self.moves)):
            grid[x][y] = 1 + number % 2
        return grid

    def winning_group(self, outcome: Outcome) -> list[tuple[int, int]]:
        """All the stones that are joined to the winning one."""
        if outcome.reason != "sides joined":
            return []
        group, others = [self.moves[-1]], set(self.moves[-3::-2])
        for cell in group:
            touching = others.intersection(neighbours(self.parameters.board_size)[cell])
            others -= touching
            group += touching
        return sorted(map(self.place, group))


async def find_game(database: Database, game_id: str) -> Game:
    match = await database.read(open_match, game_id, [HEX])
    parameters = match and parameters_of(match.settings)
    if not (match and parameters and all(seated.user for seated in match.players)):
        raise Refusal("not_found", "There is no such game, or none that BeeHex can show.")
    moves = await database.read(moves_of, [match.id])
    return Game(match, parameters, moves[match.id])


def moves_of(db: Connection, matches: Sequence[str]) -> dict[str, list[int]]:
    """The cells played in each match. As a query, it keeps long logs off the event loop."""
    return {match: _moves_in(whole_log(db, match)) for match in matches}


def _moves_in(log: Iterable[Logged]) -> list[int]:
    moves: list[int] = []
    for row in log:
        if row.move is not None:
            moves.append(int(row.move))
        elif row.kind == "takeback":
            # Back to before that seat's last move.
            del moves[-2 if len(moves) % 2 == row.seat else -1 :]
    return moves


def status_of(outcome: Outcome | None) -> Status:
    if outcome is None:
        return Status.IN_PROGRESS
    if not outcome.places:
        return Status.ABORTED
    first, second = outcome.places
    return Status.DRAW if first == second else Status.FIRST_WON if first == 1 else Status.SECOND_WON


def written(moves: Sequence[int]) -> str:
    return " ".join(map(str, moves))
