import pytest

from turnhall.protocol.refusal import Refusal
from turnhall.protocol.text import fold, read_line, read_name


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Ada", "aDA"),
        ("Zo\u00eb", "ZOE\u0308"),
        ("Stra\u00dfe", "STRASSE"),
        ("Ada", "\uff21\uff44\uff41"),
        ("Ada", "\U0001d400da"),
        ("Ada L", " ada \u00a0 l\n"),
        ("\u0130pek", "ipek"),
        ("\u0131\u015f\u0131k", "I\u015eIK"),
        ("Ada", "A\u200bd\u200da\ufe0f"),
    ],
)
def test_names_that_differ_only_in_form_are_the_same(one, other):
    assert fold(read_name(one)) == fold(read_name(other))


def test_plain_text_has_the_key_that_it_has_with_an_unseen_character():
    for text in (f" {chr(code)}I  x{chr(code)}" for code in range(128)):
        assert fold(text) == fold(f"{text}\u200b")


@pytest.mark.parametrize("name", ["", "   ", "\t\n", "\u200b", "\u3164", "\u2800", "\x00"])
def test_a_name_must_be_visible(name):
    with pytest.raises(Refusal, match="cannot be empty"):
        read_name(name)


def test_a_name_keeps_its_letters_and_loses_its_controls():
    assert read_name(" <b>\u00c9mile</b>\x1b\u202e ") == "<b>\u00c9mile</b>"
    with pytest.raises(Refusal, match="up to 32"):
        read_name("x" * 33)
    with pytest.raises(Refusal, match="reserved"):
        read_name("deleted  PLAYER")


@pytest.mark.parametrize(
    "name",
    [
        *("Strong bot", "bot", "Easy_Bot", "Medium bot 2", "Bot (strong)", "Strong bot #7KQ2"),
        *("Str0ng b0t", "DeIeted pIayer", "Mediurn bot", "B\u00f6t", "B o t", "Bot\u3164"),
        *("\u0405tr\u043eng b\u03bft", "\u0412\u041e\u0422", "\u0299\u1d0f\u1d1b"),
    ],
)
def test_a_name_cannot_look_like_one_of_the_sites_own(name):
    with pytest.raises(Refusal, match="reserved"):
        read_name(name)


@pytest.mark.parametrize("name", ["Abbot", "Bot\u674e", "Hex bot", "bot7", "DarkMaster9999"])
def test_a_name_that_only_comes_near_is_allowed(name):
    assert read_name(name) == name


@pytest.mark.parametrize(
    "text",
    [
        "\U0001f3f4\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f",
        "\U0001f3f3\ufe0f\u200d\U0001f308 1\ufe0f\u20e3",
        "\u0645\u06cc\u200c\u0631\u0648\u0645 \u06dd\u0661",
        "\u05e9\u05dc\u05d5\u05dd C++\u200e",
        "\u182c\u1820\u1837\u180e\u1820",
        "\u1781\u17d2\u1789\u17bb\u17c6\u200b\u1791\u17c5",
    ],
    ids=["Wales", "emoji", "Persian", "Hebrew", "Mongolian", "Khmer"],
)
def test_emoji_and_scripts_keep_the_unseen_characters_that_they_need(text):
    assert read_line(text, "A message", 300) == text


def test_unseen_characters_that_spell_nothing_are_dropped():
    assert read_line("a\U000e0067\U000e007f\u200b\u200f\u202e\u2066b", "A message", 300) == "ab"
