"""The protocol over HTTP: a route for each operation, and one form for every error."""

import logging
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any, TypeAlias, cast

import msgspec
from litestar import HttpMethod, Request, Response
from litestar.exceptions import HTTPException
from litestar.handlers import HTTPRouteHandler
from litestar.response import Stream
from msgspec import Raw

from turnhall.protocol import commands
from turnhall.protocol.limits import ANONYMOUS, MESSAGES, message_cost
from turnhall.protocol.messages import Error, encode
from turnhall.protocol.refusal import ClientGone, Code, Refusal, server_error
from turnhall.server.api import OPERATIONS, Call, Operation
from turnhall.server.api.operation import PART_HANDLERS
from turnhall.server.guards.billing import Bill, stored_by
from turnhall.server.guards.decoding import MAX_BYTES, decode, too_big
from turnhall.server.http.cookies import update_cookies
from turnhall.server.http.identity import address_of, admit, is_own_page
from turnhall.server.http.language import language_of, translated
from turnhall.server.site import Site

HttpRequest: TypeAlias = Request[Any, Any, Any]

STATUS: dict[Code, int] = {
    "bad_request": 400,
    "unauthorized": 401,
    "forbidden": 403,
    "not_found": 404,
    "table_full": 409,
    "name_taken": 409,
    "code_taken": 409,
    "colour_taken": 409,
    "not_your_turn": 409,
    "stale_turn": 409,
    "stale_version": 409,
    "illegal_move": 422,
    "rate_limited": 429,
    "rules_error": 500,
    "server_error": 500,
    "unavailable": 503,
}
# Parts are compressed and sent in a task that is not the request's own.
_STREAMING_SECONDS_PER_BYTE = 20e-9
_UNCACHED = {"cache-control": "no-store"}
_LOST_BODY = (
    "The request's body did not arrive. Some servers drop it when the client offers "
    "`Upgrade: h2c`, so have the client use HTTP/1.1."
)
_read_fields = msgspec.json.Decoder(dict[str, Raw]).decode

log = logging.getLogger(__name__)


def site_of(request: HttpRequest) -> Site:
    return cast("Site", cast("dict[str, Any]", request.scope)["turnhall.site"])


def base_of(request: HttpRequest) -> str:
    """What comes before every path of the site: nothing, or a prefix such as /games."""
    return cast("str", cast("dict[str, Any]", request.scope)["turnhall.base"])


def bill_of(request: HttpRequest) -> Bill:
    return cast("Bill", cast("dict[str, Any]", request.scope)["turnhall.bill"])


async def call_of(request: HttpRequest) -> Call:
    async def hung_up() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass

    site, address, bill = site_of(request), address_of(request.scope), bill_of(request)
    caller = await admit(site, request.scope, bill)
    agent = request.headers.get("user-agent", "")
    return Call(
        site,
        caller,
        address,
        bill,
        hung_up=hung_up,
        agent=agent,
        language=lambda: language_of(site, request.scope),
    )


def routes() -> list[HTTPRouteHandler]:
    return [_route(operation) for operation in OPERATIONS.values()]


def as_refusal(error: Exception) -> tuple[Refusal, int]:
    """Turn any failure into a `Refusal` and its HTTP status."""
    if isinstance(error, Refusal):
        return error, STATUS[error.code]
    status = error.status_code if isinstance(error, HTTPException) else 500
    if isinstance(error, HTTPException) and "disconnected prematurely" in error.detail:
        # Litestar takes the blame for a client that hangs up in the middle of its body.
        status = 400
    if status == 404:
        return Refusal("not_found", "There is nothing at that address."), status
    if status == 405:
        return Refusal("bad_request", "That address does not take that method."), status
    if status == 413:
        return too_big(), status
    if status < 500:
        return Refusal("bad_request", "The request is malformed."), status
    log.error("A request failed", exc_info=error)
    return server_error(), status


