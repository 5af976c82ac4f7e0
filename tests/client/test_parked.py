"""Programs and the terminal, at a table that is parked and then mended or ended."""

import asyncio

import pytest

from tests.client.people import guest, in_lobby, match, take_turns, terminal
from tests.support.deploys import MIGRATED, RENAMED, Author
from turnhall.client import Refusal


@pytest.fixture
def author(tmp_path):
    author = Author(tmp_path)
    with author.server:
        yield author


async def test_a_program_is_told_why_and_gets_its_turn_again_when_it_is_mended(author):
    async with match(author.server.url, author.server.url, "duel") as (mine, theirs):
        await take_turns(mine, theirs, [1, 2])
        turns = mine.turns()
        await anext(turns)
        await asyncio.to_thread(author.deploy, **RENAMED)
        assert await mine.play(3) is False
        assert "rules have changed" in mine.room.parked
        with pytest.raises(Refusal, match="rules have changed"):
            await mine.draw()

        await asyncio.to_thread(author.deploy, **MIGRATED)
        assert (await anext(turns)).view["health"] == 6
        assert mine.room.parked is None
        assert await mine.play(1)


async def test_the_terminal_follows_a_table_that_is_parked_and_mended(author, tmp_path):
    async with guest(author.server.url) as bo, in_lobby(tmp_path, author.server.url) as tess:
        theirs = await bo.create("duel", countdown=0, seat=1)
        await tess.go_to(theirs)
        await tess.press("r")
        await tess.sees("Your turn", "lives")
        await asyncio.to_thread(author.deploy, **RENAMED)
        await tess.sees("This table is parked", "The game's rules", "amber", "End unrated")
        for offer in "Your turn", "Resign", "Draw", "Type a move", "Your moves":
            await tess.loses_sight_of(offer)

        await asyncio.to_thread(author.deploy, **MIGRATED, title="Big Duel")
        await tess.sees("Your turn", "health", "Big Duel")
        await tess.press("enter")
        await theirs.wait(lambda: theirs.state.ply == 1)


async def test_the_terminal_lists_and_ends_the_table_of_a_game_that_has_gone(author, tmp_path):
    async with guest(author.server.url) as bo:
        theirs = await bo.create("duel", countdown=0, seat=1)
        async with in_lobby(tmp_path, author.server.url) as tess:
            await tess.go_to(theirs)
            await tess.press("r")
            await tess.sees("Your turn")
        await asyncio.to_thread(author.withdraw)
        async with terminal(tmp_path, author.server.url) as tess:
            await tess.sees("Parked    duel")
            await tess.press("t", "enter")
            await tess.sees("This game is no longer", "amber")
            await tess.press("x")
            await tess.sees("End this match unrated?")
            assert theirs.state.outcome is None
            await tess.press("Y")
            await tess.sees("Match aborted")
            assert "Rematch" not in tess.text
