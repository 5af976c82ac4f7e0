"""An author's own site, and a reader for its pages."""

from html.parser import HTMLParser
from pathlib import Path

from PIL import Image, ImageDraw

LIARS_DICE = Path(__file__).parents[2] / "examples" / "liars_dice.py"
NAME = 'Zoë\'s <b>Dice</b> & "Co"'
RED = 200, 30, 60
RULES = """\
# How to play

Bluff *well*, and win.

## Board

| Bid | Beats |
| --- | ---: |
| two fives | 12 |

1. Roll.
2. Bid, as the [terms](Terms%20of%20use.MD#fair-play) allow.

![A cup](pictures/cup.png)
"""


def own_site_flags(folder):
    """Write a logo, a stylesheet and pages, and give the flags that name them."""
    logo = Image.new("RGBA", (300, 200))
    ImageDraw.Draw(logo).ellipse((0, 0, 299, 199), RED)
    pictures = folder / "pages" / "pictures"
    pictures.mkdir(parents=True)
    logo.save(folder / "logo.png")
    logo.resize((90, 60)).save(pictures / "cup.png")
    logo.resize((9, 6)).save(pictures / "unused.png")
    (folder / "site.css").write_text(":root { --accent: light-dark(#8a2c5b, #f09ac4); }")
    (folder / "pages" / "rules.md").write_text(RULES)
    (folder / "pages" / "Terms of use.MD").write_text("Be kind.\n\n## Fair play\n")
    files = {"--logo": "logo.png", "--css": "site.css", "--pages": "pages"}
    return ["--site-name", NAME, *(f"{flag}={folder / file}" for flag, file in files.items())]


class Html(HTMLParser):
    """`elements` holds each tag with its attributes, and `texts` each text with its tag."""

    def __init__(self, html):
        super().__init__()
        self.elements, self.texts = [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, text):
        if self.elements and text.strip():
            self.texts.append((self.elements[-1][0], text.strip()))

    def all(self, tag, attribute):
        return [
            given[attribute] for each, given in self.elements if each == tag and attribute in given
        ]

    def link(self, rel):
        return [given["href"] for _, given in self.elements if given.get("rel") == rel][-1]

    @property
    def title(self):
        return next(text for tag, text in self.texts if tag == "title")

    @property
    def preview(self):
        metas = (given for tag, given in self.elements if tag == "meta" and "content" in given)
        named = {given.get("property") or given["name"]: given["content"] for given in metas}
        return {name: text for name, text in named.items() if name.startswith(("og:", "twitter:"))}
