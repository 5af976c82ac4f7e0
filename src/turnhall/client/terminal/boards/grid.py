"""A board of cells, drawn as large as the terminal allows, with a cursor for keys and mouse."""

from abc import abstractmethod
from typing import Any, ClassVar, Generic, TypeVar

import msgspec
from rich.style import Style
from textual import events
from textual.binding import Binding
from textual.geometry import Offset, Region, Size, clamp
from textual.strip import Strip

from turnhall.client.terminal.boards.board import Board
from turnhall.client.terminal.boards.canvas import Canvas
from turnhall.client.terminal.colours import BACKGROUND
from turnhall.client.terminal.scene import Scene

View = TypeVar("View")

_BLANK = Style(bgcolor=BACKGROUND.rich_color)


class Grid(Board, can_focus=True):
    BINDINGS = [
        Binding("left", "step(-1, 0)", show=False),
        Binding("right", "step(1, 0)", show=False),
        Binding("up", "step(0, -1)", show=False),
        Binding("down", "step(0, 1)", show=False),
        Binding("enter,space", "pick", show=False),
    ]
    # The characters that a cell may take, smallest first.
    SCALES: ClassVar[tuple[Size, ...]]

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self.cursor = self.shape.height // 2 * self.shape.width + self.shape.width // 2
        self._canvas: Canvas | None = None
        self._corner = Offset()

    @property
    @abstractmethod
    def shape(self) -> Size:
        """The size of the board in cells, which are numbered row by row."""

    @abstractmethod
    def extent(self, scale: Size) -> Size:
        """The whole picture's size, in characters."""

    @abstractmethod
    def draw(self, canvas: Canvas, scale: Size) -> None: ...

    def pick(self, cell: int) -> None:
        if self.scene.state.your_turn:
            self.play(cell)

    def point(self, cell: int) -> None:
        self.cursor = cell
        self._redraw()

    def place_of(self, cell: int) -> Offset:
        """Where the middle of a cell is shown."""
        area = self._picture().cells[cell]
        return self._corner + Offset(area.x + area.width // 2, area.y + area.height // 2)

    def show(self, scene: Scene) -> None:
        self.scene = scene
        self._redraw()

    def render_line(self, y: int) -> Strip:
        canvas, (left, top), width = self._picture(), self._corner, self.size.width
        if not 0 <= y - top < canvas.height:
            return Strip.blank(width, _BLANK)
        line = Strip.join((Strip.blank(max(0, left), _BLANK), canvas.strip(y - top)))
        return line.crop_extend(max(0, -left), max(0, -left) + width, _BLANK)

    def action_step(self, across: int, down: int) -> None:
        (columns, rows), (row, column) = self.shape, divmod(self.cursor, self.shape.width)
        self.point((row + down) % rows * columns + (column + across) % columns)

    def action_pick(self, cell: int | None = None) -> None:
        if cell is not None:
            self.point(cell)
        self.pick(self.cursor)

    def on_resize(self) -> None:
        self._redraw()

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if (cell := self._cell_at(event.offset)) not in (None, self.cursor):
            self.point(cell)

    def on_click(self, event: events.Click) -> None:
        # The second click of a double click could land after a quick opponent's answer.
        if event.chain == 1 and (cell := self._cell_at(event.offset)) is not None:
            self.action_pick(cell)

    def _cell_at(self, place: Offset) -> int | None:
        cells = self._picture().cells.items()
        return next(
            (cell for cell, area in cells if area.contains_point(place - self._corner)), None
        )

    def _redraw(self) -> None:
        self._canvas = None
        self.refresh()

    def _picture(self) -> Canvas:
        if self._canvas is None:
            room = self.size
            fitting = [s for s in self.SCALES if room.region.contains_region(self.extent(s).region)]
            scale = fitting[-1] if fitting else self.SCALES[0]
            canvas = self._canvas = Canvas(*self.extent(scale))
            self.draw(canvas, scale)
            cursor = canvas.cells.get(self.cursor, Region())
            self._corner = Offset(
                _pan(self._corner.x, canvas.width, room.width, cursor.x),
                _pan(self._corner.y, canvas.height, room.height, cursor.y),
            )
        return self._canvas


class GameGrid(Grid, Generic[View]):
    """A game for two, whose view is read as a `VIEW`."""

    VIEW: ClassVar[Any]

    def __init__(self, scene: Scene) -> None:
        self.view: View = msgspec.convert(scene.state.view, self.VIEW)
        super().__init__(scene)

    @classmethod
    def fits(cls, scene: Scene) -> bool:
        try:
            msgspec.convert(scene.state.view, cls.VIEW)
        except msgspec.ValidationError:
            return False
        return len(scene.colours) == 2

    @property
    def mover(self) -> int | None:
        """The viewer's seat, while it may move."""
        return self.scene.state.seat if self.scene.state.your_turn else None

    def show(self, scene: Scene) -> None:
        self.view = msgspec.convert(scene.state.view, self.VIEW)
        super().show(scene)


def _pan(start: int, length: int, room: int, cursor: int) -> int:
    """Centre a picture that fits, and slide one that does not to keep the cursor in view."""
    if length <= room:
        return (room - length) // 2
    return clamp(clamp(start, 4 - cursor, room - 6 - cursor), room - length, 0)
