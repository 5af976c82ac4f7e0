"""Before Python 3.11.5, and so on Debian 12, `(?:…)*+` can keep part of a try that failed.

`(?>…)*+` means the same, and is right everywhere.
"""

import ast
import re
from pathlib import Path

import turnhall


def kinds_of_possessive_groups(pattern):
    opened = []
    for part in re.findall(r"\\.|\[(?:\\.|[^\]\\])*\]|\(\?>|\(|\)(?:[*+?]\+)?", pattern):
        if part[0] == "(":
            opened.append(part)
        elif part[0] == ")" and opened:
            kind = opened.pop()
            if part != ")":
                yield kind


def test_every_possessive_group_is_atomic():
    assert [*kinds_of_possessive_groups(r"(?:a|[)]\()*+(?>b(c))++")] == ["(", "(?>"]
    found = {
        (file.name, kind)
        for file in Path(turnhall.__file__).parent.rglob("*.py")
        if re.search(r"\)[*+?]\+", source := file.read_text("utf-8"))
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Constant) and isinstance(text := node.value, str | bytes)
        for kind in kinds_of_possessive_groups(text if isinstance(text, str) else text.decode())
    }
    assert {kind for _, kind in found} == {"(?>"}, found
