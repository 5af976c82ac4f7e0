"""Show a match with no rules, from what was stored of it. All that can happen to it is an abort."""

import copy
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from msgspec.structs import replace

from turnhall.hall.catalogue import Offered
from turnhall.language import tr
from turnhall.rules.entry import Entry
from turnhall.rules.errors import IllegalMove, RulesError
from turnhall.rules.game import Game, OpenGame
from turnhall.rules.outcome import Outcome, Seat
from turnhall.rules.position import Position, Snapshot

# What the players are told. The details may quote a secret, so only the log has them.
RULES_CHANGED = tr("The game's rules have changed, and do not fit this table.")
RULES_AWAITED = tr("This table is waiting for a server with the game's newest rules.")
GAME_GONE = tr("This game is no longer served here.")


class _NoRules(OpenGame[int]):
    refereed = False

    def moves(self, seat: Seat) -> list[int]:
        return []

    def play(self, seat: Seat, move: int, ref: Any) -> None:
        raise IllegalMove("This match is parked.")


_NO_GAME = Offered(_NoRules)


def without_rules(name: str) -> Offered:
    """Stands in for a parked table's game. It has no ticks, bots or drawing."""
    game = copy.copy(_NO_GAME)
    game.name = game.title = name
    return game


class Recalled(Position):
    """A position as it was seen, in which nobody can move."""

    stored_revision: int = 1

    @property
    def revision(self) -> int:
        return self.stored_revision

    def ask(self, question: Callable[[Game[Any]], Any]) -> NoReturn:
        raise RulesError

    def after(self, entry: Entry, waited: float = 0.0) -> "Recalled":
        """Whatever would end it, ends it with no result."""
        return replace(
            self,
            length=self.length + 1,
            ply=self.ply + 1,
            entry=Entry("abort"),
            outcome=Outcome([], "aborted"),
            arranged=self.arranged.at_the_end(),
        )


def recall(
    seed: bytes,
    snapshot: Snapshot,
    revision: int,
    seats: int,
    views: Sequence[bytes],
    out: tuple[Seat, ...],
    outcome: Outcome | None,
) -> Recalled:
    """Make a position from what was stored of it, with no rules."""
    return Recalled(
        _NO_GAME.rules,
        seed,
        snapshot.length,
        snapshot.ply,
        forfeits=snapshot.forfeits,
        departed=snapshot.departed,
        arranged=replace(snapshot.arranged, timers=()),
        state=snapshot.state,
        seats=seats,
        outcome=outcome,
        out=out,
        gone=out + snapshot.departed,
        views=views,
        stored_revision=revision,
    )
