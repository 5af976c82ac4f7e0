"""Forwards sockets' seeks to the leader, and makes them again when the leader changes."""

import asyncio
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import msgspec
from msgspec import Struct

from turnhall.cluster.messages import Deliver, ToRequester
from turnhall.cluster.peers import Peers
from turnhall.cluster.requester import Requester, numbers
from turnhall.hall.matchmaking.ticket import Send
from turnhall.protocol.commands import Request, Seek
from turnhall.protocol.messages import Error, Found, SeekEnded, encode
from turnhall.protocol.refusal import Refusal
from turnhall.server.router import RoutedCall
from turnhall.store.play import directory

# Nodes' clocks may differ by this much.
_SKEW_SECONDS = 1.0


class _Typed(Struct):
    type: str


class _Socket(Struct):
    call: RoutedCall
    n: int = -1
    requester: Requester | None = None
    seek: Seek | None = None
    since: float = 0.0
    is_seeking: bool = False
    renewing: asyncio.Task[None] | None = None


class RemoteSeeks:
    def __init__(self, peers: Peers) -> None:
        self._peers = peers
        self._sockets: dict[Send, _Socket] = {}

    async def run(
        self, requester: Requester, call: RoutedCall, send: Send, request: Request
    ) -> Any:
        """Forward a `seek` or an `unseek`."""
        socket = self._sockets.setdefault(send, _Socket(call))
        if socket.requester is not requester:
            self._cancel(socket)
            socket.requester, socket.n = requester, next(numbers)
            requester.listeners[socket.n] = partial(_receive, socket, send)
        if not isinstance(request, Seek):
            socket.is_seeking = False
        asked_at = time.time()
        reply = await requester.run(call, request, socket.n)
        if isinstance(request, Seek):
            socket.seek, socket.since = request, asked_at
        else:
            socket.is_seeking = False
        return reply

    def socket_closed(self, send: Send) -> None:
        if socket := self._sockets.pop(send, None):
            self._cancel(socket)
            if socket.renewing:
                socket.renewing.cancel()

    def leader_changed(self) -> None:
        for socket in self._sockets.values():
            self._cancel(socket)

    def renew_lost(self) -> None:
        for send, socket in self._sockets.items():
            is_lost = socket.is_seeking and socket.requester is None
            if is_lost and (socket.renewing is None or socket.renewing.done()):
                socket.renewing = asyncio.create_task(self._renew(socket, send))

    async def _renew(self, socket: _Socket, send: Callable[[bytes], None]) -> None:
        call = socket.call
        try:
            # The last leader may have seated them, and gone before it could say so.
            rooms = await self._peers.site.database.read(directory.tables_of, call.user.id)
            paired = (room for room in rooms if room.paired and not room.is_standing_seek)
            found = [room for room in paired if room.created > socket.since - _SKEW_SECONDS]
            if not (socket.is_seeking and socket.seek):
                return
            if found:
                socket.is_seeking = False
                send(encode(Found(found[-1].id)))
            else:
                await call.run(socket.seek)
        except Refusal as refusal:
            self._cancel(socket)
            if refusal.code != "unavailable":
                socket.is_seeking = False
                send(encode(Error.of(refusal)))
                send(encode(SeekEnded()))

    def _cancel(self, socket: _Socket) -> None:
        requester, socket.requester = socket.requester, None
        if requester:
            requester.cancel(socket.n)


def _receive(socket: _Socket, send: Send, message: ToRequester) -> None:
    if isinstance(message, Deliver):
        socket.is_seeking = msgspec.json.decode(message.text, type=_Typed).type == "seeking"
        send(message.text)
    else:
        socket.requester = None
