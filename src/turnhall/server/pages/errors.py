"""The page that says what went wrong."""

from contextlib import suppress
from typing import Any

from litestar import Response
from litestar.types import Receive, Scope, Send

from turnhall.language import tr
from turnhall.protocol.refusal import Refusal
from turnhall.server.http.routes import HttpRequest, as_refusal, call_of, headers_for
from turnhall.server.pages.visit import show_page

_TITLES = {
    404: tr("Nothing here"),
    429: tr("Too fast"),
    500: tr("Our mistake"),
    503: tr("Back soon"),
}


class ErrorPage(Response[str]):
    """The error page.

    It is drawn as it is sent, because finding the visitor needs an await and an error handler
    cannot.
    """

    def __init__(self, request: HttpRequest, error: Exception) -> None:
        self._refusal, self._status = as_refusal(error)
        super().__init__("", status_code=self._status)
        self._request = request
        self._headers = headers_for(error)

    def to_asgi_response(self, *args: Any, **keywords: Any) -> Any:
        async def respond(scope: Scope, receive: Receive, send: Send) -> None:
            page = await self._draw()
            await page.to_asgi_response(*args, **keywords)(scope, receive, send)

        return respond

    async def _draw(self) -> Response[Any]:
        request, status = self._request, self._status
        visitor = request.state.get("visitor")
        if status in (404, 405) and "visitor" not in request.state:
            # No page ran, so nothing has read the cookie yet.
            with suppress(Refusal):
                caller = (await call_of(request)).caller
                visitor = caller.user if caller else None
        words = {
            "title": _TITLES.get(status, tr("That did not work")),
            "message": self._refusal.message,
        }
        page = show_page(request, visitor, "error.html", status, **words)
        page.headers.update(self._headers)
        return page
