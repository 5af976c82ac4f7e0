"""Speak Socket.IO: the handshake, then named events, on the default namespace."""

import secrets
from typing import Any

import msgspec
from socketio import packet  # type: ignore[import-untyped]

from turnhall.gateways.client import Client
from turnhall.protocol.messages import encode
from turnhall.protocol.refusal import Refusal
from turnhall.server.guards.decoding import decode
from turnhall.server.wire import Close


class _Json:
    @staticmethod
    def loads(text: str) -> Any:
        return decode(msgspec.json.decode, text.encode())


class _Packet(packet.Packet):  # type: ignore[misc]
    json = _Json
    allow_binary_packets = False


class SocketIoClient(Client):
    """A Socket.IO client. Each packet goes through `obey`, so the limits cover bad ones too."""

    is_admitted = False

    async def admit(self, auth: Any) -> None:
        """Check the handshake's `auth`, or raise a `Refusal`."""
        raise NotImplementedError

    async def resume(self) -> None:
        """Called when the client has been told that it is connected."""

    async def handle(self, event: str, arguments: list[Any]) -> None:
        raise NotImplementedError

    def emit(self, event: str, *arguments: object) -> None:
        self._write(packet.EVENT, [event, *arguments])

    async def obey(self, data: bytes) -> None:
        try:
            received = _Packet(encoded_packet=data.decode())
        except ValueError:
            raise Refusal("bad_request", "That is not a Socket.IO packet of text.") from None
        if received.namespace not in (None, "/"):
            why = {"message": "Invalid namespace"}
            self._write(packet.CONNECT_ERROR, why, f"{received.namespace},")
            return
        match received.packet_type, received.data, self.is_admitted:
            case packet.CONNECT, auth, False:
                await self.admit({} if auth is None else auth)
                self.is_admitted = True
                self._write(packet.CONNECT, {"sid": secrets.token_urlsafe(15)})
                await self.resume()
            case packet.EVENT, [str(event), *arguments], True:
                try:
                    await self.handle(event, arguments)
                finally:
                    if received.id is not None:
                        self._write(packet.ACK, [], str(received.id))
            case packet.DISCONNECT, _, _:
                self.hang_up(Close.POLICY, "")
            case _:
                raise Refusal("bad_request", "That packet is out of place.")

    def refuse(self, refusal: Refusal) -> None:
        error = {"code": refusal.code, "message": refusal.message}
        if self.is_admitted:
            self.emit("game:error", error)
        else:
            self._write(packet.CONNECT_ERROR, {"message": refusal.message, "data": error})

    def _write(self, kind: int, content: object, prefix: str = "") -> None:
        self.wire.send(f"{kind}{prefix}".encode() + encode(content))
