"""NATS: send bytes to a node by name. They may be lost."""

import asyncio
import logging
import ssl
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

if TYPE_CHECKING:
    from nats.aio.msg import Msg

OLDEST = 2, 9
_CONNECT_SECONDS = 5
_RETRY_SECONDS = 0.25
_SILENCE = "nothing answers"

log = logging.getLogger(__name__)


class BusError(Exception):
    """NATS cannot be used. The message says why, and never repeats the URL's password."""


class Bus:
    def __init__(self, urls: str, name: str, receive: Callable[[bytes], None]) -> None:
        try:
            from nats.aio.client import Client
        except ImportError:
            raise BusError("A cluster needs an extra: pip install 'turnhall[cluster]'") from None
        self._urls = [_read_url(url) for url in urls.split(",")]
        self._receive = receive
        self._nats = Client()
        self._outbox: asyncio.Queue[tuple[str, bytes]] = asyncio.Queue()
        self._last_error = _SILENCE
        self._has_echoed = asyncio.Event()
        self.name = name
        # Set whenever the connection comes or goes.
        self.changed = asyncio.Event()

    @property
    def is_up(self) -> bool:
        return self._nats.is_connected and self._has_echoed.is_set()

    @property
    def most_bytes(self) -> int:
        return self._nats.max_payload

    def send(self, node: str, data: bytes) -> None:
        if node == self.name:
            asyncio.get_running_loop().call_soon(self._receive, data)
        else:
            self._outbox.put_nowait((_subject(node), data))

    async def connect(self) -> None:
        try:
            await asyncio.wait_for(self._dial(), _CONNECT_SECONDS)
        except Exception:
            hosts = ", ".join(urlsplit(url).netloc.rpartition("@")[2] for url in self._urls)
            raise BusError(f"Cannot use NATS at {hosts}: {self._last_error}.") from None
        version = self._nats.connected_server_version
        if (version.major, version.minor) < OLDEST:
            raise BusError(
                f"Turnhall needs NATS {OLDEST[0]}.{OLDEST[1]} or newer, "
                f"and this is {version.major}.{version.minor}."
            )

    async def carry(self) -> None:
        """Publish what `send` has queued.

        While NATS is down it is dropped, since its sender will have given up before NATS is back.
        """
        while True:
            subject, data = await self._outbox.get()
            if self.is_up:
                with suppress(Exception):
                    await self._nats.publish(subject, data)

    async def stay_connected(self) -> None:
        """Connect again whenever the client closes, as it does for good after a server's error."""
        while True:
            await asyncio.sleep(_RETRY_SECONDS)
            if self._nats.is_closed:
                await self._failed(self._nats.last_error)
                await self._redial()

    async def close(self) -> None:
        with suppress(Exception):
            await asyncio.wait_for(self._nats.close(), 1)

    async def _redial(self) -> None:
        while True:
            self._nats = type(self._nats)()
            try:
                return await asyncio.wait_for(self._dial(), _CONNECT_SECONDS)
            except Exception:
                await self.close()
                await asyncio.sleep(_RETRY_SECONDS)

    async def _dial(self) -> None:
        """Connect, and wait for a message to ourselves: the account may forbid our subjects."""
        self._has_echoed.clear()
        await self._nats.connect(
            self._urls,
            name=f"turnhall {self.name}",
            max_reconnect_attempts=-1,
            reconnect_time_wait=_RETRY_SECONDS,  # type: ignore[arg-type]
            ping_interval=1,
            max_outstanding_pings=3,
            error_cb=self._failed,
            disconnected_cb=self._changed,
            reconnected_cb=self._changed,
        )
        await self._nats.subscribe(_subject(self.name), cb=self._arrived)
        while not self._has_echoed.is_set():
            await self._nats.publish(_subject(self.name), b"")
            with suppress(TimeoutError):
                await asyncio.wait_for(self._has_echoed.wait(), _RETRY_SECONDS)
        self.changed.set()

    async def _arrived(self, message: "Msg") -> None:
        if message.data:
            self._receive(message.data)
        else:
            self._has_echoed.set()

    async def _changed(self) -> None:
        self.changed.set()

    async def _failed(self, error: Exception | None) -> None:
        if isinstance(error, BrokenPipeError | ConnectionResetError):
            return  # These follow a refusal, and would hide its cause.
        # A certificate that is not trusted is an OSError too.
        is_silent = isinstance(error, OSError | None) and not isinstance(error, ssl.SSLError)
        cause = _SILENCE if is_silent else str(error).removeprefix("nats: ").strip("'")
        if cause != self._last_error:
            log.warning("NATS: %s", cause)
        self._last_error = cause


def _subject(node: str) -> str:
    return f"turnhall.{node}"


def _read_url(url: str) -> str:
    scheme, is_url, rest = url.strip().partition("://")
    if not (is_url and rest and scheme.lower() in ("nats", "tls")):
        raise BusError("--bus takes a URL such as nats://127.0.0.1:4222.")
    return f"{scheme.lower()}://{rest}"
