"""A tic-tac-toe player that knows the result of every position."""

from functools import cache
from typing import TypeAlias

from turnhall import Observation
from turnhall.bots import Candidate, Judgement, SearchBot
from turnhall.games.tictactoe.rules import LINES, TicTacToe

# A bit for each cell.
Marks: TypeAlias = int

FULL = 0b111_111_111
ROWS = [sum(1 << cell for cell in line) for line in LINES]
HAS_ROW = [any(marks & row == row for row in ROWS) for marks in range(FULL + 1)]
# A win this many plies away scores nothing, so quicker wins and slower losses score more.
FAR = 10


class TicTacToeBot(SearchBot):
    """Plays `strong` perfectly. Other levels, and variants of the game, use the general search."""

    def choose(self, observation: Observation, seconds: float = 1.0) -> int:
        if self.level != "strong" or observation.game is not TicTacToe:
            move: int = super().choose(observation, seconds)
            return move
        ours, theirs = sides(observation)
        scores = score_moves(ours, theirs)
        best = [cell for cell, score in scores.items() if score == max(scores.values())]
        # Every safe move keeps some chance, so that its games differ.
        weights = [0.02 + trap(ours | 1 << cell, theirs) ** 2 for cell in best]
        return self.random.choices(best, weights)[0]

    def judge(self, observation: Observation, seconds: float = 1.0) -> Judgement:
        if observation.game is not TicTacToe:
            return super().judge(observation, seconds)
        ours, theirs = sides(observation)
        scores = score_moves(ours, theirs)
        best = [cell for cell, score in scores.items() if score == max(scores.values())]
        candidates = [
            Candidate(
                cell,
                chance=0.5 if score == 0 else float(score > 0),
                weight=(cell in best) / len(best),
                ends_in=FAR - abs(score) if score else len(scores),
            )
            for cell, score in sorted(scores.items(), key=lambda item: -item[1])
        ]
        line = []
        while scores := score_moves(ours, theirs):
            line.append(max(scores, key=scores.__getitem__))
            ours, theirs = theirs, ours | 1 << line[-1]
        chance = candidates[0].chance
        chances = [chance if seat == observation.seat else 1 - chance for seat in (0, 1)]
        return Judgement(chances, candidates, line, len(line))

    def review(self, observation: Observation, seconds: float = 1.0, seed: int = 0) -> Judgement:
        if observation.game is not TicTacToe:
            return super().review(observation, seconds, seed)
        return self.judge(observation)


def sides(observation: Observation) -> tuple[Marks, Marks]:
    marks = [0, 0]
    for cell, seat in enumerate(observation.view.cells):
        if seat is not None:
            marks[seat] |= 1 << cell
    return marks[observation.seat], marks[1 - observation.seat]


@cache
def score_moves(ours: Marks, theirs: Marks) -> dict[int, int]:
    """What each of our moves is worth: above 0 for a win, and 0 for a draw."""
    scores = {}
    for cell in () if HAS_ROW[theirs] else range(9):
        if not (ours | theirs) >> cell & 1:
            reply = max(score_moves(theirs, ours | 1 << cell).values(), default=0)
            later = -reply + (reply > 0) - (reply < 0)
            scores[cell] = FAR - 1 if HAS_ROW[ours | 1 << cell] else later
    return scores


def trap(ours: Marks, theirs: Marks) -> float:
    """The share of their replies that lose, of those that do not lose at once."""
    replies = [score for score in score_moves(theirs, ours).values() if score > 2 - FAR]
    return sum(score < 0 for score in replies) / max(1, len(replies))


# Filled as the bot loads, so that its first move is as quick as any.
score_moves(0, 0)
