"""A game of pictures: lay a tile beside another, and then put a pawn on it or pass."""

from typing import Literal

from msgspec import Struct, field

from turnhall import OpenGame
from turnhall.board import button, cell, column, picture, plane, row, sheet, spots

TILES = sheet("assets/tiles.svg", 2, 2, names=["grass", "lake", "sand", "ice"])
SPOTS = {"top": (0.5, 0.15), "bottom": (0.5, 0.8)}


class Options(Struct, frozen=True):
    start: int = 1
    tiles: int = 40


class Tile(Struct):
    x: int
    y: int
    pawns: dict[str, int] = {}


class Meadow(OpenGame[tuple[int, int] | Literal["top", "bottom", "pass"]]):
    options: Options = Options()
    tiles: list[Tile] = field(default_factory=list)
    is_claiming: bool = False

    def setup(self, ref):
        self.tiles = [Tile(x, 0) for x in range(self.options.start)]

    def moves(self, seat):
        if self.is_claiming:
            return [*SPOTS, "pass"]
        taken = {(tile.x, tile.y) for tile in self.tiles}
        ways = (0, 1), (0, -1), (1, 0), (-1, 0)
        return sorted({(x + dx, y + dy) for x, y in taken for dx, dy in ways} - taken)

    def play(self, seat, move, ref):
        if not self.is_claiming:
            self.tiles.append(Tile(*move))
        else:
            self.tiles[-1].pawns = {} if move == "pass" else {move: seat}
            self.to_move = 1 - seat
            if len(self.tiles) == self.options.tiles:
                self.declare_winner(seat)
        self.is_claiming = not self.is_claiming

    @staticmethod
    def draw_board(view, seat, moves):
        def drawn(number, tile):
            parts = {at: picture("assets/pawn.svg", seat=s) for at, s in tile.pawns.items()}
            if tile is view.tiles[-1]:
                parts |= {at: cell(move=at, label=f"Claim {at}") for at in SPOTS if at in moves}
            placed = [(*SPOTS[at], part) for at, part in parts.items()]
            return spots(TILES[number % 4], placed, rotation=90 * number)

        laid = {(tile.x, tile.y): drawn(number, tile) for number, tile in enumerate(view.tiles)}
        next_tile = picture(TILES[len(view.tiles) % 4], size=0.5)
        return column(plane(laid, moves=moves), row(next_tile, button("Pass", move="pass")))
