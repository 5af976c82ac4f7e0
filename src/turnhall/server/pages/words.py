"""Name a match's players and terms, as the pages show them."""

from turnhall.protocol.messages import Listing
from turnhall.protocol.replies import MatchPlayer, MatchSummary
from turnhall.protocol.text import DELETED_NAME
from turnhall.protocol.wording import bot_name, clock_name


def player_name(player: MatchPlayer, has_levels: bool) -> str:
    if player.user:
        return player.user.name
    return bot_name(player.bot, has_levels) if player.bot else DELETED_NAME


def terms(match: MatchSummary | Listing) -> str:
    stakes = "Rated" if match.rated else "Casual"
    return f"{clock_name(match.clock)} · {stakes}" if match.clock else stakes
