"""Turn a folder of Markdown files into pages."""

import os
import unicodedata
from itertools import count, pairwise
from pathlib import Path
from textwrap import shorten
from typing import TYPE_CHECKING
from urllib.parse import quote, unquote

from markupsafe import Markup, escape
from msgspec import Struct

from turnhall.protocol.text import fold, tidy
from turnhall.server.brand.files import Files, GivenPath, linked_path, read_path, read_text

if TYPE_CHECKING:
    from markdown_it.token import Token

_SUFFIXES = ".md", ".markdown"
_MAX_DESCRIPTION = 200
# Stands for the site's prefix, which only a request knows. Markdown never lets this through.
_BASE = "\0"


class Document(Struct, frozen=True):
    title: str
    # The start of its first paragraph.
    description: str
    html: str

    def under(self, base: str) -> Markup:
        return Markup(self.html.replace(_BASE, escape(base)))


def read_documents(given: GivenPath, files: Files) -> dict[str, Document]:
    """Read a folder's pages in order, by the last part of their address. Raises `ValueError`."""
    # Imported here, so that a site with no pages starts sooner.
    from markdown_it import MarkdownIt
    from mdit_py_plugins.anchors import anchors_plugin
    from mdit_py_plugins.front_matter import front_matter_plugin

    slugs = _slugs(_markdown_files(read_path(given, "the pages")))
    markdown = MarkdownIt("js-default", {"html": False})
    markdown.use(front_matter_plugin).use(anchors_plugin, max_level=6, slug_func=_anchor)
    documents = {}
    for path, slug in slugs.items():
        tokens = markdown.parse(read_text(path, "the page"))
        for token in (each for block in tokens for each in (block, *(block.children or ()))):
            _relink(token, path, slugs, files)
            # The pages' policy refuses a style attribute, which is how a column is aligned.
            if style := token.attrs.pop("style", None):
                token.attrs["class"] = str(style).removeprefix("text-align:")
        html = markdown.renderer.render(tokens, markdown.options, {})
        if not (title := _first_text(tokens, "h1")):
            title = _title_of(path)
            html = f"<h1>{escape(title)}</h1>\n{html}"
        documents[slug] = Document(title, _description(_first_text(tokens, "p")), html)
    return documents


def _markdown_files(folder: Path) -> list[Path]:
    try:
        # A Mac leaves a hidden `._rules.md` beside each file that it copies.
        paths = [path for path in folder.iterdir() if not path.name.startswith(".")]
    except OSError as error:
        raise ValueError(f"Cannot read the folder of pages {folder}: {error.strerror}.") from None
    paths = [path for path in paths if path.suffix.lower() in _SUFFIXES and not path.is_dir()]
    if not paths:
        raise ValueError(f"The folder of pages {folder} has no Markdown file, such as rules.md.")
    paths.sort(key=lambda path: (fold(path.stem), path.name))
    return [Path(os.path.normpath(path)) for path in paths]


def _slugs(paths: list[Path]) -> dict[Path, str]:
    slugs: dict[Path, str] = {}
    for path in paths:
        slug = slug_of(path.stem) or "page"
        choices = (slug if number == 1 else f"{slug}-{number}" for number in count(1))
        slugs[path] = next(choice for choice in choices if choice not in slugs.values())
    return slugs


def slug_of(text: str) -> str:
    """Reduce text to its letters and digits, of any script, with hyphens between the words."""
    kept = (c if unicodedata.category(c)[0] in "LMN" else " " for c in fold(text))
    return "-".join("".join(kept).split())


def _anchor(heading: str) -> str:
    """Make a heading's id. The prefix keeps Board or Top from taking one of the site's own."""
    return "about-" + slug_of(heading.replace("'", "").replace("\u2019", ""))


def _relink(token: "Token", source: Path, slugs: dict[Path, str], files: Files) -> None:
    """Point a link or a picture at the address where the site serves that page or file."""
    name = {"link_open": "href", "image": "src"}.get(token.type)
    if name is None:
        return
    link, _, fragment = str(token.attrs[name]).partition("#")
    anchor = fragment and f"#{quote(_anchor(unquote(fragment)))}"
    target = linked_path(link, source)
    if link.lower().startswith("data:") or (target is None and name == "href"):
        return
    if not link:
        token.attrs[name] = anchor
    elif target and link.startswith("/"):
        token.attrs[name] = f"{_BASE}{token.attrs[name]}"
    elif target and target in slugs:
        token.attrs[name] = f"{_BASE}/pages/{quote(slugs[target])}{anchor}"
    elif (name == "src" or (target and target.suffix)) and (file := files.add_linked(link, source)):
        token.attrs[name] = f"{_BASE}/brand/{file.name}"


def _first_text(tokens: list["Token"], tag: str) -> str:
    """The words of the first such element that has any."""
    texts = (
        tidy("".join(map(_words, inline.children or ())))
        for opening, inline in pairwise(tokens)
        if opening.tag == tag and inline.type == "inline"
    )
    return next(filter(None, texts), "")


def _words(token: "Token") -> str:
    if token.type.endswith("break"):
        return " "
    return token.content if token.type in ("text", "code_inline") else ""


def _title_of(path: Path) -> str:
    words = tidy(path.stem.replace("-", " ").replace("_", " ")) or "Page"
    return words[0].upper() + words[1:]


def _description(text: str) -> str:
    # Chinese has no spaces at which to cut.
    cut = shorten(text, _MAX_DESCRIPTION, placeholder="…")
    return f"{text[: _MAX_DESCRIPTION - 1]}…" if cut == "…" else cut
