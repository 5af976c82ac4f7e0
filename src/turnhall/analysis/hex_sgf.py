"""Read and write Hex in SGF, as HexGui, benzene, Little Golem and PlayHex do."""

import re
from collections.abc import Sequence
from importlib.metadata import version
from string import ascii_lowercase
from typing import Any

import msgspec
from msgspec import Raw

from turnhall.analysis import sgf
from turnhall.analysis.sheet import BadRecord, LineEntry, Sheet, set_up, winner_of
from turnhall.games.hex import Hex
from turnhall.language import tr
from turnhall.protocol.text import tidy
from turnhall.rules.entry import Entry
from turnhall.rules.errors import IllegalMove
from turnhall.rules.outcome import Outcome, Seat
from turnhall.rules.position import Position
from turnhall.rules.rulebook import rulebook

SIZES = range(3, 20)
USUAL_SIZE = 11
NO_SWAP = "no swap"

_CELL = re.compile(r"([a-z])(?:([a-z])|([0-9]{1,2}))")
SWAPS = "swap", "swap-pieces", "swap-sides"
RESIGNATIONS = "resign", "forfeit"
SET_UP = "AE", "AB", "AW"
_REASONS = {"Resign": "resigned", "Time": "timeout", "Forfeit": "abandoned"}
# Programs whose swap mirrors the stone. It matters only when no move follows the swap.
_MIRRORING = re.compile("playhex|littlegolem|turnhall", re.IGNORECASE)


def cell_name(move: Any, size: int) -> str:
    return move if move == "swap" else f"{ascii_lowercase[move % size]}{move // size + 1}"


def word(value: str) -> str:
    """A move or a cell, without spaces or capitals."""
    return "".join(value.split()).lower()


def cell_of(name: str, size: int) -> int:
    if not (cell := _CELL.fullmatch(name)):
        raise IllegalMove("It is not a cell, a swap or a resignation.")
    row, column = _place(cell)
    if not (0 <= row < size and column < size):
        raise IllegalMove(f"That cell is off a board of size {size}.")
    return row * size + column


def header(options: Any, players: Sequence[str | None], outcome: Outcome | None) -> dict[str, Any]:
    said = {"FF": 4, "GM": 11, "CA": "UTF-8", "AP": f"Turnhall:{version('turnhall')}"}
    said["SZ"] = options.size
    said |= {f"P{colour}": name for colour, name in zip("BW", players, strict=True) if name}
    if not options.swap:
        said["RU"] = NO_SWAP
    if outcome:
        how = next((word for word, reason in _REASONS.items() if reason == outcome.reason), "")
        winner, no_winner = winner_of(outcome), "Draw" if outcome.places else "Void"
        said["RE"] = no_winner if winner is None else f"{'BW'[winner]}+{how}"
    return said


def write(
    options: Any, moves: list[Any], players: Sequence[str | None], outcome: Outcome | None
) -> str:
    """Write a match as SGF, in PlayHex's dialect, where a swap mirrors the stone as ours does."""
    root = {name: [sgf.escape(value)] for name, value in header(options, players, outcome).items()}
    names = ("swap-pieces" if move == "swap" else cell_name(move, options.size) for move in moves)
    nodes = [sgf.Node(ply, {"BW"[ply % 2]: [name]}) for ply, name in enumerate(names)]
    return sgf.write_tree([sgf.Node(-1, root), *nodes])


