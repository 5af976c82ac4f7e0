"""Turn a bot's judgement into what a review shows: chances, good moves and a verdict."""

from contextlib import suppress
from typing import Any, Literal, TypeAlias

import msgspec
from msgspec import Raw, Struct

from turnhall.bots import Candidate, Judgement
from turnhall.rules.entry import Entry
from turnhall.rules.errors import IllegalMove, RulesError
from turnhall.rules.outcome import Outcome, Seat
from turnhall.rules.position import Position

Mark: TypeAlias = Literal["inaccuracy", "mistake", "blunder"]

# The winning chance that a move must throw away to earn each mark.
MARKS: tuple[tuple[float, Mark], ...] = (0.3, "blunder"), (0.15, "mistake"), (0.08, "inaccuracy")
# Below this, a loss is only noise.
LEAST_LOSS = 0.02
# A bot knows little of a candidate that had a smaller share of its attention.
STUDIED = 0.05
VARIATION_LENGTH = 10
NAMED_CANDIDATES = 9


class Step(Struct, frozen=True):
    """A suggested move. `events` name it, unless they would give away a roll."""

    seat: Seat
    move: Any
    events: list[Raw] = []


class ReviewCandidate(Step, frozen=True, kw_only=True):
    """A move that the bot considered.

    `chance` is the mover's, and `weight` is the move's share of the bot's attention.
    """

    chance: float
    weight: float
    proven: bool
    wins_in: int | None


class Verdict(Struct, frozen=True):
    """How good a move was.

    `better` is the move to have played, and what would follow. A small loss has no mark.
    """

    mark: Mark | None
    loss: float
    better: list[Step]


class ReviewJudgement(Struct, frozen=True):
    """A bot's view of a position.

    `wins_in` counts the winner's own moves. `verdict` is on the move that led here.
    """

    chances: list[float]
    proven: bool
    wins_in: int | None
    candidates: list[ReviewCandidate]
    line: list[Step]
    verdict: Verdict | None


class Judged(Struct, frozen=True):
    position: Position
    judgement: Judgement
    seat: Seat | None


def mover(position: Position) -> Seat | None:
    """The first seat that has a move."""
    return next((seat for seat in position.active if position.moves[seat] != Raw(b"[]")), None)


def final(outcome: Outcome, seats: int) -> Judgement:
    winners = outcome.places.count(1)
    if winners == 0:
        return Judgement([0.0 if outcome.places else 1 / seats] * seats, [], [], 0)
    return Judgement([(place == 1) / winners for place in outcome.places], [], [], 0)


def appraise(now: Judged, before: Judged | None) -> ReviewJudgement:
    judgement = now.judgement
    return ReviewJudgement(
        chances=[round(chance, 3) for chance in judgement.chances],
        proven=_is_proven(judgement),
        wins_in=_wins_in(now.position, judgement.ends_in, 1 in judgement.chances),
        candidates=[_candidate(now, each, rank) for rank, each in enumerate(judgement.candidates)],
        line=_variation(now),
        verdict=_verdict(before, now) if before else None,
    )


def heard(position: Position) -> list[Raw]:
    """What the seat that made the newest entry was told of it."""
    seat = position.entry.seat if position.entry else None
    return [Raw(event) for hearer, event in position.events if hearer in (None, seat)]


def _verdict(before: Judged, now: Judged) -> Verdict | None:
    entry, candidates = now.position.entry, before.judgement.candidates
    if not (entry and entry.seat is not None and candidates):
        return None
    best, move = candidates[0], now.position.rules.read_move(entry.move)
    played = next((each for each in candidates if each.move == move), None)
    if played is best:
        return None
    chance = now.judgement.chances[entry.seat]
    if not _is_plain(now.position):
        # What came of the move was partly luck, or unknown to its player.
        chance = played.chance if played else best.chance
    elif played and played.weight >= STUDIED and not _is_proven(now.judgement):
        # Both looks at the move must find it wanting, so that noise earns no marks.
        chance = max(chance, played.chance)
    loss = best.chance - chance
    mark = next((mark for least, mark in MARKS if loss >= least), None)
    better = _variation(before) if loss >= LEAST_LOSS else []
    return Verdict(mark, round(loss, 3), better) if better else None


def _is_proven(opinion: Judgement | Candidate) -> bool:
    return opinion.proven or opinion.ends_in is not None


def _is_plain(position: Position) -> bool:
    """Whether the move that led here used no chance and no secret, and so can be undone."""
    return bool(position.undo_seats)


def _wins_in(position: Position, plies: int | None, is_decisive: bool) -> int | None:
    return (plies + 1) // 2 if plies and is_decisive and position.seats == 2 else None


def _candidate(judged: Judged, candidate: Candidate, rank: int) -> ReviewCandidate:
    position, seat = judged.position, judged.seat or 0
    after = _try(position, seat, candidate.move) if rank < NAMED_CANDIDATES else None
    return ReviewCandidate(
        seat,
        candidate.move,
        heard(after) if after and _is_plain(after) else [],
        chance=round(candidate.chance, 3),
        weight=round(candidate.weight, 4),
        proven=_is_proven(candidate),
        wins_in=_wins_in(position, candidate.ends_in, candidate.chance in (0, 1)),
    )


def _variation(judged: Judged) -> list[Step]:
    """The bot's best variation, up to the first move that depends on chance or a secret."""
    position, seat, judgement = judged.position, judged.seat, judged.judgement
    steps = []
    for move in judgement.line[:VARIATION_LENGTH] or [
        each.move for each in judgement.candidates[:1]
    ]:
        if seat is None or (after := _try(position, seat, move)) is None:
            break
        steps.append(Step(seat, move, heard(after) if _is_plain(after) else []))
        position, seat = after, mover(after) if _is_plain(after) else None
    return steps


def _try(position: Position, seat: Seat, move: Any) -> Position | None:
    with suppress(IllegalMove, RulesError):
        return position.after(Entry("move", seat, Raw(msgspec.json.encode(move))))
    return None
