"""One client of the relay. Each message is an object whose one key names it."""

from typing import Any

import msgspec
from msgspec import UNSET, Struct, UnsetType

from turnhall.accounts.accounts import Caller
from turnhall.games.lockstep.rules import COMMAND_BYTES, Command, Desync, Left, Relayed, View
from turnhall.gateways.client import Client
from turnhall.gateways.gateway import Gateway
from turnhall.gateways.link import News
from turnhall.gateways.relay.lobbies import Lobbies, Lobby, Terms, inert
from turnhall.gateways.seats import NO_OFFERS, claim_if_vanished
from turnhall.protocol.commands import Create, Join
from turnhall.protocol.messages import Error, State, TableMessage, encode
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.text import fold, poses_as_site, tidy
from turnhall.server.api.operation import require
from turnhall.server.guards.decoding import decode
from turnhall.server.wire import Close, Wire

MAX_NICKNAME = 64
# They stay in memory, and are sent to everyone who lists the lobbies.
TERMS_BYTES = 4096


class Request(Struct, rename="camel"):
    # A browser that has stored no name sends null.
    set_nickname: str | UnsetType | None = UNSET
    create_lobby: Any = UNSET
    join_lobby: Any = UNSET
    player_message: dict[str, Any] | UnsetType = UNSET
    heartbeat: Any = UNSET


class Wanted(Struct):
    game: str = msgspec.field(name="gameID")


_read_request = msgspec.json.Decoder(Request).decode
_read_event = msgspec.json.Decoder(Relayed | Left | Desync).decode


class Member(Client):
    def __init__(
        self, lobbies: Lobbies, gateway: Gateway, wire: Wire, address: str, caller: Caller | None
    ) -> None:
        super().__init__(gateway, wire, address, caller)
        self.number = next(lobbies.numbers)
        self.nickname = f"Player {self.number}"
        self._lobbies = lobbies
        self._lobby: Lobby | None = None
        # As the client was last told.
        self._roster: dict[int, str] = {}
        self._has_started = False

    async def begin(self) -> None:
        self.tell({"assignID": self.number})

    async def obey(self, data: bytes) -> None:
        request = decode(_read_request, data)
        if request.set_nickname is not UNSET:
            self._rename(request.set_nickname or "")
        elif request.player_message is not UNSET:
            await self._relay(request.player_message)
        elif request.heartbeat is not UNSET:
            self.tell({"heartbeat": request.heartbeat})
        elif request.create_lobby is not UNSET or request.join_lobby is not UNSET:
            try:
                await self._sit(request)
            except (Refusal, msgspec.ValidationError) as error:
                self.tell({"joinError": inert(str(error))})

    def refuse(self, refusal: Refusal) -> None:
        """Close the connection, since the protocol cannot say that a message was refused."""
        self.hang_up(Close.POLICY, refusal.message)

    def hear(self, news: News) -> None:
        match self._lobby, news:
            case Lobby(), TableMessage(parked=str(why)):
                self.hang_up(Close.POLICY, why)
            case Lobby() as lobby, TableMessage() as table:
                self._see_table(lobby, table)
            case Lobby() as lobby, State() as state if state.match and self._is_seated:
                self._see_state(lobby, state)
            case _, Error() as error if self._is_seated:
                self.hang_up(Close.POLICY, error.message)

    def pass_on(self, data: dict[str, Any], sender: int) -> None:
        if self._is_seated:
            self.tell({"playerMessage": data | {"playerID": sender}})

    async def finish(self) -> None:
        if self._lobby:
            self._lobbies.remove(self._lobby, self._user)
        self._lobby, self._roster = None, {}

    @property
    def _user(self) -> str:
        return require(self.caller).user.id

    @property
    def _is_seated(self) -> bool:
        return self.number in self._roster

    def _rename(self, text: str) -> None:
        nickname = tidy(text[: 8 * MAX_NICKNAME])[:MAX_NICKNAME]
        if fold(nickname) and not poses_as_site(nickname):
            self.nickname = nickname
            if self._lobby:
                self._lobby.add(self._user, self)
        self.tell({"conID": self.number})

    async def _sit(self, request: Request) -> None:
        if self._lobby:
            raise Refusal("forbidden", "You are already in a game.")
        if request.create_lobby is not UNSET:
            _check_size(request.create_lobby, TERMS_BYTES, "A lobby's title and map")
            await self._create(msgspec.convert(request.create_lobby, Terms, strict=False))
        else:
            await self._join(msgspec.convert(request.join_lobby, Wanted).game)

    async def _create(self, terms: Terms) -> None:
        await self.become_guest(self.nickname)
        create = Create(
            game="lockstep", options={"app": "relay"}, seats=terms.max_cap, without=NO_OFFERS
        )
        table = await self.link.ask_for(create, TableMessage)
        await self.link.watch(table.id)
        self._enter(self._lobbies.open(table, terms))
        self._roster = {self.number: inert(self.nickname)}
        self.tell({"gameID": table.id})

    async def _join(self, name: str) -> None:
        await self.become_guest(self.nickname)
        lobby = self._lobbies.find(name)
        if lobby.table.match:
            raise Refusal("table_full", "That game has already started.")
        self._enter(lobby)
        try:
            # Watching first, the client misses nothing that follows its own arrival.
            await self.link.watch(lobby.table.id)
            await self.insist(Join(table=lobby.table.id, without=NO_OFFERS))
        except Refusal:
            await self.finish()
            await self.link.unwatch()
            raise

    def _enter(self, lobby: Lobby) -> None:
        self._lobby = lobby
        lobby.add(self._user, self)

    async def _relay(self, data: dict[str, Any]) -> None:
        if self._has_started:
            await self.insist(self.move(Command(data)))
        elif self._lobby:
            # There is no match yet to store it in.
            _check_size(data, COMMAND_BYTES, "A message")
            for member in self._lobby.members.values():
                member.pass_on(data, self.number)

    def _see_table(self, lobby: Lobby, table: TableMessage) -> None:
        lobby.table = table
        claim_if_vanished(self, table)
        if self._has_started:
            return
        before, self._roster = self._roster, lobby.roster(table)
        if self._is_seated:
            for number in before.keys() - self._roster.keys():
                self.tell({"playerLeftGame": number})
            for number in self._roster.keys() - before.keys():
                self.tell({"playerJoinLobby": self._roster[number]})

    def _see_state(self, lobby: Lobby, state: State) -> None:
        if not self._has_started:
            self._has_started = True
            seed = msgspec.json.decode(state.view, type=View).seed
            self.tell({"lobbyReadyToStart": {"seed": seed}})
        numbers = {player.seat: lobby.number(player) for player in lobby.table.players if player}
        for told in state.events:
            match event := _read_event(told.event):
                case Relayed():
                    self.pass_on(event.data, numbers[event.seat])
                case Left():
                    self.tell({"playerLeftGame": numbers[event.seat]})


def _check_size(content: object, most: int, what: str) -> None:
    if len(encode(content)) > most:
        raise Refusal("bad_request", f"{what} can have up to {most // 1024} KB.")
