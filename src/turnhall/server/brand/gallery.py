"""The pictures that are drawn for a site: its icons, and a card for it and for each game.

Pillow is imported when the first is drawn, so that the server starts sooner.
"""

import logging
from collections.abc import Callable
from functools import partial

from turnhall.hall.catalogue import Catalogue, Offered
from turnhall.server.boards import find_file
from turnhall.server.brand.files import File
from turnhall.server.guards.billing import Bill

ICON_SIDES = 192, 512
CARD_SIZE = 1200, 630

log = logging.getLogger(__name__)


class Gallery:
    """Draws each picture when it is first wanted, and keeps it. No request adds to their number."""

    def __init__(self, logo: File, games: Catalogue) -> None:
        self._drawn: dict[str, File] = {}
        self._drawers: dict[str, Callable[[], File]] = {
            "card.png": partial(_draw_card, None, logo),
            "touch-icon.png": partial(_draw_icon, logo, 180, is_opaque=True),
        }
        for side in ICON_SIDES:
            self._drawers[f"icon-{side}.png"] = partial(_draw_icon, logo, side, is_opaque=False)
        for game in games:
            self._drawers[f"card-{game.name}.png"] = partial(_draw_card, game, logo)

    def card_of(self, game: str | None) -> str:
        """The name of a game's card, or of the site's if that game is not served."""
        name = f"card-{game}.png"
        return name if game and name in self._drawers else "card.png"

    async def get(self, name: str, bill: Bill) -> File | None:
        if name in self._drawers and name not in self._drawn:
            await bill.in_thread(partial(self._draw, name))
        return self._drawn.get(name)

    def _draw(self, name: str) -> None:
        # Those who ask together queue for one thread, and only the first need draw.
        if name not in self._drawn:
            self._drawn[name] = self._drawers[name]()


def _draw_icon(logo: File, side: int, *, is_opaque: bool) -> File:
    from turnhall.server.brand.pictures import draw_icon

    return draw_icon(logo, side, is_opaque=is_opaque)


def _draw_card(game: Offered | None, logo: File) -> File:
    from turnhall.server.brand.pictures import draw_card, read_picture

    icon = logo
    if game and (path := find_file(game, "icon.svg")):
        try:
            icon = read_picture(path, "the icon")
        except ValueError as error:
            log.warning("Links to %s will show the logo. %s", game.name, error)
    return draw_card(icon, None if icon == logo else logo, CARD_SIZE)
