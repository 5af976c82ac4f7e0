"""Bring a crowd of players back at once, for far less than it costs the server.

A WebSocket library spends more on opening a socket than the server does, and would be what is
measured. This connects as fast as it can, and never waits for the server before the next.
"""

import base64
import heapq
import itertools
import json
import os
import random
import select
import socket
import time

from turnhall.backoff import pause

UPGRADE = (
    b"GET /ws HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: %s\r\nAuthorization: Bearer %s\r\n\r\n"
)
TEXT, PING, PONG = 0x81, 0x89, 0x8A
CONNECTS_PER_TURN = 100
IP_BIND_ADDRESS_NO_PORT = 24


class Returner:
    def __init__(self, player, port, failures):
        self.player = player
        self.failures = failures
        self.socket = socket.socket(type=socket.SOCK_STREAM | socket.SOCK_NONBLOCK)
        # From one address, the kernel's search for a free port would be most of the load's work.
        self.socket.setsockopt(socket.IPPROTO_IP, IP_BIND_ADDRESS_NO_PORT, 1)
        self.socket.bind((f"127.0.1.{random.randint(1, 250)}", 0))
        self.socket.connect_ex(("127.0.0.1", port))
        self.unread = b""
        self.is_open = self.has_board = False

    def greet(self):
        self.socket.send(UPGRADE % (base64.b64encode(os.urandom(16)), self.player.token.encode()))

    def read(self):
        data = self.socket.recv(65536)
        if not data:
            raise ConnectionResetError
        self.unread += data
        if not self.is_open and b"\r\n\r\n" in self.unread:
            head, self.unread = self.unread.split(b"\r\n\r\n", 1)
            assert head.startswith(b"HTTP/1.1 101"), head
            self.is_open = True
            watch = {"table": self.player.table.id, "after": self.player.state.version}
            self.send(TEXT, json.dumps({"type": "watch", **watch}).encode())
        while self.is_open and (frame := self.next_frame()):
            kind, payload = frame
            if kind == PING:
                self.send(PONG, payload)
            elif payload.startswith(b'{"type":"state"'):
                assert json.loads(payload)["version"] >= self.player.state.version
                self.has_board = True
            else:
                assert payload.startswith(b'{"type":"table"'), payload

    def next_frame(self):
        """Take a whole frame, of under 64 KB, from what has come."""
        data = self.unread
        if len(data) < 2:
            return None
        start, size = (4, int.from_bytes(data[2:4])) if data[1] == 126 else (2, data[1])
        if len(data) < start + size:
            return None
        self.unread = data[start + size :]
        return data[0], data[start : start + size]

    def send(self, kind, payload):
        """Send under 126 bytes, with a mask of zeros."""
        self.socket.send(bytes((kind, 0x80 | len(payload), 0, 0, 0, 0)) + payload)


def bring_back(players, port, seconds=300):
    """Return their sockets once all these players of `turnhall.load` have their boards.

    A connection may be reset when the kernel's queue overflows. It then backs off as a page does.
    """
    order, deadline = itertools.count(), time.monotonic() + seconds
    due = [(0, next(order), player, 0) for player in players]
    returners, served = {}, set()
    with select.epoll() as poller:
        while len(served) < len(players):
            now = time.monotonic()
            assert now < deadline, f"Only {len(served)} have their boards."
            for _ in range(CONNECTS_PER_TURN):
                if due and due[0][0] <= now:
                    _, _, player, failures = heapq.heappop(due)
                    returner = Returner(player, port, failures)
                    returners[returner.socket.fileno()] = returner
                    poller.register(returner.socket, select.EPOLLOUT)
            for descriptor, event in poller.poll(0 if due and due[0][0] <= now else 0.02):
                returner = returners[descriptor]
                try:
                    if event & select.EPOLLOUT:
                        returner.greet()
                        poller.modify(descriptor, select.EPOLLIN)
                    else:
                        returner.read()
                except ConnectionError:
                    returners.pop(descriptor).socket.close()
                    again = time.monotonic() + pause(returner.failures, 0.25)
                    heapq.heappush(
                        due, (again, next(order), returner.player, returner.failures + 1)
                    )
                if returner.has_board:
                    served.add(returner.player)
    return [returner.socket for returner in returners.values()]
