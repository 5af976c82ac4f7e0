"""Read the manual's tables and examples, to hold them against the code."""

import re
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"


def page(name):
    return (DOCS / name).read_text("utf-8")


def blocks(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def session(block):
    """Each command of a console example, with what it is shown to print."""
    steps = re.split(r"^\$ ", block.replace("\\\n", ""), flags=re.MULTILINE)[1:]
    return [tuple(step.split("\n", 1)) for step in steps]


def rows(text, *heading):
    """The cells of each row, of every table whose heading starts with these."""
    found = []
    for table in re.findall(r"(?:^\|.*\n)+", text, re.MULTILINE):
        first, _, *rest = (
            [cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines()
        )
        if tuple(first[: len(heading)]) == heading:
            found += rest
    assert found, f"No table is headed {heading}."
    return found


def names(cell):
    """The first word of each span of code."""
    return [re.match(r"\w*", code)[0] for code in re.findall(r"`([^`]+)`", cell)]


def first_column(table):
    return {name for row in table for name in names(row[0])}


def assert_like(real, shown):
    """An ellipsis stands for any text, and members may be left out."""
    if isinstance(shown, dict):
        for name, member in shown.items():
            assert_like(real[name], member)
    elif isinstance(shown, str):
        assert re.fullmatch(re.escape(shown).replace("…", ".+"), real)
    else:
        assert real == shown
