"""`turnhall play`, worked by keys and mouse against a real server."""

import socket
import stat
import sys

import pytest

from tests.client.people import eventually, guest, in_lobby, terminal
from tests.client.scripted import STATE, TABLE, USER, error, ok, scripted
from turnhall.cli.play import play
from turnhall.client import Clock, GameInfo
from turnhall.client.terminal.memory import Memory
from turnhall.client.terminal.plan import Plan
from turnhall.rules.game import NOT_LEGAL


@pytest.fixture(autouse=True)
def _no_hurry(monkeypatch):
    monkeypatch.setattr("turnhall.client.terminal.table.CONFIRM_SECONDS", 600)


async def test_it_says_when_nothing_answers_and_remembers_what_did(hall, tmp_path):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        async with terminal(tmp_path) as tess:
            await tess.sees("localhost:8000")
            await tess.enter(f"127.0.0.1:{unused.getsockname()[1]}")
            await tess.sees("Nothing answers at")
            await tess.enter(f" 127.0.0.1:{hall.port}/ ")
            await tess.sees("Who are you")
            await tess.enter("Tess")
            await tess.sees("Tess at", "Connect 4")
            assert "lockstep" not in tess.app.games
    async with terminal(tmp_path) as tess:
        await tess.sees(hall.url)
        await tess.click("Connect")
        await tess.sees("Tess at")


async def test_a_token_that_no_longer_works_leads_to_signing_in(hall, tmp_path):
    Memory(tmp_path / "play.json").keep(hall.url, "revoked")
    async with terminal(tmp_path, hall.url) as tess:
        await tess.sees("Who are you")
        await tess.click("Log in")
        await tess.sees("Give a name and a password.")
        for field, value in ("#name", "Tessa"), ("#password", "a long password"):
            tess.app.screen.query_one(field).value = value
        await tess.click("Register")
        await tess.sees("Tessa at")
        assert not tess.app.user.guest


def test_tokens_are_kept_privately_for_each_server(tmp_path):
    memory = Memory(tmp_path / "new" / "play.json")
    memory.keep("http://one", "secret")
    Memory(memory.file).keep("http://two", None)
    assert memory.address == "http://two"
    assert (memory.token("http://one"), memory.token("http://two")) == ("secret", None)
    if sys.platform != "win32":
        assert stat.S_IMODE(memory.file.stat().st_mode) == 0o600
    memory.file.write_text(memory.file.read_text(), "utf-16")
    assert memory.token("http://one") == "secret"
    memory.file.write_text("[damaged")
    assert memory.address == "localhost:8000"


def test_it_refuses_to_start_without_a_terminal(capsys):
    with pytest.raises(SystemExit):
        play()
    assert "needs a terminal" in capsys.readouterr().err


async def test_colours_clocks_a_reconnect_offers_and_a_rematch(hall, network, tmp_path):
    async with guest(hall.url, "Ada") as ada, in_lobby(tmp_path, network.url) as tess:
        table = await ada.create(
            "tictactoe", public=True, ready=False, clock=Clock(600, 0), countdown=0
        )
        await tess.click("10+0")
        await tess.sees("Choose a colour")
        await table.point_at(8)
        await tess.sees("▸ Ada")
        await table.choose_colour(2)
        await tess.sees("✓ Ada")
        await tess.press("right")
        await table.wait(lambda: table.room.players[1].cursor == 2)
        await tess.press("enter")
        await tess.is_told("Another player has that colour.")
        await tess.click_cell(0)
        await table.wait(lambda: table.room.players[1].colour == 0)
        await tess.press("r")
        await table.ready()
        await anext(table.turns())

        await table.play(0)
        await tess.sees("Your turn", "10:00")
        await tess.press("up", "enter")
        await tess.sees("Waiting for Ada", " 9:")
        await table.wait(lambda: table.state.your_turn)
        await table.play(4)
        await tess.sees("centre")
        network.sockets = "refuse"
        network.cut()
        await tess.sees("Offline")
        await tess.click_cell(8)
        network.sockets = "pass"
        await tess.sees("bottom right", "Tic-tac-toe")
        await table.wait(lambda: table.state.ply == 4)
        assert table.state.view["cells"] == [0, 1, None, None, 0, None, None, None, 1]

        await table.draw()
        await tess.sees("Ada offers a draw.")
        await tess.click("Accept")
        await tess.click("Y Yes")
        await tess.sees("Draw. By agreement.")
        await table.ready()
        await tess.sees("Ada wants a rematch.")
        await tess.press("r")
        await tess.sees("Your turn")
        await tess.press("5", "c", "g", "g", "enter")
        await table.wait(lambda: table.room.chat and table.state.ply == 1)
        assert table.room.chat[0].text == "gg"
        await tess.press("x")
        await tess.is_told("Resign this match? Press Shift+Y")
        await tess.press("Y")
        await tess.sees("Ada wins. You resigned.")
        await tess.press("escape")
        await table.wait(lambda: table.room.players[0].left)


