"""The ASGI app: the site's routes, under any prefix, while the site is running."""

import os
import re
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager
from functools import lru_cache
from typing import Any
from urllib.parse import unquote

from litestar import Litestar, Response
from litestar.config.compression import CompressionConfig
from litestar.config.cors import CORSConfig

from turnhall.bots.pool import read_workers
from turnhall.protocol.refusal import Refusal
from turnhall.records.record import Record
from turnhall.server.brand import read_brand
from turnhall.server.config import (
    Config,
    GameSource,
    HostUser,
    read_backups,
    read_games,
    read_guest_days,
    read_languages,
    read_origin,
    read_root_path,
)
from turnhall.server.guards.billing import Bill
from turnhall.server.http import routes
from turnhall.server.http.files import board_file, static_file
from turnhall.server.http.identity import address_of
from turnhall.server.http.monitoring import metrics
from turnhall.server.http.openapi import openapi
from turnhall.server.http.results import DOWNLOADS
from turnhall.server.inbox.services import read_push_services
from turnhall.server.pages import ROUTES, ErrorPage
from turnhall.server.running import Membership, open_site
from turnhall.server.signin.settings import read_oidc, read_site_url, read_smtp
from turnhall.server.site import Site
from turnhall.server.sockets.upgrade import Receive, Scope, Send, refuse, upgrade

# What the server spends on a request before the app sees it, and after.
_CONNECTION_SECONDS = 0.0003
_NOT_RUNNING = (
    "The site is not running. A mounted app's startup hooks never run: "
    "put `async with app.running():` in the host's lifespan."
)


def create_app(
    games: Iterable[GameSource] = (),
    *,
    only: bool | Iterable[GameSource] = False,
    site_name: str | None = None,
    logo: str | os.PathLike[str] | None = None,
    css: str | os.PathLike[str] | None = None,
    pages: str | os.PathLike[str] | None = None,
    db: str | os.PathLike[str] = "turnhall.db",
    root_path: str = "",
    allow_origins: Iterable[str] = (),
    rate_limits: bool = True,
    workers: int | None = None,
    backup_folder: str | os.PathLike[str] | None = None,
    backup_hours: float | None = None,
    backup_keep: int | None = None,
    guest_days: int = 30,
    registration: bool = True,
    guests: bool = True,
    chat: bool = True,
    push_services: Iterable[str] | None = None,
    site_url: str | None = None,
    smtp: str | None = None,
    mail_from: str | None = None,
    oidc_issuer: str | None = None,
    oidc_client_id: str | None = None,
    oidc_client_secret: str | None = None,
    oidc_name: str | None = None,
    identify: Callable[[Scope], Awaitable[HostUser | None] | HostUser | None] | None = None,
    on_finish: Callable[[Record], object] | None = None,
) -> "App":
    """The site, serving the installed games and these: classes, names or paths of files.

    With `only`, it serves just these. `only` may also be a list of games itself. `site_name`,
    `logo`, `css` and `pages`, a folder of Markdown files, make the site your own.

    `identify` is given each request's ASGI scope, and names the host's own user. `on_finish` is
    given the record of each finished match, at least once. Either may be async. `workers` is how
    many bots may think at once: by default, as many as the cores and the memory allow.

    With a `backup_folder`, the site is saved there every `backup_hours` (24), and the newest
    `backup_keep` (7) are kept. A guest who has never played is deleted after `guest_days` away.

    `registration`, `guests` and `chat` can each be switched off.

    `push_services` are the origins to which Web Push may be posted: by default, the browsers' own.

    With `smtp`, a mail server's URL, users can add an address. The `oidc_` settings add a button
    for that provider. Both need `site_url`, the site's public address with any prefix.
    """
    origins = frozenset(map(read_origin, allow_origins))
    base = read_root_path(root_path)
    if isinstance(only, Iterable):
        games, only = [*games, *([only] if isinstance(only, str) else only)], True
    catalogue = read_games(games, only)
    brand = read_brand(catalogue, site_name, logo, css, pages)
    oidc = read_oidc(oidc_issuer, oidc_client_id, oidc_client_secret, oidc_name)
    site_url = read_site_url(site_url, base, is_needed=bool(oidc or (smtp or "").strip()))
    return App(
        Config(
            catalogue,
            read_languages(catalogue),
            brand,
            db,
            base,
            origins,
            rate_limits,
            identify,
            on_finish,
            read_workers(workers),
            backups=read_backups(backup_folder, backup_hours, backup_keep),
            guest_days=read_guest_days(guest_days),
            registration=registration,
            guests=guests,
            chat=chat,
            push_services=read_push_services(push_services),
            site_url=site_url,
            smtp=read_smtp(smtp, mail_from, site_url, brand.name),
            oidc=oidc,
        )
    )


