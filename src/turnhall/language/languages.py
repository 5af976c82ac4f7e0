"""The languages that a site speaks: its own, and those that its games add."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path

from turnhall.language.phrasebook import ENGLISH, Phrasebook
from turnhall.language.po_files import files_in, locale_of, read_phrasebook
from turnhall.language.pseudo import pseudo_of
from turnhall.language.tags import PSEUDO, best_of, tag_of

SITE = Path(__file__).parent
# Knowing these spares a site with only English readers loading Babel.
_NAMES = {"en": "English", "es": "Español", "fr": "Français", "zh-Hans": "简体中文"}


class Languages:
    def __init__(self, games: Mapping[str, Sequence[Path]]) -> None:
        """`games` has each game's folder, and then those of the games that it extends.

        An author's files are read now, so that a bad one raises `BadTranslation` at the start.
        """
        self._site = files_in(SITE)
        self._games = {name: [*map(files_in, folders)] for name, folders in games.items()}
        self._read: dict[tuple[str, str | None], Phrasebook] = {}
        names = dict(_NAMES)
        for tag, file in self._files_of_games():
            if not file.is_relative_to(SITE.parent):
                _read_once(file)
                names.setdefault(tag, str(locale_of(tag).display_name).title())
        offered = {"en", *self._site, *(tag for tag, _ in self._files_of_games())}
        # By tag, each language's own name for itself.
        self.names = {tag: name for tag, name in names.items() if tag in offered}

    def choose(self, chosen: str | None, accept_language: str = "") -> str:
        """The reader's own choice if it is on offer, and otherwise their browser's."""
        tag = tag_of(chosen or "")
        return tag if tag in self.names or tag == PSEUDO else best_of(self.names, accept_language)

    def phrasebook(self, tag: str, game: str | None = None) -> Phrasebook:
        """The translations of the site, or of a game."""
        key = self.choose(tag), game if game in self._games else game and ""
        if key not in self._read:
            self._read[key] = self._gather(*key)
        return self._read[key]

    def _gather(self, tag: str, game: str | None) -> Phrasebook:
        if game is not None:
            files = [each for found in self._games.get(game, ()) for each in found.items()]
        elif tag in self._site or tag in ("en", PSEUDO):
            files = [*self._site.items()]
        else:
            # The file that adds a language has the site's text too.
            files = self._files_of_games()
        if tag == PSEUDO:
            return pseudo_of(_read_once(file) for _, file in files)
        return _merged(tag, (_read_once(file) for of, file in files if of == tag))

    def _files_of_games(self) -> list[tuple[str, Path]]:
        return [each for found in self._games.values() for files in found for each in files.items()]


def _merged(tag: str, phrasebooks: Iterable[Phrasebook]) -> Phrasebook:
    """Where two translate the same message, the first counts."""
    first, *rest = [*phrasebooks] or [ENGLISH]
    entries = {key: entry for each in (*rest[::-1], first) for key, entry in each.entries.items()}
    return Phrasebook(tag, entries, first.plural, first.thousands)


def _read_once(file: Path) -> Phrasebook:
    return _read_edition(file, file.stat().st_mtime_ns if file.exists() else 0)


@cache
def _read_edition(file: Path, _modified: int) -> Phrasebook:
    return read_phrasebook(file)
