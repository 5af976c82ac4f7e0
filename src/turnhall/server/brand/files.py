"""The owner's files that browsers may fetch: only those that were given, or that one links to."""

import logging
import os
from hashlib import sha256
from pathlib import Path
from typing import Self, TypeAlias
from urllib.parse import unquote, urlsplit

from msgspec import Struct

from turnhall.text_files import BadEncoding, decode_text

GivenPath: TypeAlias = str | os.PathLike[str]

MEDIA_TYPES = {
    ".avif": "image/avif",
    ".css": "text/css",
    ".gif": "image/gif",
    ".ico": "image/x-icon",
    ".jpeg": "image/jpeg",
    ".jpg": "image/jpeg",
    ".otf": "font/otf",
    ".pdf": "application/pdf",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".ttf": "font/ttf",
    ".webp": "image/webp",
    ".woff": "font/woff",
    ".woff2": "font/woff2",
}

log = logging.getLogger(__name__)


class File(Struct, frozen=True):
    """A file to serve.

    Its name is made from its content, so browsers can cache it and it reveals no path.
    """

    name: str
    media_type: str
    data: bytes

    @classmethod
    def of(cls, data: bytes, suffix: str) -> Self:
        return cls(sha256(data).hexdigest()[:16] + suffix, MEDIA_TYPES[suffix], data)

    @property
    def is_svg(self) -> bool:
        return self.name.endswith(".svg")


class Files:
    def __init__(self) -> None:
        self._files: dict[str, File] = {}

    def add(self, file: File) -> File:
        return self._files.setdefault(file.name, file)

    def add_linked(self, link: str, source: Path) -> File | None:
        """Add the picture, font or PDF that a link in `source` leads to, or say why not."""
        path = linked_path(link, source)
        if path is None:
            why = "pages load nothing from other sites. Keep a copy beside it"
        elif path.suffix.lower() not in MEDIA_TYPES:
            why = "that is not a picture, a font or a PDF"
        else:
            try:
                return self.add(File.of(read_bytes(path, "the file"), path.suffix.lower()))
            except ValueError as error:
                why = f"it is left out. {error}".removesuffix(".")
        log.warning("%s links to %r, but %s.", source, link[:200], why)
        return None

    def get(self, name: str) -> File | None:
        return self._files.get(name)


def linked_path(link: str, source: Path) -> Path | None:
    """Where a link in the file `source` leads, or None if that is on another site."""
    try:
        parts = urlsplit(link)
    except ValueError:
        return None
    if parts.scheme or parts.netloc:
        return None
    return Path(os.path.normpath(source.parent / unquote(parts.path)))


def read_bytes(path: Path, what: str) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise ValueError(f"Cannot read {what} {path}: {error.strerror}.") from None


def read_text(path: Path, what: str) -> str:
    try:
        return decode_text(read_bytes(path, what))
    except BadEncoding as why:
        raise ValueError(f"Cannot read {what} {path}. {why} Save it as UTF-8.") from None


def read_path(given: GivenPath, what: str) -> Path:
    if not os.fspath(given).strip():
        raise ValueError(f"The path of {what} is empty.")
    return Path(os.path.expanduser(given)).absolute()  # noqa: PTH111 - `Path`'s raises for ~nobody.
