"""One BeeHex socket: searching, waiting in a room, playing or watching."""

import asyncio
from contextlib import suppress
from functools import partial

from turnhall.accounts.accounts import Caller
from turnhall.gateways.beehex import packets, rooms
from turnhall.gateways.beehex.commentary import Commentary
from turnhall.gateways.beehex.games import Game, Parameters, find_game
from turnhall.gateways.beehex.packets import Sent
from turnhall.gateways.client import Client
from turnhall.gateways.gateway import Gateway
from turnhall.gateways.link import Link, News
from turnhall.gateways.seats import NO_OFFERS, can_claim, claim_if_vanished, opponent_at, own_tables
from turnhall.protocol.commands import Claim, Leave, Resign, Seek
from turnhall.protocol.messages import Error, Found, SeekEnded, Seeking, State, TableMessage
from turnhall.protocol.refusal import Refusal
from turnhall.server.api.seeks import Unseek
from turnhall.server.api.tables import GetTable
from turnhall.server.guards.decoding import decode
from turnhall.server.wire import Close, Wire

IDLE_SECONDS = 60


class BeeHexClient(Client):
    def __init__(self, gateway: Gateway, wire: Wire, address: str, caller: Caller | None) -> None:
        super().__init__(gateway, wire, address, caller)
        self._search: Parameters | None = None
        # The code and the table of the room in which it waits.
        self._room: tuple[str, str] | None = None
        self._commentary: Commentary | None = None
        # Watches as nobody, where the user has a seat that was not taken through this gateway.
        self._onlooker: Link | None = None
        self._idle_timer = asyncio.get_running_loop().call_later(IDLE_SECONDS, self._drop_if_idle)

    async def obey(self, data: bytes) -> None:
        self._restart_idle_timer()
        match packet := decode(packets.read_packet, data):
            case packets.GameSearch():
                await self._start_search(packet.game_parameters)
            case packets.JoinRoom():
                await self._enter_room(str(packet.room_id), packet.game_parameters)
            case packets.CancelGameSearch():
                await self._stop_search()
                await self._leave_room()
            case packets.JoinGame():
                await self._join_game(packet.game_id)
            case packets.PlayMove():
                await self.link.ask(self.move(self._own_game().game.cell(packet.x, packet.y)))
            case packets.ForfeitGame():
                match = self._own_game().game.match
                await self.link.ask(Resign(table=match.table, match=match.id))

    def refuse(self, refusal: Refusal) -> None:
        self._say(Sent.ERROR_MESSAGE, message=refusal.message)

    def hear(self, news: News) -> None:
        match news:
            case Seeking() if self._search:
                found = {"player_count": news.players, "elo_range": news.rating_range}
                self._say(Sent.GAME_SEARCH, game_parameters=self._search, **found)
            case Found():
                self._search = None
                self.later(partial(self._announce, news.table))
            case SeekEnded() if self._search:
                self._search = None
                self.refuse(Refusal("forbidden", "Your search was ended from somewhere else."))
            case TableMessage(parked=str(why)) if news.status != "over":
                self.refuse(Refusal("unavailable", why))
                self.later(self._leave_room)
            case TableMessage() if self._room and news.match:
                self._room = None
                self._say(Sent.GAME_FOUND, game_id=news.match)
            case TableMessage():
                claim_if_vanished(self, news)
            case State() if self._commentary:
                self._commentary.see(news)
            case Error() if self._room or self._is_watching:
                self._room = None
                self._commentary = None
                self.refuse(Refusal(news.code, news.message))

    async def finish(self) -> None:
        await self._leave_room()
        await self._stop_watching()
        self._idle_timer.cancel()

    def _say(self, kind: Sent, **fields: object) -> None:
        self._restart_idle_timer()
        self.tell({"type": kind, **fields})

    async def _start_search(self, parameters: Parameters) -> None:
        await self._check_free(None)
        await self._leave_room()
        before, self._search = self._search, parameters
        try:
            await self.link.ask(Seek(**parameters.terms, without=NO_OFFERS))
        except Refusal:
            self._search = before
            raise

    async def _stop_search(self) -> None:
        """Stop a search that was made through BeeHex. One made on the site is left alone."""
        is_searching = any(socket._search for socket in (self, *self._other_sockets()))
        self._search = None
        if is_searching:
            await self.link.ask(Unseek())

    async def _announce(self, table: str) -> None:
        found = await self.link.ask_for(GetTable(table=table), TableMessage)
        self._say(Sent.GAME_FOUND, game_id=found.match)

    async def _enter_room(self, code: str, parameters: Parameters) -> None:
        key = rooms.key_of(code)
        await self._check_free(key)
        await self._stop_search()
        if not (self._room and self._room[0] == key):
            await self._leave_room()
            table = await rooms.enter(self.gateway.site.database, self.link, code, parameters)
            if not await self._sits_at(table):
                raise Refusal("forbidden", "You took a seat in that room from somewhere else.")
            await self._stop_watching()
            self._room = key, table
            await self.link.watch(table)

    async def _leave_room(self) -> None:
        """Leave the waiting room.

        The seat is kept if the user also waits there on another socket.
        """
        room = self._room
        if room and not any(other._room == room for other in self._other_sockets()):
            self._room = None
            await self.link.unwatch()
            with suppress(Refusal):
                await self.insist(Leave(table=room[1]))
        self._room = None

    async def _check_free(self, room: str | None) -> None:
        """Refuse a user who is already in a game or a room."""
        if self.caller is None:
            raise Refusal("unauthorized", "Log in to play.")
        for table in [table.id for table in await own_tables(self) if table.in_match]:
            await self._get_out_of(await self.link.ask_for(GetTable(table=table), TableMessage))
        if any(other._room and other._room[0] != room for other in self._other_sockets()):
            raise Refusal("forbidden", "You are already waiting in a room.")

    async def _get_out_of(self, table: TableMessage) -> None:
        """Try to free the user from a match, so that they can start another.

        It is claimed if the opponent has gone. Otherwise this refuses, unless the match is parked.
        """
        if can_claim(table):
            await self.link.ask(Claim(table=table.id, match=table.match))
        elif table.status != "over" and not table.parked:
            opponent = opponent_at(table)
            # The client shows no errors, and has no list of running games to go back by.
            if not (self._is_watching or (opponent and opponent.present)):
                self.later(partial(self._announce, table.id))
            raise Refusal("forbidden", f"You are already in a game: {table.match}.")

    async def _sits_at(self, table: str) -> bool:
        return any(room.id == table for room in await own_tables(self))

    def _other_sockets(self) -> list["BeeHexClient"]:
        user = self.caller and self.caller.user.id
        return [
            other
            for other in self.gateway.clients
            if isinstance(other, BeeHexClient) and other is not self and not other.is_gone
            if other.caller and other.caller.user.id == user
        ]

    async def _join_game(self, game_id: str) -> None:
        database = self.gateway.site.database
        game = await find_game(database, game_id)
        await self._leave_room()
        await self._stop_watching()
        self._commentary = commentary = Commentary(game, self._say)
        if game.match.outcome is None:
            try:
                await self._watch(game)
            except Refusal:
                self._commentary = None
                raise
        if not commentary.has_begun:
            # It is over, perhaps only just, and its table may have moved on.
            commentary.game = await find_game(database, game_id)
            commentary.show_board()
            if outcome := commentary.game.match.outcome:
                commentary.end(outcome)

    async def _watch(self, game: Game) -> None:
        if self._plays_in(game) and not await self._sits_at(game.match.table):
            self._onlooker = Link(self.gateway, None, self.address, self)
        await (self._onlooker or self.link).watch(game.match.table)

    async def _stop_watching(self) -> None:
        if self._onlooker:
            self._onlooker.end()
        self._commentary = self._onlooker = None
        await self.link.unwatch()

    def _plays_in(self, game: Game) -> bool:
        return self.caller is not None and self.caller.user.id in game.players

    def _own_game(self) -> Commentary:
        commentary = self._commentary
        if commentary is None or commentary.has_ended:
            raise Refusal("forbidden", "You are not in a game.")
        if self._onlooker:
            raise Refusal("forbidden", "You did not enter this game here, so you can only watch.")
        if not self._plays_in(commentary.game):
            raise Refusal("forbidden", "You are only watching this game.")
        return commentary

    @property
    def _is_watching(self) -> bool:
        return self._commentary is not None and not self._commentary.has_ended

    def _restart_idle_timer(self) -> None:
        self._idle_timer.cancel()
        if not self.is_gone:
            self._idle_timer = asyncio.get_running_loop().call_later(
                IDLE_SECONDS, self._drop_if_idle
            )

    def _drop_if_idle(self) -> None:
        if not (self._search or self._room or self._is_watching):
            self.hang_up(Close.POLICY, "The socket was idle.")
