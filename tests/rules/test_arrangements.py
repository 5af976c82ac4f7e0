"""Timers, deadlines, undo, channels, names and chairs, in a `Match`."""

import copy
import pickle
from enum import Enum

import pytest
from msgspec import Struct

from tests.support.timed_games import Builder, Cafe, Fuse, Plot
from turnhall import BadGame, BadOptions, DropIn, Game, IllegalMove, Match, OpenGame, RulesError
from turnhall.rules.entry import Entry
from turnhall.rules.match import Pending
from turnhall.rules.undo import UNDO_DEPTH


class Side(Enum):
    LEFT = "left"


class Spot(Struct):
    x: int


class Asks(OpenGame[int]):
    """Each move does whatever the test has put in `ASK`."""

    calls: list[str] = []

    def moves(self, seat):
        return [0]

    def play(self, seat, move, ref):
        ASK[0](self, ref)

    def note(self, what, ref):
        self.calls.append(repr(what))

    def typed(self, cell: tuple[int, int], side: Side, spot: Spot, ref):
        self.calls.append(repr((cell, side, spot)))

    def again(self, seconds, ref):
        self.calls.append("again")
        ref.after(seconds, self.again, seconds)


ASK = [None]


def asking(ask, match=None):
    ASK[0], match = ask, match or Match(Asks)
    match.play(0, 0)
    return match


def kinds(match):
    return [entry.kind for entry in match.log]


def test_a_timer_runs_when_its_time_has_passed_and_is_an_entry():
    match = asking(lambda game, ref: ref.after(0.3, game.note, "a", label="Soon"))
    match.wait(0.1)
    assert match.timers == [Pending("note", 0.2, "Soon", None)]
    match.wait(0.2)
    assert (match.state.calls, kinds(match), match.timers) == (["'a'"], ["move", "timer"], [])


def test_timers_run_in_the_order_of_their_times_and_then_of_asking():
    def ask(game, ref):
        for seconds, what in (5, "c"), (2, "b"), (2, "a"):
            ref.after(seconds, game.note, what)

    match = asking(ask)
    match.wait(1.5)
    asking(lambda game, ref: ref.after(1, game.note, "later"), match).wait(60)
    assert match.state.calls == ["'b'", "'a'", "'later'", "'c'"]


def test_asking_again_replaces_a_timer_and_other_arguments_do_not():
    match = asking(lambda game, ref: [ref.after(5, game.note, n) for n in (1, 2)])
    match.wait(4)
    asking(lambda game, ref: ref.after(5, game.note, 1), match).wait(4)
    assert match.state.calls == ["2"]
    asking(lambda game, ref: [ref.cancel(game.note, n) for n in (1, 3)], match).wait(60)
    assert match.state.calls == ["2"]


def test_a_timer_that_sets_itself_keeps_exact_time():
    match = asking(lambda game, ref: ref.after(0.1, game.again, 0.1))
    match.wait(10)
    assert len(match.state.calls) == 100


def test_timers_of_no_time_cannot_hang_a_match(monkeypatch):
    monkeypatch.setattr("turnhall.rules.self_play._MOST_AT_ONE_INSTANT", 20)
    with pytest.raises(RulesError):
        asking(lambda game, ref: ref.after(0, game.again, 0)).wait(1)


def test_arguments_come_back_as_the_types_that_the_method_names():
    arguments = (1, 2), Side.LEFT, Spot(3)
    match = asking(lambda game, ref: ref.after(1, game.typed, *arguments))
    match.wait(1)
    assert match.state.calls == [repr(arguments)]


@pytest.mark.parametrize(
    ("ask", "said"),
    [
        (lambda game, ref: ref.after(1, lambda ref: None), "a method of the game"),
        (lambda game, ref: ref.after(1, game.note), r"calls note\(self, ref\)"),
        (lambda game, ref: ref.after(1, game.note, (1, 2)), "Give its parameters their types"),
        (lambda game, ref: ref.after(1, game.typed, 1, 2, 3), "do not fit the types of typed"),
        (lambda game, ref: ref.after(-1, game.note, 1), "from 0 to a year"),
        (lambda game, ref: ref.after(float("nan"), game.note, 1), "from 0 to a year"),
        (lambda game, ref: ref.after(1, game.note, 1, label="a\nb"), "one line"),
        (lambda game, ref: [ref.after(1, game.note, n) for n in range(1001)], "1,000 timers"),
        (lambda game, ref: ref.deadline(None, 1), "a seat's number"),
        (lambda game, ref: ref.deadline(2, 1), "deadline needs seats below 2"),
        (lambda game, ref: ref.channel("a", 1), "lists of seats"),
        (lambda game, ref: ref.channel("a", [0], [-1]), "channel needs seats below 2"),
        (lambda game, ref: ref.name_seat(0, "A", "url(x)"), "there is no colour"),
    ],
)
def test_a_bad_request_says_what_is_wrong(ask, said):
    with pytest.raises(RulesError) as error:
        asking(ask)
    assert pytest.RaisesExc(match=said).matches(error.value.__cause__)


def test_only_a_pending_timer_can_be_entered():
    match = asking(lambda game, ref: ref.after(1, game.note, 2.0))
    for call in b'{"method":"note","args":[3]}', b'{"method":"__init__","args":[]}':
        with pytest.raises(IllegalMove, match="No such timer"):
            match.replay([Entry("timer", None, call)])
    match.replay([Entry("timer", None, b'{"args": [2], "method": "note"}')])
    assert match.state.calls == ["2.0"]


