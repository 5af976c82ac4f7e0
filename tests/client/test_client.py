import asyncio
import inspect
import json
import random
import socket
import subprocess
import sys

import numpy as np
import pytest

from tests.client.people import catch_up, eventually, guest, match, take_turns
from turnhall import BadGame, Match, bots, load_game
from turnhall.cli.verify import verify
from turnhall.client import AsyncClient, AsyncTable, Client, Clock, Refusal, Table
from turnhall.client.address import read_address
from turnhall.rules.loading import installed_games

PASSWORD = "a long password"


def test_importing_it_loads_no_server_and_no_terminal():
    script = "import sys, turnhall.client; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    heavy = {"turnhall.server", "turnhall.hall", "litestar", "sqlalchemy", "textual", "numba"}
    assert "turnhall.client" in loaded
    assert not loaded & heavy


@pytest.mark.parametrize(("blocking", "original"), [(Client, AsyncClient), (Table, AsyncTable)])
def test_the_blocking_classes_offer_all_that_the_others_do(blocking, original):
    for_the_connection = {"resume", "receive", "end"}
    public = {name for name in dir(original) if not name.startswith("_")} - for_the_connection
    assert public <= set(dir(blocking))
    assert not [name for name in public if inspect.iscoroutinefunction(getattr(blocking, name))]


@pytest.mark.parametrize(
    ("typed", "site"),
    [
        (" LocalHost:8000/\r\n", "http://localhost:8000"),
        ("192.168.1.5", "http://192.168.1.5"),
        ("[::1]:8000", "http://[::1]:8000"),
        ("example.com/Games/", "https://example.com/Games"),
        ("example.com:443", "https://example.com:443"),
        ("HTTP://example.com/?page=1", "http://example.com"),
        ("wss://example.com", "https://example.com"),
    ],
)
def test_an_address_is_read_however_it_is_typed(typed, site):
    assert read_address(typed) == site


@pytest.mark.parametrize(
    "typed", ["", "two words", "host:port", "host:99999", "ftp://host", "a:b@host", "a..b", "a\x1b"]
)
def test_what_is_no_address_is_refused(typed):
    with pytest.raises(ValueError, match="not a server's address"):
        read_address(typed)


async def test_a_table_gives_its_past_and_how_soon_it_can_be_claimed(hall):
    async with match(hall.url, hall.url, "hex") as (mine, theirs):
        await take_turns(mine, theirs, range(53))
        frames = [frame async for frame in mine.past()]
        assert [frame.ply for frame in frames] == list(range(54))
        assert frames[-1].view == mine.state.view != frames[-2].view
        assert [frame async for frame in mine.past(52)] == frames[52:]
        assert await mine.claims() == []
        await theirs.unwatch()
        await mine.wait(lambda: not mine.room.players[1].present)
        [absence] = await mine.claims()
        assert absence.seat == 1
        assert 0 < absence.left <= 120


def test_a_failure_to_connect_says_why(hall):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        for address, token, why in (
            (f"127.0.0.1:{unused.getsockname()[1]}", None, "Nothing answers at"),
            (f"{hall.url}/elsewhere", None, "is not a Turnhall server"),
            (hall.url, "wrong", "token"),
        ):
            with pytest.raises(Refusal, match=why), Client(address, token):
                pass


def test_a_blocking_client_plays_and_fetches_a_record_that_verifies(hall, tmp_path):
    with Client(hall.url) as client:
        user = client.guest()
        table = client.create("tictactoe", one_screen=True, countdown=0)
        with pytest.raises(Refusal) as refused:
            table.play(99)
        assert refused.value.code == "illegal_move"
        for state in table.turns():
            assert table.play(state.moves[0])
        assert (table.state.outcome.places, table.state.ply) == ([1, 2], 7)
        assert [line.id for line in client.history(user.id).items] == [table.state.match]
        (tmp_path / "match.json").write_text(json.dumps(client.record(table.state.match)))
        verify(tmp_path / "match.json", seed_hash=table.room.seed_hash)
        with pytest.raises(TimeoutError):
            table.wait(lambda: False, seconds=0)
        with pytest.raises(RuntimeError, match="wait for itself"):
            table.wait(client.me)
    with pytest.raises(Refusal, match="closed"):
        client.me()


