"""Nothing that the site or a shipped game shows is out of the translators' reach."""

import re
from html.parser import HTMLParser

import pytest
from jinja2 import Environment, nodes

from turnhall.kit.translating import web_text
from turnhall.kit.translating.game_text import game_messages
from turnhall.kit.translating.played import unfound
from turnhall.kit.translating.python_text import PythonText
from turnhall.kit.translating.shipped import shipped_games
from turnhall.kit.translating.site_text import site_files

GAMES = {game.name: game for game in shipped_games().values()}
READ_ATTRIBUTES = {"alt", "aria-label", "aria-description", "data-empty", "placeholder", "title"}
# Names such as SGF are the same in every language.
WORD = re.compile("[A-Za-z][a-z]")
NOTATION = "c2 swap d4 e3 …"
SENTENCE = re.compile(r"[A-Z][a-z]+( [a-z]|[.!?…])")


class Words(HTMLParser):
    def __init__(self):
        super().__init__()
        self.found = []
        self._is_code = False

    def handle_starttag(self, tag, attrs):
        self._is_code = tag in ("code", "script", "style")
        self.found += [value for name, value in attrs if name in READ_ATTRIBUTES and value]

    def handle_endtag(self, tag):
        self._is_code = False

    def handle_data(self, data):
        if not self._is_code:
            self.found.append(data.strip())


def unmarked_strings(node):
    if isinstance(node, nodes.Const) and SENTENCE.match(str(node.value)):
        yield node.value
    elif not (
        isinstance(node, nodes.Call) and re.match("tr[nc]?$", vars(node.node).get("name", ""))
    ):
        for child in node.iter_child_nodes():
            yield from unmarked_strings(child)


def bare_text(template):
    jinja, words = Environment(), Words()
    words.feed(" ".join(text for _, kind, text in jinja.lex(template) if kind == "data"))
    words.close()
    plain = [text for text in words.found if WORD.search(text) and text != NOTATION]
    return [*plain, *unmarked_strings(jinja.parse(template))]


def test_bare_text_is_told_from_marked_text():
    template = """<p title="Hint" class="wide">{{ tr("All is well.") }} Oops <code>ls</code></p>
        <img alt="{{ tr('A cat') }}">{{ field("Your name", "name") }}{# A remark. #} Bye"""
    assert bare_text(template) == ["Hint", "Oops", "Bye", "Your name"]


def test_no_template_has_bare_text():
    bare = {file.name: bare_text(file.read_text("utf-8")) for file in site_files(".html")}
    assert {name: texts for name, texts in bare.items() if texts} == {}


@pytest.mark.parametrize(
    ("suffix", "find"), [(".js", web_text.in_script), (".html", web_text.in_template)]
)
def test_every_mark_is_extracted(suffix, find):
    """One whose text is not a literal would be missed."""
    for file in site_files(suffix):
        source = file.read_text("utf-8")
        marks = re.findall(r"(?<![\w.])tr(?:n|c|Nodes)?\(", source)
        if marks and file.name != "language.js":
            assert len([*find(source.replace("Refusal(", "("), "")]) == len(marks), file


def test_a_scripts_refusal_is_found_with_or_without_a_mark():
    source = 'new Refusal("a", tr("Marked.")); new Refusal("b", "Bare."); new Refusal(code, why);'
    assert [message.text for message in web_text.in_script(source, "")] == ["Marked.", "Bare."]


def test_a_refusal_is_found_through_the_name_that_holds_it():
    source = """
WHY = "No way"
WHY = WHY + " at all."
def one(name):
    why = f"{name} is away."
    raise Refusal("forbidden", why)
def other(why):
    raise Refusal("forbidden", why if why else WHY)
"""
    found = [message.text for message in PythonText(source, "").marked()]
    assert found == ["{name} is away.", "No way at all."]


@pytest.mark.parametrize("name", GAMES)
def test_a_game_shows_only_text_that_its_files_tell(name):
    assert unfound(GAMES[name], game_messages(GAMES[name]), entries=150) == []
