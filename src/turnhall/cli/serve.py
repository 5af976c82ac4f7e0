"""`turnhall serve`"""

import gc
import inspect
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter, validators

from turnhall.cli.common import DEFAULT_DB, Db, Only, fail, plain
from turnhall.cli.logs import LogFormat, start_logging
from turnhall.cli.variables import DEFAULT_PORT, exposed_flags, read_port, unknown_variables

log = logging.getLogger(__name__)


def serve(
    *games: str,
    only: Only = False,
    site_name: Annotated[str | None, Parameter(env_var="TURNHALL_SITE_NAME")] = None,
    logo: Annotated[str | None, Parameter(env_var="TURNHALL_LOGO")] = None,
    css: Annotated[str | None, Parameter(env_var="TURNHALL_CSS")] = None,
    pages: Annotated[str | None, Parameter(env_var="TURNHALL_PAGES")] = None,
    host: Annotated[str, Parameter(env_var="TURNHALL_HOST")] = "127.0.0.1",
    port: Annotated[
        int,
        Parameter(
            env_var="TURNHALL_PORT",
            converter=read_port,
            validator=validators.Number(gte=0, lte=65535),
        ),
    ] = DEFAULT_PORT,
    db: Db = DEFAULT_DB,
    bus: Annotated[str | None, Parameter(env_var="TURNHALL_BUS")] = None,
    lease: Annotated[
        float, Parameter(env_var="TURNHALL_LEASE", validator=validators.Number(gte=1, lte=600))
    ] = 5,
    gateway: Annotated[list[str] | None, Parameter(env_var="TURNHALL_GATEWAY", negative=())] = None,
    relay_static: Annotated[Path | None, Parameter(env_var="TURNHALL_RELAY_STATIC")] = None,
    root_path: Annotated[str, Parameter(env_var="TURNHALL_ROOT_PATH")] = "",
    allow_origin: Annotated[
        list[str] | None, Parameter(env_var="TURNHALL_ALLOW_ORIGIN", negative=())
    ] = None,
    trust_proxy: Annotated[
        list[str] | None, Parameter(env_var="TURNHALL_TRUST_PROXY", negative=())
    ] = None,
    workers: Annotated[
        int | None, Parameter(env_var="TURNHALL_WORKERS", validator=validators.Number(gte=1))
    ] = None,
    backup_folder: Annotated[str | None, Parameter(env_var="TURNHALL_BACKUP_FOLDER")] = None,
    backup_hours: Annotated[float | None, Parameter(env_var="TURNHALL_BACKUP_HOURS")] = None,
    backup_keep: Annotated[int | None, Parameter(env_var="TURNHALL_BACKUP_KEEP")] = None,
    guest_days: Annotated[int, Parameter(env_var="TURNHALL_GUEST_DAYS")] = 30,
    no_registration: Annotated[
        bool, Parameter(env_var="TURNHALL_NO_REGISTRATION", negative=())
    ] = False,
    no_guests: Annotated[bool, Parameter(env_var="TURNHALL_NO_GUESTS", negative=())] = False,
    no_chat: Annotated[bool, Parameter(env_var="TURNHALL_NO_CHAT", negative=())] = False,
    push_service: Annotated[
        list[str] | None, Parameter(env_var="TURNHALL_PUSH_SERVICE", negative=())
    ] = None,
    site_url: Annotated[str | None, Parameter(env_var="TURNHALL_SITE_URL")] = None,
    smtp: Annotated[str | None, Parameter(env_var="TURNHALL_SMTP")] = None,
    mail_from: Annotated[str | None, Parameter(env_var="TURNHALL_MAIL_FROM")] = None,
    oidc_issuer: Annotated[str | None, Parameter(env_var="TURNHALL_OIDC_ISSUER")] = None,
    oidc_client_id: Annotated[str | None, Parameter(env_var="TURNHALL_OIDC_CLIENT_ID")] = None,
    oidc_client_secret: Annotated[
        str | None, Parameter(env_var="TURNHALL_OIDC_CLIENT_SECRET")
    ] = None,
    oidc_name: Annotated[str | None, Parameter(env_var="TURNHALL_OIDC_NAME")] = None,
    log_format: Annotated[LogFormat, Parameter(env_var="TURNHALL_LOG_FORMAT")] = "text",
    no_rate_limits: Annotated[
        bool, Parameter(env_var="TURNHALL_NO_RATE_LIMITS", negative=())
    ] = False,
    socket_driver: Annotated[
        Literal["picows", "asgi"], Parameter(env_var="TURNHALL_SOCKET_DRIVER")
    ] = "picows",
) -> None:
    """Serve the site, with the installed games and any others that you name.

    Parameters
    ----------
    games
        Python files that each define a game, or the names of installed games.
    site_name
        The name in every title and header, in place of Turnhall.
    logo
        A picture file, for the header, the tab, a phone's home screen and shared links.
    css
        A stylesheet that every page loads after the site's own.
    pages
        A folder of Markdown files, such as rules and terms, which the footer links to.
    host
        The address to listen on. 0.0.0.0 lets other machines in.
    port
        The port to listen on. 0 picks a free one.
    bus
        A NATS URL. With it and a PostgreSQL --db, this server is one node of a cluster.
    lease
        Seconds after which a silent node's tables go to the others.
    gateway
        Speak another server's protocol too: NAME, NAME=PORT or all. May be repeated.
    relay_static
        A folder of files for the relay gateway to serve.
    root_path
        The prefix under which a proxy serves the site, such as /games.
    allow_origin
        Another origin whose pages may use the API. May be repeated.
    trust_proxy
        An address or network whose X-Forwarded-For is believed, or none. May be repeated.
        By default, 127.0.0.1 and ::1.
    workers
        How many bots may think at once. By default, as many as the cores and the memory allow.
    backup_folder
        Save the site in this folder on a schedule.
    backup_hours
        The time between backups. By default, 24.
    backup_keep
        How many backups to keep. By default, 7.
    guest_days
        Delete a guest who has never played after this many days away. 0 keeps them all.
    no_registration
        Let nobody make an account. `turnhall users add` still does.
    no_guests
        Let only those who have logged in play.
    no_chat
        Switch chat off at every table.
    push_service
        An origin to which Web Push may be posted, or browsers, or none. May be repeated.
        By default, browsers: the push services of Chrome, Edge, Firefox and Safari.
    site_url
        The site's public address, such as https://games.example.com. Mail and OpenID Connect
        need it.
    smtp
        A mail server, as smtp://USER:PASSWORD@HOST:PORT. With a password, use the variable.
    mail_from
        The sender of mail. By default, noreply at the site's host.
    oidc_issuer
        The URL of an OpenID Connect provider that users may sign in with.
    oidc_client_id
        This site's id at the provider.
    oidc_client_secret
        This site's secret at the provider. Use the variable, which others cannot see.
    oidc_name
        The provider's name on its button. By default, its host.
    log_format
        json writes one object to a line.
    no_rate_limits
        Lift every limit on rates and counts, for a load test.
    socket_driver
        What carries WebSockets. asgi is slower.
    """
    # Starting makes much that lasts and little garbage. `serving.serve` sets the collector anew.
    gc.set_threshold(1_000_000)

    from turnhall import BadGame
    from turnhall.cluster import BusError, Cluster
    from turnhall.gateways import open_gateways, read_gateways
    from turnhall.server import create_app
    from turnhall.server.site import Site
    from turnhall.server.uvicorn import serving
    from turnhall.server.uvicorn.listening import CannotListen, check_free
    from turnhall.server.uvicorn.proxies import read_proxies
    from turnhall.store.errors import StoreError

    start_logging(log_format)
    for name in unknown_variables(inspect.getfullargspec(serve).kwonlyargs):
        log.warning("%s is set, and means nothing. See turnhall serve --help.", name)
    host, origins = host.strip(), _each(allow_origin)
    if not host:
        fail("--host is empty. Give an address: 0.0.0.0 lets other machines in.")
    try:
        proxies = read_proxies(_each(trust_proxy))
        cluster = Cluster(bus, lease) if bus else None
        app = create_app(
            games,
            only=only,
            site_name=site_name,
            logo=logo,
            css=css,
            pages=pages,
            db=db,
            root_path=root_path,
            allow_origins=origins,
            rate_limits=not no_rate_limits,
            workers=workers,
            backup_folder=backup_folder,
            backup_hours=backup_hours,
            backup_keep=backup_keep,
            guest_days=guest_days,
            registration=not no_registration,
            guests=not no_guests,
            chat=not no_chat,
            push_services=_each(push_service) or None,
            site_url=site_url,
            smtp=smtp,
            mail_from=mail_from,
            oidc_issuer=oidc_issuer,
            oidc_client_id=oidc_client_id,
            oidc_client_secret=oidc_client_secret,
            oidc_name=oidc_name,
        )
        ports = read_gateways(gateway or (), app.config.games.get)
    except (BadGame, BusError, ValueError) as error:
        fail(error)
    has_password = bool(app.config.smtp and app.config.smtp.password)
    for flag in exposed_flags(smtp=has_password, oidc_client_secret=bool(oidc_client_secret)):
        log.warning(
            "Other users of this machine can read the secret in --%s. Set %s instead.", *flag
        )
    names = ", ".join(game.name for game in app.config.games)

    @asynccontextmanager
    async def gateways(site: Site) -> AsyncIterator[None]:
        opening = open_gateways(site, host, ports, relay_static=relay_static, proxies=proxies)
        async with opening as addresses:
            for name, address in addresses.items():
                print(f"Gateway {name} is at {address}")
            yield

    def announce(url: str) -> None:
        lines = [f"{app.config.brand.name} is at {url} with {names}. Ctrl-C stops it."]
        # A mistyped --db would otherwise look like a site that has lost its players.
        if app.site and app.site.database.is_new:
            lines.append(f"This is a new site, kept in {app.site.database.backend.name}.")
        print(plain("\n".join(lines)), flush=True)

    try:
        # Before a database is made or upgraded for a server that cannot run.
        check_free(host, _all_ports(port, ports))
        how = serving.Listening(host, port, socket_driver, proxies, cluster)
        serving.serve(app, how, gateways, announce)
    except (BusError, StoreError, CannotListen) as error:
        fail(error)


def _all_ports(port: int, gateways: dict[str, int]) -> list[tuple[int, str | None]]:
    ports: list[tuple[int, str | None]] = [(its, name) for name, its in gateways.items()]
    if first := gateways.get("beehex"):
        ports.append((first + 1, "beehex"))
    return [*ports, (port, None)]


def _each(given: list[str] | None) -> list[str]:
    return [item for items in given or () for item in items.split(",") if item.strip()]