def headers_for(error: Exception) -> dict[str, str]:
    """The headers for a failure: for a 405, the methods that the address takes."""
    return dict(error.headers or {}) if isinstance(error, HTTPException) else {}


def error_reply(request: HttpRequest, error: Exception) -> Response[bytes]:
    refusal, status = as_refusal(error)
    site, table = site_of(request), request.scope.get("path_params", {}).get("table")
    site.metrics.refusals.labels(refusal.code).inc()
    refusal = translated(refusal, site, language_of(site, request.scope), table)
    response = _json(Error.of(refusal, table), status)
    response.headers.update(headers_for(error))
    if status in (429, 503):
        response.headers["retry-after"] = "1"
    elif status == 401:
        response.headers["www-authenticate"] = "Bearer"
    return response


def _route(operation: Operation) -> HTTPRouteHandler:
    async def handle(request: HttpRequest) -> Response[Any]:
        call = await call_of(request)
        if call.caller:
            game = call.site.router.game_at(request.path_params.get("table", ""))
            cost = message_cost(game.tick_seconds if game else None)
            call.site.limits.spend(MESSAGES, call.user_id, cost)
        else:
            call.site.limits.spend(ANONYMOUS, call.address)
        asked = await _read(operation, request)
        if call.bill.budget and operation.method == "POST":
            call.bill.budget.store(stored_by(asked, len(await request.body())))
        if handler := PART_HANDLERS.get(operation.request):
            return await stream(call.bill, handler(call, asked))
        reply = await call.run(asked)
        response = _json(reply, 200)
        if is_own_page(request.headers):
            await update_cookies(request, response, base_of(request), call, asked, reply)
        return response

    return HTTPRouteHandler(
        operation.path.replace("}", ":str}"),
        http_method=_methods(operation),
        name=operation.name,
        status_code=200,
        request_max_body_size=MAX_BYTES,
    )(handle)


def _methods(operation: Operation) -> list[HttpMethod]:
    """The methods that a route takes. GET brings HEAD with it, which uptime monitors use."""
    method = HttpMethod(operation.method)
    return [method, HttpMethod.HEAD] if method == HttpMethod.GET else [method]


async def _read(operation: Operation, request: HttpRequest) -> commands.Request:
    """Read the request's struct from the path and the query or body."""
    named = {**request.path_params, "type": operation.name, "id": None}
    if operation.method == "POST":
        fields = decode(_read_fields, (await _body(request)).strip() or b"{}")
        whole = encode(fields | named)
        return decode(lambda data: msgspec.json.decode(data, type=operation.request), whole)
    query = {name: value for name, value in request.query_params.items() if value != ""}
    try:
        return msgspec.convert(query | named, operation.request, strict=False)
    except msgspec.ValidationError as error:
        raise Refusal("bad_request", f"{error}.") from None


async def _body(request: HttpRequest) -> bytes:
    """Read the body. A lost one is an error, since an empty one would ask for every default."""
    body, headers = await request.body(), request.headers
    is_streamed_with_offer = "transfer-encoding" in headers and "upgrade" in headers
    if not body and (request.content_length or is_streamed_with_offer):
        raise Refusal("bad_request", _LOST_BODY)
    return body


async def stream(
    bill: Bill, parts: AsyncIterator[bytes], media_type: str = "application/json"
) -> Stream:
    """Send a reply in parts. The first is made here, so that a refusal gets its own status."""

    async def whole(part: bytes | None) -> AsyncIterator[bytes]:
        with suppress(ClientGone):
            while part is not None:
                yield part
                bill.charge(len(part) * _STREAMING_SECONDS_PER_BYTE)
                part = await bill.measured(anext(parts, None))

    await bill.queue_as_long()
    return Stream(whole(await anext(parts)), media_type=media_type, headers=_UNCACHED)


def _json(content: object, status: int) -> Response[bytes]:
    return Response(
        encode(content), status_code=status, media_type="application/json", headers=_UNCACHED
    )
