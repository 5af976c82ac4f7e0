"""The games that a hall offers."""

import inspect
from collections.abc import Iterable, Iterator
from typing import Any

from turnhall.bots.likeness import likeness_for
from turnhall.hall.fingerprints import fingerprint
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.settings import suited_clocks
from turnhall.protocol.text import fold
from turnhall.rules.drawing import draws, vet_drawing
from turnhall.rules.errors import BadGame
from turnhall.rules.game import Game, NoDraws
from turnhall.rules.rulebook import rulebook


class Offered:
    """A game, with the words that the site shows for it."""

    def __init__(self, game: type[Game[Any]]) -> None:
        self.rules = rulebook(game)
        vet_drawing(game)
        self.draws = draws(game)
        self.is_drawable = not issubclass(game, NoDraws)
        self.clocks = suited_clocks(self.rules)
        self.name = game.name
        self.tick_seconds = game.tick_seconds
        self.title = game.title
        own = (cls for cls in game.__mro__ if cls.__module__ != Game.__module__)
        text = next((cls.__doc__ for cls in own if issubclass(cls, Game) and cls.__doc__), "")
        self.summary, _, rest = inspect.cleandoc(text).partition("\n")
        self.how_to_play = rest.strip()
        self.likeness = likeness_for(self.rules)
        self.fingerprint = fingerprint(game)
        # Tells a client that a deploy has changed the game. A server adds the board's files to it.
        self.edition = self.fingerprint[:6].hex()


def paragraphs(text: str) -> list[str]:
    """A docstring's paragraphs, each on one line, as a translator gets them."""
    return [" ".join(part.split()) for part in text.split("\n\n") if part.strip()]


class Catalogue:
    def __init__(self, games: Iterable[type[Game[Any]]]) -> None:
        self._games: dict[str, Offered] = {}
        for game in dict.fromkeys(games):
            offered = Offered(game)
            if self._games.setdefault(fold(offered.name), offered) is not offered:
                raise BadGame(f"Two games are called {game.name!r}. Give one another `name`.")

    def __iter__(self) -> Iterator[Offered]:
        return iter(self._games.values())

    def get(self, name: str) -> Offered | None:
        return self._games.get(name) or self._games.get(fold(name[:200]))

    def find(self, name: str) -> Offered:
        game = self.get(name)
        if game is None:
            names = ", ".join(offered.name for offered in self)
            raise Refusal("not_found", f"There is no game {name[:40]!r} here. There is {names}.")
        return game

    def fingerprints(self) -> dict[str, bytes]:
        return {game.name: game.fingerprint for game in self}