class Transcript:
    """One variation, to be read as a match of our Hex. `notes` says what had to be assumed."""

    def __init__(self, properties: list[sgf.Property]) -> None:
        self.notes: list[str] = []
        self.header = dict(reversed(properties))
        self.moves = [(name, word(value)) for name, value in properties if name in sgf.COLOURS]
        if self.says("GM") not in ("", "11"):
            raise BadRecord(f"This is not Hex, which is GM[11], but GM[{self.says('GM')}].")
        self.cells = [_CELL.fullmatch(move) for _, move in self.moves]
        self.size = self.read_size()
        self.first = self.moves[0][0] if self.moves else "B"
        self.has_letter_rows = any(cell and cell[2] for cell in self.cells)
        self.has_traded = self.read_trade()
        # Little Golem tags the first player's moves W, and calls that player B everywhere else.
        self.order = "BW" if self.first == "B" or self.has_letter_rows else "WB"

    def says(self, name: str) -> str:
        return tidy(sgf.unescape(self.header.get(name, "")[:256]))[:64]

    def read_size(self) -> int:
        if not (given := self.says("SZ")):
            reach = max((max(_place(cell)) + 1 for cell in self.cells if cell), default=0)
            size = min(max(USUAL_SIZE, reach), SIZES[-1])
            note = tr("The record gives no size, so it is read as {size} by {size}.", size=size)
            self.notes.append(note)
            return size
        square = re.fullmatch(r"0*([0-9]+)(?::0*\1)?", given.replace(" ", ""))
        if not (square and int(square[1]) in SIZES):
            raise BadRecord(f"The size is {given}, but a board has equal sides of 3 to 19 cells.")
        return int(square[1])

    def read_trade(self) -> bool:
        """Whether a swap left the stone where it was, so that the players traded colours."""
        if len(self.moves) < 2 or self.moves[1][1] not in SWAPS:
            return False
        if len(self.moves) > 2:
            return self.moves[2][0] != self.first
        if (turn := self.says("PL").upper()) in sgf.COLOURS:
            return turn != self.first
        return self.usually_trades(self.moves[1][1])

    def usually_trades(self, swap: str) -> bool:
        """Whether a swap trades colours in the program that wrote the record."""
        mirrors = self.has_letter_rows or _MIRRORING.search(self.says("AP") + self.says("SO"))
        return swap == "swap-sides" or not mirrors

    def quote(self, colour: str, move: str) -> str:
        """A move as the record has it."""
        return f"{colour}[{move}]"

    def seat_of(self, colour: str, number: int) -> Seat:
        """Who holds this colour at this move."""
        return int((colour != self.first) != (self.has_traded and number > 2))

    def options(self) -> dict[str, Any]:
        has_swapped = any(move in SWAPS for _, move in self.moves)
        return {"size": self.size, "swap": has_swapped or self.says("RU").lower() != NO_SWAP}

    def players(self) -> list[str | None]:
        return [self.says(f"P{colour}") or None for colour in self.order]

    def sheet(self) -> Sheet:
        if placed := [name for name in SET_UP if self.says(name)]:
            raise BadRecord(f"{placed[0]} sets up a position, which only Study can open.")
        options = self.options()
        position = set_up(rulebook(Hex), options, 2, "0")
        log: list[LineEntry] = []
        resigned: Outcome | None = None
        for number, (colour, move) in enumerate(self.moves, 1):
            if move in RESIGNATIONS:
                resigned = resigned or _won(1 - self.seat_of(colour, number), "resigned")
                continue
            try:
                if resigned:
                    raise IllegalMove("A player has already resigned.")
                entry = self.entry(position, number)
                text = Raw(msgspec.json.encode(entry.move))
                position = position.after(Entry("move", entry.seat, text))
                log.append(entry)
            except IllegalMove as why:
                written = self.quote(colour, move[:20])
                raise BadRecord(f"Move {number}, {written}, cannot be played. {why}") from None
        return Sheet(
            game=Hex.name,
            options=options,
            log=log,
            players=self.players(),
            outcome=position.outcome or resigned or self.stated(),
        )

    def entry(self, position: Position, number: int) -> LineEntry:
        colour, move = self.moves[number - 1]
        seat = self.seat_of(colour, number)
        if position.outcome:
            raise IllegalMove(f"The game was won at move {position.ply}.")
        if seat not in position.active:
            if colour == "B":
                raise IllegalMove("It is out of turn: Black has just moved.")
            raise IllegalMove("It is out of turn: White has just moved.")
        if move in SWAPS:
            return LineEntry("move", seat, "swap")
        if move in ("", "pass"):
            raise IllegalMove("There is no passing in Hex.")
        row, column = divmod(cell_of(move, self.size), self.size)
        if self.has_traded and number > 2:
            row, column = column, row
        return LineEntry("move", seat, row * self.size + column)

    def stated(self) -> Outcome | None:
        result = self.says("RE").upper().replace(" ", "")
        if result in ("0", "DRAW"):
            return Outcome([1, 1], "agreed")
        if result == "VOID":
            return Outcome([], "aborted")
        if not (won := re.fullmatch(r"(B|W)(?:LACK|HITE)?(?:\+(.?).*)?", result)):
            return None
        names_a_colour = self.has_traded and not self.has_letter_rows
        reason = next((why for word, why in _REASONS.items() if word[0] == won[2]), None)
        return _won(self.order.index(won[1]) ^ names_a_colour, reason)


def _place(cell: re.Match[str]) -> tuple[int, int]:
    """The row and the column."""
    row = ascii_lowercase.index(cell[2]) if cell[2] else int(cell[3]) - 1
    return row, ascii_lowercase.index(cell[1])


def _won(seat: Seat, reason: str | None) -> Outcome:
    return Outcome([1 + seat, 2 - seat], reason)
