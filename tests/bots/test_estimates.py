"""The general search with an author's `estimate`."""

import sys
from functools import partial
from math import inf, nan
from typing import Literal

import pytest

from tests.bots.chess_game import Chess, Material, from_position
from tests.bots.support import finish, wins
from tests.rules.games import Drift, Heap, LiarsDice, Pig, TeamHeap, Throws, Words, next_in
from turnhall import Match, OpenGame, bots, load_game
from turnhall.bots import SearchBot
from turnhall.bots.arena import Conditions, Tournament, enter
from turnhall.bots.estimating import BadEstimate
from turnhall.kit.checking.checker import Checker
from turnhall.kit.checking.run import run_check
from turnhall.rules import watchdog
from turnhall.rules.rulebook import rulebook

SCALES = [1e-9, 1, 1e300]


@pytest.fixture(autouse=True)
def now(clock):
    return clock()


def by(estimate, level="strong"):
    return partial(type("Judge", (SearchBot,), {"estimate": staticmethod(estimate)}), level)


def choices(bot, match, seconds=0.01, tries=4):
    seen = match.observe(match.active[0])
    return {bot(seed=seed).choose(seen, seconds) for seed in range(tries)}


def at_chess(fen, seconds=0.01):
    return choices(partial(Material, "strong"), Match(from_position(fen)), seconds, tries=2)


def test_a_free_piece_is_taken():
    assert at_chess("rnb1kbnr/pppp1ppp/8/4p3/4P2q/5N2/PPPP1PPP/RNBQKB1R w KQkq - 0 3") == {"f3h4"}


def test_an_attacked_piece_is_saved():
    moves = at_chess("rnbqkbnr/pppp2pp/5p2/8/4p3/5N2/PPPPPPPP/RNBQKB1R w KQkq - 0 4")
    assert moves <= {"f3d4", "f3g1", "f3h4"}


def test_a_guarded_pawn_is_left_alone():
    assert "d1d5" not in at_chess("4k3/8/4p3/3p4/8/8/8/3QK3 w - - 0 1")


def test_an_exchange_is_followed_to_its_end():
    assert at_chess("3r2k1/5ppp/8/3n4/8/8/3R1PPP/3R2K1 w - - 0 1", 0.004) == {"d2d5"}


def test_mate_comes_before_a_queen():
    assert at_chess("6k1/5ppp/8/8/7q/5N2/8/R5K1 w - - 0 1") == {"a1a8"}


def test_a_piece_is_not_taken_into_stalemate():
    assert "c1c7" not in at_chess("k7/2n5/8/8/8/8/8/2Q4K w - - 0 1")


def test_a_won_ending_is_finished():
    match = Match(from_position("8/8/8/4k3/8/8/8/RQ2K3 w - - 0 1"))
    finish(match, [Material("strong", 0), Material("medium", 0)], 0.01)
    assert (match.outcome.places, match.outcome.reason) == ([1, 2], "checkmate")


class Market(OpenGame[int | Literal["keep", "give"]]):
    """Take a lot, and then keep it or give it away. Lots come off either end of a row."""

    seat_counts = (2, 3, 4)

    row: list[int] = []
    held: int | None = None
    scores: list[int] = []

    def setup(self, ref):
        self.row = [ref.below(19) - 4 for _ in range(12)]
        self.scores = [0] * self.seats

    def moves(self, seat):
        return [0, -1] if self.held is None else ["keep", "give"]

    def play(self, seat, move, ref):
        if self.held is None:
            self.held = self.row.pop(move)
            return
        self.to_move = next_in(self, seat)
        self.scores[seat if move == "keep" else self.to_move] += self.held
        self.held = None
        if not self.row:
            self.declare_scores(self.scores)


def market(*row, seats=2):
    class Fixed(Market):
        def setup(self, ref):
            self.row, self.scores = list(row), [0] * self.seats

    return Match(Fixed, seats=seats)


@pytest.mark.parametrize("scale", SCALES)
@pytest.mark.parametrize("seats", [2, 3])
def test_a_turn_of_two_moves_is_weighed_against_the_reply(seats, scale):
    bot = by(lambda game: [scale * (score - 1000) for score in game.scores])
    # The larger lot uncovers a far larger one.
    assert choices(bot, market(3, 90, *[0] * 30, 1, seats=seats), 0.02) == {-1}


@pytest.mark.parametrize("scale", [*SCALES, inf, pytest.param(10**400, id="no float")])
@pytest.mark.parametrize("has_secrets", [False, True])
def test_a_real_result_outranks_any_estimate(has_secrets, scale):
    class Temptation(OpenGame[str]):
        offers: tuple[str, ...] = ("end", "go on")
        winner: int = 0

        def moves(self, seat):
            return self.offers

        def play(self, seat, move, ref):
            self.to_move, self.offers = 1 - seat, ("go on",)
            if move == "end":
                self.declare_winner(self.winner)

        if has_secrets:

            def view(self, seat):
                return self

    class Trap(Temptation):
        winner: int = 1

    assert choices(by(lambda game: [scale, -scale]), Match(Temptation)) == {"end"}
    assert choices(by(lambda game: [-scale, scale]), Match(Trap)) == {"go on"}


