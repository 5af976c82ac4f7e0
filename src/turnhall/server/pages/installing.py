"""What a browser needs to install the site as an app: a manifest, a worker and an offline page."""

import re
from base64 import b64encode
from hashlib import sha256
from typing import Any

from litestar import Response, get

from turnhall.server.brand.gallery import ICON_SIDES
from turnhall.server.http.routes import HttpRequest, base_of, site_of
from turnhall.server.pages.assets import assets_at
from turnhall.server.pages.rendering import phrasebook_of, render
from turnhall.web import STATIC

_INLINE = re.compile(r"<(?:script|style)>(.*?)</", re.DOTALL)


@get("/manifest.webmanifest", media_type="application/manifest+json", sync_to_thread=False)
def manifest(request: HttpRequest) -> dict[str, Any]:
    base, brand = base_of(request), site_of(request).config.brand
    icons = [
        {
            "src": base + brand.picture(f"icon-{side}.png"),
            "sizes": f"{side}x{side}",
            "type": "image/png",
        }
        for side in ICON_SIDES
    ]
    home = f"{base}/"
    return {
        "id": home,
        "name": brand.name,
        "start_url": home,
        "scope": home,
        # An iPhone sends Web Push to no other kind of app.
        "display": "standalone",
        "icons": icons,
    }


@get("/service-worker.js", sync_to_thread=False)
def service_worker(request: HttpRequest) -> Response[str]:
    """Serve the worker from the site's root, since it controls only what lies below it."""
    # A browser fetches the offline page again only when the worker's text changes.
    shown = assets_at("") + site_of(request).config.brand.name + phrasebook_of(request).tag
    source = (STATIC / "site/app/service-worker.js").read_text(encoding="utf-8")
    return Response(
        f"{source}// {sha256(shown.encode()).hexdigest()[:12]}\n",
        media_type="text/javascript",
        headers={"cache-control": "no-cache"},
    )


@get("/offline", sync_to_thread=False)
def offline(request: HttpRequest) -> Response[str]:
    """The one page that the worker keeps. It names nobody, and needs no other file."""
    page = render(request, "offline.html", brand=site_of(request).config.brand)
    digests = (sha256(text.encode()).digest() for text in _INLINE.findall(page.content))
    allowed = " ".join(f"'sha256-{b64encode(digest).decode()}'" for digest in digests)
    page.headers["content-security-policy"] = (
        f"default-src {allowed}; img-src data:; connect-src 'self'"
    )
    return page


ROUTES = [manifest, service_worker, offline]
