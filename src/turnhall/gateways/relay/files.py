"""Serve a relay client's pages and files."""

import mimetypes
import re
from pathlib import Path
from typing import Any

from litestar import Response
from litestar.response import File

from turnhall.protocol.refusal import Refusal
from turnhall.server.uvicorn.listening import CannotListen

_PAGES = {"": ("index.html", "lobby.html"), "lobby": ("lobby.html",), "play": ("play.html",)}
# Windows takes these from its registry, where .js is often text/plain.
_TYPES = {".js": "text/javascript", ".mjs": "text/javascript", ".css": "text/css"}
# OpenRISK's start page. Its only template tags are in a footer of its own server's statistics.
_SPLASH = Path("views", "splash.ejs")
_FOOTER = re.compile(rb"<footer\b.*?</footer>", re.DOTALL)
# All that a client that does not read can hold in memory.
_CHUNK_BYTES = 64 * 1024


class ClientFiles:
    def __init__(self, folder: Path) -> None:
        """Take a folder of pages, or an OpenRISK checkout, whose pages are in `public`."""
        if not folder.is_dir():
            raise CannotListen(f"--relay-static needs a folder, and {folder} is not one.")
        self._folder = (folder / "public" if (folder / _SPLASH).is_file() else folder).resolve()

    def reply(self, path: str) -> Response[Any]:
        """The page or file at this path. It reads the disk, so call it in a thread."""
        name, splash = path.strip("/"), self._folder.parent / _SPLASH
        if not (name or self._find("index.html")) and splash.is_file():
            return Response(_FOOTER.sub(b"", splash.read_bytes()), media_type="text/html")
        is_invitation = name.split("/")[:-1] == ["play"]
        for candidate in (name, *(("playJoin.html",) if is_invitation else _PAGES.get(name, ()))):
            if file := self._find(candidate):
                kind = _TYPES.get(file.suffix) or mimetypes.guess_type(file)[0]
                return File(
                    file,
                    media_type=kind or "application/octet-stream",
                    content_disposition_type="inline",
                    filename=file.name,
                    chunk_size=_CHUNK_BYTES,
                )
        raise Refusal("not_found", "There is nothing at that address.")

    def _find(self, name: str) -> Path | None:
        """Find the file for a path. It is never a hidden one, or one outside the folder."""
        if any(part.startswith(".") or set(part) & set("\\:\0") for part in name.split("/")):
            return None
        try:
            file = (self._folder / name).resolve()
            return file if file.is_relative_to(self._folder) and file.is_file() else None
        except OSError:
            return None
