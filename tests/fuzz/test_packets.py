"""Whatever arrives on a cluster's bus, a node carries on."""

import asyncio
from types import SimpleNamespace

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.fuzz.support import altered, cases, mangled
from tests.hall.bench import Bench
from turnhall.cluster import messages, peers
from turnhall.cluster.stream import Packet, read_packet

_pack = msgspec.msgpack.encode


def spoiled(sound):
    def pack(value):
        try:
            return _pack(value)
        except (OverflowError, UnicodeError):
            return b""

    return mangled(_pack(sound)) | altered(msgspec.msgpack.decode(_pack(sound))).map(pack)


@pytest.fixture(scope="module")
def ada():
    return Bench().match("tally")[0]


@cases(100)
@given(st.data())
def test_packets(ada, monkeypatch, data):
    sent = []
    bus = SimpleNamespace(
        name="responder", most_bytes=1 << 20, send=lambda _, body: sent.append(body)
    )
    monkeypatch.setattr(peers, "Bus", lambda *_: bus)
    router = SimpleNamespace(check_lease=lambda: None)
    node = peers.Peers("", "responder")
    node.site = SimpleNamespace(hall=ada.bench.hall, router=router)
    watch = messages.Watch(1, ada.table, ada.user.id, None)
    ready = msgspec.json.encode({"type": "ready", "table": ada.table})
    said = [watch, messages.RunCommand(2, ada.table, ada.user, ready, 0.1), messages.Cancel(1)]
    bodies = spoiled(said).map(lambda body: _pack(Packet("requester", True, 1, 0, body)))
    packet = data.draw(bodies | spoiled(Packet("requester", True, 1, 0, _pack(said))))

    async def hear(packet):
        node._receive(packet)
        ada.bench.run()
        await asyncio.sleep(0)

    async def converse():
        await hear(packet)
        sent.clear()
        await hear(_pack(Packet("another", True, 1, 0, _pack([watch]))))
        node.close()

    asyncio.run(converse())
    assert ada.table.encode() in read_packet(sent[0]).body
    assert len(ada.live.watches) == 2, "a stream that has closed is still watching"
