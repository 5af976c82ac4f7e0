"""Apply one entry to a game's state. Matches, the checker and the bots all come through here."""

from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from turnhall.rules.arrangements import Seating
from turnhall.rules.entry import Kind
from turnhall.rules.errors import IllegalMove
from turnhall.rules.game import NOT_LEGAL, DropIn, Game, SkipsBots
from turnhall.rules.outcome import EVERYONE_LEFT, Outcome, Seat, rank, survival
from turnhall.rules.referee import Referee
from turnhall.rules.rulebook import Rulebook
from turnhall.rules.timers import read_call

# The entries that one seat's going causes, and the reason that each gives a result.
REASONS = {
    "resign": "resigned",
    "abandon": "abandoned",
    "timeout": "timeout",
    "deadline": "timeout",
}


class Forfeit(Struct, frozen=True, array_like=True):
    seat: Seat
    reason: str


def check_move(
    rules: Rulebook, game: Game[Any], seat: Seat, move: Any, listed: list[Any] | None = None
) -> None:
    """Raise `IllegalMove` unless the move is legal. `listed` saves asking for the seat's moves."""
    if rules.has_own_check:
        # A `check` that returned False would otherwise let every move in.
        if (answer := game.check(seat, move)) is not None:  # type: ignore[func-returns-value]
            raise TypeError(
                f"check() returned {answer!r:.60}. It must return nothing, "
                'and refuse a move with raise IllegalMove("why")'
            )
        return
    listed = list(game.moves(seat)) if listed is None else listed
    # Decoded, the list is what players were offered: a [1, 2] in it has become (1, 2).
    if not (move in listed or move in rules.read_moves(msgspec.json.encode(listed))):
        raise IllegalMove(NOT_LEGAL)


def apply(
    game: Game[Any],
    kind: Kind,
    seat: Any,
    move: Any,
    ref: Referee,
    forfeits: tuple[Forfeit, ...] = (),
    out: Sequence[Seat] = (),
    empty: Sequence[Seat] = (),
) -> tuple[Forfeit, ...]:
    """Change the state by an entry that is legal, and return all the match's forfeits so far.

    A timer's `move` is its call. `forfeits`, `out` and the `empty` chairs are those from before
    the entry. Raises whatever the rules do.
    """
    if kind == "move":
        game.play(seat, move, ref)
    else:
        _apply_ruling(game, kind, seat, move, ref, forfeits)
    if ref.forfeits or forfeits:
        if isinstance(game, DropIn):
            _free_chairs(game, kind, seat, ref, empty)
            return ()
        for loser in ref.forfeits:
            _check_loser(game, loser)
            if loser not in out:
                forfeits += (Forfeit(loser, REASONS.get(kind, "resigned")),)
        if forfeits:
            _place_forfeits(game, forfeits)
    return forfeits


def _apply_ruling(
    game: Game[Any],
    kind: Kind,
    seat: Seat | None,
    call: Any,
    ref: Referee,
    forfeits: tuple[Forfeit, ...],
) -> None:
    match kind, seat:
        case "tick", _:
            game.tick(ref)
        case "timer", _:
            method, args = read_call(game, call)
            method(*args, ref)
        case "join", int(seat) if isinstance(game, DropIn):
            ref.requests.append(Seating(seat, is_taken=True))
            # Whoever was put out of this chair has gone.
            game.out = [other for other in game.out if other != seat]
            game.join(seat, ref)
        case "skip", _ if isinstance(game, SkipsBots):
            game.skip(ref)
        case "draw", _:
            game.declare_draw(reason="agreed")
        case "abort", _:
            game.outcome = Outcome([], "aborted")
        case "abandon", None if isinstance(game, DropIn):
            game.outcome = Outcome([], EVERYONE_LEFT)
        case "abandon", None:
            game.declare_draw(reason=forfeits[-1].reason if forfeits else None)
        case "timeout" | "deadline", int(seat):
            game.time_out(seat, ref)
        case _, int(seat):
            game.leave(seat, ref)
            if isinstance(game, DropIn):
                ref.forfeit(seat)
    if game.outcome and game.outcome.reason is None:
        game.outcome = replace(game.outcome, reason=REASONS.get(kind))


def _check_loser(game: Game[Any], seat: Seat) -> None:
    if seat not in range(game.seats):
        raise ValueError(f"ref.forfeit needs a seat below {game.seats}, not {seat!r}")


def _free_chairs(
    game: Game[Any], kind: Kind, seat: Seat | None, ref: Referee, empty: Sequence[Seat]
) -> None:
    """In a `DropIn` match nobody loses by going. The rules' `leave` hears once of each who does."""
    free = {*empty} - {seat} if kind == "join" else {*empty}
    while ref.forfeits:
        leaver = ref.forfeits.pop(0)
        _check_loser(game, leaver)
        if leaver not in free:
            free.add(leaver)
            ref.requests.append(Seating(leaver, is_taken=False))
            has_heard = leaver == seat and kind in ("resign", "abandon")
            if not (has_heard or game.outcome):
                game.leave(leaver, ref)


def _place_forfeits(game: Game[Any], forfeits: tuple[Forfeit, ...]) -> None:
    """End the match if under two sides remain, and put the sides that forfeited last."""
    teams = game.teams()
    order = list(dict.fromkeys(teams[forfeit.seat] for forfeit in forfeits))
    # The first side to give up places last of all.
    behind = [len(order) - order.index(team) if team in order else 0 for team in teams]
    outcome = game.outcome
    if outcome is None:
        sides = {team for seat, team in enumerate(teams) if not (behind[seat] or seat in game.out)}
        if len(sides) > 1:
            return
        outcome = Outcome(rank(survival(teams, game.out)), forfeits[-1].reason)
    if outcome.places:
        keys = list(zip(behind, outcome.places, strict=True))
        outcome = replace(outcome, places=rank(keys, won=1 in outcome.places and 0 in behind))
    game.outcome = outcome
