import json
import sys
from collections import Counter

import pytest

from tests.rules.games import Drift, Heap, LiarsDice, TeamHeap, Throws
from turnhall import OpenGame, load_game
from turnhall.bots import RandomBot, process
from turnhall.bots.arena import Conditions, Entrant, MatchResult, Tournament, enter, standings
from turnhall.bots.arena import matches as arena_matches
from turnhall.bots.arena.matches import SeatStats
from turnhall.bots.arena.standings import head_to_head, wilson
from turnhall.cli import app

RULES = """
from msgspec import Struct
from turnhall import OpenGame

class Bid(Struct):
    size: int

class Auction(OpenGame[Bid]):
    bids: list[int] = []
    def moves(self, seat): return [Bid(size) for size in range(100)]
    def play(self, seat, move, ref):
        self.bids.append(move.size)
        self.to_move = 1 - seat
        if len(self.bids) == 2:
            self.declare_places([1 + (bid < max(self.bids)) for bid in self.bids])
"""
BOTS = """
from auction import Bid
from turnhall.bots import Bot

class High(Bot):
    def choose(self, observation, seconds):
        print("thinking aloud")
        return observation.moves[observation.moves.index(Bid(99))]

class Cheat(Bot):
    def choose(self, observation, seconds): return Bid(100)

class Faulty(Bot):
    def choose(self, observation, seconds): raise SystemExit("\\x1b[2J")

class Unborn(High):
    def __init__(self): ...

class Impatient(High):
    asked = []
    def choose(self, observation, seconds):
        self.asked.append(1)
        if len(self.asked) > 3:
            raise KeyboardInterrupt
        return Bid(99)
"""


@pytest.fixture
def arena(tmp_path, monkeypatch, capsys):
    """Runs the command beside an author's files, and gives its status and both outputs."""
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "auction.py").write_text(RULES)
    (tmp_path / "mine.py").write_text(BOTS)

    def run(line):
        with pytest.raises(SystemExit) as ending:
            app(["arena", *line.split()])
        return ending.value.code or 0, *capsys.readouterr()

    return run


def results(*matches):
    """From the entrants of each match in their order of finishing."""
    return [
        MatchResult(
            order, [*range(1, len(order) + 1)], [*range(len(order))], [SeatStats() for _ in order]
        )
        for order in matches
    ]


def test_ratings_are_on_elos_scale_and_their_intervals_narrow():
    few, many = (standings("ab", results(*[(0, 1)] * 10 * n, *[(1, 0)] * n)) for n in (2, 200))
    best, worst = (standing.rating for standing in many)
    assert (best.value, worst.value) == pytest.approx((1700, 1300), abs=1)
    # Half the gap's error, which is 400 / ln(10) / sqrt(2200 * 10/11 * 1/11).
    assert best.high - best.value == pytest.approx(1.96 * 12.88 / 2, abs=0.1)
    assert few[0].rating.high - few[0].rating.low > 8 * (best.high - best.low)


def test_clean_sweeps_give_finite_ratings_in_order():
    table = standings("abc", results(*[(0, 1), (1, 2), (0, 2)] * 500))
    first, second, third = (standing.rating.value for standing in table)
    assert 3500 > first > second + 400 > third + 800 > 0


def test_a_match_counts_once_however_many_rivals_it_has():
    crowd = results(*[(0, 1, 1, 1)] * 6, *[(1, 1, 1, 0)] * 2)
    pair = results(*[(0, 1)] * 6, *[(1, 0)] * 2)
    (ours, theirs), (alone, _) = standings("ab", crowd), standings("ab", pair)
    assert ours.rating.high == pytest.approx(alone.rating.high)
    assert (ours.won, ours.lost, theirs.won, theirs.lost) == (6, 2, 2, 6)
    assert head_to_head("ab", crowd) == head_to_head("ab", pair)


def test_wilsons_interval():
    assert (wilson(8, 10).low, wilson(8, 10).high) == pytest.approx((0.4902, 0.9433), abs=1e-4)
    assert (wilson(0, 20).low, wilson(0, 20).high) == pytest.approx((0, 0.1611), abs=1e-4)


@pytest.mark.parametrize(
    ("game", "seats", "bots", "matches"),
    [
        (Heap, 2, 3, 18),
        (LiarsDice, 3, 4, 24),
        (TeamHeap, 4, 2, 8),
        (Throws, 2, 2, 6),
        (Drift, 3, 3, 6),
    ],
)
def test_every_bot_has_every_seat_equally_often(game, seats, bots, matches):
    tournament = Tournament(Conditions(game, seats=seats), [enter(game, "random")] * bots, 5)
    played = list(tournament)
    assert len(played) == len(tournament) == matches
    assert all(bout.finished for bout in played)
    for entrant in range(bots):
        held = Counter(s for bout in played for s in range(seats) if bout.entrants[s] == entrant)
        assert len(held) == seats
        assert len(set(held.values())) == 1


