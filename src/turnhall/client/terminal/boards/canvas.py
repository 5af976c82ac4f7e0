"""A picture in characters. Each holds two square pixels, one over the other, or one letter."""

from collections.abc import Callable
from functools import lru_cache
from itertools import product
from typing import TypeAlias

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual.color import Color
from textual.geometry import Region
from textual.strip import Strip

from turnhall.client.terminal.colours import BACKGROUND

# Whether a point is inside. Both axes run from -1 to 1.
Shape: TypeAlias = Callable[[float, float], bool]


class Canvas:
    def __init__(self, width: int, height: int) -> None:
        self.width = width
        self.height = height
        # Where each cell of the board is, for the mouse.
        self.cells: dict[int, Region] = {}
        self._pixels = [[BACKGROUND] * width for _ in range(2 * height)]
        self._letters: dict[tuple[int, int], tuple[str, Color, bool]] = {}

    def dot(self, x: int, y: int, colour: Color) -> None:
        """Draw one pixel. `y` counts pixels, not rows."""
        if 0 <= x < self.width and 0 <= y < 2 * self.height:
            self._pixels[y][x] = colour

    def fill(self, area: Region, colour: Color) -> None:
        for y in range(2 * area.y, 2 * area.bottom):
            for x in area.column_range:
                self.dot(x, y, colour)

    def stamp(self, area: Region, span: int, shape: Shape, colour: Color) -> None:
        """Draw a shape `span` pixels each way, in the middle of an area."""
        left, top = (
            area.x + (area.width - span) // 2,
            2 * area.y + (2 * area.height - span + 1) // 2,
        )
        for x, y in product(range(span), repeat=2):
            if shape((2 * x + 1) / span - 1, (2 * y + 1) / span - 1):
                self.dot(left + x, top + y, colour)

    def write(self, x: int, y: int, text: str, colour: Color, *, bold: bool = False) -> None:
        for letter in text:
            # A wide letter covers the next place too, and a combining one takes none.
            for covered in range(cell_len(letter)):
                self._letters[x, y] = "" if covered else letter, colour, bold
                x += 1

    def centre(self, area: Region, text: str, colour: Color, *, bold: bool = False) -> None:
        x, y = area.x + (area.width - cell_len(text)) // 2, area.y + area.height // 2
        self.write(x, y, text, colour, bold=bold)

    def strip(self, y: int) -> Strip:
        segments = []
        for x, (top, bottom) in enumerate(zip(*self._pixels[2 * y : 2 * y + 2], strict=True)):
            if (x, y) in self._letters:
                letter, colour, bold = self._letters[x, y]
                segments.append(Segment(letter, _style(colour, top.blend(bottom, 0.5), bold)))
            else:
                segments.append(Segment(" " if top == bottom else "▄", _style(bottom, top, False)))
        return Strip(segments, self.width).simplify()


@lru_cache(maxsize=4096)
def _style(ink: Color, paper: Color, bold: bool) -> Style:
    return Style(color=ink.rich_color, bgcolor=paper.rich_color, bold=bold)
