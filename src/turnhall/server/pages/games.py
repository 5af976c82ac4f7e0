"""Describe a game for pages and their scripts, in a reader's language."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from msgspec import Struct

from turnhall.bots.bot import Level
from turnhall.hall.catalogue import Offered, paragraphs
from turnhall.language.phrasebook import Phrasebook
from turnhall.protocol.settings import TimeControl
from turnhall.server.api.games import describe
from turnhall.server.api.variations import is_judged
from turnhall.server.pages.traits import has_chance, is_race


class Shown(Struct, frozen=True):
    """A game, as pages and their scripts need it."""

    name: str
    title: str
    icon: str
    edition: str = ""
    summary: str = ""
    how_to_play: str = ""
    seat_counts: list[int] = []
    fewest_players: int | None = None
    tick_seconds: float | None = None
    open: bool = True
    drawable: bool = True
    has_board: bool = False
    judged: bool = False
    race: bool = False
    clocks: list[TimeControl] = []
    usual_clock: TimeControl | None = None
    bot_levels: list[Level] = []
    has_chance: bool = True
    options: dict[str, Any] = {}


@lru_cache(maxsize=1024)
def shown_in(book: Phrasebook, game: Offered, icon: str) -> Shown:
    """Describe a game with its own phrasebook. Every page shares the result."""
    info, say = describe(game), book.message
    shared = {name: getattr(info, name) for name in Shown.__struct_fields__ if hasattr(info, name)}
    shared |= {"title": say(info.title), "summary": say(info.summary)}
    shared["how_to_play"] = "\n\n".join(map(say, paragraphs(info.how_to_play)))
    shared["options"] = _translated_options(info.options, say)
    return Shown(
        icon=icon,
        judged=is_judged(game.rules),
        race=is_race(game),
        has_chance=has_chance(game),
        **shared,
    )


def _translated_options(schema: Any, say: Callable[[str], str]) -> Any:
    """A JSON schema with its titles and descriptions translated, and `labels` for its choices."""
    if isinstance(schema, list):
        return [_translated_options(part, say) for part in schema]
    if not isinstance(schema, dict):
        return schema
    translated = {
        key: say(part)
        if key in ("title", "description") and isinstance(part, str)
        else _translated_options(part, say)
        for key, part in schema.items()
    }
    if isinstance(choices := schema.get("enum"), list):
        translated["labels"] = {each: say(each) for each in choices if isinstance(each, str)}
    return translated
