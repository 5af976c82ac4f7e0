"""Open a port, and set uvicorn up for it: the site's own, or a gateway's."""

import errno
import os
import socket
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import uvicorn

from turnhall.server.uvicorn.handover import Sockets
from turnhall.server.uvicorn.http_timeouts import Http
from turnhall.server.uvicorn.proxies import behind_proxies
from turnhall.server.uvicorn.socket_timeouts import socket_settings
from turnhall.server.uvicorn.sorting import Sorter

BACKLOG = 4096
_QUEUES = 16
_KERNEL_UNSENT_BYTES = 32 << 10
# Linux has it even where Python was built without its name, as conda's is.
_UNSENT_OPTION = getattr(socket, "TCP_NOTSENT_LOWAT", 25 if sys.platform == "linux" else None)


class CannotListen(Exception):
    pass


def listen(host: str, port: int, gateway: str | None = None) -> socket.socket:
    try:
        return _open(host, port)
    except OSError as error:
        raise _cannot_listen(host, port, gateway, error.errno) from None


def _open(host: str, port: int, *, is_shared: bool = False) -> socket.socket:
    listener = socket.create_server(
        (host, port),
        family=_family(host),
        backlog=BACKLOG,
        reuse_port=is_shared,
        dualstack_ipv6=host == "::" and socket.has_dualstack_ipv6(),
    )
    # Connections inherit it. asyncio's own loop would leave it off, for want of a protocol number.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if _UNSENT_OPTION:
        # Or the kernel would keep megabytes for each client that never reads.
        listener.setsockopt(socket.IPPROTO_TCP, _UNSENT_OPTION, _KERNEL_UNSENT_BYTES)
    return listener


def with_more_queues(listener: socket.socket) -> list[socket.socket]:
    """Add more listeners on the same port, where the kernel shares connections among them.

    After a restart everyone comes at once. One listener's queue would overflow, and those it drops
    would wait many seconds to try again. Also, uvloop takes only one from each queue on a turn.
    """
    if sys.platform != "linux":
        return [listener]
    # Only now that it is bound, so that a port in use is still refused, to us and to the next.
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
    listeners = [listener]
    with suppress(OSError):
        while len(listeners) < _QUEUES:
            listeners.append(_open(*listener.getsockname()[:2], is_shared=True))
    return listeners


def check_free(host: str, ports: Iterable[tuple[int, str | None]]) -> None:
    """Raise `CannotListen` unless each port can be had for its gateway, or for the site.

    It does not listen, which would tell whoever waits for a port that the server is up.
    """
    seen = set()
    for port, gateway in ports:
        if port and port in seen:
            raise _cannot_listen(host, port, gateway, errno.EADDRINUSE)
        seen.add(port)
        try:
            with socket.socket(_family(host)) as trial:
                trial.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, os.name == "posix")
                trial.bind((host, port))
        except OSError as error:
            raise _cannot_listen(host, port, gateway, error.errno) from None


def _family(host: str) -> socket.AddressFamily:
    return socket.AF_INET6 if ":" in host else socket.AF_INET


def _cannot_listen(host: str, port: int, gateway: str | None, code: int | None) -> CannotListen:
    whose = f", for {gateway}" if gateway else ""
    if code == errno.EADDRINUSE:
        which = f"{port}{whose}," if gateway else port
        flag = f"--gateway {gateway}=PORT" if gateway else "--port"
        return CannotListen(f"Port {which} is in use. Choose another with {flag}.")
    cause = os.strerror(code) if code and code > 0 else "no such address"
    return CannotListen(f"Cannot listen on {host}, port {port}{whose}: {cause}.")


def address(scheme: str, host: str, listener: socket.socket) -> str:
    return f"{scheme}://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"


def uvicorn_config(
    app: Any,
    stop_seconds: int,
    *,
    proxies: Sequence[str] = (),
    silence: float | None = None,
    sockets: Sockets | None = None,
) -> uvicorn.Config:
    """Set uvicorn up for an app. With `sockets`, our own driver carries the WebSockets."""
    protocols = {"http": Http, **socket_settings(silence)}
    if sockets:
        protocols |= {"http": partial(Sorter, sockets), "ws": sockets.take_over}
    return uvicorn.Config(
        behind_proxies(app, proxies),
        interface="asgi3",
        **protocols,
        proxy_headers=False,
        lifespan="off",
        log_config=None,
        log_level="warning",
        access_log=False,
        server_header=False,
        backlog=BACKLOG,
        timeout_keep_alive=75,
        timeout_graceful_shutdown=stop_seconds,
    )
