"""Chat channels, in the Python client, in the terminal and over plain HTTP."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from tests.client.people import eventually, guest, in_lobby
from tests.support.client import Client, start_match
from tests.support.server import Server, game_files
from turnhall.client import Channel, Refusal


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plot")
    with Server(folder, game_files(folder, Plot="tests.support.timed_games")[-1]) as server:
        yield server


def said(table):
    return [(line.channel, line.text) for line in table.room.chat]


async def test_programs_and_the_terminal_speak_in_channels(site, tmp_path):
    async with (
        guest(site.url, "Ada") as ada,
        guest(site.url) as cy,
        in_lobby(tmp_path, site.url, "Tess") as tess,
    ):
        boss = await ada.create("plot", seats=3, countdown=0)
        await tess.go_to(boss)
        await boss.wait(lambda: boss.room.players[1])
        outsider = await cy.join(boss.id)
        await tess.press("r")
        await boss.wait(lambda: boss.state.channels == [Channel("plot", True, True)])
        await boss.chat("psst", "plot")
        with pytest.raises(Refusal, match="cannot speak"):
            await outsider.chat("who is there?", "plot")
        await tess.sees("[plot] Ada: psst", "To table")

        await tess.press("c", "h", "i", "tab", "o", "k")
        await tess.sees("To plot")
        await tess.press("enter")
        await boss.wait(lambda: len(boss.room.chat) == 2)
        await tess.press("c", "n", "o")
        await boss.play("recruit")
        await tess.sees("Silenced in plot")
        await tess.press("enter")
        await tess.is_told("You cannot speak")
        await tess.press("tab", "enter")
        await eventually(lambda: said(outsider) == [("table", "hi")])
        await boss.wait(lambda: len(boss.room.chat) == 3)
        assert said(boss) == [("plot", "psst"), ("plot", "ok"), ("table", "hi")]


def test_a_long_poll_ends_only_for_a_line_that_it_hears_and_lines_outlive_a_kill(site):
    ada, ben, cy = players = [Client.guest(site) for _ in range(3)]
    table = start_match(players, "plot", seats=3)
    path = f"/api/tables/{table}"
    with ExitStack() as stack:
        # Sockets keep everyone present, so that only chat changes the table.
        for player in players:
            stack.enter_context(player.socket()).do("watch", table=table)
        with ThreadPoolExecutor() as pool:
            polls = [pool.submit(p.get, path, after=p.get(path)["tag"], wait=50) for p in (ben, cy)]
            ada.do(table, "chat", text="psst", channel="plot")
            assert [line["text"] for line in polls[0].result()["chat"]] == ["psst"]
            ada.do(table, "chat", text="hello")
            assert [(n["number"], n["text"]) for n in polls[1].result()["chat"]] == [(1, "hello")]
    site.kill()
    site.start()
    assert [line["channel"] for line in ben.get(path)["chat"]] == ["plot", "table"]
    assert [line["channel"] for line in cy.get(path)["chat"]] == ["table"]
    assert ada.get("/api/me/export")["chat"] == ["psst", "hello"]
