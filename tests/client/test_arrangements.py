"""Timers, undo, chairs and the creator's controls, through the Python client."""

import asyncio

import pytest

from tests.client.people import catch_up, guest, match
from tests.client.scripted import STATE, TABLE, ok, scripted
from tests.support.timed_games import Cafe
from turnhall.bots import Bot
from turnhall.client import AsyncClient, Clock, Refusal, SeatName


@pytest.fixture
def hall(timed_hall):
    return timed_hall


class Sipper(Bot):
    def __init__(self):
        super().__init__()
        self.seen = []

    def choose(self, observation, seconds):
        self.seen.append((observation.empty, seconds))
        return "sip"


@pytest.mark.parametrize(("status", "left"), [("playing", [5, 0]), ("countdown", [9, 3])])
async def test_timers_count_down_once_the_match_is_under_way(status, left):
    timers = [
        {"label": "Dawn", "seat": None, "left": 9, "seconds": 20},
        {"label": None, "seat": 0, "left": 3, "seconds": 10},
    ]
    state = STATE | {"status": status, "timers": timers}
    async with scripted(watch=lambda _: [TABLE, state, ok()]) as at, AsyncClient(at) as client:
        table = await client.watch("T")
        table._heard_at -= 4
        late = table.age - 4
        assert [t.left for t in table.timers] == pytest.approx(left, abs=late + 0.5)
        assert [(t.label, t.seat, t.left) for t in table.state.timers][1] == (None, 0, 3)


async def test_a_game_s_clocks_can_be_played_and_its_seats_have_names(hall):
    async with guest(hall.url) as ada:
        fuse = next(game for game in await ada.games() if game.name == "fuse")
        assert fuse.usual_clock == Clock(300, 3)
        clock = next(clock for clock in fuse.clocks if clock.per_turn)
        table = await ada.create("fuse", clock=clock, one_screen=True, countdown=0)
        assert (table.room.clock, table.clocks) == (Clock(per_turn=30), [30, 30])
        assert table.state.seat_names == [SeatName(0, "White", "white")]


async def test_moves_are_undone_one_by_one(hall):
    async with match(hall.url, hall.url, "builder") as (ada, ben):
        async for _ in ada.turns():
            assert [await ada.play("brick"), await ada.play("brick")] == [True, True]
            assert not await ben.undo()
            assert [await ada.undo() for _ in range(3)] == [True, True, False]
            assert await ada.play("brick")
            break
        assert (ada.state.view["mine"], len(ada.events)) == (1, 1)


async def test_a_move_that_a_deadline_made_stale_is_asked_for_again(hall):
    async with match(hall.url, hall.url, "pairs", seats=2) as (ada, _):
        await ada.play("hurry")
        await ada.wait(lambda: ada.state.view["is_late"])
        stale = type(ada.state)(table=ada.id, version=1, status="playing", seat=0, turn=1)
        assert not await ada.play("hurry", stale)
        async for state in ada.turns():
            await ada.play(state.moves[0])
        assert ada.state.outcome.places == [1, 2]


async def test_people_come_and_go_and_a_bot_stops_when_its_chair_is_freed(hall):
    async with match(hall.url, hall.url, "cafe", seats=6) as (ada, _), guest(hall.url) as cy:
        assert (ada.room.has_room, ada.room.fewest_players) == (True, 2)
        table, bot = await cy.join(ada.id, seat=4), Sipper()
        assert (table.state.seat, table.state.empty) == (4, [2, 3, 5])
        playing = asyncio.create_task(table.play_with(bot, game=Cafe))
        await table.wait(lambda: table.state.ply > 4)
        before = table.state
        await ada.play("bar")
        assert await playing is None
        assert bot.seen[0][0] == (2, 3, 5)
        assert not await table.play("sip", before)

        await table.sit(5)
        assert await table.play("bar")
        assert table.room.yours == []
        await table.sit()
        await table.stand()
        await ada.play("sip")
        await catch_up(table, ada)
        assert (table.state.seat, table.state.view["went"]) == (None, 3)
        await ada.play("close")
        (summary,) = (await cy.history((await cy.me()).id)).items
        assert [stay.seat for stay in summary.stays if stay.vacated] == [4, 5, 2]


async def test_the_creator_arranges_the_table_and_starts_it(hall):
    async with guest(hall.url) as ada, guest(hall.url) as ben, guest(hall.url) as cy:
        mine = await ada.create("pairs", ready=False)
        theirs, unwanted = await ben.join(mine.id, seat=2), await cy.join(mine.id)
        assert (mine.room.is_creator, theirs.room.is_creator) == (True, False)
        await theirs.move_seat(2, 3)
        assert (theirs.room.yours, theirs.room.teams) == ([3], [0, 1, 0, 1])
        await catch_up(mine, theirs)
        await mine.remove(1)
        assert [state async for state in unwanted.turns()] == []
        with pytest.raises(Refusal, match="creator"):
            await theirs.start()
        await mine.configure(clock=Clock(per_turn=45), countdown=0)
        assert mine.room.clock == Clock(per_turn=45)
        await mine.configure(clock=None)
        await mine.start()
        assert (mine.state.status, mine.room.seats, mine.room.clock) == ("playing", 2, None)


async def test_ready_is_not_said_again_for_settings_that_changed_while_offline(hall, network):
    async with guest(hall.url) as ada, guest(network.url) as ben:
        mine = await ada.create("pairs", seats=2, ready=False)
        theirs = await ben.join(mine.id)
        network.sockets = "refuse"
        network.cut()
        await mine.configure(clock=Clock(60, 0))
        network.sockets = "pass"
        await theirs.wait(lambda: theirs.room.clock)
        for colour in 3, 4:
            await theirs.point_at(colour)
        assert not theirs.room.is_ready
