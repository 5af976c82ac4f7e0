"""What an operator chooses."""

import logging
import math
import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeAlias
from urllib.parse import urlsplit
from uuid import UUID

from msgspec import Struct

from turnhall.hall.catalogue import Catalogue
from turnhall.language.languages import Languages
from turnhall.protocol.text import fold
from turnhall.rules.errors import BadGame
from turnhall.rules.game import Game
from turnhall.rules.loading import installed_games, is_shipped, load_game
from turnhall.server.boards import edition_of
from turnhall.server.brand import Brand
from turnhall.server.signin.settings import Oidc, Smtp
from turnhall.store.backups.rotation import Schedule
from turnhall.web.game_files import folders_of

GameSource: TypeAlias = type[Game[Any]] | str | os.PathLike[str]

log = logging.getLogger(__name__)


class HostUser(Struct, frozen=True):
    """One of a host application's own users. To Turnhall their id is `host:` and this `id`."""

    id: str | int | UUID
    name: str


class Config(Struct, frozen=True):
    games: Catalogue
    languages: Languages
    brand: Brand
    db: str | os.PathLike[str]
    root_path: str
    allow_origins: frozenset[str]
    rate_limits: bool
    identify: Callable[[Any], Any] | None = None
    on_finish: Callable[[Any], Any] | None = None
    workers: int | None = None
    backups: Schedule | None = None
    guest_days: int = 30
    registration: bool = True
    guests: bool = True
    chat: bool = True
    push_services: tuple[str, ...] = ()
    site_url: str = ""
    smtp: Smtp | None = None
    oidc: Oidc | None = None


def read_games(named: Iterable[GameSource], only: bool = False) -> Catalogue:
    """The games named and, unless `only`, the installed ones that have other names.

    Raises `BadGame`.
    """
    games = [game if isinstance(game, type) else load_game(game) for game in named]
    if only and not games:
        raise BadGame(
            "--only serves just the games that are named, and none is. "
            f"Give the path of a .py file, or one of: {', '.join(installed_games())}."
        )
    if only:
        return _catalogue_of(games)
    replaced = {fold(game.name) for game in Catalogue(games)}
    installed = []
    for name in installed_games():
        try:
            installed.append(load_game(name))
        except BadGame as error:
            log.warning("Leaving out an installed game. %s", error)
    authors = {fold(game.name) for game in installed if not is_shipped(game.__module__)}
    for game in installed:
        gives_way = is_shipped(game.__module__) and fold(game.name) in authors
        if not (gives_way or fold(game.name) in replaced):
            games.append(game)
    return _catalogue_of(games)


def _catalogue_of(games: Iterable[type[Game[Any]]]) -> Catalogue:
    catalogue = Catalogue(games)
    for game in catalogue:
        game.edition = edition_of(game)
    return catalogue


def read_languages(games: Catalogue) -> Languages:
    return Languages({game.name: folders_of(game.rules.game) for game in games})


def read_backups(
    folder: str | os.PathLike[str] | None, hours: float | None, keep: int | None
) -> Schedule | None:
    if folder is None and hours is None and keep is None:
        return None
    if folder is None or not os.fspath(folder).strip():
        raise ValueError("Scheduled backups need a folder: give --backup-folder, or backup_folder.")
    hours, keep = 24 if hours is None else hours, 7 if keep is None else keep
    if not 1 <= hours * 3600 < math.inf:
        raise ValueError(f"Backups must be at least a second apart, not {hours!r} hours.")
    if not isinstance(keep, int) or keep < 1:
        raise ValueError(f"The number of backups to keep must be 1 or more, not {keep!r}.")
    return Schedule(Path(os.fspath(folder).strip()).expanduser().resolve(), hours * 3600, keep)


def read_guest_days(days: int) -> int:
    if not isinstance(days, int) or not 0 <= days <= 36_500:
        raise ValueError(
            f"Unused guests are kept for 1 to 36500 whole days, or 0 for ever, not {days!r}."
        )
    return days


def read_root_path(path: str) -> str:
    path = path.strip().strip("/")
    if not re.fullmatch(r"([\w.~-]+(/[\w.~-]+)*)?", path, re.ASCII):
        raise ValueError(f"The root path must be a plain path such as /games, not {path!r}.")
    return path and f"/{path}"


def read_origin(origin: str) -> str:
    """As a browser would send it: in lower case, with no path and no default port."""
    parts = urlsplit(origin.strip().lower())
    if not (parts.scheme and parts.netloc) or parts.path.strip("/") or "*" in origin:
        raise ValueError(f"An origin looks like https://example.com, not {origin!r}.")
    default = {"http": ":80", "https": ":443"}.get(parts.scheme, "")
    return f"{parts.scheme}://{parts.netloc.removesuffix(default)}"
