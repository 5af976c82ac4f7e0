"""Serve a language's translations, the site's and every game's, as one module."""

from functools import lru_cache
from hashlib import sha256
from typing import Any

import msgspec
from litestar import Response, get
from litestar.exceptions import NotFoundException
from litestar.params import FromPath

from turnhall.hall.catalogue import Catalogue
from turnhall.language.languages import Languages
from turnhall.language.phrasebook import Phrasebook
from turnhall.rules.typed_text import takes_text
from turnhall.server.config import Config
from turnhall.server.http.routes import HttpRequest, site_of


def phrasebooks_at(config: Config, base: str, language: str) -> str:
    """The module's address, which changes with it."""
    edition = _module(config.languages, config.games, language)[1]
    return f"{base}/languages/{edition}/{language}/phrasebooks.js"


@get("/languages/{edition:str}/{language:str}/phrasebooks.js", sync_to_thread=False)
def phrasebooks(
    request: HttpRequest, edition: FromPath[str], language: FromPath[str]
) -> Response[Any]:
    config = site_of(request).config
    if config.languages.choose(language) != language:
        raise NotFoundException
    module, current = _module(config.languages, config.games, language)
    lasting = "public, max-age=31536000, immutable" if edition == current else "no-cache"
    return Response(module, media_type="text/javascript", headers={"cache-control": lasting})


@lru_cache(maxsize=64)
def _module(languages: Languages, games: Catalogue, language: str) -> tuple[bytes, str]:
    books = [_written("", languages.phrasebook(language), is_typed=False)]
    for game in games:
        book = languages.phrasebook(language, game.name)
        books.append(_written(game.name, book, is_typed=takes_text(game.rules)))
    module = (
        f"export const language = {_json(language)};\n"
        f"export const phrasebooks = {{{','.join(books)}}};\n"
    ).encode()
    return module, sha256(module).hexdigest()[:12]


def _written(name: str, book: Phrasebook, *, is_typed: bool) -> str:
    """As kit/phrasebook.js reads it. The plural's rule was checked to be only arithmetic."""
    data = _json({"entries": book.entries, "thousands": book.thousands, "typed": is_typed})
    return f"{_json(name)}: {{...{data}, plural: (n) => {book.plural}}}"


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


ROUTES = [phrasebooks]
