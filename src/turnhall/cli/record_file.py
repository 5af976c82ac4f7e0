"""What the commands that take a record share: reading its file, and finding its game."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeAlias

from cyclopts import Parameter

from turnhall.cli.common import fail

if TYPE_CHECKING:
    from turnhall.rules.rulebook import Rulebook

RecordFile: TypeAlias = Annotated[Path, Parameter(allow_leading_hyphen=True)]


def read_file(record: Path, most: int) -> bytes:
    """Read up to `most` bytes of a file. The file `-` is standard input."""
    try:
        if str(record) == "-":
            return sys.stdin.buffer.read(most)
        with record.open("rb") as file:
            return file.read(most)
    except OSError as error:
        fail(f"Cannot read {record}: {error.strerror}.")


def load_rules(name: str, file: Path | None) -> "Rulebook":
    """Load the rules in `file`, or else the installed game called `name`."""
    from turnhall.rules.errors import BadGame
    from turnhall.rules.loading import installed_games, load_game
    from turnhall.rules.rulebook import rulebook

    # A record must never choose a file to run.
    if file is None and name not in installed_games():
        fail(f"The game {name!r} is not installed. Name its file with --game.")
    try:
        return rulebook(load_game(file or name))
    except BadGame as error:
        fail(error)
