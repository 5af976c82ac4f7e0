"""Turn what was typed into something that makes a bot for each match."""

import os
import shlex
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from msgspec import Struct

from turnhall.bots.arena.engine import EngineFault, GtpEngine
from turnhall.bots.arena.gtp import GtpBot
from turnhall.bots.bot import LADDER, Bot
from turnhall.bots.finding import bot_in_file, make
from turnhall.rules.errors import BadGame
from turnhall.rules.game import Game


class BadEntrant(ValueError):
    """A bot that cannot take part. The message names the cause."""


class Entrant(Struct, frozen=True):
    name: str
    # Makes a bot from a seed.
    new: Callable[[int], Bot]
    close: Callable[[], None] = lambda: None


def enter(game: type[Game[Any]], text: str) -> Entrant:
    """Make an entrant from a level, `FILE.py:Class`, `FILE.py` or `gtp:COMMAND`.

    The bot is started once as a test. Raises `BadEntrant`.
    """
    text = text.strip()
    try:
        if text.lower().startswith("gtp:"):
            return _engine(game, text[len("gtp:") :])
        if text.lower() in LADDER:
            entrant = Entrant(text.lower(), partial(make, game, text))
        else:
            entrant = _class(game, text)
        entrant.new(0).prepare()
    except BadEntrant:
        raise
    except (BadGame, EngineFault) as error:
        raise BadEntrant(f"{text}: {error}") from error
    except (Exception, SystemExit) as error:
        raise BadEntrant(f"{text} could not start: {error!r}") from error
    return entrant


def _class(game: type[Game[Any]], text: str) -> Entrant:
    file, _, name = (text, "", "") if text.lower().endswith(".py") else text.rpartition(":")
    if not file.lower().endswith(".py"):
        raise BadEntrant(
            f"There is no bot {text!r}. Give a level ({', '.join(LADDER)}), "
            "FILE.py:Class, or gtp:COMMAND."
        )
    bot = bot_in_file(game, Path(file), name.strip())
    return Entrant(bot.__name__, partial(bot, "strong"))


def _engine(game: type[Game[Any]], command: str) -> Entrant:
    if game.name != "hex":
        raise BadEntrant(f"A GTP engine can play hex, but not {game.name}.")
    # On Windows, splitting keeps backslashes. It then keeps quotes too, so they are stripped.
    words = shlex.split(command, posix=os.name != "nt")
    words = [word.strip('"') for word in words] if os.name == "nt" else words
    if not words:
        raise BadEntrant("Put the engine's command after gtp:, as in 'gtp:./engine --quiet'.")
    engine = GtpEngine(words)
    name = engine.start() or Path(words[0]).stem
    return Entrant(name, lambda seed: GtpBot(engine), engine.close)
