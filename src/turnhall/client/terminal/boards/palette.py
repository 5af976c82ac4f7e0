"""Before a match: the colours, with everyone's cursor on them."""

from dataclasses import dataclass

from rich.cells import set_cell_size
from textual.geometry import Region, Size
from textual.message import Message

from turnhall.client.terminal.boards.canvas import Canvas
from turnhall.client.terminal.boards.grid import Grid
from turnhall.client.terminal.colours import BACKGROUND, COLOURS, MUTED, TEXT, WHITE
from turnhall.client.terminal.scene import Scene
from turnhall.client.terminal.text import plain
from turnhall.protocol.wording import capital


class Palette(Grid):
    SCALES = Size(12, 3), Size(14, 4), Size(16, 6), Size(22, 8)

    @dataclass
    class Pointed(Message):
        colour: int

    @dataclass
    class Chosen(Message):
        colour: int | None

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        if scene.mine:
            self.cursor = COLOURS.index(scene.colours[scene.mine[0].seat])

    @property
    def shape(self) -> Size:
        """Nine colours are enough for a small table, unless a player has one of the others."""
        worn = max(map(COLOURS.index, self.scene.colours))
        return Size(3, 3) if worn < 9 and self.scene.room.seats <= 9 else Size(4, 5)

    @property
    def is_choosing(self) -> bool:
        return bool(self.scene.mine) and self.scene.offers("colours")

    @property
    def hint(self) -> str:
        scene = self.scene
        if not scene.mine or scene.is_ready:
            return ""
        if self.is_choosing and scene.mine[0].colour is None:
            return "Choose a colour with Enter, then press r."
        return "Press r when you are ready."

    def point(self, cell: int) -> None:
        if self.is_choosing:
            super().point(cell)
            self.post_message(self.Pointed(cell))

    def pick(self, cell: int) -> None:
        if self.is_choosing:
            self.post_message(self.Chosen(None if self.scene.mine[0].colour == cell else cell))

    def extent(self, scale: Size) -> Size:
        return Size(self.shape.width * scale.width, self.shape.height * scale.height + 2)

    def draw(self, canvas: Canvas, scale: Size) -> None:
        room = self.scene.room
        if self.scene.free_seats:
            invitation = plain(f"Give a friend the code {room.code}")
            canvas.centre(Region(0, 0, canvas.width, 1), invitation, TEXT, bold=True)
        if not self.scene.offers("colours"):
            return
        for cell in range(self.shape.area):
            row, column = divmod(cell, self.shape.width)
            area = Region(column * scale.width, 2 + row * scale.height, *scale)
            canvas.cells[cell] = area
            self._draw_swatch(canvas, area, cell)

    def _draw_swatch(self, canvas: Canvas, area: Region, cell: int) -> None:
        scene, colour = self.scene, COLOURS[cell]
        owners = [p.seat for p in scene.mine + scene.rivals if p.colour == cell]
        lookers = [p.seat for p in scene.rivals if p.cursor == cell and p.colour is None]
        is_aimed = self.is_choosing and cell == self.cursor
        fill = colour.fill if owners or is_aimed or lookers else BACKGROUND.blend(colour.fill, 0.8)
        rim = WHITE if is_aimed else MUTED if lookers else BACKGROUND
        canvas.fill(area, rim)
        for y in range(2 * area.y + 1, 2 * area.bottom - 1):
            for x in range(area.x + 1, area.right - 1):
                canvas.dot(x, y, fill)
        title = Region(area.x, area.y + (area.height - 1) // 2, area.width, 1)
        who = ", ".join(scene.names[seat] for seat in owners or lookers)
        label = set_cell_size(plain(f"{'✓' if owners else '▸'} {who}"), area.width - 2).rstrip()
        if who:
            canvas.centre(title.translate((0, area.height > 3)), label, colour.ink, bold=True)
        if area.height > 3 or not who:
            wearers = owners or [player.seat for player in scene.mine] or [0]
            mark = scene.mark(colour, wearers[0])
            canvas.centre(title, f"{mark} {capital(colour.name)}", colour.ink)
