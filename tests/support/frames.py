"""A WebSocket client that does nothing by itself: it neither reads nor says goodbye."""

import json
import socket
import struct

MORE, TEXT, BINARY, CLOSE, PING, PONG = 0, 1, 2, 8, 9, 10
UPGRADE = (
    b"GET /ws HTTP/1.1\r\nhost: here\r\nupgrade: websocket\r\nconnection: Upgrade\r\n"
    b"sec-websocket-key: AAAAAAAAAAAAAAAAAAAAAA==\r\nsec-websocket-version: 13\r\n\r\n"
)


def plain_socket(port):
    connection = socket.socket()
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    connection.settimeout(30)
    connection.connect(("127.0.0.1", port))
    return connection


def raw_socket(port, *messages):
    connection = plain_socket(port)
    connection.sendall(UPGRADE)
    assert connection.recv(4096).startswith(b"HTTP/1.1 101")
    for message in messages:
        connection.sendall(frame(TEXT, json.dumps(message).encode()))
    return connection


def frame(kind, payload=b"", *, is_last=True):
    """Its mask is all zeros."""
    size = len(payload)
    length = bytes([0x80 | size]) if size < 126 else struct.pack("!BH", 0xFE, size)
    return bytes([is_last << 7 | kind]) + length + bytes(4) + payload


def frames_from(connection):
    """The kind and payload of each, until the server hangs up."""
    with connection.makefile("rb") as stream:
        while head := stream.read(2):
            size = head[1]
            if size >= 126:
                size = int.from_bytes(stream.read(2 if size == 126 else 8))
            yield head[0] & 15, stream.read(size)


def vanish(connection):
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    connection.close()
