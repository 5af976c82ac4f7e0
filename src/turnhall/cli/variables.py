"""Tell our `TURNHALL_` variables from those that Kubernetes and Docker set."""

import os
import re
import sys
from collections.abc import Collection, Sequence

from cyclopts import Token, convert

DEFAULT_PORT = 8000

# What a Kubernetes Service or a Docker link sets, if it is called `turnhall` or `turnhall-db`, say.
_LINK = re.compile(
    r"TURNHALL_(\w+_)?"
    r"(PORT=(tcp|udp|sctp)://|PORT_\d+_(TCP|UDP|SCTP)\w*=|SERVICE_(HOST|PORT\w*)=|NAME=/|ENV_)"
)
# The tests' own setting, which their servers inherit.
_NOT_FOR_SERVE = {"TURNHALL_CHROMIUM"}


def read_port(kind: type[int], tokens: Sequence[Token]) -> int:
    """Convert the port option, ignoring a `TURNHALL_PORT` that Kubernetes or Docker set."""
    [token] = tokens
    if token.source == "env" and _LINK.match(f"TURNHALL_PORT={token.value}"):
        return DEFAULT_PORT
    return int(convert(kind, tokens))


def exposed_flags(**is_secret: bool) -> list[tuple[str, str]]:
    """Those of these flags that hold a secret and are on the command line, with their variables."""
    given = {word.partition("=")[0] for word in sys.argv}
    named = {name.replace("_", "-"): name for name, secret in is_secret.items() if secret}
    return [
        (flag, f"TURNHALL_{name.upper()}") for flag, name in named.items() if f"--{flag}" in given
    ]


def unknown_variables(flags: Collection[str]) -> list[str]:
    """The `TURNHALL_` variables that match none of these flags, and that no link has set."""
    known = {f"TURNHALL_{flag.upper()}" for flag in flags} | _NOT_FOR_SERVE
    return sorted(
        name
        for name, value in os.environ.items()
        if name.startswith("TURNHALL_") and name not in known and not _LINK.match(f"{name}={value}")
    )
