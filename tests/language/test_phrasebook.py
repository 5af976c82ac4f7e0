import pytest
from markupsafe import Markup

from turnhall.language import tr, trc, trn
from turnhall.language.languages import Languages
from turnhall.language.markup import MARKS
from turnhall.language.phrases import speaking
from turnhall.language.po_files import BadTranslation, read_phrasebook
from turnhall.language.tags import best_of

FRENCH = """
msgid "{name} wins"
msgstr "<{name}> gagne"

msgid "{name} wins with {hand}"
msgstr "Avec {hand}, {name} gagne"

msgid "a wolf"
msgid_plural "{count} wolves"
msgstr[0] "{count} loup"
msgstr[1] "{count} loups"

msgctxt "verb"
msgid "Draw"
msgstr "Piocher"

msgid "Draw"
msgstr "Nulle"

#, fuzzy
msgid "Unsure"
msgstr "Pas sûr"

msgid "Unfinished"
msgstr ""
"""


def book_of(folder, text=FRENCH, name="fr.po", **writing):
    (folder / name).write_text(text, **{"encoding": "utf-8"} | writing)
    return read_phrasebook(folder / name)


def test_marked_text_is_english_unless_a_language_is_being_spoken(tmp_path):
    def say():
        return [trn("a wolf", "{count} wolves", n) for n in (0, 1, 2000)], trc("verb", "Draw")

    with speaking(book_of(tmp_path)):
        assert say() == (["0 loup", "1 loup", "2\u202f000 loups"], "Piocher")
        assert [*map(tr, ("Draw", "Unsure", "Unfinished"))] == ["Nulle", "Unsure", "Unfinished"]
    assert say() == (["0 wolves", "a wolf", "2,000 wolves"], "Draw")


def test_a_value_is_never_read_as_a_blank_or_as_markup(tmp_path):
    assert tr("{a} and {b}", a="{b}", b="{a.__class__}") == "{b} and {a.__class__}"
    with speaking(book_of(tmp_path)):
        assert MARKS["tr"]("{name} wins", name="<i>") == "&lt;&lt;i&gt;&gt; gagne"
        assert MARKS["tr"]("{name} wins", name=Markup("<b>A</b>")) == "&lt;<b>A</b>&gt; gagne"


@pytest.mark.parametrize(
    ("english", "french"),
    [
        ("Draw", "Nulle"),
        ("Draw wins", "<Draw> gagne"),
        ("Ann wins with 1,200", "Avec 1\u202f200, Ann gagne"),
        ("a wolf", "1 loup"),
        ("A wolf", "1 loup"),
        ("0 wolves", "0 loup"),
        ("3 wolves", "3 loups"),
        ("grey wolves", "grey wolves"),
        (" wins", " wins"),
        ("12,345", "12\u202f345"),
        ("1,2", "1,2"),
    ],
)
def test_finished_text_is_recognised(tmp_path, english, french):
    assert book_of(tmp_path).translate(english) == french


@pytest.mark.parametrize(
    "writing",
    [{"encoding": "utf-8-sig"}, {"encoding": "utf-16"}, {"newline": "\r\n"}, {"name": "FR_ca.PO"}],
)
def test_a_file_is_read_however_it_was_saved(tmp_path, writing):
    assert book_of(tmp_path, **writing).entries == book_of(tmp_path).entries


@pytest.mark.parametrize(
    ("text", "name", "cause"),
    [
        ('msgid "{a} wins"\nmsgstr "{b} gagne"', "fr.po", "line 1: .* lacks {a}"),
        ('msgid "Go"\nmsgstr "Va {a}"', "fr.po", "has an unknown {a}"),
        ('msgid "Go"\nVa', "fr.po", "line 2"),
        ('msgid ""\nmsgstr "Plural-Forms: nplurals=2; plural=alert(1);\\n"', "fr.po", "plural"),
        (FRENCH, "notes.po", "no language 'notes'"),
    ],
)
def test_a_bad_file_stops_the_start_and_is_named(tmp_path, text, name, cause):
    (tmp_path / "translations").mkdir()
    (tmp_path / "translations" / name).write_text(text, "utf-8")
    with pytest.raises(BadTranslation, match=f"{name}.*{cause}"):
        Languages({"mine": [tmp_path]})


@pytest.mark.parametrize(
    ("header", "chosen"),
    [
        ("", "en"),
        ("*", "en"),
        ("fr-CA,fr;q=0.9,en;q=0.8", "fr"),
        ("de, en;q=0.5, ES ; q=0.7", "es"),
        ("en-GB,fr", "en"),
        ("zh-CN", "zh-Hans"),
        ("zh-TW,en;q=0.5", "en"),
        ("fr;q=0,de", "en"),
    ],
)
def test_a_browser_gets_the_language_that_it_likes_most(header, chosen):
    assert best_of(["en", "fr", "es", "zh-Hans"], header) == chosen


def test_a_game_can_bring_a_language_and_inherit_a_translation(tmp_path):
    for game, text in (
        ("base", 'msgid "A"\nmsgstr "1"\n\nmsgid "B"\nmsgstr "2"'),
        ("own", 'msgid "B"\nmsgstr "3"'),
    ):
        (tmp_path / game / "translations").mkdir(parents=True)
        (tmp_path / game / "translations" / "de.po").write_text(text)
    languages = Languages({"own": [tmp_path / "own", tmp_path / "base"], "other": []})

    assert languages.names["de"] == "Deutsch"
    assert languages.choose(None, "de-AT") == languages.choose("DE", "en") == "de"
    assert languages.choose("xx", "de") == "de"
    assert [*map(languages.phrasebook("de", "own").message, "AB")] == ["1", "3"]
    assert languages.phrasebook("de", "other").message("A") == "A"
    assert languages.phrasebook("de").message("A") == "1"
    assert "de" not in Languages({}).names
