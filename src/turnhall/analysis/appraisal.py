"""Turn a bot's judgement into what a review shows: chances, good moves and a verdict."""

from contextlib import suppress
from math import isclose
from typing import Any, Literal, TypeAlias

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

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
# A move needs this share of the attention that the bot's own choice had, to be ranked above it.
_RIVAL_SHARE = 0.5
# A position is not bad while it has this much of an even chance.
_NOT_BAD = 0.7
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

    `wins_in` counts the winner's own moves. `verdict` is on the move that led here. A
    `provisional` one was cut short, has no verdict, and may be asked for again.
    """

    chances: list[float]
    proven: bool
    wins_in: int | None
    candidates: list[ReviewCandidate]
    line: list[Step]
    verdict: Verdict | None
    provisional: bool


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


def in_order(judgement: Judgement, seat: Seat) -> Judgement:
    """The judgement with its candidates in the order of their chances.

    A search that barely tried a move may have been lucky with it. So unless it is proved, such a
    move is given no more than the best one that was studied.
    """
    if not (given := judgement.candidates):
        return judgement
    enough = given[0].weight * _RIVAL_SHARE
    trusted = [each for each in given if each.weight >= enough or _is_proven(each)]
    best = max(trusted, key=lambda each: each.chance)
    others = [replace(c, chance=min(c.chance, best.chance)) for c in given if c is not best]
    candidates = [best, *sorted(others, key=lambda each: -each.chance)]
    if best is given[0]:
        return replace(judgement, candidates=candidates)
    chances = list(judgement.chances)
    if len(chances) == 2 and isclose(sum(chances), 1):
        chances[1 - seat] = 1 - best.chance
    chances[seat] = best.chance
    return Judgement(chances, candidates, [best.move], provisional=judgement.provisional)


def alternative(before: Judged) -> Position | None:
    """Where the bot's best move leads, unless that depends on chance or a secret, or is proved."""
    best = before.judgement.candidates[0]
    after = _try(before.position, before.seat or 0, best.move)
    return after if after and _is_plain(after) and not _is_proven(best) else None


def appraise(now: Judged, before: Judged | None, instead: Judged | None = None) -> ReviewJudgement:
    """What to show of a position. `instead` is the `alternative` to the move that led to it."""
    judgement = now.judgement
    provisional = any(each.judgement.provisional for each in (now, before, instead) if each)
    return ReviewJudgement(
        chances=[round(chance, 3) for chance in judgement.chances],
        proven=_is_proven(judgement),
        wins_in=_wins_in(now.position, judgement.ends_in, 1 in judgement.chances),
        candidates=[_candidate(now, each, rank) for rank, each in enumerate(judgement.candidates)],
        line=_variation(now),
        verdict=_verdict(before, now, instead) if before and not provisional else None,
        provisional=provisional,
    )


def turning_point(
    path: list[Position], review: list[ReviewJudgement], places: list[int]
) -> int | None:
    """The ply of the move that clearly decided a match, if one did. story.js has the same rule.

    It is a mistake or a blunder, by a player who did not win, from a position that was not bad
    to one that was not good. And they never won back half of what it cost.
    """
    winner, even = places.index(1) if places.count(1) == 1 else None, 1 / max(2, path[0].seats)
    found = []
    for ply, (position, judged) in enumerate(zip(path, review, strict=True)):
        seat, verdict = position.entry and position.entry.seat, judged.verdict
        if seat in (None, winner) or not verdict or verdict.mark in (None, "inaccuracy"):
            continue
        before, after, *later = (each.chances[seat or 0] for each in review[ply - 1 :])
        is_lasting = all(chance < after + verdict.loss / 2 for chance in later)
        if before >= _NOT_BAD * even and after <= even and is_lasting:
            found.append((verdict.loss, ply))
    return max(found)[1] if found else None


def heard(position: Position) -> list[Raw]:
    """What the seat that made the newest entry was told of it."""
    seat = position.entry.seat if position.entry else None
    return [Raw(event) for hearer, event in position.events if hearer in (None, seat)]


def _verdict(before: Judged, now: Judged, instead: Judged | None) -> Verdict | None:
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
    # The better move must stand up to the same look as the move played, from the other side.
    promised = min(best.chance, instead.judgement.chances[entry.seat]) if instead else best.chance
    loss = promised - chance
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
