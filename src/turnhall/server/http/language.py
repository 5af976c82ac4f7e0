"""Find a reader's language, and put refusals into it."""

from collections.abc import Mapping
from typing import Any

from turnhall.protocol.refusal import Refusal
from turnhall.server.api.variations import is_judged
from turnhall.server.http.identity import cookie_in, headers_of
from turnhall.server.site import Site

COOKIE = "language"


def language_of(site: Site, scope: Mapping[str, Any]) -> str:
    """The language of a request, or of a socket's upgrade."""
    headers = headers_of(scope)
    chosen = cookie_in(headers.get("cookie", ""), COOKIE)
    return site.config.languages.choose(chosen, headers.get("accept-language", ""))


def translated(refusal: Refusal, site: Site, language: str, table: str | None = None) -> Refusal:
    """The same refusal in this language. At a table, its words may be the game's."""
    if language == "en":
        return refusal
    languages, game = site.config.languages, site.router.game_at(table) if table else None
    book = languages.phrasebook(language, game.name if game else None)
    if not (refusal.code == "illegal_move" and book.source_of(refusal.message)):
        book = languages.phrasebook(language)
    # A record that cannot be replayed is refused with its game's reason.
    judged = (each for each in site.config.games if is_judged(each.rules))
    others = (languages.phrasebook(language, each.name) for each in judged)
    return Refusal(refusal.code, book.translate(refusal.message, others))
