"""What the head, the header and the footer of every page need.

The error page has them too, so nothing here runs a game's rules.
"""

from typing import Any
from urllib.parse import quote

from msgspec import Struct

from turnhall.hall.catalogue import Catalogue, Offered
from turnhall.language import trc
from turnhall.server.api.variations import is_judged
from turnhall.server.http.routes import HttpRequest, base_of, site_of
from turnhall.server.pages import previews

# The games that come with Turnhall, in the order shown. An operator's own go before them.
_USUAL_ORDER = (
    "hex",
    "connect4",
    "tictactoe",
    "tarnwood",
    "risk",
    "holdem",
    "village",
    "war",
    "fifteen",
    "trails",
)


class Section(Struct, frozen=True):
    """A link in the header. A template in it sets `section` to its `name`."""

    name: str
    label: str
    path: str
    icon: str


def playable(games: Catalogue) -> list[Offered]:
    """The games that can be played here. The others are only relayed for other clients."""
    return sorted(
        (game for game in games if game.rules.game.refereed),
        key=lambda game: _USUAL_ORDER.index(game.name) if game.name in _USUAL_ORDER else -1,
    )


def frame_of(request: HttpRequest, preview: previews.Preview | None) -> dict[str, Any]:
    site = site_of(request)
    brand, games = site.config.brand, playable(site.hall.games)
    preview = preview or previews.of_site(brand.name, games)
    root = previews.origin_of(request) + base_of(request)
    announced = site.announcer.current
    is_new = announced and announced.id != request.cookies.get("dismissed")
    return {
        "brand": brand,
        "has": {name: getattr(site.config, name) for name in ("registration", "guests", "chat")},
        "announcement": announced if is_new else None,
        "sections": _sections(games),
        "preview": preview,
        # Without the request's query, which may name a seat.
        "address": root + quote(request.scope["path"]) + preview.query,
        "card": root + brand.picture(site.gallery.card_of(preview.game)),
    }


def _sections(games: list[Offered]) -> list[Section]:
    """The header's links, without those that would lead to nothing."""
    has_rivals = any(max(game.rules.game.seat_counts) > 1 for game in games)
    has_study = any(is_judged(game.rules) for game in games)
    sections = [
        (Section("Play", trc("section", "Play"), "/", "die"), bool(games)),
        (Section("Watch", trc("section", "Watch"), "/live", "eye"), bool(games)),
        (Section("Tournaments", trc("section", "Tournaments"), "/tournaments", "cup"), has_rivals),
        (Section("People", trc("section", "People"), "/people", "friend"), has_rivals),
        (Section("Ranks", trc("section", "Ranks"), "/leaderboards", "podium"), has_rivals),
        (Section("Study", trc("section", "Study"), "/study", "book"), has_study),
    ]
    return [section for section, is_wanted in sections if is_wanted]
