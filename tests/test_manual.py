"""The README's game plays, and the manual's links lead somewhere."""

import re
from pathlib import Path

import msgspec
import pytest

from turnhall import Match, load_game
from turnhall.rules.migrations import migrate
from turnhall.rules.rulebook import rulebook

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.MULTILINE | re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_readmes_game_is_whole_in_under_twenty_lines(tmp_path):
    source = re.search(r"```python\n(.*?)```", PAGES[0].read_text("utf-8"), re.DOTALL)[1]
    (tmp_path / "noughts.py").write_text(source)
    match = Match(load_game(tmp_path / "noughts.py"))
    for ply, cell in enumerate([0, 3, 1, 4, 2]):
        match.play(ply % 2, cell)
    assert match.outcome.places == [1, 2]
    assert len(source.splitlines()) < 20


def test_the_manuals_migration_renames_its_field(tmp_path):
    page = (ROOT / "docs" / "changing-rules.md").read_text("utf-8")
    (tmp_path / "duel.py").write_text(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1])
    rules = rulebook(load_game(tmp_path / "duel.py"))
    state = migrate(rules, msgspec.msgpack.encode({"seats": 2, "lives": [1, 2]}), revision=1)
    assert rules.unpack(state).health == [1, 2]


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_index_leads_to_every_page():
    index, gateways = ROOT / "docs" / "README.md", ROOT / "docs" / "gateways" / "README.md"
    linked = {
        page.parent / path
        for page in (PAGES[0], index, gateways)
        for path in re.findall(r"\]\(([^)#]+)", prose(page))
        if page != PAGES[0] or path == "docs/README.md"
    }
    assert [page for page in PAGES[1:] if page not in linked] == []
