"""Bring the translations of the site and of the shipped games up to date with their source."""

from turnhall.kit.translating.game_text import game_messages
from turnhall.kit.translating.shipped import LANGUAGES, shipped_games
from turnhall.kit.translating.site_text import site_messages
from turnhall.kit.translating.updating import update
from turnhall.language.languages import SITE


def main() -> None:
    sources = [(SITE, "Turnhall", [*site_messages()])]
    sources += [(home, game.title, game_messages(game)) for home, game in shipped_games().items()]
    for home, project, messages in sources:
        for language in LANGUAGES:
            file, finished, total = update(home, language, project, messages, tidy=True)
            if finished < total:
                print(f"{file}: {total - finished} of {total} to translate")


if __name__ == "__main__":
    main()