def test_numpy_values_are_sent_as_pythons_own(hall):
    with Client(hall.url) as client:
        client.guest()
        terms = {"options": {"size": np.int64(5)}, "seats": np.int8(2), "one_screen": np.True_}
        table = client.create("hex", countdown=np.float32(0), **terms)
        table.wait(lambda: table.state.in_match)
        assert table.play(np.int64(24))
        assert (table.room.options["size"], table.state.ply) == (5, 1)


async def test_a_guest_registers_logs_out_and_logs_in(hall):
    async with guest(hall.url) as client:
        table = await client.create("hex")
        user = await client.register("Robo", PASSWORD, bot=True)
        assert (user.bot, user.guest) == (True, False)
        await table.chat("still here")
        await table.wait(lambda: table.room.chat)
        await client.logout()
        with pytest.raises(Refusal) as refused:
            await client.me()
        assert refused.value.code == "unauthorized"
        assert await client.login("robo", PASSWORD) == user
        assert [listing.id for listing in (await client.me()).tables] == [table.id]
        assert (await client.user("Robo")).id == user.id
        assert (await client.leaderboard("hex")).items == []


async def test_a_token_revoked_elsewhere_ends_the_wait(hall):
    async with guest(hall.url) as client, AsyncClient(hall.url, f"{client.token}\n") as other:
        table = await client.create("hex")
        await other.logout()
        with pytest.raises(Refusal) as refused:
            await anext(table.turns())
        assert (refused.value.code, client.token) == ("unauthorized", None)


async def test_the_lobby_colours_chat_and_a_rematch(hall):
    async with guest(hall.url) as ada, guest(hall.url) as ben:
        lobby = ben.lobby()
        await anext(lobby)
        first = await ada.create("tictactoe", public=True, ready=False, countdown=0)
        while first.id not in [listing.id for listing in await anext(lobby)]:
            pass
        second = await ben.join(f" {first.room.code.lower()} ", ready=False)
        await first.point_at(7)
        await second.wait(lambda: second.room.players[0].cursor == 7)
        await first.choose_colour(4)
        with pytest.raises(Refusal, match="has that colour"):
            await second.choose_colour(4)
        await first.chat("hello")
        await second.wait(lambda: second.room.chat)
        await second.mute()
        await second.wait(lambda: not second.room.chat)
        await asyncio.gather(first.ready(), second.ready())
        await first.wait(lambda: first.state.in_match)
        await first.play(4)
        await first.resign()
        await catch_up(second, first)

        await second.ready()
        next_turn = asyncio.ensure_future(anext(second.turns()))
        await first.ready()
        assert ((await next_turn).seat, second.events) == (0, [])


async def test_a_move_chosen_before_a_takeback_is_not_played_after_it(hall):
    async with match(hall.url, hall.url) as (ada, ben):
        await take_turns(ada, ben, [0, 1, 2])
        await anext(ben.turns())
        await ben.takeback()
        await ada.takeback()
        await catch_up(ben, ada)
        assert ben.state.your_turn
        assert await ben.play(8) is False
        assert await ben.play(7)
        assert [happening.event["move"] for happening in ben.events] == [0, 7]


async def test_clocks_run_between_states_and_a_draw_is_agreed(hall):
    async with match(hall.url, hall.url, clock=Clock(600, 0)) as (ada, ben):
        await take_turns(ada, ben, [0, 1])
        await eventually(lambda: ada.clocks[0] < ada.state.clocks[0])
        assert ada.clocks[1] == ada.state.clocks[1]
        await ada.draw()
        await ben.draw()
        assert ben.state.outcome.reason == "agreed"


