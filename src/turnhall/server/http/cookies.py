"""Set and clear the cookie that keeps a browser logged in."""

from contextlib import suppress
from typing import Any

from litestar import Request, Response
from litestar.background_tasks import BackgroundTask

from turnhall.protocol.refusal import Refusal
from turnhall.protocol.replies import Session
from turnhall.server.api import Call
from turnhall.server.api.accounts import DeleteAccount, Login, Logout
from turnhall.server.http.identity import COOKIE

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
    def put(name: str, token: str) -> None:
        is_secure = request.headers.get("origin", "").startswith("https:")
        seconds = _SECONDS if token else 0
        response.set_cookie(
            name, token, seconds, path=base or "/", httponly=True, samesite="lax", secure=is_secure
        )

    if isinstance(asked, Logout | DeleteAccount):
        waiting = request.cookies.get(_GUEST_COOKIE, "")
        put(COOKIE, waiting if waiting.isascii() and waiting.isalnum() else "")
        if waiting:
            put(_GUEST_COOKIE, "")
    elif isinstance(reply, Session):
        put(COOKIE, reply.token)
        if call.caller is None or "authorization" in request.headers:
            return
        if call.user.guest and type(asked) is Login and not asked.keep_matches:
            put(_GUEST_COOKIE, request.cookies[COOKIE])
        elif call.user_id == reply.user.id or not call.user.guest:
            # The browser has lost its old token. The new one stands, even if this fails.
            with suppress(Refusal):
                await call.site.users.revoke(call.user.id, call.me.token.id)
        # Other tabs reload when their sockets are closed, and must have the new cookie by then.
        response.background = BackgroundTask(call.site.connections.catch_up, call.user.id)
