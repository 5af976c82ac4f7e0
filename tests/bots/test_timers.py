"""The general search, the arena and analysis, in games with timers and empty chairs."""

import asyncio
from typing import Literal

import pytest
from msgspec import Raw

from tests.support.timed_games import Builder, Cafe, Fuse
from turnhall import DropIn, Match, OpenGame
from turnhall.analysis.analyst import Analyst
from turnhall.analysis.sheet import set_up
from turnhall.bots import Bot, SearchBot
from turnhall.bots.arena import Conditions
from turnhall.bots.arena.matches import MatchRunner
from turnhall.rules.entry import Entry
from turnhall.rules.rulebook import rulebook


class Doors(OpenGame[int]):
    """Pick a door. It opens after a pause, and only the third one wins."""

    is_opening: bool = False

    def active(self):
        return [] if self.is_opening else [0]

    def moves(self, seat):
        return list(range(5))

    def play(self, seat, move, ref):
        self.is_opening = True
        ref.after(1 / 3, self.open, move)

    def open(self, door, ref):
        self.declare_winner(0 if door == 2 else 1)


class DarkDoors(Doors):
    def view(self, seat):
        return self


class TickingDoors(Doors):
    tick_seconds = 0.1

    def tick(self, ref):
        pass


class Bell(OpenGame[Literal["wait", "concede"]]):
    """Whoever waits is saved by a timer that was set long before."""

    is_waiting: bool = False

    def setup(self, ref):
        ref.after(60, self.ring)

    def active(self):
        return [] if self.is_waiting else [0]

    def moves(self, seat):
        return ["wait", "concede"]

    def play(self, seat, move, ref):
        self.is_waiting = True
        if move == "concede":
            self.declare_winner(1)

    def ring(self, ref):
        self.declare_draw()


class Raffle(OpenGame[int], DropIn):
    """Everyone who is seated picks a ticket, and seat 0 wins with the third."""

    seat_counts = (4,)

    tickets: dict[int, int | None] = {}

    def join(self, seat, ref):
        self.tickets[seat] = None

    def leave(self, seat, ref):
        del self.tickets[seat]

    def active(self):
        return range(self.seats)

    def moves(self, seat):
        return list(range(5)) if self.tickets[seat] is None else []

    def play(self, seat, move, ref):
        self.tickets[seat] = move
        if None not in self.tickets.values():
            self.declare_winner(0 if self.tickets[0] == 2 else 1)


def choices(match):
    return {SearchBot("medium", seed).choose(match.observe(0), 0.1) for seed in range(6)}


@pytest.mark.parametrize("game", [Doors, DarkDoors, TickingDoors])
def test_a_search_sees_past_a_pause(game, clock):
    clock()
    assert choices(Match(game)) == {2}


def test_a_wait_for_an_unknown_timer_is_judged_as_it_stands(clock):
    clock()
    assert choices(Match(Bell)) == {"wait"}


def test_a_search_makes_no_move_for_an_empty_chair(clock):
    clock()
    assert choices(Match(Raffle, players=2)) == {2}


def arena(game, *moves, pace=0.4):
    """The result of a match in which each seat always makes one move."""

    def maker(move):
        class Stubborn(Bot):
            def choose(self, observation, seconds):
                self.pace = pace
                return move

        return Stubborn

    runner = MatchRunner(Conditions(game, seats=len(moves)), 0, [*map(maker, moves)])
    return runner.play([*range(len(moves))])


@pytest.mark.parametrize("game", [Doors, TickingDoors])
def test_the_arena_waits_out_a_pause(game):
    assert (arena(game, 2, 0).places, arena(game, 1, 0).places) == ([1, 2], [2, 1])


def test_timers_run_while_the_arenas_bots_move():
    result = arena(Builder, "brick", "done", pace=7)
    assert (result.places, result.finished) == ([1, 2], True)
    assert [stats.moves for stats in result.stats] == [9 + 8 + 8, 3]


def test_a_bot_that_is_slower_than_its_deadline_misses_it():
    assert [stats.moves for stats in arena(Fuse, "light", "light", pace=11).stats] == [1, 1]


def test_in_a_drop_in_match_bots_place_by_how_long_they_lasted():
    result = arena(Cafe, "bar", "sip", "sip")
    assert (result.places, result.finished) == ([1, 2, 3], True)


def test_a_bot_that_forfeits_a_drop_in_match_places_last():
    assert arena(Cafe, "spill", "close", "close").places == [3, 1, 1]


def test_a_review_judges_a_pause_by_what_follows():
    start = set_up(rulebook(Doors), {}, 2, "1")
    paused = start.after(Entry("move", 0, Raw(b"2")))
    judged = asyncio.run(Analyst(None)._judge(paused, None, 1, ""))
    assert judged.judgement.chances == [1, 0]
