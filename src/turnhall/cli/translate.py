"""`turnhall translate`"""

from turnhall.cli.common import fail, plain


def translate(game: str, /, *languages: str) -> None:
    """Put a game's text in a .po file for each language, for you to translate.

    Run it again after a change: it adds what is new, and keeps your translations.

    Parameters
    ----------
    game
        An installed game's name, or the path of its Python file.
    languages
        Codes, such as fr or zh-Hans. By default, those that the game has.
    """
    from turnhall.hall.catalogue import Offered
    from turnhall.kit.translating.game_text import game_messages
    from turnhall.kit.translating.played import unfound
    from turnhall.kit.translating.site_text import site_messages
    from turnhall.kit.translating.updating import update
    from turnhall.language.languages import SITE
    from turnhall.language.po_files import files_in, locale_of
    from turnhall.language.tags import tag_of
    from turnhall.rules.errors import BadGame
    from turnhall.rules.loading import load_game
    from turnhall.web.game_files import folders_of

    try:
        offered = Offered(load_game(game))
        home = folders_of(offered.rules.game)[0]
        tags = [tag_of(name) for given in languages for name in given.replace(",", " ").split()]
        if not (tags := tags or [*files_in(home)]):
            fail(f"{offered.title} has no translations yet. Name a language, such as fr.")
        if any(locale_of(tag).language == "en" for tag in tags):
            fail("A game's own text is its English. Name another language, such as fr.")
        messages = game_messages(offered)
        messages += unfound(offered, messages)
        for tag in dict.fromkeys(tags):
            of_site = () if tag in files_in(SITE) else site_messages()
            file, finished, total = update(home, tag, offered.title, [*messages, *of_site])
            print(plain(f"{file}: {finished:,} of {total:,} translated."))
    except (BadGame, ValueError) as error:
        fail(error)
    except OSError as error:
        fail(f"Cannot write {error.filename}: {error.strerror}.")
