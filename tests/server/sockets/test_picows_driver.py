"""The driver unmasks plain frames by itself, and must hear what picows would."""

import asyncio
import socket
from types import SimpleNamespace

import pytest
from websockets.frames import Frame, Opcode

from turnhall.server.sockets import picows_driver
from turnhall.server.sockets.inbox import Inbox
from turnhall.server.sockets.pinger import Pinger

MESSAGES = [b"", b"a" * 125, b"b" * 126, b"{}"]
PONG = Frame(Opcode.PONG, b"hi").serialize(mask=True)
STREAM = PONG.join(Frame(Opcode.TEXT, message).serialize(mask=True) for message in MESSAGES)


async def hear(*pieces):
    """Give a new wire these reads. Returns the messages that it passed on, and what it wrote."""
    heard, (ours, theirs) = [], connected_pair()
    connection = SimpleNamespace(
        receive=heard.append, receive_frame=lambda: None, closed=lambda: None
    )
    transport, _ = await asyncio.get_running_loop().connect_accepted_socket(asyncio.Protocol, ours)
    wire = picows_driver.FastWire(transport, lambda _: connection, Inbox(), Pinger())
    for piece in pieces:
        wire.data_received(piece)
    wire.connection_lost(None)
    transport.close()
    await asyncio.sleep(0)
    with theirs:
        return heard, theirs.recv(1000)


def connected_pair():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        theirs = socket.create_connection(listener.getsockname(), 30)
        return listener.accept()[0], theirs


def test_messages_are_heard_wherever_the_stream_is_cut():
    async def cut_everywhere():
        for at in range(len(STREAM)):
            assert await hear(STREAM[:at], STREAM[at:]) == (MESSAGES, b"")

    asyncio.run(cut_everywhere())


def test_whole_messages_and_pongs_need_no_parser(monkeypatch):
    monkeypatch.delattr(picows_driver, "Parser")
    assert asyncio.run(hear(STREAM)) == (MESSAGES, b"")


@pytest.mark.parametrize(
    "broken",
    [
        b"\x81\x06abcdef",
        b"\x81\xfe\x00\x02\0\0\0\0{}",
        b"\x8a\xfe\x00\x7e" + bytes(130),
        b"\xc1\x82\0\0\0\0{}",
    ],
    ids=["no mask", "a size written too long", "a long pong", "an extension"],
)
def test_nothing_is_heard_after_a_broken_frame(broken):
    heard, written = asyncio.run(hear(STREAM + broken, STREAM))
    assert heard == MESSAGES
    assert (written[0], int.from_bytes(written[2:4])) == (0x88, 1002)
