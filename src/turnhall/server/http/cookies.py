"""Set and clear the cookies that keep a browser logged in."""

from contextlib import suppress
from typing import Any

from litestar import Request, Response
from litestar.background_tasks import BackgroundTask

from turnhall.protocol.refusal import Refusal
from turnhall.protocol.replies import Session
from turnhall.server.api import Call
from turnhall.server.api.accounts import DeleteAccount, Logout
from turnhall.server.api.oidc import ATTEMPT_SECONDS, FinishOidc, OidcStart
from turnhall.server.http.identity import COOKIE

# Ties the provider's answer to the browser that was sent there.
ATTEMPT_COOKIE = "turnhall_oidc"
# Holds a guest's token while someone else is logged in, as on a shared computer.
_GUEST_COOKIE = "turnhall_guest"
_SECONDS = 400 * 86_400


async def update_cookies(
    request: Request[Any, Any, Any],
    response: Response[Any],
    base: str,
    call: Call,
    asked: object,
    reply: object,
) -> None:
    def put(name: str, token: str, seconds: int = _SECONDS) -> None:
        # A browser that comes back from the provider names no origin.
        is_secure = request.headers.get("origin", call.site.config.site_url).startswith("https:")
        seconds = seconds if token else 0
        response.set_cookie(
            name, token, seconds, path=base or "/", httponly=True, samesite="lax", secure=is_secure
        )

    if isinstance(asked, Logout | DeleteAccount):
        waiting = request.cookies.get(_GUEST_COOKIE, "")
        put(COOKIE, waiting if waiting.isascii() and waiting.isalnum() else "")
        if waiting:
            put(_GUEST_COOKIE, "")
    elif isinstance(reply, OidcStart):
        put(ATTEMPT_COOKIE, reply.attempt, ATTEMPT_SECONDS)
    elif isinstance(reply, Session):
        put(COOKIE, reply.token)
        if isinstance(asked, FinishOidc):
            put(ATTEMPT_COOKIE, "")
        if call.caller is None or "authorization" in request.headers:
            return
        if call.user.guest and not getattr(asked, "keep_matches", True):
            put(_GUEST_COOKIE, request.cookies[COOKIE])
        elif call.user_id == reply.user.id or not call.user.guest:
            # The browser has lost its old token. The new one stands, even if this fails.
            with suppress(Refusal):
                await call.site.users.revoke(call.user.id, call.me.token.id)
        # Other tabs reload when their sockets are closed, and must have the new cookie by then.
        response.background = BackgroundTask(call.site.connections.catch_up, call.user.id)
