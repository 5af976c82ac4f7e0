"""What a TurnyJS client asks for: a room, the ready check, and turns."""

import asyncio
from contextlib import suppress
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from turnhall.gateways.gateway import Gateway
from turnhall.gateways.link import News
from turnhall.gateways.seats import claim_if_vanished, own_tables
from turnhall.gateways.turny.narrator import Narrator
from turnhall.gateways.turny.socket_io import SocketIoClient
from turnhall.hall.table.seating import admit_bots
from turnhall.protocol.commands import Create, Leave, Ready, Unready
from turnhall.protocol.limits import message_cost
from turnhall.protocol.messages import Error, State, TableMessage
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.settings import read_settings
from turnhall.protocol.socket_only import Ok
from turnhall.protocol.vocabulary import Offer
from turnhall.server.api.quick_join import QuickJoin
from turnhall.server.api.tables import GetTable
from turnhall.server.http.identity import check_token
from turnhall.server.wire import Wire

DEFAULT_GAME = "tictactoe"
WITHOUT: tuple[Offer, ...] = ("abort", "chat", "draw", "takeback")


class Auth(Struct):
    token: str | None = None
    game: str | None = None
    seats: int | None = None
    bots: Annotated[int, Meta(ge=0)] = 0


class TurnyClient(SocketIoClient):
    def __init__(self, gateway: Gateway, wire: Wire, address: str) -> None:
        super().__init__(gateway, wire, address)
        self._auth = Auth()
        self._game = DEFAULT_GAME
        self._narrator = Narrator(self.emit)
        self._ticks = False
        # Why its room is parked, as the client was last told.
        self._parked: str | None = None
        # In a game that ticks, the `turn` after those that wait for the next tick.
        self._next_turn = 0

    async def admit(self, auth: Any) -> None:
        site = self.gateway.site
        try:
            self._auth = auth = msgspec.convert(auth, Auth, strict=False)
        except msgspec.ValidationError as error:
            raise Refusal("bad_request", f"In auth: {error}.") from None
        rules = site.hall.games.find(auth.game or DEFAULT_GAME).rules
        settings = read_settings(rules, None, auth.seats, None, rated=False)
        self._game = settings.game
        if auth.bots >= settings.seats:
            raise Refusal("bad_request", f"The most bots that fit is {settings.seats - 1}.")
        if auth.bots:
            admit_bots(rules)
        if auth.token:
            caller = await check_token(site, auth.token, self.address)
            site.limits.check_connections(caller.user.id, self.address)
            self.sign_in(caller)

    async def resume(self) -> None:
        """Put the client back in its room.

        Socket.IO reconnects by itself, and sends nothing again.
        """
        for room in reversed(await own_tables(self)):
            if room.settings.game == self._game and room.status != "over":
                await self._watch(room.id, self._game)
                return

    async def handle(self, event: str, arguments: list[Any]) -> None:
        match event, arguments:
            case "client:turn", [move, *_]:
                await self._turn(move)
            case "client:ready", _:
                await self.link.ask(Ready(table=self._room()))
            case "client:not-ready", _:
                await self._walk_out(self._room())
            case "client:create-public-room" | "client:create-private-room", _:
                await self._create(public=event == "client:create-public-room")
            case "client:find-public-room" | "client:join-private-room", _:
                await self._look_for_room(event, arguments)
            case "client:turn", []:
                raise Refusal("bad_request", "client:turn needs a move.")
            case _:
                raise Refusal("bad_request", f"There is no event called {event!r}.")

    def hear(self, news: News) -> None:
        match news:
            case TableMessage():
                if news.parked and news.parked != self._parked and news.status != "over":
                    self.refuse(Refusal("unavailable", news.parked))
                self._parked = news.parked
                if self._narrator.see_table(news) and news.status != "over":
                    self.later(self._unready)
                claim_if_vanished(self, news)
            case State():
                self._narrator.see_state(news)
            case Error():
                self.emit("game:failed")

    async def finish(self) -> None:
        self._narrator.stop()

    def _room(self) -> str:
        if self.link.watched is None:
            raise Refusal("forbidden", "You are not in a room.")
        return self.link.watched

    async def _create(self, *, public: bool) -> None:
        await self._prepare()
        auth = self._auth
        create = Create(game=self._game, seats=auth.seats, public=public, without=WITHOUT)
        create.bots = ["medium"] * auth.bots
        await self._enter(await self.link.ask_for(create, TableMessage), "room:created")

    async def _look_for_room(self, event: str, arguments: list[Any]) -> None:
        try:
            if event == "client:find-public-room":
                await self._find()
            else:
                await self._join(next(iter(arguments), None))
        except Refusal as refusal:
            if refusal.code not in ("not_found", "table_full"):
                raise
            self.emit("room:not-found")

    async def _find(self) -> None:
        await self._prepare()
        find = QuickJoin(game=self._game, seats=self._auth.seats, without=WITHOUT, or_create=False)
        await self._enter(await self.link.ask_for(find, TableMessage), "room:found")

    async def _join(self, name: object) -> None:
        if not isinstance(name, str):
            raise Refusal("not_found", "A room's id is a string.")
        table = await self.link.ask_for(GetTable(table=name[:200]), TableMessage)
        is_guest = self.caller is None or self.caller.user.guest
        if (self._auth.game and table.game != self._game) or (table.rated and is_guest):
            raise Refusal("not_found", "That room is not for this client.")
        if table.id != self.link.watched:
            await self._prepare()
        await self.link.join(table.id, WITHOUT)
        await self._enter(table, "room:joined")

    async def _prepare(self) -> None:
        await self.become_guest()
        if self._is_in_match and not (self._auth.token or self._parked):
            raise Refusal("forbidden", "Finish this match before you go to another room.")

    async def _enter(self, table: TableMessage, event: str) -> None:
        """Enter a room. A seat in a running match is kept, and any other is given up."""
        old, was_in_match = self.link.watched, self._is_in_match
        await self.link.unwatch()
        if old not in (None, table.id) and not was_in_match:
            with suppress(Refusal):
                await self.link.ask(Leave(table=old or ""))
        self.emit(event, table.id)
        await self._watch(table.id, table.game)

    async def _watch(self, table: str, game: str) -> None:
        tick_seconds = self.gateway.site.hall.games.find(game).tick_seconds
        self.cost, self._ticks, self._next_turn = message_cost(tick_seconds), bool(tick_seconds), 0
        self._narrator.stop()
        self._narrator, self._parked = Narrator(self.emit), None
        await self.link.watch(table)

    @property
    def _is_in_match(self) -> bool:
        state = self.link.state
        return bool(state and state.seat is not None and state.status in ("countdown", "playing"))

    async def _walk_out(self, table: str) -> None:
        self._narrator.stop()
        await self.link.unwatch()
        await self.insist(Leave(table=table))
        for other in self.gateway.clients:
            if isinstance(other, TurnyClient) and other.link.watched == table:
                other.later(other._reopen)

    async def _reopen(self) -> None:
        """Reopen the room.

        A finished match is shown until one of the remaining players says ready.
        """
        table = self.link.table
        if table and table.status == "over" and any(p and p.left for p in table.players):
            with suppress(Refusal):
                await self.link.ask(Ready(table=table.id))
            await self._unready()

    async def _unready(self) -> None:
        """Take back ready, since the ready check starts again with the next player."""
        with suppress(Refusal):
            await self.link.ask(Unready(table=self._room()))

    async def _turn(self, move: Any) -> None:
        request = self.move(move)
        if not self._ticks:
            await self.link.ask(request)
            return
        # The answer comes with the next tick, and a second move may be meant for the same one.
        request.turn = max(request.turn, self._next_turn)
        self.link.ask(request).add_done_callback(self._answered)
        self._next_turn = request.turn + 1

    def _answered(self, answer: asyncio.Future[Ok]) -> None:
        if isinstance(refusal := answer.exception(), Refusal):
            self._next_turn = 0
            self.refuse(refusal)
