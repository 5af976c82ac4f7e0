"""Serve the site's static files and the games' own."""

import mimetypes
import re
from pathlib import Path
from typing import Any

from litestar import Request, Response, get
from litestar.exceptions import NotFoundException
from litestar.params import FromPath

from turnhall.protocol.refusal import Refusal
from turnhall.server.boards import find_file
from turnhall.server.http.routes import site_of
from turnhall.web import STATIC

# Windows takes these from its registry, where .js is often text/plain.
_TYPES = {
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
    ".webp": "image/webp",
}
# Opened by its own address, an SVG is a page of this site.
_SVG_POLICY = "script-src 'none'; object-src 'none'; frame-src 'none'; form-action 'none'"
# A page that outlives a deploy needs new addresses for the new files.
_IN_EDITION = re.compile(r"@([0-9a-f]+)(?:\.\d+)?/(.+)")


@get("/static/{name:path}", sync_to_thread=False)
def static_file(request: Request[Any, Any, Any], name: FromPath[str]) -> Response[Any]:
    try:
        file = (STATIC / name.lstrip("/")).resolve()
        found = file.is_relative_to(STATIC) and file.is_file()
    except (OSError, ValueError):
        found = False
    return send_file(request, file if found else None)


@get("/boards/{game:str}/{name:path}", sync_to_thread=False)
def board_file(
    request: Request[Any, Any, Any], game: FromPath[str], name: FromPath[str]
) -> Response[Any]:
    offered, name = site_of(request).hall.games.find(game), name.lstrip("/")
    if asked := _IN_EDITION.fullmatch(name):
        edition, name = asked.groups()
        if edition != offered.edition:
            raise Refusal("unavailable", "This server has another edition of that game.")
    file = find_file(offered, name)
    if file is None and name == "board.css":
        # Every page asks for it, and a game need not have one.
        return Response(b"", media_type="text/css")
    return send_file(request, file)


def send_file(request: Request[Any, Any, Any], file: Path | None) -> Response[Any]:
    """Send a file. Browsers ask each time whether it has changed, so versions never mix."""
    if file is None:
        raise NotFoundException
    stat = file.stat()
    headers = {"etag": f'"{stat.st_mtime_ns:x}-{stat.st_size:x}"', "cache-control": "no-cache"}
    kind = _TYPES.get(file.suffix.lower()) or mimetypes.guess_type(file)[0]
    if kind == _TYPES[".svg"]:
        headers["content-security-policy"] = _SVG_POLICY
    if headers["etag"] in request.headers.get("if-none-match", ""):
        return Response(b"", status_code=304, headers=headers)
    return Response(
        file.read_bytes(), media_type=kind or "application/octet-stream", headers=headers
    )
