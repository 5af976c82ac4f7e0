"""What one address may cost in work that the gateways do themselves, outside the hall."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from weakref import WeakValueDictionary

from turnhall.hall.limits import Limits
from turnhall.hall.rates import Rate

# In bytes, across all an address's sockets. Even an empty message is work.
TRAFFIC = Rate(512 << 10, 8 << 20, "messages from this address")
MESSAGE_BYTES = 250
# In seconds. A reply's bytes count too, since they wait in memory until they are read.
READING = Rate(0.1, 5, "requests for games and lists from this address")
_REPLY_BYTES_PER_SECOND = 5 << 20


class Budget:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def take_in(self, address: str, size: int, messages: int = 1) -> None:
        """Pay for what has arrived, before it is decoded. Raises `rate_limited`."""
        self._limits.spend(TRAFFIC, address, size + messages * MESSAGE_BYTES)

    @asynccontextmanager
    async def reading(self, address: str) -> AsyncIterator[None]:
        """Charge a look-up by the time that it takes. Raises `rate_limited`.

        An address gets one at a time, so that each is paid for before the next begins.
        """
        async with self._turns.setdefault(address, asyncio.Lock()):
            self._limits.spend(READING, address, 0)
            began = time.monotonic()
            try:
                yield
            finally:
                self._limits.owe(READING, address, time.monotonic() - began)

    def give_out(self, address: str, size: int) -> None:
        """Pay for the bytes of a look-up's reply."""
        self._limits.owe(READING, address, size / _REPLY_BYTES_PER_SECOND)
