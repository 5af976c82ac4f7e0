"""What a player does at a table."""

import asyncio
import os
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import suppress
from typing import Any, TypedDict, Unpack

from turnhall import Game, Outcome, Seat
from turnhall.bots import Bot, Level, make
from turnhall.client.connection import Connection
from turnhall.client.following import FollowedTable
from turnhall.client.messages import Absence, Clock, Frame, Room, State, read
from turnhall.client.observing import find_rules, observe, thinking_time
from turnhall.client.refusal import Refusal
from turnhall.protocol.messages import Page


class NewSettings(TypedDict, total=False):
    options: Mapping[str, Any]
    seats: int
    rated: bool
    clock: Clock | None
    public: bool
    countdown: float


class AsyncTable(FollowedTable):
    """A table that you watch or play at.

    Get one from a client's `create`, `join`, `quick_join`, `seek` or `watch`.
    """

    def __init__(self, connection: Connection, room: Room) -> None:
        super().__init__(connection, room)
        self._moving = asyncio.Lock()
        # The state that `turns` gave last, until it is answered.
        self._asked: State | None = None
        # The finished match that the player has asked to follow with another.
        self._done_with: str | None = None

    async def turns(self) -> AsyncIterator[State]:
        """Each state in which it is your turn, until the match is over or you lose your seat."""
        await self.wait(
            lambda: self.state.match not in (None, self._done_with) or self._has_lost_seat()
        )
        match, version = self.state.match, None
        async for state in self.changes():
            if state.match != match or state.outcome or self._has_lost_seat():
                return
            if state.your_turn and state.version != version:
                self._asked, version = state, state.version
                yield state
                self._asked = None

    async def play(self, move: Any, state: State | None = None) -> bool:
        """Make a move exactly once, however often it must be sent. Raises for an illegal one.

        It answers `state`: by default the one that `turns` gave, or else the newest. False means
        that the moment has passed, as after a deadline or a takeback, or at a parked table.
        """
        async with self._moving:
            played = await self._move(move, state or self._asked or self.state)
            self._asked = None
            return played

    async def undo(self) -> bool:
        """Take your last move back, if `state.can_undo`. False means that the moment has passed."""
        async with self._moving:
            state = self.state
            if not state.can_undo:
                return False
            try:
                await self._command(
                    "takeback", is_done=lambda: self.state.ply < state.ply, turn=state.turn
                )
            except Refusal as refusal:
                if refusal.code == "stale_turn" or not self.state.can_undo:
                    return False
                raise
            self._asked = None
            return self.state.turn != state.turn

    async def play_with(
        self,
        bot: Bot | Level,
        seconds: float = 1.0,
        game: str | os.PathLike[str] | type[Game[Any]] | None = None,
    ) -> Outcome | None:
        """Let a bot play out the match. `game` is the class or file, if it is not installed."""
        rules = await asyncio.to_thread(find_rules, self.room.game, game)
        thinker = await asyncio.to_thread(make, rules.game, bot) if isinstance(bot, str) else bot
        await asyncio.to_thread(thinker.prepare)
        async for state in self.turns():
            if state.moves:
                observation = observe(rules, self.room, state)
                allowed = thinking_time(rules, state, self.timers, seconds)
                await self.play(await asyncio.to_thread(thinker.choose, observation, allowed))
        return self.state.outcome

    async def sit(self, seat: Seat | None = None) -> None:
        """Take this seat, or any that is free, at a table that you are watching."""
        await self._connection.ask({"type": "join", "table": self.id, "seat": seat}, resend=True)

    async def stand(self) -> None:
        """Give up any seat, and any match in progress, and go on watching."""
        if self._is_seated():
            await self._command("leave", is_done=lambda: not self._is_seated())

    async def start(self, *, unseat_away: bool = False) -> None:
        """As the table's creator, begin with those who are there."""
        await self._begin("start", unseat_away=unseat_away)

    async def remove(self, seat: Seat, *, bar: bool = True) -> None:
        """As the creator, free a seat. Its player cannot come back, unless `bar` is false."""
        player = next((p for p in self.room.players if p and p.seat == seat), None)
        user = player.user.id if player and player.user else None
        await self._command("remove", resend=False, seat=seat, user=user, bar=bar)

    async def invite(self, *users: str) -> None:
        """As the creator, keep a seat for each of these users, by id or by name."""
        await self._connection.ask(
            {"type": "invite", "table": self.id, "users": users}, resend=False
        )

    async def uninvite(self, user: str) -> None:
        await self._command("uninvite", match=None, user=user)

    async def move_seat(self, seat: Seat, to: Seat) -> None:
        """Move to a free seat or a bot's, which picks a team. The creator can swap any two."""
        await self._command("move_seat", resend=False, seat=seat, to=to)

    async def configure(self, **settings: Unpack[NewSettings]) -> None:
        """As the creator, change these settings. The others must then say `ready` again."""
        await self._command("configure", resend=False, **settings)

    async def ready(self) -> None:
        """Say that you are ready for the match, or for a rematch, on the terms in `room`."""
        await self._begin("ready", terms=self.room.terms)

    async def unready(self) -> None:
        await self._command("unready")
        self._done_with = None

    async def point_at(self, colour: int) -> None:
        """Show the others which colour you are looking at."""
        await self._command("colour", cursor=colour)

    async def choose_colour(self, colour: int | None) -> None:
        """Take a colour from 0 to 8, or with None give it back."""
        await self._command("colour", colour=colour)

    async def add_bot(self, level: Level = "medium") -> None:
        await self._command("add_bot", resend=False, level=level)

    async def draw(self, accept: bool = True) -> None:
        """Offer a draw or agree to one. False declines or withdraws."""
        await self._finish("draw", accept=accept)

    async def takeback(self, accept: bool = True) -> None:
        """Ask to undo your last move, or agree to the request. False declines or withdraws."""
        await self._command("takeback", resend=not accept, accept=accept)

    async def hurry(self, on: bool = True) -> None:
        """Ask the bots not to pause before their moves, for the rest of this match."""
        await self._command("hurry", on=on)

    async def resign(self) -> None:
        await self._finish("resign")

    async def abort(self) -> None:
        """End the match unrated, before your first move or while it is parked."""
        await self._finish("abort")

    async def claim(self) -> None:
        """Make the opponents who have gone, and are holding the match up, forfeit."""
        await self._finish("claim")

    async def claims(self) -> list[Absence]:
        """How soon each player who has gone, and is to move, can be claimed against."""
        reply = await self._connection.ask({"type": "claims", "table": self.id}, resend=True)
        return read(list[Absence], reply["absences"])

    async def past(self, first: int = 0) -> AsyncIterator[Frame]:
        """Each position of the match so far, as you saw it, from the ply `first` on."""
        request = {"type": "past", "table": self.id, "match": self.state.match}
        cursor: str | None = str(first)
        while cursor is not None:
            reply = await self._connection.ask({**request, "cursor": cursor}, resend=True)
            page = read(Page[Frame], reply)
            for frame in page.items:
                yield frame
            cursor = page.next

    async def chat(self, text: str, channel: str | None = None) -> None:
        """Say something in the ordinary chat, or in one of `state.channels`."""
        await self._command("chat", resend=False, match=None, text=text, channel=channel)

    async def mute(self, user: str | None = None, muted: bool = True) -> None:
        """Hide the chat of the user with this id, or everyone's."""
        await self._command("mute", match=None, user=user, muted=muted)

    async def leave(self) -> None:
        """Give up any seat, and any match in progress, and stop watching."""
        await self.stand()
        await self.unwatch()

    async def _resume(self) -> None:
        """Watch the table again, and say ready again, since ready lapses while offline."""
        was_ready, agreed = self.state.version >= 0 and self.room.is_ready, _terms(self.room)
        await super()._resume()
        if was_ready and _terms(self.room) == agreed and not self.room.is_ready:
            with suppress(Refusal):
                await self._command("ready", terms=self.room.terms)

    def _is_seated(self) -> bool:
        return bool(self.room.yours) and not self._changes.ending

    def _has_lost_seat(self) -> bool:
        # Where players drop in, the rules may turn someone away before they see their chair.
        return not self.room.yours and (self._has_sat or bool(self.room.fewest_players))

    async def _begin(self, kind: str, **fields: Any) -> None:
        finished = self.state.match if self.state.outcome else None
        await self._command(kind, is_done=lambda: self.state.in_match, **fields)
        self._done_with = finished

    async def _move(self, move: Any, state: State) -> bool:
        try:
            await self._command(
                "move", match=state.match, turn=state.turn, seat=state.seat, move=move
            )
        except Refusal as refusal:
            is_late = refusal.code == "illegal_move" and self.state.version != state.version
            is_parked = refusal.code == "unavailable" and self.room.parked
            is_unseated = refusal.code == "forbidden" and state.seat not in (None, *self.room.yours)
            if (
                is_late
                or is_parked
                or is_unseated
                or refusal.code in ("stale_turn", "not_your_turn")
            ):
                return False
            raise
        # A game that ticks shows the move with its next tick.
        await self.wait(
            lambda: self.state.turn != state.turn or not (self.state.in_match and self.room.yours)
        )
        return True

    async def _finish(self, kind: str, **fields: Any) -> None:
        match = self.state.match

        def is_done() -> bool:
            return self.state.match != match or bool(self.state.outcome) or self._has_lost_seat()

        await self._command(kind, is_done=is_done, **fields)

    async def _command(
        self,
        kind: str,
        *,
        resend: bool = True,
        is_done: Callable[[], bool] = lambda: False,
        **fields: Any,
    ) -> None:
        """Send a command. It names the match, so a late copy cannot act on the next match."""
        request = {"type": kind, "table": self.id, "match": self.state.match, **fields}
        await self._connection.ask(
            request, resend=resend, is_done=is_done, is_parked=lambda: bool(self.room.parked)
        )


def _terms(room: Room) -> tuple[object, ...]:
    """What a player agrees to by saying that they are ready."""
    seats = (room.seats, room.yours) if room.rated else room.seats
    return room.match, room.options, seats, room.rated, room.clock, room.public
