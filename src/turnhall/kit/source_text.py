"""Read an author's file in order to quote it."""

import re
from pathlib import Path

from turnhall.rules.loading import read_source
from turnhall.text_files import BadEncoding


def read_lines(path: str) -> list[str]:
    """The file's lines, or none if it cannot be read."""
    try:
        return re.split(r"\r\n?|\n", read_source(Path(path).read_bytes()))
    except (OSError, BadEncoding):
        return []
