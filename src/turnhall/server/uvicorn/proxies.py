"""Take each visitor's address from the proxies that are trusted, and name those that are not."""

import ipaddress
import logging
from collections.abc import Iterable, Sequence
from typing import Any

from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

from turnhall.server.sockets.upgrade import Receive, Scope, Send

LOOPBACK = "127.0.0.1", "::1"
# Any visitor can send the header, so the log and the memory that it takes are capped.
MOST_NAMED = 20

log = logging.getLogger(__name__)
# For the whole process: the site and its gateways write to one log.
_named: set[str] = set()


def read_proxies(given: Iterable[str]) -> list[str]:
    """The networks to trust: those given, loopback if there are none, or none for `none`."""
    names = [name.strip() for name in given] or list(LOOPBACK)
    return [] if [name.lower() for name in names] == ["none"] else [*map(_read_network, names)]


def behind_proxies(app: Any, proxies: Sequence[str]) -> Any:
    """An ASGI app whose `client` is the nearest address that is not one of these proxies."""

    async def checked(scope: Scope, receive: Receive, send: Send) -> None:
        forwarded = b",".join(v for name, v in scope["headers"] if name == b"x-forwarded-for")
        if forwarded and scope["client"]:
            nearest = scope["client"][0]
            if nearest not in forwarded.partition(b",")[0].decode("latin-1"):
                _name_once(nearest)
        await app(scope, receive, send)

    app_for_uvicorn: Any = checked
    return ProxyHeadersMiddleware(app_for_uvicorn, [*proxies, *map(_as_ipv6, proxies)])


def _name_once(host: str) -> None:
    try:
        address = ipaddress.ip_address(host.partition("%")[0])
    except ValueError:
        return
    proxy = str(getattr(address, "ipv4_mapped", None) or address)
    if proxy not in _named and len(_named) < MOST_NAMED:
        _named.add(proxy)
        log.warning(
            "%s sent X-Forwarded-For, and is not trusted, so everyone behind it shares one "
            "address and its limits. If it is your proxy, name it in --trust-proxy.",
            proxy,
        )


def _read_network(proxy: str) -> str:
    try:
        return str(ipaddress.ip_network(proxy, strict=False))
    except ValueError:
        raise ValueError(
            f"A proxy is an address or a network, such as 10.0.0.0/8, not {proxy!r}. "
            "`none`, by itself, trusts no proxy."
        ) from None


def _as_ipv6(proxy: str) -> str:
    """A network as a port that takes both kinds of address sees it."""
    network = ipaddress.ip_network(proxy)
    if network.version == 6:
        return proxy
    return f"::ffff:{network.network_address}/{96 + network.prefixlen}"
