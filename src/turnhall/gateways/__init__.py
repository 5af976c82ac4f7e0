"""Other servers' protocols, each translated to ours on a port of its own."""

import os
import re
from collections.abc import AsyncIterator, Callable, Iterable, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from turnhall.server.site import Site

DEFAULT_PORTS = {"beehex": 3001, "cards": 8888, "connect4": 4000, "relay": 3000, "turny": 3003}
_NEEDED_GAMES = {"beehex": "hex", "cards": "war", "connect4": "connect4", "relay": "lockstep"}


def read_gateways(
    given: Iterable[str], is_served: Callable[[str], object] = lambda game: True
) -> dict[str, int]:
    """The port of each gateway named as `NAME`, `NAME=PORT` or `all`. Raises `ValueError`.

    `all` means those whose game is served.
    """
    lacking = {name: game for name, game in _NEEDED_GAMES.items() if not is_served(game)}
    possible = [name for name in DEFAULT_PORTS if name not in lacking]
    ports: dict[str, int] = {}
    for choice in filter(None, (part.strip() for text in given for part in text.split(","))):
        name, has_port, port = (piece.strip() for piece in choice.lower().partition("="))
        if name != "all" and name not in DEFAULT_PORTS:
            known = ", ".join(DEFAULT_PORTS)
            raise ValueError(f"There is no gateway called {name!r}. Choose from {known} or all.")
        if game := lacking.get(name):
            raise ValueError(f"The gateway {name} needs the game {game}. Name it with your games.")
        for each in possible if name == "all" else [name]:
            if has_port:
                ports[each] = _read_port(name, port)
            else:
                ports.setdefault(each, DEFAULT_PORTS[each])
    return ports


@asynccontextmanager
async def open_gateways(
    site: "Site",
    host: str,
    ports: Mapping[str, int],
    *,
    relay_static: str | os.PathLike[str] | None = None,
    proxies: Sequence[str] = (),
) -> AsyncIterator[dict[str, str]]:
    """Listen, and give each gateway's address. Raises `CannotListen`."""
    from turnhall.gateways.gateway import Gateway

    static = Path(relay_static) if relay_static else None
    async with AsyncExitStack() as stack:
        addresses = {}
        for name, port in ports.items():
            gateway = Gateway(site, name, host, port, static, proxies)
            await stack.enter_async_context(gateway)
            addresses[name] = await import_module(f"{__name__}.{name}").start(gateway)
        yield addresses


def _read_port(name: str, text: str) -> int:
    # BeeHex takes the next port too, and only 0, which picks a free one, can do for all.
    highest = {"all": 0, "beehex": 65534}.get(name, 65535)
    if re.fullmatch(r"[0-9]{1,5}", text) and int(text) <= highest:
        return int(text)
    if name == "all":
        raise ValueError("Gateways cannot share a port. Give each its own, as in relay=3000.")
    raise ValueError(f"The port of {name} must be a number from 0 to {highest}, not {text!r}.")