def test_each_opening_is_played_from_both_sides_and_a_seed_repeats_them():
    def openings(seed):
        firsts = []

        class Spy(RandomBot):
            def choose(self, observation, seconds=1.0):
                if observation.view.played == 1:
                    firsts.append(observation.view.last)
                return super().choose(observation)

        conditions = Conditions(load_game("hex"), {"size": 4}, opening=1)
        list(Tournament(conditions, [Entrant("spy", lambda seed: Spy(seed=seed))] * 2, 16, seed))
        return firsts

    assert openings(0)[::2] == openings(0)[1::2] != openings(1)[::2]
    assert len(set(openings(0))) > 4


def test_a_race_goes_to_the_quicker_hand():
    def solver(pace):
        def new(seed):
            bot = enter(game, "medium").new(0)
            bot.pace = pace
            return bot

        return Entrant(str(pace), new)

    game = load_game("fifteen")
    played = list(Tournament(Conditions(game, {"size": 3}, seconds=9), [solver(1), solver(0.5)], 4))
    assert [standing.won for standing in standings("ab", played)] == [0, 4]


def test_an_endless_match_is_drawn_and_a_stuck_bot_forfeits(monkeypatch):
    class Endless(OpenGame[int]):
        def moves(self, seat):
            return [0]

        def play(self, seat, move, ref):
            self.to_move = 1 - seat

    monkeypatch.setattr(arena_matches, "MOST_PLIES", 10)
    tournament = Tournament(Conditions(Endless), [enter(Endless, "random")] * 2, 2)
    assert [(bout.places, bout.finished) for bout in tournament] == [([1, 1], False)] * 2
    monkeypatch.setattr(process, "GRACE_SECONDS", -1)
    assert all("It took over" in bout.stats[0].fault for bout in tournament)


def test_a_forfeit_in_a_crowd_places_last_and_the_rest_play_on():
    def broken(seed):
        raise KeyError(seed)

    entrants = [Entrant("broken", broken), enter(LiarsDice, "random")]
    for bout in Tournament(Conditions(LiarsDice, seats=3), entrants, 3):
        assert sorted(bout.places) == [1, 2, 3]
        assert bout.places[bout.entrants.index(0)] == 3


def test_the_table(arena):
    status, out, err = arena("auction.py Random mine.py:High mine.py:Cheat --opening 0 --matches 6")
    assert status == 0
    assert "18/18" in err
    title, _, _, *rows = out.splitlines()
    assert title == "auction: 18 matches of 2 seats, 0.05 s a move, with 95% intervals"
    assert [row.split()[0] for row in rows[:3]] == ["High", "random", "Cheat"]
    assert "100.0% (76 to 100)   12     0     0" in rows[0]
    assert "Cheat forfeited 12: Its move Bid(size=100) was refused" in out


def test_json_is_all_that_is_printed(arena):
    _, out, err = arena("auction.py mine.py:High mine.py:High --opening 0 --matches 4 --json")
    report = json.loads(out)
    assert "thinking aloud" in err
    assert sorted(bot["name"] for bot in report["bots"]) == ["High 1", "High 2"]
    assert [(bot["drew"], bot["rating"]["value"]) for bot in report["bots"]] == [(4, 1500)] * 2
    assert (report["matches"], report["repeats"]) == (4, 2)


def test_a_bot_that_raises_is_told_where(arena):
    _, out, _ = arena("auction.py mine.py:Faulty random --opening 0 --matches 2")
    assert r"Faulty forfeited 2: It raised SystemExit('\x1b[2J') at " in out
    assert "mine.py, line 14." in out


def test_ctrl_c_prints_the_results_so_far(arena):
    status, out, err = arena("auction.py mine.py:Impatient random --opening 0 --json")
    assert (status, json.loads(out)["matches"]) == (130, 3)
    assert "Stopped after 3 of 40 matches." in err


def test_options_and_a_game_for_one(arena):
    _, out, _ = arena("fifteen medium --seats 1 --option size=3 --matches 2 --json")
    report = json.loads(out)
    assert report["options"]["size"] == 3
    assert [(bot["rating"], bot["won"]) for bot in report["bots"]] == [(None, 2)]


def test_rules_that_fail_stop_the_tournament(arena, tmp_path):
    (tmp_path / "auction.py").write_text(RULES.replace("== 2:", "== 1 / 0:"))
    status, out, err = arena("auction.py random random")
    assert (status, out) == (1, "")
    assert "The rules failed in match 1." in err
    assert "ZeroDivisionError" in err


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("chess", "No game is called 'chess'"),
        ("war hard", "There is no bot 'hard'. Give a level"),
        ("war gone.py:Bot", "Cannot read"),
        ("auction.py mine.py:Low", "has no class Low"),
        ("auction.py mine.py", "must define one class"),
        ("auction.py mine.py:Unborn", "could not start: TypeError"),
        ("war --seats 3", "war takes 2 seats, not 3"),
        ("hex --option size", "NAME=VALUE"),
        ("hex --option size=99", "Bad options for hex"),
        ("war --matches 0", "--matches must be from 1"),
        ("war --seconds nan", "--seconds must be from 0.001"),
        ("war" + " easy" * 17, "must be from 1 to 16"),
    ],
)
def test_bad_input_names_the_cause(arena, line, message):
    status, out, err = arena(line)
    assert (status, out) == (1, "")
    assert message in err
