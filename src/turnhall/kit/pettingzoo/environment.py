"""A match behind PettingZoo's turn-by-turn (AEC) interface."""

import os
import warnings
from collections.abc import Callable, Iterable, Mapping
from copy import deepcopy
from math import inf
from operator import index
from random import Random
from typing import Any, Self, SupportsIndex

import msgspec
import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray
from pettingzoo import AECEnv  # type: ignore[import-untyped]

from turnhall.bots.sandbox import rewards
from turnhall.kit.pettingzoo.layout import LARGEST, layout
from turnhall.rules.entry import Entry
from turnhall.rules.errors import IllegalMove
from turnhall.rules.game import Game
from turnhall.rules.loading import load_game
from turnhall.rules.match import SEED_BYTES
from turnhall.rules.native import to_json
from turnhall.rules.outcome import Seat
from turnhall.rules.position import Position
from turnhall.rules.rulebook import rulebook
from turnhall.rules.self_play import after_pause, seated, timers_within


class GameEnv(AECEnv):  # type: ignore[misc]
    """A game as a PettingZoo environment.

    The agent `player_0` has seat 0. docs/pettingzoo.md explains the arguments.
    """

    def __init__(
        self,
        game: str | os.PathLike[str] | type[Game[Any]],
        options: Mapping[str, Any] | msgspec.Struct | None = None,
        seats: int | None = None,
        *,
        actions: Iterable[Any] | None = None,
        spare_actions: int | None = None,
        encode: Callable[[Any, Seat], ArrayLike] | None = None,
        max_moves: int = 20_000,
        move_seconds: float = 0,
        render_mode: str | None = None,
    ) -> None:
        super().__init__()
        # First, since unpickling it loads the file that defines the game and its options.
        self._rules = rules = rulebook(
            load_game(game) if isinstance(game, str | os.PathLike) else game
        )
        if rules.game.tick_seconds:
            raise ValueError(f"{rules.game.name} runs in real time, and has no turns to step.")
        if render_mode not in (None, "ansi", "human"):
            raise ValueError(f"render_mode is 'ansi', 'human' or None, not {render_mode!r}.")
        if max_moves < 1 or (spare_actions or 0) < 0:
            raise ValueError("max_moves must be 1 or more, and spare_actions 0 or more.")
        if not 0 <= move_seconds < inf:
            raise ValueError(f"move_seconds is a number from 0, not {move_seconds!r}.")
        self._move_seconds = float(move_seconds)
        self.metadata = {
            "name": rules.game.name,
            "render_modes": ["ansi", "human"],
            "is_parallelizable": False,
        }
        self.render_mode = render_mode
        self._options, self._seats = rules.read_options(options), rules.read_seats(seats)
        self._encode, self._max_moves, self._random = encode, max_moves, Random()
        self._layout = layout(rules, msgspec.json.encode(self._options), self._seats)
        known = self._layout.moves if actions is None else map(self._spelling, actions)
        self._numbers = {move: number for number, move in enumerate(dict.fromkeys(known))}
        spare = max(self._layout.most_at_once, 1) if spare_actions is None else spare_actions
        self._count = len(self._numbers) + spare
        self.possible_agents = [f"player_{seat}" for seat in range(self._seats)]
        self.reset()
        shape = self._observation(0).shape
        self.action_spaces = {agent: spaces.Discrete(self._count) for agent in self.agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(-LARGEST, LARGEST, shape, np.float32),
                action_mask=spaces.Box(0, 1, (self._count,), np.int8),
            )
            for agent in self.agents
        }

    def __copy__(self) -> Self:
        return deepcopy(self)

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: object = None) -> None:
        """Start a new match.

        `options` is ignored, because the game's options decide the spaces and so cannot change.
        """
        if seed is not None:
            self._random.seed(index(seed))
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._skip_agent_selection = None
        secret = self._random.randbytes(SEED_BYTES)
        self._moves_made = 0
        # The chairs of a `DropIn` match that the rules have freed, in order.
        self._freed: list[Seat] = []
        self._arrive(seated(Position.start(self._rules, self._options, self._seats, secret)), -1)

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        mask = np.zeros(self._count, np.int8)
        if agent == self.agent_selection:
            mask[list(self._legal)] = 1
        return {"observation": self._observation(self._seat(agent)), "action_mask": mask}

    def step(self, action: SupportsIndex | None) -> None:
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        move = None if action is None else self._legal.get(index(action))
        if move is None:
            raise IllegalMove(f"The action {action} is not in the action mask of {agent}.")
        seat = self._seat(agent)
        position = self._position.after(Entry("move", seat, move), self._waited)
        self._moves_made += 1
        self._arrive(position, seat)
        if self.render_mode == "human":
            self.render()

    def view(self, agent: str) -> Any:
        """The view that the agent's observation is made from."""
        return self._position.ask(lambda game: game.view(self._seat(agent)))

    def moves(self) -> dict[int, Any]:
        """The move that each legal action of the selected agent makes."""
        return {action: self._rules.read_move(move) for action, move in self._legal.items()}

    def render(self) -> str | None:
        """A spectator's view, as JSON."""
        text = bytes(self._position.view(None)).decode()
        if self.render_mode == "human":
            print(text)
        return text if self.render_mode == "ansi" else None

    def close(self) -> None:
        pass

    def _arrive(self, position: Position, mover: Seat) -> None:
        """Go to a position: select the next agent, and update legal actions, ends and rewards."""
        position = self._position = self._wait(position)
        self._freed += [seat for seat in position.arranged.empty if seat not in self._freed]
        # Seats that may move at once take turns, so that none can shut another out.
        seat = min(position.movers(), key=lambda s: (s - mover - 1) % self._seats, default=0)
        self.agent_selection = self.possible_agents[seat]
        is_cut = self._moves_made >= self._max_moves
        self._legal = {} if is_cut else self._number(position.listed(seat))
        # Nobody joins late, so a `DropIn` match is over once too few are left to play on.
        is_deserted = self._freed and not (position.active or position.next_timed())
        is_over = bool(position.outcome or is_deserted)
        self.terminations = dict.fromkeys(self.agents, is_over)
        self.truncations = dict.fromkeys(self.agents, not (is_over or self._legal))
        if is_over:
            shares = position.ask(self._shares)
            self.rewards = {agent: 2 * shares[self._seat(agent)] - 1 for agent in self.agents}
            self._accumulate_rewards()

    def _wait(self, position: Position) -> Position:
        """Let the time of the next move pass, and any pause before or after it."""
        position, self._waited = after_pause(position), self._move_seconds
        for later, since in timers_within(position, self._waited):
            position, self._waited = later, since
        if not position.movers():
            position, self._waited = after_pause(position), 0.0
        return position

    def _shares(self, game: Game[Any]) -> list[float]:
        """With no result, those who lost their chairs place by how long they lasted."""
        game.out = [*dict.fromkeys([*game.out, *self._freed])]
        return rewards(game)

    def _number(self, moves: list[msgspec.Raw]) -> dict[int, msgspec.Raw]:
        """Give each legal move its action number, or a spare one if the move is new."""
        spare, legal = iter(range(len(self._numbers), self._count)), {}
        for move in moves:
            number = self._numbers.get(bytes(move))
            if number is None and (number := next(spare, None)) is None:
                warnings.warn("A legal move has no action. Raise spare_actions.", stacklevel=4)
            else:
                legal[number] = move
        return legal

    def _observation(self, seat: Seat) -> NDArray[np.float32]:
        if self._encode:
            return np.array(self._encode(self.view(self.possible_agents[seat]), seat), np.float32)
        row = self._layout.encode(msgspec.json.decode(self._position.view(seat)))
        return np.concatenate([np.arange(self._seats) == seat, row], dtype=np.float32)

    def _spelling(self, move: Any) -> bytes:
        """A move as the JSON that the rules would list."""
        return msgspec.json.encode(self._rules.read_move(to_json(move)))

    def _seat(self, agent: str) -> Seat:
        return self.possible_agents.index(agent)
