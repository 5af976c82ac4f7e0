"""Serve the site's own files at an address that changes with them, so browsers can cache them.

A page needs some forty modules. Asking after each would cost it several round trips.
"""

from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from litestar import Response, get
from litestar.params import FromPath

from turnhall.server.http.files import send_file
from turnhall.server.http.routes import HttpRequest
from turnhall.web import STATIC


def assets_at(base: str) -> str:
    return f"{base}/assets/{_edition()}"


@get("/assets/{edition:str}/{name:path}", sync_to_thread=False)
def asset(request: HttpRequest, edition: FromPath[str], name: FromPath[str]) -> Response[Any]:
    reply = send_file(request, _files().get(name.lstrip("/")))
    # A page from before an upgrade gets today's file, but must not keep it under the old name.
    if edition == _edition():
        reply.headers["cache-control"] = "public, max-age=31536000, immutable"
    return reply


@cache
def _files() -> dict[str, Path]:
    paths = (path for path in STATIC.rglob("*") if path.is_file())
    return {path.relative_to(STATIC).as_posix(): path for path in paths}


@cache
def _edition() -> str:
    """A hash of the files' content, so that every node of a cluster gets the same one."""
    digest = sha256()
    for name, path in sorted(_files().items()):
        digest.update(name.encode() + sha256(path.read_bytes()).digest())
    return digest.hexdigest()[:12]


ROUTES = [asset]