class App:
    def __init__(self, config: Config) -> None:
        self.config = config
        self.site: Site | None = None
        self._routes: Any = _routes(config.allow_origins)

    @asynccontextmanager
    async def running(self, cluster: Membership | None = None) -> AsyncIterator[None]:
        """Open the database and run the hall. An ASGI server does so unless this is mounted."""
        async with open_site(self.config, cluster) as self.site:
            try:
                yield
            finally:
                self.site = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._lifespan(receive, send)
        elif self.site is None:
            await refuse(scope, send, Refusal("unavailable", _NOT_RUNNING))
        else:
            scope = self._inside(scope)
            bill = scope["turnhall.bill"] = self.site.admission.open_bill(scope, address_of(scope))
            await bill.run(self._serve(self.site, bill, scope, receive, send))

    async def _serve(
        self, site: Site, bill: Bill, scope: Scope, receive: Receive, send: Send
    ) -> None:
        try:
            await bill.take_turn()
        except Refusal as refusal:
            await refuse(scope, send, refusal)
            return
        bill.charge(_CONNECTION_SECONDS)
        if scope["type"] == "websocket":
            await upgrade(site, bill, scope, receive, send)
        else:
            await self._routes(scope, receive, send)

    def _inside(self, scope: Scope) -> Scope:
        """Take the prefix off the path, whether or not a proxy or a host app has already."""
        mount, path = scope.get("root_path", "").rstrip("/"), _path_of(scope)
        base = self.config.root_path or mount
        prefix = next((p for p in (base, mount) if p and f"{path}/".startswith(f"{p}/")), "")
        path = path.removeprefix(prefix) or "/"
        return {
            **scope,
            "path": path,
            "root_path": "",
            "turnhall.site": self.site,
            "turnhall.base": base,
            "turnhall.host_scope": scope,
        }

    async def _lifespan(self, receive: Receive, send: Send) -> None:
        stage = "startup"
        await receive()
        try:
            async with self.running():
                await send({"type": "lifespan.startup.complete"})
                stage = "shutdown"
                await receive()
        except Exception as error:
            await send({"type": f"lifespan.{stage}.failed", "message": str(error)})
        else:
            await send({"type": "lifespan.shutdown.complete"})


_UNZIPPED = r"^/api/(?!matches/|games|openapi)|\.(?:png|webp|jpe?g|gif|avif|mp3|ogg|woff2)$"


def _path_of(scope: Scope) -> str:
    """A slash in a name is sent as %2F, and must not split the path.

    It becomes the wide slash, which names do not tell from the narrow one.
    """
    sent = (scope.get("raw_path") or b"").decode("latin-1")
    kept, slashes = re.subn("%2[Ff]", "\uff0f", sent)
    return unquote(kept) if slashes else str(scope["path"])


@lru_cache(4)
def _routes(origins: frozenset[str]) -> Litestar:
    """Slow to build, so sites share them. Each request brings its site in its scope."""
    return Litestar(
        [*routes.routes(), openapi, metrics, static_file, board_file, *DOWNLOADS, *ROUTES],
        exception_handlers={Exception: _failed},
        cors_config=_cors(origins),
        # Not the API at large: its replies mix secrets with what others have typed.
        compression_config=CompressionConfig("gzip", gzip_compress_level=4, exclude=_UNZIPPED),
        response_headers={"x-content-type-options": "nosniff"},
        openapi_config=None,
        logging_config=None,
    )


def _cors(origins: frozenset[str]) -> CORSConfig | None:
    if not origins:
        return None
    return CORSConfig(
        allow_origins=sorted(origins),
        allow_methods=["GET", "POST", "DELETE"],
        allow_headers=["authorization", "content-type"],
    )


def _failed(request: routes.HttpRequest, error: Exception) -> Response[Any]:
    if f"{request.scope['path']}/".startswith("/api/"):
        return routes.error_reply(request, error)
    return ErrorPage(request, error)
