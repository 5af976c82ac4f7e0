"""A loopback TCP proxy that stands for a bad network between a browser and the server."""

import socket
import threading
from contextlib import suppress


class Proxy:
    """`sockets` is what befalls a WebSocket: "pass", "refuse" or "hang"."""

    def __init__(self, port, sockets="pass", own_port=0):
        self.sockets = sockets
        # While this is set, each new connection is closed at once.
        self.is_shut = False
        self._port = port
        self._dropped = frozenset()
        self._open = []
        self._listener = socket.create_server(("127.0.0.1", own_port))
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        _spawn(self._accept)

    def drop(self, *ways):
        """Lose traffic going "up" to the server, "down" from it, or both, and tell nobody."""
        self._dropped = frozenset(ways or ("up", "down"))

    def restore(self):
        """Pass traffic again. A connection that has lost some stays silent, as behind a NAT."""
        self._dropped = frozenset()

    def cut(self):
        """Close every connection."""
        while self._open:
            _close(self._open.pop())

    def close(self):
        _close(self._listener)
        self.cut()

    def _accept(self):
        with suppress(OSError):
            while True:
                browser, _ = self._listener.accept()
                self._open.append(browser)
                _spawn(self._serve, browser)

    def _serve(self, browser):
        if self.is_shut:
            return _close(browser)
        try:
            is_socket = b"upgrade: websocket" in browser.recv(65536, socket.MSG_PEEK).lower()
            if is_socket and self.sockets != "pass":
                return _close(browser) if self.sockets == "refuse" else None
            server = socket.create_connection(("127.0.0.1", self._port))
        except OSError:
            return _close(browser)
        self._open.append(server)
        _spawn(self._pump, server, browser, "down")
        return self._pump(browser, server, "up")

    def _pump(self, source, sink, way):
        broken = False
        with suppress(OSError):
            while data := source.recv(65536):
                broken = broken or way in self._dropped
                if not broken:
                    sink.sendall(data)
        if not (broken or way in self._dropped):
            _close(sink)


def _spawn(work, *arguments):
    threading.Thread(target=work, args=arguments, daemon=True).start()


def _close(connection):
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
    connection.close()
