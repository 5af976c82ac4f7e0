"""Read the operator's settings for mail and OpenID Connect. No error repeats a secret."""

from dataclasses import dataclass, field
from email.utils import parseaddr
from ipaddress import ip_address
from urllib.parse import SplitResult, unquote, urlsplit

from turnhall.accounts.addresses import read_address
from turnhall.protocol.refusal import Refusal

_SMTP_FORM = (
    "The mail server is given as smtp://USER:PASSWORD@HOST:PORT, or smtps:// for port 465. "
    "Only the host is needed. Write any of @:/?#% in the password as %40 and so on."
)


@dataclass(frozen=True)
class Smtp:
    host: str
    port: int
    # `implicit`, `starttls` or `none`.
    tls: str
    user: str | None
    password: str | None = field(repr=False)
    sender_name: str
    sender: str


@dataclass(frozen=True)
class Oidc:
    # With no slash at the end.
    issuer: str
    client_id: str
    client_secret: str | None = field(repr=False)
    name: str


def read_site_url(url: str | None, root_path: str, *, is_needed: bool) -> str:
    """The site's public address, with its prefix and no slash at the end. It may be empty."""
    if not (url := (url or "").strip()):
        if is_needed:
            raise ValueError(
                "Mail and OpenID Connect need the site's public address for their links: "
                "give --site-url, or site_url, such as https://games.example.com."
            )
        return ""
    parts = _split(url)
    if not (parts and _is_plain(parts) and url.isascii()):
        raise ValueError(f"The site's address looks like https://games.example.com, not {url!r}.")
    path = parts.path.rstrip("/") or root_path
    if root_path and path != root_path:
        raise ValueError(f"The site's address {url} does not end in its root path, {root_path}.")
    return f"{parts.scheme}://{parts.netloc.lower()}{path}"


def read_smtp(url: str | None, sender: str | None, site_url: str, site_name: str) -> Smtp | None:
    url, sender = (url or "").strip(), (sender or "").strip()
    if not url:
        if sender:
            raise ValueError("A sender for mail needs a mail server: give --smtp, or smtp.")
        return None
    parts = _split(url if "://" in url else f"smtp://{url}")
    if not parts or parts.scheme not in ("smtp", "smtps") or parts.path.strip("/"):
        raise ValueError(_SMTP_FORM)
    if parts.fragment or bool(parts.username) != bool(parts.password):
        raise ValueError(_SMTP_FORM)
    host, query = parts.hostname or "", parts.query.lower()
    # Port 465 is for TLS from the start (RFC 8314). Its server would never greet us without.
    if (parts.scheme == "smtps" or parts.port == 465) and not query:
        tls = "implicit"
    elif parts.scheme == "smtp" and query in ("", "tls=starttls", "tls=none"):
        tls = query.removeprefix("tls=") or ("none" if is_loopback(host) else "starttls")
    else:
        raise ValueError("A mail server takes only ?tls=starttls or ?tls=none, after smtp://.")
    port = parts.port or {"implicit": 465, "starttls": 587, "none": 25}[tls]
    user, password = (part and unquote(part) for part in (parts.username, parts.password))
    name, address = parseaddr(sender)
    try:
        address = read_address(address) if sender else f"noreply@{mail_domain(site_url)}"
    except Refusal:
        raise ValueError(f"A sender looks like games@example.com, not {sender!r}.") from None
    return Smtp(host, port, tls, user, password, name or site_name, address)


def read_oidc(
    issuer: str | None, client_id: str | None, secret: str | None, name: str | None
) -> Oidc | None:
    issuer, client_id, secret, name = ((x or "").strip() for x in (issuer, client_id, secret, name))
    if not (issuer or client_id or secret or name):
        return None
    if not (issuer and client_id):
        raise ValueError("OpenID Connect needs both --oidc-issuer and --oidc-client-id.")
    issuer = issuer.removesuffix("/.well-known/openid-configuration").rstrip("/")
    parts = _split(issuer)
    if not (parts and _is_plain(parts) and is_safe_url(issuer)):
        raise ValueError(
            "An issuer looks like https://id.example.com. Only localhost may use http."
        )
    return Oidc(issuer, client_id, secret or None, name or parts.hostname or "")


def mail_domain(site_url: str) -> str:
    """The site's host as SMTP writes it, with brackets round a bare address."""
    host = urlsplit(site_url).hostname or ""
    try:
        return f"[{host}]" if ip_address(host).version == 4 else f"[IPv6:{host}]"
    except ValueError:
        return host


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def is_safe_url(url: str) -> bool:
    """Whether nobody on the network could read or change what is sent there."""
    parts = _split(url)
    is_local = parts and parts.scheme == "http" and is_loopback(parts.hostname or "")
    return bool(parts and (parts.scheme == "https" or is_local))


def _split(url: str) -> SplitResult | None:
    try:
        parts = urlsplit(url)
        is_whole = parts.hostname and parts.port != 0 and url.isprintable() and " " not in url
    except ValueError:
        return None
    return parts if is_whole else None


def _is_plain(parts: SplitResult) -> bool:
    return parts.scheme in ("http", "https") and not (
        parts.query or parts.fragment or "@" in parts.netloc
    )
