"""The owner's Markdown pages."""

import os

import pytest

from tests.support.client import Client
from tests.support.own_site import Html, own_site_flags
from tests.support.server import Server
from turnhall.server.brand.documents import read_documents
from turnhall.server.brand.files import Files

ODD_NAMES = "login.md", "api.md", "100% sure?.Markdown", "規則.md", "#.md", "C.md", "c++.md"


@pytest.fixture(scope="module")
def reader(tmp_path_factory):
    folder = tmp_path_factory.mktemp("documents")
    flags = own_site_flags(folder)
    for name in (*ODD_NAMES, "._rules.md", "notes.txt"):
        (folder / "pages" / name).write_text(f"The file `{name}`", "utf-8")
    with Server(folder, "--only", "war", *flags) as server:
        yield Client(server)


def document(folder, data, name="page.md"):
    (folder / name).write_bytes(data)
    [only] = read_documents(folder, Files()).values()
    return only


def test_the_footer_links_to_each_page_whatever_its_file_is_called(reader):
    footer = Html(reader.request("GET", "/nowhere").text.partition("<footer")[2])
    pages = [Html(reader.request("GET", link).text) for link in footer.all("a", "href")]
    assert [text for _, text in footer.texts] == [
        *("#", "100% sure?", "Api", "C", "C++", "Login", "How to play", "Terms of use", "規則")
    ]
    shown = {text for page in pages for tag, text in page.texts if tag == "code"}
    assert shown == set(ODD_NAMES)


def test_a_page_shadows_none_of_ours(reader):
    assert "password" in Html(reader.request("GET", "/login").text).all("input", "type")


def test_an_address_in_another_spelling_leads_to_the_page(reader):
    reply = reader.request("GET", "/pages/Terms of Use")
    assert reply.headers["location"] == "/pages/terms-of-use"


def test_links_and_pictures_lead_to_where_the_site_serves_them(reader):
    page = Html(reader.request("GET", "/pages/rules").text.partition("<article")[2])
    path, anchor = page.all("a", "href")[0].split("#")
    assert anchor in Html(reader.request("GET", path).text).all("h2", "id")
    [picture] = page.all("img", "src")
    assert reader.request("GET", picture).headers["content-type"] == "image/png"
    assert "board" not in page.all("h2", "id")


@pytest.mark.parametrize(
    "path",
    ["pages/notes.txt", "pages/pictures/unused.png", "brand/unused.png", "pages/..%2Flogo.png"],
)
def test_nothing_else_in_the_folder_is_served(reader, path):
    assert reader.request("GET", f"/{path}").status_code == 404


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_from_windows_is_read(tmp_path, encoding):
    text = "---\r\nauthor: me\r\n---\r\n# Règles\r\n\r\nOne\r\ntwo.\r\n"
    page = document(tmp_path, text.encode(encoding))
    assert (page.title, page.description) == ("Règles", "One two.")
    assert "author" not in page.html


def test_a_file_in_another_encoding_is_named(tmp_path):
    with pytest.raises(ValueError, match=r"page\.md\. Line 2 is not UTF-8"):
        document(tmp_path, "# Rules\nRègles".encode("latin-1"))


def test_a_file_name_that_is_not_text_still_gives_a_page(tmp_path):
    assert document(tmp_path, b"", os.fsdecode(b"r\xe8gles.md")).title == "Rgles"


def test_html_stays_text(tmp_path):
    text = b"# <i>x</i>\n<script>alert(1)</script> [a](javascript:alert(1)) <img onerror=x> \0&#0;"
    html = document(tmp_path, text).under("/prefix")
    assert [tag for tag, _ in Html(html).elements] == ["h1", "p"]
    assert "&lt;script&gt;" in html
    assert "/prefix" not in html


def test_links_into_the_site_keep_its_prefix_and_others_are_left(tmp_path):
    text = b"[a](/live?game=war) [b](https://example.com/a.md#top) [c](mailto:a@example.com)"
    links = Html(document(tmp_path, text).under("/games")).all("a", "href")
    assert links == ["/games/live?game=war", "https://example.com/a.md#top", "mailto:a@example.com"]


def test_a_picture_that_will_not_load_is_in_the_log(tmp_path, caplog):
    document(tmp_path, b"![](gone.png) ![](https://example.com/a.png)")
    assert "gone.png: No such file" in caplog.text
    assert "nothing from other sites" in caplog.text


@pytest.mark.parametrize("word", ["word ", "字"])
def test_a_long_first_paragraph_is_cut(tmp_path, word):
    description = document(tmp_path, (word * 500).encode()).description
    assert (190 < len(description) <= 200, description[-1]) == (True, "…")