async def test_the_form_sets_options_and_a_match_can_be_left_and_returned_to(hall, tmp_path):
    async with in_lobby(tmp_path, hall.url) as tess:
        await tess.click("Hex")
        await tess.sees("Board size")
        tess.app.screen.query_one("#opponent").focus()
        await tess.press(*["left"] * 4, "down", "down")
        await tess.sees("Someone at this keyboard")
        await tess.enter("40")
        await tess.is_told("Board size must be from 3 to 19.")
        await tess.enter(" 4 ")
        await tess.sees("Red to move")
        await tess.click_cell(1)
        await tess.sees("b1", "press s to swap")
        await tess.press("s")
        await tess.sees("Red to move")
        assert tess.app.screen.table.state.view["cells"] == [None] * 4 + [1] + [None] * 11
        await tess.press("question_mark")
        await tess.sees("unbroken chain")
        await tess.press("escape", "escape")
        await tess.click("Your turn")
        await tess.sees("Red to move", "b1")


async def test_a_search_can_be_stopped_and_another_finds_someone(hall, tmp_path):
    async with guest(hall.url) as ada, in_lobby(tmp_path, hall.url) as tess:
        await tess.click("Connect 4")
        await tess.sees("Drop discs")
        await tess.press("right", "right", "enter")
        await tess.sees("1 player searching")
        await tess.press("escape")
        await tess.loses_sight_of("searching")
        assert (await tess.app.client.me()).seek is None
        await tess.press("p")
        table = await ada.seek("connect4")
        await tess.sees(f"Code {table.room.code}")


async def test_another_game_shows_its_view_and_moves_and_only_what_is_offered(hall, tmp_path):
    async with guest(hall.url) as ada, in_lobby(tmp_path, hall.url) as tess:
        without = ["colours", "chat", "draw", "rematch"]
        table = await ada.create("secrets", seat=1, countdown=0, without=without)
        await tess.go_to(table)
        await tess.sees("Your turn", f"mine  {tess.app.screen.table.state.view['mine']}", "Abort")
        assert not [word for word in ("Chat", "Draw") if word in tess.text]
        await tess.press("enter")
        await anext(table.turns())
        await table.play(0)
        await tess.sees("Your turn", "Resign")
        await tess.press("slash")
        await tess.enter("7")
        await tess.is_told(NOT_LEGAL)
        await tess.enter("1")
        await tess.sees("You win!")
        assert "Rematch" not in tess.text


