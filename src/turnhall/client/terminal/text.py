"""Make a server's text safe to show in a terminal, and put the protocol's values into words."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any

from textual.content import Content

from turnhall.bots import LEVELS, Level
from turnhall.client import GameInfo, Listing
from turnhall.protocol.wording import clock_name

HOUR = 3600
DAY = 24 * HOUR
LOW_SECONDS = 10
# Hardly anyone is rated above this, so a range that passes it is told as open.
TOP_RATING = 3000

_SEAT_FIELD = re.compile(r"(.+_)?(seat|player|owner|winner|loser|dealer|leader)|to_move")


def plain(text: str) -> str:
    """Reduce a text to one line, with no control codes and no marks that reverse its direction."""
    return "".join(
        c if c.isprintable() else " " if c.isspace() else "\ufffd"
        for c in text
        if unicodedata.category(c) != "Cf"
    )


def shown(text: str, style: str = "") -> Content:
    """Wrap a text so that it is shown as it is. Textual would read a plain `str` as markup."""
    content = Content.styled(plain(text), style) if style else Content(plain(text))
    # In a dark terminal's own colours, black chessmen would look white.
    return content if text.isascii() else content.highlight_regex("[♔-♟]", style="black on white")


def lines(parts: Sequence[Content]) -> Content:
    return Content("\n").join(parts)


def spaced(name: str) -> str:
    return name.replace("_", " ")


def has_levels(game: GameInfo | None) -> bool:
    """Whether a bot's level matters. It does not where all of a game's bots play alike."""
    return not (game and len(game.bot_levels) == 1)


def usual_level(game: GameInfo | None) -> Level | None:
    """The level to offer first: `medium`, or else the strongest. None if the game has no bots."""
    levels = game.bot_levels if game else LEVELS
    return "medium" if "medium" in levels else next(reversed(levels), None)


def terms(table: Listing) -> str:
    limit = table.move_limit
    timing = f"{limit / 60:g} min a move" if limit else clock_name(table.clock)
    return f"{timing} · {'Rated' if table.rated else 'Casual'}"


def rating_range(least: int, most: int) -> str:
    """Put the range of ratings that a seek accepts into words."""
    if least > 0:
        return f"rated {least} to {most}" if most < TOP_RATING else f"rated from {least}"
    return f"rated up to {most}" if most < TOP_RATING else "any rating"


def time_left(seconds: float) -> str:
    whole = int(seconds)
    if whole >= DAY:
        return f"{whole // DAY}d {whole % DAY // HOUR}h"
    if whole >= HOUR:
        return f"{whole // HOUR}h {whole % HOUR // 60:02}m"
    tenths = f".{int(seconds * 10) % 10}" if whole < LOW_SECONDS else ""
    return f"{whole // 60}:{whole % 60:02}{tenths}"


def words(value: Any, names: Sequence[str] = (), field: str = "") -> str:
    """Any value on one line: `{"type": "bid", "count": 3}` is "bid: count 3"."""

    def inner(part: Any, field: str = "") -> str:
        text = words(part, names, field)
        return f"({text})" if isinstance(part, list | dict) and " " in text else text

    match value:
        case bool():
            return "yes" if value else "no"
        case int() if _SEAT_FIELD.fullmatch(field) and value in range(len(names)):
            return names[value]
        case None | [] | "":
            return "none"
        case list():
            return ", ".join(map(inner, value))
        case {"type": str(kind), **rest}:
            return f"{spaced(kind)}: {words(rest, names)}" if rest else spaced(kind)
        case dict():
            return ", ".join(f"{spaced(k)} {inner(v, k)}" for k, v in value.items()) or "none"
        case _:
            return str(value)
