"""The classes that an author's rules extend."""

from collections.abc import Mapping, Sequence
from math import isfinite
from typing import Any, ClassVar, Generic, Self, TypeVar

import msgspec
from msgspec import Struct

from turnhall.rules.errors import IllegalMove
from turnhall.rules.outcome import Outcome, Seat, best_of_team, rank, survival
from turnhall.rules.piece import Piece
from turnhall.rules.referee import Referee

Move = TypeVar("Move")

NOT_LEGAL = "That move is not legal now."


class Game(Struct, Generic[Move], kw_only=True):
    """A game's rules. Its fields are the whole state of a match."""

    name: ClassVar[str]
    title: ClassVar[str]
    seat_counts: ClassVar[Sequence[int]] = (2,)
    revision: ClassVar[int] = 1
    tick_seconds: ClassVar[float | None] = None
    lists_all_moves: ClassVar[bool] = True
    open_record: ClassVar[bool] = True
    # False where the real rules live in the clients: no ratings and no bots.
    refereed: ClassVar[bool] = True

    seats: int = 2
    out: list[Seat] = []
    outcome: Outcome | None = None

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        if "name" not in cls.__dict__:
            cls.name = cls.__name__.lower()
        if "title" not in cls.__dict__:
            cls.title = cls.__name__

    # What an author writes.

    def setup(self, ref: Referee) -> None:
        """Deal, shuffle, size the board."""

    def active(self) -> Sequence[Seat]:
        """The seats that may move now. Several means simultaneous or independent play."""
        raise NotImplementedError

    def moves(self, seat: Seat) -> Sequence[Move]:
        """Every legal move of an active seat."""
        raise NotImplementedError

    def play(self, seat: Seat, move: Move, ref: Referee) -> None:
        """Carry out a legal move."""
        raise NotImplementedError

    def view(self, seat: Seat | None) -> Any:
        """All that this seat may know. `None` is a spectator."""
        raise NotImplementedError

    def may_know(self, seat: Seat | None) -> Any:
        """What the rules have revealed to this seat of the marked secrets, for `turnhall check`."""

    def check(self, seat: Seat, move: Move) -> None:
        """Raise `IllegalMove("why")` unless the move is legal."""
        if move not in self.moves(seat):
            raise IllegalMove(NOT_LEGAL)

    @classmethod
    def imagine(cls, view: Any, seat: Seat, ref: Referee) -> Self:
        """A whole state that fits this view. Writing it gives a game bots that search."""
        raise NotImplementedError

    @staticmethod
    def draw_board(view: Any, seat: Seat | None, moves: list[Any]) -> Piece:
        """The board that one viewer sees, made of the pieces in `turnhall.board`."""
        raise NotImplementedError

    def tick(self, ref: Referee) -> None:
        """Advance a realtime game by `tick_seconds`."""
        raise NotImplementedError

    def teams(self) -> Sequence[int]:
        """A team number per seat."""
        return range(self.seats)

    def leave(self, seat: Seat, ref: Referee) -> None:
        """The player resigned or went away. A bot takes over a seat that stays in play."""
        ref.forfeit(seat)

    def time_out(self, seat: Seat, ref: Referee) -> None:
        """The player's clock or deadline ran out. A clock that stays in play is filled again."""
        ref.forfeit(seat)

    # What an author calls.

    def eliminate(self, seat: Seat) -> None:
        """Take a seat out of play. It places behind those that last longer."""
        if seat not in range(self.seats):
            raise ValueError(f"eliminate needs a seat below {self.seats}, not {seat!r}")
        if seat not in self.out:
            self.out.append(seat)

    def declare_winner(
        self, seat: Seat, *, reason: str | None = None, scores: Sequence[float] | None = None
    ) -> None:
        """End the match. This seat's team wins, and the rest place by how long they lasted."""
        if seat not in range(self.seats):
            raise ValueError(
                f"declare_winner needs a seat below {self.seats}, not {seat!r}. Its team wins "
                "with it. For several winners that are no team, call declare_places"
            )
        teams = self.teams()
        lasted = survival(teams, self.out)
        keys = [-1 if team == teams[seat] else key for team, key in zip(teams, lasted, strict=True)]
        self.declare_places(rank(keys), reason=reason, scores=scores)

    def declare_draw(
        self, *, reason: str | None = None, scores: Sequence[float] | None = None
    ) -> None:
        """End the match. Every side still in play shares first place."""
        self.declare_places(rank(survival(self.teams(), self.out)), reason=reason, scores=scores)

    def declare_scores(
        self, scores: Sequence[float], *, reason: str | None = None, lowest_wins: bool = False
    ) -> None:
        """End the match, and place the seats by a score each. Equal scores share a place."""
        _check_scores(scores, self.seats)
        places = rank([score if lowest_wins else -score for score in scores])
        self.declare_places(places, reason=reason, scores=scores)

    def declare_places(
        self,
        places: Sequence[int],
        *,
        reason: str | None = None,
        scores: Sequence[float] | None = None,
    ) -> None:
        """End the match with a place per seat. With no 1 among them, nobody won."""
        if len(places) != self.seats or min(places) < 1:
            raise ValueError(f"expected {self.seats} places, counted from 1, not {places!r}")
        if scores is not None:
            _check_scores(scores, self.seats)
        places = rank(best_of_team(self.teams(), places), won=1 in places)
        self.outcome = Outcome(places, reason, None if scores is None else list(scores))


class OpenGame(Game[Move], kw_only=True):
    """A game with no secrets, in which the seat `to_move` moves next."""

    to_move: Seat = 0

    def active(self) -> Sequence[Seat]:
        return [self.to_move]

    def view(self, seat: Seat | None) -> Any:
        return self

    @classmethod
    def imagine(cls, view: Any, seat: Seat, ref: Referee) -> Self:
        return msgspec.msgpack.decode(msgspec.msgpack.encode(view), type=cls)


class NoDraws:
    """Mix this into a game that cannot be drawn, and its players cannot agree to a draw."""

    __slots__ = ()


class NoBots:
    """Mix this into a game, and no table can have a bot. Its matches can still be rated."""

    __slots__ = ()


class DropIn:
    """Mix this into a game whose players come and go. Its `seat_counts` are numbers of chairs.

    Write `join` and `leave`. Every chair is empty during `setup`.
    """

    __slots__ = ()

    fewest_players: ClassVar[int] = 2

    def join(self, seat: Seat, ref: Referee) -> None:
        """Someone has sat down in this chair."""
        raise NotImplementedError


class SkipsBots:
    """Mix this into a realtime game, and its players need not watch bots play on without them."""

    __slots__ = ()

    def skip(self, ref: Referee) -> None:
        """Only bots are active. Settle at once what they would have played for."""
        raise NotImplementedError


class Stopwatch:
    """Mix this into a race, and the site times it and keeps each player's best times.

    A finisher's time runs from the match's first move to their own last one.
    """

    __slots__ = ()

    def finishers(self) -> Sequence[Seat]:
        """The seats that have finished."""
        raise NotImplementedError

    def course(self) -> str:
        """A short name for what was raced. A player has a best time for each course."""
        return ""


def _check_scores(scores: Sequence[float], seats: int) -> None:
    # A dict by seat has the right length too, and would be read as its keys.
    if isinstance(scores, Mapping) or len(scores) != seats or not all(map(isfinite, scores)):
        raise ValueError(
            f"expected {seats} finite scores, not {scores!r}. "
            "Give a list with one for each seat, even where seats share a team"
        )
