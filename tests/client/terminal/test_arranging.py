"""Clocks, timers, undo, chairs and the creator's controls, in the terminal."""

import pytest

from tests.client.people import guest, in_lobby, match
from turnhall.client import Clock, Refusal
from turnhall.client.terminal.clock_field import read_clock
from turnhall.protocol.wording import clock_name


@pytest.fixture
def hall(timed_hall):
    return timed_hall


@pytest.fixture(autouse=True)
def _no_hurry(monkeypatch):
    monkeypatch.setattr("turnhall.client.terminal.table.CONFIRM_SECONDS", 600)


@pytest.mark.parametrize(
    ("clock", "name", "short"),
    [
        (Clock(450, 4), "7.5+4", " 7.5 + 4"),
        (Clock(20, 0), "20s+0", "20S+0"),
        (Clock(per_turn=45), "45s a turn", "45s"),
        (Clock(per_turn=120), "2 min a turn", "2m"),
        (Clock(days=2), "2 days a move", "2d"),
    ],
)
def test_a_clock_is_read_from_its_name_or_a_short_form(clock, name, short):
    assert (clock_name(clock), read_clock(name), read_clock(short)) == (name, clock, clock)


@pytest.mark.parametrize("text", ["", "5", "nan+1", "-3+2", "1.5d"])
def test_an_unreadable_clock_is_answered_with_examples(text):
    with pytest.raises(Refusal, match="45s for each turn"):
        read_clock(text)


async def test_a_countdown_and_undo(hall, tmp_path):
    async with guest(hall.url) as ada, in_lobby(tmp_path, hall.url) as tess:
        table = await ada.create("builder", seat=1, countdown=0)
        await tess.go_to(table)
        await tess.press("r")
        await tess.sees("Your turn", "Turn 0:")
        await tess.press("enter")
        await tess.sees("mine  1", "Undo")
        await tess.press("u")
        await tess.sees("mine  0")
        await tess.loses_sight_of("Undo")


async def test_a_deadline_and_a_seat_s_name(hall, tmp_path):
    async with guest(hall.url) as ada, in_lobby(tmp_path, hall.url) as tess:
        await tess.go_to(await ada.create("fuse", seat=1, countdown=0))
        await tess.press("r")
        await tess.sees("White", "Move within 0:")


async def test_sitting_down_at_a_running_table_and_getting_up(hall, tmp_path):
    async with (
        match(hall.url, hall.url, "cafe", seats=6) as (table, _),
        in_lobby(tmp_path, hall.url) as tess,
    ):
        await tess.go_to(table)
        await tess.sees("Your turn", "Get up")
        await tess.press("x", "Y")
        await tess.sees("Press j to sit down.")
        await tess.press("p")
        await tess.sees("Seats")
        await tess.press("end", "enter")
        await tess.sees("Your turn")
        await table.wait(lambda: table.state.empty == [2, 3, 4])


async def test_the_creator_arranges_the_table_and_starts_it(hall, tmp_path):
    async with guest(hall.url) as ada, guest(hall.url) as ben, in_lobby(tmp_path, hall.url) as tess:
        mine = await tess.app.client.create("pairs", ready=False, countdown=0)
        tess.app.show_table(mine)
        table = await ada.join(mine.id)
        unwanted = await ben.join(mine.id)
        await tess.sees("team 1", "Settings")
        await tess.press("p")
        await tess.sees("team 1 · host")
        await mine.wait(lambda: mine.room.players[2])
        await tess.press("down", "m", "end", "enter")
        await table.wait(lambda: table.room.yours == [3])
        await tess.press("up", "x")
        await unwanted.wait(lambda: not unwanted.room.yours)
        await tess.press("escape", "o")
        await tess.sees("No clock")
        await tess.press("down", "left", "down")
        await tess.enter("soon")
        await tess.is_told("Type a clock as")
        await tess.enter("90s")
        await tess.sees("90s a turn · Casual", "Start")
        await tess.press("g")
        await tess.sees("Your turn", "1:30")
        assert mine.room.seats == 2
