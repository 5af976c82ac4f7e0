"""What makes a site its owner's: a name, a logo, a stylesheet and Markdown pages.

All of it is read as the server starts, so a request opens no file and a mistake shows at once.
"""

from urllib.parse import quote

from msgspec import Struct

from turnhall.hall.catalogue import Catalogue
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.text import read_line
from turnhall.server.boards import find_file
from turnhall.server.brand.documents import Document, read_documents, slug_of
from turnhall.server.brand.files import File, Files, GivenPath
from turnhall.server.brand.stylesheet import read_stylesheet
from turnhall.web import STATIC

USUAL_NAME = "Turnhall"
MAX_SITE_NAME = 60


class Brand(Struct, frozen=True):
    name: str
    logo: File
    has_own_logo: bool
    stylesheet: File | None
    # By the last part of their address.
    documents: dict[str, Document]
    files: Files

    @property
    def is_named(self) -> bool:
        return self.name != USUAL_NAME

    @property
    def slug(self) -> str:
        """The site's name, in a form that can begin the name of a downloaded file."""
        return slug_of(self.name) or "site"

    @property
    def favicon(self) -> str:
        """The path of the tab's icon. A browser would squeeze a wide logo, unless it is SVG."""
        return f"/brand/{self.logo.name}" if self.logo.is_svg else self.picture("icon-192.png")

    def picture(self, name: str) -> str:
        """The path of a gallery picture.

        It changes with the logo, since chat apps cache pictures.
        """
        return f"/pictures/{quote(name)}?v={self.logo.name[:8]}"


def read_brand(
    games: Catalogue,
    name: str | None,
    logo: GivenPath | None,
    css: GivenPath | None,
    pages: GivenPath | None,
) -> Brand:
    """Read the owner's settings. Raises `ValueError`, with a message that names the cause."""
    name, files = USUAL_NAME if name is None else _read_name(name), Files()
    picture = _default_logo(games, name) if logo is None else _read_logo(logo)
    return Brand(
        name,
        files.add(picture),
        logo is not None,
        None if css is None else read_stylesheet(css, files),
        {} if pages is None else read_documents(pages, files),
        files,
    )


def _read_name(name: str) -> str:
    try:
        return read_line(name, "The site name", MAX_SITE_NAME)
    except Refusal as refusal:
        raise ValueError(refusal.message) from None


def _read_logo(given: GivenPath) -> File:
    # Imported here, so that a site with no logo of its own starts without Pillow.
    from turnhall.server.brand.pictures import read_picture

    return read_picture(given, "the logo")


def _default_logo(games: Catalogue, name: str) -> File:
    """Choose a logo: ours goes with our name. Another site gets its only game's icon, or a die."""
    path = STATIC / ("logo.svg" if name == USUAL_NAME else "game.svg")
    icons = [find_file(game, "icon.svg") for game in games if game.rules.game.refereed]
    if name != USUAL_NAME and len(icons) == 1:
        path = icons[0] or path
    return File.of(path.read_bytes(), ".svg")
