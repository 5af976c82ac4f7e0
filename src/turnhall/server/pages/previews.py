"""What a chat app shows for a link to a page.

The app keeps it, and shows it to a whole room. So it is the same whoever asks, and names players
only where the site already lists them to everyone.
"""

import re
from collections.abc import Sequence
from typing import Protocol
from urllib.parse import urlencode

from msgspec import Struct

from turnhall.language import tr, trn
from turnhall.protocol.messages import Listing
from turnhall.protocol.replies import MatchSummary, Profile
from turnhall.protocol.tournaments import TournamentListing
from turnhall.protocol.wording import listed
from turnhall.server.http.routes import HttpRequest
from turnhall.server.pages import words

HOST = re.compile(r"([\w.-]{1,253}|\[[0-9A-Fa-f:.]{2,45}\])(:[0-9]{1,5})?", re.ASCII)
_MOST_NAMED = 4


class Game(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def title(self) -> str: ...
    @property
    def summary(self) -> str: ...


class Preview(Struct, frozen=True):
    title: str
    description: str
    # Whose picture it has. With none, it has the site's.
    game: str | None = None
    # What its address keeps of the query.
    query: str = ""


def origin_of(request: HttpRequest) -> str:
    """Where the visitor found the site, or nothing if they name no host.

    `Host` can be false, but no cache may keep a page, so only its sender is misled. A proxy may
    pass on anyone's `X-Forwarded-Host`, so that is not read.
    """
    host = request.headers.get("host", "")
    scheme = "https" if request.scope.get("scheme") == "https" else "http"
    return f"{scheme}://{host}" if HOST.fullmatch(host) else ""


def of_site(name: str, games: Sequence[Game]) -> Preview:
    if len(games) == 1:
        return Preview(name, _pitch(games[0]))
    titles = _listed([game.title for game in games]) or "games"
    return Preview(name, f"Play {titles} online with friends, strangers and bots.")


def of_game(game: Game) -> Preview:
    return Preview(
        f"Play {game.title}", _pitch(game), game.name, f"?{urlencode({'seek': game.name})}"
    )


def of_study(game: Game) -> Preview:
    description = tr("Move for both sides, and see what the strong bot makes of it.")
    return Preview(tr("Study of {game}", game=game.title), description, game.name)


def of_review(game: Game, match: MatchSummary) -> Preview:
    description = of_match(game, match).description
    return Preview(tr("Review of {game}", game=game.title), description, game.name)


def of_table(game: Game, table: Listing) -> Preview:
    free = table.players.count(None)
    is_open = table.has_room
    names = [player.user.name for player in table.players if player and player.user]
    description = _sentences(
        words.terms(table),
        is_open and f"{free} of {table.seats} seats {'is' if free == 1 else 'are'} free",
        table.public and names and f"With {_listed(names)}",
    )
    title = f"Join a game of {game.title}" if is_open else f"A game of {game.title}"
    return Preview(title, f"{description} {game.summary}".strip(), game.name)


def of_match(game: Game, match: MatchSummary) -> Preview:
    names = [words.player_name(player, has_levels=False) for player in match.players]
    description = _sentences(
        words.terms(match),
        match.rated and f"Played by {_listed(names)}",
        "Step through the match, move by move",
    )
    return Preview(f"Replay of {game.title}", description, game.name)


def of_tournament(game: Game, tournament: TournamentListing, name: str, system: str) -> Preview:
    entrants = trn("{count} entrant", "{count} entrants", tournament.entrants)
    facts = " · ".join((game.title, system, words.terms(tournament), entrants))
    held = tournament.public and tr("Held by {name}.", name=tournament.organiser.name)
    return Preview(name, f"{facts}. {held or ''}".strip(), game.name)


def of_profile(site: str, person: Profile, rated: Sequence[Game]) -> Preview:
    ratings = [f"{person.ratings[game.name].rating} in {game.title}" for game in rated]
    description = _sentences(f"A player at {site}", ratings and f"Rated {_listed(ratings)}")
    return Preview(person.name, description)


def of_leaderboard(game: Game) -> Preview:
    description = f"The highest rated players of {game.title}."
    return Preview(f"{game.title} leaderboard", description, game.name)


def _pitch(game: Game) -> str:
    return f"Play {game.title} online. {game.summary}".strip()


def _listed(names: Sequence[str]) -> str:
    if len(names) > _MOST_NAMED + 1:
        names = [*names[:_MOST_NAMED], f"{len(names) - _MOST_NAMED} more"]
    return listed(names)


def _sentences(*parts: object) -> str:
    return " ".join(f"{part}." for part in parts if part)
