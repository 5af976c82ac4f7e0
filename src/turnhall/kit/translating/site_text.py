"""Find the site's own text: that of its pages, its scripts, its mail and its refusals."""

from collections.abc import Iterator
from pathlib import Path

import turnhall
from turnhall.kit.translating import web_text
from turnhall.kit.translating.message import Message
from turnhall.kit.translating.python_text import PythonText

ROOT = Path(turnhall.__file__).parent
# Games have files of their own. The rest speak to authors, operators or other servers' clients.
_ENGLISH = "games", "cli", "kit", "client", "gateways", "load", "maps", "web/static/kit/workbench"


def site_files(suffix: str) -> list[Path]:
    files = sorted(ROOT.rglob(f"*{suffix}"))
    return [file for file in files if not any(file.is_relative_to(ROOT / f) for f in _ENGLISH)]


def site_messages() -> Iterator[Message]:
    for suffix, find in (".html", web_text.in_template), (".js", web_text.in_script), (".py", _py):
        for file in site_files(suffix):
            yield from find(file.read_text(encoding="utf-8"), file.relative_to(ROOT).as_posix())


def _py(source: str, place: str) -> Iterator[Message]:
    return PythonText(source, place).marked()
