from functools import partial

import pytest
from babel.messages.pofile import read_po

from tests.language.games import CLIMB, CLIMB_IN_FRENCH, write_game
from turnhall.kit.translating import played


@pytest.fixture(autouse=True)
def short_play(monkeypatch):
    monkeypatch.setattr(played, "unfound", partial(played.unfound, entries=30))


def entries(file):
    with file.open("rb") as data:
        return {message.id: message.string for message in read_po(data) if message.id}


def test_it_finds_all_the_text_of_a_game_that_marks_none(turnhall, tmp_path):
    code, said = turnhall("translate", write_game(tmp_path, CLIMB), "FR, zh_CN")

    assert code == 0
    assert "zh_Hans.po: 0 of 12 translated." in said
    assert entries(tmp_path / "translations" / "fr.po") == dict.fromkeys(CLIMB_IN_FRENCH, "")


def test_a_change_loses_no_translation(turnhall, tmp_path):
    game, file = write_game(tmp_path, CLIMB, CLIMB_IN_FRENCH), tmp_path / "translations" / "fr.po"
    assert turnhall("translate", game)[1].endswith("12 of 12 translated.\n")
    written = file.read_bytes()
    turnhall("translate", game)
    assert file.read_bytes() == written

    game.write_text(CLIMB.replace("Climb on", "Go up"))
    for _ in range(2):
        assert turnhall("translate", game)[1].endswith("11 of 12 translated.\n")
    game.write_text(CLIMB)
    turnhall("translate", game)
    assert entries(file) == CLIMB_IN_FRENCH


def test_a_language_that_the_site_lacks_gets_its_text_too(turnhall, tmp_path):
    turnhall("translate", write_game(tmp_path, CLIMB), "de")
    assert {"Climb on", "Skip to content"} < entries(tmp_path / "translations" / "de.po").keys()


@pytest.mark.parametrize(
    ("languages", "cause"),
    [((), "Name a language"), (("french",), "no language 'french'"), (("en-GB",), "its English")],
)
def test_a_wrong_language_is_named(turnhall, tmp_path, languages, cause):
    code, said = turnhall("translate", write_game(tmp_path, CLIMB), *languages)
    assert (code, cause in said) == (1, True)
    assert [*(tmp_path / "translations").iterdir()] == []
