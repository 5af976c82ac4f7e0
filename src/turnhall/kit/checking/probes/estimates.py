"""The probe of a bot's `estimate`: it must give a number for each seat."""

from functools import cache
from typing import Any

from turnhall.bots.estimating import BadEstimate, Estimate, estimated
from turnhall.bots.finding import bot_class
from turnhall.bots.search import SearchBot, has_estimate
from turnhall.kit.checking.faults.findings import Finding
from turnhall.kit.checking.matches.scenes import Scene
from turnhall.kit.checking.source_lines import FAULTS, SourceLine, source
from turnhall.rules.vetting import overrides


def estimates_are_numbers(scene: Scene) -> None:
    game = scene.rules.game
    estimate, _ = _load(game)
    if estimate is None or scene.position.outcome:
        return
    try:
        estimated(estimate, scene.state())
    except BadEstimate as bad:
        code = getattr(estimate, "__code__", None)
        raised = bad.__cause__ and source(game).raised(bad.__cause__)
        line = raised or (code and SourceLine(code.co_filename, code.co_firstlineno))
        raise Finding(
            "estimate",
            None,
            f"The bot's {bad}",
            "Make it work for every unfinished match, with any number of seats. Where it fails, "
            "the bot moves at random.",
            lambda: line,
        ) from None


def bot_notes(game: Any) -> list[str]:
    """Why the game's bot has an estimate that goes unused, or could not be tried."""
    _, note = _load(game)
    return [note] if note else []


@cache
def _load(game: Any) -> tuple[Estimate | None, str | None]:
    try:
        bot = bot_class(game)
        if not (has_estimate(bot) and issubclass(bot, SearchBot)):
            return None, None
        if not overrides(game, "imagine"):
            return None, f"{bot.__name__}.estimate is never used, since the game has no `imagine`."
        return bot("medium", 0).estimate, None
    except FAULTS as error:
        return None, f"The game's bot does not load, so it will move at random. {error}"
