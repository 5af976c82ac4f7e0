"""Lost requests, lost replies and a killed server."""

import asyncio

import pytest

from tests.client.people import catch_up, eventually, guest, match, take_turns
from turnhall.client import AsyncClient, Refusal, link, requests
from turnhall.server.api import OPERATIONS


def mend(network):
    network.restore()
    network.cut()


def test_every_request_that_only_reads_is_sent_again():
    assert {each.name for each in OPERATIONS.values() if each.method == "GET"} == requests._READS


@pytest.mark.parametrize("lost", ["up", "down"])
async def test_a_move_is_played_once_whichever_way_is_lost(hall, network, lost):
    async with match(network.url, hall.url, "tally") as (ada, ben):
        network.drop(lost)
        sent = asyncio.gather(ada.play(5), ada.play(5), ada.play(6))
        await ben.play(9)
        await ben.wait(lambda: lost == "up" or ben.state.view[0])
        mend(network)
        assert await sent == [True] * 3
        assert ada.state.view == [[5, 5, 6], [9]]
        assert sorted(heard.event for heard in ada.events) == [[0, 5], [0, 5], [0, 6], [1, 9]]


async def test_a_line_that_goes_silent_is_replaced(hall, network, monkeypatch):
    async with match(network.url, hall.url) as (ada, ben):
        monkeypatch.setattr(link, "PING_SECONDS", 0.05)
        monkeypatch.setattr(link, "SILENCE_SECONDS", 0.3)
        mend(network)
        await take_turns(ada, ben, [0])
        network.drop()
        await ben.play(1)
        network.restore()
        assert (await anext(ada.turns())).ply == 2


async def test_a_resignation_sent_again_leaves_the_rematch_alone(hall, network):
    async with guest(network.url) as ada, AsyncClient(hall.url, ada.token) as her_phone:
        table = await ada.create("tictactoe", one_screen=True, countdown=0)
        await table.play(0)
        mirror, first = await her_phone.watch(table.id), table.state.match
        network.drop("down")
        resigning = asyncio.create_task(table.resign())
        await mirror.wait(lambda: mirror.state.outcome)
        await mirror.ready()
        mend(network)
        await resigning
        assert table.state.match != first
        assert (await her_phone.ask("state", table=table.id))["status"] == "playing"


async def test_what_would_be_done_twice_is_not_sent_again(hall, network):
    async with match(network.url, hall.url) as (ada, ben):
        network.drop("down")
        saying = asyncio.create_task(ada.chat("once"))
        await ben.wait(lambda: ben.room.chat)
        mend(network)
        with pytest.raises(Refusal, match="may or may not"):
            await saying
        await ada.play(0)
        assert [line.text for line in ada.room.chat] == ["once"]


async def test_a_match_found_while_the_line_is_down_is_not_stranded(hall, network):
    async with guest(network.url) as ada, guest(hall.url) as ben:
        news = []
        seeking = asyncio.create_task(ada.seek("connect4", on_news=news.append))
        await eventually(lambda: news)
        network.drop("down")
        theirs = await ben.seek("connect4")
        mend(network)
        assert (await seeking).id == theirs.id
        assert (await ada.me()).seek is None


async def test_matches_and_seeks_outlive_a_killed_server(hall):
    async with (
        match(hall.url, hall.url) as (ada, ben),
        guest(hall.url) as cy,
        guest(hall.url) as di,
        AsyncClient(hall.url, patience=0) as hasty,
    ):
        await take_turns(ada, ben, [0, 3])
        news = []
        seeking = asyncio.create_task(cy.seek("tictactoe", on_news=news.append))
        await eventually(lambda: news)
        hall.kill()
        try:
            moving = asyncio.create_task(ada.play(1))
            with pytest.raises(Refusal) as refused:
                await hasty.games()
            assert (refused.value.code, moving.done()) == ("offline", False)
        finally:
            await asyncio.to_thread(hall.start)
        assert await moving
        await catch_up(ben, ada)
        await take_turns(ben, ada, [4, 2])
        assert [heard.event["move"] for heard in ben.events] == [0, 3, 1, 4, 2]
        assert ben.state.outcome.places == [1, 2]
        assert (await di.seek("tictactoe")).id == (await seeking).id


async def test_ready_is_said_again_if_it_lapsed_while_the_line_was_down(hall, network):
    async with guest(network.url) as ada, AsyncClient(hall.url, ada.token) as her_phone:
        table = await ada.create("tictactoe", countdown=0)
        network.drop()
        # It stands for the lapse, which takes a quarter of a minute.
        mirror = await her_phone.watch(table.id)
        await mirror.unready()
        assert not mirror.room.is_ready
        mend(network)
        await mirror.wait(lambda: mirror.room.is_ready, 20)
