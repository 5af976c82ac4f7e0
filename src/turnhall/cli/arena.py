"""`turnhall arena`"""

import json as jsonlib
import sys
from collections.abc import Sequence
from contextlib import ExitStack, redirect_stdout
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

from turnhall.cli.common import fail, plain

if TYPE_CHECKING:
    from turnhall.bots.arena import Conditions, MatchResult, Tournament

MOST_BOTS = 16
MOST_SECONDS = 3600
MOST_MATCHES = 1_000_000


def arena(
    game: str,
    /,
    *bots: str,
    matches: int = 40,
    seconds: float = 0.05,
    seats: int | None = None,
    option: Annotated[tuple[str, ...], Parameter(negative=())] = (),
    opening: int | None = None,
    seed: int = 0,
    json: Annotated[bool, Parameter(negative=())] = False,
) -> None:
    """Play bots against each other, and print their ratings. Ctrl-C prints the results so far.

    Parameters
    ----------
    game
        An installed game's name, or the path of its Python file.
    bots
        Each is a level (such as random, easy, medium or strong), FILE.py:Class, or gtp:COMMAND
        for a Hex engine. With none, easy, medium and strong play. The last fills any seats
        left over.
    matches
        How many for each pairing.
    seconds
        The time for each move.
    seats
        How many play in a match, if the game allows a choice.
    option
        One of the game's options, as NAME=VALUE. May be repeated.
    opening
        How many first moves are random. 1 for a game with no secrets, and otherwise 0.
    seed
        Chooses the deals and the openings.
    json
        Print the results as JSON.
    """
    from turnhall.bots.arena import BadEntrant, Tournament, enter
    from turnhall.bots.arena.report import Report
    from turnhall.rules.errors import BadGame, BadOptions

    bots = bots or ("easy", "medium", "strong")
    _check("The number of bots", len(bots), 1, MOST_BOTS)
    _check("--matches", matches, 1, MOST_MATCHES)
    _check("--seconds", seconds, 0.001, MOST_SECONDS)
    _check("--opening", opening or 0, 0, 1000)
    # Whatever a game or a bot prints must not land among the results.
    with redirect_stdout(sys.stderr), ExitStack() as engines:
        try:
            conditions = _conditions(game, option, seats, seconds, opening)
            entrants = []
            for text in bots:
                entrants.append(enter(conditions.game, text))
                engines.callback(entrants[-1].close)
        except (BadGame, BadOptions, BadEntrant) as error:
            fail(error)
        tournament = Tournament(conditions, entrants, matches, seed)
        history, status = _play(tournament)
    if history:
        report = Report.of(conditions, [plain(entrant.name) for entrant in entrants], history)
        print(report.json() if json else plain(report.text()))
    if status:
        raise SystemExit(status)


def _check(name: str, value: float, least: float, most: float) -> None:
    if not least <= value <= most:
        fail(f"{name} must be from {least:,} to {most:,}, not {value}.")


def _conditions(
    game: str, options: Sequence[str], seats: int | None, seconds: float, opening: int | None
) -> "Conditions":
    from turnhall.bots.arena import Conditions
    from turnhall.rules.loading import load_game
    from turnhall.rules.rulebook import rulebook

    rules = rulebook(load_game(game))
    if not rules.game.refereed:
        fail(f"The rules of {rules.game.name} are in its clients, so it has no bots.")
    chosen = rules.read_options(dict(map(_read_option, options)))
    opening = int(rules.has_one_view) if opening is None else opening
    return Conditions(rules.game, chosen, rules.read_seats(seats), seconds, opening)


def _read_option(text: str) -> tuple[str, Any]:
    name, equals, value = (part.strip() for part in text.partition("="))
    if not equals:
        fail(f"Write an option as NAME=VALUE, not {text!r}.")
    try:
        return name, jsonlib.loads(value.lower() if value.isalpha() else value)
    except (ValueError, RecursionError):
        return name, value


def _play(tournament: "Tournament") -> tuple[list["MatchResult"], int]:
    """Play with a progress bar. Return the finished matches, and the exit status."""
    import traceback

    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    from turnhall.rules.errors import BadGame, RulesError

    history: list[MatchResult] = []
    console = Console(stderr=True)
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    # Drawn between matches, since a thread that drew it would take time from the bots.
    bar = Progress(*columns, console=console, auto_refresh=False)
    try:
        with bar:
            task = bar.add_task("Playing", total=len(tournament))
            bar.refresh()
            for played in tournament:
                history.append(played)
                bar.update(task, advance=1, refresh=True)
    except KeyboardInterrupt:
        print(f"Stopped after {len(history)} of {len(tournament)} matches.", file=sys.stderr)
        return history, 130
    except (BadGame, RulesError) as error:
        why = "".join(traceback.format_exception(error.__cause__)) if error.__cause__ else error
        print(plain(f"The rules failed in match {len(history) + 1}.\n{why}"), file=sys.stderr)
        return history, 1
    return history, 0
