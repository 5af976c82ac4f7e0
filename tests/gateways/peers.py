"""Clients of the five protocols, written from their manuals and sharing nothing with the server."""

import itertools
import json
import queue
import socket
import subprocess
import threading
import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import httpx
from websockets import ConnectionClosed
from websockets.sync.client import connect

from tests.support.client import PASSWORD, PATIENCE, Client, new_name

http = httpx.Client(timeout=PATIENCE, trust_env=False)
# A client that keeps cookies would log one test's user in for the next.
http.cookies.jar.set_cookie = lambda cookie: None

COLOUR, MOVE, STATE = 1, 2, 3
WAITING, CHOOSE, FIRST, SECOND, WON, LOST, DRAW, LEFT, REFUSED = ((n, STATE) for n in range(9))


def eventually(find):
    deadline = time.monotonic() + PATIENCE
    while not (found := find()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return found


class Tcp:
    def __init__(self, server):
        where = urlsplit(server.gateways["connect4"])
        self.raw = socket.create_connection((where.hostname, where.port), PATIENCE)
        self.raw.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._stream = self.raw.makefile("rb")

    def send(self, *values):
        self.raw.sendall(bytes(values))

    def next(self):
        return tuple(self._stream.read(2))

    def hears(self, *messages):
        assert [self.next() for _ in messages] == list(messages)

    def close(self):
        self._stream.close()
        self.raw.close()


class Json:
    def __init__(self, url, **more):
        self.raw = connect(url, proxy=None, max_size=None, **{"max_queue": None} | more).__enter__()

    def send(self, **message):
        self.raw.send(json.dumps(message))

    def next(self):
        return json.loads(self.raw.recv(PATIENCE))

    def farewell(self):
        """Read on until the server closes, and give its close frame."""
        try:
            while True:
                self.raw.recv(PATIENCE)
        except ConnectionClosed as closed:
            return closed.rcvd

    def close(self):
        self.raw.close()


class Cards(Json):
    def __init__(self, server, name=None):
        super().__init__(server.gateways["cards"])
        assert self.next() == {"event": 1}
        if name is not None:
            self.send(event=2, username=name)
            self.record = self.next()

    def play(self):
        self.send(event=5, username=self.record["username"], id=self.record["id"])


class Relay(Json):
    def __init__(self, server, name=None, **more):
        super().__init__(server.gateways["relay"].replace("http", "ws"), **more)
        self.id = self.next()["assignID"]
        if name:
            self.send(setNickname=name)
            assert self.next() == {"conID": self.id}

    def create(self, **terms):
        self.send(createLobby={"title": "World", "maxCap": "2", "visible": True} | terms)
        return self.next()["gameID"]


class Account:
    """Someone who has registered through BeeHex."""

    def __init__(self, server, name=None):
        self.rest, self.sockets = server.gateways["beehex"].split(" and ")
        self.name = name or new_name()
        body = {"username": self.name, "password": PASSWORD}
        self.reply = http.post(f"{self.rest}/register", json=body)
        cookies = (line.split(";")[0] for line in self.reply.headers.get_list("set-cookie"))
        self.cookies = dict(cookie.split("=", 1) for cookie in cookies)
        self.id, self.token = self.reply.json()["user"]["id"], self.cookies["token"]

    def on_site(self, server):
        login = Client(server).post("/api/logins", name=self.name, password=PASSWORD)
        return Client(server, login)

    def get(self, path, **query):
        return http.get(self.rest + path, params=query)

    def post(self, path, **body):
        return http.post(self.rest + path, json=body, headers={"authorization": self.token})


class BeeHex(Json):
    def __init__(self, server, account=None, **more):
        cookies = account.cookies.items() if account else ()
        headers = {"cookie": "; ".join(f"{name}={value}" for name, value in cookies)}
        super().__init__(
            server.gateways["beehex"].split(" and ")[1], additional_headers=headers, **more
        )

    def expect(self, kind):
        """The next message, passing over news of a search."""
        while (message := self.next())["type"] == 1 != kind:
            pass
        assert message["type"] == kind, message
        return message

    def join(self, game):
        self.send(type=2, game_id=game)
        return self.expect(3)["game"]


class EngineIo(Json):
    """Socket.IO's transport with no client on top, to send what no client would."""

    def __init__(self, server):
        url = server.gateways["turny"].replace("http", "ws")
        super().__init__(f"{url}/socket.io/?EIO=4&transport=websocket")
        assert self.raw.recv(30).startswith("0{")


class Node:
    """One Node process, for all the tests' socket.io-client sockets."""

    def __init__(self, program):
        command = [program, Path(__file__).with_name("bridge.js")]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self._process = subprocess.Popen(command, encoding="utf-8", **pipes)
        self._lock = threading.Lock()
        self.numbers = itertools.count()
        self.events = defaultdict(queue.Queue)
        threading.Thread(target=self._listen, daemon=True).start()

    def order(self, **order):
        with self._lock:
            print(json.dumps(order), file=self._process.stdin, flush=True)

    def close(self):
        self._process.stdin.close()
        self._process.wait(PATIENCE)

    def _listen(self):
        with suppress(ValueError), self._process.stdout as lines:
            for report in map(json.loads, lines):
                self.events[report["who"]].put(report["event"])


class Turny:
    def __init__(self, server, node, transports=("websocket",), **auth):
        self._node, self._who = node, next(node.numbers)
        self._events = node.events[self._who]
        options = {"transports": transports, "auth": auth}
        node.order(who=self._who, url=server.gateways["turny"], options=options)
        opening = dict(self.next() for _ in transports)
        self.transport = opening.get("upgrade") or opening.get("connect")
        self.refusal = opening.get("connect_error")

    def emit(self, *event):
        self.emit_all([event])

    def emit_all(self, events):
        self._node.order(who=self._who, emit=events)

    def next(self):
        return self._events.get(timeout=PATIENCE)

    def expect(self, name):
        """The next event's argument."""
        event = self.next()
        assert event[0] == name, event
        return event[1] if event[1:] else None

    def until(self, name):
        while (event := self.next())[0] != name:
            assert event[0] not in ("game:error", "disconnect"), event
        return event[1] if event[1:] else None

    def close(self):
        self._node.order(who=self._who)
