"""A table, kept up to date through reconnects."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable

from msgspec.structs import replace

from turnhall.client.changes import Changes
from turnhall.client.connection import Connection
from turnhall.client.link import refusal_in
from turnhall.client.messages import Event, Message, Room, State, Timer, read
from turnhall.client.refusal import Refusal
from turnhall.protocol.limits import CHAT_LINES

KEPT_EVENTS = 400


class FollowedTable:
    def __init__(self, connection: Connection, room: Room) -> None:
        self.id = room.id
        self.room = room
        self.state = State(table=room.id, version=-1, status=room.status)
        # The match's newest events, each once, less those that were taken back.
        self.events: list[Event] = []
        # The newest `table` as it was sent, which a patch starts from.
        self._table: Message | None = None
        self._connection = connection
        self._changes = Changes()
        self._heard_at = time.monotonic()
        self._has_sat = bool(room.yours)

    @property
    def age(self) -> float:
        """Seconds since `state` came. Its times count from then."""
        return time.monotonic() - self._heard_at

    @property
    def clocks(self) -> list[float]:
        """The seconds that each seat has left now."""
        state, age = self.state, self.age
        return [
            max(0.0, left - age) if seat in state.running else left
            for seat, left in enumerate(state.clocks)
        ]

    @property
    def timers(self) -> list[Timer]:
        """The rules' countdowns and deadlines, with the seconds that each has left now."""
        age = self.age if self.state.status == "playing" and not self.room.parked else 0.0
        return [replace(timer, left=max(0.0, timer.left - age)) for timer in self.state.timers]

    async def wait(self, until: Callable[[], object], seconds: float | None = None) -> None:
        """Return as soon as `until()` is true, or raise `TimeoutError` after `seconds`."""
        async with asyncio.timeout(seconds):
            await self._changes.until(until)

    async def changes(self) -> AsyncIterator[State]:
        """The state now, and whenever it or the room changes. A slow reader skips to the newest."""
        seen = -1
        while True:
            seen = await self._changes.after(seen)
            yield self.state

    async def unwatch(self) -> None:
        """Stop following the table, and keep any seat."""
        if self in self._connection.followers:
            self._connection.tell({"type": "unwatch", "table": self.id})
        self._end(Refusal("not_found", "You are no longer watching that table."))

    # From the connection.

    async def _resume(self) -> None:
        after = self.state.version if self.state.version >= 0 else None
        request = {"type": "watch", "table": self.id, "after": after, "patches": True}
        await self._connection.ask(request | {"lines": True}, resend=True)

    def _receive(self, message: Message) -> None:
        if message.get("table") != self.id:
            return
        match message:
            case {"type": "table"}:
                self._table, self.room = message, read(Room, message)
            case {"type": "table_patch"} if self._table:
                self._table = _patched(self._table, message)
                self.room = read(Room, self._table)
            case {"type": "chat"} if self._table:
                self._table = _patched(self._table, {"members": {}, "said": [message]})
                self.room = read(Room, self._table)
            case {"type": "state"}:
                self._see(read(State, message))
            case {"type": "error", "code": "not_found"}:
                raise refusal_in(message)
            case _:
                return
        self._has_sat |= bool(self.room.yours)
        self._changes.announce()

    def _end(self, reason: Refusal) -> None:
        self._connection.followers.discard(self)
        self._changes.end(reason)

    def _see(self, state: State) -> None:
        kept = self.events if state.match == self.state.match else []
        fresh = [event for event in state.events if event.version > self.state.version]
        standing = fresh[0].ply - 1 if fresh else state.ply
        self.events = [*(event for event in kept if event.ply <= standing), *fresh][-KEPT_EVENTS:]
        self.state, self._heard_at = state, time.monotonic()


def _patched(table: Message, patch: Message) -> Message:
    table, players = table | patch["members"], list(table["players"])
    for seat, members in patch.get("players", {}).items():
        players[int(seat)] = members and (players[int(seat)] or {}) | members
    chat = ((table.get("chat") or []) + patch.get("said", []))[-CHAT_LINES:]
    return {**table, "players": players, "chat": chat}
