"""Bring the translations of the site and of the shipped games up to date with their source."""

from turnhall.hall.catalogue import Offered
from turnhall.kit.translating.game_text import game_messages
from turnhall.kit.translating.site_text import site_messages
from turnhall.kit.translating.updating import update
from turnhall.language.languages import SITE
from turnhall.rules.loading import installed_games, load_game
from turnhall.web.game_files import folders_of

LANGUAGES = "es", "fr", "zh-Hans"


def main() -> None:
    sources = [(SITE, "Turnhall", [*site_messages()])]
    for game in map(Offered, map(load_game, installed_games())):
        home = folders_of(game.rules.game)[0]
        if game.rules.game.refereed and home.is_relative_to(SITE.parent):
            sources.append((home, game.title, game_messages(game)))
    for home, project, messages in sources:
        for language in LANGUAGES:
            file, finished, total = update(home, language, project, messages, tidy=True)
            if finished < total:
                print(f"{file}: {total - finished} of {total} to translate")


if __name__ == "__main__":
    main()
