"""Boards that are drawn in Python, as the terminal shows them."""

import json

import msgspec
import pytest

from tests.client.people import guest, in_lobby, terminal
from tests.client.scripted import STATE, TABLE, USER, ok, scripted
from turnhall import Match, load_game
from turnhall.board import (
    action_bar,
    card,
    choices,
    column,
    dice,
    grid,
    number_box,
    pile,
    row,
    score_sheet,
    text,
    token,
)
from turnhall.client import Room, State
from turnhall.client.terminal.boards.drawn import Drawing
from turnhall.client.terminal.memory import Memory
from turnhall.client.terminal.scene import Scene


def as_json(value):
    return json.loads(msgspec.json.encode(value))


def drawing(piece):
    room = Room(id="T", game="any", seats=2, status="playing", players=[None, None])
    state = State(table="T", version=1, status="playing", board={"piece": as_json(piece)})
    return Drawing.of(Scene(room, state))


def test_pieces_are_put_into_words_and_text_stays_text():
    board = column(
        row(card("Q", "hearts"), card(None), pile(3)),
        text("[b]Roll\x1b", dice([2, None]), token(text="D")),
    )
    lines = [line.plain for line in drawing(board).lines(60, lifted=False)]
    assert lines == [" Q♥   ▒▒   (pile of 3)", "[b]Roll\ufffd [2] [?] (D)"]


def test_a_score_sheet_is_a_table_and_tips_are_read_on_request():
    sheet = score_sheet({"Roads": [1200, 3], "Towns": [None, 4]})
    cards = card("Skip", tip="Miss a turn"), card(7, closer=text("Lucky")), card(8, closer=True)
    board = drawing(column(sheet, action_bar(cards)))
    head, first, second, bar = (line.plain for line in board.lines(60, lifted=False))
    assert (head.split(), bar.split()) == (["Roads", "Towns", "Total"], ["Skip", "7", "8"])
    assert (first[head.index("Total") :], second[head.index("Towns") :]) == ("1,200", "4      7")
    notes = [line.plain for line in board.lines(60, lifted=True)]
    assert notes == [" Skip : Miss a turn", " 7 : Lucky"]


def test_chessmen_keep_their_colours():
    [line] = drawing(text("takes ♞")).lines(60, lifted=False)
    assert [(span.start, span.style) for span in line.spans] == [(6, "black on white")]


@pytest.mark.parametrize("piece", [None, {"kind": 3}, column(grid([None] * 4, 2))])
def test_a_grid_or_nonsense_leaves_the_view_to_be_outlined(piece):
    assert drawing(piece) is None


def test_a_typed_amount_goes_where_the_board_puts_it():
    box = drawing(number_box("Bid", range(5, 2001), move=lambda n: {"bid": ["gold", n]}))
    assert (box.amounts, box.with_amount(77)) == ("Bid 5 to 2,000", {"bid": ["gold", 77]})


def test_choices_take_no_room_and_name_their_moves():
    board = drawing(column("Your turn", choices("Promote to", ["a8q"], lambda _: "Queen")))
    assert [line.plain for line in board.lines(60, lifted=False)] == ["Your turn"]
    assert (board.name("a8q"), board.name("a7")) == ("a8q: Queen", None)


async def test_holdem_shows_your_cards_and_takes_any_bet(hall, tmp_path):
    async with guest(hall.url) as ada, in_lobby(tmp_path, hall.url) as tess:
        table = await ada.create("holdem", seats=9, countdown=0, options={"seconds": 600})
        await tess.go_to(table)
        await tess.press("r")
        await table.wait(lambda: table.state.active)
        if table.state.your_turn:
            await table.play("call")
        await tess.sees("Your turn", "Pot ", "▒▒ ▒▒", "Raise to 40", "Move within")
        assert sum(map(tess.text.count, "♠♥♦♣")) >= 2
        await tess.press("slash")
        await tess.enter("3")
        await tess.is_told("from 40 to 2,000")
        await tess.press("slash")
        await tess.enter("1,237")
        await table.wait(lambda: table.state.view["chairs"][1]["bet"] == 1237)


async def test_village_keeps_a_role_covered_and_names_whom_a_move_is_for(tmp_path):
    village = Match(load_game("village"), seats=20, seed=1)
    while not village.active:
        village.wait(1)
    view, moves, sent = village.view(0), village.moves(0), []
    players = [{"seat": s, "user": {"id": f"u{s}", "name": f"Name{s}"}} for s in range(20)]
    table = TABLE | {"game": "village", "seats": 20, "players": players}
    state = STATE | {
        "active": village.active,
        "moves": as_json(moves),
        "board": {"piece": as_json(load_game("village").draw_board(view, 0, moves))},
        "timers": [{"label": "Dawn in", "left": 3000, "seconds": 3000}],
    }

    def move(request):
        sent.append(request["move"])
        return [state | {"version": 2, "turn": 8, "active": [], "moves": []}, ok()]

    answers = {
        "games": lambda _: [ok([{"name": "village"}])],
        "me": lambda _: [ok({"user": USER})],
        "watch": lambda _: [table, state, ok()],
        "move": move,
    }
    async with scripted(**answers) as address:
        Memory(tmp_path / "play.json").keep(f"http://{address}", "token")
        async with terminal(tmp_path, address) as tess:
            await tess.sees("Against")
            tess.app.show_table(await tess.app.client.watch("T"))
            await tess.sees("Midnight", "Name19", "visit: Name1", "Dawn in ", "17 more: press p")
            assert "You are a" not in tess.text
            await tess.press("f")
            await tess.sees(f"You are a {view.roles[0]}.")
            await tess.press("f", "down", "enter")
            await tess.loses_sight_of("Your turn")
    assert sent == [{"type": "visit", "target": 2}]
