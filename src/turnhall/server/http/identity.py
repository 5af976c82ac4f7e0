"""Work out who is asking, from the headers of a request or of a socket's upgrade."""

import time
from collections.abc import Mapping
from contextlib import suppress
from ipaddress import IPv6Address
from typing import Any
from urllib.parse import urlsplit

from turnhall.accounts.accounts import Caller
from turnhall.protocol.limits import ANONYMOUS
from turnhall.protocol.refusal import Refusal
from turnhall.server.guards.billing import Bill
from turnhall.server.mounting import vouched_for
from turnhall.server.site import Site

COOKIE = "turnhall"


def address_of(scope: Mapping[str, Any]) -> str:
    """The client's address, for rate limits. In IPv6, one subscriber's whole /64 counts as one."""
    host = str(scope["client"][0]) if scope.get("client") else ""
    if ":" in host:
        with suppress(ValueError):
            address = IPv6Address(host)
            return str(address.ipv4_mapped or IPv6Address(int(address) >> 64 << 64))
    return host


def headers_of(scope: Mapping[str, Any]) -> dict[str, str]:
    return {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}


def is_own_page(headers: Mapping[str, str]) -> bool:
    """Whether a browser says that one of this site's pages made the request."""
    if headers.get("sec-fetch-site") == "same-origin":
        return True
    try:
        host = urlsplit(headers.get("origin", "")).netloc.lower()
    except ValueError:
        return False
    ours = (headers.get("host", ""), headers.get("x-forwarded-host", ""))
    return bool(host) and host in map(str.lower, ours)


async def admit(site: Site, scope: Mapping[str, Any], bill: Bill) -> Caller | None:
    """Find who is asking, and wait for their turn. A token that is revoked meanwhile is refused."""
    asked_at = time.monotonic()
    caller = await identify(site, scope)
    await bill.move_to(site.admission.budget_of(scope, address_of(scope), caller))
    if caller:
        site.whereabouts.note(caller.user)
    if caller and site.connections.has_changed(caller.user.id, asked_at):
        return await identify(site, scope)
    return caller


async def identify(site: Site, scope: Mapping[str, Any]) -> Caller | None:
    """Find who is asking. A wrong token or origin is refused, and a stale cookie is ignored."""
    headers = headers_of(scope)
    origin, is_ours = headers.get("origin"), is_own_page(headers)
    if not (origin is None or is_ours or origin.lower() in site.config.allow_origins):
        raise Refusal("forbidden", "Pages on that origin may not use this server.")
    # A browser cannot keep its cookies off a socket, and a shared screen must show no secrets.
    if b"anonymous=1" in scope.get("query_string", b"").split(b"&"):
        return None
    if caller := await vouched_for(site, scope):
        return caller
    agent = headers.get("user-agent", "")
    if "authorization" in headers:
        scheme, _, token = headers["authorization"].strip().partition(" ")
        if scheme.lower() != "bearer":
            raise Refusal("unauthorized", "Send the token as `Authorization: Bearer TOKEN`.")
        return await check_token(site, token, address_of(scope), agent)
    # A browser sends no Origin with a plain GET, and lets no other site read the reply.
    is_reading = origin is None and scope.get("method") in ("GET", "HEAD")
    cookie = cookie_in(headers.get("cookie", ""), COOKIE)
    if cookie and (is_ours or is_reading):
        try:
            return await site.accounts.identify(cookie, agent)
        except Refusal as refusal:
            # A banned user's browser is told of the ban, and someone else can still log in on it.
            is_entering = refusal.code == "forbidden" and scope["path"] in ("/login", "/api/logins")
            if refusal.code != "unauthorized" and not is_entering:
                raise
    return None


async def check_token(site: Site, token: str, address: str, agent: str = "") -> Caller:
    try:
        return await site.accounts.identify(token, agent)
    except Refusal:
        site.limits.spend(ANONYMOUS, address)
        raise


def cookie_in(header: str, wanted: str) -> str | None:
    pairs = (pair.strip().partition("=") for pair in header.split(";"))
    return next((value for name, _, value in pairs if name == wanted), None)
