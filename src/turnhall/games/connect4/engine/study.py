"""What is known of each move in one position, and the order in which to find out more."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import sqrt
from typing import TypeAlias

from turnhall.games.connect4.engine.bitboard import PLACES, drop, playable, threats
from turnhall.games.connect4.engine.book import BOOK
from turnhall.games.connect4.engine.cache import new_cache
from turnhall.games.connect4.engine.sampler import Sampler
from turnhall.games.connect4.engine.solver import Solver

# 32 MB. What is true of a position is true in every match, so all the bots of a process share it.
CACHE = new_cache(1 << 22)

Stop: TypeAlias = Callable[[], bool]


@dataclass
class Option:
    """A move, with bounds on its score and the results of its simulations."""

    column: int
    place: int
    least: int
    most: int
    points: float = 0.0
    visits: int = 0

    @property
    def chance(self) -> float:
        return self._bounded((self.points + 0.5) / (self.visits + 1))

    @property
    def proven(self) -> bool:
        return result(self.least) == result(self.most)

    @property
    def merit(self) -> tuple[float, ...]:
        """A sort key for the move. An average counts for less if it is of few simulations."""
        guess = (self.points + 0.5) / (self.visits + 1) - 0.5 / sqrt(self.visits + 1)
        return self._bounded(max(guess, 0.001)), self.least, self.most, guess

    def narrow(self, sign: int) -> None:
        """Record that the move wins (1), draws (0) or loses (-1)."""
        if sign <= 0:
            self.most = min(self.most, sign)
        if sign >= 0:
            self.least = max(self.least, sign)

    def _bounded(self, guess: float) -> float:
        return min(max(guess, result(self.least)), result(self.most))


def result(score: int) -> float:
    return 0.5 if score == 0 else float(score > 0)


class Study:
    """Gathers what is known of the moves in one position.

    Each method that searches ends early once `stop` says so, and keeps what it has found.
    """

    def __init__(self, own: int, taken: int) -> None:
        self.own, self.taken = own, taken
        self.free = PLACES - taken.bit_count()
        self.solver = Solver(CACHE)
        self.sampler: Sampler | None = None
        # The book's column, once it has been recalled.
        self.in_book: int | None = None
        self.options = [
            self._at_sight(column, place)
            for column in (3, 2, 4, 1, 5, 0, 6)
            if (place := drop(taken, column))
        ]

    def _at_sight(self, column: int, place: int) -> Option:
        win, loss, after = (self.free + 1) // 2, -(self.free // 2), self.taken | place
        if threats(self.own, self.taken) & place:
            return Option(column, place, win, win)
        if threats(self.own ^ self.taken, after) & playable(after):
            return Option(column, place, loss, loss)
        return Option(column, place, min(loss + 1, 0), win - 1)

    def ranked(self) -> list[Option]:
        return sorted(self.options, key=lambda option: option.merit, reverse=True)

    def bounds(self, options: Sequence[Option] = ()) -> tuple[int, int]:
        """The least and the most that the best of these moves, or of all, can score."""
        options = options or self.options
        return max(option.least for option in options), max(option.most for option in options)

    def contenders(self) -> list[Option]:
        """The moves that might have a better result than the best proved so far."""
        sure = result(self.bounds()[0])
        return [option for option in self.options if result(option.most) > sure]

    def sample(self, seed: int, seconds: float, stop: Stop, simulations: int) -> None:
        """Estimate the contenders afresh."""
        if options := self.contenders():
            places = [option.place for option in options]
            sampler = self.sampler = Sampler(self.own, self.taken, places, seed, seconds)
            for _ in range(0, simulations, 100):
                sampler.run(100)
                if stop():
                    break
            for option, results in zip(options, sampler.results().values(), strict=True):
                option.points, option.visits = results

    def recall(self) -> None:
        """Apply the book's results for this position, and for those one move later."""
        for option in self.options:
            if entry := BOOK.get((self.own ^ self.taken, self.taken | option.place)):
                option.narrow(-entry[1])
        if entry := BOOK.get((self.own, self.taken)):
            self.in_book, sign = entry
            for option in self.options:
                if option.column == self.in_book:
                    option.narrow(sign)
                elif sign <= 0:
                    option.most = min(option.most, sign)

    def glance(self, stop: Stop) -> None:
        """Find the wins and losses that are under a dozen plies away."""
        soon = self.free // 2 - 4
        if soon > 1 and not self.reaches(self.ranked(), soon, stop):
            for option in self.ranked():
                self.reaches([option], 1 - soon, stop)

    def find_result(self, stop: Stop, options: Sequence[Option] = ()) -> None:
        """Whether the best of these moves, or of all, wins, draws or loses."""
        options = options or self.ranked()
        if not self.reaches(options, 1, stop):
            self.reaches(options, 0, stop)

    def find_score(self, stop: Stop, options: Sequence[Option] = ()) -> int | None:
        """The exact score of the best of these moves, or of all."""
        self.find_result(stop, options)
        while True:
            least, most = self.bounds(options)
            if least == most:
                return least
            if stop():
                return None
            self.reaches(options or self.ranked(), (least + most + 1) // 2, stop)

    def reaches(self, options: Sequence[Option], target: int, stop: Stop) -> bool:
        """Whether one of these moves is proved to score at least `target`."""
        if self.bounds(options)[0] >= target:
            return True
        for option in options:
            if option.most >= target:
                after = self.own ^ self.taken, self.taken | option.place
                refuted = self.solver.at_least(*after, 1 - target, stop)
                if refuted is None:
                    return False
                if not refuted:
                    option.least = target
                    return True
                option.most = target - 1
        return False

    def weights(self) -> dict[int, float]:
        """Each column's weight: equal among moves proved best, and until then by simulations."""
        sure = result(self.bounds()[0])
        shares = {option.column: option.visits for option in self.contenders()} or {
            option.column: 1 for option in self.options if result(option.least) == sure
        }
        total = sum(shares.values())
        return {option.column: shares.get(option.column, 0) / total for option in self.options}

    def plies(self, score: int) -> int:
        """How many plies remain in a match with this exact score."""
        if score > 0:
            return 2 * ((self.free + 1) // 2 - score) + 1
        return 2 * (self.free // 2 + score + 1) if score else self.free

    def line(self, option: Option, stop: Stop) -> list[int]:
        """The columns expected from this move on: perfect play, if its score is known."""
        if option.least < option.most:
            places = self.sampler.line(option.place) if self.sampler else [option.place]
            return [place.bit_length() // 7 for place in places]
        line, study, score = [option.column], self, option.least
        while study.plies(score) > 1 and not stop():
            study, score = Study(study.own ^ study.taken, study.taken | option.place), -score
            if not study.reaches(study.options, score, stop):
                break
            option = max(study.options, key=lambda option: option.least)
            line.append(option.column)
        return line
