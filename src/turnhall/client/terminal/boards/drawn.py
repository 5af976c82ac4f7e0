"""Put a board that a game draws in Python into lines of text, and name its moves as it does."""

from collections.abc import Iterator
from typing import Any

import msgspec
from textual.content import Content

from turnhall.client.terminal.scene import Scene
from turnhall.client.terminal.text import shown, spaced, words
from turnhall.rules.piece import Piece

_SUITS = {"spades": "♠", "hearts": "♥", "diamonds": "♦", "clubs": "♣"}
_STYLES = {"heading": "bold", "note": "$text-muted", "faded": "$text-muted"}
_ON_ONE_LINE = frozenset(
    (
        "text",
        "heading",
        "note",
        "player",
        "hand",
        "dice",
        "token",
        "die",
        "card",
        "pile",
        "picture",
        "prompt",
    )
)
# The list of moves stands in for these.
_CONTROLS = frozenset(("button", "choices", "chooser", "checklist", "text_box", "number_box"))
_MOST_DEPTH = 40


class Drawing:
    def __init__(self, root: Piece, scene: Scene) -> None:
        self._root, self._scene = root, scene
        self._pieces = list(_within(root))
        self.flaps = [piece for piece in self._pieces if piece.kind == "flap"]
        self.explained = [piece for piece in self._pieces if piece.tip or piece.closer]
        self._box = next((p for p in self._pieces if p.kind == "number_box" and p.moves), None)

    @staticmethod
    def of(scene: Scene) -> "Drawing | None":
        """The scene's drawing. None if it has none, or a grid, whose moves need cells' numbers."""
        try:
            drawing = Drawing(msgspec.convert(scene.state.board["piece"], Piece), scene)
        except (TypeError, KeyError, ValueError, RecursionError):
            return None
        return None if any(p.kind in ("grid", "hexes") for p in drawing._pieces) else drawing

    @property
    def amounts(self) -> str:
        """What a typed number does, such as "Bet 20 to 1,000". Empty if it does nothing."""
        match self._box:
            case Piece(label=str(label), value={"least": int(least), "most": int(most)}):
                return f"{label} {least:,} to {most:,}" if least < most else ""
        return ""

    def lines(self, width: int, *, lifted: bool) -> list[Content]:
        """The board, or else what lies under its flaps, and then its tips and closer looks."""
        parts = [part for flap in self.flaps for part in flap.parts] if lifted else [self._root]
        rows = [line for part in parts for line in self._block(part, width)]
        notes = {note.plain: note for note in map(self._note, self.explained if lifted else ())}
        return [*rows, *filter(None, notes.values())]

    def with_amount(self, amount: int) -> Any:
        """The move that the board makes of a typed number."""
        match self._box:
            case Piece(moves=[move], value={"path": list(path)}):
                return _replaced(move, path, amount)
        return amount

    def name(self, move: Any) -> str | None:
        """What the board calls a move, if it says."""
        names = self._scene.names
        for piece in self._pieces:
            if piece.kind == "button" and move in piece.moves:
                return self._inline(Piece("text", piece.parts)).plain or piece.label
            for option in piece.parts if piece.kind == "choices" else ():
                if isinstance(option, Piece) and option.value == move:
                    return f"{words(move)}: {self._inline(Piece('text', option.parts)).plain}"
            is_made = move in piece.moves or any(move == made for _, made in piece.steps)
            match move:
                case {"type": str(kind), **rest} if is_made and piece.seat in range(len(names)):
                    if [*rest.values()] == [piece.seat]:
                        return f"{spaced(kind)}: {names[piece.seat or 0]}"
        if self._box and type(move) is int and self.with_amount(move) == move:
            return f"{self._box.label} {move:,}"
        return None

    def _note(self, piece: Piece) -> Content:
        closer = () if isinstance(piece.closer, bool) else piece.closer
        said = self._inline(Piece("text", (*closer, piece.tip or "")))
        name = self._inline(Piece("text", piece.parts) if piece.kind == "button" else piece)
        return Content(": ").join(filter(None, (name, said))) if said else said

    def _scores(self, sheet: Piece) -> list[Content]:
        """A line for each player, since their names are longer than their scores."""
        seats = sheet.value if isinstance(sheet.value, list) else []
        outcome = self._scene.state.outcome
        places = outcome.places if outcome else []
        winners = [seat for seat, place in enumerate(places) if place == 1 < max(places)]
        names = [Piece("text", (Piece("player", seat=s), "★" * (s in winners))) for s in seats]
        columns = [row.parts for row in sheet.parts if isinstance(row, Piece)]
        columns.insert(0, ("", *names))
        padded = []
        for column in columns:
            cells = [self._inline(part) for part in column]
            width = max((cell.cell_length for cell in cells), default=0)
            padded.append([cell.truncate(width, pad=True) for cell in cells])
        return [Content("  ").join(cells).rstrip() for cells in zip(*padded, strict=False)]

    def _block(self, part: Piece | str, width: int) -> list[Content]:
        if isinstance(part, str) or part.kind in _ON_ONE_LINE or part.seat is not None:
            line = self._inline(part)
            return [line] if line else []
        if part.kind in _CONTROLS:
            return []
        if part.kind == "flap":
            return [shown(f"{part.label}: press f", "$text-muted")]
        if part.kind == "plane":
            squares = [self._square(cell) for cell in part.parts if isinstance(cell, Piece)]
            return _in_columns(rows, width) if (rows := [*filter(None, squares)]) else []
        if part.kind == "score_sheet":
            return self._scores(part)
        blocks = [block for inner in part.parts if (block := self._block(inner, width))]
        rows = [line for block in blocks for line in block]
        if part.kind == "faded":
            return [line.stylize("dim") for line in rows]
        if part.kind in ("row", "action_bar") and rows and len(rows) == len(blocks):
            return [Content("  ").join(rows)]
        return _in_columns(rows, width) if part.kind == "tiles" and rows else rows

    def _square(self, cell: Piece) -> Content:
        """A square of a plane, after its place. An empty one is left to the list of moves."""
        holds = shown(cell.label) if cell.label and cell.parts else self._inline(cell)
        return holds and shown(f"{words(cell.value)}: ", "$text-muted") + holds

    def _inline(self, part: Piece | str) -> Content:
        if isinstance(part, str):
            return shown(part)
        if part.kind in _CONTROLS or part.kind == "flap":
            return Content()
        inner = Content(" ").join(filter(None, map(self._inline, part.parts)))
        is_seat = part.seat in range(len(self._scene.names))
        badge = self._scene.badge(part.seat or 0) if is_seat else Content()
        match part.kind:
            case "player" | "panel" if is_seat:
                name = shown(self._scene.names[part.seat or 0], "bold")
                line = Content.assemble(badge, " ", name, "  ", inner)
                line = line if part.kind == "panel" else name
            case "picture":
                named = [badge, shown(part.label or ""), inner]
                line = Content(" ").join(filter(None, named))
                line = line and Content.assemble("[", line, "]")
            case "card" if _is_pictured(part):
                line = shown(f"[{part.label}]") if part.label else inner
            case "card" if inner:
                ink = "#c62828" if part.value in ("hearts", "diamonds") else "black"
                sign = _SUITS.get(str(part.value), f" {part.colour}" if part.colour else "")
                line = shown(f" {inner.plain}{sign} ", f"{ink} on white")
            case "card":
                line = shown("▒▒", "$text-muted")
            case "die":
                line = shown(f"[{'?' if part.value is None else words(part.value)}]")
            case "token":
                line = shown(f"({inner.plain})") if inner else badge or shown(f"({part.colour})")
            case "pile":
                line = inner + shown(f" (pile of {words(part.value)})")
            case _:
                line = inner.stylize_before(_STYLES[part.kind]) if part.kind in _STYLES else inner
        return line.stylize("bold underline") if part.lit else line


def _within(piece: Piece, depth: int = 0) -> Iterator[Piece]:
    if depth > _MOST_DEPTH:
        raise ValueError("the drawing is nested too deeply")
    yield piece
    for part in piece.parts:
        if isinstance(part, Piece):
            yield from _within(part, depth + 1)


def _is_pictured(card: Piece) -> bool:
    return [isinstance(part, Piece) and part.kind for part in card.parts] == ["picture"]


def _in_columns(rows: list[Content], width: int) -> list[Content]:
    each = max(row.cell_length for row in rows) + 2
    count = max(1, width // each)
    cells = [row.truncate(each, pad=True) for row in rows] if count > 1 else rows
    return [Content().join(cells[at : at + count]) for at in range(0, len(cells), count)]


def _replaced(value: Any, path: list[Any], amount: int) -> Any:
    """A move with the amount in place of the part that these keys and indexes lead to."""
    if not path:
        return amount
    step, rest = path[0], path[1:]
    if isinstance(value, dict):
        return {k: _replaced(v, rest, amount) if k == step else v for k, v in value.items()}
    if isinstance(value, list):
        return [_replaced(v, rest, amount) if at == step else v for at, v in enumerate(value)]
    return value
