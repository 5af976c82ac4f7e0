"""What an operator is told when a database cannot be used."""

import re

# What psycopg and libpq say before the reason.
_PREAMBLE = re.compile(r"^(connection failed: )?(connection to server .*? failed: )?(FATAL: )?")


class StoreError(Exception):
    """The database cannot be used. The message says why, and what to do."""


class Outdated(StoreError):
    """The schema is an older version's, and only a server may upgrade it."""


class NoAnswer(StoreError):
    """A database job has not answered in time. It may still be carried out."""

    def __init__(self, seconds: float) -> None:
        super().__init__(f"the database has not answered for {seconds:g} seconds")


class MissingEntry(StoreError):
    """A commit would have left a gap in a match's log."""

    def __init__(self, match: str, number: int) -> None:
        super().__init__(f"the database has lost entry {number} of match {match}")


def locked(name: str) -> StoreError:
    return StoreError(
        f"The database {name} is locked: another Turnhall server is using it. "
        "Stop that one, or give this one its own with --db."
    )


def cause_of(error: BaseException) -> str:
    """The first line of an error. Later lines may quote a row, with its secret seed."""
    cause = getattr(error, "orig", None) or getattr(error, "strerror", None) or error
    return _PREAMBLE.sub("", " ".join(str(cause).partition("\n")[0].split())).rstrip(".")
