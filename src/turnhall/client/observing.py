"""Turn a state from the server into the `Observation` that a bot takes."""

import os
from typing import Any, get_type_hints

import msgspec

from turnhall import BadGame, Game, Observation, load_game
from turnhall.client.messages import Room, State, Timer
from turnhall.rules.loading import installed_games
from turnhall.rules.rulebook import Rulebook, rulebook

# A bot spends no more than this share of its clock on a move.
_CLOCK_SHARE = 1 / 20
# A deadline is for one move alone.
_DEADLINE_SHARE = 1 / 3


def find_rules(name: str, given: str | os.PathLike[str] | type[Game[Any]] | None) -> Rulebook:
    # A server must never choose a file to run.
    if given is None and name not in installed_games():
        raise BadGame(f"The game {name!r} is not installed. Pass its class or its file as `game`.")
    rules = rulebook(given if isinstance(given, type) else load_game(given or name))
    if rules.game.name != name:
        raise BadGame(f"This table plays {name!r}, not {rules.game.name!r}.")
    return rules


def observe(rules: Rulebook, room: Room, state: State) -> Observation:
    """Make a bot's observation. The view is decoded as the type that the game's `view` returns."""
    game, encode = rules.game, msgspec.json.encode
    shape = game if rules.has_one_view else get_type_hints(game.view).get("return", Any)
    try:
        view = msgspec.json.decode(encode(state.view), type=shape)
    except msgspec.ValidationError as error:
        raise BadGame(f"The server's rules of {game.name} differ from yours: {error}.") from None
    assert state.seat is not None
    options, moves = rules.read_options(room.options), rules.read_moves(encode(state.moves))
    return Observation(game, options, state.seat, view, moves, tuple(state.empty))


def thinking_time(rules: Rulebook, state: State, timers: list[Timer], wanted: float) -> float:
    if rules.game.tick_seconds:
        return min(wanted, rules.game.tick_seconds / 3)
    for timer in timers:
        if timer.seat in (None, state.seat):
            wanted = min(wanted, timer.left * (_CLOCK_SHARE if timer.label else _DEADLINE_SHARE))
    if state.clocks and state.seat is not None:
        return min(wanted, state.clocks[state.seat] * _CLOCK_SHARE)
    return wanted
