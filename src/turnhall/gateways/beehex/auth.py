"""Check the origins, cookies and tokens of BeeHex's requests."""

from collections.abc import Mapping, MutableMapping
from typing import Any
from urllib.parse import urlsplit

from litestar.types import Scope as RouteScope

from turnhall.accounts.accounts import Accounts, Caller
from turnhall.gateways.gateway import Gateway
from turnhall.gateways.ports import App
from turnhall.protocol.limits import ANONYMOUS
from turnhall.protocol.refusal import Refusal
from turnhall.server.http.identity import address_of, headers_of
from turnhall.server.sockets.upgrade import Receive, Scope, Send, refuse

HIDDEN_COOKIE = "token_rest"

_REALM = "BeeHex login"
_SPLIT_MARK = "-"
_CORS = {
    "access-control-allow-credentials": "true",
    "access-control-allow-headers": "authorization, content-type",
    "access-control-allow-methods": "GET, POST, OPTIONS",
}


class Auth:
    """Gives out BeeHex's tokens, and finds who a request is from.

    Browsers share cookies between the ports of a host name, and the client's scripts read its
    token. So where the relay serves pages, a page's token is split. Scripts can read only its first
    half, and the whole is valid only from the origin that logged in.
    """

    def __init__(self, gateway: Gateway) -> None:
        self.site = gateway.site
        self._splits_tokens = gateway.static is not None

    def accounts_for(self, scope: RouteScope) -> Accounts:
        """The accounts that give a token to a request that registers or logs in."""
        return self._accounts(self._bound_origin(scope))

    def token_cookies(self, scope: RouteScope, token: str) -> dict[str, str]:
        """The cookies that hold a new token. Scripts must not read `HIDDEN_COOKIE`."""
        if self._bound_origin(scope) is None:
            return {"token": token}
        half = len(token) // 2
        return {"token": token[:half] + _SPLIT_MARK, HIDDEN_COOKIE: token[half:]}

    def check_origin(self, scope: Scope | RouteScope) -> None:
        headers = headers_of(scope)
        if "origin" in headers and not self._allows(headers):
            raise Refusal("forbidden", "Pages on that origin may not use this server.")

    async def identify(self, scope: Scope | RouteScope) -> Caller | None:
        """Find who is asking. None for someone with no token, who can only watch."""
        self.check_origin(scope)
        headers = headers_of(scope)
        cookies = _cookies(headers.get("cookie", ""))
        token, origin = headers.get("authorization") or cookies.get("token"), None
        if not token:
            return None
        if token.endswith(_SPLIT_MARK):
            token = token.removesuffix(_SPLIT_MARK) + cookies.get(HIDDEN_COOKIE, "")
            origin = headers.get("origin", "")
        return await self._accounts(origin).identify(token)

    def in_front_of(self, app: App) -> App:
        """Wrap an app, to rate limit every request and add the CORS headers to every reply."""

        async def answer(scope: Scope, receive: Receive, send: Send) -> None:
            headers, added = headers_of(scope), {"vary": "origin"}
            if self._allows(headers):
                added |= _CORS | {"access-control-allow-origin": headers["origin"]}
            extra = [(name.encode(), value.encode("latin-1")) for name, value in added.items()]

            async def send_with_cors(event: MutableMapping[str, Any]) -> None:
                if event["type"] == "http.response.start":
                    event["headers"] = [*event.get("headers", ()), *extra]
                await send(event)

            if scope["type"] == "websocket":
                await send({"type": "websocket.close"})
                return
            try:
                self.site.limits.spend(ANONYMOUS, address_of(scope))
            except Refusal as refusal:
                await refuse(scope, send_with_cors, refusal)
                return
            if scope["method"] == "OPTIONS":
                await send_with_cors({"type": "http.response.start", "status": 204})
                await send({"type": "http.response.body"})
            else:
                await app(scope, receive, send_with_cors)

        return answer

    def _accounts(self, origin: str | None) -> Accounts:
        """The accounts whose tokens are valid at this gateway and nowhere else."""
        return self.site.accounts.within(_REALM if origin is None else f"{_REALM} at {origin}")

    def _bound_origin(self, scope: RouteScope) -> str | None:
        return headers_of(scope).get("origin") if self._splits_tokens else None

    def _allows(self, headers: Mapping[str, str]) -> bool:
        """Whether this origin is allowed. The client's page is on another port of our host name."""
        origin = headers.get("origin", "").lower()
        try:
            theirs = urlsplit(origin).hostname
            ours = urlsplit(f"//{headers.get('host', '')}").hostname
        except ValueError:
            return False
        return origin in self.site.config.allow_origins or (theirs is not None and theirs == ours)


def _cookies(header: str) -> dict[str, str]:
    """Read a cookie header. Of two with one name the first wins, as it is the more specific."""
    pairs = (pair.strip().partition("=") for pair in reversed(header.split(";")))
    return {name: value for name, _, value in pairs}
