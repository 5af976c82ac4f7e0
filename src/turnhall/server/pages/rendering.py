"""Render templates, with a security policy that lets only the site's own files run."""

import json
from base64 import b64encode
from datetime import UTC, datetime
from functools import cache, lru_cache
from hashlib import sha256
from typing import Any

import msgspec
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from jinja2.utils import htmlsafe_json_dumps
from litestar import Response

from turnhall.accounts.passwords import SHORTEST
from turnhall.language.markup import MARKS
from turnhall.protocol.text import MAX_CHAT, MAX_NAME
from turnhall.protocol.wording import RESULTS
from turnhall.server.brand.gallery import CARD_SIZE
from turnhall.server.pages.assets import assets_at
from turnhall.server.pages.preloads import site_files
from turnhall.server.pages.words import player_name
from turnhall.web import TEMPLATES


def render(template: str, base: str, status: int = 200, **context: Any) -> Response[str]:
    import_map, policy = _scripts(base)
    context |= {"base": base, "assets": assets_at(base), "import_map": import_map}
    page = _templates().get_template(template).render(context)
    headers = {
        "content-security-policy": policy,
        "cache-control": "no-store",
        # The address of a private table is its invitation.
        "referrer-policy": "same-origin",
    }
    return Response(page, status_code=status, media_type="text/html", headers=headers)


@lru_cache(maxsize=8)
def _scripts(base: str) -> tuple[str, str]:
    """The import map, which is the only inline script, and the policy that names its hash."""
    imports = {"turnhall/": f"{assets_at(base)}/kit/"}
    import_map = htmlsafe_json_dumps({"imports": imports}, json.dumps)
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
    }
    templates.globals |= MARKS
    templates.globals["limits"] = {"name": MAX_NAME, "chat": MAX_CHAT, "password": SHORTEST}
    templates.globals["results"] = RESULTS
    templates.globals["card_size"] = CARD_SIZE
    return templates
