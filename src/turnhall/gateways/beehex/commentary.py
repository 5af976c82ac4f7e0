"""Send one match's moves and result to one socket, as a player or as a spectator."""

from collections.abc import Callable

import msgspec

from turnhall.gateways.beehex.games import Game, status_of, written
from turnhall.gateways.beehex.packets import Sent
from turnhall.protocol.messages import State
from turnhall.rules.outcome import Outcome


class Commentary:
    def __init__(self, game: Game, say: Callable[..., None]) -> None:
        self.game = game
        self.has_begun = self.has_ended = False
        self._say = say

    def see(self, state: State) -> None:
        game = self.game
        if self.has_ended or state.match != game.match.id:
            return
        # A first state has every move among its events, since the largest board has under 200.
        for told in state.events:
            game.moves[told.ply - 1 :] = [msgspec.json.decode(told.event)["move"]]
            if self.has_begun:
                x, y = game.place(game.moves[-1])
                self._say(Sent.MOVE_PLAYED, x=x, y=y, turn=told.ply + 1, grid_array=game.grid())
        # Players on the site may take a move back, which only a whole board can tell.
        if not self.has_begun or state.ply < len(game.moves):
            del game.moves[state.ply :]
            self.show_board()
        if state.outcome:
            self.end(state.outcome)

    def show_board(self) -> None:
        game, self.has_begun = self.game, True
        first, second = game.players
        board = {
            "game_id": game.match.id,
            "game_parameters": game.parameters,
            "grid": game.grid(),
            "first_player_id": first,
            "second_player_id": second,
            "turn": len(game.moves) + 1,
        }
        self._say(Sent.JOIN_GAME, game=board)

    def end(self, outcome: Outcome) -> None:
        game, self.has_ended = self.game, True
        self._say(
            Sent.GAME_END,
            status=status_of(outcome),
            moves=written(game.moves),
            winningHexagons=game.winning_group(outcome),
        )
