"""Which installed game is served, when an author's has the name of one that Turnhall ships."""

import sys

import pytest

from tests.support.duel import DUEL
from turnhall.server.config import read_games


@pytest.mark.parametrize("entry_point", ["village", "my_village"])
def test_an_authors_game_keeps_its_name(tmp_path, monkeypatch, entry_point):
    (tmp_path / "my_village.py").write_text(DUEL.replace("Duel", "Village"))
    (info := tmp_path / "my_village-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: my_village")
    (info / "entry_points.txt").write_text(f"[turnhall.games]\n{entry_point} = my_village:Village")
    monkeypatch.setattr(sys, "path", [*sys.path, str(tmp_path)])
    try:
        games = read_games([])
    finally:
        sys.modules.pop("my_village", None)
    assert games.find("village").rules.game.__module__ == "my_village"
    assert games.get("holdem")
