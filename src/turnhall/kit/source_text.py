"""Read an author's file in order to quote it, even one that Python cannot decode."""

import re
from pathlib import Path

from turnhall.rules.loading import read_source


def read_lines(path: str) -> list[str]:
    try:
        data = Path(path).read_bytes()
    except OSError:
        return []
    try:
        text = read_source(data)
    except (SyntaxError, ValueError):
        text = data.decode("utf-8", "replace")
    return re.split(r"\r\n?|\n", text)
