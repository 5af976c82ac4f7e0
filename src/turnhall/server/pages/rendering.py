"""Render templates, with a security policy that lets only the site's own files run."""

import json
from base64 import b64encode
from datetime import UTC, datetime
from functools import cache, lru_cache
from hashlib import sha256
from typing import Any
from urllib.parse import quote

import msgspec
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from jinja2.utils import htmlsafe_json_dumps
from litestar import Response

from turnhall.accounts.passwords import SHORTEST
from turnhall.hall.catalogue import Catalogue
from turnhall.language.markup import MARKS
from turnhall.language.phrasebook import Phrasebook
from turnhall.language.phrases import speaking, spoken
from turnhall.protocol.text import MAX_CHAT, MAX_NAME
from turnhall.server.brand.gallery import CARD_SIZE
from turnhall.server.http.language import language_of
from turnhall.server.http.routes import HttpRequest, base_of, site_of
from turnhall.server.pages.assets import assets_at
from turnhall.server.pages.phrasebooks import phrasebooks_at
from turnhall.server.pages.preloads import site_files
from turnhall.server.pages.words import player_name
from turnhall.web import TEMPLATES


def render(request: HttpRequest, template: str, status: int = 200, **context: Any) -> Response[str]:
    config, base, book = site_of(request).config, base_of(request), phrasebook_of(request)
    phrasebooks = None if book.tag == "en" else phrasebooks_at(config, base, book.tag)
    import_map, policy = _scripts(base, phrasebooks, config.games)
    context |= {"base": base, "assets": assets_at(base), "import_map": import_map}
    context |= {
        "language": book.tag,
        "languages": config.languages.names,
        "phrasebooks": phrasebooks,
    }
    with speaking(book):
        page = _templates().get_template(template).render(context)
    headers = {
        "content-language": book.tag,
        "content-security-policy": policy,
        "cache-control": "no-store",
        # The address of a private table is its invitation.
        "referrer-policy": "same-origin",
    }
    return Response(page, status_code=status, media_type="text/html", headers=headers)


def phrasebook_of(request: HttpRequest, game: str | None = None) -> Phrasebook:
    """The site's translations into the reader's language, or a game's."""
    site, state = site_of(request), request.state
    if "turnhall.language" not in state:
        state["turnhall.language"] = language_of(site, request.scope)
    return site.config.languages.phrasebook(state["turnhall.language"], game)


@lru_cache(maxsize=64)
def _scripts(base: str, phrasebooks: str | None, games: Catalogue) -> tuple[str, str]:
    """The import map, which is the only inline script, and the policy that names its hash."""
    kit = f"{assets_at(base)}/kit/"
    mapped: dict[str, Any] = {"imports": {"turnhall/": kit}}
    if phrasebooks:
        mapped["imports"][f"{kit}phrasebooks.js"] = phrasebooks
        mapped["scopes"] = {
            f"{base}/boards/{name}/": {"turnhall/language.js": f"{kit}language.js?game={name}"}
            for name in (quote(game.name) for game in games)
        }
    import_map = htmlsafe_json_dumps(mapped, json.dumps)
    digest = b64encode(sha256(import_map.encode()).digest()).decode()
    return import_map, (
        f"default-src 'self'; script-src 'self' 'sha256-{digest}'; img-src 'self' data: blob:; "
        "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'self'"
    )


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.policies["json.dumps_function"] = lambda data, **_: msgspec.json.encode(data).decode()
    templates.filters |= {
        "moment": lambda seconds: datetime.fromtimestamp(int(seconds), UTC).isoformat(),
        "needs": site_files,
        "player_name": player_name,
        "translated": lambda english: spoken().translate(english),
    }
    templates.globals |= MARKS
    templates.globals["limits"] = {"name": MAX_NAME, "chat": MAX_CHAT, "password": SHORTEST}
    templates.globals["card_size"] = CARD_SIZE
    return templates
