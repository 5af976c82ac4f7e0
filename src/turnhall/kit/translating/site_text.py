"""Find the site's own text: that of its pages, its scripts, its mail and its refusals."""

import re
from collections.abc import Iterator
from pathlib import Path

import turnhall
from turnhall.kit.translating import web_text
from turnhall.kit.translating.message import Message
from turnhall.kit.translating.python_text import PythonText

ROOT = Path(turnhall.__file__).parent
# Games have files of their own. The rest speak to authors, operators or other servers' clients.
_ENGLISH = "games", "cli", "kit", "client", "gateways", "load", "maps", "web/static/kit/workbench"
# The refusals in these files have a `{what}`, which callers of these functions give in English.
# Other languages cannot splice words in so, and get a whole sentence for each.
_SPLICED = {
    "protocol/limits.py": {"Rate": 2},
    "limits/limiter.py": {"cap": 2},
    "protocol/text.py": {"read_line": 1},
    "hall/table/controls.py": {"_check_creator": 2, "_check_private": 2},
}
_MAY_HAVE_TEXT = re.compile(r"\b(tr[nc]?|Refusal|IllegalMove|Bad[A-Z]\w+|Rate|cap|read_line)\(")


def site_files(suffix: str) -> list[Path]:
    files = sorted(ROOT.rglob(f"*{suffix}"))
    return [file for file in files if not any(file.is_relative_to(ROOT / f) for f in _ENGLISH)]


def site_messages() -> Iterator[Message]:
    for suffix, find in (".html", web_text.in_template), (".js", web_text.in_script):
        for place, source in _sources(suffix):
            yield from find(source, place)
    modules = [PythonText(s, place) for place, s in _sources(".py") if _MAY_HAVE_TEXT.search(s)]
    for message in (message for module in modules for message in module.marked()):
        if "{what}" in message.text and (callees := _SPLICED.get(message.place)):
            for what in (what for module in modules for what in module.arguments(callees)):
                yield Message(message.text.replace("{what}", what.text), what.place)
        else:
            yield message


def _sources(suffix: str) -> Iterator[tuple[str, str]]:
    for file in site_files(suffix):
        yield file.relative_to(ROOT).as_posix(), file.read_text(encoding="utf-8")