@pytest.mark.parametrize("scale", SCALES)
def test_chance_is_averaged_on_any_scale(scale):
    class Gamble(OpenGame[str]):
        points: int = 0

        def moves(self, seat):
            return ["wait"] if self.points or seat else ["sure", "long shot", "fair bet"]

        def play(self, seat, move, ref):
            odds, prize = {"long shot": (10, 20), "fair bet": (2, 14)}.get(move, (1, 4))
            if move != "wait":
                self.points = 1 if ref.below(odds) else prize
            self.to_move = 1 - seat

    assert choices(by(lambda game: [scale * game.points, 0]), Match(Gamble), 0.05) == {"fair bet"}


def test_a_partners_points_count():
    class Partners(Market):
        def setup(self, ref):
            self.row, self.held, self.scores = [0] * 30, 5, [0] * 4

        def teams(self):
            return [0, 0, 1, 1]

    bot = by(lambda game: [game.scores[0], 2 * game.scores[1], *game.scores[2:]])
    assert choices(bot, Match(Partners, seats=4)) == {"give"}


def test_each_level_sees_further_than_the_one_below():
    trap = market(3, 90, *[0] * 30, 1)
    assert choices(by(lambda game: game.scores, "easy"), trap, 0.05, tries=8) == {0, -1}
    assert choices(by(lambda game: game.scores, "medium"), trap, 0.05, tries=8) == {-1}
    heap = Match(Heap, {"stones": 15})
    assert len(choices(by(lambda game: [0, 0], "medium"), heap, 0.1, tries=8)) > 1
    assert choices(by(lambda game: [0, 0]), heap, 0.1) == {3}


def test_playouts_beat_random_play_with_secrets():
    assert wins(LiarsDice, by(lambda game: [*map(len, game.cups)]), "random", 10, 0.01) >= 8


@pytest.mark.parametrize("level", bots.LEVELS[1:])
@pytest.mark.parametrize("game", [Heap, TeamHeap, Pig, Throws, LiarsDice, Drift, Words])
def test_every_kind_of_game_is_played_to_the_end(game, level):
    for seats in game.seat_counts[:2]:
        players = [by(lambda state: [0] * state.seats, level)(seed) for seed in range(seats)]
        assert len(finish(Match(game, seats=seats, seed=0), players, 0.002)) == seats


@pytest.mark.parametrize("seconds", [0, 0.005])
@pytest.mark.parametrize("game", [Chess, Pig, Drift, LiarsDice])
def test_it_answers_in_time(now, game, seconds):
    seen, start = Match(game).observe(0), now()
    assert by(lambda state: [0, 0])(0).choose(seen, seconds) in seen.moves
    assert now() - start <= max(seconds, 0.0005)


def forever(game):
    while True:
        pass


@pytest.mark.parametrize("game", [Heap, LiarsDice])
@pytest.mark.parametrize(
    ("estimate", "message"),
    [
        (lambda game: [1], r"returns \[1\], but .* each of the 2 seats"),
        (lambda game: [0, nan], r"returns \[0, nan\]"),
        (lambda game: 3, "returns 3"),
        (lambda game: ["1", "2"], "returns"),
        (lambda game: {0: 5, 1: 7}, "returns"),
        (lambda game: 1 / 0, "fails. ZeroDivisionError"),
        (forever, "fails. Overrun"),
    ],
)
def test_a_bad_estimate_is_named(monkeypatch, game, estimate, message):
    if estimate is forever:
        monkeypatch.setattr(watchdog, "CPU_SECONDS", 0.05)
    with pytest.raises(BadEstimate, match=message):
        choices(by(estimate), Match(game))


RULES = """
from turnhall import OpenGame

class Count(OpenGame[int]):
    total: int = 0

    def moves(self, seat):
        return [1, 2]

    def play(self, seat, move, ref):
        self.total, self.to_move = self.total + move, 1 - seat
        if self.total > 9:
            self.declare_winner(seat)
"""
BOT = """
from turnhall.bots import SearchBot

class Counter(SearchBot):
    def estimate(self, game):
        return {}
"""


@pytest.fixture
def with_estimate(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))

    def write(expression):
        (tmp_path / "bot.py").write_text(BOT.format(expression))
        (tmp_path / "count.py").write_text(RULES)
        return tmp_path / "count.py"

    return write


@pytest.mark.parametrize(
    ("expression", "what", "line"),
    [("[0]", "estimate returns [0]", 5), ("[0, 1 / (game.total < 5)]", "ZeroDivisionError", 6)],
)
def test_check_and_the_arena_report_a_bad_estimate(with_estimate, expression, what, line):
    path = with_estimate(expression)
    [fault] = run_check(path, matches=1).faults
    assert (fault.kind, fault.line) == ("estimate", (str(path.with_name("bot.py")), line))
    assert what in fault.what

    game = load_game(path)
    result = next(iter(Tournament(Conditions(game), [enter(game, "strong")] * 2, 1, 0)))
    assert any(what in (seat.fault or "") for seat in result.stats)


def test_check_notes_a_bot_that_does_not_load(with_estimate):
    [note] = Checker(rulebook(load_game(with_estimate("[")))).report.notes
    assert "bot does not load" in note
    assert "bot.py" in note
