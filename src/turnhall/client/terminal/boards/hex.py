"""Hex: a rhombus of cells in three shades, so that no two neighbours are alike."""

import math
from string import ascii_lowercase
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct
from textual.binding import Binding
from textual.color import Color
from textual.geometry import Region, Size

from turnhall.client.terminal.boards.canvas import Canvas
from turnhall.client.terminal.boards.grid import GameGrid
from turnhall.client.terminal.colours import BACKGROUND, MUTED, TEXT, WHITE
from turnhall.client.terminal.scene import Scene

SHADES = [Color.parse(shade) for shade in ("#2d3139", "#3a3f49", "#484e5a")]
GOALS = "top to bottom", "left to right"
# Room for the numbers and the coloured side on the left, and for the letters and side on top.
LEFT, TOP = 4, 2


class View(Struct):
    cells: Annotated[list[Literal[0, 1] | None], Meta(min_length=1, max_length=26**2)]
    last: int | None
    path: list[int]


class HexBoard(GameGrid[View]):
    VIEW = View
    SCALES = Size(2, 1), Size(3, 1), Size(4, 2), Size(6, 3), Size(8, 4), Size(12, 5)
    BINDINGS = [Binding("s", "swap", "Swap")]

    @property
    def side(self) -> int:
        return math.isqrt(len(self.view.cells))

    @property
    def shape(self) -> Size:
        return Size(self.side, self.side)

    @property
    def hint(self) -> str:
        if self.mover is None:
            return ""
        swap = " Or press s to swap." if "swap" in self.scene.state.moves else ""
        return f"Join {GOALS[self.mover]}.{swap}"

    def name_move(self, move: Any) -> str:
        if move not in range(self.side**2):
            return super().name_move(move)
        row, column = divmod(move, self.side)
        return f"{ascii_lowercase[column]}{row + 1}"

    def show(self, scene: Scene) -> None:
        could_swap = self.check_action("swap", ())
        super().show(scene)
        if could_swap != self.check_action("swap", ()):
            self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "swap" or "swap" in self.scene.state.moves

    def action_swap(self) -> None:
        self.play("swap")

    def extent(self, scale: Size) -> Size:
        last = self._area(self.side - 1, self.side - 1, scale)
        return Size(last.right + 2, last.bottom + 1)

    def draw(self, canvas: Canvas, scale: Size) -> None:
        self._draw_sides(canvas, scale)
        for cell in range(self.side**2):
            area = canvas.cells[cell] = self._area(*divmod(cell, self.side), scale)
            fill, mark, ink = self._look(cell)
            around = "()" if cell == self.view.last else ""
            if cell == self.cursor and self.mover is not None:
                around, ink = "[]", WHITE
                if not mark:
                    fill = fill.blend(self.scene.colours[self.mover].fill, 0.5)
            if around and area.width > 2:
                mark = (mark or " ").join(around)
            elif around:
                mark = mark + "◂" if mark else around
            _hexagon(canvas, area, fill)
            canvas.centre(area, mark, ink, bold=bool(around))

    def _area(self, row: int, column: int, scale: Size) -> Region:
        x = LEFT + column * scale.width + row * scale.width // 2
        return Region(x, TOP + row * scale.height, *scale)

    def _look(self, cell: int) -> tuple[Color, str, Color]:
        seat, (row, column) = self.view.cells[cell], divmod(cell, self.side)
        shade = (column - row) % 3
        if seat is None:
            return SHADES[shade], "", WHITE
        colour = self.scene.colours[seat]
        fill = colour.fill.blend(BACKGROUND, 0.08 * (2 - shade))
        if self.view.path and cell not in self.view.path:
            return fill.blend(BACKGROUND, 0.55), colour.mark, MUTED
        return fill, colour.mark, colour.ink

    def _draw_sides(self, canvas: Canvas, scale: Size) -> None:
        down, across = (colour.fill for colour in self.scene.colours)
        last, aimed = (
            self.side - 1,
            divmod(self.cursor, self.side) if self.mover is not None else (),
        )
        for n in range(self.side):
            top, bottom = self._area(0, n, scale), self._area(last, n, scale)
            left, right = self._area(n, 0, scale), self._area(n, last, scale)
            for x in range(scale.width):
                for depth in range(-1 if scale.height == 1 else -2, scale.height):
                    canvas.dot(top.x + x, 2 * top.y + depth, down)
                    canvas.dot(bottom.x + x, 2 * bottom.bottom - 1 - depth, down)
            canvas.fill(Region(left.x - 1, left.y, 2, scale.height), across)
            canvas.fill(Region(right.right - 1, right.y, 2, scale.height), across)
            letter = Region(top.x, 0, scale.width, 1)
            canvas.centre(letter, ascii_lowercase[n], TEXT if aimed[1:] == (n,) else MUTED)
            number = Region(left.x - LEFT, left.y, 2, scale.height)
            canvas.centre(number, f"{n + 1:2}", TEXT if aimed[:1] == (n,) else MUTED)


def _hexagon(canvas: Canvas, area: Region, colour: Color) -> None:
    """The shape of one cell. Its points reach into the rows above and below."""
    for x in range(area.width):
        from_middle = abs(2 * x + 1 - area.width) / area.width
        reach = round((0.5 - from_middle) * area.height * 0.66)
        for y in range(2 * area.y - reach, 2 * area.bottom + reach):
            canvas.dot(area.x + x, y, colour)