def test_a_deadline_calls_time_out_unless_the_seat_moves_first():
    match = Match(Fuse)
    match.wait(9)
    match.play(0, "pass")
    match.wait(9)
    assert (match.state.late, match.timers) == ([], [Pending("time_out", 1, None, 1)])
    match.wait(11)
    assert (match.state.late, kinds(match)) == ([1, 0], ["move", "deadline", "deadline"])


def test_a_deadline_ends_when_its_seat_stops_being_active():
    def ask(game, ref):
        ref.deadline(0, 5)
        ref.deadline(1, 5)
        game.to_move = 1

    match = asking(ask)
    assert [timer.seat for timer in match.timers] == [1]
    match.wait(5)
    assert (match.outcome.places, match.outcome.reason) == ([1, 2], "timeout")


def test_nobody_need_be_active_while_a_timer_is_pending():
    match = Match(Builder)
    match.play(0, "done")
    assert match.active == []
    match.wait(2)
    assert match.active == [1]


def test_the_end_of_a_match_ends_its_timers():
    match = Match(Fuse)
    match.play(0, "light")
    match.resign(1)
    match.wait(100)
    assert (match.timers, kinds(match)) == ([], ["move", "resign"])


@pytest.mark.parametrize("twin", [copy.deepcopy, lambda match: pickle.loads(pickle.dumps(match))])
def test_a_copy_has_the_same_time_left(twin):
    match = Match(Fuse)
    match.wait(3)
    assert twin(match).timers == [Pending("time_out", 7, None, 0)]


def test_a_log_with_timers_replays_with_no_waiting():
    match = Match(Fuse, seed=1)
    for move in "hide", "light":
        match.wait(3)
        match.play(match.active[0], move)
    match.wait(100)
    again = Match(Fuse, seed=1)
    again.replay(match.log)
    assert (again.state, again.log) == (match.state, match.log)
    assert again.outcome


def test_undoable_moves_come_back_one_by_one_in_a_game_with_secrets():
    match = Match(Builder)
    for _ in range(UNDO_DEPTH + 5):
        match.play(0, "brick")
    with pytest.raises(IllegalMove):
        match.take_back(1)
    for left in reversed(range(5, UNDO_DEPTH + 5)):
        match.take_back(0)
        assert match.view(0)["mine"] == left
    with pytest.raises(IllegalMove):
        match.take_back(0)


@pytest.mark.parametrize(
    "then",
    [
        lambda match: match.play(0, "roll"),
        lambda match: match.play(0, "done"),
        lambda match: match.wait(60),
    ],
)
def test_chance_and_any_other_entry_end_undoing(then):
    match = Match(Builder)
    match.play(0, "brick")
    then(match)
    with pytest.raises(IllegalMove):
        match.take_back(0)


def test_undoing_takes_requests_back_but_gives_no_time_back():
    def ask(game, ref):
        ref.undoable()
        ref.cancel(game.note, 1)
        ref.after(50, game.note, 2)
        ref.name_seat(0, "King")

    match = asking(lambda game, ref: ref.after(10, game.note, 1))
    match.wait(3)
    asking(ask, match).wait(4)
    match.take_back(0)
    assert (match.timers, match.seat_names) == ([Pending("note", 3, None, None)], {})


def test_channels_and_names_stand_until_they_are_changed():
    match = Match(Plot)
    match.play(0, "gag")
    assert match.channels == {"plot": ([0, 1], [0, 1]), "table": ([0, 1, 2], [0, 1])}
    match.play(0, "end")
    assert match.channels == {}
    assert Match(Fuse).seat_names == {0: "White"}


def test_each_player_joins_by_an_entry_and_an_empty_chair_is_never_active():
    match = Match(Cafe, seats=6, players=2)
    assert (kinds(match), match.active, match.empty) == (["join"] * 2, [0, 1], [2, 3, 4, 5])
    assert (match.join(4), match.join(), match.active) == (4, 2, [0, 1, 2, 4])
    for refused in lambda: match.join(4), lambda: match.leave(5), lambda: match.play(5, "sip"):
        with pytest.raises(IllegalMove):
            refused()


@pytest.mark.parametrize(
    "go",
    [
        lambda match: match.leave(2),
        lambda match: match.resign(2),
        lambda match: match.time_out(2),
        lambda match: match.play(0, "bar"),
    ],
)
def test_however_a_player_goes_the_rules_hear_once_and_the_chair_is_free(go):
    match = Match(Cafe)
    go(match)
    assert (match.state.went, match.empty, match.outcome) == (1, [2], None)
    assert (match.join(), match.active) == (2, [0, 1, 2])


def test_a_newcomer_is_in_play_though_the_last_occupant_was_put_out():
    class Bouncer(Cafe):
        def play(self, seat, move, ref):
            self.eliminate(2)

    match = Match(Bouncer)
    match.play(0, "sip")
    match.leave(2)
    assert (match.join(), match.active) == (2, [0, 1, 2])


def test_a_drop_in_log_replays_with_its_own_joins():
    match = Match(Cafe, seed=1, players=0)
    match.join(2)
    match.join(0)
    again = Match(Cafe, seed=1)
    again.replay(match.log)
    assert (again.state, again.empty) == (match.state, [1])


def test_only_a_drop_in_game_takes_players():
    with pytest.raises(BadOptions, match="for a DropIn game"):
        Match(Fuse, players=1)
    with pytest.raises(IllegalMove):
        Match(Fuse).join(0)


def test_a_drop_in_game_must_say_what_coming_and_going_do():
    class NoJoin(Plot, DropIn):
        def leave(self, seat, ref): ...

    class TooFew(Cafe):
        fewest_players = 4

    with pytest.raises(BadGame, match="has no join method"):
        Match(NoJoin)
    with pytest.raises(BadGame, match="fewest_players must be a number from 1 to 3"):
        Match(TooFew)
    assert not hasattr(Game, "join")