async def test_seekers_meet_and_a_seek_that_times_out_is_withdrawn(hall):
    async with guest(hall.url) as ada, guest(hall.url) as ben:
        with pytest.raises(TimeoutError):
            await ada.seek("war", seconds=0.1)
        assert (await ada.me()).seek is None
        news = []
        tables = await asyncio.gather(
            ada.seek("hex", options={"size": 4}, on_news=news.append),
            ben.seek("hex", any_options=True),
        )
        assert tables[0].id == tables[1].id
        assert (tables[1].room.options["size"], news[0].game) == (4, "hex")


async def test_quick_join_fills_a_table_that_offers_only_what_both_speak(hall):
    async with guest(hall.url) as ada, guest(hall.url) as ben:
        first = await ada.quick_join("war", without=["chat"])
        second = await ben.quick_join("war")
        assert (second.id, second.room.without) == (first.id, ["chat"])


async def test_a_request_past_the_limit_is_refused_and_not_sent_for_ever(hall):
    async with match(hall.url, hall.url) as (ada, _):
        with pytest.raises(Refusal, match="256 KB"):
            await ada.play("x" * 300_000)
        assert await ada.play(0)


async def test_two_of_our_bots_play_each_other(hall):
    async with match(hall.url, hall.url) as (ada, ben):
        outcomes = await asyncio.gather(
            ada.play_with("medium", 0.01), ben.play_with(bots.make("tictactoe", "easy"), 0.01)
        )
        assert outcomes[0] == outcomes[1]
        assert outcomes[0].reason in ("three in a row", "full board")


@pytest.mark.parametrize("game", ["fifteen", "hex", "risk", "trails", "war"])
async def test_a_bot_is_shown_online_what_it_is_shown_at_home(hall, game):
    seen = []

    class Spy(bots.Bot):
        def choose(self, observation, seconds=1.0):
            seen.append(observation)
            return random.choice(observation.moves)

    async with guest(hall.url) as client:
        others = {"bots": ["random"]} if game == "trails" else {"one_screen": True}
        table = await client.create(game, seats=2, countdown=0, **others)
        playing = asyncio.create_task(table.play_with(Spy()))
        await eventually(lambda: seen or playing.done())
        playing.cancel()
        await table.leave()
    at_home = Match(load_game(game), seats=2).observe(0)
    assert type(seen[0].view) is type(at_home.view)
    assert (seen[0].game, seen[0].options) == (at_home.game, at_home.options)
    assert {type(move) for move in seen[0].moves} <= {type(move) for move in at_home.moves}


async def test_a_bot_needs_the_rules_of_a_game_that_is_not_installed(hall):
    assert "secrets" not in installed_games()
    async with match(hall.url, hall.url, "secrets") as (ada, _):
        with pytest.raises(BadGame, match="Pass its class or its file"):
            await ada.play_with("random")
        with pytest.raises(BadGame, match="This table plays 'secrets'"):
            await ada.play_with("random", game="hex")


async def test_joining_a_seat_that_one_holds_says_ready(hall):
    async with guest(hall.url) as ada:
        table = await ada.create("tictactoe", ready=False)
        assert (await ada.join(table.id)).room.players[0].ready


async def test_patches_keep_a_big_table_whole(hall):
    async with guest(hall.url) as ada, guest(hall.url) as ben:
        mine = await ada.create("tally", seats=20)
        theirs = await ben.join(mine.id, ready=False)
        await mine.wait(lambda: mine.room.players[1])
        await theirs.ready()
        await theirs.chat("one")
        await theirs.chat("two")
        await mine.wait(lambda: len(mine.room.chat) == 2)
        assert [line.text for line in mine.room.chat] == ["one", "two"]
        assert mine.room.players == theirs.room.players
        assert mine.room.players[1].ready
        await theirs.leave()
        await mine.wait(lambda: mine.room.players[1] is None)
