"""What the manual offers to boards, and the JavaScript client."""

import re
from pathlib import Path

import turnhall
from tests.surface.facts import MANUAL

STATIC = Path(turnhall.__file__).parent / "server" / "static"


def facts():
    page = (MANUAL / "boards.md").read_text("utf-8")
    for module in re.findall(r"^\| `(\w+\.js)` \|", page, re.MULTILINE):
        for name in () if module == "board.js" else _exports(STATIC / "kit" / module):
            if re.search(rf"`{name}[(`]", page):
                yield f"turnhall/{module} | exports {name}"
    yield from (f"turnhall-client | exports {n}" for n in _exports(STATIC / "client" / "index.js"))
    for module in "client.js", "watch.js":
        source = (STATIC / "client" / module).read_text("utf-8")
        for kind, body in re.findall(r"^export class (\w+) .*?$(.*?)^}", source, re.M | re.S):
            for name in re.findall(r"^  (?:async |get |static )*(\w+)\(", body, re.MULTILINE):
                if name not in ("constructor", "attach", "receive"):
                    yield f"turnhall-client {kind} | has {name}"


def _exports(path):
    pattern = r"^export (?:async function|function|class|const|{) (\w+)"
    return re.findall(pattern, path.read_text("utf-8"), re.MULTILINE)
