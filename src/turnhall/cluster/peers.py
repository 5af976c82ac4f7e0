"""This node's streams: at most one to each other node, and one from each."""

import asyncio
import logging
from collections.abc import Collection

import msgspec

from turnhall.cluster.bus import Bus
from turnhall.cluster.requester import Requester
from turnhall.cluster.responder import Responder
from turnhall.cluster.stream import BEAT_SECONDS, Packet, read_packet, send_close
from turnhall.server.site import Site

log = logging.getLogger(__name__)


def address_of(node: str) -> str:
    """A node's address on the bus. A process keeps one address, and has a new id for each lease."""
    return node.partition(".")[0]


class Peers:
    site: Site

    def __init__(self, urls: str, address: str) -> None:
        self.bus = Bus(urls, address, self._receive)
        self._requesters: dict[str, Requester] = {}
        self._responders: dict[str, Responder] = {}

    def reach(self, node: str) -> Requester:
        requester = self._requesters.get(address := address_of(node))
        if requester is None or requester.stream.is_broken:
            requester = self._requesters[address] = Requester(self.bus, address)
        return requester

    def cut_off(self, addresses: Collection[str]) -> None:
        """Close the streams to nodes that have left, without waiting for them to fall silent."""
        for address in addresses:
            if requester := self._requesters.get(address):
                requester.stream.close()

    def close(self) -> None:
        for end in self._ends():
            end.stream.close()

    async def beat(self) -> None:
        while True:
            await asyncio.sleep(BEAT_SECONDS)
            for end in self._ends():
                end.stream.beat()
            self._requesters = {
                at: end for at, end in self._requesters.items() if not end.stream.is_broken
            }
            self._responders = {
                at: end for at, end in self._responders.items() if not end.stream.is_broken
            }

    def _ends(self) -> list[Requester | Responder]:
        ends: list[Requester | Responder] = [*self._requesters.values(), *self._responders.values()]
        return [end for end in ends if not end.stream.is_broken]

    def _receive(self, data: bytes) -> None:
        try:
            packet = read_packet(data)
        except msgspec.DecodeError:
            log.warning("Something on the bus is not from a Turnhall node.")
            return
        end = (
            self._responder_for(packet)
            if packet.is_from_requester
            else self._requesters.get(packet.sender)
        )
        if end and end.stream.number == packet.stream and not end.stream.is_broken:
            end.stream.arrived(packet)
        elif packet.number >= 0:
            send_close(
                self.bus, packet.sender, packet.stream, is_requester=not packet.is_from_requester
            )

    def _responder_for(self, packet: Packet) -> Responder | None:
        responder = self._responders.get(packet.sender)
        if packet.number == 0 and (responder is None or packet.stream > responder.stream.number):
            if responder:
                responder.stream.close()
            responder = self._responders[packet.sender] = Responder(
                self.site, self.bus, packet.sender, packet.stream
            )
        return responder
