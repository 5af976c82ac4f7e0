"""The gateway for War, whose client is sent a record of each player after every card."""

from typing import Any
from zlib import crc32

import msgspec
from msgspec import Struct

from turnhall.games.war.rules import DECK, Card, Trick, View
from turnhall.gateways import web
from turnhall.gateways.client import Client
from turnhall.gateways.gateway import Gateway
from turnhall.gateways.guests import nickname_of
from turnhall.gateways.link import News
from turnhall.gateways.seats import NO_OFFERS, claim_if_vanished
from turnhall.protocol.messages import Error, Player, State, TableMessage
from turnhall.protocol.refusal import Refusal
from turnhall.rules.outcome import Seat
from turnhall.server.api.quick_join import QuickJoin
from turnhall.server.guards.decoding import decode
from turnhall.server.wire import Close

HANDSHAKE_DONE, LOGIN, LOGIN_DONE, NEW_USER_LOGIN_DONE, PLAY, PLAY_DONE = range(1, 7)
NOBODY = -1
JOKER = "c31"

# The client's pictures, in the order of their ids.
_PICTURES = [
    *(rank + "C" for rank in "AJKQ"),
    *(rank + suit for suit in "DH" for rank in "T23456789AJKQ"),
    "joker",
    *(rank + "S" for rank in "T23456789AJKQ"),
    *(rank + "C" for rank in "T23456789"),
]
CARD_IDS = {card: f"c{number}" for number, card in enumerate(_PICTURES, 1)}
_AS_DEALT = View([len(DECK) // 2] * 2, Trick(0, [[], []]), None, 0)


class Request(Struct):
    event: int
    username: Any = None


_read_request = msgspec.json.Decoder(Request).decode


async def start(gateway: Gateway) -> str:
    listener = gateway.listen()
    await gateway.serve(web.sockets(gateway, "/ws", CardsClient), listener)
    return gateway.address("ws", listener) + "/ws"


class CardsClient(Client):
    has_opponent = False
    # How many entries of the match the client has been told of.
    ply = 0

    async def begin(self) -> None:
        self.tell({"event": HANDSHAKE_DONE})

    async def obey(self, data: bytes) -> None:
        request = decode(_read_request, data)
        if request.event == LOGIN and self.caller is None:
            await self._log_in(request.username)
        elif request.event == PLAY:
            await self.insist(self.move("turn"))

    def refuse(self, refusal: Refusal) -> None:
        """Ignore a play out of turn, and close on any other error. The protocol has no errors."""
        if refusal.code != "not_your_turn":
            self.hang_up(Close.POLICY, refusal.message)

    def hear(self, news: News) -> None:
        match news:
            case TableMessage(parked=str(why)):
                self.hang_up(Close.POLICY, why)
            case TableMessage():
                claim_if_vanished(self, news)
            case State() if news.match and self.link.table:
                if not self.has_opponent:
                    self._introduce(self.link.table, NEW_USER_LOGIN_DONE, LOGIN_DONE)
                if news.ply > self.ply:
                    self.ply = news.ply
                    self._report(self.link.table, PLAY_DONE, PLAY_DONE, news)
            case Error():
                self.hang_up(Close.POLICY, news.message)

    async def _log_in(self, username: object) -> None:
        if not isinstance(username, str):
            raise Refusal("bad_request", "A login needs a `username`.")
        await self.become_guest(username)
        table = await self.link.ask_for(QuickJoin(game="war", without=NO_OFFERS), TableMessage)
        self._introduce(table, LOGIN_DONE, NEW_USER_LOGIN_DONE)
        await self.link.watch(table.id)

    def _introduce(self, table: TableMessage, own: int, others: int) -> None:
        self.has_opponent = all(table.players)
        self._report(table, own, others, None)

    def _report(self, table: TableMessage, own: int, others: int, state: State | None) -> None:
        records = {p.seat: _record(table, p, state) for p in table.players if p}
        mine = records.pop(table.yours[0])
        rest = [record | {"event": others} for record in records.values()]
        self.tell(mine | {"event": own, "players": rest})


def _record(table: TableMessage, player: Player, state: State | None) -> dict[str, Any]:
    """Make a player's record. With no state, it is as before the first card."""

    def id_of(seat: Seat | None) -> int:
        return NOBODY if seat is None else crc32(table.id.encode()) // 8 * 2 + 1 + seat

    view = msgspec.json.decode(state.view, type=View) if state else _AS_DEALT
    places = state.outcome.places if state and state.outcome else []
    victor = places.index(1) if places.count(1) == 1 else None
    to_play = next(iter(state.active), None) if state else view.trick.leader
    last = view.last_trick
    trick = view.trick if any(view.trick.cards) or last is None else last
    turned = _face_up(view.trick, player.seat) or (last and _face_up(last, player.seat))
    return {
        "id": id_of(player.seat),
        "username": nickname_of(player),
        "activecardid": turned or JOKER,
        "activeplayerid": id_of(to_play),
        "registertionnum": player.seat,
        "winner": id_of(last.winner if last else None),
        # A match that is given up before any card is led must still name a picture.
        "deck": _face_up(trick, trick.leader) or (JOKER if state else ""),
        "endgame": id_of(victor),
        "winnercards": _pair(last) if last else "",
        "numcardsleft": view.piles[player.seat],
    }


def _face_up(trick: Trick, seat: Seat) -> str | None:
    """The card that a seat shows: its last, which is always one that it turned face up."""
    card: Card | None = next(reversed(trick.cards[seat]), None)
    return card and CARD_IDS[card]


def _pair(trick: Trick) -> str:
    return f"{_face_up(trick, 1 - trick.leader)}_{_face_up(trick, trick.leader)}"
