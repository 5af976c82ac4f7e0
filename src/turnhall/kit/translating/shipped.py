"""What Turnhall ships translations of, and in which languages."""

from pathlib import Path

from turnhall.hall.catalogue import Offered
from turnhall.language.languages import SITE
from turnhall.rules.loading import installed_games, load_game
from turnhall.web.game_files import folders_of

LANGUAGES = "es", "fr", "zh-Hans"


def shipped_games() -> dict[Path, Offered]:
    """The games that come with Turnhall and are played on its pages, by their folders."""
    games = [Offered(load_game(name)) for name in installed_games()]
    homes = {folders_of(game.rules.game)[0]: game for game in games if game.rules.game.refereed}
    return {home: game for home, game in homes.items() if home.is_relative_to(SITE.parent)}
