"""A finished match, in the players' words."""

from turnhall.protocol.messages import Listing
from turnhall.protocol.replies import MatchPlayer, MatchSummary
from turnhall.protocol.settings import TimeControl
from turnhall.protocol.text import DELETED_NAME


def player_name(player: MatchPlayer, has_levels: bool) -> str:
    if player.user:
        return player.user.name
    if not player.bot:
        return DELETED_NAME
    return f"{player.bot.capitalize()} bot" if has_levels else "Bot"


def terms(match: MatchSummary | Listing) -> str:
    stakes = "Rated" if match.rated else "Casual"
    return f"{clock_name(match.clock)} · {stakes}" if match.clock else stakes


def clock_name(clock: TimeControl) -> str:
    if clock.days:
        return f"{clock.days} {'day' if clock.days == 1 else 'days'} a move"
    initial = clock.allowance
    start = f"{initial:g}s" if initial % 30 else f"{initial / 60:g}"
    return f"{start}+{clock.increment or 0:g}"


def verdict(places: list[int], seats: list[int]) -> str:
    """How it went for whoever held these seats."""
    if not places:
        return "Aborted"
    if len(seats) != 1:
        return "Played"
    place = places[seats[0]]
    if len(places) == 1:
        return "Done" if place == 1 else "Lost"
    if place == 1:
        return "Draw" if max(places) == 1 else "Won"
    if len(set(places)) == 2 or 1 not in places:
        return "Lost"
    return {2: "2nd", 3: "3rd"}.get(place, f"{place}th")