async def test_no_text_from_a_server_acts_as_markup_or_an_escape_code(tmp_path):
    evil, harmless = "[/b]\x1b[2J\x9b\u202e$", "[/b]\ufffd[2J\ufffd$"
    user = USER | {"name": evil}
    options = {"properties": {evil: {"enum": [evil]}, "b": {"type": "string", "default": evil}}}
    game = {"name": "chess", "title": evil, "summary": evil, "options": options}
    table = TABLE | {"code": evil, "players": [{"seat": 0, "user": user, "colour": 0}, None]}
    table |= {"chat": [{"number": 1, "user": user, "text": evil}]}
    state = STATE | {
        "view": {evil: evil},
        "moves": [evil],
        "events": [{"version": 1, "event": evil}],
    }
    over = state | {"version": 2, "outcome": {"places": [1, 2], "reason": evil}}
    answers = {
        "games": lambda _: [ok([game])],
        "me": lambda _: [ok({"user": user, "tables": [table]})],
        "tables": lambda _: [ok({})],
        "watch": lambda _: [table, state, ok()],
        "move": lambda _: [over, error("illegal_move", evil)],
        "resign": lambda _: [error("forbidden", f"No {evil}")],
        "mute": lambda _: [state | {"version": 3, "match": None}, ok()],
    }

    async def shows_it(times):
        await eventually(lambda: tess.text.count(harmless) >= times, lambda: tess.text)
        assert all(line.isprintable() for line in tess.text.split("\n"))

    async with scripted(**answers) as address:
        Memory(tmp_path / "play.json").keep(f"http://{address}", "token")
        async with terminal(tmp_path, address, (140, 40)) as tess:
            await shows_it(8)
            await tess.press("t", "enter")
            await tess.sees("Your moves")
            await shows_it(9)
            await tess.press("enter")
            await tess.sees(f"You win! {harmless}")
            await tess.press("x", "Y")
            await tess.is_told(f"No {harmless}")
            await tess.press("m")
            await tess.sees(f"code {harmless}", f"✓ {harmless}")
            await tess.press("question_mark")
            await tess.sees("Back")
            await shows_it(2)


async def test_a_bot_has_a_level_only_where_it_has_choices(hall, tmp_path):
    async with in_lobby(tmp_path, hall.url) as tess:
        await tess.sees("Against")
        games = tess.app.screen.query_one("#games")
        games.highlighted = list(tess.app.games).index("hex")
        await tess.sees("Medium bot")
        games.highlighted = list(tess.app.games).index("war")
        await tess.sees("◂ Bot")
        games.focus()
        await tess.press("enter", "enter")
        await tess.sees("Code ", " Bot")
        assert "Medium" not in tess.text


def test_the_form_offers_only_a_games_own_levels():
    def form(before, *levels):
        return Plan(GameInfo("any", seat_counts=[2], bot_levels=[*levels]), before)

    first = form(None, "easy", "medium", "strong")
    first.opponent.value = "easy"
    blind = form(first, "random")
    without = form(blind)
    assert (blind.opponent.value, without.opponent.value) == ("random", "seek")
    assert form(without, "easy", "medium").opponent.value == "easy"


async def test_no_key_pressed_twice_ends_a_match_and_a_refusal_is_told(hall, tmp_path):
    async with guest(hall.url, "Refuser") as ada, in_lobby(tmp_path, hall.url) as tess:
        table = await ada.create("tictactoe", countdown=0, without=["colours"])
        await tess.go_to(table)
        await tess.sees("Waiting for Refuser")
        await tess.press("x", "x", "x", "enter")
        await table.draw()
        await tess.sees("Refuser offers a draw.")
        await tess.press("y", "y", "n")
        await table.wait(lambda: table.room.declined)
        assert table.state.outcome is None

        await tess.sees("d Draw")
        await tess.press("d", "Y")
        await table.wait(lambda: table.room.draw_offers)
        await table.draw(accept=False)
        await tess.sees("Refuser declined the")
        assert "d Draw" not in tess.text


async def test_a_blank_code_is_explained_and_a_link_may_have_more_after_it(hall, tmp_path):
    async with guest(hall.url) as ada, in_lobby(tmp_path, hall.url) as tess:
        table = await ada.create("tictactoe")
        await tess.press("c")
        await tess.enter("  ")
        await tess.is_told("Type your friend's code")
        await tess.enter(f"127.0.0.1:{hall.port}/t/{table.id}/?from=chat")
        await tess.sees(f"Code {table.room.code}")
