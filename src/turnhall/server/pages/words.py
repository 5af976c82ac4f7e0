"""Name a match's players and terms, as the pages show them."""

from collections.abc import Sequence

from msgspec import UNSET

from turnhall.language import tr
from turnhall.language.phrases import spoken
from turnhall.protocol.messages import Listing
from turnhall.protocol.replies import MatchPlayer, MatchSummary, Stay
from turnhall.protocol.text import DELETED_NAME
from turnhall.protocol.tournaments import TournamentListing
from turnhall.protocol.wording import bot_name, clock_name


def sitters(match: MatchSummary) -> Sequence[MatchPlayer | Stay]:
    """Everyone who had a seat. Where players come and go, some may be there more than once."""
    return match.players if match.stays is UNSET else match.stays


def player_name(player: MatchPlayer | Stay, has_levels: bool) -> str:
    if player.user:
        return player.user.name
    # site/words.js marks these names.
    return spoken().message(bot_name(player.bot, has_levels) if player.bot else DELETED_NAME)


def terms(match: MatchSummary | Listing | TournamentListing) -> str:
    stakes = tr("Rated") if match.rated else tr("Casual")
    return f"{clock_name(match.clock)} · {stakes}" if match.clock else stakes
