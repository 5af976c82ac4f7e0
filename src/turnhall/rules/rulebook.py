"""A vetted game class, with the decoders for its state, moves and options."""

from collections.abc import Callable, Mapping
from functools import cache
from types import GenericAlias
from typing import Any

import msgspec
from msgspec import Struct, inspect

from turnhall.rules.advice import explained
from turnhall.rules.errors import BadGame, BadOptions, IllegalMove, RulesError
from turnhall.rules.game import DropIn, Game, NoBots, OpenGame
from turnhall.rules.methods import vet_methods
from turnhall.rules.native import encode_native, native
from turnhall.rules.vetting import move_type, overrides, vet


class NoOptions(Struct, frozen=True):
    pass


class Rulebook:
    """What the framework works out once about a game. Get one from `rulebook`."""

    def __init__(self, game: type[Game[Any]]) -> None:
        vet(game)
        vet_methods(game)
        self.game = game
        self.is_open = issubclass(game, OpenGame)
        self.has_one_view = self.is_open and not overrides(game, "view", OpenGame)
        self.is_drop_in = issubclass(game, DropIn)
        # A record would show what a chair's every occupant held, so such a game must ask for it.
        hides_stays = self.is_drop_in and not (self.has_one_view or overrides(game, "open_record"))
        self.has_open_record = game.open_record and not hides_stays
        # How many must be there for a `DropIn` match to start.
        self.fewest_players = game.fewest_players if issubclass(game, DropIn) else None
        self.has_bots = game.refereed and not issubclass(game, NoBots)
        self.has_own_check = overrides(game, "check")
        # A game that writes its own view may have secrets, and a move may have revealed one.
        self.allows_takebacks = self.has_one_view and game.tick_seconds is None
        fields = {field.name: field for field in msgspec.structs.fields(game)}
        self.options_type: type[Struct] = (
            fields["options"].type if "options" in fields else NoOptions
        )
        try:
            self.move_type = move_type(game)
            self._move = msgspec.json.Decoder(self.move_type)
            self._moves = msgspec.json.Decoder(GenericAlias(list, self.move_type))
            self.unpack: Callable[[bytes], Game[Any]] = msgspec.msgpack.Decoder(game).decode
            self.default_options: Struct = getattr(game(), "options", NoOptions())
        except (TypeError, NameError) as error:
            raise BadGame(
                f"{game.__name__} has a type that cannot be decoded. {explained(error)}"
            ) from error
        try:
            self.unpack(msgspec.msgpack.encode(game()))
        except (TypeError, ValueError, OverflowError) as error:
            raise BadGame(
                f"{game.__name__} has a default that does not fit its field's type: {error}. "
                "Change the default, or widen the type, as in `int | None`."
            ) from error
        self._options_shape = inspect.type_info(self.options_type)

    def __deepcopy__(self, memo: object) -> "Rulebook":
        return self

    def read_move(self, move: bytes | msgspec.Raw) -> Any:
        """Decode JSON strictly as this game's `Move`."""
        try:
            return self._move.decode(move)
        except (ValueError, RecursionError) as error:
            raise IllegalMove(f"That is not a move of {self.game.name}: {error}.") from None

    def read_moves(self, moves: bytes | msgspec.Raw) -> list[Any]:
        """Decode what `moves` listed."""
        try:
            listed: list[Any] = self._moves.decode(moves)
        except ValueError as fault:
            raise RulesError from fault
        return listed

    def read_options(self, given: Mapping[str, Any] | Struct | None) -> Struct:
        """The game's options, with those given in place of the defaults."""
        if given is None:
            return self.default_options
        try:
            named = dict(given) if isinstance(given, Mapping) else given
            chosen = msgspec.to_builtins(named, enc_hook=encode_native)
            if not isinstance(chosen, dict):
                raise TypeError("expected names and values")
            _refuse_unknown(chosen, self._options_shape)
            whole = msgspec.to_builtins(self.default_options) | chosen
            return msgspec.convert(whole, self.options_type)
        except (TypeError, ValueError, RecursionError) as error:
            raise BadOptions(f"Bad options for {self.game.name}: {error}.") from None

    def read_seats(self, given: int | None) -> int:
        counts = self.game.seat_counts
        if given is None:
            return counts[0]
        given = native(given)
        if type(given) is not int or given not in counts:
            allowed = " or ".join(map(str, counts))
            raise BadOptions(f"{self.game.name} takes {allowed} seats, not {given!r}.")
        return given

    def blank(self, options: Struct, seats: int) -> Game[Any]:
        """The state before `setup`."""
        chosen: dict[str, Any] = {} if self.options_type is NoOptions else {"options": options}
        # Copied, so that setup cannot change a default that later matches share.
        return self.unpack(msgspec.msgpack.encode(self.game(seats=seats, **chosen)))


@cache
def _rulebook(game: Any) -> Rulebook:
    return Rulebook(game)


def rulebook(game: type[Game[Any]]) -> Rulebook:
    """Check a game's class and return its `Rulebook`, which is cached. Raises `BadGame`."""
    if not isinstance(game, type):
        raise BadGame(f"Expected a game's class, as load_game gives it, not {game!r}.")
    return _rulebook(game)


def _refuse_unknown(given: object, shape: inspect.Type) -> None:
    if not (isinstance(given, dict) and isinstance(shape, inspect.StructType)):
        return
    known = {field.encode_name: field.type for field in shape.fields}
    for name, value in given.items():
        if name in known:
            _refuse_unknown(value, known[name])
        elif name != shape.tag_field:
            offered = ", ".join(known) or "none"
            raise ValueError(f"there is no option {str(name)[:40]!r} (it has {offered})")
