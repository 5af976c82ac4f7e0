"""Read a server's address, however it was typed."""

import re
from ipaddress import ip_address
from urllib.parse import urlsplit

_SCHEMES = {"http": "http", "ws": "http", "https": "https", "wss": "https"}


def read_address(typed: str) -> str:
    """Return the site's full address, with no slash at the end. Raises `ValueError`.

    A public name with no scheme and no port gets HTTPS, so that leaving the scheme out never sends
    a token unencrypted.
    """
    text = typed.strip()
    try:
        parts = urlsplit(text if "://" in text else f"//{text}")
        host, port = parts.hostname or "", parts.port
        host.encode("idna")
        is_sound = host and "@" not in parts.netloc and text.isprintable() and " " not in text
        scheme = _SCHEMES[parts.scheme or _usual_scheme(host, port)]
    except (ValueError, KeyError):
        is_sound = False
    if not is_sound:
        raise ValueError(
            "That is not a server's address. "
            "Give one like localhost:8000 or https://example.com/games."
        )
    return f"{scheme}://{parts.netloc.lower()}{parts.path.rstrip('/')}"


def socket_address(site: str) -> str:
    return re.sub("^http", "ws", site) + "/ws"


def is_this_machine(site: str) -> bool:
    return urlsplit(site).hostname in ("localhost", "127.0.0.1", "::1")


def _usual_scheme(host: str, port: int | None) -> str:
    if port is not None:
        return "https" if port == 443 else "http"
    try:
        is_nearby = ip_address(host).is_private
    except ValueError:
        is_nearby = "." not in host or host.endswith(".local")
    return "http" if is_nearby else "https"
