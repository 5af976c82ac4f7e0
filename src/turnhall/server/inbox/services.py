"""The push services to which the server may post. A user chooses the endpoint, so it is checked."""

import re
from collections.abc import Iterable

# Those of Chrome and its kin, of Chromium's own builds, and of Firefox, Safari and Edge.
BROWSERS = (
    "https://fcm.googleapis.com",
    "https://jmt17.google.com",
    "https://*.push.services.mozilla.com",
    "https://*.push.apple.com",
    "https://*.notify.windows.com",
)
HOST = r"[a-z0-9-]+(?:\.[a-z0-9-]+)*"

_SERVICE = re.compile(
    rf"(?:https://(?:\*\.)?{HOST}|http://(?:localhost|127\.0\.0\.1))(?::\d{{1,5}})?"
)
# So strict that no two parsers could disagree on its host.
_ENDPOINT = re.compile(rf"(https?://{HOST}(?::\d{{1,5}})?)/[\w.~%!$&'()*+,;=:@/?-]*", re.ASCII)


def read_push_services(given: Iterable[str] | None) -> tuple[str, ...]:
    """The origins that an operator allows: by default, the browsers' own."""
    names = ["browsers"] if given is None else [given] if isinstance(given, str) else given
    services: list[str] = []
    for name in names:
        origin = name.strip().lower().removesuffix("/").removesuffix(":443")
        if origin == "browsers":
            services += BROWSERS
        elif _SERVICE.fullmatch(origin):
            services.append(origin)
        elif origin != "none":
            raise ValueError(
                "A push service is `browsers`, `none`, or an origin such as "
                f"https://push.example.com or https://*.example.com, not {name!r}. "
                "Only one on this machine may use http."
            )
    return tuple(dict.fromkeys(services))


def origin_of(endpoint: str) -> str:
    """An endpoint's origin, or nothing if it is not a plain URL."""
    found = _ENDPOINT.fullmatch(endpoint)
    return found[1].removesuffix(":443") if found else ""


def service_of(endpoint: str, services: Iterable[str]) -> str | None:
    """Which of these services an endpoint belongs to, if any."""
    origin = origin_of(endpoint)
    for service in services:
        start, star, end = service.partition("*")
        if origin == service or (star and origin.startswith(start) and origin.endswith(end)):
            return service
    return None
