"""What several commands share."""

import re
import sys
from typing import Annotated, NoReturn, TypeAlias

from cyclopts import Parameter

DEFAULT_DB = "turnhall.db"

Db: TypeAlias = Annotated[
    str, Parameter(env_var="TURNHALL_DB", help="A SQLite file, or a PostgreSQL URL.")
]
Only: TypeAlias = Annotated[
    bool,
    Parameter(
        env_var="TURNHALL_ONLY",
        negative=(),
        allow_repeating=True,
        help="Serve just the games that you name, and not the other installed ones.",
    ),
]


def plain(text: object) -> str:
    """Escape control characters, so that text from a file or a user cannot control a terminal."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in str(text))


def fail(cause: object) -> NoReturn:
    # It may quote a value of any length from a file.
    print(re.sub(r"(\S{300})\S+", r"\1...", plain(cause)), file=sys.stderr)
    raise SystemExit(1)
