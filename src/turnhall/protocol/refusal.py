"""`Refusal`, the error with which every failed request ends, and its codes."""

import errno
import logging
from typing import Literal, TypeAlias

from turnhall.language import tr

Code: TypeAlias = Literal[
    "bad_request",
    "unauthorized",
    "forbidden",
    "not_found",
    "table_full",
    "name_taken",
    "code_taken",
    "colour_taken",
    "not_your_turn",
    "stale_turn",
    "stale_version",
    "illegal_move",
    "rate_limited",
    "rules_error",
    "server_error",
    "unavailable",
]

log = logging.getLogger(__name__)


class Refusal(Exception):
    """A failed request: a code for programs, and a message to show the player."""

    def __init__(self, code: Code, message: str) -> None:
        super().__init__(message)
        self.code = code
        # Some messages quote what was sent, which may be long.
        self.message = message[:500]


class Moved(Refusal):
    """The table has moved to another node. Nothing was done, so the request can be sent there."""

    def __init__(self) -> None:
        super().__init__("unavailable", tr("The table is moving to another server. Try again."))


class ClientGone(Refusal):
    """The client has disconnected, so the work on its request stops."""

    def __init__(self) -> None:
        super().__init__("unavailable", "The client has gone.")


def no_table() -> Refusal:
    return Refusal("not_found", "There is no such table. It may have expired.")


def damaged() -> Refusal:
    return Refusal("unavailable", "This table's data is damaged. Tell the site's owner.")


def unavailable() -> Refusal:
    return Refusal("unavailable", "The server cannot store anything just now. Try again.")


def server_error() -> Refusal:
    return Refusal("server_error", "Something went wrong on the server.")


def as_refusal(error: Exception) -> Refusal:
    """Turn any error into a `Refusal`. An unexpected one is our own fault, and is logged."""
    if isinstance(error, Refusal):
        return error
    if isinstance(error, OSError) and error.errno in (errno.EMFILE, errno.ENFILE):
        return unavailable()
    log.error("A request failed", exc_info=error)
    return server_error()
