"""Each board shows the position, at every size, with its cells where the mouse finds them."""

import msgspec
import pytest
from textual.app import App

from turnhall import Match, load_game
from turnhall.client import Player, Room, State
from turnhall.client.terminal.boards import board_for
from turnhall.client.terminal.boards.canvas import Canvas
from turnhall.client.terminal.boards.generic import AnyBoard, outline
from turnhall.client.terminal.boards.palette import Palette
from turnhall.client.terminal.colours import COLOURS
from turnhall.client.terminal.scene import Scene
from turnhall.client.terminal.text import time_left

PLAYERS = [Player(0, bot="easy", colour=2), Player(1, bot="strong", colour=1)]


def scene(game, moves=(), view=None, **options):
    match = Match(load_game(game), options)
    for move in moves:
        match.play(match.active[0], move)
    room = Room(id="T", game=game, seats=2, status="playing", players=PLAYERS)
    view = view or msgspec.json.decode(msgspec.json.encode(match.view(None)))
    return Scene(room, State(table="T", match="m", version=1, status="playing", view=view))


def pictures(scene):
    board = board_for(scene)(scene)
    for scale in board.SCALES:
        canvas = Canvas(*board.extent(scale))
        board.draw(canvas, scale)
        yield canvas


def text_in(canvas, area):
    rows = (canvas.strip(y).text[area.x : area.right] for y in area.line_range)
    return "".join(rows)


def test_a_tictactoe_player_is_marked_with_their_letter():
    assert [scene("tictactoe").badge(seat).plain for seat in (0, 1)] == [" X ", " O "]
    assert scene("hex").badge(0).plain == " ▲ "


@pytest.mark.parametrize(("seats", "offered"), [(9, 9), (10, 20)])
def test_the_palette_names_as_many_colours_as_the_table_needs(seats, offered):
    room = Room(id="T", game="hex", seats=seats, status="waiting", players=[None] * seats)
    palette = Palette(Scene(room, State(table="T", match=None, version=1, status="waiting")))
    canvas = Canvas(*palette.extent(palette.SCALES[0]))
    palette.draw(canvas, palette.SCALES[0])
    assert len(canvas.cells) == offered
    for cell, area in canvas.cells.items():
        assert f"{COLOURS[cell].mark} {COLOURS[cell].name.title()}" in text_in(canvas, area)


def test_connect4_stacks_discs_from_the_bottom():
    for canvas in pictures(scene("connect4", [3, 3, 6])):
        marks = [[c for c in text_in(canvas, lane) if c in "▲◆"] for lane in canvas.cells.values()]
        assert marks == [[], [], [], ["◆", "▲"], [], [], ["▲"]]


def test_hex_shows_each_stone_and_cells_touch_just_their_neighbours():
    for canvas in pictures(scene("hex", [1, 7], size=3)):
        marks = {n: c for n, at in canvas.cells.items() for c in text_in(canvas, at) if c in "▲◆"}
        assert marks == {1: "▲", 7: "◆"}
        middle = canvas.cells[4]
        reach = middle.grow((0, 1, 0, 1)), middle.grow((1, 0, 1, 0))
        touching = {n for n, area in canvas.cells.items() if any(map(area.overlaps, reach))}
        assert touching == {1, 2, 3, 4, 5, 6, 7}


def test_tictactoe_shows_each_mark_in_its_players_colour():
    for canvas in pictures(scene("tictactoe", [2, 4])):
        owners = {
            (cell, colour.name)
            for cell, area in canvas.cells.items()
            for y in area.line_range
            for segment in canvas.strip(y).crop(area.x, area.right)
            for colour in COLOURS
            if segment.style.color == colour.fill.rich_color
        }
        assert owners == {(2, "yellow"), (4, "blue")}


async def test_a_board_too_big_for_the_terminal_follows_the_cursor():
    position, app = scene("hex", size=19), App()
    async with app.run_test(size=(40, 12)) as pilot:
        board = board_for(position)(position)
        board.styles.width = board.styles.height = "100%"
        await app.mount(board)
        await pilot.pause()
        for corner in 0, 18, 342, 360:
            board.point(corner)
            assert board.place_of(corner) in board.size.region


def test_another_game_under_a_known_name_is_shown_by_its_view():
    assert board_for(scene("hex", view={"spells": 3})) is AnyBoard


def test_an_outline_names_players_and_opens_what_is_long():
    bids = [{"type": "bid", "seat": seat, "count": 3, "is_wild": False} for seat in (0, 1)]
    view = {"to_move": 1, "dice": [2, 6], "bids": bids}
    assert [line.plain for line in outline(view, ["Ada", "Ben"])] == [
        "to move  Ben",
        "dice  2, 6",
        "bids  ",
        "  0  bid: seat Ada, count 3, is wild no",
        "  1  bid: seat Ben, count 3, is wild no",
    ]


@pytest.mark.parametrize(
    ("seconds", "shown"), [(9.57, "0:09.5"), (61, "1:01"), (3660, "1h 01m"), (90_000, "1d 1h")]
)
def test_a_clock_shows_what_matters_at_its_size(seconds, shown):
    assert time_left(seconds) == shown
