"""What the manual offers to boards, and the JavaScript client."""

import re
from pathlib import Path

import turnhall
from tests.support.pages import page

STATIC = Path(turnhall.__file__).parent / "web" / "static"
# The game has these, and not the kit.
_AUTHORS = "board.js", "audit.js"
_PRIVATE = "Watch.constructor", "Watch.attach", "Watch.receive"


def facts():
    text = page("board-js.md")
    for module in re.findall(r"^\| `(\w+\.js)` \|", text, re.MULTILINE):
        for name, given in () if module in _AUTHORS else _exports(STATIC / "kit" / module):
            if re.search(rf"`{name}[(`]", text):
                yield f"turnhall/{module} | exports {name}"
                yield from _of_parameters(f"turnhall/{module} {name}", given)
    for name, _ in _exports(STATIC / "client" / "index.js"):
        yield f"turnhall-client | exports {name}"
    for module in "client.js", "watch.js":
        source = (STATIC / "client" / module).read_text("utf-8")
        for kind, body in re.findall(r"^export class (\w+) .*?$(.*?)^}", source, re.M | re.S):
            for name, given in re.findall(r"^  (?:async |get )?(\w+)\((.*)\) {$", body, re.M):
                if f"{kind}.{name}" not in _PRIVATE:
                    yield f"turnhall-client {kind} | has {name}"
                    yield from _of_parameters(f"turnhall-client {kind}.{name}", given)


def _of_parameters(owner, given):
    """Each name, or each key of an object that is taken apart, with its place."""
    for place, parameter in enumerate(re.findall(r"\s*((?:{[^}]*}|[^,])+)", given)):
        names = parameter[1:].partition("}")[0].split(",") if parameter[0] == "{" else [parameter]
        yield from (f"{owner} | takes {name.split()[0]} in place {place}" for name in names)


def _exports(path):
    pattern = r"^export (?:async function|function|class|const|{) (\w+)(?:(?: = )?\((.*?)\) [{=])?"
    return re.findall(pattern, path.read_text("utf-8"), re.MULTILINE)
