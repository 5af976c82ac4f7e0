"""The workbench's server. It shows every secret, so it answers this machine's own page alone."""

import asyncio
import os
import re
import socket
from base64 import b64encode
from hashlib import sha256
from pathlib import Path
from typing import Any

import msgspec
import uvicorn
from litestar import Litestar, Request, Response, get, post
from litestar.connection import ASGIConnection
from litestar.exceptions import PermissionDeniedException, ValidationException
from litestar.params import FromPath

from turnhall.kit.workbench.messages import Plan, Reply
from turnhall.kit.workbench.runner import Runner
from turnhall.server.boards import find_in
from turnhall.server.http.files import send_file, static_file
from turnhall.server.uvicorn.server import Server

_PAGES = Path(__file__).with_name("pages")
_LOOPBACK = re.compile(r"(localhost|127\.0\.0\.1)(:\d+)?", re.IGNORECASE)
_IMPORT_MAP = '{"imports": {"turnhall/": "/static/kit/"}}'
_DIGEST = b64encode(sha256(_IMPORT_MAP.encode()).digest()).decode()
# As strict as the site's, so that a board that works here works there.
_POLICY = (
    f"default-src 'self'; script-src 'self' 'sha256-{_DIGEST}'; img-src 'self' data: blob:; "
    "object-src 'none'; base-uri 'none'; frame-ancestors 'self'"
)


def create_workbench(runner: Runner) -> Litestar:
    @get(["/", "/seat"])
    async def page(request: Request[Any, Any, Any]) -> Response[str]:
        name = "seat.html" if request.url.path == "/seat" else "workbench.html"
        text = (_PAGES / name).read_text("utf-8").replace("IMPORT_MAP", _IMPORT_MAP)
        # A tab keeps a match for each game, since the next may be served at this same address.
        text = text.replace("GAME_KEY", sha256(os.fsencode(runner.game)).hexdigest())
        return Response(text, media_type="text/html", headers={"content-security-policy": _POLICY})

    @get("/board/{name:path}", sync_to_thread=True)
    def board_file(request: Request[Any, Any, Any], name: FromPath[str]) -> Response[Any]:
        file = find_in(runner.folders, name, draws=runner.draws)
        if file is None and name.lstrip("/") == "board.css":
            return Response("", media_type="text/css")
        return send_file(request, file)

    @get("/version")
    async def version() -> str:
        return runner.version()

    @post("/show", status_code=200)
    async def show(request: Request[Any, Any, Any]) -> Reply:
        try:
            plan = msgspec.json.decode(await request.body(), type=Plan)
        except (msgspec.DecodeError, RecursionError) as error:
            raise ValidationException(f"That is not a plan: {error}.") from None
        reply = await runner.show(plan)
        reply.has_board = find_in(runner.folders, "board.js") is not None
        return reply

    return Litestar(
        [page, board_file, static_file, version, show],
        guards=[_own_page_only],
        on_shutdown=[runner.close],
        openapi_config=None,
        logging_config=None,
    )


def serve(runner: Runner, listener: socket.socket) -> None:
    """Serve until interrupted."""
    config = uvicorn.Config(
        create_workbench(runner), ws="none", log_level="warning", timeout_graceful_shutdown=1
    )
    # Not uvicorn's own loop, which on Windows may be one that cannot start a process.
    asyncio.run(Server(config, on_stop=runner.interrupt).serve([listener]))


async def _own_page_only(connection: ASGIConnection[Any, Any, Any, Any], _: object) -> None:
    """Refuse any request that is not from the workbench's own page.

    Another site could send a browser here, by this address or by a host name of its own that
    resolves to it.
    """
    headers = connection.headers
    host = headers.get("host", "")
    is_own = headers.get("origin", f"http://{host}") == f"http://{host}"
    # A script or a picture is fetched with no Origin.
    is_borrowed = headers.get("sec-fetch-site") in ("cross-site", "same-site")
    is_link = headers.get("sec-fetch-dest") == "document"
    if not (_LOOPBACK.fullmatch(host) and is_own) or (is_borrowed and not is_link):
        raise PermissionDeniedException("The workbench answers only its own page, on localhost.")
